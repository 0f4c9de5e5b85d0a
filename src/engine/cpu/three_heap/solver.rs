//! Advances one class a block of heaps at a time.

use super::block::Block;
use super::clusters::Clusters;
use super::flat::{self, FlatTable};
use super::options::{ClassOffsets, Offsets};
use super::rests::{OutOfMemory, Rests};
use super::search::BlockSearch;
use super::splits::BlockSplits;
use super::tile::{GroupBits, Heaps, Split, bit_of, group_of};
use crate::Game;
use crate::engine::moves::{Moves, RuleSets};
use crate::engine::{Counts, Goal, SimdLevel};

/// Below this heap a block is too short to divide among threads.
const SHARED_FROM: usize = 16_384;

/// `L` is the length of a tile. A block has that many heaps, less the most counters that a move takes.
pub struct Solver<const L: usize> {
    pub games: Vec<Game>,
    /// The values so far.
    pub g: Vec<u32>,
    pub goal: Goal,
    rule_sets: RuleSets,
    offsets: ClassOffsets,
    clusters: Clusters,
    /// By kind of split.
    rests: [Rests<L>; 2],
    flat: Option<[FlatTable; 2]>,
    /// The heap at which to decide again whether there should be flat tables.
    flat_review: usize,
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
            offsets: ClassOffsets::new::<L>(&rule_sets),
            rule_sets,
            clusters: Clusters::default(),
            rests: Split::ALL.map(Rests::new),
            flat: None,
            flat_review: flat::FIRST_HEAP,
            free: Vec::new(),
            freed: 1,
            counts: Counts::default(),
        }
    }

    /// The work done since the last call.
    pub fn take_counts(&mut self) -> Counts {
        self.rests.iter_mut().for_each(|rests| self.counts.steps += std::mem::take(&mut rests.steps));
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
        let largest = self.g.len() + self.block_len() - 1;
        let threads = self.threads();
        let mut ready = true;
        for rests in self.rests.iter_mut().filter(|rests| self.rule_sets.union.leaves(rests.split.parts())) {
            ready &= rests.extend(simd, &self.g, largest, self.goal, threads)?;
        }
        Ok(ready)
    }

    /// Brings the clusters, the flat tables and the free triples up to a block whose sizes start at `base`.
    fn catch_up(&mut self, base: usize) {
        self.clusters.file(&self.g);
        if self.g.len() >= self.flat_review {
            let peak = self.g.iter().copied().max().unwrap_or(0);
            self.flat = flat::suits(peak, self.g.iter().copied()).then(|| self.flat.take().unwrap_or_default());
            // Building the flat tables costs about as much as a block, so the choice must not change often.
            self.flat_review = self.g.len() / 4 * 5;
        }
        for (flat, rests) in self.flat.iter_mut().flatten().zip(&self.rests) {
            flat.catch_up(&rests.table, &self.g, base / rests.split.parts());
        }
        while self.freed + 2 <= base {
            let value = self.g[self.freed];
            self.free.resize(self.free.len().max(group_of(value) + 1), [0; 2]);
            self.free[group_of(value)][self.freed % 2] |= bit_of(value);
            self.freed += 1;
        }
    }

    /// Appends the values of a prepared block. If the members disagree on a heap, it stops there and returns the value
    /// of each.
    pub fn block(&mut self, simd: SimdLevel) -> Option<Vec<u32>> {
        let reach = self.rule_sets.reach;
        let base = self.g.len() - reach;
        let threads = self.threads();
        self.catch_up(base);
        let search = BlockSearch {
            simd,
            rules: &self.offsets,
            base,
            g: &self.g,
            heaps: !(Heaps::MAX << self.block_len()),
            splits: Split::ALL.map(|split| BlockSplits::new(split, &self.rests[split].table, &self.clusters, base)),
            flat: self.flat.as_ref(),
            threads,
        };
        // The top group is not expected to close. Nor is any, if some member has no triples.
        let by_triples = self.rule_sets.least.iter().all(|moves| moves.leaves(3));
        let free = &self.free[..if by_triples { self.free.len().saturating_sub(1) } else { 0 }];
        let work = || {
            let mut block = Block::new(&search, self.rests.each_ref().map(|rests| &rests.small), free);
            let agree = block.fill();
            let mex = |game| block.mex(&Offsets::new::<L>(Moves::of(game, reach)));
            let next = (!agree).then(|| self.games.iter().map(mex).collect());
            (block.values, block.reader.counts, next)
        };
        // The pairs of later blocks give the other threads work while one finds the mexes.
        let pairs = &self.rests[Split::Triple];
        let ahead =
            || pairs.build(simd, &self.g, pairs.due(&self.g, self.g.len() + 2 * L, self.goal, threads), self.goal);
        let ((values, counts, next), bands) = match threads > 1 && self.rule_sets.union.leaves(3) {
            true => rayon::join(work, ahead),
            false => (work(), Vec::new()),
        };
        self.counts += counts;
        self.g.extend(values);
        let [_, pairs] = &mut self.rests;
        pairs.add(simd, bands);
        next
    }
}
