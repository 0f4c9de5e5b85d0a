//! Whether a monoid predicts the winner of every position, of which there are infinitely many.
//!
//! The prediction is that a position is lost when its element is in `P`. It is right if no move leads from `P` to `P`,
//! and every other position that has a move has one into `P`. The first condition is a finite test on each heap.
//!
//! For the second, say that a position `Y` is *stuck beside* an element `z` if the product of the two is not in `P`,
//! and no move in `Y` puts it there. A sum `Y + H` is stuck beside `z` when `Y` is stuck beside `z·Φ(H)` and `H` is
//! stuck beside `z·Φ(Y)`. So a position matters only through its element and its set of such `z`, there are finitely
//! many of those pairs, and we can list them by adding one heap at a time. The prediction fails just when a non-empty
//! position is stuck beside the identity. A larger set fails no later than a smaller, so only the largest are kept.
//!
//! Take heaps of one counter, with `Q = {1, a}` and `P = {a}`. The empty position is stuck beside 1 alone. One heap
//! is not stuck beside 1, as its product `a` is in `P`, nor beside `a`, as its move leaves `a`. So nothing fails.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};

use super::monoid::Monoid;
use super::set::{Element, IDENTITY, Set};
use super::work::{Limited, Work};

/// A monoid that predicts every sum of the heaps that it has admitted.
pub struct Verifier {
    /// Every element.
    all: Set,
    /// For each element, those whose product with it is in `P`.
    losing_beside: Vec<Set>,
    /// For each element, the largest sets beside which a position with that element is stuck.
    stuck: Vec<Vec<Set>>,
    /// The element of each admitted heap, by the elements beside which it has a move into `P`.
    admitted: FxHashMap<Set, Element>,
}

impl Verifier {
    /// A verifier that has admitted no heap, for the P-portion `losing`, which must not hold the identity.
    pub fn new(monoid: &Monoid, losing: &Set, work: &mut Work) -> Limited<Verifier> {
        work.spend(monoid.order() * monoid.order())?;
        let losing = losing.flags(monoid.order());
        let losing_beside = monoid.elements().map(|x| monoid.divide(&losing, x)).collect();
        let mut stuck = vec![Vec::new(); monoid.order()];
        stuck[usize::from(IDENTITY)].push(Set::from_fn(monoid.order(), |z| !losing[z]));
        let all = Set::from_fn(monoid.order(), |_| true);
        Ok(Verifier { all, losing_beside, stuck, admitted: FxHashMap::default() })
    }

    /// Whether some position tells any two elements apart.
    pub fn is_reduced(&self) -> bool {
        FxHashSet::from_iter(&self.losing_beside).len() == self.losing_beside.len()
    }

    /// Admits a heap with these `options` as the first of `candidates` that keeps every prediction right, if any does.
    pub fn admit(
        &mut self,
        monoid: &Monoid,
        options: &Set,
        mut candidates: impl Iterator<Item = Element>,
        work: &mut Work,
    ) -> Limited<Option<Element>> {
        if options.is_empty() {
            return Ok(candidates.find(|&x| x == IDENTITY));
        }
        let mut wins_beside = Set::empty(monoid.order());
        options.iter().for_each(|option| wins_beside.add(&self.losing_beside[usize::from(option)]));
        work.spend((options.len() + 2) * (2 + options.words()) + 2 * monoid.order())?;
        let known = self.admitted.get(&wins_beside).copied();
        for x in candidates {
            let loses_beside = &self.losing_beside[usize::from(x)];
            let fits = known == Some(x)
                || loses_beside.is_disjoint(&wins_beside)
                    && self.add(monoid, x, self.all.without(loses_beside).without(&wins_beside), work)?;
            if fits {
                self.admitted.insert(wins_beside, x);
                return Ok(Some(x));
            }
        }
        Ok(None)
    }

    /// Adds every sum with copies of a heap that has the element `x` and is stuck beside `heap`, unless one of those
    /// sums is stuck beside the identity.
    fn add(&mut self, monoid: &Monoid, x: Element, heap: Set, work: &mut Work) -> Limited<bool> {
        let fails = |y: Element, set: &Set| set.contains(x) && heap.contains(y);
        work.spend(2 * monoid.order())?;
        if heap.contains(IDENTITY) {
            return Ok(false);
        }
        // A heap that is stuck less often than some known position with its element adds nothing.
        if is_covered(&self.stuck[usize::from(x)], &heap, work)? {
            return Ok(true);
        }
        work.spend(4 * heap.len())?;
        if heap.iter().any(|y| self.stuck[usize::from(y)].iter().any(|set| fails(y, set))) {
            return Ok(false);
        }
        let mut stuck = self.stuck.clone();
        let all = monoid.elements().zip(&self.stuck).flat_map(|(y, sets)| sets.iter().map(move |set| (y, set.clone())));
        let mut waiting = VecDeque::from_iter(all);
        let heap_flags = heap.flags(monoid.order());
        let mut heap_beside = vec![None; monoid.order()];
        while let Some((y, set)) = waiting.pop_front() {
            if fails(y, &set) {
                return Ok(false);
            }
            work.spend(100 + monoid.order())?;
            let mut sum = heap_beside[usize::from(y)].get_or_insert_with(|| monoid.divide(&heap_flags, y)).clone();
            sum.retain(|z| set.contains(monoid.times(x, z)));
            let product = monoid.times(x, y);
            let known = &mut stuck[usize::from(product)];
            if !sum.is_empty() && !is_covered(known, &sum, work)? {
                known.retain(|smaller| !smaller.is_subset(&sum));
                known.push(sum.clone());
                waiting.push_back((product, sum));
            }
        }
        self.stuck = stuck;
        Ok(true)
    }
}

fn is_covered(known: &[Set], set: &Set, work: &mut Work) -> Limited<bool> {
    work.spend(4 * known.len())?;
    Ok(known.iter().any(|larger| set.is_subset(larger)))
}
