//! A second, unpacked copy of a table, for games whose values are low and scattered.
//!
//! Their clusters have a part or two each, so finding a strip would cost far more than reading it.

use super::band::WORD;
use super::table::{RestTable, TableSize};
use super::tile::{BAND, GROUP, GroupBits, Tile, group_of, merge, nim_sum, strip_bands};

#[derive(Default)]
pub struct FlatTable {
    /// By group and place.
    cells: Vec<GroupBits>,
    /// The cells of one group: an odd number of cache lines, or the groups would drive each other from the cache.
    stride: usize,
    bands: usize,
}

impl FlatTable {
    /// A table of more words is too large to copy.
    pub const MOST_WORDS: usize = 4;

    /// Copies the bands that `table` has gained.
    pub fn catch_up(&mut self, table: &RestTable) {
        let place = |band: usize| TableSize::of(BAND * band, 0);
        let needed = place(table.len() + strip_bands::<128>()).index();
        if needed > self.stride {
            *self = FlatTable { stride: (needed / 4 * 5).next_multiple_of(2 * BAND) + BAND, ..FlatTable::default() };
        }
        self.cells.resize(WORD * table.words() * self.stride, 0);
        for (group, cells) in self.cells.chunks_mut(self.stride).enumerate() {
            for place in (self.bands..table.len()).map(place) {
                cells[place.index()..][..BAND].copy_from_slice(&table.strip::<64>(group, place)[0].0);
            }
        }
        self.bands = table.len();
    }

    /// Adds to `found` the values in `group` of the splits of the sizes from `base` whose largest part is one of the
    /// heaps from `first` on, which have these `values`.
    #[inline(always)]
    pub fn read<const L: usize>(&self, group: usize, base: usize, first: usize, values: &[u32], found: &mut Tile<L>) {
        // The tiles of parts with the same low bits are united, and then permuted once.
        let mut sums = TilesByLow([[0; L]; GROUP]);
        for (heap, &value) in (first..).zip(values) {
            let at = (group ^ group_of(value)) * self.stride + TableSize::of(base, heap).index();
            if let Some(tile) = self.cells.get(at..).and_then(|cells| cells.first_chunk()) {
                merge(&mut sums.0[value as usize % GROUP], tile);
            }
        }
        for (low, sum) in (0..).zip(&sums.0) {
            found.iter_mut().zip(sum).for_each(|(found, &cell)| *found |= nim_sum(cell, low));
        }
    }
}

#[repr(align(64))]
struct TilesByLow<const L: usize>([Tile<L>; GROUP]);
