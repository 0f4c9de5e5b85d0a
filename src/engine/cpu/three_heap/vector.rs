//! The inner loops that the compiler cannot find by itself, for each level of vector instructions.

use super::parts::Members;
use super::tile::{BAND, Chunk, GroupBits, Strip, StripCopy, Tile, nim_sum, tile_at};
use crate::engine::SimdLevel;

/// For each part, adds to `found` its tile of `strip`, nim-summed with its low bits. `shift` is the place in the
/// strip of the tile that the last heap of a band reads.
#[inline(always)]
pub fn add_tiles<const L: usize>(simd: SimdLevel, found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Members) {
    let shift = shift % BAND;
    match simd {
        // SAFETY: the level has these instructions.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx512() => unsafe { x86::add_avx512(found, strip, shift, parts) },
        // SAFETY: the same.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::add_avx2(found, strip, shift, parts) },
        _ => {
            let (cells, mut sum): (StripCopy, _) = (strip.map(|chunk| *chunk), *found);
            for part in parts {
                let tile: &Tile<L> = tile_at(bytemuck::cast_slice(&cells), shift + part.slide);
                match simd {
                    // SAFETY: the same.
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
        // SAFETY: the same.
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
        // SAFETY: the same.
        #[cfg(target_arch = "x86_64")]
        _ if simd.has_avx2() => unsafe { x86::shuffle_avx2(bytes, by) },
        // SAFETY: the same.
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
    /// The same as a matrix over GF(2), last row first.
    matrix: [u8; 8],
    /// By a part's low bits: the bit of a cell's low byte that carries the part to these.
    partner: [u8; 16],
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
static SHUFFLES: [Shuffles; 16] = {
    let mut all = [Shuffles { swap: [0; 16], low: [0; 16], high: [0; 16], matrix: [0; 8], partner: [0; 16] }; 16];
    let mut index = 0;
    while index < 256 {
        let (by, at) = (index / 16, index % 16);
        all[by].swap[at] = (at ^ (by / 8)) as u8;
        all[by].low[at] = nim_sum(at as u16, by as u8 % 8) as u8;
        all[by].high[at] = nim_sum(16 * at as u16, by as u8 % 8) as u8;
        all[by].matrix[7 - at % 8] = 1 << ((at ^ by) % 8);
        all[by].partner[at] = (1u16 << (at ^ by)) as u8;
        index += 1;
    }
    all
};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::MaybeUninit;

    use bytemuck::{cast, cast_slice};

    use super::super::tile::strip_bands;
    use super::{BAND, Chunk, Members, SHUFFLES, Strip, StripCopy, Tile, places, tile_at, window};

    #[repr(align(64))]
    struct Slides([[u8; 64]; 2 * BAND]);

    /// Which bytes of two chunks make the 32 cells from a given one on: in order, and then with each cell's swapped.
    static SLIDES: Slides = {
        let (mut slides, mut index) = ([[0; 64]; 2 * BAND], 0);
        while index < 64 * 2 * BAND {
            let (slide, at) = (index / 64, index % 64);
            slides[slide][at] = ((slide & !1) + (at ^ slide & 1)) as u8;
            index += 1;
        }
        Slides(slides)
    };

    /// The strip stays in registers, where one permutation both cuts out a tile and swaps its bytes.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
    pub fn add_avx512<const L: usize>(found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Members) {
        let (found, zero) = (found.as_chunks_mut::<BAND>().0, _mm512_setzero_si512());
        let (mut cells, mut sums) = ([zero; 5], [zero; 4]);
        for at in 0..=L / BAND {
            cells[at] = _mm512_permutex2var_epi8(cast(strip[at].0), cast(SLIDES.0[2 * shift]), cast(strip[at + 1].0));
        }
        for part in parts {
            let slide = cast(SLIDES.0[2 * part.slide + usize::from(part.low / 8)]);
            let matrix = _mm512_set1_epi64(cast(SHUFFLES[usize::from(part.low)].matrix));
            for at in 0..L / BAND {
                let tile = _mm512_permutex2var_epi8(cells[at], slide, cells[at + 1]);
                sums[at] = _mm512_or_si512(sums[at], _mm512_gf2p8affine_epi64_epi8::<0>(tile, matrix));
            }
        }
        found.iter_mut().zip(sums).for_each(|(found, sum)| *found = cast(_mm512_or_si512(cast(*found), sum)));
    }

    /// The strip's bytes are cut into halves once, so that each part only looks them up.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn add_avx2<const L: usize>(found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Members) {
        let ([mut lows, mut highs], nibble) = ([[MaybeUninit::<Chunk>::uninit(); 6]; 2], _mm256_set1_epi8(15));
        for band in 0..strip_bands::<L>() {
            let cells: [__m256i; 2] = cast(*strip[band]);
            let half = |cells: __m256i| _mm256_and_si256(cells, nibble);
            lows[band].write(cast([half(cells[0]), half(cells[1])]));
            highs[band].write(cast([half(_mm256_srli_epi16::<4>(cells[0])), half(_mm256_srli_epi16::<4>(cells[1]))]));
        }
        // SAFETY: these have just been written.
        let halves =
            unsafe { [lows[..strip_bands::<L>()].assume_init_ref(), highs[..strip_bands::<L>()].assume_init_ref()] };
        let mut sum = *found;
        for part in parts {
            let by = &SHUFFLES[usize::from(part.low)];
            let both = |bytes: [u8; 16]| _mm256_broadcastsi128_si256(cast(bytes));
            let tile = |half: usize| tile_at::<L>(cast_slice(halves[half]), shift + part.slide).as_chunks::<16>().0;
            for ((sum, &low), &high) in sum.as_chunks_mut::<16>().0.iter_mut().zip(tile(0)).zip(tile(1)) {
                let low = _mm256_shuffle_epi8(both(by.low), cast(low));
                let cells = _mm256_or_si256(low, _mm256_shuffle_epi8(both(by.high), cast(high)));
                *sum = cast(_mm256_or_si256(cast(*sum), _mm256_shuffle_epi8(cells, both(by.swap))));
            }
        }
        *found = sum;
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn meets_avx2(strips: &[StripCopy], lows: &[&Chunk], at: usize, low: u8) -> bool {
        let partner = _mm256_broadcastsi128_si256(cast(SHUFFLES[usize::from(low)].partner));
        let mut met = _mm256_setzero_si256();
        for (strip, lows) in strips.iter().zip(lows) {
            let (cells, lows): ([__m256i; 2], [__m256i; 2]) = (cast(*window(strip, at)), cast(**lows));
            let half = |half: usize| _mm256_and_si256(cells[half], _mm256_shuffle_epi8(partner, lows[half]));
            met = _mm256_or_si256(met, _mm256_or_si256(half(0), half(1)));
        }
        _mm256_testz_si256(met, met) == 0
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn unfilled_avx2(cells: &Tile<64>) -> u64 {
        let cells: [__m256i; 4] = cast(*cells);
        let full = |at: usize| _mm256_cmpeq_epi16(cells[at], _mm256_set1_epi8(-1));
        let half = |at: usize| _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(full(at), full(at + 1)));
        !pack_avx2(&cast([half(0), half(2)]))
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    pub fn shuffle_avx512(bytes: &[u8; 64], by: usize) -> [u8; 64] {
        cast(_mm512_permutexvar_epi8(cast(places::<64>(by)), cast(*bytes)))
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn shuffle_avx2(bytes: &[u8; 64], by: usize) -> [u8; 64] {
        let (halves, places) = (bytes.as_chunks::<32>().0, cast(places::<32>(by % 16)));
        let lanes = _mm256_xor_si256(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32((by as i32 / 4) & 4));
        let half = |half: usize| _mm256_permutevar8x32_epi32(cast(halves[(half ^ (by / 32)) % 2]), lanes);
        cast([_mm256_shuffle_epi8(half(0), places), _mm256_shuffle_epi8(half(1), places)])
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn pack_avx2(bytes: &[u8; 64]) -> u64 {
        let [low, high]: [__m256i; 2] = cast(*bytes);
        u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    use bytemuck::cast;

    use super::{Chunk, SHUFFLES, StripCopy, Tile, places, window};

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn shuffle_neon(bytes: &[u8; 64], by: usize) -> [u8; 64] {
        let (lanes, places) = (bytes.as_chunks::<16>().0, cast(places::<16>(by % 16)));
        let lane = |lane: usize| vqtbl1q_u8(cast(lanes[(lane ^ (by / 16)) % 4]), places);
        cast([lane(0), lane(1), lane(2), lane(3)])
    }

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn meets_neon(strips: &[StripCopy], lows: &[&Chunk], at: usize, low: u8) -> bool {
        let (partner, mut met) = (cast(SHUFFLES[usize::from(low)].partner), vdupq_n_u8(0));
        for (strip, lows) in strips.iter().zip(lows) {
            let (cells, lows): ([uint8x16_t; 4], [uint8x16_t; 4]) = (cast(*window(strip, at)), cast(**lows));
            for (cells, lows) in cells.into_iter().zip(lows) {
                met = vorrq_u8(met, vandq_u8(cells, vqtbl1q_u8(partner, lows)));
            }
        }
        vmaxvq_u8(met) != 0
    }

    #[inline]
    #[target_feature(enable = "neon")]
    pub fn add_neon<const L: usize>(found: &mut Tile<L>, tile: &Tile<L>, low: u8) {
        let by = &SHUFFLES[usize::from(low)];
        for (found, &cells) in found.as_chunks_mut::<8>().0.iter_mut().zip(tile.as_chunks::<8>().0) {
            let cells = vqtbl1q_u8(cast(cells), cast(by.swap));
            let low = vqtbl1q_u8(cast(by.low), vandq_u8(cells, vdupq_n_u8(15)));
            let high = vqtbl1q_u8(cast(by.high), vshrq_n_u8::<4>(cells));
            *found = cast(vorrq_u8(cast(*found), vorrq_u8(low, high)));
        }
    }
}
