//! Values with a stretch cut out.

use crate::engine::{Values, with_cells};

/// The values of some first heaps, perhaps none, and then those of the latest ones.
#[derive(Clone)]
pub struct HeadAndTail {
    pub values: Values,
    /// How many heaps are cut out. It is even, so an index has its heap's parity.
    pub skipped: usize,
}

impl HeadAndTail {
    /// How many heaps it has passed.
    pub fn len(&self) -> usize {
        self.values.len() + self.skipped
    }

    /// Keeps the first `first` values, and the last `last` or one more.
    pub fn cut(&mut self, first: usize, last: usize) {
        let count = self.values.len().saturating_sub(first + last) / 2 * 2;
        with_cells!(&mut self.values.0, cells => drop(cells.drain(first..first + count)));
        self.skipped += count;
    }

    /// Makes the cells wide enough for every value below `bound`.
    pub fn widen(&mut self, bound: usize) {
        let len = self.values.len();
        if with_cells!(&self.values.0, cells => bound as u64 > 1 << (8 * size_of_val(&cells[0]))) {
            self.values.push(bound as u32 - 1);
            self.values.truncate(len);
        }
    }
}
