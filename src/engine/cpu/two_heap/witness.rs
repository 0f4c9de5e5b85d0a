//! The second half of the sparse-space method: a witness for each rare value below a heap's own.
//!
//! Fix a small heap `a`, an anchor. A split with that part has the value `x` when its other part has the value
//! `x ^ G(a)`, and that value's bitset, shifted by `a`, says so for 504 heaps at once. Each value has its own
//! anchors, those whose other part needs the most frequent values, so few of them cover every heap.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::cell::Cell;
use super::mask::Mask;
use super::moves::Moves;
use super::planes::{Planes, WORDS};
use super::tally::Tally;

/// The heaps that are checked together. The last byte of a read is lost to the shift.
const GROUP: usize = 64 * WORDS - 8;

/// How many anchors share one shift.
const BATCH: usize = 16;

/// Anchors are listed until each heap can expect this many witnesses from them.
const EXPECTED: f32 = 16.0;

/// A heap has an option of the value sought if the heap `back` before it has the value `partner`.
#[derive(Clone, Copy)]
struct Anchor {
    back: u32,
    partner: u32,
}

/// Anchors whose distances back are equal modulo 8.
struct Batch {
    /// Where each is read in the planes, counting from the furthest heap that a group reaches back to.
    reads: [u32; BATCH],
    shift: u32,
}

/// The anchors of one value, best first.
struct Anchors {
    batches: Vec<Batch>,
    /// Those beyond the planes' window, which are tried a heap at a time.
    distant: Vec<Anchor>,
}

/// A value for which no anchor gave a heap a witness. The heap may still have one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub heap: usize,
    pub value: usize,
}

/// Finds witnesses for a stretch of heaps.
pub struct Witnesses<'a> {
    moves: &'a Moves,
    tally: &'a Tally,
    mask: Mask,
    /// The largest anchor.
    limit: usize,
    /// How far back the planes reach.
    reach: usize,
    /// The most heaps of one call.
    block: usize,
    /// The recent values, each with its share of the heaps, most frequent first.
    frequent: Vec<(usize, f32)>,
    anchors: Vec<OnceLock<Anchors>>,
    planes: Planes,
}

impl<'a> Witnesses<'a> {
    /// For `heaps`, from 256 on, and witnesses whose smaller part is at most `limit`. The values before them are in
    /// `g`, and `tally` has counted those.
    pub fn new<T: Cell>(
        moves: &'a Moves,
        tally: &'a Tally,
        mask: Mask,
        g: &[T],
        heaps: Range<usize>,
        limit: usize,
    ) -> Self {
        let bound = tally.bound();
        let recent = &g[heaps.start - (heaps.start / 2).min(256 * bound)..heaps.start];
        let mut counts = vec![0u32; bound];
        recent.iter().for_each(|value| counts[value.index()] += 1);
        let mut values: Vec<usize> = (0..bound).filter(|&value| counts[value] > 0).collect();
        values.sort_by_key(|&value| Reverse(counts[value]));
        let frequent = values.iter().map(|&value| (value, counts[value] as f32 / recent.len() as f32)).collect();

        // An anchor stays the strictly smaller part, as Grundy's game needs.
        let limit = limit.min((heaps.start - moves.most_split() - 1) / 2);
        let reach = (limit + 64).min(((1 << 24) / values.len()).clamp(1 << 12, 1 << 15)).next_multiple_of(8);
        let block = heaps.len().min(((1 << 23) / values.len()).clamp(1 << 11, 1 << 16));
        let planes = Planes::new(values.into_iter(), bound, reach + block + 16);
        let anchors = (0..bound).map(|_| OnceLock::new()).collect();
        Witnesses { moves, tally, mask, limit, reach, block, frequent, anchors, planes }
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
            self.moves.simd.run(
                #[inline(always)]
                || self.check(g, base, base.max(heaps.start)..heaps.end.min(base + GROUP)),
            )
        };
        let groups = 0..(heaps.end - first).div_ceil(GROUP);
        let mut doubts: Vec<Doubt> = if threaded && groups.len() * self.anchors.len() >= 1024 {
            groups.into_par_iter().flat_map_iter(check).collect()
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
    fn check<T: Cell>(&self, g: &[T], base: usize, heaps: Range<usize>) -> Vec<Doubt> {
        let below = |heap: usize, word: usize| ((1u128 << (heap - base).saturating_sub(64 * word).min(64)) - 1) as u64;
        // The heaps whose own value is larger than the one sought.
        let mut above: [u64; WORDS] = std::array::from_fn(|word| below(heaps.end, word) & !below(heaps.start, word));
        let (here, earliest, mut doubts) = (self.planes.from(base), self.planes.from(base - self.reach), Vec::new());
        for value in 0..self.anchors.len() {
            let equal = here.read(self.planes.start(value));
            above = std::array::from_fn(|word| above[word] & !equal[word]);
            if is_empty(&above) {
                break;
            }
            let rare = |parity: usize| u64::from(self.mask.is_rare(parity, value)) * (0x5555_5555_5555_5555 << parity);
            let mut open = above.map(|word| word & (rare(0) | rare(1)));
            if is_empty(&open) {
                continue;
            }
            let anchors = self.anchors[value].get_or_init(|| self.list(value));
            for batch in &anchors.batches {
                let mut hits = [0; WORDS];
                for read in batch.reads {
                    let plane = earliest.read(read);
                    (0..WORDS).for_each(|word| hits[word] |= plane[word]);
                }
                // Through memory the shift is two vector loads. Left to itself, the compiler takes the words apart.
                let mut padded = [0; WORDS + 1];
                padded[..WORDS].copy_from_slice(&hits);
                let hits = std::hint::black_box(&padded);
                for word in 0..WORDS {
                    open[word] &= !(hits[word] >> batch.shift | hits[word + 1] << 1 << (63 - batch.shift));
                }
                if is_empty(&open) {
                    break;
                }
            }
            for (word, mut bits) in open.into_iter().enumerate() {
                while bits != 0 {
                    let heap = base + 64 * word + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    let hit = |anchor: &Anchor| g[heap - anchor.back as usize].index() == anchor.partner as usize;
                    if !anchors.distant.iter().any(hit) {
                        doubts.push(Doubt { heap, value });
                    }
                }
            }
        }
        doubts
    }

    fn list(&self, value: usize) -> Anchors {
        let (mut batches, mut distant) = (Vec::new(), Vec::new());
        let mut pending: [Vec<u32>; 8] = Default::default();
        let mut add = |back: usize, partner: usize| {
            let (shift, reads) = (back.wrapping_neg() % 8, &mut pending[back.wrapping_neg() % 8]);
            reads.push(self.planes.start(partner) + ((self.reach - back) / 8) as u32);
            if let Ok(full) = reads[..].try_into() {
                batches.push(Batch { reads: full, shift: shift as u32 });
                reads.clear();
            }
        };
        if self.planes.start(value) != 0 {
            self.moves.takes.iter().for_each(|&k| add(k, value));
        }
        let (mut close, mut far) = (0.0, 0.0);
        for &(partner, share) in &self.frequent {
            let parts = self.tally.firsts(value ^ partner).iter().map(|&a| a as usize).take_while(|&a| a <= self.limit);
            // Nearly periodic values favour some residues, so no one partner is relied on.
            for back in parts.flat_map(|a| self.moves.splits.iter().map(move |k| a + k)).take((3.0 / share) as usize) {
                if back <= self.reach && close < EXPECTED && close < 8192.0 * share {
                    add(back, partner);
                    close += share;
                } else if far < EXPECTED && distant.len() < 4096 {
                    distant.push(Anchor { back: back as u32, partner: partner as u32 });
                    far += share;
                }
            }
            if close >= EXPECTED {
                break;
            }
        }
        for (shift, reads) in pending.iter().enumerate().filter(|(_, reads)| !reads.is_empty()) {
            batches.push(Batch { reads: std::array::from_fn(|i| reads[i % reads.len()]), shift: shift as u32 });
        }
        Anchors { batches, distant }
    }
}

#[inline(always)]
fn is_empty(bits: &[u64; WORDS]) -> bool {
    bits.iter().fold(0, |any, word| any | word) == 0
}
