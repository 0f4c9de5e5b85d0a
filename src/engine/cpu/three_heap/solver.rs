//! Advances one class a block of heaps at a time.

use super::block::Block;
use super::cover::{Cover, Covers};
use super::parts::Parts;
use super::rests::{OutOfMemory, Rests};
use super::search::BlockSearch;
use super::splits::BlockSplits;
use super::tile::{GroupBits, Heaps, bit_of, group_of};
use crate::Game;
use crate::engine::moves::{Moves, RuleSets};
use crate::engine::{Counts, Goal, SimdLevel};

/// Below this heap a block is too short to divide among threads.
const SHARED_FROM: usize = 16_384;

/// `L` is the length of a tile: a block's heaps and the last digit's index.
pub struct Solver<const L: usize> {
    pub games: Vec<Game>,
    /// The values so far.
    pub g: Vec<u32>,
    pub goal: Goal,
    rule_sets: RuleSets,
    covers: Covers<L>,
    parts: Parts,
    /// Of one heap, and of two.
    rests: [Rests<L>; 2],
    /// By group: the values of the even and of the odd heaps below `freed`. `(a, b, b)` has the value `G(a)`, so
    /// these are triples of every later size of the same parity.
    free: Vec<[GroupBits; 2]>,
    freed: usize,
    counts: Counts,
}

impl<const L: usize> Solver<L> {
    pub fn new(games: &[Game], g: Vec<u32>, goal: Goal) -> Self {
        let rule_sets = RuleSets::of(games, g.len());
        Solver {
            games: games.to_vec(),
            g,
            goal,
            covers: Covers::new(&rule_sets),
            rule_sets,
            parts: Parts::default(),
            rests: [Rests::new(1), Rests::new(2)],
            free: Vec::new(),
            freed: 1,
            counts: Counts::default(),
        }
    }

    /// The work done since the last call.
    pub fn take_counts(&mut self) -> Counts {
        self.counts.steps += std::mem::take(&mut self.rests[1].steps);
        std::mem::take(&mut self.counts)
    }

    /// The size of the tables of rests.
    pub fn table_bytes(&self) -> usize {
        self.rests.iter().map(|rests| rests.table.bytes()).sum()
    }

    /// How many heaps the next block has.
    fn block_len(&self) -> usize {
        // A rest is at most two thirds of its heap, so growing by at most a half keeps every rest's parts known.
        (L - self.rule_sets.reach).min(self.g.len() / 2).min(self.goal.stage + 1 - self.g.len())
    }

    /// How many threads the next block is long enough for.
    fn threads(&self) -> usize {
        if self.g.len() < SHARED_FROM { 1 } else { rayon::current_num_threads() }
    }

    /// Tables some more of the rests that the next block needs, and says whether it has them all.
    pub fn prepare(&mut self, simd: SimdLevel) -> Result<bool, OutOfMemory> {
        let (largest, threads, mut ready) = (self.g.len() + self.block_len() - 1, self.threads(), true);
        for (rests, _) in self.rests.iter_mut().zip(2..).filter(|(_, parts)| self.rule_sets.union.leaves(*parts)) {
            ready &= rests.extend(simd, &self.g, largest, self.goal, threads)?;
        }
        Ok(ready)
    }

    /// Appends the values of a prepared block. If the members disagree on a heap, it stops there and returns the value
    /// of each.
    pub fn block(&mut self, simd: SimdLevel) -> Option<Vec<u32>> {
        let (base, reach) = (self.g.len() - self.rule_sets.reach, self.rule_sets.reach);
        self.parts.file(&self.g);
        self.rests.iter_mut().for_each(|rests| rests.flatten(self.parts.are_scattered()));
        while self.freed + 2 <= base {
            let value = self.g[self.freed];
            self.free.resize(self.free.len().max(group_of(value) + 1), [0; 2]);
            self.free[group_of(value)][self.freed % 2] |= bit_of(value);
            self.freed += 1;
        }
        let threads = self.threads();
        let search = BlockSearch {
            simd,
            covers: &self.covers,
            base,
            g: &self.g,
            heaps: !(Heaps::MAX << self.block_len()),
            splits: [2, 3].map(|parts| BlockSplits::new(&self.rests[parts - 2], &self.parts, base, parts)),
            threads,
        };
        // The top group is not expected to close. Nor is any, if some member has no triples.
        let by_triples = self.rule_sets.least.iter().all(|moves| moves.leaves(3));
        let free = &self.free[..if by_triples { self.free.len().saturating_sub(1) } else { 0 }];
        let work = || {
            let mut block = Block::new(&search, self.rests.each_ref().map(|rests| &rests.small), free);
            let agree = block.fill();
            let mex = |game| block.mex(&Cover::new(Moves::of(game, reach)));
            let next = (!agree).then(|| self.games.iter().map(mex).collect());
            (block.values, block.reader.counts, next)
        };
        // The pairs of later blocks give the other threads work while one finds the mexes.
        let pairs = &self.rests[1];
        let ahead =
            || pairs.build(simd, &self.g, pairs.due(&self.g, self.g.len() + 2 * L, self.goal, threads), self.goal);
        let ((values, counts, next), bands) = match threads > 1 && self.rule_sets.union.leaves(3) {
            true => rayon::join(work, ahead),
            false => (work(), Vec::new()),
        };
        self.counts += counts;
        self.g.extend(values);
        self.rests[1].add(simd, bands);
        next
    }
}
