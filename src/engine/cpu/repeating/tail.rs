//! The options that the repeating digits give.
//!
//! A heap is named here by its `rest`, the counters that the tail's first digit leaves of it. Digit `i` of any lap
//! then leaves `rest - i` counters, less some laps.

use super::set::Set;
use crate::engine::{Values, with_cells};
use crate::game::{MAX_PARTS, Rules};

const NEVER: u32 = u32::MAX;

pub struct Tail {
    /// The number of digits.
    lap: usize,
    /// By the number of heaps left, the indices of the digits that allow it.
    takes: [Vec<usize>; MAX_PARTS + 1],
    /// For each residue of the rest, the options found so far. Splits into three are entered only when asked for.
    options: Vec<Set>,
    /// For each residue and value, the fewest counters of that residue that split into two heaps of that value.
    fewest: Vec<Vec<u32>>,
    /// A power of two above the values so far.
    bound: usize,
}

impl Tail {
    pub fn new(digits: &[u8]) -> Self {
        let lap = digits.len();
        let rules = Rules::Finite(digits);
        let fewest = vec![Vec::new(); if rules.most_parts() > 1 { lap } else { 0 }];
        Tail { lap, takes: rules.takes_by_parts(), options: vec![Set::default(); lap], fewest, bound: 1 }
    }

    /// Enters the moves that leave `rest` counters in at most two heaps. Every smaller rest has been entered.
    pub fn open(&mut self, values: &Values, rest: usize) {
        let lap = self.lap;
        let value = values.at(rest) as usize;
        let mut enter = |parts: usize, value: usize| {
            for i in &self.takes[parts] {
                self.options[(rest + i) % lap].insert(value);
            }
        };
        if rest == 0 {
            enter(0, 0)
        } else {
            enter(1, value)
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
                    enter(2, value);
                }
            }
        });
    }

    /// The least value from `from` that no move of the tail gives the heap.
    pub fn hole(&mut self, values: &Values, rest: usize, from: usize) -> usize {
        let residue = rest % self.lap;
        let mut value = self.options[residue].gap(from);
        while self.splits_in_three(values, rest, value) {
            self.options[residue].insert(value);
            value = self.options[residue].gap(value + 1);
        }
        value
    }

    fn splits_in_three(&self, values: &Values, rest: usize, value: usize) -> bool {
        let lap = self.lap;
        let mut mosts = self.takes[3].iter().filter(|&&i| i < rest).map(|i| rest - i);
        mosts.any(|most| {
            // The smallest part is `a`, and the other two share `most - a` counters, less some laps.
            let residues = (0..lap).rev().cycle().skip(lap - most % lap);
            with_cells!(&values.0, g => (1..=most / 3).zip(residues).any(|(a, residue)| {
                self.fewest[residue].get(value ^ g[a] as usize).is_some_and(|&fewest| fewest as usize <= most - a)
            }))
        })
    }
}
