//! The heaps that can be the largest part of a split, in clusters that read the same strip of a table.

use super::band::WORD;
use super::tile::{BAND, Chunk, GROUP, GroupBits, group_of};

/// A cluster of this many parts is *fat*, and a smaller one *thin*.
const FAT: usize = 4;

#[derive(Clone, Copy)]
pub struct Part {
    /// How far the heap is from the last of its band.
    pub slide: usize,
    /// Its value's place in its group.
    pub low: u8,
}

/// The heaps of one band whose values lie in one group.
#[derive(Clone, Copy)]
pub struct Cluster {
    pub group: u32,
    /// Its middle heap.
    pub heap: u32,
    /// A bit for the slide of each part.
    slides: u32,
    /// Its place in [`Parts::lows`].
    index: u32,
}

impl Cluster {
    pub const NONE: Cluster = Cluster { group: 0, heap: 0, slides: 0, index: 0 };

    pub fn band(&self) -> usize {
        self.heap as usize / BAND
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.slides.count_ones() as usize
    }
}

/// A cluster's parts, laid out for vector instructions.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    slides: u32,
    /// By slide: `low` in the low byte and `low ^ 8` in the high one, or all ones where there is no part.
    pub lows: &'a Chunk,
}

impl Members<'_> {
    pub const NONE: Self = Members { slides: 0, lows: &Chunk([GroupBits::MAX; BAND]) };

    #[inline(always)]
    pub fn len(self) -> usize {
        self.slides.count_ones() as usize
    }
}

impl Iterator for Members<'_> {
    type Item = Part;

    #[inline(always)]
    fn next(&mut self) -> Option<Part> {
        let slide = self.slides.checked_sub(1).map(|less| {
            let slide = self.slides.trailing_zeros() as usize;
            self.slides &= less;
            slide
        })?;
        Some(Part { slide, low: self.lows.0[slide] as u8 % GROUP as u8 })
    }
}

#[derive(Default)]
pub struct Parts {
    /// By the word of their group, the thin and the fat ones, each by rising band.
    words: Vec<[Vec<Cluster>; 2]>,
    lows: Vec<Chunk>,
    /// How many bands are filed whole, and how many clusters they have.
    whole: (usize, usize),
}

impl Parts {
    /// Brings the clusters up to the values `g`.
    pub fn file(&mut self, g: &[u32]) {
        let (bands, clusters) = self.whole;
        for &value in &g[BAND * bands..] {
            for clusters in self.words.get_mut(group_of(value) / WORD).into_iter().flatten() {
                clusters.pop_if(|cluster| cluster.band() == bands);
            }
        }
        self.lows.truncate(clusters);
        for (band, values) in g.chunks(BAND).enumerate().skip(bands) {
            // Heap 0 is no part.
            let mut left = (u32::MAX << (BAND - values.len())) & (u32::MAX >> u32::from(band == 0));
            while left != 0 {
                let group = group_of(values[left.leading_zeros() as usize]);
                let slides = values.iter().fold(0, |slides, &value| slides << 1 | u32::from(group_of(value) == group));
                let slides = slides << (BAND - values.len()) & left;
                self.add(band, values, group, slides);
                left &= !slides;
            }
            if values.len() == BAND {
                self.whole = (band + 1, self.lows.len());
            }
        }
    }

    fn add(&mut self, band: usize, values: &[u32], group: usize, slides: u32) {
        let (mut lows, mut sum) = (*Members::NONE.lows, 0);
        for Part { slide, .. } in (Members { slides, ..Members::NONE }) {
            lows.0[slide] =
                GroupBits::from_le_bytes([0, 8].map(|flip| (values[BAND - 1 - slide] as usize % GROUP) as u8 ^ flip));
            sum += (BAND - 1 - slide) as u32;
        }
        let (heap, index) = ((BAND * band) as u32 + sum / slides.count_ones(), self.lows.len() as u32);
        self.words.resize_with(self.words.len().max(group / WORD + 1), Default::default);
        let cluster = Cluster { group: group as u32, heap, slides, index };
        self.words[group / WORD][usize::from(cluster.len() >= FAT)].push(cluster);
        self.lows.push(lows);
    }

    /// Whether a cluster has fewer than three parts on average. The first few bands do not tell.
    pub fn are_scattered(&self) -> bool {
        let (bands, clusters) = self.whole;
        bands >= 8 && 3 * clusters > BAND * bands
    }

    /// For each word, its thin and its fat clusters from the band of heap `least` on.
    pub fn from(&self, least: usize) -> Vec<[&[Cluster]; 2]> {
        let small = |clusters: &[Cluster]| clusters.partition_point(|cluster| cluster.band() < least / BAND);
        self.words.iter().map(|both| both.each_ref().map(|clusters| &clusters[small(clusters)..])).collect()
    }

    #[inline(always)]
    pub fn of(&self, cluster: &Cluster) -> Members<'_> {
        Members { slides: cluster.slides, lows: &self.lows[cluster.index as usize] }
    }
}
