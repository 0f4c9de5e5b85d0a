//! The rests of one kind of split, single heaps or pairs, kept up to date from block to block.

use std::sync::Mutex;

use rayon::prelude::*;

use super::band::{Band, BandBuilder};
use super::flat::FlatTable;
use super::fresh::SmallRests;
use super::table::RestTable;
use super::tile::BAND;
use crate::engine::{Goal, SimdLevel};

pub struct OutOfMemory;

pub struct Rests<const L: usize> {
    /// How many heaps a rest is: 1 or 2.
    heaps: usize,
    pub table: RestTable,
    pub flat: Option<FlatTable>,
    /// Whether a band of the table was built before all its heaps had values.
    provisional: bool,
    pub small: SmallRests<L>,
    small_sizes: usize,
    /// Those that no thread is using.
    builders: Mutex<Vec<BandBuilder>>,
    /// How many pairs have been summed.
    pub steps: u64,
}

impl<const L: usize> Rests<L> {
    pub fn new(heaps: usize) -> Self {
        let (table, small) = (RestTable::new(), SmallRests::default());
        Rests {
            heaps,
            table,
            flat: None,
            provisional: false,
            small,
            small_sizes: 1,
            builders: Mutex::default(),
            steps: 0,
        }
    }

    /// The largest rest of a split of `size` counters.
    fn largest(&self, size: usize) -> usize {
        size * self.heaps / (self.heaps + 1)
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
            match self.heaps {
                1 => self.small.mark(size, [g[size]].into_iter()),
                _ => self.small.mark(size, (1..=size / 2).map(|a| g[a] ^ g[size - a])),
            }
            self.small_sizes += 1;
        }
        if std::mem::take(&mut self.provisional) {
            self.table = RestTable::new();
        }
        let (before, needed) = (self.table.len(), self.largest(size) / BAND + 1);
        self.provisional = needed > g.len() / BAND;
        let (bands, goal) =
            if self.provisional { (needed, Goal::only(size)) } else { (self.due(g, size, goal, threads), goal) };
        self.add(simd, self.build(simd, g, bands, goal));
        if self.table.len() < before + bands { Err(OutOfMemory) } else { Ok(self.table.len() >= needed) }
    }

    /// Keeps a flat copy of the table for as long as the parts are `scattered` and their values low.
    pub fn flatten(&mut self, scattered: bool) {
        match scattered && !self.provisional && (1..=FlatTable::MOST_WORDS).contains(&self.table.words()) {
            true => self.flat.get_or_insert_default().catch_up(&self.table),
            false => self.flat = None,
        }
    }

    /// How many bands to build next on the way to the rests of `size`: one for each thread, or none.
    pub fn due(&self, g: &[u32], size: usize, goal: Goal, threads: usize) -> usize {
        let [needed, useful] = [size, goal.stage].map(|size| (self.largest(size) / BAND + 1).min(g.len() / BAND));
        if self.table.len() < needed { threads.min(useful.saturating_sub(self.table.len())) } else { 0 }
    }

    /// The table's next `bands`, or as many as memory has room for.
    pub fn build(&self, simd: SimdLevel, g: &[u32], bands: usize, goal: Goal) -> Vec<Band> {
        let build = |band: usize| {
            let spare = || self.builders.lock().expect("nothing panics under this lock");
            let mut builder = spare().pop().unwrap_or_default();
            let built = simd.run_with(
                #[inline(always)]
                |simd| if self.heaps == 2 { builder.pairs(simd, g, band, goal.last) } else { builder.singles(g, band) },
            );
            spare().push(builder);
            built
        };
        let bands = self.table.len()..self.table.len() + bands;
        match self.heaps == 2 && !self.provisional && bands.len() > 1 {
            true => bands
                .into_par_iter()
                .with_max_len(1)
                .map(build)
                .collect::<Vec<_>>()
                .into_iter()
                .map_while(|band| band)
                .collect(),
            false => bands.map_while(build).collect(),
        }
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
