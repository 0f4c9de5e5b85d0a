//! The recent values, transposed: for each value, a bitset of the heaps that have it.

use std::ops::Range;

use super::super::Cell;

/// The most 64-bit words of one read. Their union then still fits in the vector registers.
pub const MOST_WORDS: usize = 32;

/// One bitset for each value that occurs in a window of heaps.
pub struct Planes {
    /// The planes one after another. The first stays empty, for the values that have none.
    bits: Vec<u8>,
    /// Where each value's plane begins.
    starts: Vec<u32>,
    stride: usize,
    /// The heaps that are entered. The first is a multiple of 8.
    heaps: Range<usize>,
    capacity: usize,
}

impl Planes {
    /// Room for `capacity` heaps, and a plane for each of `values`, which are below `bound`.
    pub fn new(values: impl Iterator<Item = usize>, bound: usize, capacity: usize) -> Planes {
        // An odd number of cache lines, so that the planes fall in different sets.
        let stride = ((capacity / 512 + 2 + MOST_WORDS / 8) | 1) * 64;
        let mut starts = vec![0; bound];
        let mut len = stride;
        for value in values {
            starts[value] = len as u32;
            len += stride;
        }
        Planes { bits: vec![0; len], starts, stride, heaps: 0..0, capacity }
    }

    /// Makes the window hold at least `heaps`, which must fit, and end with them. `g` lacks `skipped` earlier heaps.
    pub fn cover<T: Cell>(&mut self, g: &[T], skipped: usize, heaps: Range<usize>) {
        if heaps.end > self.heaps.start + self.capacity + 8 || !self.heaps.contains(&heaps.start) {
            let start = heaps.start / 8 * 8;
            if self.heaps.contains(&start) {
                let kept = (start - self.heaps.start) / 8..self.stride;
                for plane in self.bits.chunks_mut(self.stride) {
                    plane.copy_within(kept.clone(), 0);
                    plane[kept.len()..].fill(0);
                }
                self.heaps.start = start;
            } else {
                self.bits.fill(0);
                self.heaps = start..start;
            }
        }
        self.end_at(g, skipped, heaps.end);
    }

    /// Enters or removes heaps at the end. Those removed must still have their values in `g`.
    pub fn end_at<T: Cell>(&mut self, g: &[T], skipped: usize, end: usize) {
        let changed = end.min(self.heaps.end)..end.max(self.heaps.end);
        for (bit, value) in (changed.start - self.heaps.start..).zip(&g[changed.start - skipped..changed.end - skipped])
        {
            let start = &mut self.starts[value.index()];
            if *start == 0 {
                *start = self.bits.len() as u32;
                self.bits.resize(self.bits.len() + self.stride, 0);
            }
            self.bits[*start as usize + bit / 8] ^= 1 << (bit % 8);
        }
        self.heaps.end = end;
    }

    /// Where the plane of `value` begins, or 0 for the empty plane.
    #[inline(always)]
    pub fn start(&self, value: usize) -> u32 {
        self.starts[value]
    }

    /// The planes from `heap` on, which is a multiple of 8.
    #[inline(always)]
    pub fn from(&self, heap: usize) -> PlaneView<'_> {
        PlaneView(&self.bits[(heap - self.heaps.start) / 8..])
    }
}

/// The planes from some heap on.
#[derive(Clone, Copy)]
pub struct PlaneView<'a>(&'a [u8]);

impl PlaneView<'_> {
    /// The words at a plane's start, plus one for every 8 heaps further on.
    #[inline(always)]
    pub fn read<const WORDS: usize>(self, at: u32) -> [u64; WORDS] {
        let words = self.0[at as usize..at as usize + 8 * WORDS].as_chunks().0;
        std::array::from_fn(|word| u64::from_le_bytes(words[word]))
    }
}
