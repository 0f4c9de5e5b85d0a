//! The options that the repeating digits give.
//!
//! A heap is named here by its `rest`, the counters that the tail's first digit leaves of it. Digit `i` of any lap
//! then leaves `rest - i` counters, less some laps.

use super::set::Set;
use crate::engine::{Values, with_cells};

const NEVER: u32 = u32::MAX;

pub struct Tail<'a> {
    digits: &'a [u8],
    /// For each residue of the rest, the options found so far. Splits into three are entered only when asked for.
    options: Vec<Set>,
    /// For each residue and value, the fewest counters of that residue that split into two heaps of that value.
    fewest: Vec<Vec<u32>>,
    /// A power of two above the values so far.
    bound: usize,
}

impl<'a> Tail<'a> {
    pub fn new(digits: &'a [u8]) -> Self {
        let splits = digits.iter().any(|digit| digit & 12 != 0);
        let fewest = vec![Vec::new(); if splits { digits.len() } else { 0 }];
        Tail { digits, options: vec![Set::default(); digits.len()], fewest, bound: 1 }
    }

    /// Enters the moves that leave `rest` counters in at most two heaps. Every smaller rest has been entered.
    pub fn open(&mut self, values: &Values, rest: usize) {
        let (lap, value) = (self.digits.len(), values.at(rest) as usize);
        let mut enter = |bit: u8, value: usize| {
            for (i, _) in self.digits.iter().enumerate().filter(|(_, digit)| *digit & bit != 0) {
                self.options[(rest + i) % lap].insert(value);
            }
        };
        if rest == 0 {
            enter(1, 0)
        } else {
            enter(2, value)
        }
        if self.fewest.is_empty() {
            return;
        }
        self.bound = self.bound.max((value + 1).next_power_of_two());
        let fewest = &mut self.fewest[rest % lap];
        fewest.resize(self.bound, NEVER);
        with_cells!(&values.0, g => {
            for (a, b) in g[1..=rest / 2].iter().zip(g[..rest].iter().rev()) {
                let value = (a ^ b) as usize;
                if fewest[value] == NEVER {
                    fewest[value] = rest as u32;
                    enter(4, value);
                }
            }
        });
    }

    /// The least value from `from` that no move of the tail gives the heap.
    pub fn hole(&mut self, values: &Values, rest: usize, from: usize) -> usize {
        let residue = rest % self.digits.len();
        let mut value = self.options[residue].gap(from);
        while self.splits_in_three(values, rest, value) {
            self.options[residue].insert(value);
            value = self.options[residue].gap(value + 1);
        }
        value
    }

    fn splits_in_three(&self, values: &Values, rest: usize, value: usize) -> bool {
        let lap = self.digits.len();
        let mut mosts = (0..lap.min(rest)).filter(|&i| self.digits[i] & 8 != 0).map(|i| rest - i);
        mosts.any(|most| {
            // The smallest part is `a`, and the other two share `most - a` counters, less some laps.
            let residues = (0..lap).rev().cycle().skip(lap - most % lap);
            with_cells!(&values.0, g => (1..=most / 3).zip(residues).any(|(a, residue)| {
                self.fewest[residue].get(value ^ g[a] as usize).is_some_and(|&fewest| fewest as usize <= most - a)
            }))
        })
    }
}
