//! Guessing and checking, block by block. Guessing is sequential, so with threads it runs one block ahead of the checks.

use super::Phase;
use super::cell::Cell;
use super::guess::Guesser;
use super::mask::Mask;
use super::space::Rare;
use super::witness::{Doubt, GROUP, Witnesses};

/// A shorter block is not worth waking a thread for, and is likely to be withdrawn.
const LONG: usize = 2000;

pub struct Relay<'a, T> {
    guesser: Guesser<'a>,
    witnesses: Witnesses<'a>,
    end: usize,
    threaded: bool,
    /// The guesses of the next block and the heap after it, if they are made.
    ahead: Vec<T>,
    ahead_end: Option<usize>,
    /// What the check reads while the guesses are written.
    excerpt: Vec<T>,
    /// The most heaps of the next block. It starts small, since the other threads wait for the first.
    ramp: usize,
}

impl<'a, T: Cell> Relay<'a, T> {
    /// For the heaps after `g`, with witnesses whose smaller part is at most `limit`.
    pub fn new(phase: &Phase<'a>, mask: Mask, g: &[T], rare: &[Rare], limit: usize) -> Self {
        let guesser = || Guesser::new(phase, mask, g, rare);
        let witnesses = || Witnesses::new(phase.moves, phase.bound, mask, g, g.len()..phase.end, limit);
        let (guesser, witnesses) =
            if phase.threaded { rayon::join(guesser, witnesses) } else { (guesser(), witnesses()) };
        let (end, threaded, ramp) = (phase.end, phase.threaded, if phase.threaded { GROUP } else { usize::MAX });
        Relay { guesser, witnesses, end, threaded, ahead: Vec::new(), ahead_end: None, excerpt: Vec::new(), ramp }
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
        if !self.threaded || len < LONG || g.len() < end || end == self.end {
            return (end, self.witnesses.doubts(g, start..g.len(), self.threaded));
        }
        let (skipped, next) = (self.witnesses.excerpt(g, start..end, &mut self.excerpt), self.block_end(end, len));
        let ((), doubts) = rayon::join(
            || self.guesser.extend(g, rare, next),
            || self.witnesses.doubts_in(&self.excerpt, skipped, start..end, true),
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
        let len = len.min(self.witnesses.block()).min(self.ramp);
        self.ramp = self.ramp.saturating_add(len.div_ceil(2 * GROUP) * GROUP);
        // Whole groups of checks.
        self.end.min(if len < GROUP { start + len } else { start / 8 * 8 + len / GROUP * GROUP })
    }
}
