//! Finds the values of one block's heaps in turn.
//!
//! A closed group cannot hold a mex, so each heap looks only at the open ones. An earlier heap of the block can be a
//! part of a later one's split. Those few splits are added to the open groups as the values become known.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::closing::Closing;
use super::options::Offsets;
use super::search::{BlockSearch, OpenGroup};
use super::small_rests::SmallRests;
use super::splits::Reader;
use super::tile::{GROUP, GroupBits, Heaps, Split, WORD, single};
use crate::engine::Counts;

pub struct Block<'a, const L: usize> {
    search: &'a BlockSearch<'a, L>,
    /// By kind of split.
    small_rests: [&'a SmallRests<L>; 2],
    /// The values found so far.
    pub values: Vec<u32>,
    /// Ascending.
    open: Vec<OpenGroup<L>>,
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
        let mut reader = Reader::default();
        reader.counts = counts;
        open.sort_unstable_by_key(|open| open.group);
        Block { search, small_rests, values: Vec::with_capacity(L), open, searched: free.len(), reader }
    }

    /// Finds values until the block is full. Returns false if it stops at a heap on which the members disagree.
    pub fn fill(&mut self) -> bool {
        self.search.simd.run(
            #[inline(always)]
            || {
                while self.search.heaps >> self.values.len() != 0 {
                    let (index, options) = self.first_incomplete(0);
                    let open = &self.open[index];
                    let low = options.trailing_ones();
                    if self.search.rules.union.options(&open.found, self.values.len()) >> low & 1 != 0 {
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
    pub fn mex(&mut self, moves: &Offsets) -> u32 {
        let mut from = 0;
        loop {
            let (index, _) = self.first_incomplete(from);
            match moves.options(&self.open[index].found, self.values.len()) {
                GroupBits::MAX => from = index + 1,
                options => return (GROUP * self.open[index].group) as u32 + options.trailing_ones(),
            }
        }
    }

    /// Finds the first open group, from index `from` on, of which some member lacks a value at the next heap. Returns
    /// its index and the values that all members have.
    #[inline(always)]
    fn first_incomplete(&mut self, from: usize) -> (usize, GroupBits) {
        let search = self.search;
        let heap = self.values.len();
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
            for (own, &value) in self.values.iter().enumerate().skip(open.own_parts) {
                let size = search.g.len() - search.base + own;
                open.found.singles()[size] = single(value, open.group);
                for split in Split::ALL {
                    self.small_rests[split].add(open.group, value, size, open.found.of(split));
                }
            }
            open.own_parts = heap;
            if open.settled & bit == 0 {
                // A group that was settled before has left out only the few heaps that seemed to have a lower mex.
                let heaps = if open.settled == 0 { search.heaps >> heap << heap } else { bit };
                search.settle(open, heaps, &mut self.reader);
            }
            let options =
                search.rules.least.iter().fold(GroupBits::MAX, |all, moves| all & moves.options(&open.found, heap));
            if options != GroupBits::MAX {
                return (index, options);
            }
        }
        unreachable!("a heap has finitely many options")
    }
}
