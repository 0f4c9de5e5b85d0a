//! The heaps that can be the largest part of a split, in clusters.
//!
//! Parts of one band read tiles that overlap. If their values lie in one group too, those tiles are in the same few
//! chunks, a *strip*, which is then found and fetched once for them all.

use super::tile::{BAND, Chunk, GROUP, GroupBits, WORD, bits, group_of};

/// A strip costs much the same for any cluster, so those with this many parts, the *large* ones, are read first.
const LARGE: usize = 4;

#[derive(Clone, Copy)]
pub struct Part {
    /// How far the heap is from the last of its band, and so how much later in the strip its tile starts.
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
    /// Its place in [`Clusters::lows`].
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
pub struct Parts<'a> {
    slides: u32,
    /// By slide: `low` in the low byte and `low ^ 8` in the high one, or all ones where there is no part.
    pub lows: &'a Chunk,
}

impl Parts<'_> {
    pub const NONE: Self = Parts { slides: 0, lows: &Chunk([GroupBits::MAX; BAND]) };

    #[inline(always)]
    pub fn len(self) -> usize {
        self.slides.count_ones() as usize
    }
}

impl Iterator for Parts<'_> {
    type Item = Part;

    #[inline(always)]
    fn next(&mut self) -> Option<Part> {
        let slide = (self.slides != 0).then(|| self.slides.trailing_zeros() as usize)?;
        self.slides &= self.slides - 1;
        Some(Part { slide, low: self.lows.0[slide] as u8 % GROUP as u8 })
    }
}

#[derive(Default)]
pub struct Clusters {
    /// By the word of their group, the small and the large ones, each by rising band.
    words: Vec<[Vec<Cluster>; 2]>,
    lows: Vec<Chunk>,
    /// How many bands are complete, and how many clusters they have. The band after them is filed afresh each time.
    whole_bands: usize,
    whole_clusters: usize,
}

impl Clusters {
    /// Brings the clusters up to the values `g`.
    pub fn file(&mut self, g: &[u32]) {
        for &value in &g[BAND * self.whole_bands..] {
            for clusters in self.words.get_mut(group_of(value) / WORD).into_iter().flatten() {
                clusters.pop_if(|cluster| cluster.band() == self.whole_bands);
            }
        }
        self.lows.truncate(self.whole_clusters);
        for (band, values) in g.chunks(BAND).enumerate().skip(self.whole_bands) {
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
                self.whole_bands = band + 1;
                self.whole_clusters = self.lows.len();
            }
        }
    }

    fn add(&mut self, band: usize, values: &[u32], group: usize, slides: u32) {
        let mut lows = *Parts::NONE.lows;
        let mut heap_sum = 0;
        for place in bits(slides.into()).map(|slide| BAND - 1 - slide) {
            let low = (values[place] as usize % GROUP) as u8;
            lows.0[BAND - 1 - place] = GroupBits::from_le_bytes([low, low ^ 8]);
            heap_sum += place as u32;
        }
        let heap = (BAND * band) as u32 + heap_sum / slides.count_ones();
        let cluster = Cluster { group: group as u32, heap, slides, index: self.lows.len() as u32 };
        self.words.resize_with(self.words.len().max(group / WORD + 1), Default::default);
        self.words[group / WORD][usize::from(cluster.len() >= LARGE)].push(cluster);
        self.lows.push(lows);
    }

    /// For each word, its small and its large clusters from the band of heap `least` on.
    pub fn from(&self, least: usize) -> Vec<[&[Cluster]; 2]> {
        let early = |clusters: &[Cluster]| clusters.partition_point(|cluster| cluster.band() < least / BAND);
        self.words.iter().map(|both| both.each_ref().map(|clusters| &clusters[early(clusters)..])).collect()
    }

    #[inline(always)]
    pub fn parts(&self, cluster: &Cluster) -> Parts<'_> {
        Parts { slides: cluster.slides, lows: &self.lows[cluster.index as usize] }
    }
}
