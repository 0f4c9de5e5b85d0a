//! Settles which values of a group are options of a block's heaps, by trying every part that can have a rest.

use std::sync::Mutex;

use rayon::prelude::*;

use super::clusters::Cluster;
use super::flat::{FlatTable, TilesByLow};
use super::gaps::Gaps;
use super::options::{ClassOffsets, Found, SharedOptions};
use super::splits::{BlockSplits, ClusterRun, Reader, Reading, STRIPS_AT_ONCE};
use super::tile::{Heaps, Split, Tile, WORD, merge, single};
use crate::engine::SimdLevel;

/// So many runs are worth handing to another thread.
const RUNS_PER_SLICE: usize = 8;

/// A look at what a group lacks costs about as much as reading 40 parts from a flat table. So at least this many are
/// read between two looks, and more as the search goes on.
const FLAT_PARTS_PER_LOOK: usize = 128;

/// Once this many groups of a block have needed pairs, the others probably do too.
const ENOUGH_CLOSED_BY_PAIRS: usize = 2;

/// A group with a value that some heap of the block may lack as an option.
#[derive(Clone, Copy)]
pub struct OpenGroup<const L: usize> {
    pub group: usize,
    pub found: Found<L>,
    /// The heaps for which some member is not known to have the whole group as options.
    pub doubtful: Heaps,
    /// The heaps for which the search is over: no split whose largest part is before the block would add an option.
    pub settled: Heaps,
    /// How many of the block's own heaps `found` has as largest parts.
    pub own_parts: usize,
}

/// What a block's searches share. None of it depends on the block's own values.
pub struct BlockSearch<'a, const L: usize> {
    pub simd: SimdLevel,
    pub rules: &'a ClassOffsets,
    /// The least size that a move leaves of the block's first heap: the first of every tile.
    pub base: usize,
    /// The values before the block.
    pub g: &'a [u32],
    /// The block's heaps.
    pub heaps: Heaps,
    /// By kind of split.
    pub splits: [BlockSplits<'a, L>; 2],
    /// By kind of split, if the game's values are scattered.
    pub flat: Option<&'a [FlatTable; 2]>,
    /// How many threads may share the work.
    pub threads: usize,
}

impl<'a, const L: usize> BlockSearch<'a, L> {
    /// A group of which these `triples` are known.
    pub fn open(&self, group: usize, triples: Tile<L>) -> OpenGroup<L> {
        let mut found = Found([[0; L], [0; L], triples, [0; L]]);
        found.singles().iter_mut().zip(&self.g[self.base..]).for_each(|(cell, &value)| *cell = single(value, group));
        OpenGroup { group, found, doubtful: self.heaps, settled: 0, own_parts: 0 }
    }

    /// Clears the doubts that what is found has settled, and gives the options that all members have.
    #[inline(always)]
    fn look(&self, simd: SimdLevel, open: &mut OpenGroup<L>) -> SharedOptions<L> {
        let options = SharedOptions::new(&self.rules.least, &open.found.0);
        open.doubtful &= options.doubtful(simd);
        options
    }

    /// Searches until each of `heaps` has the whole group, or no part is left.
    pub fn settle(&self, open: &mut OpenGroup<L>, heaps: Heaps, reader: &mut Reader) {
        open.settled |= heaps;
        if let Some(flat) = self.flat {
            return self.scan_flat(flat, open, heaps, reader);
        }
        // With one or two words, the low splits would be most of the search, and be read twice.
        if reader.closed_by_pairs >= ENOUGH_CLOSED_BY_PAIRS && self.splits[Split::Triple].runs.len() > 4 {
            self.scan_low(open, heaps, reader);
            reader.closed_by_pairs -= usize::from(open.doubtful & heaps != 0);
        }
        for split in [Split::Triple, Split::Pair] {
            if open.doubtful & heaps == 0 {
                return;
            } else if self.threads > 1 {
                self.scan_in_slices(split, open, heaps, reader);
            } else {
                self.scan(split, &self.splits[split].runs, open, heaps, reader);
            }
        }
        reader.closed_by_pairs += usize::from(open.doubtful & heaps == 0);
    }

    /// Tries the splits in which the largest part or the rest has a value in the first word. In a game such as
    /// `0.205200c`, where some heaps always have low values, these few splits close groups that no others can.
    fn scan_low(&self, open: &mut OpenGroup<L>, heaps: Heaps, reader: &mut Reader) {
        let word = open.group / WORD;
        let runs = [0, word].map(|rests| [true, false].map(|large| ClusterRun { rests, large }));
        let runs = &runs[..if word == 0 { 1 } else { 2 }];
        for split in Split::ALL {
            self.scan(split, runs.as_flattened(), open, heaps, reader);
        }
    }

    /// A scan in which idle threads can help. Each slice starts from all that the finished ones have found.
    fn scan_in_slices(&self, split: Split, open: &mut OpenGroup<L>, heaps: Heaps, reader: &mut Reader) {
        let shared = Mutex::new((&mut *open, &mut reader.counts));
        let lock = || shared.lock().expect("nothing panics under this lock");
        self.splits[split].runs.par_chunks(RUNS_PER_SLICE).for_each_init(Reader::default, |reader, runs| {
            let mut own = *lock().0;
            self.scan(split, runs, &mut own, heaps, reader);
            let (open, counts) = &mut *lock();
            merge(open.found.of(split), own.found.of(split));
            open.doubtful &= own.doubtful;
            **counts += std::mem::take(&mut reader.counts);
        });
        // Slices may have closed a heap between them.
        self.look(self.simd, open);
    }

    /// Reads the flat tables, for as long as one of `heaps` is doubtful. Pairs and triples take turns, since a group
    /// often needs a few of each.
    fn scan_flat(&self, flat: &[FlatTable; 2], open: &mut OpenGroup<L>, heaps: Heaps, reader: &mut Reader) {
        self.simd.run_with(
            #[inline(always)]
            |simd| {
                let mut tiles = [const { TilesByLow::EMPTY }; 2];
                let groups = flat[Split::Pair].groups().max(flat[Split::Triple].groups());
                // A group with thousands of parts often needs only its first few, so the others wait for a second round.
                let rounds = [0..FLAT_PARTS_PER_LOOK, FLAT_PARTS_PER_LOOK..usize::MAX];
                let mut reads = 0..rounds.len() * groups;
                let mut parts = 0;
                while open.doubtful & heaps != 0 {
                    let next_look = parts + parts / 2 + FLAT_PARTS_PER_LOOK;
                    while parts < next_look
                        && let Some(read) = reads.next()
                    {
                        let round = usize::from(read >= groups);
                        for (flat, tiles) in flat.iter().zip(&mut tiles) {
                            parts +=
                                flat.read(open.group, read - round * groups, rounds[round].clone(), self.base, tiles);
                        }
                    }
                    for (split, tiles) in Split::ALL.into_iter().zip(&mut tiles) {
                        tiles.add_to(open.found.of(split));
                    }
                    self.look(simd, open);
                    if reads.is_empty() {
                        // Whole tiles were read, so the search is over for every heap.
                        open.settled = self.heaps;
                        break;
                    }
                }
                reader.count(parts, size_of::<Tile<L>>());
            },
        );
    }

    /// Reads the parts of `runs`, for as long as one of `heaps` is doubtful.
    fn scan(&self, split: Split, runs: &[ClusterRun], open: &mut OpenGroup<L>, heaps: Heaps, reader: &mut Reader) {
        if open.doubtful & heaps == 0 || runs.is_empty() {
            return;
        }
        self.simd.run_with(
            #[inline(always)]
            |simd| {
                let splits = &self.splits[split];
                let group = open.group;
                let mut gaps = Gaps::MANY;
                let mut runs = runs.iter().filter_map(|&run| splits.clusters_of(run, group / WORD));
                let mut run = runs.next();
                let mut changed = true;
                let mut readings = [Reading::NONE; STRIPS_AT_ONCE];
                loop {
                    if changed {
                        let options = self.look(simd, open);
                        gaps.find(&options, open.doubtful & heaps, &self.rules.shifts[split]);
                    }
                    if run.is_none() || open.doubtful & heaps == 0 {
                        return;
                    }
                    // Gathers the next clusters whose strips hold anything, with no branch that could be mispredicted.
                    let mut useful = [&Cluster::NONE; STRIPS_AT_ONCE];
                    let mut count = 0;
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
                    changed = splits.read(simd, &readings[..count], &gaps, open.found.of(split), reader);
                }
            },
        );
    }
}
