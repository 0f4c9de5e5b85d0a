//! The inner loops for NEON.

use std::arch::aarch64::*;

use bytemuck::cast;

use super::{Chunk, SHUFFLES, StripCopy, Tile, places, window};

#[inline]
#[target_feature(enable = "neon")]
pub fn shuffle_neon(bytes: &[u8; 64], by: usize) -> [u8; 64] {
    let lanes = bytes.as_chunks::<16>().0;
    let places = cast(places::<16>(by % 16));
    let lane = |lane: usize| vqtbl1q_u8(cast(lanes[(lane ^ (by / 16)) % 4]), places);
    cast([lane(0), lane(1), lane(2), lane(3)])
}

#[inline]
#[target_feature(enable = "neon")]
pub fn meets_neon(strips: &[StripCopy], lows: &[&Chunk], at: usize, low: u8) -> bool {
    let partner = cast(SHUFFLES[usize::from(low)].partner);
    let mut met = vdupq_n_u8(0);
    for (strip, lows) in strips.iter().zip(lows) {
        let [cells, lows]: [[uint8x16_t; 4]; 2] = [cast(*window(strip, at)), cast(**lows)];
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
