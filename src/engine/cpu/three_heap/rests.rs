//! The rests of one kind of split, single heaps or pairs, kept up to date from block to block.

use rayon::prelude::*;

use super::band::Band;
use super::small_rests::SmallRests;
use super::table::RestTable;
use super::tile::{BAND, Split};
use crate::engine::{Goal, SimdLevel};

pub struct OutOfMemory;

pub struct Rests<const L: usize> {
    pub split: Split,
    pub table: RestTable,
    /// Whether the table has a band that was built before all its heaps had values, which happens only in the first
    /// blocks. Such a table serves one block.
    provisional: bool,
    pub small: SmallRests<L>,
    /// The first size that `small` lacks.
    small_sizes: usize,
    /// How many pairs have been summed.
    pub steps: u64,
}

impl<const L: usize> Rests<L> {
    pub fn new(split: Split) -> Self {
        let table = RestTable::default();
        Rests { split, table, provisional: false, small: SmallRests::default(), small_sizes: 1, steps: 0 }
    }

    /// The largest rest of a split of `size` counters.
    fn largest(&self, size: usize) -> usize {
        size * (self.split.parts() - 1) / self.split.parts()
    }

    /// Tables some more of the rests of the sizes up to `size`, and says whether it has them all. `goal` bounds the
    /// sizes that are to come.
    pub fn extend(
        &mut self,
        simd: SimdLevel,
        g: &[u32],
        size: usize,
        goal: Goal,
        threads: usize,
    ) -> Result<bool, OutOfMemory> {
        while self.small_sizes < L.min(self.largest(size) + 1) {
            let size = self.small_sizes;
            match self.split {
                Split::Pair => self.small.mark(size, [g[size]].into_iter()),
                Split::Triple => self.small.mark(size, (1..=size / 2).map(|a| g[a] ^ g[size - a])),
            }
            self.small_sizes += 1;
        }
        if std::mem::take(&mut self.provisional) {
            self.table = RestTable::default();
        }
        let needed = self.largest(size) / BAND + 1;
        self.provisional = needed > g.len() / BAND;
        let bands = if self.provisional { needed } else { self.due(g, size, goal, threads) };
        let built = self.build(simd, g, bands, if self.provisional { Goal::only(size) } else { goal });
        let fitted = built.len() == bands;
        self.add(simd, built);
        if fitted { Ok(self.table.len() >= needed) } else { Err(OutOfMemory) }
    }

    /// How many bands to build next on the way to the rests of `size`: one for each thread, or none.
    pub fn due(&self, g: &[u32], size: usize, goal: Goal, threads: usize) -> usize {
        let [needed, useful] = [size, goal.stage].map(|size| (self.largest(size) / BAND + 1).min(g.len() / BAND));
        if self.table.len() < needed { threads.min(useful.saturating_sub(self.table.len())) } else { 0 }
    }

    /// The table's next `bands`, or as many as memory has room for.
    pub fn build(&self, simd: SimdLevel, g: &[u32], bands: usize, goal: Goal) -> Vec<Band> {
        let build = |band: usize| {
            simd.run_with(
                #[inline(always)]
                |simd| match self.split {
                    Split::Pair => Band::of_singles(g, band),
                    Split::Triple => Band::of_pairs(simd, g, band, goal.last),
                },
            )
        };
        let bands = self.table.len()..self.table.len() + bands;
        if self.split == Split::Pair || self.provisional || bands.len() <= 1 {
            return bands.map_while(build).collect();
        }
        let built: Vec<_> = bands.into_par_iter().with_max_len(1).map(build).collect();
        built.into_iter().map_while(|band| band).collect()
    }

    pub fn add(&mut self, simd: SimdLevel, bands: Vec<Band>) {
        for band in bands {
            self.steps += band.pairs;
            simd.run(
                #[inline(always)]
                || self.table.push::<L>(band),
            );
        }
    }
}
