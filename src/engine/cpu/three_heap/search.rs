//! Settles which values of a group are options of a block's heaps, by trying every part that can have a rest.

use std::sync::Mutex;

use rayon::prelude::*;

use super::band::WORD;
use super::cover::{Common, Covers, PAIRS, Reached, TRIPLES};
use super::flat::FlatTable;
use super::gaps::Gaps;
use super::parts::Cluster;
use super::splits::{BlockSplits, ClusterRun, Reader, Reading, STRIPS_AT_ONCE};
use super::tile::{Heaps, Tile, merge, single};
use crate::engine::SimdLevel;

/// So many runs are worth handing to another thread.
const RUNS_PER_SLICE: usize = 8;

/// So many parts are read from a flat table between two looks at what a group lacks.
const FLAT_AT_ONCE: usize = 512;

/// A group with a value that some heap of the block may lack as an option.
#[derive(Clone, Copy)]
pub struct Open<const L: usize> {
    pub group: usize,
    pub found: Reached<L>,
    /// The heaps for which some member is not known to have the whole group as options.
    pub doubtful: Heaps,
    /// The heaps to whose options no split with its largest part before the block would add.
    pub settled: Heaps,
    /// How many of the block's own heaps `found` has as largest parts.
    pub fresh: usize,
}

/// What a block's searches share. None of it depends on the block's own values.
pub struct BlockSearch<'a, const L: usize> {
    pub simd: SimdLevel,
    pub covers: &'a Covers<L>,
    /// The least size that a move leaves of the block's first heap: the first of every tile.
    pub base: usize,
    /// The values before the block.
    pub g: &'a [u32],
    /// The block's heaps.
    pub heaps: Heaps,
    /// Into two heaps, and into three.
    pub splits: [BlockSplits<'a, L>; 2],
    /// How many threads may share the work.
    pub threads: usize,
}

impl<'a, const L: usize> BlockSearch<'a, L> {
    #[inline(always)]
    pub fn splits(&self, kind: usize) -> &BlockSplits<'a, L> {
        &self.splits[kind - PAIRS]
    }

    /// A group of which these `triples` are known.
    pub fn open(&self, group: usize, triples: Tile<L>) -> Open<L> {
        let mut found = [[0; L], [0; L], triples, [0; L]];
        found[0].iter_mut().zip(&self.g[self.base..]).for_each(|(cell, &value)| *cell = single(value, group));
        Open { group, found, doubtful: self.heaps, settled: 0, fresh: 0 }
    }

    /// Clears the doubts that what is found has settled, and gives the options that all members have.
    #[inline(always)]
    fn look(&self, simd: SimdLevel, open: &mut Open<L>) -> Common<L> {
        let common = Common::new(&self.covers.least, &open.found);
        open.doubtful &= common.doubtful(simd);
        common
    }

    /// Tries the splits in which the largest part, or else the rest, has a low value. Where some heaps always have low
    /// values, these splits can be the only ones, and they are few.
    fn try_low(&self, open: &mut Open<L>, heaps: Heaps, reader: &mut Reader) {
        let word = open.group / WORD;
        let runs = [0, word].map(|rests| [true, false].map(|fat| ClusterRun { rests, fat }));
        let runs = &runs[..if word == 0 { 1 } else { 2 }];
        for kind in [PAIRS, TRIPLES] {
            self.scan(kind, runs.as_flattened(), open, heaps, reader);
        }
    }

    /// Searches until each of `heaps` has the whole group, or no part is left.
    pub fn settle(&self, open: &mut Open<L>, heaps: Heaps, reader: &mut Reader) {
        // With few words, that would be most of the search, and done twice.
        if reader.by_pairs > 1 && self.splits(TRIPLES).runs.len() > 4 {
            self.try_low(open, heaps, reader);
            reader.by_pairs -= usize::from(open.doubtful & heaps != 0);
        }
        for kind in [TRIPLES, PAIRS] {
            let (runs, doubted) = (&self.splits(kind).runs, open.doubtful & heaps != 0);
            if let Some(flat) = self.splits(kind).flat {
                self.scan_flat(kind, flat, open, heaps, reader);
            } else if self.threads > 1 && doubted {
                self.scan_in_slices(kind, runs, open, heaps, reader);
            } else {
                self.scan(kind, runs, open, heaps, reader);
            }
            reader.by_pairs += usize::from(kind == PAIRS && doubted && open.doubtful & heaps == 0);
        }
        open.settled |= heaps;
    }

    /// A scan in which idle threads can help. Each slice starts from all that the finished ones have found.
    fn scan_in_slices(&self, kind: usize, runs: &[ClusterRun], open: &mut Open<L>, heaps: Heaps, reader: &mut Reader) {
        let ledger = Mutex::new((&mut *open, &mut reader.counts));
        let lock = || ledger.lock().expect("nothing panics under this lock");
        runs.par_chunks(RUNS_PER_SLICE).for_each_init(Reader::default, |reader, runs| {
            let mut own = *lock().0;
            self.scan(kind, runs, &mut own, heaps, reader);
            let (open, counts) = &mut *lock();
            merge(&mut open.found[kind], &own.found[kind]);
            open.doubtful &= own.doubtful;
            **counts += std::mem::take(&mut reader.counts);
        });
        // Slices may have closed a heap between them.
        self.look(self.simd, open);
    }

    /// Reads every part from a flat table, for as long as one of `heaps` is doubtful.
    fn scan_flat(&self, kind: usize, flat: &FlatTable, open: &mut Open<L>, heaps: Heaps, reader: &mut Reader) {
        let least = (self.base / (kind + 1)).max(1);
        self.simd.run_with(
            #[inline(always)]
            |simd| {
                for (first, values) in (least..).step_by(FLAT_AT_ONCE).zip(self.g[least..].chunks(FLAT_AT_ONCE)) {
                    if open.doubtful & heaps == 0 {
                        return;
                    }
                    flat.read(open.group, self.base, first, values, &mut open.found[kind]);
                    reader.count(values.len(), size_of::<Tile<L>>());
                    self.look(simd, open);
                }
            },
        );
    }

    /// Reads the parts of `runs`, for as long as one of `heaps` is doubtful.
    fn scan(&self, kind: usize, runs: &[ClusterRun], open: &mut Open<L>, heaps: Heaps, reader: &mut Reader) {
        if open.doubtful & heaps == 0 || runs.is_empty() {
            return;
        }
        self.simd.run_with(
            #[inline(always)]
            |simd| {
                let (splits, group, mut gaps) = (self.splits(kind), open.group, Gaps::MANY);
                let mut runs = runs.iter().filter_map(|&run| splits.between(run, group / WORD));
                let (mut run, mut changed) = (runs.next(), true);
                let mut readings = [Reading::NONE; STRIPS_AT_ONCE];
                loop {
                    if changed {
                        let common = self.look(simd, open);
                        gaps.find(&common, open.doubtful & heaps, &self.covers.kinds[kind]);
                    }
                    if run.is_none() || open.doubtful & heaps == 0 {
                        return;
                    }
                    let (mut useful, mut count) = ([&Cluster::NONE; STRIPS_AT_ONCE], 0);
                    while let Some((clusters, column)) = &mut run {
                        while count < STRIPS_AT_ONCE
                            && let Some(cluster) = clusters.split_off_last()
                        {
                            useful[count] = cluster;
                            count += usize::from(column.holds(group ^ cluster.group as usize, splits.place(cluster)));
                        }
                        if !clusters.is_empty() {
                            break;
                        }
                        run = runs.next();
                    }
                    for (reading, cluster) in readings.iter_mut().zip(&useful[..count]) {
                        *reading = splits.locate(group, cluster);
                    }
                    changed = splits.read(simd, &readings[..count], &gaps, &mut open.found[kind], reader);
                }
            },
        );
    }
}
