//! Finds which values of a group are nim-sums of splits into two heaps, or into three, for a tile of sizes.
//!
//! A split is its largest part and the rest: one heap, or a pair. So each part costs one tile of the table of rests,
//! and a cluster of parts costs nothing where the table is empty.

use super::flat::FlatTable;
use super::gaps::Gaps;
use super::parts::{Cluster, Members, Parts};
use super::rests::Rests;
use super::table::{RestTable, TableSize, WordIndex};
use super::tile::{BAND, Chunk, EMPTY, Strip, StripCopy, Tile, strip_bands};
use super::vector::{add_tiles, meets, prefetch};
use crate::engine::{Counts, SimdLevel};

/// The most readings that [`BlockSplits::read`] takes.
pub const STRIPS_AT_ONCE: usize = 16;

/// The fat clusters, or the thin ones, whose rests for some target lie in one word.
#[derive(Clone, Copy)]
pub struct ClusterRun {
    pub rests: usize,
    pub fat: bool,
}

/// The splits of one kind of the sizes from `base`, whose largest part comes before the block.
pub struct BlockSplits<'a, const L: usize> {
    rests: &'a RestTable,
    pub flat: Option<&'a FlatTable>,
    parts: &'a Parts,
    /// By word: those that are large enough to hold a largest part.
    clusters: Vec<[&'a [Cluster]; 2]>,
    /// In the order of search. Fat runs go first, since a strip costs much the same for any cluster. Then words with few
    /// bits set do, since their values are those of rests of the most sizes.
    pub runs: Vec<ClusterRun>,
    base: usize,
}

/// A cluster, and the strip that carries it to some group.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    strip: Strip<'a>,
    parts: Members<'a>,
}

impl Reading<'_> {
    pub const NONE: Self = Reading { strip: [&EMPTY; _], parts: Members::NONE };
}

/// One thread's room to read in, and the work that it has done.
#[derive(Default)]
pub struct Reader {
    copies: [StripCopy; STRIPS_AT_ONCE],
    pub counts: Counts,
    /// How many searches were ended by pairs, after all triples had been tried.
    pub by_pairs: usize,
}

impl<'a, const L: usize> BlockSplits<'a, L> {
    /// Those into `heaps` heaps.
    pub fn new(rests: &'a Rests<L>, parts: &'a Parts, base: usize, heaps: usize) -> Self {
        let (rests, flat) = (&rests.table, rests.flat.as_ref());
        let clusters = if rests.words() == 0 { Vec::new() } else { parts.from(base / heaps) };
        let runs =
            [true, false].into_iter().flat_map(|fat| (0..rests.words()).map(move |rests| ClusterRun { rests, fat }));
        let mut runs = Vec::from_iter(runs);
        runs.sort_by_key(|run| (!run.fat, run.rests.count_ones()));
        BlockSplits { rests, flat, parts, clusters, runs, base }
    }

    /// The clusters of `run` that can have a rest which carries them to the word `target`, and the index of those rests.
    #[inline(always)]
    pub fn between(&self, run: ClusterRun, target: usize) -> Option<(&'a [Cluster], &'a WordIndex)> {
        let (mut clusters, column) =
            (self.clusters.get(run.rests ^ target)?[usize::from(run.fat)], self.rests.column(run.rests)?);
        let (start, end) = column.span();
        let (reaches, passes) =
            (|cluster: &Cluster| self.place(cluster) >= start, |cluster: &Cluster| self.place(cluster) >= end);
        if !reaches(clusters.first()?) || passes(clusters.last()?) {
            return None;
        }
        if !reaches(clusters.last()?) {
            clusters = &clusters[..clusters.partition_point(reaches)];
        }
        if passes(clusters.first()?) {
            clusters = &clusters[clusters.partition_point(passes)..];
        }
        Some((clusters, column))
    }

    /// Where the strip of `cluster` begins.
    #[inline(always)]
    pub fn place(&self, cluster: &Cluster) -> TableSize {
        TableSize::of(self.base, BAND * cluster.band() + BAND - 1)
    }

    /// The rest that the middle of `cluster` leaves of the tile's size `index`.
    #[inline(always)]
    pub fn rest(&self, cluster: &Cluster, index: usize) -> TableSize {
        TableSize::of(self.base + index, cluster.heap as usize)
    }

    /// Finds the strip that carries `cluster` to `group`. Finding many before reading any lets their cache misses overlap.
    #[inline(always)]
    pub fn locate(&self, group: usize, cluster: &Cluster) -> Reading<'a> {
        let parts = self.parts.of(cluster);
        prefetch(parts.lows);
        Reading { strip: self.rests.strip::<L>(group ^ cluster.group as usize, self.place(cluster)), parts }
    }

    /// Adds to `found` what some `readings` have of the `gaps`, and perhaps more. Says whether that may be anything.
    #[inline(always)]
    pub fn read(
        &self,
        simd: SimdLevel,
        readings: &[Reading],
        gaps: &Gaps,
        found: &mut Tile<L>,
        reader: &mut Reader,
    ) -> bool {
        let shift = TableSize::of(self.base, BAND - 1).shift();
        let Some(gaps) = gaps.few() else {
            for reading in readings {
                add_tiles(simd, found, &reading.strip, shift, reading.parts);
                reader.count(reading.parts.len(), size_of::<Tile<L>>());
            }
            return true;
        };
        let mut lows = [&EMPTY; STRIPS_AT_ONCE];
        for ((copy, lows), reading) in reader.copies.iter_mut().zip(&mut lows).zip(readings) {
            (0..strip_bands::<L>()).for_each(|band| copy[band] = *reading.strip[band]);
            *lows = reading.parts.lows;
        }
        let mut any = false;
        for gap in gaps {
            let size = usize::from(gap.size) % L;
            let filled = meets(simd, &reader.copies, &lows[..readings.len()], shift + size, gap.low);
            found[size] |= u16::from(filled) << gap.low;
            any |= filled;
        }
        reader.count(readings.len() * gaps.len(), size_of::<Chunk>());
        any
    }
}

impl Reader {
    #[inline(always)]
    pub fn count(&mut self, reads: usize, bytes: usize) {
        self.counts.steps += reads as u64;
        self.counts.table_bytes += (reads * bytes) as u64;
    }
}
