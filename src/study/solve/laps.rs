//! Shares a number of laps among up to three heaps so that their values have a given nim-sum.
//!
//! A heap with `q` laps has the value `g + saltus·q`. The search chooses the bits of every `q` together, lowest
//! first. That fixes the next bit of the total and of the nim-sum, and leaves a problem of the same form with all
//! numbers halved. Few such problems exist at each depth, about the square of the saltus's odd part, so remembering
//! those that have no solution makes the search linear in the number of bits.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Continue};

use crate::game::MAX_PARTS;

type PerHeap = [u64; MAX_PARTS];

/// Told each heap's laps.
type OnShares<'a> = &'a mut dyn FnMut(PerHeap) -> ControlFlow<()>;

pub struct Laps {
    heaps: usize,
    /// The heaps' values with no laps.
    values: PerHeap,
    saltus: u64,
    target: u64,
    /// Any multiple of this many laps may be left over.
    stride: Option<u64>,
}

/// What remains once the lowest `depth` bits of every share are chosen. All numbers are shifted down by `depth`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rest {
    depth: u32,
    laps: u64,
    values: PerHeap,
    target: u64,
}

impl Rest {
    /// The bits in which the nim-sum now differs from the target.
    fn wrong_bits(&self) -> u64 {
        self.values.iter().fold(self.target, |sum, value| sum ^ value)
    }
}

impl Laps {
    pub fn new(values: impl ExactSizeIterator<Item = u64>, saltus: u64, target: u64, stride: Option<u64>) -> Laps {
        let mut problem = Laps { heaps: values.len(), values: [0; MAX_PARTS], saltus, target, stride };
        problem.values.iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        problem
    }

    /// Finds every way to share out `laps`.
    pub fn share(mut self, laps: u64, found: OnShares) -> ControlFlow<()> {
        let mut rest = Rest { depth: 0, laps, values: self.values, target: self.target };
        if self.heaps == 1 && self.stride.is_none() {
            rest.values[0] += self.saltus * laps;
            return if rest.wrong_bits() == 0 { found([laps, 0, 0]) } else { Continue(()) };
        }
        // No lap changes the bits below the saltus's lowest, which with no saltus are all of them.
        if rest.wrong_bits().trailing_zeros() < self.saltus.trailing_zeros() {
            return Continue(());
        }
        if self.saltus > 0 {
            let settled = self.saltus.trailing_zeros();
            self.saltus >>= settled;
            rest.values = rest.values.map(|value| value >> settled);
            rest.target >>= settled;
        }
        self.descend(rest, [0; MAX_PARTS], &mut HashSet::new(), found).map_continue(drop)
    }

    /// Continues with whether `rest` has a solution.
    fn descend(&self, rest: Rest, shares: PerHeap, dead: &mut HashSet<Rest>, found: OnShares) -> ControlFlow<(), bool> {
        if rest.laps == 0 {
            return if rest.wrong_bits() == 0 { found(shares).map_continue(|()| true) } else { Continue(false) };
        }
        if dead.contains(&rest) {
            return Continue(false);
        }
        let mut solved = false;
        for left_over in [0].into_iter().chain(self.stride) {
            for bits in 0..1u64 << self.heaps {
                let Some(laps) = rest.laps.checked_sub(u64::from(bits.count_ones()) + left_over) else { continue };
                let mut next = rest;
                let mut shares = shares;
                for heap in (0..self.heaps).filter(|heap| bits >> heap & 1 == 1) {
                    next.values[heap] += self.saltus;
                    shares[heap] |= 1 << rest.depth;
                }
                if laps % 2 == 0 && next.wrong_bits().is_multiple_of(2) {
                    let values = next.values.map(|value| value / 2);
                    let halved = Rest { depth: rest.depth + 1, laps: laps / 2, values, target: rest.target / 2 };
                    solved |= self.descend(halved, shares, dead, found)?;
                }
            }
        }
        if !solved {
            dead.insert(rest);
        }
        Continue(solved)
    }
}
