//! The second half of the sparse-space method: a witness for each rare value below a heap's own.
//!
//! Each value has a bitset of the heaps that have it. Shifted by one of the `anchors`, that gives witnesses to 2,040
//! heaps at once. The last few heaps are searched one by one.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::anchors::{Anchors, Batch};
use super::cell::Cell;
use super::mask::Mask;
use super::moves::Takes;
use super::planes::{MOST_WORDS, PlaneView, Planes};

/// The heaps that are checked together. The last byte of a read is lost to the shift.
pub const GROUP: usize = 64 * MOST_WORDS - 8;

/// A group that fits in this many words reads no more.
const FEW_WORDS: usize = 8;

/// How far the search for one heap goes before it becomes a doubt.
const SEARCHED: usize = 1 << 16;

/// That search costs about as much as reading this many words of the planes.
const SEARCH_WORDS: f32 = 500.0;

/// A value for which the check gave a heap no witness. The heap may still have one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub heap: usize,
    pub value: usize,
}

/// Finds witnesses for a stretch of heaps.
pub struct Witnesses<'a> {
    moves: &'a Takes,
    mask: Mask,
    /// The largest smaller part that is tried.
    limit: usize,
    /// How far back the planes reach.
    reach: usize,
    /// The most heaps of one call.
    block: usize,
    anchors: Anchors,
    /// For each value, its reads once they have been needed.
    batches: Vec<OnceLock<Vec<Batch>>>,
    planes: Planes,
}

impl<'a> Witnesses<'a> {
    /// For `heaps`, from 256 on, and witnesses whose smaller part is at most `limit`. The values before them are in
    /// `g`, and all values are below `bound`.
    pub fn new<T: Cell>(
        moves: &'a Takes,
        bound: usize,
        mask: Mask,
        g: &[T],
        heaps: Range<usize>,
        limit: usize,
    ) -> Self {
        let recent = &g[heaps.start - (heaps.start / 2).min(64 * bound)..heaps.start];
        let mut counts = vec![0u32; bound];
        recent.iter().for_each(|value| counts[value.index()] += 1);
        let mut values: Vec<usize> = (0..bound).filter(|&value| counts[value] > 0).collect();
        values.sort_by_key(|&value| Reverse(counts[value]));
        let frequent = values.iter().map(|&value| (value, counts[value] as f32 / recent.len() as f32)).collect();

        // An anchor stays the strictly smaller part, as Grundy's game needs.
        let largest = limit.min((heaps.start - moves.most_split() - 1) / 2);
        let useful = (256 * values.len()).min((1 << 24) / values.len()).clamp(1 << 12, 1 << 15);
        let reach = (largest + 64).min(useful).next_multiple_of(8);
        let block = heaps.len().min(((1 << 24) / values.len() / GROUP).clamp(1, 32) * GROUP);
        let planes = Planes::new(values.into_iter(), bound, reach + block + 16);
        let anchors = Anchors::new(moves, bound, &g[..=largest.min(reach - 64)], reach, frequent);
        let batches = vec![OnceLock::new(); bound];
        Witnesses { moves, mask, limit: limit.min(SEARCHED), reach, block, anchors, batches, planes }
    }

    /// The most heaps that [`Witnesses::doubts`] takes.
    pub fn block(&self) -> usize {
        self.block
    }

    /// In order, the rare values below `G(heap)` that are left without a witness, for each of `heaps`.
    pub fn doubts<T: Cell>(&mut self, g: &[T], heaps: Range<usize>, threaded: bool) -> Vec<Doubt> {
        self.doubts_in(g, 0, heaps, threaded)
    }

    /// Copies what the check of `heaps` reads of `g`: the first values and the latest. Gives how many lie between.
    pub fn excerpt<T: Cell>(&self, g: &[T], heaps: Range<usize>, copy: &mut Vec<T>) -> usize {
        let side = self.limit.max(self.reach) + 128;
        let (first, skipped) = (side.min(heaps.start), heaps.start.saturating_sub(2 * side));
        copy.clear();
        copy.extend_from_slice(&g[..first]);
        copy.extend_from_slice(&g[first + skipped..heaps.end]);
        skipped
    }

    /// [`Witnesses::doubts`], from an excerpt.
    pub fn doubts_in<T: Cell>(&mut self, g: &[T], skipped: usize, heaps: Range<usize>, threaded: bool) -> Vec<Doubt> {
        let first = heaps.start / 8 * 8;
        self.planes.cover(g, skipped, first - self.reach..heaps.end);
        let check = |group: usize| {
            let base = first + group * GROUP;
            let heaps = base.max(heaps.start)..heaps.end.min(base + GROUP);
            self.moves.simd.run(
                #[inline(always)]
                || match heaps.end - base <= 64 * FEW_WORDS - 8 {
                    true => self.check::<T, FEW_WORDS>(g, skipped, base, heaps),
                    false => self.check::<T, MOST_WORDS>(g, skipped, base, heaps),
                },
            )
        };
        let groups = 0..(heaps.end - first).div_ceil(GROUP);
        let mut doubts: Vec<Doubt> = if threaded && groups.len() * self.batches.len() >= 512 {
            groups.into_par_iter().with_max_len(1).flat_map_iter(check).collect()
        } else {
            groups.flat_map(check).collect()
        };
        doubts.sort_unstable();
        doubts
    }

    /// Forgets the heaps from `end` on, before their values are withdrawn from `g`.
    pub fn withdraw<T: Cell>(&mut self, g: &[T], end: usize) {
        self.planes.end_at(g, 0, end);
    }

    /// Bit `i` of every bitset here stands for heap `base + i`.
    #[inline(always)]
    fn check<T: Cell, const WORDS: usize>(
        &self,
        g: &[T],
        skipped: usize,
        base: usize,
        heaps: Range<usize>,
    ) -> Vec<Doubt> {
        let below = |heap: usize, word: usize| ((1u128 << (heap - base).saturating_sub(64 * word).min(64)) - 1) as u64;
        // The heaps whose own value is larger than the one sought.
        let mut above: [u64; WORDS] = std::array::from_fn(|word| below(heaps.end, word) & !below(heaps.start, word));
        let (here, earliest, mut doubts) = (self.planes.from(base), self.planes.from(base - self.reach), Vec::new());
        for value in 0..self.batches.len() {
            if self.planes.start(value) != 0 {
                let equal = here.read::<WORDS>(self.planes.start(value));
                (0..WORDS).for_each(|word| above[word] &= !equal[word]);
                if above.iter().fold(0, |any, word| any | word) == 0 {
                    break;
                }
            }
            let rare = |parity: usize| u64::from(self.mask.is_rare(parity, value)) * (0x5555_5555_5555_5555 << parity);
            let rare = rare(0) | rare(1);
            if rare == 0 {
                continue;
            }
            let mut open = above;
            (0..WORDS).for_each(|word| open[word] &= rare);
            self.thin(&mut open, value, earliest);
            let mut words = (0..WORDS).fold(0u64, |words, word| words | u64::from(open[word] != 0) << word);
            while words != 0 {
                let word = words.trailing_zeros() as usize;
                let heap = base + 64 * word + open[word].trailing_zeros() as usize;
                open[word] &= open[word] - 1;
                words &= !(u64::from(open[word] == 0) << word);
                if !self.moves.has_witness(g, heap - skipped, value, self.limit) {
                    doubts.push(Doubt { heap, value });
                }
            }
        }
        doubts
    }

    /// Takes heaps with an option of this value out of `open`, for as long as that beats searching each.
    #[inline(always)]
    fn thin<const WORDS: usize>(&self, open: &mut [u64; WORDS], value: usize, earliest: PlaneView) {
        let mut left = count(open) as f32;
        // Counting costs as much as several reads, so it waits until few heaps should be left.
        let mut uncounted = false;
        for batch in self.batches[value].get_or_init(|| self.anchors.batches(value, &self.planes)) {
            let cost = (WORDS * (batch.reads().len() + 4)) as f32;
            let pays = |left: f32| left * batch.expected * SEARCH_WORDS > cost;
            if !pays(left) {
                if uncounted {
                    left = count(open) as f32;
                }
                if !pays(left) {
                    return;
                }
            }
            let mut hits = [0; WORDS];
            for &read in batch.reads() {
                let plane = earliest.read::<WORDS>(read);
                (0..WORDS).for_each(|word| hits[word] |= plane[word]);
            }
            // Through memory the shift is two vector loads. Left to itself, the compiler takes the words apart.
            let padded = [hits, [0; WORDS]];
            let (hits, shift) = (std::hint::black_box(&padded).as_flattened(), batch.shift % 8);
            for word in 0..WORDS {
                open[word] &= !(hits[word] >> shift | hits[word + 1] << 1 << (63 - shift));
            }
            (left, uncounted) = (left / (1.0 + batch.expected).powi(2), true);
        }
    }
}

#[inline(always)]
fn count<const WORDS: usize>(bits: &[u64; WORDS]) -> u32 {
    let mut count = 0;
    (0..WORDS).for_each(|word| count += u64::from(bits[word].count_ones()));
    count as u32
}
