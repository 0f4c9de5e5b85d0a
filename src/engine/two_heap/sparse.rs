//! The sparse-space method: guess a block of heaps as if none were rare, then check every guess.
//!
//! The first guess that fails its check is replaced by the true value, a rare one, and the rest of the block is
//! withdrawn. So the values are exact for any mask, and the mask decides only the speed.

use super::cell::Cell;
use super::guess::{Guesser, Rare};
use super::mask::Mask;
use super::witness::Witnesses;
use super::{Stage, Stop};

/// The rare heaps of one mask.
pub struct Sparse {
    mask: Mask,
    rare: Vec<Rare>,
    /// The heaps before this one are sorted into rare and common.
    len: usize,
}

impl Sparse {
    /// No heap is sorted yet.
    pub fn new(mask: Mask) -> Sparse {
        Sparse { mask, rare: Vec::new(), len: 1 }
    }

    /// The mask.
    pub fn mask(&self) -> Mask {
        self.mask
    }

    /// Appends exact values to `g`.
    pub fn run<T: Cell>(&mut self, g: &mut Vec<T>, stage: &Stage) -> Stop {
        let (moves, bound) = (stage.moves, stage.tally.bound());
        self.sort(g);
        let mut guesser = Guesser::new(stage, self.mask, g, &self.rare);
        let mut witnesses = Witnesses::new(moves, stage.tally, self.mask, g, g.len()..stage.end, usize::MAX);
        // Past this, another mask or method may have become better.
        let most_rare = 2 * self.rare.len() + 64;
        while g.len() < stage.end && self.rare.len() <= most_rare {
            let start = g.len();
            let end = stage.end.min(start + self.block(bound).min(witnesses.block()));
            guesser.extend(g, &self.rare, end);
            let doubts = witnesses.doubts(g, start..g.len(), stage.threaded);
            let wrong = doubts.iter().find(|doubt| moves.least_witness(g, doubt.heap, doubt.value).is_none());
            if let Some(wrong) = wrong {
                witnesses.withdraw(g, wrong.heap);
                g.truncate(wrong.heap);
            }
            self.len = g.len();
            if g.len() < end {
                match wrong.map_or_else(|| moves.next(g, bound), |wrong| wrong.value) {
                    value if value < bound => g.push(T::of(value)),
                    _ => return Stop::AtBound,
                }
                self.sort(g);
            }
            if !(stage.watch)(g.len() - 1) {
                return Stop::Asked;
            }
        }
        Stop::Done
    }

    fn sort<T: Cell>(&mut self, g: &[T]) {
        for (heap, value) in g.iter().map(|value| value.index()).enumerate().skip(self.len) {
            if self.mask.is_rare(heap, value) {
                self.rare.push(Rare { heap: heap as u32, value: value as u32 });
            }
        }
        self.len = g.len();
    }

    /// The length that balances the cost of starting a block against the guesses that a rare heap wastes.
    fn block(&self, bound: usize) -> usize {
        let recent = &self.rare[self.rare.len().saturating_sub(8)..];
        let gap = (self.len - recent.first().map_or(0, |rare| rare.heap as usize)) / recent.len().max(1);
        let (start, guess) = ((bound * bound / 2 + 20_000) as f64, (self.rare.len() + 30) as f64);
        // The upper limit keeps a block to a few hundredths of a second.
        ((2.0 * start * gap as f64 / guess).sqrt().min(5e7 / guess) as usize).max(8)
    }
}
