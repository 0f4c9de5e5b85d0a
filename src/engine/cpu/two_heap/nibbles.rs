//! The sieve's inner loop: which pairs have one of eight values as their nim-sum.
//!
//! Values are cut into nibbles. A byte shuffle maps each nibble of a nim-sum to the set of sought values that have
//! it, 32 pairs an instruction, and a pair is a hit when these sets meet.

use std::ops::Range;

use super::cell::Cell;
use crate::engine::SimdLevel;

/// The pairs that are tested between two branches.
pub const STEP: usize = 64;

/// Higher nibbles are left out, so a hit may be false.
const MOST_PLACES: usize = 4;

/// For each place and each nibble, a bit for each slot whose value has it there.
#[derive(Default)]
pub struct Sought([[u8; 16]; MOST_PLACES]);

impl Sought {
    /// Takes `old` out of one of the eight slots, and puts `new` in.
    pub fn replace(&mut self, slot: usize, old: usize, new: Option<usize>) {
        for (place, table) in self.0.iter_mut().enumerate() {
            table[old >> (4 * place) & 15] &= !(1 << slot);
            new.inspect(|new| table[new >> (4 * place) & 15] |= 1 << slot);
        }
    }
}

/// Some values, as one array of nibbles for each place.
pub struct Nibbles {
    blocks: Vec<Block>,
    places: usize,
    stride: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([u8; 64]);

impl Nibbles {
    /// Room for `len` values below `bound`.
    pub fn new(bound: usize, len: usize) -> Nibbles {
        let (places, stride) = ((bound.ilog2().div_ceil(4) as usize).clamp(2, MOST_PLACES), len.next_multiple_of(64));
        Nibbles { blocks: vec![Block([0; 64]); places * stride / 64], places, stride }
    }

    /// Replaces the values.
    #[inline(always)]
    pub fn cut<T: Cell>(&mut self, values: &[T]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.blocks);
        for (place, nibbles) in bytes.chunks_mut(self.stride).enumerate() {
            let shift = 4 * (place % MOST_PLACES);
            nibbles.iter_mut().zip(values).for_each(|(to, value)| *to = (value.index() as u16 >> shift) as u8 & 15);
        }
    }

    #[inline(always)]
    fn place(&self, place: usize) -> &[u8] {
        &bytemuck::cast_slice(&self.blocks)[place * self.stride..]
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
    /// The first step of `range` with a hit, and a bit for each of its hits.
    #[inline(always)]
    pub fn scan(self, simd: SimdLevel, sought: &Sought, range: Range<usize>) -> Option<(usize, u64)> {
        match simd.has_avx2() {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the processor has AVX2.
            true => unsafe {
                match self.small.places {
                    2 => self.scan_avx2::<2>(sought, range),
                    3 => self.scan_avx2::<3>(sought, range),
                    _ => self.scan_avx2::<4>(sought, range),
                }
            },
            _ => self.scan_plainly(sought, range),
        }
    }

    fn scan_plainly(self, sought: &Sought, range: Range<usize>) -> Option<(usize, u64)> {
        let slots = |i: usize, place: usize| {
            sought.0[place][usize::from(self.small.place(place)[i] ^ self.large.place(place)[i + self.offset])]
        };
        let hit = |i: usize| (0..self.small.places).fold(u8::MAX, |all, place| all & slots(i, place)) != 0;
        let step = |first: usize| (first, (0..STEP).map(|i| u64::from(hit(first + i)) << i).sum());
        range.step_by(STEP).map(step).find(|&(_, hits)| hits != 0)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn scan_avx2<const PLACES: usize>(self, sought: &Sought, range: Range<usize>) -> Option<(usize, u64)> {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        let count = range.len() / STEP;
        let mut places = [(_mm256_setzero_si256(), &[][..], &[][..]); PLACES];
        for (place, entry) in places.iter_mut().enumerate() {
            let small = self.small.place(place)[range.start..].as_chunks::<STEP>().0;
            let large = self.large.place(place)[range.start + self.offset..].as_chunks::<STEP>().0;
            *entry = (cast([sought.0[place]; 2]), &small[..count], &large[..count]);
        }
        for step in 0..count {
            let mut slots = [_mm256_set1_epi8(-1); 2];
            for (table, small, large) in places {
                let (small, large): ([__m256i; 2], [__m256i; 2]) = (cast(small[step]), cast(large[step]));
                for half in 0..2 {
                    let sums = _mm256_xor_si256(small[half], large[half]);
                    slots[half] = _mm256_and_si256(slots[half], _mm256_shuffle_epi8(table, sums));
                }
            }
            let misses = |slots| _mm256_movemask_epi8(_mm256_cmpeq_epi8(slots, _mm256_setzero_si256())) as u32;
            if misses(_mm256_or_si256(slots[0], slots[1])) != u32::MAX {
                let misses = u64::from(misses(slots[1])) << 32 | u64::from(misses(slots[0]));
                return Some((range.start + step * STEP, !misses));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_the_sought_pairs() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bound in [16, 256, 4096, 65_536].repeat(20) {
            let [a, b] = [256, 300].map(|len| Vec::from_iter((0..len).map(|_| rng.u32(0..bound))));
            let (offset, mut sought) = (rng.usize(0..44), Sought::default());
            let sum = |i: usize| (a[i] ^ b[i + offset]) as usize;
            let values = Vec::from_iter((0..rng.usize(0..=8)).map(|_| sum(rng.usize(0..256))));
            values.iter().enumerate().for_each(|(slot, &value)| sought.replace(slot, 0, Some(value)));
            let [mut small, mut large] = [256, 300].map(|len| Nibbles::new(bound as usize, len));
            small.cut(&a);
            large.cut(&b);
            let hits = |first: usize| (0..STEP).map(|i| u64::from(values.contains(&sum(first + i))) << i).sum();
            let expected = [64, 128, 192].map(|first| (first, hits(first))).into_iter().find(|step| step.1 != 0);
            for simd in SimdLevel::all() {
                assert_eq!(Pairs { small: &small, large: &large, offset }.scan(simd, &sought, 64..256), expected);
            }
        }
    }
}
