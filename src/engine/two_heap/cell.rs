//! The integer types that hold values, and the instruction set that the loops over them are compiled for.

use std::ops::BitXor;

/// One stored value: `u8`, `u16` or `u32`.
pub trait Cell: Copy + Default + Eq + BitXor<Output = Self> + Send + Sync {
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
