//! The splits whose largest part is one of the block's own heaps. Their rests are smaller than a tile.

use super::tile::{GROUP, GroupBits, LONG_TILE, Tile, bit_of, group_of, merge, nim_sum, tile_at};

/// For each value, its nim-sums in group 0 with the rests of each size below `L`. An empty tile comes before each of
/// these tiles, so that one read also slides it to the place of the part.
#[derive(Default)]
pub struct SmallRests<const L: usize>(Vec<[Tile<L>; 2]>);

impl<const L: usize> SmallRests<L> {
    /// Records the `values` of the rests of `size` counters.
    pub fn mark(&mut self, size: usize, values: impl Iterator<Item = u32>) {
        // A small rest has a value below twice its size.
        let mut cells = [0 as GroupBits; 2 * LONG_TILE / GROUP];
        values.for_each(|value| cells[group_of(value)] |= bit_of(value));
        for (group, &cell) in cells.iter().enumerate().filter(|&(_, &cell)| cell != 0) {
            self.0.resize(self.0.len().max(GROUP * (group + 1)), [[0; L]; 2]);
            let sums: [GroupBits; GROUP] = std::array::from_fn(|low| nim_sum(cell, low as u8));
            self.0[GROUP * group..].iter_mut().zip(sums).for_each(|(rests, sum)| rests[1][size] = sum);
        }
    }

    /// Adds to `found` the values in `group` of the splits whose largest part, of value `value`, is the tile's own
    /// size `index`.
    #[inline(always)]
    pub fn add(&self, group: usize, value: u32, index: usize, found: &mut Tile<L>) {
        if let Some(rests) = self.0.get(value as usize ^ (GROUP * group)) {
            merge(found, tile_at(rests.as_flattened(), L - index));
        }
    }
}
