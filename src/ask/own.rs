//! A game whose rule is the caller's own function.

use std::collections::BTreeSet;

use super::{Move, Solution};
use crate::engine::MAX_HEAPS;
use crate::pattern::detect;
use crate::{Error, Pattern, Result, Values};

/// What one move can make of a heap. Any function from a heap to a list of options is a rule.
pub trait Rule {
    /// Each option of `heap`, as the heaps that it leaves. Every one of those must be smaller than `heap`, and one of 0
    /// may be left out. An error ends the computation, and is passed on as it is.
    fn options(&self, heap: u64) -> Result<Vec<Vec<u64>>>;
}

impl<F: Fn(u64) -> Vec<Vec<u64>>> Rule for F {
    fn options(&self, heap: u64) -> Result<Vec<Vec<u64>>> {
        Ok(self(heap))
    }
}

/// The values of a [`Rule`] up to some heap. They are found by listing every option, on the calling thread.
///
/// ```
/// use saltus::ask::OwnGame;
///
/// // Take at most half of a heap.
/// let game = OwnGame::compute(|heap: u64| (1..=heap / 2).map(|take| vec![heap - take]).collect(), 100)?;
/// assert_eq!(game.values().to_vec()[..9], [0, 0, 1, 0, 2, 1, 3, 0, 4]);
/// assert_eq!(game.pattern(), None);
/// assert_eq!(game.solve(&[100], 10)?.moves[0].to, [63]);
/// # Ok::<(), saltus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct OwnGame<R> {
    rule: R,
    values: Values,
}

impl<R: Rule> OwnGame<R> {
    /// Computes the heaps `0..=heaps`. It fails with [`Error::Input`] at an option that is not smaller than its heap.
    pub fn compute(rule: R, heaps: u64) -> Result<OwnGame<R>> {
        if heaps > MAX_HEAPS as u64 {
            return Err(Error::Input(format!("the limit for a rule of your own is {MAX_HEAPS} heaps, not {heaps}")));
        }
        let mut game = OwnGame { rule, values: Values::default() };
        for heap in 0..=heaps {
            let options = game.options(heap)?;
            // The mex is at most the number of options.
            let mut seen = vec![false; options.len()];
            for left in &options {
                seen.get_mut(game.nim_sum(left) as usize).into_iter().for_each(|seen| *seen = true);
            }
            game.values.reserve(1)?;
            game.values.push(seen.iter().take_while(|&&seen| seen).count() as u32);
        }
        Ok(game)
    }

    /// `G(0)` to `G(heaps)`.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The pattern that the values show. It is only observed, since no theorem knows what the rule does with larger heaps.
    pub fn pattern(&self) -> Option<Pattern> {
        detect(&self.values, usize::MAX)
    }

    /// The value of the position `heaps`, and up to `limit` winning moves, at least one if there is any.
    ///
    /// The `take` of a move is 0 if the heaps that it leaves add up to more than there was.
    pub fn solve(&self, heaps: &[u64], limit: usize) -> Result<Solution> {
        if let Some(heap) = heaps.iter().find(|&&heap| heap >= self.values.len() as u64) {
            return Err(Error::Input(format!("the value of heap {heap} has not been computed")));
        }
        let values = Vec::from_iter(heaps.iter().map(|&heap| self.nim_sum(&[heap])));
        let value = self.nim_sum(heaps);
        // Moves that leave fewer heaps come first, so that a list that is cut keeps the simplest.
        let mut winning = BTreeSet::new();
        for (heap, &size) in heaps.iter().enumerate().filter(|_| value != 0) {
            for mut to in self.options(size)?.into_iter().filter(|left| self.nim_sum(left) == values[heap] ^ value) {
                to.retain(|&part| part > 0);
                to.sort_unstable();
                winning.insert((to.len(), Move { heap, take: size.saturating_sub(to.iter().sum()), to }));
            }
        }
        if value != 0 && winning.is_empty() {
            return Err(Error::Input("the rule gave other options when it was asked again about the same heap".into()));
        }
        let truncated = winning.len() > limit.max(1);
        let mut moves = Vec::from_iter(winning.into_iter().map(|(_, found)| found).take(limit.max(1)));
        moves.sort_by_key(|found| (found.heap, found.take));
        Ok(Solution { values, value, moves, truncated, basis: None })
    }

    /// The options of `heap`, once it is certain that play ends.
    fn options(&self, heap: u64) -> Result<Vec<Vec<u64>>> {
        let options = self.rule.options(heap)?;
        match options.iter().find(|left| left.iter().copied().max().unwrap_or(0) >= heap) {
            Some(left) => Err(Error::Input(format!(
                "the rule gives heap {heap} the option {left:?}, which is not smaller, so play might never end"
            ))),
            None => Ok(options),
        }
    }

    fn nim_sum(&self, heaps: &[u64]) -> u64 {
        heaps.iter().fold(0, |sum, &heap| sum ^ u64::from(self.values.at(heap as usize)))
    }
}
