//! For each size, a set of values, stored group by group so that a [`Tile`] is one contiguous read.
//!
//! A group's storage starts at its first size, which halves the memory of a climbing game.

use super::tile::{GroupBits, Tile, tile_at};

/// A size beyond every heap, which still leaves room to add another.
pub const NEVER: usize = usize::MAX / 4;

#[derive(Default)]
pub struct Column<const L: usize> {
    /// From size `first`, with `L` empty cells on each side so that a tile may hang over the ends.
    cells: Vec<GroupBits>,
    first: usize,
    /// The largest size marked.
    pub last: usize,
}

impl<const L: usize> Column<L> {
    /// The tile from size `total - part`. It must meet `first..=last`.
    #[inline(always)]
    pub fn tile(&self, total: usize, part: usize) -> &Tile<L> {
        tile_at(&self.cells, total + L - self.first - part)
    }
}

pub struct RestTable<const L: usize> {
    /// The largest size that there is room for.
    limit: usize,
    pub columns: Vec<Column<L>>,
    /// Each group's least size, or [`NEVER`]. Apart from `columns`, so that ruling groups out stays in cache.
    pub first: Vec<usize>,
}

impl<const L: usize> RestTable<L> {
    pub fn new() -> Self {
        RestTable { limit: 0, columns: Vec::new(), first: Vec::new() }
    }

    /// Makes room for the sizes up to `limit`.
    pub fn lengthen(&mut self, limit: usize) {
        let more = limit.saturating_sub(self.limit);
        self.limit += more;
        for column in self.columns.iter_mut().filter(|column| !column.cells.is_empty()) {
            column.cells.reserve_exact(more);
            column.cells.resize(column.cells.len() + more, 0);
        }
    }

    /// Makes room for `count` groups.
    pub fn grow(&mut self, count: usize) {
        self.columns.resize_with(count, Column::default);
        self.first.resize(count, NEVER);
    }

    /// Sets a group's values at `size`, which never decreases.
    #[inline(always)]
    pub fn mark(&mut self, group: usize, size: usize, values: GroupBits) {
        let column = &mut self.columns[group];
        if column.cells.is_empty() {
            column.cells = vec![0; self.limit - size + 2 * L];
            (column.first, self.first[group]) = (size, size);
        }
        column.last = size;
        column.cells[size - column.first + L] = values;
    }
}
