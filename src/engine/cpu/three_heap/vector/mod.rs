//! The inner loops that the compiler cannot find by itself. Each has a portable form here, and faster ones in `x86`
//! and `arm`.
//!
//! The main one nim-adds four bits to all the values of a tile. That permutes the 16 bits of each cell: bit 3 swaps its
//! two bytes, and the lower bits permute within each byte, which takes two table look-ups or one GFNI instruction.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod x86;

use super::clusters::Parts;
use super::tile::{BAND, Chunk, GroupBits, Strip, StripCopy, Tile, nim_sum, tile_at};
use crate::engine::SimdLevel;

/// For each part, adds to `found` its tile of `strip`, nim-summed with its low bits. `shift` is the place in the
/// strip of the tile that the last heap of a band reads.
#[inline(always)]
pub fn add_tiles<const L: usize>(simd: SimdLevel, found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Parts) {
    let shift = shift % BAND;
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx512() => unsafe { x86::add_avx512(found, strip, shift, parts) },
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::add_avx2(found, strip, shift, parts) },
        _ => {
            let cells: StripCopy = strip.map(|chunk| *chunk);
            let mut sum = *found;
            for part in parts {
                let tile: &Tile<L> = tile_at(bytemuck::cast_slice(&cells), shift + part.slide);
                match simd {
                    // SAFETY: the level has these instructions.
                    #[cfg(target_arch = "aarch64")]
                    _ if simd.has_neon() => unsafe { arm::add_neon(&mut sum, tile, part.low) },
                    _ => sum.iter_mut().zip(tile).for_each(|(sum, &cell)| *sum |= nim_sum(cell, part.low)),
                }
            }
            *found = sum;
        }
    }
}

/// Whether a part of some cluster, given by its `lows`, has a rest in its strip that carries it to the value `low`.
/// The last heap of a band has its rest at the cell `at`.
#[inline(always)]
pub fn meets(simd: SimdLevel, strips: &[StripCopy], lows: &[&Chunk], at: usize, low: u8) -> bool {
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::meets_avx2(strips, lows, at, low % 16) },
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "aarch64")]
        _ if simd.has_neon() => unsafe { arm::meets_neon(strips, lows, at, low % 16) },
        _ => strips.iter().zip(lows).any(|(strip, lows)| {
            let has = |(&cell, part): (&GroupBits, GroupBits)| {
                (part != GroupBits::MAX) & (cell >> ((part as u8 ^ low) % 16) & 1 != 0)
            };
            window(strip, at).iter().zip(lows.0).fold(false, |any, pair| any | has(pair))
        }),
    }
}

#[inline(always)]
fn window(strip: &StripCopy, at: usize) -> &Tile<BAND> {
    tile_at(bytemuck::cast_slice(strip), at)
}

/// A bit for each cell that lacks some value.
#[inline(always)]
pub fn unfilled(simd: SimdLevel, cells: &Tile<64>) -> u64 {
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::unfilled_avx2(cells) },
        _ => pack(simd, &cells.map(|cell| if cell == GroupBits::MAX { 0 } else { u8::MAX })),
    }
}

/// Starts to bring `item` into the cache.
#[inline(always)]
pub fn prefetch<T>(item: &T) {
    let _ = item;
    // SAFETY: every x86-64 processor has SSE.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(std::ptr::from_ref(item).cast())
    };
}

/// Each byte moved to the nim-sum of its place and `by`, which is below 64.
#[inline(always)]
pub fn shuffle(simd: SimdLevel, bytes: &[u8; 64], by: usize) -> [u8; 64] {
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx512() => unsafe { x86::shuffle_avx512(bytes, by) },
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::shuffle_avx2(bytes, by) },
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "aarch64")]
        _ if simd.has_neon() => unsafe { arm::shuffle_neon(bytes, by) },
        _ => std::array::from_fn(|at| bytes[(at ^ by) % 64]),
    }
}

/// The nim-sums of `by` with `0..N`.
#[inline(always)]
fn places<const N: usize>(by: usize) -> [u8; N] {
    std::array::from_fn(|at| at as u8 ^ by as u8)
}

/// A bit for each byte, which is 0 or 255.
#[inline(always)]
pub fn pack(simd: SimdLevel, bytes: &[u8; 64]) -> u64 {
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::pack_avx2(bytes) },
        _ => bytes.as_chunks::<8>().0.iter().rev().fold(0, |bits, &eight| {
            // The product gathers one bit of each byte in the top byte.
            bits << 8 | (u64::from_le_bytes(eight) & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
        }),
    }
}

/// Byte shuffles that make a nim-sum with some low bits.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Shuffles {
    /// Applies bit 3, which swaps the bytes of each cell.
    swap: [u8; 16],
    /// What the other bits make of a byte's low four bits, and of its high four.
    low: [u8; 16],
    high: [u8; 16],
    /// What they make of a whole byte, as a matrix over GF(2), last row first.
    matrix: [u8; 8],
    /// By a part's low bits: the bit of a cell's low byte that carries the part to these.
    partner: [u8; 16],
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static SHUFFLES: [Shuffles; 16] = {
    let mut all = [Shuffles { swap: [0; 16], low: [0; 16], high: [0; 16], matrix: [0; 8], partner: [0; 16] }; 16];
    let mut index = 0;
    while index < 256 {
        let by = index / 16;
        let at = index % 16;
        all[by].swap[at] = (at ^ (by / 8)) as u8;
        all[by].low[at] = nim_sum(at as u16, by as u8 % 8) as u8;
        all[by].high[at] = nim_sum(16 * at as u16, by as u8 % 8) as u8;
        all[by].matrix[7 - at % 8] = 1 << ((at ^ by) % 8);
        all[by].partner[at] = (1u16 << (at ^ by)) as u8;
        index += 1;
    }
    all
};

#[cfg(test)]
mod tests {
    use super::super::clusters::Clusters;
    use super::super::tile::{LONG_TILE, bits};
    use super::*;

    #[test]
    fn every_level_keeps_the_definitions() {
        let mut rng = fastrand::Rng::with_seed(1);
        for simd in SimdLevel::all().repeat(200) {
            let sparse = |_| (1 << rng.u32(0..99).min(GroupBits::BITS)) as GroupBits;
            let cells = Vec::from_iter((0..size_of::<StripCopy>() / 2).map(sparse));
            let strip: StripCopy = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&cells));
            let mut clusters = Clusters::default();
            clusters.file(&Vec::from_iter((0..BAND).map(|_| rng.u32(0..40))));
            let parts = clusters.parts(&clusters.from(0)[0].concat()[0]);
            let shift = rng.usize(0..BAND);
            let mut found = [0; LONG_TILE];
            add_tiles(simd, &mut found, &strip.each_ref(), shift, parts);
            for (size, &cell) in found.iter().enumerate() {
                let sums = parts.flat_map(|part| {
                    bits(cells[shift + part.slide + size].into()).map(move |low| low ^ usize::from(part.low))
                });
                assert_eq!(cell, sums.fold(0, |cell, low| cell | 1 << low), "{simd:?}");
                let low = rng.u8(0..16);
                assert_eq!(meets(simd, &[strip], &[parts.lows], shift + size, low), cell >> low & 1 != 0, "{simd:?}");
            }

            let mask = rng.u64(..);
            let bit = |at: usize| mask >> at & 1;
            assert_eq!(pack(simd, &std::array::from_fn(|at| bit(at) as u8 * u8::MAX)), mask);
            assert_eq!(unfilled(simd, &std::array::from_fn(|at| !((bit(at) as GroupBits) << rng.u32(0..16)))), mask);
            let by = rng.usize(0..64);
            assert_eq!(shuffle(simd, &places(0), by), places(by), "{simd:?}");
        }
    }
}
