//! A second, unpacked copy of a table, for games such as `0.b6` whose values are low and scattered.
//!
//! Their clusters have only a few parts each, so finding a strip would cost more than reading it. Here each group's
//! cells lie in one array, and each group's parts in one list, so a part costs just the read of its tile.

use std::ops::Range;

use super::table::{RestTable, TableSize};
use super::tile::{BAND, GROUP, GroupBits, LONG_TILE, SHORT_TILE, Tile, WORD, group_of, merge, nim_sum, tile_at};

/// The first values do not show how a game goes on. By this heap no table is provisional either.
pub const FIRST_HEAP: usize = 512;

/// So many of the latest values show whether a game is scattered.
const SAMPLE: usize = 32 * BAND;

/// A game is scattered if its average band of heaps has values in this many groups, or in one of every [`SPREAD`] groups
/// that there are. Most groups then stay open. A game that climbs has only a few groups in a band.
const MANY_GROUPS: usize = 8;
const SPREAD: usize = 3;

/// The largest value over the heaps. Steeper games gain nothing from the copy, which would be large.
const STEEPEST: f64 = 0.25;

/// The bytes of both copies, over the heaps times the largest value: a bit for each cell of two triangles.
pub const TRIANGLE_BYTES: f64 = 0.045;

/// Whether a game whose largest value is `peak` should have flat tables.
pub fn suits(peak: u32, values: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator) -> bool {
    if f64::from(peak) > STEEPEST * values.len() as f64 {
        return false;
    }
    let latest = Vec::from_iter(values.rev().take(SAMPLE));
    // Two groups that share a bit here count as one, which is near enough.
    let groups = |band: &[u32]| band.iter().fold(0u64, |groups, &value| groups | 1 << (group_of(value) % 64));
    let clusters: u32 = latest.chunks(BAND).map(|band| groups(band).count_ones()).sum();
    clusters as usize * BAND >= latest.len() * MANY_GROUPS.min(group_of(peak) / SPREAD)
}

#[derive(Clone, Copy)]
struct Part {
    heap: u32,
    /// Its value's place in its group.
    low: u8,
}

/// One group's cells from the place `first` on, with a tile of empty cells at each end. It is empty if they all are.
#[derive(Default)]
struct Column {
    first: usize,
    cells: Vec<GroupBits>,
}

#[derive(Default)]
pub struct FlatTable {
    /// By group.
    columns: Vec<Column>,
    /// By group: the heaps that can be a largest part, ascending.
    parts: Vec<Vec<Part>>,
    /// How many bands and how many heaps have been copied.
    bands: usize,
    heaps: usize,
}

impl FlatTable {
    /// Copies the bands that `table` has gained, and makes the heaps of `g` from `least` on the parts.
    pub fn catch_up(&mut self, table: &RestTable, g: &[u32], least: usize) {
        self.columns.resize_with(WORD * table.words(), Column::default);
        for place in (self.bands..table.len()).map(|band| TableSize::of(BAND * band, 0)) {
            for (group, column) in self.columns.iter_mut().enumerate() {
                let chunk = table.strip::<SHORT_TILE>(group, place)[0].0;
                if column.cells.is_empty() {
                    if chunk == [0; BAND] {
                        continue;
                    }
                    column.first = place.index() - LONG_TILE;
                }
                let at = place.index() - column.first;
                column.cells.resize(at + BAND + LONG_TILE, 0);
                column.cells[at..at + BAND].copy_from_slice(&chunk);
            }
        }
        for (heap, &value) in g.iter().enumerate().skip(self.heaps) {
            self.parts.resize_with(self.parts.len().max(group_of(value) + 1), Vec::new);
            self.parts[group_of(value)].push(Part { heap: heap as u32, low: (value as usize % GROUP) as u8 });
        }
        for parts in &mut self.parts {
            parts.drain(..parts.iter().take_while(|part| (part.heap as usize) < least).count());
        }
        self.bands = table.len();
        self.heaps = g.len();
    }

    /// How many groups its rests may lie in.
    pub fn groups(&self) -> usize {
        self.columns.len()
    }

    /// Adds to `tiles` the splits of the sizes from `base` that have a value in `group`, a rest in the group `rests`,
    /// and one of these `places` in their group's list of parts. Returns how many parts it read.
    #[inline(always)]
    pub fn read<const L: usize>(
        &self,
        group: usize,
        rests: usize,
        places: Range<usize>,
        base: usize,
        tiles: &mut TilesByLow<L>,
    ) -> usize {
        let Some(column) = self.columns.get(rests).filter(|column| !column.cells.is_empty()) else { return 0 };
        let Some(parts) = self.parts.get(group ^ rests) else { return 0 };
        let mut count = 0;
        for part in parts.get(places.start..places.end.min(parts.len())).unwrap_or_default() {
            let at = TableSize::of(base, part.heap as usize).index();
            // Later parts leave still smaller rests.
            if at + L <= column.first + LONG_TILE {
                break;
            }
            merge(&mut tiles.0[usize::from(part.low) % GROUP], tile_at(&column.cells, at - column.first));
            count += 1;
        }
        count
    }
}

/// Tiles, united by the low bits of their parts' values. Each union is then permuted once, and not each tile.
#[repr(align(64))]
pub struct TilesByLow<const L: usize>([Tile<L>; GROUP]);

impl<const L: usize> TilesByLow<L> {
    pub const EMPTY: Self = TilesByLow([[0; L]; GROUP]);

    /// Adds all the nim-sums to `found`. Each round applies one bit, and so halves the number of tiles.
    #[inline(always)]
    pub fn add_to(&mut self, found: &mut Tile<L>) {
        self.apply::<8>();
        self.apply::<4>();
        self.apply::<2>();
        self.apply::<1>();
        merge(found, &self.0[0]);
    }

    #[inline(always)]
    fn apply<const BIT: usize>(&mut self) {
        let (without, with) = self.0.split_at_mut(BIT);
        for (into, &from) in without.as_flattened_mut().iter_mut().zip(with.as_flattened()) {
            *into |= nim_sum(from, BIT as u8);
        }
    }
}
