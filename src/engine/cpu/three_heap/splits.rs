//! Reads the table for one cluster: which values of a group do the splits with those largest parts have?
//!
//! For the group `V` and a cluster of the group `C`, the rests must lie in the group `V ^ C`. So each part costs one
//! tile of that group, and the whole cluster costs nothing where the table is empty.

use super::clusters::{Cluster, Clusters, Parts};
use super::gaps::Gaps;
use super::table::{RestTable, TableSize, WordIndex};
use super::tile::{BAND, Chunk, EMPTY, Split, Strip, StripCopy, Tile, strip_bands};
use super::vector::{add_tiles, meets, prefetch};
use crate::engine::{Counts, SimdLevel};

/// The most readings that [`BlockSplits::read`] takes: about as many cache misses as a core can overlap.
pub const STRIPS_AT_ONCE: usize = 16;

/// The large clusters, or the small ones, that need their rests in the word `rests` to reach the group in hand.
#[derive(Clone, Copy)]
pub struct ClusterRun {
    pub rests: usize,
    pub large: bool,
}

/// The splits of one kind of the sizes from `base`, whose largest part comes before the block.
pub struct BlockSplits<'a, const L: usize> {
    rests: &'a RestTable,
    all: &'a Clusters,
    /// By word: the clusters whose heaps are large enough to be a largest part.
    clusters: Vec<[&'a [Cluster]; 2]>,
    /// In the order of search: large clusters first, and then words with few bits set, whose values occur at the most
    /// sizes.
    pub runs: Vec<ClusterRun>,
    base: usize,
}

/// A cluster, and the strip that carries it to some group.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    strip: Strip<'a>,
    parts: Parts<'a>,
}

impl Reading<'_> {
    pub const NONE: Self = Reading { strip: [&EMPTY; _], parts: Parts::NONE };
}

/// One thread's room to read in, and the work that it has done.
#[derive(Default)]
pub struct Reader {
    copies: [StripCopy; STRIPS_AT_ONCE],
    pub counts: Counts,
    /// How many groups were closed by pairs, after all their triples had been tried in vain.
    pub closed_by_pairs: usize,
}

impl<'a, const L: usize> BlockSplits<'a, L> {
    pub fn new(split: Split, rests: &'a RestTable, all: &'a Clusters, base: usize) -> Self {
        let clusters = if rests.words() == 0 { Vec::new() } else { all.from(base / split.parts()) };
        let runs = [true, false]
            .into_iter()
            .flat_map(|large| (0..rests.words()).map(move |rests| ClusterRun { rests, large }));
        let mut runs = Vec::from_iter(runs);
        runs.sort_by_key(|run| (!run.large, run.rests.count_ones()));
        BlockSplits { rests, all, clusters, runs, base }
    }

    /// The clusters of `run` that can have a rest which carries them to the word `target`, and the index of those rests.
    #[inline(always)]
    pub fn clusters_of(&self, run: ClusterRun, target: usize) -> Option<(&'a [Cluster], &'a WordIndex)> {
        let mut clusters = self.clusters.get(run.rests ^ target)?[usize::from(run.large)];
        let column = self.rests.column(run.rests)?;
        let (start, end) = column.span();
        // Later clusters leave smaller rests.
        let reaches = |cluster: &Cluster| self.place(cluster) >= start;
        let passes = |cluster: &Cluster| self.place(cluster) >= end;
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
        let parts = self.all.parts(cluster);
        prefetch(parts.lows);
        Reading { strip: self.rests.strip::<L>(group ^ cluster.group as usize, self.place(cluster)), parts }
    }

    /// Adds the values of `readings` to `found`: only the `gaps` if they are few, and otherwise whole tiles. Returns
    /// false if it has certainly added nothing.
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
