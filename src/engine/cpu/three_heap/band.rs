//! Builds one band of a table: for each of its sizes, the values that a rest of that size can have.
//!
//! Each pair costs one plain byte store, which no later pair waits for. The bytes are then packed into bits.

use super::tile::{BAND, Chunk, GROUP, GroupBits, bit_of, group_of};
use super::vector::pack;
use crate::engine::SimdLevel;

/// How many groups share a word of a table's index.
pub const WORD: usize = 64;

/// Only the chunks that hold something are stored.
pub struct Band {
    /// By rising group.
    pub chunks: Vec<Chunk>,
    /// Bit `i` of word `w`: the group `WORD * w + i` has a chunk.
    pub occupied: Vec<u64>,
    /// For each word of a band of pairs, how dense its groups are.
    pub densities: Vec<Densities>,
    /// How many pairs it took.
    pub pairs: u64,
}

/// For each group of a word, half the number of values in its chunk.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Densities(pub [u8; WORD]);

impl Densities {
    pub const EMPTY: Densities = Densities([0; WORD]);
}

/// Room to work in. It is all zero between bands.
#[derive(Default)]
pub struct BandBuilder {
    /// By value: 255 if the size in hand has it.
    seen: Vec<u8>,
    /// By group.
    chunks: Vec<Chunk>,
}

impl BandBuilder {
    /// The rests that are one heap of `g`.
    #[inline(always)]
    pub fn singles(&mut self, g: &[u32], band: usize) -> Option<Band> {
        let sizes = (BAND * band).max(1)..g.len().min(BAND * (band + 1));
        let groups = sizes.clone().map(|size| group_of(g[size]) + 1).max().unwrap_or(0);
        self.make_room(groups);
        sizes.for_each(|size| self.chunks[group_of(g[size])].0[size % BAND] = bit_of(g[size]));
        self.finish(groups, None)
    }

    /// The rests that are two heaps of `g`.
    ///
    /// A pair is only ever completed by a third heap at least as large as its parts. Those too large for that
    /// within `heaps` are left out.
    #[inline(always)]
    pub fn pairs(&mut self, simd: SimdLevel, g: &[u32], band: usize, heaps: usize) -> Option<Band> {
        let (sizes, mut pairs) = (BAND * band..BAND * (band + 1), 0);
        let peak = |end: usize| g[..end.min(g.len())].iter().fold(0, |peak, &value| peak.max(value)) as usize;
        let (small, large) = (peak(sizes.end / 2 + 1), peak(sizes.end.min(heaps.saturating_sub(sizes.start) + 1)));
        // A nim-sum is at most the sum, and has no bit above those of its terms.
        let bound = (small.max(large) + 1).next_power_of_two().max(64);
        let values = bound.min((small + large + 1).next_multiple_of(64));
        self.seen.resize(self.seen.len().max(bound), 0);
        self.make_room(values / GROUP);
        for size in sizes {
            let largest = (g.len() - 1).min(heaps.saturating_sub(size));
            let (least, half) = (size.saturating_sub(largest).max(1), size / 2);
            if least > half {
                continue;
            }
            pairs += (half + 1 - least) as u64;
            scatter(&g[least..=half], &g[size - half..=size - least], &mut self.seen[..bound]);
            let (seen, chunks) = (self.seen[..values].as_chunks_mut::<64>().0, self.chunks.as_chunks_mut::<4>().0);
            for (seen, chunks) in seen.iter_mut().zip(chunks) {
                let bits = pack(simd, seen);
                *seen = [0; 64];
                for (index, chunk) in chunks.iter_mut().enumerate() {
                    chunk.0[size % BAND] = (bits >> (GROUP * index)) as GroupBits;
                }
            }
        }
        self.finish(values / GROUP, Some(pairs))
    }

    fn make_room(&mut self, groups: usize) {
        self.chunks.resize(self.chunks.len().max(groups), Chunk::default());
    }

    /// `None` if memory has run out.
    #[inline(always)]
    fn finish(&mut self, groups: usize, pairs: Option<u64>) -> Option<Band> {
        let mut densities = vec![Densities::EMPTY; pairs.map_or(0, |_| groups.div_ceil(WORD))];
        let (mut occupied, mut count) = (vec![0; groups.div_ceil(WORD)], 0);
        for group in 0..groups {
            let chunk = std::mem::take(&mut self.chunks[group]);
            let values: u32 = bytemuck::cast::<_, [u64; 8]>(chunk).iter().map(|bits| bits.count_ones()).sum();
            if let Some(densities) = densities.get_mut(group / WORD) {
                densities.0[group % WORD] = values.div_ceil(2).min(255) as u8;
            }
            let holds = values != 0;
            self.chunks[count] = chunk;
            occupied[group / WORD] |= u64::from(holds) << (group % WORD);
            count += usize::from(holds);
        }
        let mut chunks = Vec::new();
        let fits = chunks.try_reserve_exact(count).is_ok();
        if fits {
            chunks.extend_from_slice(&self.chunks[..count]);
        }
        self.chunks[..count].fill(Chunk::default());
        fits.then(|| Band { chunks, occupied, densities, pairs: pairs.unwrap_or(0) })
    }
}

/// Marks the nim-sum of each of `small` with its partner, counted from the end of `large`.
#[inline(never)]
fn scatter(small: &[u32], large: &[u32], seen: &mut [u8]) {
    let mask = seen.len().checked_sub(1).expect("the length is a power of two");
    let ((fronts, front_rest), (back_rest, backs)) = (small.as_chunks::<8>(), large.as_rchunks::<8>());
    // Two values a load: stores and loads compete for the same ports.
    let two = |values: &[u32; 8], at: usize| u64::from(values[at]) | u64::from(values[at + 1]) << 32;
    for (front, back) in fronts.iter().zip(backs.iter().rev()) {
        for at in [0, 2, 4, 6] {
            let sums = two(front, at) ^ two(back, 6 - at).rotate_left(32);
            seen[sums as u32 as usize & mask] = u8::MAX;
            seen[(sums >> 32) as usize & mask] = u8::MAX;
        }
    }
    for (a, b) in front_rest.iter().zip(back_rest.iter().rev()) {
        seen[(a ^ b) as usize & mask] = u8::MAX;
    }
}
