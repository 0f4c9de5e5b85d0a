//! Pair rows: for each of some consecutive sizes, the values that its splits in two are known to have.
//!
//! A size, or `rest`, is the number of counters that a move leaves. Its row serves every digit that splits, so its
//! pairs are visited once. A row holds a byte a value, because a plain store is the cheapest way to mark one.

use super::cell::{Cell, Unpacker};
use super::{Rare, Takes};

/// How many consecutive rows [`mark_lanes`] fills: the cells that [`Unpacker`] takes at once.
pub const LANES: usize = 8;

/// Rows are searched this many bytes at a time.
const WORD: usize = 16;

/// Sixteen bytes of a row that are all marked.
pub const FULL: u128 = u128::from_le_bytes([1; WORD]);

/// A ring of rows.
pub struct RowRing {
    marks: Vec<u8>,
    /// A power of two above every value.
    bound: usize,
    /// The ring's length less one.
    wrap: usize,
    /// The size whose row comes first.
    origin: usize,
}

impl RowRing {
    /// Empty rows for at least `count` consecutive sizes.
    pub fn new(count: usize, bound: usize) -> RowRing {
        let count = count.next_power_of_two();
        RowRing { marks: vec![0; count * RowRing::stride(bound)], bound, wrap: count - 1, origin: 0 }
    }

    /// The distance between rows. The gap keeps them in different cache sets, and lets a search overrun.
    pub fn stride(bound: usize) -> usize {
        bound + if bound < 1024 { WORD } else { 64 }
    }

    /// Puts the row of `rest` at the start of the ring.
    pub fn start_at(&mut self, rest: usize) {
        self.origin = rest;
    }

    #[inline(always)]
    fn offset(&self, rest: usize) -> usize {
        ((rest - self.origin) & self.wrap) * RowRing::stride(self.bound)
    }

    /// The row of `rest`.
    #[inline(always)]
    pub fn row(&mut self, rest: usize) -> &mut [u8] {
        let offset = self.offset(rest);
        &mut self.marks[offset..offset + self.bound]
    }

    /// The `count` rows from that of `rest`, gaps included. They must not pass the end of the ring.
    #[inline(always)]
    pub fn run(&mut self, rest: usize, count: usize) -> &mut [u8] {
        let offset = self.offset(rest);
        &mut self.marks[offset..offset + count * RowRing::stride(self.bound)]
    }

    /// The marks of the 16 values from `from`, a byte each, in any row that `heap` splits into.
    #[inline(always)]
    pub fn marks(&self, moves: &Takes, heap: usize, from: usize) -> u128 {
        let mut marks = 0;
        for k in &moves.splits {
            marks |= word(&self.marks, self.offset(heap - k) + from);
        }
        marks
    }

    /// The marks of eight runs of 16 values in the row of `rest`. Each run has its own bit of the bytes.
    #[inline(always)]
    pub fn marks_of_runs(&self, rest: usize, runs: &[u32; 8]) -> u128 {
        let row = &self.marks[self.offset(rest)..];
        let mut marks = [0; 2];
        for (bit, &run) in runs.iter().enumerate() {
            let run = word(row, run as usize);
            marks = [marks[0] | (run as u64) << bit, marks[1] | ((run >> 64) as u64) << bit];
        }
        u128::from(marks[1]) << 64 | u128::from(marks[0])
    }

    /// The least value from `from` that is not known to be an option of the heap that follows `g`, and is not marked
    /// in `skip`, which is empty or as long as a stride. It is the bound if there is none.
    #[inline(always)]
    pub fn next_hole<T: Cell>(&self, moves: &Takes, g: &[T], mut from: usize, skip: &[u8]) -> usize {
        while from < self.bound {
            let marks = self.marks(moves, g.len(), from) | if skip.is_empty() { 0 } else { word(skip, from) };
            if marks == FULL {
                from += WORD;
                continue;
            }
            from += (marks ^ FULL).trailing_zeros() as usize / 8;
            if !moves.takes.iter().any(|k| g[g.len() - k].index() == from) {
                break;
            }
            from += 1;
        }
        from.min(self.bound)
    }
}

/// Marks the splits with a part in `rare`, in the [`LANES`] rows of the sizes from `rest` on.
#[inline(never)]
pub fn mark_lanes<T: Cell>(rows: &mut [u8], bound: usize, g: &[T], rest: usize, rare: &[Rare]) {
    let stride = RowRing::stride(bound);
    let unpacker = Unpacker::<T>::new(bound);
    assert!(rows.len() >= LANES * stride);
    for rare in rare {
        let at = rest - rare.heap as usize;
        let partners = g[at..at + LANES].try_into().expect("the length is right");
        unpacker.xor_each(partners, rare.value, |lane, value| {
            // SAFETY: `Unpacker` keeps the value below the bound, which is at most the stride, and the lane below 8.
            unsafe { *rows.get_unchecked_mut(lane * stride + value) = 1 }
        });
    }
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u128 {
    u128::from_le_bytes(bytes[at..at + WORD].try_into().expect("the length is right"))
}
