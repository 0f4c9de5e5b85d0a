//! The options that the digits before the tail give, asked for one value at a time.

use std::collections::VecDeque;
use std::ops::BitXor;

use crate::engine::{Values, with_cells};
use crate::game::{MAX_PARTS, Rules};
use crate::{Error, Result};

/// Searching a heap's pairs for a value is several times cheaper than listing them, so the first few are searched for.
const SEARCHES: usize = 4;

/// The pairs that a search compares, by vector, between two branches.
const STEP: usize = 256;

pub struct Head {
    /// The number of digits.
    len: usize,
    /// By the number of heaps left, the counters that a move may take.
    takes: [Vec<usize>; MAX_PARTS + 1],
    heap: usize,
    /// How often this heap's pairs have been searched.
    searches: usize,
    pairs: PairSets,
}

/// For the sizes from `first` on, a bitset of the values of their splits in two; empty until it is needed.
#[derive(Default)]
struct PairSets {
    rows: VecDeque<Vec<u64>>,
    first: usize,
}

impl Head {
    pub fn new(digits: &[u8]) -> Self {
        let takes = Rules::Finite(digits).takes_by_parts();
        Head { len: digits.len(), takes, heap: 0, searches: 0, pairs: PairSets::default() }
    }

    /// Turns to a later heap, and drops the pairs that it cannot reach.
    pub fn start(&mut self, heap: usize) {
        let fewest = heap.saturating_sub(self.len);
        let first = if self.takes[3].is_empty() { fewest } else { fewest - fewest / 3 };
        self.pairs.rows.drain(..self.pairs.rows.len().min(first - self.pairs.first));
        self.pairs.first = first;
        self.heap = heap;
        self.searches = 0;
    }

    /// Whether the heap has an option of this value.
    pub fn offers(&mut self, values: &Values, value: usize) -> Result<bool> {
        let rests = |parts: usize| self.takes[parts].iter().map_while(|&take| self.heap.checked_sub(take));
        if value == 0 && rests(0).any(|rest| rest == 0)
            || rests(1).any(|rest| rest > 0 && values.at(rest) as usize == value)
        {
            return Ok(true);
        }
        for rest in rests(2) {
            self.searches += 1;
            let found = match self.searches {
                ..=SEARCHES => with_cells!(&values.0, g => search(g, rest, value)),
                _ => self.pairs.has(values, rest, value)?,
            };
            if found {
                return Ok(true);
            }
        }
        for rest in rests(3) {
            for a in 1..=rest / 3 {
                if self.pairs.has(values, rest - a, value ^ values.at(a) as usize)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

impl PairSets {
    #[inline]
    fn has(&mut self, values: &Values, rest: usize, value: usize) -> Result<bool> {
        let index = rest - self.first;
        if self.rows.len() <= index {
            self.rows.resize(index + 1, Vec::new());
        }
        let row = &mut self.rows[index];
        if row.is_empty() {
            *row = list(values, rest)?;
        }
        Ok(row.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 != 0))
    }
}

fn search<T: Copy + Eq + BitXor<Output = T> + TryFrom<usize>>(g: &[T], rest: usize, value: usize) -> bool {
    let Ok(value) = T::try_from(value) else { return false };
    let small = g.get(1..=rest / 2).unwrap_or_default();
    small
        .chunks(STEP)
        .zip(g[..rest].rchunks(STEP))
        .any(|(small, large)| small.iter().zip(large.iter().rev()).fold(false, |hit, (&a, &b)| hit | (a ^ b == value)))
}

fn list(values: &Values, rest: usize) -> Result<Vec<u64>> {
    with_cells!(&values.0, g => {
        let words = g[..rest].iter().fold(0, |bits, value| bits | value) as usize / 64 + 1;
        let mut row = Vec::new();
        row.try_reserve_exact(words).map_err(|_| Error::Failed(format!("memory ran out at heap {}", g.len())))?;
        row.resize(words, 0);
        for (a, b) in g.iter().skip(1).take(rest / 2).zip(g[..rest].iter().rev()) {
            let value = (a ^ b) as usize;
            row[value / 64] |= 1 << (value % 64);
        }
        Ok(row)
    })
}
