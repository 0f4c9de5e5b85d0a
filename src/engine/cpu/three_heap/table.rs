//! For each size, the set of the values of its rests.
//!
//! Only the chunks that hold something are stored, which at depth is fewer than half. An index says where they are,
//! and how many values each has.

use std::hint::select_unpredictable;

use super::band::{Band, Densities};
use super::tile::{BAND, Chunk, EMPTY, LONG_TILE, Strip, WORD, strip_bands};
use super::vector::prefetch;

/// Empty bands before size 0, so that a tile may hang over that end.
const MARGIN: usize = LONG_TILE / BAND;

/// How many bands a strip reaches past its first.
const OVERHANG: usize = strip_bands::<LONG_TILE>() - 1;

/// Where one word of groups has its chunks in one band.
#[derive(Clone, Copy)]
struct Slot {
    occupied: u64,
    /// Points to one chunk for each set bit.
    chunks: *const Chunk,
}

// SAFETY: the chunks belong to the same table as the slot, and are never written again.
unsafe impl Send for Slot {}
// SAFETY: the chunks are only read.
unsafe impl Sync for Slot {}

impl Slot {
    const EMPTY: Slot = Slot { occupied: 0, chunks: std::ptr::null() };
}

/// The index of one word of groups, by band. It starts near their first size, which halves it for a climbing game.
#[derive(Default)]
pub struct WordIndex {
    /// The band of the first slot.
    first: usize,
    /// The band after the last that has anything.
    end: usize,
    /// With a strip's length of empty slots at each end.
    slots: Vec<Slot>,
    /// The groups with a chunk in the strip from that band on.
    strips: Vec<u64>,
    /// Empty in a table of single heaps, whose clusters are not ranked.
    densities: Vec<Densities>,
}

impl WordIndex {
    /// A strip with anything in it starts at or after the first of these places, and before the second.
    #[inline(always)]
    pub fn span(&self) -> (TableSize, TableSize) {
        (TableSize(BAND * self.first), TableSize(BAND * self.end))
    }

    /// Gives how dense each group is in the band of a place, and in the next.
    #[inline(always)]
    pub fn densities(&self, place: TableSize) -> Option<&[Densities; 2]> {
        self.densities.get(self.slot_of(place)..)?.first_chunk()
    }

    /// Whether the strip of `group` that begins with the band of `place` holds anything.
    #[inline(always)]
    pub fn holds(&self, group: usize, place: TableSize) -> bool {
        self.strips.get(self.slot_of(place)).is_some_and(|groups| groups >> (group % WORD) & 1 != 0)
    }

    #[inline(always)]
    fn slots<const L: usize>(&self, place: TableSize) -> Option<&[Slot]> {
        self.slots.get(self.slot_of(place)..)?.get(..strip_bands::<L>())
    }

    /// A place before the first band wraps round, and so lies past the last.
    #[inline(always)]
    fn slot_of(&self, place: TableSize) -> usize {
        (place.0 / BAND).wrapping_sub(self.first)
    }
}

/// A size, counted from the start of the margin.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct TableSize(usize);

impl TableSize {
    /// What `part` leaves of `size`. The part may be the larger of the two, by less than the margin.
    #[inline(always)]
    pub fn of(size: usize, part: usize) -> TableSize {
        TableSize(size + MARGIN * BAND - part)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0
    }

    /// Its place in its band.
    #[inline(always)]
    pub fn shift(self) -> usize {
        self.0 % BAND
    }
}

#[derive(Default)]
pub struct RestTable {
    /// What the slots point into.
    bands: Vec<Vec<Chunk>>,
    /// By word.
    columns: Vec<WordIndex>,
}

impl RestTable {
    /// How many bands have been added.
    pub fn len(&self) -> usize {
        self.bands.len()
    }

    /// How many words its values lie in.
    pub fn words(&self) -> usize {
        self.columns.len()
    }

    /// The size of its chunks and of their index.
    pub fn bytes(&self) -> usize {
        let index = |column: &WordIndex| size_of_val(&*column.slots) + size_of_val(&*column.densities);
        self.bands.iter().map(|band| size_of_val(&**band)).chain(self.columns.iter().map(index)).sum()
    }

    /// Adds the next band.
    #[inline(always)]
    pub fn push<const L: usize>(&mut self, band: Band) {
        let at = MARGIN + self.len();
        let mut chunks = &band.chunks[..];
        self.columns.resize_with(self.columns.len().max(band.occupied.len()), WordIndex::default);
        for (word, column) in self.columns.iter_mut().enumerate() {
            let occupied = band.occupied.get(word).copied().unwrap_or(0);
            if column.slots.is_empty() {
                if occupied == 0 {
                    continue;
                }
                column.first = at.saturating_sub(OVERHANG);
            }
            column.end = if occupied == 0 { column.end } else { at + 1 };
            column.slots.resize(at - column.first + 1 + OVERHANG, Slot::EMPTY);
            let own = chunks.split_off(..occupied.count_ones() as usize).expect("each set bit has a chunk");
            column.slots[at - column.first] = Slot { occupied, chunks: own.as_ptr() };
            column.strips.resize(at - column.first + 1, 0);
            column.strips.iter_mut().rev().take(strip_bands::<L>()).for_each(|groups| *groups |= occupied);
            if !band.densities.is_empty() {
                column.densities.resize(at - column.first, Densities::EMPTY);
                column.densities.push(band.densities.get(word).copied().unwrap_or(Densities::EMPTY));
            }
        }
        self.bands.push(band.chunks);
    }

    #[inline(always)]
    pub fn column(&self, word: usize) -> Option<&WordIndex> {
        self.columns.get(word)
    }

    /// Finds the strip of `group` that begins with the band of `place`.
    #[inline(always)]
    pub fn strip<const L: usize>(&self, group: usize, place: TableSize) -> Strip<'_> {
        let mut strip = [&EMPTY; _];
        if let Some(slots) = self.column(group / WORD).and_then(|column| column.slots::<L>(place)) {
            for (chunk, slot) in strip.iter_mut().zip(slots) {
                let upto = slot.occupied << (WORD - 1 - group % WORD);
                let own = slot.chunks.wrapping_add(upto.count_ones() as usize).wrapping_sub(1);
                // SAFETY: if the group's bit is set, the bits up to it count the chunks up to its own.
                *chunk = unsafe { &*select_unpredictable(upto >> (WORD - 1) != 0, own, &EMPTY) };
                prefetch(*chunk);
            }
        }
        strip
    }
}
