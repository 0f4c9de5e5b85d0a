//! How often each value has occurred, and the best mask that follows from it.

use super::cell::Cell;
use super::mask::Mask;

/// A histogram that grows with the sequence.
#[derive(Default)]
pub struct ValueCounts {
    counts: Vec<[u64; 2]>,
    len: usize,
}

impl ValueCounts {
    /// Those of all of `g`.
    pub fn of<T: Cell>(g: &[T]) -> Self {
        let mut counts = ValueCounts::default();
        counts.update(g);
        counts
    }

    /// Counts the values of `g` that are new since the last call.
    pub fn update<T: Cell>(&mut self, g: &[T]) {
        let new = &g[self.len..];
        if let Some(highest) = new.iter().copied().reduce(T::max) {
            self.counts.resize(self.counts.len().max((highest.index() + 1).next_power_of_two()), [0; 2]);
        }
        (self.len..).zip(new).for_each(|(heap, value)| self.counts[value.index()][heap % 2] += 1);
        self.len = g.len();
    }

    /// The least power of two above every value.
    pub fn bound(&self) -> usize {
        self.counts.len()
    }

    /// For each value, how many even and how many odd heaps have it.
    pub fn by_value(&self) -> &[[u64; 2]] {
        &self.counts
    }
}

/// The mask with the fewest rare heaps, and their number, from the counts of each value at even and odd heaps.
///
/// The Walsh–Hadamard transform of the histogram is, for every mask at once, its rare heaps less its common ones.
/// Heap parity is tried if all of `splits` have one parity. Bits above the values are set, as Flammenkamp has them.
pub fn best_mask(counts: &[[u64; 2]], splits: &[usize]) -> (Mask, usize) {
    let total: i64 = counts.iter().flatten().map(|&count| count as i64).sum();
    let shared = splits.first().map(|k| k % 2).filter(|parity| splits.iter().all(|k| k % 2 == *parity));
    let best = |parity: Option<u8>| {
        let signed = |&[even, odd]: &[u64; 2]| match parity {
            None => even as i64 + odd as i64,
            Some(0) => even as i64 - odd as i64,
            Some(_) => odd as i64 - even as i64,
        };
        let mut excess: Vec<i64> = counts.iter().map(signed).collect();
        for level in 0..excess.len().ilog2() {
            for pair in excess.chunks_mut(2 << level) {
                let (low, high) = pair.split_at_mut(1 << level);
                low.iter_mut().zip(high).for_each(|(low, high)| (*low, *high) = (*low + *high, *low - *high));
            }
        }
        let bits = (0..excess.len()).min_by_key(|&bits| excess[bits]).expect("there is a value");
        (Mask { bits: (bits | !(excess.len() - 1)) as u32, parity }, ((total + excess[bits]) / 2) as usize)
    };
    let plain = best(None);
    shared.map(|k| best(Some(k as u8))).filter(|with_parity| with_parity.1 < plain.1).unwrap_or(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_transform_finds_the_best_mask() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let g: Vec<u8> = (0..rng.usize(1..40)).map(|_| rng.u8(0..16)).collect();
            let k = rng.u8(0..2);
            let mut counts = ValueCounts::of(&g[..g.len() / 2]);
            counts.update(&g);
            let rare = |mask: Mask| (0..g.len()).filter(|&heap| mask.is_rare(heap, g[heap].into())).count();
            let least = |parity| (0..16).map(|bits| rare(Mask { bits, parity })).min().unwrap();
            let (mask, count) = best_mask(counts.by_value(), &[k.into(), usize::from(k) + 2]);
            assert_eq!((rare(mask), count), (count, least(None).min(least(Some(k)))));
            assert_eq!(best_mask(counts.by_value(), &[1, 2]).1, least(None));
        }
    }
}
