//! Sixteen values by a run of sizes, as one array that vector instructions work through.

/// Values that share all but their low four bits. A nim-sum with a fixed value maps a group onto a group.
pub const GROUP: usize = 16;

/// A subset of a group, one bit a value.
pub type GroupBits = u16;

/// One cell for each of `L` consecutive sizes.
pub type Tile<const L: usize> = [GroupBits; L];

/// A value's group.
pub fn group_of(value: u32) -> usize {
    value as usize / GROUP
}

/// A value's bit in its group's cell.
pub fn bit_of(value: u32) -> GroupBits {
    1 << (value as usize % GROUP)
}

#[inline(always)]
pub fn tile_at<const L: usize>(cells: &[GroupBits], at: usize) -> &Tile<L> {
    cells[at..at + L].try_into().expect("the lengths are equal")
}

#[inline(always)]
pub fn merge<const L: usize>(into: &mut Tile<L>, from: &Tile<L>) {
    // Through a copy, or the compiler tests for overlap at run time.
    let mut both = *from;
    both.iter_mut().zip(&*into).for_each(|(both, into)| *both |= into);
    *into = both;
}

/// Each value of `cell` with its bit `level` flipped.
#[inline(always)]
pub fn flip(cell: GroupBits, level: usize) -> GroupBits {
    let (low, by) = ([0x5555, 0x3333, 0x0f0f, 0x00ff][level], 1 << level);
    (cell & low) << by | cell >> by & low
}

/// A union of tiles, each nim-summed with a value of its own.
///
/// A nim-sum permutes the bits of each cell, which costs several times as much as a union. So tiles are collected
/// by the value's low bits, and all sixteen permutations are done together, once, when the result is wanted.
#[repr(align(64))]
pub struct Sum<const L: usize>([Tile<L>; GROUP]);

impl<const L: usize> Sum<L> {
    pub fn new() -> Self {
        Sum([[0; L]; GROUP])
    }

    #[inline(always)]
    pub fn add(&mut self, tile: &Tile<L>, value: u32) {
        merge(&mut self.0[value as usize % GROUP], tile);
    }

    /// Moves what has been added into `total`.
    #[inline(always)]
    pub fn drain(&mut self, total: &mut Tile<L>) {
        for (size, total) in total.iter_mut().enumerate() {
            let mut take = |low: usize| std::mem::take(&mut self.0[low][size]);
            let by_8: [GroupBits; 8] = std::array::from_fn(|low| take(low) | flip(take(low + 8), 3));
            let by_4: [GroupBits; 4] = std::array::from_fn(|low| by_8[low] | flip(by_8[low + 4], 2));
            *total |= by_4[0] | flip(by_4[2], 1) | flip(by_4[1] | flip(by_4[3], 1), 0);
        }
    }
}
