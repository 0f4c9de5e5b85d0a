//! The set `E(n)` of the elements of a heap's options.
//!
//! The plain way multiplies the parts of each option. For a code without marks there is a quicker one, since any way
//! to share out the rest is legal. Let `R(j, m)` be the products of `j` non-empty heaps that hold `m` counters in all.
//! Then `E(n)` is the union of `R(j, n − k)` over the moves that take `k` and leave `j` heaps, and `R(j, m)` is the
//! union of `Φ(a)·R(j − 1, m − a)` over the sizes `a` of the smallest part. So three heaps cost little more than two.

use super::scope::Scope;
use super::set::{Element, IDENTITY, Set};
use super::work::{Limited, Work};
use crate::game::Rules;

/// What listing one option costs, most of it to allocate its heaps.
const STEPS_PER_OPTION: usize = 60;

/// Shows each option of `heap` to `visit`, from the plain list, for as long as that answers true.
pub fn for_each_option(
    rules: Rules,
    heap: u64,
    work: &mut Work,
    mut visit: impl FnMut(Vec<u64>, &mut Work) -> Limited<bool>,
) -> Limited<()> {
    // The list looks at each number of counters that might be taken, even if it finds no move.
    work.spend(heap as usize)?;
    for option in rules.options(heap) {
        work.spend(STEPS_PER_OPTION + 4 * option.len())?;
        if !visit(option, work)? {
            break;
        }
    }
    Ok(())
}

/// The option sets of one game's heaps in one monoid.
#[derive(Clone)]
pub struct OptionSets<'a> {
    rules: Rules<'a>,
    order: usize,
    /// `R(j, m)` is at `[j - 2][m]`. `None` if the options have to be listed.
    splits: Option<Vec<Vec<Set>>>,
}

impl<'a> OptionSets<'a> {
    pub fn new(rules: Rules<'a>, order: usize) -> OptionSets<'a> {
        let splits = Scope::of(rules).ok().map(|scope| vec![Vec::new(); scope.parts - 1]);
        OptionSets { rules, order, splits }
    }

    /// Sets that come from the plain list of options, whatever the game.
    pub fn listed(rules: Rules<'a>, order: usize) -> OptionSets<'a> {
        OptionSets { rules, order, splits: None }
    }

    /// The option set of the heap that follows those whose elements are `heaps`, from heap 0.
    pub fn next(
        &mut self,
        heaps: &[Element],
        times: impl Fn(Element, Element) -> Element + Copy,
        work: &mut Work,
    ) -> Limited<Set> {
        let heap = heaps.len() as u64;
        let mut options = Set::empty(self.order);
        let Some(splits) = &mut self.splits else {
            for_each_option(self.rules, heap, work, |option, _| {
                options.insert(option.iter().map(|&part| heaps[part as usize]).fold(IDENTITY, times));
                Ok(true)
            })?;
            return Ok(options);
        };
        for at in 0..splits.len() {
            for total in splits[at].len()..=heaps.len() {
                let products = match at.checked_sub(1) {
                    None => pairs(&heaps[..total], self.order, times, work)?,
                    Some(before) => with_a_part_more(&splits[before][..total], at + 2, heaps, self.order, times, work)?,
                };
                splits[at].push(products);
            }
        }
        if self.rules.allows(heap, 0) {
            options.insert(IDENTITY);
        }
        for parts in 1..=self.rules.most_parts() {
            for rest in self.rules.takes(parts, heap - 1).map(|take| (heap - take) as usize) {
                work.spend(4 + options.words())?;
                match parts {
                    1 => _ = options.insert(heaps[rest]),
                    _ => options.add(&splits[parts - 2][rest]),
                }
            }
        }
        Ok(options)
    }
}

/// `R(2, m)`, where `heaps` holds the elements of the `m` heaps from 0.
fn pairs(
    heaps: &[Element],
    order: usize,
    times: impl Fn(Element, Element) -> Element,
    work: &mut Work,
) -> Limited<Set> {
    work.spend(heaps.len() / 2 + order)?;
    // A store to a byte does not wait for the one before it, as setting a bit would.
    let mut seen = vec![false; order];
    for (&small, &large) in heaps.iter().skip(1).zip(heaps.iter().rev()).take(heaps.len() / 2) {
        seen[usize::from(times(small, large))] = true;
    }
    Ok(Set::of_flags(&seen))
}

/// `R(parts, m)`, where `fewer` holds `R(parts − 1, ·)` for the `m` totals from 0.
fn with_a_part_more(
    fewer: &[Set],
    parts: usize,
    heaps: &[Element],
    order: usize,
    times: impl Fn(Element, Element) -> Element,
    work: &mut Work,
) -> Limited<Set> {
    let total = fewer.len();
    // Smallest parts with the same element are multiplied together.
    let mut beside: Vec<Option<Set>> = vec![None; order];
    for smallest in 1..=total / parts {
        beside[usize::from(heaps[smallest])].get_or_insert_with(|| Set::empty(order)).add(&fewer[total - smallest]);
    }
    work.spend(total / parts * (2 + order / 64) + 2 * order)?;
    let mut seen = vec![false; order];
    for (element, others) in (0..).zip(&beside).filter_map(|(element, others)| Some((element, others.as_ref()?))) {
        work.spend(30 + 2 * others.len())?;
        others.iter().for_each(|other| seen[usize::from(times(element, other))] = true);
    }
    Ok(Set::of_flags(&seen))
}
