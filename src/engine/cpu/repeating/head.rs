//! The options that the digits before the tail give, asked for one value at a time.

use std::collections::VecDeque;
use std::ops::BitXor;

use crate::engine::{Values, with_cells};
use crate::{Error, Result};

/// Searching a heap's pairs for a value is several times cheaper than listing them, so the first few are searched for.
const SEARCHES: usize = 4;

pub struct Head<'a> {
    digits: &'a [u8],
    heap: usize,
    /// How often this heap's pairs have been searched.
    searches: usize,
    /// For the counts from `first` on, a bitset of the values of their splits in two; empty until it is needed.
    pairs: VecDeque<Vec<u64>>,
    first: usize,
}

impl<'a> Head<'a> {
    pub fn new(digits: &'a [u8]) -> Self {
        Head { digits, heap: 0, searches: 0, pairs: VecDeque::new(), first: 0 }
    }

    /// Turns to a later heap, and drops the pairs that it cannot reach.
    pub fn start(&mut self, heap: usize) {
        let fewest = heap.saturating_sub(self.digits.len());
        let first = if self.digits.iter().any(|digit| digit & 8 != 0) { fewest - fewest / 3 } else { fewest };
        self.pairs.drain(..self.pairs.len().min(first - self.first));
        (self.heap, self.searches, self.first) = (heap, 0, first);
    }

    /// Whether the heap has an option of this value.
    pub fn offers(&mut self, values: &Values, value: usize) -> Result<bool> {
        let moves = |bit: u8| {
            let rests = self.digits.iter().zip((0..=self.heap).rev());
            rests.filter(move |(digit, _)| *digit & bit != 0).map(|(_, rest)| rest)
        };
        let (mut clears, mut takes, splits, triples) = (moves(1), moves(2), moves(4), moves(8));
        if value == 0 && clears.any(|rest| rest == 0) || takes.any(|rest| rest > 0 && values.at(rest) as usize == value)
        {
            return Ok(true);
        }
        for rest in splits {
            self.searches += 1;
            let found = match self.searches {
                ..=SEARCHES => with_cells!(&values.0, g => search(g, rest, value)),
                _ => self.has_pair(values, rest, value)?,
            };
            if found {
                return Ok(true);
            }
        }
        for rest in triples {
            for a in 1..=rest / 3 {
                if self.has_pair(values, rest - a, value ^ values.at(a) as usize)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    #[inline]
    fn has_pair(&mut self, values: &Values, rest: usize, value: usize) -> Result<bool> {
        let index = rest - self.first;
        if self.pairs.len() <= index {
            self.pairs.resize(index + 1, Vec::new());
        }
        let row = &mut self.pairs[index];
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
        .chunks(256)
        .zip(g[..rest].rchunks(256))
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
