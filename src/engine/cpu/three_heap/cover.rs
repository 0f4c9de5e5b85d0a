//! Turns the values that each size splits to into the options of each heap.

use super::tile::{GroupBits, Tile, merge, tile_at};
use crate::engine::moves::Moves;

/// One group's values that are known to be left by moves to one, two and three heaps, by size from the block's
/// base.
pub type Reached<const L: usize> = [Tile<L>; 3];

/// One rule set's moves, each as the index into a flattened [`Reached`] that it reads for the block's first heap.
pub struct Cover<const L: usize>(Vec<usize>);

impl<const L: usize> Cover<L> {
    pub fn new(moves: Moves) -> Self {
        Cover((0..3).flat_map(|kind| moves.shifts(kind + 1).map(move |shift| kind * L + shift)).collect())
    }

    /// The options of the block's heap `index`.
    #[inline(always)]
    pub fn options(&self, found: &Reached<L>, index: usize) -> GroupBits {
        self.0.iter().fold(0, |options, at| options | found.as_flattened()[at + index])
    }
}

/// For each heap of the block, the values that are options under every rule set. The cells past the block's
/// length mean nothing.
#[inline(always)]
pub fn common<const L: usize>(covers: &[Cover<L>], found: [&Tile<L>; 3]) -> Tile<L> {
    // A spare tile lets every read have the full, constant length.
    let padded = [*found[0], *found[1], *found[2], [0; L]];
    let mut common = [GroupBits::MAX; L];
    for cover in covers {
        let mut options = [0; L];
        cover.0.iter().for_each(|&at| merge(&mut options, tile_at(padded.as_flattened(), at)));
        common.iter_mut().zip(options).for_each(|(common, options)| *common &= options);
    }
    common
}

/// Whether the whole group is options of each of the block's `heaps`, under every rule set.
#[inline(always)]
pub fn closes<const L: usize>(covers: &[Cover<L>], found: [&Tile<L>; 3], heaps: &std::ops::Range<usize>) -> bool {
    common(covers, found)[heaps.clone()].iter().fold(GroupBits::MAX, |all, cell| all & cell) == GroupBits::MAX
}
