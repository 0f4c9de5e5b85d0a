//! The sieve's inner loop: which pairs have a sought value as their nim-sum.
//!
//! Each of eight slots holds some values that differ only in their lowest nibble. A byte shuffle maps each nibble of a
//! nim-sum to the set of slots that have it, 32 pairs an instruction, and a pair is a hit when these sets meet. A
//! shuffle ignores bits 4 to 6 of its index, so a byte carries a second, shorter nibble there, which spares loads.

use super::cell::Cell;
use crate::engine::SimdLevel;

/// The pairs whose hits form one word.
pub const STEP: usize = 64;

/// The most steps of one scan.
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
            (*even, *odd) = ((value & 15 | value >> 4 & 0x70) as u8, (value >> 4 & 15 | value >> 7 & 0x70) as u8);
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
        match simd.has_avx2() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has AVX2.
            true => unsafe {
                match self.small.places {
                    2 => self.scan_avx2::<2>(sought, hits),
                    3 => self.scan_avx2::<3>(sought, hits),
                    _ => self.scan_avx2::<4>(sought, hits),
                }
            },
            _ => self.scan_plainly(sought, hits),
        }
    }

    #[inline(never)]
    fn scan_plainly(self, sought: &Sought, hits: &mut [u64]) -> u64 {
        let slots = |i: usize, place: usize| {
            let sum = self.small.half(place % 2)[i] ^ self.large.half(place % 2)[i + self.offset];
            sought.0[place][usize::from(sum >> (place / 2 * 4) & 15)]
        };
        let hit = |i: usize| (0..self.small.places).fold(u8::MAX, |all, place| all & slots(i, place)) != 0;
        for (step, hits) in hits.iter_mut().enumerate() {
            *hits = (0..STEP).map(|i| u64::from(hit(step * STEP + i)) << i).sum();
        }
        hits.iter().rev().fold(0, |steps, &hits| 2 * steps + u64::from(hits != 0))
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    #[inline]
    fn scan_avx2<const PLACES: usize>(self, sought: &Sought, hits: &mut [u64]) -> u64 {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let (count, mut steps) = (hits.len(), 0);
        let table = |place: usize| _mm256_broadcastsi128_si256(cast(sought.0[place]));
        let tables = [table(0), table(1), table(2), table(3)];
        let small = |half: usize| &self.small.half(half).as_chunks::<STEP>().0[..count];
        let large = |half: usize| &self.large.half(half)[self.offset..].as_chunks::<STEP>().0[..count];
        let (small, large) = ([small(0), small(1)], [large(0), large(1)]);
        for step in (0..count).rev() {
            let mut slots = [_mm256_set1_epi8(-1); 2];
            for half in 0..2 {
                let (small, large): ([__m256i; 2], [__m256i; 2]) = (cast(small[half][step]), cast(large[half][step]));
                for side in 0..2 {
                    let sums = _mm256_xor_si256(small[side], large[side]);
                    slots[side] = _mm256_and_si256(slots[side], _mm256_shuffle_epi8(tables[half], sums));
                    if half + 2 < PLACES {
                        let high = _mm256_and_si256(_mm256_srli_epi16::<4>(sums), _mm256_set1_epi8(15));
                        slots[side] = _mm256_and_si256(slots[side], _mm256_shuffle_epi8(tables[half + 2], high));
                    }
                }
            }
            let misses = |slots| _mm256_movemask_epi8(_mm256_cmpeq_epi8(slots, _mm256_setzero_si256())) as u32;
            hits[step] = !(u64::from(misses(slots[1])) << 32 | u64::from(misses(slots[0])));
            steps = 2 * steps + u64::from(hits[step] != 0);
        }
        steps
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
            let (offset, mut sought) = (rng.usize(0..44), Sought::default());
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
