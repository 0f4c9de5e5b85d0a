//! Guessing and checking, block by block. Guessing is sequential, so with threads it runs one block ahead of the checks.

use super::super::{Cell, Mask, Phase, Rare};
use super::guess::Guesser;
use super::witness::{CHECKED_TOGETHER, Doubt, Witnesses};

/// A shorter block is not worth waking a thread for, and is likely to be withdrawn.
const SHORTEST_AHEAD: usize = 2000;

pub struct Pipeline<'a, T> {
    guesser: Guesser<'a>,
    witnesses: Witnesses<'a>,
    end: usize,
    threaded: bool,
    /// The guesses of the next block and the heap after it, if they are made.
    ahead: Vec<T>,
    ahead_end: Option<usize>,
    /// What the check reads while the guesses are written.
    excerpt: Vec<T>,
    /// The most heaps of the next block. With threads it starts small and grows, since they wait for the first block.
    longest: usize,
}

impl<'a, T: Cell> Pipeline<'a, T> {
    /// For the heaps after `g`, with witnesses whose smaller part is at most `limit`.
    pub fn new(phase: &Phase<'a>, mask: Mask, g: &[T], rare: &[Rare], limit: usize) -> Self {
        let guesser = || Guesser::new(phase, mask, g, rare);
        let witnesses = || Witnesses::new(phase.moves, phase.bound, mask, g, g.len()..phase.end, limit);
        let (guesser, witnesses) =
            if phase.threaded { rayon::join(guesser, witnesses) } else { (guesser(), witnesses()) };
        let Phase { end, threaded, .. } = *phase;
        let longest = if threaded { CHECKED_TOGETHER } else { usize::MAX };
        Pipeline { guesser, witnesses, end, threaded, ahead: Vec::new(), ahead_end: None, excerpt: Vec::new(), longest }
    }

    /// Appends the guesses of a block of about `len` heaps, and gives the heap after it and their doubts. The guesses
    /// end early where no common value below the bound is left.
    pub fn next(&mut self, g: &mut Vec<T>, rare: &[Rare], len: usize) -> (usize, Vec<Doubt>) {
        let start = g.len();
        let end = if let Some(end) = self.ahead_end.take() {
            g.extend_from_slice(&self.ahead);
            end
        } else {
            let end = self.block_end(start, len);
            self.guesser.extend(g, rare, end);
            end
        };
        if !self.threaded || len < SHORTEST_AHEAD || g.len() < end || end == self.end {
            return (end, self.witnesses.doubts(g, 0, start..g.len(), self.threaded));
        }
        let skipped = self.witnesses.excerpt(g, start..end, &mut self.excerpt);
        let next = self.block_end(end, len);
        let ((), doubts) = rayon::join(
            || self.guesser.extend(g, rare, next),
            || self.witnesses.doubts(&self.excerpt, skipped, start..end, true),
        );
        self.ahead.clear();
        self.ahead.extend_from_slice(&g[end..]);
        g.truncate(end);
        self.ahead_end = Some(next);
        (end, doubts)
    }

    /// Takes back the guesses from `heap` on.
    pub fn withdraw(&mut self, g: &mut Vec<T>, heap: usize) {
        self.witnesses.withdraw(g, heap);
        g.truncate(heap);
        self.ahead_end = None;
    }

    fn block_end(&mut self, start: usize, len: usize) -> usize {
        let len = len.min(self.witnesses.block()).min(self.longest);
        self.longest = self.longest.saturating_add(len.div_ceil(2 * CHECKED_TOGETHER) * CHECKED_TOGETHER);
        // A long block ends where a check would, so that none is half empty.
        self.end.min(if len < CHECKED_TOGETHER {
            start + len
        } else {
            start / 8 * 8 + len / CHECKED_TOGETHER * CHECKED_TOGETHER
        })
    }
}
