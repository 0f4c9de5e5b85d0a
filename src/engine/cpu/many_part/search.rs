//! From a nim-sum in the table back to the splits that have it, for the solver.

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Continue};

use super::{SplitTable, equal_splits, needs_distinct, rows};
use crate::game::{Digit, Mark};

/// Told the parts of a split, smallest first, perhaps more than once.
type OnSplit<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// The parts that are still to be chosen.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    total: usize,
    /// How many, or in an open search how many at least.
    parts: usize,
    nim_sum: u64,
    /// No part may be larger.
    largest: usize,
}

struct Search<'a> {
    table: &'a SplitTable<'a>,
    digit: Digit,
    is_open: bool,
    /// Largest first.
    chosen: Vec<u64>,
    dead_ends: HashSet<Wanted>,
    found: OnSplit<'a>,
}

impl SplitTable<'_> {
    /// Finds the splits of `total` into `parts` heaps, which `digit` must allow, whose values have the nim-sum `target`.
    /// If the digit allows any number, one value of `parts` stands for all larger ones, and those find nothing.
    pub fn splits(&self, total: usize, digit: Digit, parts: usize, target: u64, found: OnSplit) -> ControlFlow<()> {
        let last =
            if digit.mark() == Mark::Equal { digit.alike_from().max(2) } else { *self.rows_for(digit).numbers().end() };
        if parts > last {
            return Continue(());
        }
        let is_open = digit.open_from().is_some() && parts == last;
        let wanted = Wanted { total, parts, nim_sum: target, largest: total };
        if digit.mark() == Mark::Equal {
            return self
                .equal_counts(wanted, is_open)
                .try_for_each(|count| found(&vec![(total / count) as u64; count]));
        }
        let mut search = Search { table: self, digit, is_open, chosen: Vec::new(), dead_ends: HashSet::new(), found };
        search.complete(wanted).map_continue(drop)
    }

    /// The numbers of equal parts, from 2, that are as `wanted` but for their size.
    fn equal_counts(&self, wanted: Wanted, is_open: bool) -> impl Iterator<Item = usize> {
        let Wanted { total, parts, nim_sum, .. } = wanted;
        let counts = equal_splits(total, if is_open { total } else { parts }).filter(move |&count| count >= parts);
        counts.filter(move |&count| u64::from(rows::repeated(self.g[total / count], count)) == nim_sum)
    }
}

impl Search<'_> {
    /// Whether some parts are as `wanted`, but for the limit on their size.
    fn is_possible(&self, wanted: Wanted) -> bool {
        let Wanted { total, parts, nim_sum, .. } = wanted;
        if total == 0 {
            return parts == 0 && nim_sum == 0;
        }
        let fits = |count: usize| count == parts || self.is_open && count > parts;
        let rows = self.table.rows_for(self.digit);
        fits(1) && u64::from(self.table.g[total]) == nim_sum
            || rows.numbers().any(|count| fits(count) && rows.contains(count, total, nim_sum))
            || !needs_distinct(self.digit) && self.table.equal_counts(wanted, self.is_open).next().is_some()
    }

    /// Chooses the largest part and how often it comes, and so on down. Continues with whether there was any way.
    fn complete(&mut self, wanted: Wanted) -> ControlFlow<(), bool> {
        if !self.is_possible(wanted) || self.dead_ends.contains(&wanted) {
            return Continue(false);
        }
        if wanted.total == 0 {
            let split = Vec::from_iter(self.chosen.iter().rev().copied());
            return if self.digit.mark().admits(&split) { (self.found)(&split) } else { Continue(()) }
                .map_continue(|()| true);
        }
        let least = if self.is_open { 1 } else { wanted.total.div_ceil(wanted.parts) };
        let most_times = match (needs_distinct(self.digit), self.is_open) {
            (true, _) => 1,
            (false, true) => wanted.total,
            (false, false) => wanted.parts,
        };
        let before = self.chosen.len();
        let mut solved = false;
        for size in (least..=wanted.largest).rev() {
            for times in 1..=most_times.min(wanted.total / size) {
                let total = wanted.total - times * size;
                self.chosen.push(size as u64);
                solved |= self.complete(Wanted {
                    total,
                    parts: wanted.parts.saturating_sub(times),
                    nim_sum: wanted.nim_sum ^ u64::from(rows::repeated(self.table.g[size], times)),
                    largest: total.min(size - 1),
                })?;
            }
            self.chosen.truncate(before);
        }
        if !solved {
            self.dead_ends.insert(wanted);
        }
        Continue(solved)
    }
}
