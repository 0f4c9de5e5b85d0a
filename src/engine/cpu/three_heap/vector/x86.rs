//! The inner loops for AVX2 and for AVX-512.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use bytemuck::{cast, cast_slice};

use super::super::tile::{LONG_TILE, strip_bands};
use super::{BAND, Chunk, Parts, SHUFFLES, Strip, StripCopy, Tile, places, tile_at, window};

#[repr(align(64))]
struct Slides([[u8; 64]; 2 * BAND]);

/// Which bytes of two chunks make the 32 cells from a given one on: in order, and then with each cell's swapped.
static SLIDES: Slides = {
    let mut slides = [[0; 64]; 2 * BAND];
    let mut index = 0;
    while index < 64 * 2 * BAND {
        let slide = index / 64;
        let at = index % 64;
        slides[slide][at] = ((slide & !1) + (at ^ slide & 1)) as u8;
        index += 1;
    }
    Slides(slides)
};

/// The strip stays in registers, where one permutation both cuts out a tile and swaps its bytes.
#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vbmi,gfni")]
pub fn add_avx512<const L: usize>(found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Parts) {
    let found = found.as_chunks_mut::<BAND>().0;
    let mut cells = [_mm512_setzero_si512(); LONG_TILE / BAND + 1];
    let mut sums = [_mm512_setzero_si512(); LONG_TILE / BAND];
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
pub fn add_avx2<const L: usize>(found: &mut Tile<L>, strip: &Strip, shift: usize, parts: Parts) {
    let [mut lows, mut highs] = [[MaybeUninit::<Chunk>::uninit(); strip_bands::<LONG_TILE>()]; 2];
    for band in 0..strip_bands::<L>() {
        let cells: [__m256i; 2] = cast(*strip[band]);
        let half = |cells: __m256i| _mm256_and_si256(cells, _mm256_set1_epi8(15));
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
        let [cells, lows]: [[__m256i; 2]; 2] = [cast(*window(strip, at)), cast(**lows)];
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
    let halves = bytes.as_chunks::<32>().0;
    let places = cast(places::<32>(by % 16));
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
