//! Finds the values of one block's heaps in turn, from the groups that its search leaves open.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::band::WORD;
use super::closing::Closing;
use super::cover::{Cover, PAIRS, TRIPLES};
use super::fresh::SmallRests;
use super::search::{BlockSearch, Open};
use super::splits::Reader;
use super::tile::{GROUP, GroupBits, Heaps, single};
use crate::engine::Counts;

pub struct Block<'a, const L: usize> {
    search: &'a BlockSearch<'a, L>,
    /// Of one heap, and of two.
    small_rests: [&'a SmallRests<L>; 2],
    /// The values found so far.
    pub values: Vec<u32>,
    /// Ascending.
    open: Vec<Open<L>>,
    /// The first group that has not been searched.
    searched: usize,
    pub reader: Reader,
}

impl<'a, const L: usize> Block<'a, L> {
    /// Closes what it can of the first groups, which have the `free` triples.
    pub fn new(search: &'a BlockSearch<'a, L>, small_rests: [&'a SmallRests<L>; 2], free: &[[GroupBits; 2]]) -> Self {
        let next = AtomicUsize::new(0);
        let close = |_| {
            let mut closing = Closing::new(search);
            while let word = next.fetch_add(1, Relaxed)
                && let Some(free) = free.chunks(WORD).nth(word)
            {
                closing.word(word, free);
            }
            (closing.open, closing.reader.counts)
        };
        let unite = |mut all: (Vec<_>, Counts), (mut open, counts)| {
            all.0.append(&mut open);
            all.1 += counts;
            all
        };
        let (mut open, counts) = match search.threads.min(free.len().div_ceil(WORD)) {
            0 => Default::default(),
            1 => close(0),
            threads => (0..threads).into_par_iter().with_max_len(1).map(close).reduce(Default::default, unite),
        };
        open.sort_unstable_by_key(|open| open.group);
        let mut block = Block {
            search,
            small_rests,
            values: Vec::with_capacity(L),
            open,
            searched: free.len(),
            reader: Reader::default(),
        };
        block.reader.counts = counts;
        block
    }

    /// Finds values until the block is full, and says so; or until the members disagree.
    pub fn fill(&mut self) -> bool {
        self.search.simd.run(
            #[inline(always)]
            || {
                while self.search.heaps >> self.values.len() != 0 {
                    let (index, options) = self.first_incomplete(0);
                    let (open, low) = (&self.open[index], options.trailing_ones());
                    if self.search.covers.union.options(&open.found, self.values.len()) >> low & 1 != 0 {
                        return false;
                    }
                    self.values.push((GROUP * open.group) as u32 + low);
                }
                true
            },
        )
    }

    /// The next heap's value for a member with these `moves`.
    #[cold]
    pub fn mex(&mut self, moves: &Cover<L>) -> u32 {
        let mut from = 0;
        loop {
            let (index, _) = self.first_incomplete(from);
            match moves.options(&self.open[index].found, self.values.len()) {
                GroupBits::MAX => from = index + 1,
                options => return (GROUP * self.open[index].group) as u32 + options.trailing_ones(),
            }
        }
    }

    /// The first open group from index `from` on of which some member lacks a value at the next heap, and the values
    /// that all have.
    #[inline(always)]
    fn first_incomplete(&mut self, from: usize) -> (usize, GroupBits) {
        let (search, heap) = (self.search, self.values.len());
        let bit: Heaps = 1 << heap;
        for index in from.. {
            if index == self.open.len() {
                self.open.push(search.open(self.searched, [0; L]));
                self.searched += 1;
            }
            let open = &mut self.open[index];
            if open.doubtful & bit == 0 {
                continue;
            }
            for own in open.fresh..heap {
                let (size, value) = (search.g.len() - search.base + own, self.values[own]);
                open.found[0][size] = single(value, open.group);
                self.small_rests[0].add(open.group, value, size, &mut open.found[PAIRS]);
                self.small_rests[1].add(open.group, value, size, &mut open.found[TRIPLES]);
            }
            open.fresh = heap;
            if open.settled & bit == 0 {
                // A group that was settled before has only been spared the heaps that seemed to drop.
                search.settle(
                    open,
                    if open.settled == 0 { search.heaps >> heap << heap } else { bit },
                    &mut self.reader,
                );
            }
            let options =
                search.covers.least.iter().fold(GroupBits::MAX, |all, cover| all & cover.options(&open.found, heap));
            if options != GroupBits::MAX {
                return (index, options);
            }
        }
        unreachable!("a heap has finitely many options")
    }
}
