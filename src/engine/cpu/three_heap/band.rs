//! Builds one band of a table: for each of its sizes, the values that a rest of that size can have.
//!
//! Each pair costs one plain byte store, which no later pair waits for. The bytes are then packed into bits.

use std::cell::Cell;

use super::tile::{BAND, Chunk, GROUP, GroupBits, WORD, bit_of, group_of};
use super::vector::pack;
use crate::engine::SimdLevel;

pub struct Band {
    /// Those that hold something, by rising group.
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

/// How many values are packed from bytes into bits at once.
const PACKED: usize = 64;

thread_local! {
    /// A chunk for every group. Allocating them afresh for each band would scatter the stored ones over the memory.
    static SCRATCH: Cell<Vec<Chunk>> = const { Cell::new(Vec::new()) };
}

fn empty_chunks(groups: usize) -> Vec<Chunk> {
    let mut chunks = SCRATCH.take();
    chunks.clear();
    chunks.resize(groups, Chunk::default());
    chunks
}

impl Band {
    /// The rests that are one heap of `g`. `None` if memory has run out.
    #[inline(always)]
    pub fn of_singles(g: &[u32], band: usize) -> Option<Band> {
        let sizes = (BAND * band).max(1)..g.len().min(BAND * (band + 1));
        let mut chunks = empty_chunks(sizes.clone().map(|size| group_of(g[size]) + 1).max().unwrap_or(0));
        sizes.for_each(|size| chunks[group_of(g[size])].0[size % BAND] = bit_of(g[size]));
        Some(Band { densities: Vec::new(), ..Band::without_empty_chunks(chunks)? })
    }

    /// The rests that are two heaps of `g`. `None` if memory has run out.
    ///
    /// A pair is only ever completed by a third heap at least as large as its parts. Those too large for that
    /// within `heaps` are left out.
    #[inline(always)]
    pub fn of_pairs(simd: SimdLevel, g: &[u32], band: usize, heaps: usize) -> Option<Band> {
        let sizes = BAND * band..BAND * (band + 1);
        let peak = |end: usize| g[..end.min(g.len())].iter().fold(0, |peak, &value| peak.max(value)) as usize;
        let small = peak(sizes.end / 2 + 1);
        let large = peak(sizes.end.min(heaps.saturating_sub(sizes.start) + 1));
        // A nim-sum has no bit above those of its terms, and is at most their sum.
        let mut seen = vec![0; (small.max(large) + 1).next_power_of_two().max(PACKED)];
        let values = seen.len().min((small + large + 1).next_multiple_of(PACKED));
        let mut chunks = empty_chunks(values / GROUP);
        let mut pairs = 0;
        for size in sizes {
            let largest = (g.len() - 1).min(heaps.saturating_sub(size));
            let least = size.saturating_sub(largest).max(1);
            let half = size / 2;
            if least > half {
                continue;
            }
            pairs += (half + 1 - least) as u64;
            scatter(&g[least..=half], &g[size - half..=size - least], &mut seen);
            for (seen, chunks) in seen.as_chunks_mut().0.iter_mut().zip(chunks.as_chunks_mut::<{ PACKED / GROUP }>().0)
            {
                let bits = pack(simd, seen);
                *seen = [0; PACKED];
                for (index, chunk) in chunks.iter_mut().enumerate() {
                    chunk.0[size % BAND] = (bits >> (GROUP * index)) as GroupBits;
                }
            }
        }
        Some(Band { pairs, ..Band::without_empty_chunks(chunks)? })
    }

    /// From a chunk for every group.
    #[inline(always)]
    fn without_empty_chunks(mut all: Vec<Chunk>) -> Option<Band> {
        let mut densities = vec![Densities::EMPTY; all.len().div_ceil(WORD)];
        let mut occupied = vec![0; densities.len()];
        let mut count = 0;
        for group in 0..all.len() {
            let values: u32 = bytemuck::cast::<_, [u64; 8]>(all[group]).iter().map(|bits| bits.count_ones()).sum();
            densities[group / WORD].0[group % WORD] = values.div_ceil(2).min(255) as u8;
            occupied[group / WORD] |= u64::from(values != 0) << (group % WORD);
            all[count] = all[group];
            count += usize::from(values != 0);
        }
        let mut chunks = Vec::new();
        chunks.try_reserve_exact(count).ok()?;
        chunks.extend_from_slice(&all[..count]);
        SCRATCH.set(all);
        Some(Band { chunks, occupied, densities, pairs: 0 })
    }
}

/// Marks the nim-sum of each of `small` with its partner, counted from the end of `large`.
#[inline(never)]
fn scatter(small: &[u32], large: &[u32], seen: &mut [u8]) {
    let mask = seen.len().checked_sub(1).expect("the length is a power of two");
    let (fronts, front_rest) = small.as_chunks::<8>();
    let (back_rest, backs) = large.as_rchunks::<8>();
    // One load brings two values, since stores and loads compete for the same ports.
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
