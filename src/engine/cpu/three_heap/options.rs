//! Turns the values that each size splits to into the options of each heap.
//!
//! A move that takes `k` counters gives heap `n` the values of the size `n - k`. So a block's options are the union of
//! its tiles, each read from an offset that the move decides.

use super::tile::{GroupBits, Heaps, Split, Tile, merge, tile_at};
use super::vector::unfilled;
use crate::engine::SimdLevel;
use crate::engine::moves::{Moves, RuleSets};

/// The values of one group that each size of a block is known to have as one heap, as two and as three. A spare tile
/// lets every read have the full, constant length.
#[derive(Clone, Copy)]
pub struct Found<const L: usize>(pub [Tile<L>; 4]);

impl<const L: usize> Found<L> {
    #[inline(always)]
    pub fn singles(&mut self) -> &mut Tile<L> {
        &mut self.0[0]
    }

    #[inline(always)]
    pub fn of(&mut self, split: Split) -> &mut Tile<L> {
        &mut self.0[split.parts() - 1]
    }
}

/// Some moves, each as the index of the cell that it reads for the block's first heap.
pub struct Offsets(Vec<usize>);

impl Offsets {
    /// Offsets into a [`Found`].
    pub fn new<const L: usize>(moves: Moves) -> Self {
        Offsets((0..3).flat_map(|tile| moves.shifts(tile + 1).map(move |shift| tile * L + shift)).collect())
    }

    /// The options of the block's heap `index`.
    #[inline(always)]
    pub fn options<const L: usize>(&self, found: &Found<L>, index: usize) -> GroupBits {
        self.0.iter().fold(0, |options, at| options | found.0.as_flattened()[at + index])
    }
}

/// A class's [`RuleSets`] as offsets.
pub struct ClassOffsets {
    pub least: Vec<Offsets>,
    pub union: Offsets,
    /// The splits in three of the least members, as offsets into a tile of triples.
    pub least_triples: Vec<Offsets>,
    /// By kind of split, the union's offsets into a tile of that kind.
    pub shifts: [Vec<usize>; 2],
}

impl ClassOffsets {
    pub fn new<const L: usize>(RuleSets { least, union, .. }: &RuleSets) -> Self {
        ClassOffsets {
            least: least.iter().map(|&moves| Offsets::new::<L>(moves)).collect(),
            union: Offsets::new::<L>(*union),
            least_triples: least.iter().map(|moves| Offsets(moves.shifts(Split::Triple.parts()).collect())).collect(),
            shifts: Split::ALL.map(|split| union.shifts(split.parts()).collect()),
        }
    }
}

/// For each heap of the block, the values that are options under every one of some sets of moves. The cells past the
/// block's length mean nothing.
pub struct SharedOptions<const L: usize>(pub Tile<L>);

impl<const L: usize> SharedOptions<L> {
    #[inline(always)]
    pub fn new(sets: &[Offsets], found: &[Tile<L>]) -> Self {
        let mut shared = [GroupBits::MAX; L];
        for moves in sets {
            let mut options = [0; L];
            moves.0.iter().for_each(|&at| merge(&mut options, tile_at(found.as_flattened(), at)));
            shared.iter_mut().zip(options).for_each(|(shared, options)| *shared &= options);
        }
        SharedOptions(shared)
    }

    /// The heaps that are not known to have the whole group as options.
    #[inline(always)]
    pub fn doubtful(&self, simd: SimdLevel) -> Heaps {
        let halves = self.0.as_chunks().0.iter().rev();
        halves.fold(0, |heaps, cells| heaps << 64 | Heaps::from(unfilled(simd, cells)))
    }
}
