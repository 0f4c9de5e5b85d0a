//! The integer types that hold values, and the instruction set that the loops over them are compiled for.

use std::marker::PhantomData;
use std::ops::BitXor;

/// One stored value: `u8`, `u16` or `u32`.
pub trait Cell: bytemuck::Pod + Default + Eq + BitXor<Output = Self> + Send + Sync {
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
pub struct Splat<T> {
    /// The bound less one, in every cell of a word.
    keep: u64,
    cell: PhantomData<T>,
}

impl<T: Cell> Splat<T> {
    const BITS: usize = 8 * size_of::<T>();
    const CELL: u64 = (1 << Self::BITS) - 1;
    const ONES: u64 = u64::MAX / Self::CELL;

    /// For values below `bound`, which is positive.
    #[inline(always)]
    pub fn new(bound: usize) -> Self {
        let last = bound.checked_sub(1).expect("the bound is positive");
        Splat { keep: (last as u64 & Self::CELL) * Self::ONES, cell: PhantomData }
    }

    /// Visits each index and `cells[index] ^ value`. Whatever the cells hold, that is cut to below the bound.
    #[inline(always)]
    pub fn xor_each(self, cells: &[T; 8], value: u32, mut visit: impl FnMut(usize, usize)) {
        let (per_word, value) = (64 / Self::BITS, u64::from(value).wrapping_mul(Self::ONES));
        for (index, bytes) in bytemuck::cast_slice::<T, u8>(cells).as_chunks().0.iter().enumerate() {
            let word = (u64::from_ne_bytes(*bytes) ^ value) & self.keep;
            for cell in 0..per_word {
                let place = if cfg!(target_endian = "little") { cell } else { per_word - 1 - cell };
                visit(index * per_word + cell, (word >> (place * Self::BITS) & Self::CELL) as usize);
            }
        }
    }
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa {
    avx2: bool,
}

impl Isa {
    /// What every processor of the target has, such as SSE2 or NEON.
    pub const PORTABLE: Isa = Isa { avx2: false };

    /// The best that this processor has.
    pub fn detect() -> Isa {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi1") && is_x86_feature_detected!("bmi2") {
            return Isa { avx2: true };
        }
        Isa::PORTABLE
    }

    /// Whether AVX2, BMI1 and BMI2 may be used.
    pub fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Runs `work` compiled for this instruction set. That reaches only the code that is inlined into it.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: only `detect` sets the flag, after it has found these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}
