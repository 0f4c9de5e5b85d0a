//! The first columns of a sequence as a quadtree in which equal squares are one node.
//!
//! A regular sequence has few distinct squares, so the tree can hold far more heaps than memory could.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Automaton, BlockSize, Point};

/// A square of `2^height` blocks each way. At height 0 it numbers a block. The height is not stored.
pub(super) type Square = u32;

/// The square without points, at every height.
pub(super) const EMPTY: Square = 0;

/// The points `(n, G(n))` of every heap in the first few columns.
#[derive(Clone)]
pub struct Known {
    block: BlockSize,
    columns: u128,
    blocks: IndexSet<Vec<Point>, FxBuildHasher>,
    /// Indexed as [`super::State::next`] is.
    quarters: IndexSet<[Square; 4], FxBuildHasher>,
    root: Square,
    height: u32,
}

impl Known {
    fn blank(block: BlockSize) -> Known {
        let blocks = IndexSet::from_iter([Vec::new()]);
        let quarters = IndexSet::from_iter([[EMPTY; 4]]);
        Known { block, columns: 0, blocks, quarters, root: EMPTY, height: 0 }
    }

    /// The whole columns among `values`, which start at heap 0.
    pub fn of_values(block: BlockSize, values: &[u32]) -> Known {
        let mut known = Known::blank(block);
        for column in values.chunks_exact(block.heaps as usize) {
            known.push(column.iter().map(|&value| value.into()));
        }
        known
    }

    /// The first `columns` columns of an automaton that is right in them.
    pub fn of_automaton(automaton: &Automaton, columns: u128) -> Known {
        // Squares of the source are states, numbered from 1 to leave room for the empty one.
        let quarters = |id: Square| automaton.state(id - 1).next.map(|next| next.map_or(EMPTY, |next| next + 1));
        let points = |id: Square| automaton.state(id - 1).points.clone();
        let block = automaton.block();
        Copier::new(block, &quarters, &points).finish(1, block.bits(columns), columns)
    }

    /// These columns in blocks twice as large each way. An odd last column is lost.
    pub fn coarsened(&self) -> Known {
        let points = |square| self.block.joined(self.quarters(square).map(|block| self.points(block)));
        let quarters = |square| self.quarters(square);
        let copier = Copier::new(self.block.doubled(), &quarters, &points);
        copier.finish(self.root, self.height.saturating_sub(1), self.columns / 2)
    }

    /// Adds the next column, given the values of its heaps.
    pub fn push(&mut self, values: impl Iterator<Item = u128>) {
        let side = u128::from(self.block.values);
        let shift = side.ilog2();
        let mut points: Vec<(u128, Point)> =
            (0..).zip(values).map(|(heap, value)| (value >> shift, (heap, (value & (side - 1)) as u32))).collect();
        points.sort_by_key(|&(row, _)| row);
        for same_row in points.chunk_by(|a, b| a.0 == b.0) {
            let row = same_row[0].0;
            while (row | self.columns) >> self.height != 0 {
                self.root = self.join([self.root, EMPTY, EMPTY, EMPTY]);
                self.height += 1;
            }
            let block = self.blocks.insert_full(same_row.iter().map(|&(_, point)| point).collect()).0;
            self.root = self.with(self.root, self.height, row, block as Square);
        }
        self.columns += 1;
    }

    /// `square` with `block` put in the next column, at `row`.
    fn with(&mut self, square: Square, height: u32, row: u128, block: Square) -> Square {
        let Some(below) = height.checked_sub(1) else { return block };
        let (mut quarters, input) =
            (self.quarters(square), (2 * (self.columns >> below & 1) + (row >> below & 1)) as usize);
        quarters[input] = self.with(quarters[input], below, row, block);
        self.join(quarters)
    }

    fn join(&mut self, quarters: [Square; 4]) -> Square {
        self.quarters.insert_full(quarters).0 as Square
    }

    /// The size of its blocks.
    pub fn block(&self) -> BlockSize {
        self.block
    }

    /// How many columns are known.
    pub fn columns(&self) -> u128 {
        self.columns
    }

    /// How many different blocks with points they hold.
    pub fn distinct_blocks(&self) -> usize {
        self.blocks.len() - 1
    }

    pub(super) fn quarters(&self, square: Square) -> [Square; 4] {
        self.quarters[square as usize]
    }

    pub(super) fn points(&self, block: Square) -> &[Point] {
        &self.blocks[block as usize]
    }

    /// The squares at the origin, by rising height, up to the one that holds everything.
    pub(super) fn corners(&self) -> Vec<Square> {
        let mut corners = vec![self.root];
        for above in 0..self.height as usize {
            corners.push(self.quarters(corners[above])[0]);
        }
        corners.reverse();
        corners
    }

    /// Whether two squares are the same in their first `columns` columns.
    pub(super) fn agree(&self, a: Square, b: Square, height: u32, columns: u128) -> bool {
        if a == b || columns == 0 || columns >> height != 0 {
            return a == b || columns == 0;
        }
        let (a, b) = (self.quarters(a), self.quarters(b));
        (0..4).all(|input| self.agree(a[input], b[input], height - 1, within(columns, height - 1, input)))
    }
}

/// How many of a square's first `columns` columns fall in one quarter, of height `height`. It may be more than all.
fn within(columns: u128, height: u32, input: usize) -> u128 {
    columns.saturating_sub((input as u128 / 2) << height)
}

/// Builds a tree from the first columns of another description of squares.
struct Copier<'a> {
    known: Known,
    quarters: &'a dyn Fn(Square) -> [Square; 4],
    points: &'a dyn Fn(Square) -> Vec<Point>,
    copied: FxHashMap<(Square, u32, u128), Square>,
}

impl<'a> Copier<'a> {
    fn new(
        block: BlockSize,
        quarters: &'a dyn Fn(Square) -> [Square; 4],
        points: &'a dyn Fn(Square) -> Vec<Point>,
    ) -> Self {
        Copier { known: Known::blank(block), quarters, points, copied: FxHashMap::default() }
    }

    fn finish(mut self, root: Square, height: u32, columns: u128) -> Known {
        let root = self.copy(root, height, columns);
        Known { root, height, columns, ..self.known }
    }

    fn copy(&mut self, square: Square, height: u32, columns: u128) -> Square {
        if square == EMPTY || columns == 0 {
            return EMPTY;
        }
        let key = (square, height, columns.min(1 << height));
        if let Some(&copy) = self.copied.get(&key) {
            return copy;
        }
        let copy = match height.checked_sub(1) {
            None => self.known.blocks.insert_full((self.points)(square)).0 as Square,
            Some(below) => {
                let source = (self.quarters)(square);
                let quarters = [0, 1, 2, 3].map(|input| self.copy(source[input], below, within(columns, below, input)));
                self.known.join(quarters)
            }
        };
        self.copied.insert(key, copy);
        copy
    }
}
