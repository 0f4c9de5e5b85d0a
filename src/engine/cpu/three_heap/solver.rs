//! Advances one class a block of heaps at a time.
//!
//! The first time that a block's mex reaches a group of values, the group is searched for the whole block at once.
//! Mostly all its values turn out to be options of every heap, and it is closed. The others stay on a short list
//! of open groups, exact for all splits into heaps from before the block, and the mex walks only that list.

use super::cover::{Cover, Reached, closes, common};
use super::pair_rows::PairRows;
use super::splits::SplitSearch;
use super::tile::{GROUP, GroupBits, bit_of, group_of};
use crate::Game;
use crate::engine::moves::{Moves, RuleSets};
use crate::engine::{Class, Counts};

/// A group with a value that some heap of the block may lack as an option.
struct Open<const L: usize> {
    group: usize,
    /// Exact for the moves that leave only heaps below `upto`.
    found: Reached<L>,
    upto: usize,
    /// Bit `i`: some member is not known to have the whole group as options of the block's heap `i`.
    doubtful: u128,
}

/// `L` is the length of a tile: a block's heaps and the last digit's index.
pub struct Solver<const L: usize> {
    pub games: Vec<Game>,
    /// The values so far.
    pub g: Vec<u32>,
    /// The heap to stop at, and the furthest that the tables could ever serve.
    stage: usize,
    pub last: usize,
    rule_sets: RuleSets,
    least: Vec<Cover<L>>,
    union: Cover<L>,
    pairs: SplitSearch<L>,
    triples: SplitSearch<L>,
    rows: PairRows,
    /// The next size to table as a single heap, and as a pair.
    tabled: (usize, usize),
    pair_steps: u64,
    /// By group: the values of the even and of the odd heaps below `freed`. `(a, b, b)` has the value `G(a)`, so
    /// these are triples of every later size of the same parity. The length is a power of two.
    free: Vec<[GroupBits; 2]>,
    freed: usize,
    /// The block's heaps, its open groups, ascending, and the first group not yet searched.
    start: usize,
    end: usize,
    open: Vec<Open<L>>,
    searched: usize,
}

impl<const L: usize> Solver<L> {
    /// `class` has at least two values, and more than the last digit's index.
    pub fn new(class: &Class, last: usize) -> Self {
        let rule_sets = RuleSets::of(&class.games, class.values.len());
        Solver {
            games: class.games.clone(),
            g: class.values.to_vec(),
            stage: 0,
            last,
            least: rule_sets.least.iter().map(|&moves| Cover::new(moves)).collect(),
            union: Cover::new(rule_sets.union),
            rule_sets,
            pairs: SplitSearch::new(),
            triples: SplitSearch::new(),
            rows: PairRows::default(),
            tabled: (1, 2),
            pair_steps: 0,
            free: vec![[0; 2]],
            freed: 1,
            start: 0,
            end: 0,
            open: Vec::new(),
            searched: 0,
        }
    }

    /// Makes room for the heaps up to `stage`.
    pub fn aim(&mut self, stage: usize) {
        self.stage = stage;
        self.pairs.allow_rests(stage / 2);
        self.triples.allow_rests(2 * stage / 3);
    }

    /// The work since the last call.
    pub fn take_counts(&mut self) -> Counts {
        let [pairs, triples] = [&mut self.pairs.counts, &mut self.triples.counts].map(std::mem::take);
        let steps = std::mem::take(&mut self.pair_steps) + pairs.steps + triples.steps;
        Counts { steps, table_bytes: pairs.table_bytes + triples.table_bytes }
    }

    /// Appends a block of values. If the members disagree at a heap, it stops there and gives each one's value.
    /// `waiting` is asked during long set-up, and stops the block by returning false.
    #[inline(always)]
    pub fn block(&mut self, waiting: impl Fn() -> bool) -> Option<Vec<u32>> {
        if !self.begin(waiting) {
            return None;
        }
        while self.g.len() < self.end {
            let (index, options) = self.first_incomplete(0);
            let (open, low) = (&self.open[index], options.trailing_ones());
            if self.union.options(&open.found, self.g.len() - self.start) >> low & 1 != 0 {
                return Some(self.games.clone().iter().map(|game| self.mex(game)).collect());
            }
            self.g.push((GROUP * open.group) as u32 + low);
        }
        None
    }

    /// The least size that a move leaves of the block's first heap: the first of every tile.
    fn base(&self) -> usize {
        self.start - self.rule_sets.reach
    }

    /// Brings the tables up to what the next block reads.
    #[inline(always)]
    fn begin(&mut self, waiting: impl Fn() -> bool) -> bool {
        let bits = self.g[self.start..].iter().fold(0, |bits, value| bits | value);
        let groups = self.free.len().max((group_of(bits) + 1).next_power_of_two());
        self.free.resize(groups, [0; 2]);
        self.start = self.g.len();
        // A rest is at most two thirds of its heap, so growing by at most a half keeps every rest's parts known.
        self.end = self.start + (L - self.rule_sets.reach).min(self.start / 2).min(self.stage + 1 - self.start);
        let (g, base) = (&self.g, self.base());
        if self.rule_sets.union.leaves(2) {
            self.pairs.file_parts(g, groups, base.div_ceil(2));
            while self.tabled.0 <= (self.end - 1) / 2 {
                let value = g[self.tabled.0];
                self.pairs.mark_rests(group_of(value), self.tabled.0, bit_of(value));
                self.tabled.0 += 1;
            }
        }
        let has_triples = self.rule_sets.union.leaves(3);
        if has_triples {
            self.triples.file_parts(g, groups, base.div_ceil(3));
        }
        while has_triples && self.tabled.1 <= 2 * (self.end - 1) / 3 {
            let size = self.tabled.1;
            self.pair_steps += self.rows.build(
                g,
                size,
                self.last,
                #[inline(always)]
                |group, row| self.triples.mark_rests(group, size, row),
            );
            self.tabled.1 += 1;
            if size.is_multiple_of(256) && !waiting() {
                return false;
            }
        }
        while self.freed + 2 <= base {
            self.free[group_of(g[self.freed])][self.freed % 2] |= bit_of(g[self.freed]);
            self.freed += 1;
        }
        self.open.clear();
        self.searched = 0;
        true
    }

    /// The first open group from index `from` with a value that some member lacks as an option of the next heap,
    /// and the options that all members have there.
    #[inline(always)]
    fn first_incomplete(&mut self, from: usize) -> (usize, GroupBits) {
        let heap = self.g.len() - self.start;
        for index in from.. {
            if index == self.open.len() {
                self.open_next();
            }
            if self.open[index].doubtful >> heap & 1 != 0 {
                self.catch_up(index);
                let found = &self.open[index].found;
                let options = self.least.iter().fold(GroupBits::MAX, |all, cover| all & cover.options(found, heap));
                if options != GroupBits::MAX {
                    return (index, options);
                }
            }
        }
        unreachable!("a heap has finitely many options")
    }

    /// One member's value at the next heap.
    #[cold]
    fn mex(&mut self, game: &Game) -> u32 {
        let (cover, mut from) = (Cover::new(Moves::of(game, self.rule_sets.reach)), 0);
        loop {
            let (index, _) = self.first_incomplete(from);
            match cover.options(&self.open[index].found, self.g.len() - self.start) {
                GroupBits::MAX => from = index + 1,
                options => return (GROUP * self.open[index].group) as u32 + options.trailing_ones(),
            }
        }
    }

    /// Adds the moves that leave one of the block's own heaps.
    #[inline(always)]
    fn catch_up(&mut self, index: usize) {
        let base = self.base();
        let open = &mut self.open[index];
        let [singles, pairs, triples] = &mut open.found;
        for (size, &value) in (open.upto - base..).zip(&self.g[open.upto..]) {
            singles[size] = single(value, open.group);
            self.pairs.add_fresh(open.group, value, size, pairs);
            self.triples.add_fresh(open.group, value, size, triples);
        }
        open.upto = self.g.len();
    }

    /// Searches the next groups until one stays open.
    #[inline(always)]
    fn open_next(&mut self) {
        let (base, least) = (self.base(), &self.least);
        let remaining = self.g.len() - self.start..self.end - self.start;
        loop {
            let group = self.searched;
            self.searched += 1;
            let free = self.free.get(group).copied().unwrap_or_default();
            let free = [free[base % 2], free[1 - base % 2]];
            let (mut singles, mut pairs, mut triples) = ([0; L], [0; L], std::array::from_fn(|size| free[size % 2]));
            if (free[0] | free[1] == GroupBits::MAX && closes(least, [&singles, &pairs, &triples], &remaining))
                || self.triples.search(
                    group,
                    base,
                    &mut triples,
                    #[inline(always)]
                    |triples| closes(least, [&[0; L], &[0; L], triples], &remaining),
                )
            {
                continue;
            }
            singles.iter_mut().zip(&self.g[base..self.start]).for_each(|(cell, &value)| *cell = single(value, group));
            if self.pairs.search(
                group,
                base,
                &mut pairs,
                #[inline(always)]
                |pairs| closes(least, [&singles, pairs, &triples], &remaining),
            ) {
                continue;
            }
            let sure = common(least, [&singles, &pairs, &triples]);
            let doubtful = sure.iter().rev().fold(0, |heaps, &cell| heaps << 1 | u128::from(cell != GroupBits::MAX));
            return self.open.push(Open { group, found: [singles, pairs, triples], upto: self.start, doubtful });
        }
    }
}

/// The cell of `group` that holds just `value`, if it lies there.
fn single(value: u32, group: usize) -> GroupBits {
    if group_of(value) == group { bit_of(value) } else { 0 }
}
