//! The sieve's inner loop: which pairs have a sought value as their nim-sum.
//!
//! Each of eight slots holds some values that differ only in their lowest nibble. A byte shuffle maps each nibble of a
//! nim-sum to the set of slots that have it, 32 or 64 pairs an instruction. A pair is a *hit* when these sets meet. A
//! shuffle ignores bits 4 to 6 of its index, so a byte carries a second, shorter nibble there, which spares loads.

use super::super::Cell;
use crate::engine::SimdLevel;

/// The pairs whose hits form one word.
pub const STEP: usize = 64;

/// The most steps of one scan, so that one word says which steps had hits.
pub const MOST_STEPS: usize = 64;

/// For each place and each nibble, a bit for each slot that has it there. The two high nibbles have three bits, and
/// higher bits are left out, so a hit may be false.
#[derive(Default)]
pub struct Sought([[u8; 16]; 4]);

impl Sought {
    /// Gives a slot the higher nibbles of `value`, or takes them out again.
    #[inline(always)]
    pub fn toggle_high(&mut self, slot: usize, value: usize) {
        self.0[1][value >> 4 & 15] ^= 1 << slot;
        self.0[2][value >> 8 & 7] ^= 1 << slot;
        self.0[3][value >> 11 & 7] ^= 1 << slot;
    }

    /// The table of the lowest nibble, as a byte each.
    #[inline(always)]
    pub fn low(&self) -> u128 {
        u128::from_le_bytes(self.0[0])
    }

    #[inline(always)]
    pub fn set_low(&mut self, table: u128) {
        self.0[0] = table.to_le_bytes();
    }
}

/// Some values, as two arrays of bytes: one of their nibbles 0 and 2, and one of 1 and 3.
pub struct Nibbles {
    halves: [Vec<NibbleBlock>; 2],
    /// How many nibbles the values need.
    places: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct NibbleBlock([u8; 64]);

impl Nibbles {
    /// Room for `len` values below `bound`.
    pub fn new(bound: usize, len: usize) -> Nibbles {
        let places = 2 + usize::from(bound > 1 << 8) + usize::from(bound > 1 << 11);
        Nibbles { halves: [(); 2].map(|()| vec![NibbleBlock([0; 64]); len.div_ceil(64)]), places }
    }

    /// Replaces the values.
    #[inline(always)]
    pub fn cut<T: Cell>(&mut self, values: &[T]) {
        let [even, odd] = self.halves.each_mut().map(|half| bytemuck::cast_slice_mut::<_, u8>(half));
        for ((even, odd), value) in even.iter_mut().zip(odd).zip(values) {
            let value = value.index() as u16;
            *even = (value & 15 | value >> 4 & 0x70) as u8;
            *odd = (value >> 4 & 15 | value >> 7 & 0x70) as u8;
        }
    }

    #[inline(always)]
    fn half(&self, half: usize) -> &[u8] {
        bytemuck::cast_slice(&self.halves[half])
    }
}

/// Pair `i` is value `i` of `small` and value `i + offset` of `large`.
#[derive(Clone, Copy)]
pub struct Pairs<'a> {
    pub small: &'a Nibbles,
    pub large: &'a Nibbles,
    pub offset: usize,
}

impl Pairs<'_> {
    /// Sets a bit in `hits` for each hit, and gives a bit for each of those words that has one.
    #[inline(always)]
    pub fn scan(self, simd: SimdLevel, sought: &Sought, hits: &mut [u64]) -> u64 {
        match self.small.places {
            2 => self.scan_places::<2>(simd, sought, hits),
            3 => self.scan_places::<3>(simd, sought, hits),
            _ => self.scan_places::<4>(simd, sought, hits),
        }
    }

    #[inline(always)]
    fn scan_places<const PLACES: usize>(self, simd: SimdLevel, sought: &Sought, hits: &mut [u64]) -> u64 {
        match simd {
            // SAFETY: the level has these instructions.
            #[cfg(target_arch = "x86_64")]
            _ if simd.has_avx512() => unsafe { x86::scan_avx512::<PLACES>(self, sought, hits) },
            // SAFETY: the level has these instructions.
            #[cfg(target_arch = "x86_64")]
            _ if simd.has_avx2() => unsafe { x86::scan_avx2::<PLACES>(self, sought, hits) },
            _ => self.each_step(hits, |small, large| {
                let slots = |i: usize, place: usize| {
                    let sum = small[place % 2][i] ^ large[place % 2][i];
                    sought.0[place][usize::from(sum >> (place / 2 * 4) & 15)]
                };
                let is_hit = |i: usize| (0..PLACES).fold(u8::MAX, |all, place| all & slots(i, place)) != 0;
                (0..STEP).map(|i| u64::from(is_hit(i)) << i).sum()
            }),
        }
    }

    /// Fills `hits` from the two halves of each step's small parts and large parts.
    #[inline(always)]
    fn each_step(self, hits: &mut [u64], hits_of: impl Fn(Halves, Halves) -> u64) -> u64 {
        let count = hits.len();
        let small = |half: usize| &self.small.half(half).as_chunks().0[..count];
        let large = |half: usize| &self.large.half(half)[self.offset..].as_chunks().0[..count];
        let [small, large] = [[small(0), small(1)], [large(0), large(1)]];
        let mut steps = 0;
        for step in (0..count).rev() {
            hits[step] = hits_of([small[0][step], small[1][step]], [large[0][step], large[1][step]]);
            steps = 2 * steps + u64::from(hits[step] != 0);
        }
        steps
    }
}

type Halves = [[u8; STEP]; 2];

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Pairs, Sought};

    /// One look-up in a table of 128 bytes answers for both nibbles of a byte.
    #[inline]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    pub fn scan_avx512<const PLACES: usize>(pairs: Pairs, sought: &Sought, hits: &mut [u64]) -> u64 {
        let table = |place: usize| _mm512_broadcast_i32x4(cast(sought.0[place]));
        let joined = |half: usize, first: u8| {
            let high_nibbles = cast([[first; 16], [first + 1; 16], [first + 2; 16], [first + 3; 16]]);
            _mm512_and_si512(table(half), _mm512_shuffle_epi8(table(half + 2), high_nibbles))
        };
        let tables = [[table(0), joined(0, 0), joined(0, 4)], [table(1), joined(1, 0), joined(1, 4)]];
        pairs.each_step(hits, |small, large| {
            let slots = |half: usize| {
                let [low_only, first, second] = tables[half];
                let sums = _mm512_xor_si512(cast(small[half]), cast(large[half]));
                match half + 2 < PLACES {
                    true => _mm512_permutex2var_epi8(first, sums, second),
                    false => _mm512_shuffle_epi8(low_only, sums),
                }
            };
            _mm512_test_epi8_mask(slots(0), slots(1))
        })
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub fn scan_avx2<const PLACES: usize>(pairs: Pairs, sought: &Sought, hits: &mut [u64]) -> u64 {
        let table = |place: usize| _mm256_broadcastsi128_si256(cast(sought.0[place]));
        let tables = [table(0), table(1), table(2), table(3)];
        pairs.each_step(hits, |small, large| {
            let [small, large]: [[[__m256i; 2]; 2]; 2] = [cast(small), cast(large)];
            let misses = |side: usize| {
                let mut slots = _mm256_set1_epi8(-1);
                for half in 0..2 {
                    let sums = _mm256_xor_si256(small[half][side], large[half][side]);
                    slots = _mm256_and_si256(slots, _mm256_shuffle_epi8(tables[half], sums));
                    if half + 2 < PLACES {
                        let high = _mm256_and_si256(_mm256_srli_epi16::<4>(sums), _mm256_set1_epi8(15));
                        slots = _mm256_and_si256(slots, _mm256_shuffle_epi8(tables[half + 2], high));
                    }
                }
                u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(slots, _mm256_setzero_si256())) as u32)
            };
            !(misses(1) << 32 | misses(0))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_the_sought_pairs() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bound in [16, 256, 512, 2048, 4096, 16_384].repeat(20) {
            let [a, b] = [256, 300].map(|len| Vec::from_iter((0..len).map(|_| rng.u32(0..bound))));
            let offset = rng.usize(0..44);
            let mut sought = Sought::default();
            let sum = |i: usize| (a[i] ^ b[i + offset]) as usize;
            let mut values = Vec::new();
            for slot in 0..rng.usize(0..=8) {
                let value = sum(rng.usize(0..256));
                values.extend([value, value ^ rng.usize(1..16)]);
                sought.toggle_high(slot, value);
                values[2 * slot..].iter().for_each(|value| sought.set_low(sought.low() | 1 << (value % 16 * 8 + slot)));
            }
            let [mut small, mut large] = [256, 300].map(|len| Nibbles::new(bound as usize, len));
            small.cut(&a);
            large.cut(&b);
            let hits = |first: usize| (0..STEP).map(|i| u64::from(values.contains(&sum(first + i))) << i).sum::<u64>();
            let expected = [0, 64, 128, 192].map(hits);
            for simd in SimdLevel::all() {
                let mut found = [0; 4];
                let steps = Pairs { small: &small, large: &large, offset }.scan(simd, &sought, &mut found);
                assert_eq!((found, steps), (expected, (0..4).map(|step| u64::from(expected[step] != 0) << step).sum()));
            }
        }
    }
}
