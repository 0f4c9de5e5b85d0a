//! Pair rows: for each of some consecutive counts of counters, the values that its splits are known to have.
//!
//! A row serves every digit that splits, so its pairs are visited once. It holds a byte a value, because a
//! plain store is the cheapest way to mark one.

use super::cell::Cell;
use super::moves::Takes;

/// Rows are searched this many bytes at a time.
const WORD: usize = 16;

/// So many marks.
pub const FULL: u128 = u128::from_le_bytes([1; WORD]);

/// A ring of rows.
pub struct RowRing {
    marks: Vec<u8>,
    /// A power of two above every value.
    bound: usize,
    /// The ring's length less one.
    wrap: usize,
    /// The count whose row comes first.
    origin: usize,
}

impl RowRing {
    /// Empty rows for at least `count` consecutive counts.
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

    /// The same in the row of `rest`, for eight runs of values, each in its own bit of the bytes.
    #[inline(always)]
    pub fn marks_of_runs(&self, rest: usize, runs: &[u32; 8]) -> u128 {
        let (row, mut marks) = (&self.marks[self.offset(rest)..], [0; 2]);
        for (bit, &run) in runs.iter().enumerate() {
            let run = word(row, run as usize);
            marks = [marks[0] | (run as u64) << bit, marks[1] | ((run >> 64) as u64) << bit];
        }
        u128::from(marks[1]) << 64 | u128::from(marks[0])
    }

    /// The least value from `from` that is marked neither in a row that `heap` splits into nor in `skip`, which is
    /// empty or as long as a stride. It is the bound if there is none.
    #[inline(always)]
    pub fn hole(&self, moves: &Takes, heap: usize, from: usize, skip: &[u8]) -> usize {
        let mut at = from;
        while at < self.bound {
            let marks = self.marks(moves, heap, at) | if skip.is_empty() { 0 } else { word(skip, at) };
            if marks != FULL {
                return self.bound.min(at + (marks ^ FULL).trailing_zeros() as usize / 8);
            }
            at += WORD;
        }
        self.bound
    }

    /// Like [`RowRing::hole`] for the heap that follows `g`, and also passes over the moves that leave one heap.
    #[inline(always)]
    pub fn next_hole<T: Cell>(&self, moves: &Takes, g: &[T], mut from: usize, skip: &[u8]) -> usize {
        loop {
            let hole = self.hole(moves, g.len(), from, skip);
            if !moves.takes.iter().any(|k| g[g.len() - k].index() == hole) {
                return hole;
            }
            from = hole + 1;
        }
    }
}

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> u128 {
    u128::from_le_bytes(bytes[at..at + WORD].try_into().expect("the length is right"))
}
