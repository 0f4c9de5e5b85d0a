//! How many classes fit a card, and where the classes of a wave lie in its buffers. No device is needed for either.

use std::ops::Add;

use super::shared::{BAND, BANK, MASK, ORIGIN, RECORD, RULE, RUNNING, SEVERAL_BANKS, Seat, TILE};
use crate::engine::gpu::tuning::{HEADROOM, MAX_SEATS, Tuning};
use crate::engine::moves::RuleSets;
use crate::engine::{Class, Method};

/// The dimensions of one class's storage.
#[derive(Clone, Copy)]
struct Extent {
    /// The last heap that the storage serves.
    last: usize,
    /// The words of a bitset.
    words: usize,
    /// The rows of the table.
    sizes: usize,
    /// How many more counters a pair needs to reach one word higher.
    sizes_per_word: usize,
}

impl Extent {
    fn of(class: &Class, last: usize) -> Extent {
        let peak = class.values.peak().0 as usize + 1;
        let triples = class.method() == Method::ThreeHeap;
        // A nim-sum is at most the sum, so no value exceeds its heap, or twice that if a move may take nothing.
        let slope = if class.games.iter().any(|game| game.digit(0) == 0) { 1 } else { 2 };
        // A climbing class is taken to keep its slope, with a quarter to spare. Two-heap values grow slowly and by leaps.
        let expected = if triples { peak * last / class.values.len().max(1) / 4 * 5 } else { 4 * peak };
        // The next value is at most the power of two above the peak, so there is always room for it.
        let values = expected.max(2 * peak).max(256).min(slope * last + 1);
        let sizes = if triples { 2 * last / 3 + 1 } else { 0 };
        Extent { last, words: values.div_ceil(32).next_power_of_two(), sizes, sizes_per_word: 32 / slope }
    }

    /// The table is a triangle: a word's column starts at the least size that could have a value in it.
    fn columns(self) -> usize {
        self.words.min(self.sizes.div_ceil(self.sizes_per_word))
    }

    /// With the tile of zeros before it, which lets a read hang over either end of a column.
    fn column_cells(self, word: usize) -> usize {
        TILE + self.sizes - word * self.sizes_per_word
    }

    /// The index of heaps. Only a search for triples needs it, or the densities.
    fn entries(self) -> usize {
        if self.sizes > 0 { 32 * (self.last / BAND + 1) } else { 0 }
    }

    /// A search rounds a size to the nearest band, which may be the one after the last.
    fn densities(self) -> usize {
        if self.sizes > 0 { (self.sizes / BAND + 2) * self.words.div_ceil(4) } else { 0 }
    }

    /// The records of the words, and then the two indexes.
    fn lookup(self) -> usize {
        RECORD * self.words + self.entries() + self.densities()
    }

    fn found(self) -> usize {
        self.words * (2 * TILE + 1)
    }
}

/// What some classes need, in `u32`s.
#[derive(Clone, Copy, Debug, Default)]
pub struct Need {
    seats: usize,
    table: u64,
    longest_column: u64,
    values: u64,
    lookup: u64,
    found: u64,
}

impl Need {
    /// For tables that serve up to heap `last`.
    pub fn of(class: &Class, last: usize) -> Need {
        let extent = Extent::of(class, last);
        Need {
            seats: 1,
            table: (0..extent.columns()).map(|word| extent.column_cells(word) as u64).sum(),
            longest_column: (extent.column_cells(0) + TILE) as u64,
            values: last as u64 + 1,
            lookup: extent.lookup() as u64,
            found: extent.found() as u64,
        }
    }

    /// With an allowance for each seat's rules and its share of the read-back.
    pub fn bytes(self) -> u64 {
        4 * (self.table + self.values + self.lookup + self.found) + (32 << 10) * self.seats as u64
    }
}

impl Add for Need {
    type Output = Need;

    fn add(self, other: Need) -> Need {
        Need {
            seats: self.seats + other.seats,
            table: self.table + other.table,
            longest_column: self.longest_column.max(other.longest_column),
            values: self.values + other.values,
            lookup: self.lookup + other.lookup,
            found: self.found + other.found,
        }
    }
}

/// What a card offers.
#[derive(Clone, Copy, Debug)]
pub struct Room {
    /// The memory to use.
    pub bytes: u64,
    /// The largest binding.
    pub binding: u64,
    /// The largest binding of the tables.
    pub bank_bytes: u64,
    /// How many of those a kernel can have.
    pub banks: usize,
}

impl Room {
    pub(in crate::engine::gpu) fn holds(self, need: Need) -> bool {
        // A column lies in one bank, so the end of each may go unused.
        let usable = (self.bank_bytes / 4).saturating_sub(need.longest_column);
        need.bytes() <= self.bytes
            && need.seats <= MAX_SEATS
            && need.table <= usable * self.banks as u64
            && 4 * need.values.max(need.lookup).max(need.found) <= self.binding
    }

    /// How many of `classes`, from the first, make a wave to heap `last`.
    pub fn seats<'a>(self, classes: impl IntoIterator<Item = &'a Class>, last: usize) -> usize {
        let totals = classes.into_iter().scan(Need::default(), |total, class| {
            *total = *total + Need::of(class, last);
            Some(*total)
        });
        totals.take_while(|&total| self.holds(total)).count()
    }
}

/// A wave's buffers before its first step. Those given by a length start empty.
#[derive(Default)]
pub struct Layout {
    pub seats: Vec<Seat>,
    pub rules: Vec<u32>,
    /// For each seat, the records that start its part of `lookup`.
    pub records: Vec<Vec<u32>>,
    pub values: usize,
    pub lookup: usize,
    pub found: usize,
    pub banks: Vec<usize>,
}

impl Layout {
    /// The classes must fit `room`.
    pub fn of(classes: &[Class], last: usize, room: Room) -> Layout {
        let mut layout = Layout { banks: vec![0], ..Layout::default() };
        classes.iter().for_each(|class| layout.add(class, Extent::of(class, last), room));
        layout.banks.iter_mut().for_each(|cells| *cells += TILE);
        layout
    }

    /// The most items that one step can have for the kernel `rows`, which has the most. The shaders count in 32 bits.
    pub fn most_rows(&self, tuning: &Tuning) -> u64 {
        let of_seat = |seat: &Seat| {
            let rows = (seat.sizes.min(seat.start) as usize).max(TILE);
            let slices = (seat.last as usize / 2).div_ceil(tuning.pairs).max(1);
            rows as u64 * slices as u64 * (seat.words as usize).div_ceil(tuning.bitset) as u64
        };
        self.seats.iter().map(of_seat).sum()
    }

    fn add(&mut self, class: &Class, extent: Extent, room: Room) {
        let rule_sets = RuleSets::of(&class.games, class.values.len());
        let peak = class.values.peak().0;
        let records = self.place_columns(extent, room);
        let last_bank = self.banks.len() as u32 - 1;
        let records_at = take(&mut self.lookup, extent.lookup());
        let found_at = take(&mut self.found, extent.found());
        self.seats.push(Seat {
            values_at: take(&mut self.values, extent.last + 1),
            records_at,
            entries_at: records_at + (RECORD * extent.words) as u32,
            density_at: records_at + (RECORD * extent.words + extent.entries()) as u32,
            found_at,
            list_at: found_at + (2 * TILE * extent.words) as u32,
            bank: if records.get(BANK).is_none_or(|&first| first == last_bank) { last_bank } else { SEVERAL_BANKS },
            rules_at: self.rules.len() as u32,
            least_members: rule_sets.least.len() as u32,
            reach: rule_sets.reach as u32,
            last: extent.last as u32,
            words: extent.words as u32,
            sizes: extent.sizes as u32,
            sizes_per_word: extent.sizes_per_word as u32,
            has_pairs: rule_sets.union.leaves(2).into(),
            wanted: 1,
            start: class.values.len() as u32,
            tabled: 2,
            indexed: 1,
            bits: class.values.iter().fold(0, |bits, value| bits | value),
            peak,
            top: (peak as usize / 32 + HEADROOM).min(extent.words) as u32,
            status: RUNNING,
            ..Seat::default()
        });
        for moves in std::iter::once(rule_sets.union).chain(rule_sets.least) {
            self.rules.extend((0..RULE).map(|at| (moves.0[at / MASK] >> (32 * (at % MASK))) as u32));
        }
        self.records.push(records);
    }

    /// Finds room in the banks for each column of a table, and returns the records that say where.
    fn place_columns(&mut self, extent: Extent, room: Room) -> Vec<u32> {
        let mut records = vec![0; RECORD * extent.columns()];
        for (word, record) in records.chunks_mut(RECORD).enumerate() {
            let cells = extent.column_cells(word);
            if 4 * (self.banks[self.banks.len() - 1] + cells + TILE) as u64 > room.bank_bytes {
                self.banks.push(0);
            }
            let bank = self.banks.len() - 1;
            let first = take(&mut self.banks[bank], cells) + TILE as u32;
            record[BANK] = bank as u32;
            record[ORIGIN] = first.wrapping_sub((word * extent.sizes_per_word) as u32);
        }
        records
    }
}

/// Adds `count` to a buffer's `length`, and returns where they start.
fn take(length: &mut usize, count: usize) -> u32 {
    std::mem::replace(length, *length + count) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::memory::Pool;
    use crate::engine::gpu::tuning::MAX_BANKS;

    /// The steepest climb that the code allows, on a card of this many gigabytes.
    fn plan(code: &str, slope: u32, gigabytes: u64) -> (Class, Room) {
        let class = Class { games: vec![code.parse().unwrap()], values: (0..1000).map(|heap| slope * heap).collect() };
        let bytes = Pool { size: gigabytes * 1_000_000_000, budget: None }.usable();
        (class, Room { bytes, binding: 1 << 31, bank_bytes: 1 << 31, banks: MAX_BANKS })
    }

    #[test]
    fn a_large_card_holds_a_wide_wave() {
        let (class, room) = plan("0.7d4", 1, 24);
        assert!((60..80).contains(&room.seats(std::iter::repeat(&class), 100_000)));
    }

    #[test]
    fn a_deep_class_spreads_over_the_banks() {
        for (code, slope, banks) in [("0.7d4", 1, 15), ("c.f", 2, 29)] {
            let (class, room) = plan(code, slope, 80);
            assert_eq!(room.seats([&class], 1 << 20), 1);
            assert_eq!(Room { banks: banks - 1, ..room }.seats([&class], 1 << 20), 0);
            let layout = Layout::of(&[class], 1 << 20, room);
            assert_eq!(layout.banks.len(), banks);
            assert!(layout.banks.iter().all(|&cells| 4 * cells as u64 <= room.bank_bytes));
        }
    }
}
