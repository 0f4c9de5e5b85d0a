//! Turns the values that each size splits to into the options of each heap.

use super::tile::{GroupBits, Heaps, Tile, merge, tile_at};
use super::vector::unfilled;
use crate::engine::SimdLevel;
use crate::engine::moves::{Moves, RuleSets};

/// One group's values that are known to be left by moves to one, two and three heaps, by size from the block's
/// base. A spare tile lets every read have the full, constant length.
pub type Reached<const L: usize> = [Tile<L>; 4];

/// The places of pairs and of triples in a [`Reached`].
pub const PAIRS: usize = 1;
pub const TRIPLES: usize = 2;

/// Some moves, each as the index of the cell that it reads for the block's first heap.
pub struct Cover<const L: usize>(pub Vec<usize>);

impl<const L: usize> Cover<L> {
    /// All the moves, reading a flattened [`Reached`].
    pub fn new(moves: Moves) -> Self {
        Cover((0..3).flat_map(|kind| moves.shifts(kind + 1).map(move |shift| kind * L + shift)).collect())
    }

    /// The moves of one kind, reading its tile.
    pub fn of_kind(moves: Moves, kind: usize) -> Self {
        Cover(moves.shifts(kind + 1).collect())
    }

    /// The options of the block's heap `index`.
    #[inline(always)]
    pub fn options(&self, found: &Reached<L>, index: usize) -> GroupBits {
        self.0.iter().fold(0, |options, at| options | found.as_flattened()[at + index])
    }
}

/// A class's rule sets, in the forms that the searches use.
pub struct Covers<const L: usize> {
    pub least: Vec<Cover<L>>,
    pub least_triples: Vec<Cover<L>>,
    pub union: Cover<L>,
    /// The union's moves, by kind.
    pub kinds: [Cover<L>; 3],
}

impl<const L: usize> Covers<L> {
    pub fn new(RuleSets { least, union, .. }: &RuleSets) -> Self {
        Covers {
            least: least.iter().map(|&moves| Cover::new(moves)).collect(),
            least_triples: least.iter().map(|&moves| Cover::of_kind(moves, TRIPLES)).collect(),
            union: Cover::new(*union),
            kinds: [0, PAIRS, TRIPLES].map(|kind| Cover::of_kind(*union, kind)),
        }
    }
}

/// For each heap of the block, the values that are options under every cover. The cells past the block's length mean
/// nothing.
pub struct Common<const L: usize>(pub Tile<L>);

impl<const L: usize> Common<L> {
    #[inline(always)]
    pub fn new(covers: &[Cover<L>], found: &[Tile<L>]) -> Self {
        let mut common = [GroupBits::MAX; L];
        for cover in covers {
            let mut options = [0; L];
            cover.0.iter().for_each(|&at| merge(&mut options, tile_at(found.as_flattened(), at)));
            common.iter_mut().zip(options).for_each(|(common, options)| *common &= options);
        }
        Common(common)
    }

    /// The heaps that are not known to have the whole group as options.
    #[inline(always)]
    pub fn doubtful(&self, simd: SimdLevel) -> Heaps {
        let halves = self.0.as_chunks().0.iter().rev();
        halves.fold(0, |heaps, cells| heaps << 64 | Heaps::from(unfilled(simd, cells)))
    }
}
