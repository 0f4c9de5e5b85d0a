//! The units in which sets of values are stored and read.
//!
//! ```text
//!              sizes →   band 0      band 1      band 2      band 3
//!   group 0 (0..16)    [ chunk ]   [ chunk ]   [ chunk ]   [ chunk ]
//!   group 1 (16..32)               [ chunk ]   [ chunk ]   [ chunk ]
//!                                       |<------ tile ------>|
//! ```
//!
//! A *cell* holds one group at one size, a bit for each value. A tile may start at any size.

/// Values that share all but their low four bits. A nim-sum with a fixed value maps a group onto a group.
pub const GROUP: usize = 16;

/// A subset of a group, one bit a value.
pub type GroupBits = u16;

/// One cell for each of `L` consecutive sizes.
pub type Tile<const L: usize> = [GroupBits; L];

/// The lengths of tiles: two cache lines, or four for a long code.
pub const SHORT_TILE: usize = 64;
pub const LONG_TILE: usize = 128;

/// Sizes and heaps are cut into *bands* of this many, so that a chunk is one cache line.
pub const BAND: usize = 32;

/// How many groups share a *word* of a table's index, which has one bit for each.
pub const WORD: usize = 64;

/// One group's cells in one band.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Chunk(pub Tile<BAND>);

/// One group's chunks in consecutive bands. Tiles of length `L` reach the first [`strip_bands`] of them.
pub type Strip<'a> = [&'a Chunk; strip_bands::<LONG_TILE>()];

/// A copy of a strip, in which a tile can start anywhere.
pub type StripCopy = [Chunk; strip_bands::<LONG_TILE>()];

/// Some heaps of a block, one bit each.
pub type Heaps = u128;

/// What a move leaves: a largest part, and a rest of one heap or of two.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Pair = 2,
    Triple = 3,
}

impl Split {
    pub const ALL: [Split; 2] = [Split::Pair, Split::Triple];

    /// How many heaps it leaves.
    pub fn parts(self) -> usize {
        self as usize
    }
}

/// An array made from [`Split::ALL`] has one item for each kind of split.
impl<T> std::ops::Index<Split> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, split: Split) -> &T {
        &self[split as usize - Split::Pair as usize]
    }
}

/// How many bands the tiles of one band of parts can reach.
pub const fn strip_bands<const L: usize>() -> usize {
    L / BAND + 2
}

pub static EMPTY: Chunk = Chunk([0; BAND]);

/// A value's group.
pub fn group_of(value: u32) -> usize {
    value as usize / GROUP
}

/// A value's bit in its group's cell.
pub fn bit_of(value: u32) -> GroupBits {
    1 << (value as usize % GROUP)
}

/// The cell of `group` that holds just `value`, if it lies there.
#[inline(always)]
pub fn single(value: u32, group: usize) -> GroupBits {
    if group_of(value) == group { bit_of(value) } else { 0 }
}

/// The places of the set bits, ascending.
#[inline(always)]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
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

/// Each value of `cell`, nim-summed with `low`, which is below [`GROUP`].
#[inline(always)]
pub const fn nim_sum(mut cell: GroupBits, low: u8) -> GroupBits {
    let mut level = 0;
    while level < 4 {
        let lower = [0x5555, 0x3333, 0x0f0f, 0x00ff][level] * (low >> level & 1) as GroupBits;
        let differ = (cell ^ cell >> (1 << level)) & lower;
        cell ^= differ | differ << (1 << level);
        level += 1;
    }
    cell
}
