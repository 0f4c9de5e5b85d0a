//! The second half of the sparse-space method: a witness for each rare value below a heap's own.
//!
//! Fix a small heap `a`, an anchor. A split with that part has the value `x` when its other part has the value
//! `x ^ G(a)`, and that value's bitset, shifted by `a`, says so for 2,040 heaps at once. The anchors whose other part
//! needs the most frequent values go first, so a few bitsets do nearly all the work and stay in the cache. The last
//! few heaps are searched one by one.

use std::cmp::Reverse;
use std::ops::Range;

use rayon::prelude::*;

use super::cell::Cell;
use super::mask::Mask;
use super::moves::Moves;
use super::planes::{MOST_WORDS, PlaneView, Planes};

/// The heaps that are checked together. The last byte of a read is lost to the shift.
const GROUP: usize = 64 * MOST_WORDS - 8;

/// A group that fits in this many words reads no more.
const FEW_WORDS: usize = 8;

/// The most anchors that share one shift.
const BATCH: usize = 16;

/// How far the search for one heap goes before it becomes a doubt.
const SEARCHED: usize = 1 << 16;

/// That search costs about as much as reading this many words of the planes.
const SEARCH_WORDS: f32 = 400.0;

/// Anchors of one value, whose distances back are equal modulo 8.
#[derive(Clone, Copy, Default)]
struct Batch {
    /// Where each is read in a plane, counting from the furthest heap that a group reaches back to.
    reads: [u16; BATCH],
    len: u8,
    shift: u8,
}

/// A value for which the check gave a heap no witness. The heap may still have one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub heap: usize,
    pub value: usize,
}

/// Finds witnesses for a stretch of heaps.
pub struct Witnesses<'a> {
    moves: &'a Moves,
    mask: Mask,
    /// The largest smaller part that is tried.
    limit: usize,
    /// How far back the planes reach.
    reach: usize,
    /// The most heaps of one call.
    block: usize,
    /// The recent values, each with its share of the heaps, most frequent first.
    frequent: Vec<(usize, f32)>,
    /// For each value, the anchors that have it.
    anchors: Vec<Vec<Batch>>,
    planes: Planes,
}

impl<'a> Witnesses<'a> {
    /// For `heaps`, from 256 on, and witnesses whose smaller part is at most `limit`. The values before them are in
    /// `g`, and all values are below `bound`.
    pub fn new<T: Cell>(
        moves: &'a Moves,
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
        let anchors = anchors(moves, bound, &g[..=largest.min(reach - 64)], reach);
        Witnesses { moves, mask, limit: limit.min(SEARCHED), reach, block, frequent, anchors, planes }
    }

    /// The most heaps that [`Witnesses::doubts`] takes.
    pub fn block(&self) -> usize {
        self.block
    }

    /// In order, the rare values below `G(heap)` that are left without a witness, for each of `heaps`.
    pub fn doubts<T: Cell>(&mut self, g: &[T], heaps: Range<usize>, threaded: bool) -> Vec<Doubt> {
        let first = heaps.start / 8 * 8;
        self.planes.cover(g, first - self.reach..heaps.end);
        let check = |group: usize| {
            let base = first + group * GROUP;
            let heaps = base.max(heaps.start)..heaps.end.min(base + GROUP);
            self.moves.simd.run(
                #[inline(always)]
                || match heaps.end - base <= 64 * FEW_WORDS - 8 {
                    true => self.check::<T, FEW_WORDS>(g, base, heaps),
                    false => self.check::<T, MOST_WORDS>(g, base, heaps),
                },
            )
        };
        let groups = 0..(heaps.end - first).div_ceil(GROUP);
        let mut doubts: Vec<Doubt> = if threaded && groups.len() * self.anchors.len() >= 512 {
            groups.into_par_iter().with_max_len(1).flat_map_iter(check).collect()
        } else {
            groups.flat_map(check).collect()
        };
        doubts.sort_unstable();
        doubts
    }

    /// Forgets the heaps from `end` on, before their values are withdrawn from `g`.
    pub fn withdraw<T: Cell>(&mut self, g: &[T], end: usize) {
        self.planes.end_at(g, end);
    }

    /// Bit `i` of every bitset here stands for heap `base + i`.
    #[inline(always)]
    fn check<T: Cell, const WORDS: usize>(&self, g: &[T], base: usize, heaps: Range<usize>) -> Vec<Doubt> {
        let below = |heap: usize, word: usize| ((1u128 << (heap - base).saturating_sub(64 * word).min(64)) - 1) as u64;
        // The heaps whose own value is larger than the one sought.
        let mut above: [u64; WORDS] = std::array::from_fn(|word| below(heaps.end, word) & !below(heaps.start, word));
        let (here, earliest, mut doubts) = (self.planes.from(base), self.planes.from(base - self.reach), Vec::new());
        for value in 0..self.anchors.len() {
            if self.planes.start(value) != 0 {
                let equal = here.read::<WORDS>(self.planes.start(value));
                (0..WORDS).for_each(|word| above[word] &= !equal[word]);
                if count(&above) == 0 {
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
                if !self.moves.has_witness(g, heap, value, self.limit) {
                    doubts.push(Doubt { heap, value });
                }
            }
        }
        doubts
    }

    /// Takes heaps with an option of this value out of `open`, for as long as that beats searching each.
    #[inline(always)]
    fn thin<const WORDS: usize>(&self, open: &mut [u64; WORDS], value: usize, earliest: PlaneView) {
        // How many witnesses a heap could expect from the anchors since the last count.
        let (mut left, mut uncounted) = (count(open), 0.0);
        for &(partner, share) in &self.frequent {
            let (plane, mut expected) = (self.planes.start(partner), 0.0);
            let pays = |left: u32| left as f32 * share * SEARCH_WORDS > WORDS as f32;
            if !pays(left) {
                return;
            }
            for batch in &self.anchors[value ^ partner] {
                let mut hits = [0; WORDS];
                for &read in &batch.reads[..batch.len.into()] {
                    let plane = earliest.read::<WORDS>(plane + u32::from(read));
                    (0..WORDS).for_each(|word| hits[word] |= plane[word]);
                }
                // Through memory the shift is two vector loads. Left to itself, the compiler takes the words apart.
                let padded = [hits, [0; WORDS]];
                let (hits, shift) = (std::hint::black_box(&padded).as_flattened(), batch.shift % 8);
                for word in 0..WORDS {
                    open[word] &= !(hits[word] >> shift | hits[word + 1] << 1 << (63 - shift));
                }
                expected += share * f32::from(batch.len);
                uncounted += share * f32::from(batch.len);
                if uncounted > 0.5 {
                    (left, uncounted) = (count(open), 0.0);
                    // Nearly periodic values favour some residues, so no one partner is relied on.
                    if !pays(left) || expected > 3.0 {
                        break;
                    }
                }
            }
        }
    }
}

/// The heaps of `first` by their value, once for each digit that splits. A move that leaves one heap counts as an
/// anchor of value 0.
fn anchors<T: Cell>(moves: &Moves, bound: usize, first: &[T], reach: usize) -> Vec<Vec<Batch>> {
    let mut anchors: Vec<Vec<Batch>> = vec![Vec::new(); bound];
    // For each value and shift, the batch that is being filled.
    let mut filling = vec![[u32::MAX; 8]; bound];
    let mut add = |value: usize, back: usize| {
        let (batches, shift) = (&mut anchors[value], back.wrapping_neg() % 8);
        let index = &mut filling[value][shift];
        if batches.get(*index as usize).is_none_or(|batch| usize::from(batch.len) == BATCH) {
            *index = batches.len() as u32;
            batches.push(Batch { shift: shift as u8, ..Batch::default() });
        }
        let batch = &mut batches[*index as usize];
        batch.reads[usize::from(batch.len)] = ((reach - back) / 8) as u16;
        batch.len += 1;
    };
    moves.takes.iter().for_each(|&k| add(0, k));
    for (part, value) in first.iter().enumerate().skip(1) {
        moves.splits.iter().for_each(|k| add(value.index(), part + k));
    }
    anchors
}

#[inline(always)]
fn count<const WORDS: usize>(bits: &[u64; WORDS]) -> u32 {
    let mut count = 0;
    (0..WORDS).for_each(|word| count += u64::from(bits[word].count_ones()));
    count as u32
}
