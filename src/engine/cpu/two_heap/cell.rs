//! The integer types that hold values.

use std::marker::PhantomData;
use std::ops::BitXor;

/// One stored value: `u8`, `u16` or `u32`.
pub trait Cell: bytemuck::Pod + Default + Ord + BitXor<Output = Self> + Send + Sync {
    /// The value as an index.
    fn index(self) -> usize;
    /// A value that is known to fit.
    fn of(value: usize) -> Self;
}

macro_rules! cell {
    ($($int:ty),*) => {$(
        impl Cell for $int {
            #[inline(always)]
            fn index(self) -> usize {
                self as usize
            }

            #[inline(always)]
            fn of(value: usize) -> Self {
                value as $int
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// Unpacks cells through a general register, which takes fewer loads than reading them one by one.
#[derive(Clone, Copy)]
pub struct Unpacker<T> {
    /// The bound less one, in every cell of a word.
    keep: u64,
    cell: PhantomData<T>,
}

impl<T: Cell> Unpacker<T> {
    const BITS: usize = 8 * size_of::<T>();
    const CELL: u64 = (1 << Self::BITS) - 1;
    const ONES: u64 = u64::MAX / Self::CELL;

    /// For values below `bound`, which is positive.
    #[inline(always)]
    pub fn new(bound: usize) -> Self {
        let last = bound.checked_sub(1).expect("the bound is positive");
        Unpacker { keep: (last as u64 & Self::CELL) * Self::ONES, cell: PhantomData }
    }

    /// Visits each index and `cells[index] ^ value`. Whatever the cells hold, that is cut to below the bound.
    #[inline(always)]
    pub fn xor_each(self, cells: &[T; 8], value: u32, mut visit: impl FnMut(usize, usize)) {
        let per_word = 64 / Self::BITS;
        let value = u64::from(value).wrapping_mul(Self::ONES);
        for (index, bytes) in bytemuck::cast_slice::<T, u8>(cells).as_chunks().0.iter().enumerate() {
            let word = (u64::from_ne_bytes(*bytes) ^ value) & self.keep;
            for cell in 0..per_word {
                let place = if cfg!(target_endian = "little") { cell } else { per_word - 1 - cell };
                visit(index * per_word + cell, (word >> (place * Self::BITS) & Self::CELL) as usize);
            }
        }
    }
}
