//! Builds a pair row: the nim-sums of the splits of one size into two heaps.
//!
//! Each pair costs one plain byte store, which no later pair waits for. The bytes are then packed into bits.

use super::tile::{GROUP, GroupBits};

#[derive(Default)]
pub struct PairRows {
    /// By value: 1 if the row in hand has it. The length is a power of two above the values of `g[..known]`.
    seen: Vec<u8>,
    known: usize,
}

impl PairRows {
    /// Calls `mark(group, values)` for each group of the row `size`, and returns the number of pairs.
    ///
    /// A pair is only ever completed by a third heap at least as large as its parts. Those too large for that
    /// within `heaps` are left out.
    #[inline(always)]
    pub fn build(&mut self, g: &[u32], size: usize, heaps: usize, mut mark: impl FnMut(usize, GroupBits)) -> u64 {
        let bits = g[self.known..size].iter().fold(GROUP - 1, |bits, &value| bits | value as usize);
        self.seen.resize(self.seen.len().max((bits + 1).next_power_of_two()), 0);
        self.known = size;
        let (least, half) = ((2 * size).saturating_sub(heaps).max(1), size / 2);
        if least > half {
            return 0;
        }
        scatter(&g[least..=half], &g[size - half..=size - least], &mut self.seen);
        for (group, seen) in self.seen.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
            let bytes = u128::from_le_bytes(std::mem::take(seen));
            if bytes != 0 {
                // The product gathers the low bit of each byte in the top byte.
                let pack = |bytes: u64| (bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56) as GroupBits;
                mark(group, pack(bytes as u64) | pack((bytes >> 64) as u64) << 8);
            }
        }
        (half + 1 - least) as u64
    }
}

/// Marks the nim-sum of each of `small` with its partner, counted from the end of `large`.
fn scatter(small: &[u32], large: &[u32], seen: &mut [u8]) {
    let mask = seen.len().checked_sub(1).expect("the length is a power of two");
    let ((fronts, front_rest), (back_rest, backs)) = (small.as_chunks::<8>(), large.as_rchunks::<8>());
    // Two values a load: stores and loads compete for the same ports.
    let two = |values: &[u32; 8], at: usize| u64::from(values[at]) | u64::from(values[at + 1]) << 32;
    for (front, back) in fronts.iter().zip(backs.iter().rev()) {
        for at in [0, 2, 4, 6] {
            let sums = two(front, at) ^ two(back, 6 - at).rotate_left(32);
            seen[sums as u32 as usize & mask] = 1;
            seen[(sums >> 32) as usize & mask] = 1;
        }
    }
    for (a, b) in front_rest.iter().zip(back_rest.iter().rev()) {
        seen[(a ^ b) as usize & mask] = 1;
    }
}
