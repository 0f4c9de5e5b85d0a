//! The second half of the sparse-space method: a witness for each rare value below a heap's own.
//!
//! Each value has a bitset of the heaps that have it, its *plane*. Say that we want the value 6, that a move takes one
//! counter, and that `G(5) = 2`. Heap `n` splits into 5 and `n - 6`, which is a witness if `G(n - 6) = 4`. So the plane
//! of 4, shifted by six heaps, answers for 2,040 heaps at once. `anchors` picks the small parts to try. The few heaps
//! that they leave are searched one by one.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::super::{Cell, Mask, Takes};
use super::anchors::{Anchors, Batch};
use super::planes::{MOST_WORDS, PlaneView, Planes};
use crate::game::MAX_DIGITS;

/// The heaps that are checked together. The last byte of a read is lost to the shift.
pub const CHECKED_TOGETHER: usize = 64 * MOST_WORDS - 8;

/// A short block that fits in this many words reads no more.
const FEW_WORDS: usize = 8;

/// How far the search for one heap goes before it becomes a doubt.
const SEARCHED: usize = 1 << 16;

/// That search costs about as much as reading this many words of the planes.
const SEARCH_WORDS: f32 = 500.0;

/// The frequencies of the values are taken from this many of the latest heaps for each value.
const SAMPLE_PER_VALUE: usize = 64;

/// The planes reach back this many heaps for each value that occurs, which gives each value enough anchors. But they
/// stay within these bounds.
const REACH_PER_VALUE: usize = 256;
const REACHES: Range<usize> = 1 << 12..1 << 15;

/// The most bits of all planes for their reach, and again for a block. They should fit the second-level cache.
const PLANE_BITS: usize = 1 << 24;

/// The most checks of one block.
const MOST_CHECKS: usize = 32;

/// With fewer checks times values than this, waking a thread costs more than it saves.
const FEWEST_SHARED: usize = 512;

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
        let recent = &g[heaps.start - (heaps.start / 2).min(SAMPLE_PER_VALUE * bound)..heaps.start];
        let mut counts = vec![0u32; bound];
        recent.iter().for_each(|value| counts[value.index()] += 1);
        let mut values: Vec<usize> = (0..bound).filter(|&value| counts[value] > 0).collect();
        values.sort_by_key(|&value| Reverse(counts[value]));
        let frequent = values.iter().map(|&value| (value, counts[value] as f32 / recent.len() as f32)).collect();

        // An anchor stays the strictly smaller part, as Grundy's game needs.
        let largest = limit.min((heaps.start - moves.most_split() - 1) / 2);
        let useful = (REACH_PER_VALUE * values.len()).min(PLANE_BITS / values.len()).clamp(REACHES.start, REACHES.end);
        let reach = (largest + MAX_DIGITS).min(useful).next_multiple_of(8);
        let block =
            heaps.len().min((PLANE_BITS / values.len() / CHECKED_TOGETHER).clamp(1, MOST_CHECKS) * CHECKED_TOGETHER);
        let planes = Planes::new(values.into_iter(), bound, reach + block + 16);
        let anchors = Anchors::new(moves, bound, &g[..=largest.min(reach - MAX_DIGITS)], reach, frequent);
        let batches = vec![OnceLock::new(); bound];
        Witnesses { moves, mask, limit: limit.min(SEARCHED), reach, block, anchors, batches, planes }
    }

    /// The most heaps that [`Witnesses::doubts`] takes.
    pub fn block(&self) -> usize {
        self.block
    }

    /// Copies what the check of `heaps` reads of `g`: the first values and the latest. Gives how many lie between.
    pub fn excerpt<T: Cell>(&self, g: &[T], heaps: Range<usize>, copy: &mut Vec<T>) -> usize {
        let side = self.limit.max(self.reach) + 2 * MAX_DIGITS;
        let first = side.min(heaps.start);
        let skipped = heaps.start.saturating_sub(2 * side);
        copy.clear();
        copy.extend_from_slice(&g[..first]);
        copy.extend_from_slice(&g[first + skipped..heaps.end]);
        skipped
    }

    /// In order, the rare values below `G(heap)` that are left without a witness, for each of `heaps`. If `g` is an
    /// excerpt, it lacks `skipped` heaps.
    pub fn doubts<T: Cell>(&mut self, g: &[T], skipped: usize, heaps: Range<usize>, threaded: bool) -> Vec<Doubt> {
        let first = heaps.start / 8 * 8;
        self.planes.cover(g, skipped, first - self.reach..heaps.end);
        let check = |group: usize| {
            let base = first + group * CHECKED_TOGETHER;
            let heaps = base.max(heaps.start)..heaps.end.min(base + CHECKED_TOGETHER);
            self.moves.simd.run(
                #[inline(always)]
                || match heaps.end - base <= 64 * FEW_WORDS - 8 {
                    true => self.check::<T, FEW_WORDS>(g, skipped, base, heaps),
                    false => self.check::<T, MOST_WORDS>(g, skipped, base, heaps),
                },
            )
        };
        let groups = 0..(heaps.end - first).div_ceil(CHECKED_TOGETHER);
        let mut doubts: Vec<Doubt> = if threaded && groups.len() * self.batches.len() >= FEWEST_SHARED {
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
        let here = self.planes.from(base);
        let earliest = self.planes.from(base - self.reach);
        let mut doubts = Vec::new();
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
            self.strike_witnessed(&mut open, value, earliest);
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
    fn strike_witnessed<const WORDS: usize>(&self, open: &mut [u64; WORDS], value: usize, earliest: PlaneView) {
        let mut left = count(open) as f32;
        // Counting costs as much as several reads, so it waits until few heaps should be left.
        let mut uncounted = false;
        for batch in self.batches[value].get_or_init(|| self.anchors.batches(value, &self.planes)) {
            // The shift costs about as much as four reads.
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
            let hits = std::hint::black_box(&padded).as_flattened();
            let shift = batch.shift % 8;
            for word in 0..WORDS {
                open[word] &= !(hits[word] >> shift | hits[word + 1] << 1 << (63 - shift));
            }
            left /= (1.0 + batch.expected).powi(2);
            uncounted = true;
        }
    }
}

#[inline(always)]
fn count<const WORDS: usize>(bits: &[u64; WORDS]) -> u32 {
    let mut count = 0;
    (0..WORDS).for_each(|word| count += u64::from(bits[word].count_ones()));
    count as u32
}
