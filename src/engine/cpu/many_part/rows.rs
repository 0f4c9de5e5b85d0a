//! For each number of parts and each heap, a set of nim-sums as bits.

use std::ops::RangeInclusive;

use crate::game::Digit;
use crate::{Error, Result};

/// The rows from that of two parts on.
pub struct Rows {
    /// Each holds the sets of heaps 0, 1, … one after another.
    rows: Vec<Vec<u64>>,
    /// Whether the last row also holds the splits into more parts.
    is_open: bool,
    /// The length of a set: a power of two, so that no nim-sum falls outside it.
    words: usize,
    scratch: Vec<u64>,
}

impl Rows {
    /// As few rows as tell apart all the numbers of parts that `digits` do.
    pub fn serving(digits: impl Iterator<Item = Digit>) -> Rows {
        let digits = Vec::from_iter(digits);
        let is_open = digits.iter().any(|digit| digit.open_from().is_some());
        let last = |digit: &Digit| if is_open { digit.alike_from().max(2) } else { digit.most_parts() };
        let count = digits.iter().map(last).max().unwrap_or(0).saturating_sub(1);
        Rows { rows: vec![Vec::new(); count], is_open, words: 1, scratch: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.rows.len()
    }

    pub fn words(&self) -> usize {
        self.words
    }

    /// The numbers of parts that have a row.
    pub fn numbers(&self) -> RangeInclusive<usize> {
        2..=self.rows.len() + 1
    }

    /// Whether the row of `parts` also holds the splits into more.
    pub fn is_open_at(&self, parts: usize) -> bool {
        self.is_open && parts == *self.numbers().end()
    }

    pub fn set(&self, parts: usize, heap: usize) -> &[u64] {
        &self.rows[parts - 2][heap * self.words..][..self.words]
    }

    pub fn contains(&self, parts: usize, heap: usize, value: u64) -> bool {
        self.set(parts, heap).get(value as usize / 64).is_some_and(|word| word >> (value % 64) & 1 != 0)
    }

    fn insert(&mut self, parts: usize, heap: usize, value: u32) {
        self.rows[parts - 2][heap * self.words + value as usize / 64] |= 1 << (value % 64);
    }

    /// Gives each heap up to `heap` a set.
    pub fn reach(&mut self, heap: usize) -> Result<()> {
        self.rows.iter_mut().try_for_each(|row| lengthen(row, (heap + 1) * self.words))
    }

    /// Lengthens the sets until they can hold `value`.
    pub fn make_room_for(&mut self, value: u32) -> Result<()> {
        let words = (value as usize / 64 + 1).next_power_of_two();
        if words > self.words {
            for row in &mut self.rows {
                let mut wider = Vec::new();
                lengthen(&mut wider, row.len() / self.words * words)?;
                wider.chunks_mut(words).zip(row.chunks(self.words)).for_each(|(new, old)| unite(new, old, 0));
                *row = wider;
            }
            self.words = words;
        }
        Ok(())
    }

    /// Enters the splits, into parts that are not all equal, of the heap that follows those in `g`.
    pub fn add_unequal_splits(&mut self, g: &[u32]) -> Result<()> {
        let heap = g.len();
        self.reach(heap)?;
        for parts in self.numbers().take_while(|&parts| parts <= heap) {
            self.add_smallest_parts(parts, g);
            // What is left without the smallest part may be equal parts, which no row holds.
            for others in parts - 1..if self.is_open_at(parts) { heap } else { parts } {
                for size in heap / (others + 1) + 1..=(heap - 1) / others {
                    self.insert(parts, heap, g[heap - others * size] ^ repeated(g[size], others));
                }
            }
        }
        Ok(())
    }

    /// Enters the splits that are a smallest part and a split that some row holds.
    fn add_smallest_parts(&mut self, parts: usize, g: &[u32]) {
        let sources = (parts - 1).max(2)..parts + usize::from(self.is_open_at(parts));
        if sources.is_empty() {
            return;
        }
        // Nim-adding moves whole words cheaply, and the bits within a word dearly. So the sets are gathered by the low
        // six bits of what is added to them, and each of those bits is then added just once.
        let heap = g.len();
        let words = self.words;
        let mut by_low_bits = std::mem::take(&mut self.scratch);
        by_low_bits.clear();
        by_low_bits.resize(64 * words, 0);
        for source in sources {
            for (smallest, &value) in g.iter().enumerate().take(heap / parts + 1).skip(1) {
                let gathered = &mut by_low_bits[value as usize % 64 * words..][..words];
                unite(gathered, self.set(source, heap - smallest), value as usize / 64);
            }
        }
        for bit in [32, 16, 8, 4, 2, 1] {
            let (without, with) = by_low_bits[..2 * bit * words].split_at_mut(bit * words);
            nim_add_within_words(with, bit);
            unite(without, with, 0);
        }
        unite(&mut self.rows[parts - 2][heap * words..], &by_low_bits[..words], 0);
        self.scratch = by_low_bits;
    }

    /// Enters the splits into distinct parts whose largest part is the last heap of `g`.
    pub fn add_distinct_part(&mut self, g: &[u32]) {
        let largest = g.len() - 1;
        let value = g[largest] as usize;
        let words = self.words;
        let room = self.rows.first().map_or(0, |row| row.len() / words - largest);
        let mut smaller = std::mem::take(&mut self.scratch);
        // The rows of more parts go first, while those that they read still lack the new part.
        for parts in self.numbers().rev() {
            let is_open = self.is_open_at(parts);
            let totals = if is_open { room } else { room.min((parts - 1) * largest) };
            for source in ((parts - 1).max(2)..parts + usize::from(is_open)).rev() {
                smaller.clear();
                smaller.extend(&self.rows[source - 2][..totals * words]);
                nim_add_within_words(&mut smaller, value % 64);
                unite(&mut self.rows[parts - 2][largest * words..], &smaller, value / 64);
            }
        }
        (1..largest.min(room)).for_each(|other| self.insert(2, largest + other, g[largest] ^ g[other]));
        self.scratch = smaller;
    }
}

fn lengthen(row: &mut Vec<u64>, words: usize) -> Result<()> {
    let shortage = |_| Error::Failed("there is not enough memory for the table of splits".into());
    row.try_reserve(words.saturating_sub(row.len())).map_err(shortage)?;
    row.resize(words.max(row.len()), 0);
    Ok(())
}

/// The nim-sum of `times` copies of `value`.
pub fn repeated(value: u32, times: usize) -> u32 {
    if times % 2 == 1 { value } else { 0 }
}

/// Takes in the members of `source`, each with `64 * high` nim-added.
#[inline]
pub fn unite(target: &mut [u64], source: &[u64], high: usize) {
    if high == 0 {
        target.iter_mut().zip(source).for_each(|(target, word)| *target |= word);
    } else {
        source.iter().enumerate().for_each(|(at, word)| target[at ^ high] |= word);
    }
}

/// Nim-adds `value`, which is below 64, to each member of the sets of bits in `words`.
pub fn nim_add_within_words(words: &mut [u64], value: usize) {
    for width in [1, 2, 4, 8, 16, 32].into_iter().filter(|width| value & width != 0) {
        let lower = u64::MAX / ((1 << width) + 1);
        words.iter_mut().for_each(|word| *word = (*word & lower) << width | (*word >> width) & lower);
    }
}
