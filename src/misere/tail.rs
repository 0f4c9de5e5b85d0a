//! The tail theorem: if the heaps just above `m` play normally, all larger ones do.
//!
//! A heap *plays normally* if it has a move, and every position that holds it has the same winner in both kinds of
//! play. In Kayles heaps 26 to 52 do. A position with a larger heap keeps one above 25 whatever the move, so by
//! induction it has the same winner in both kinds of play, and misère Kayles with a heap above 25 is normal Kayles.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::options::for_each_option;
use super::quotient::Quotient;
use super::scope::Scope;
use super::set::{Element, IDENTITY};
use super::work::{Limited, Work};
use crate::game::Rules;

/// What looking up a pair in a hash table costs.
const STEPS_PER_PAIR: usize = 10;

/// A position's element and its normal value.
type Pair = (Element, u16);

/// A quotient, with the normal values of its heaps.
pub struct Tails<'a> {
    pub rules: Rules<'a>,
    pub scope: Scope,
    pub quotient: &'a Quotient,
    pub values: &'a [u16],
}

impl Tails<'_> {
    /// The least `m` for which the theorem proves that the heaps above it play normally.
    pub fn least(&self, work: &mut Work) -> Limited<Option<usize>> {
        let last = self.quotient.last_heap();
        let fits = |small: usize| self.scope.tail_bound(small) <= last;
        // Most games fail with a heap on its own, which needs no list of pairs.
        let small = self.last_abnormal(&[(IDENTITY, 0)], work)?;
        if !fits(small) {
            return Ok(None);
        }
        let least = self.last_abnormal(&self.pairs(last, work)?, work)?;
        // Only repeating digits leave more to test, and a larger `m` may then pass where a smaller one failed.
        for small in (least..).take_while(|&small| fits(small)) {
            if self.small_options_agree(small, work)? {
                return Ok(Some(small));
            }
        }
        Ok(None)
    }

    /// Whether the theorem's conditions hold for `m = small`. The quotient must reach the theorem's bound.
    pub fn holds(&self, small: usize, work: &mut Work) -> Limited<bool> {
        Ok(self.last_abnormal(&self.pairs(small, work)?, work)? <= small && self.small_options_agree(small, work)?)
    }

    fn pair(&self, heap: usize) -> Pair {
        (self.quotient.heaps[heap], self.values[heap])
    }

    fn sum(&self, (x, g): Pair, (y, h): Pair) -> Pair {
        (self.quotient.monoid.times(x, y), g ^ h)
    }

    /// Whether the player to move loses the sum in misère play, and whether in normal play.
    fn losses(&self, first: Pair, second: Pair) -> (bool, bool) {
        let (element, value) = self.sum(first, second);
        (self.quotient.losing.contains(element), value == 0)
    }

    /// The pairs of all sums of heaps up to `last`.
    fn pairs(&self, last: usize, work: &mut Work) -> Limited<Vec<Pair>> {
        let mut pairs = IndexSet::<Pair, FxBuildHasher>::from_iter([(IDENTITY, 0)]);
        for heap in (1..=last).map(|heap| self.pair(heap)) {
            let mut next = if pairs.contains(&heap) { pairs.len() } else { 0 };
            while let Some(&pair) = pairs.get_index(next) {
                work.spend(STEPS_PER_PAIR)?;
                pairs.insert(self.sum(pair, heap));
                next += 1;
            }
        }
        Ok(Vec::from_iter(pairs))
    }

    /// The last heap of the quotient that has no move, or does not play normally beside `others`. It is at least 1.
    fn last_abnormal(&self, others: &[Pair], work: &mut Work) -> Limited<usize> {
        let mut passed = FxHashSet::default();
        for heap in (2..=self.quotient.last_heap()).rev() {
            let pair = self.pair(heap);
            // A heap with no move has the pair of the empty position, whose winners differ.
            let is_new = passed.insert(pair);
            work.spend(STEPS_PER_PAIR + if is_new { 3 * others.len() } else { 0 })?;
            if is_new && others.iter().map(|&other| self.losses(pair, other)).any(|(misere, normal)| misere != normal) {
                return Ok(heap);
            }
        }
        Ok(1)
    }

    /// With repeating digits, a heap of any size may have options with no large heap. Beside each sum of small heaps,
    /// one of those must win in misère play exactly when one wins in normal play.
    fn small_options_agree(&self, small: usize, work: &mut Work) -> Limited<bool> {
        if self.scope.repeating == 0 {
            return Ok(true);
        }
        let others = self.pairs(small, work)?;
        for heap in (0..self.scope.repeating).map(|back| self.scope.tail_bound(small) - back) {
            let mut options = FxHashSet::default();
            for_each_option(self.rules, heap as u64, work, |option, _| {
                if option.iter().all(|&part| part <= small as u64) {
                    let parts = option.iter().map(|&part| self.pair(part as usize));
                    options.insert(parts.fold((IDENTITY, 0), |sum, part| self.sum(sum, part)));
                }
                Ok(true)
            })?;
            work.spend(6 * options.len() * others.len())?;
            let agree = |&other: &Pair| {
                let mut losses = options.iter().map(|&option| self.losses(option, other));
                losses.clone().any(|(misere, _)| misere) == losses.any(|(_, normal)| normal)
            };
            if !others.iter().all(agree) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
