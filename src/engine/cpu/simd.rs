//! The one place that asks which vector instructions there are, and runs code that is compiled for them.

use std::cell::Cell;

thread_local! {
    static FORCED: Cell<Option<SimdLevel>> = const { Cell::new(None) };
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimdLevel(Level);

/// On one processor, each level that it has includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Level {
    /// No instruction is named, and the compiler uses what every processor of the target has.
    Portable,
    Neon,
    Avx2,
    Avx512,
}

impl Level {
    const ALL: [Level; 4] = [Level::Avx512, Level::Avx2, Level::Neon, Level::Portable];

    fn is_available(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        macro_rules! has {
            ($($feature:tt),+) => { $(std::arch::is_x86_feature_detected!($feature))&&+ };
        }
        match self {
            Level::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Level::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt"),
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => {
                Level::Avx2.is_available()
                    && has!("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2")
                    && has!("avx512vpopcntdq", "avx512bitalg", "gfni")
            }
            _ => false,
        }
    }
}

impl SimdLevel {
    /// The level for work on this thread: the best there is, unless [`SimdLevel::force`] says otherwise.
    pub fn current() -> SimdLevel {
        FORCED.get().unwrap_or_else(SimdLevel::best)
    }

    /// Every level that this processor has.
    pub fn all() -> Vec<SimdLevel> {
        Level::ALL.into_iter().filter(|level| level.is_available()).map(SimdLevel).collect()
    }

    /// Runs `work` in a pool whose threads all use this level, so that a test reaches code that a better level hides.
    pub fn force<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| FORCED.set(Some(self))).build();
        pool.expect("the threads start").install(work)
    }

    fn best() -> SimdLevel {
        SimdLevel(Level::ALL.into_iter().find(|level| level.is_available()).unwrap_or(Level::Portable))
    }

    /// Whether AVX2, BMI1, BMI2, LZCNT and POPCNT may be used.
    pub fn has_avx2(self) -> bool {
        matches!(self.0, Level::Avx2 | Level::Avx512)
    }

    /// Whether GFNI may be used too, and AVX-512 with F, BW, DQ, VL, VBMI, VBMI2, VPOPCNTDQ and BITALG.
    pub fn has_avx512(self) -> bool {
        self.0 == Level::Avx512
    }

    /// Whether NEON may be used.
    pub fn has_neon(self) -> bool {
        self.0 == Level::Neon
    }

    /// Runs `work` compiled for this level. That reaches only the code that is inlined into it.
    #[inline(always)]
    pub(super) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.run_with(
            #[inline(always)]
            |_| work(),
        )
    }

    /// Runs `work` as [`SimdLevel::run`] does, and gives it the level as a constant, so that asking about it costs nothing.
    #[inline(always)]
    pub(super) fn run_with<R>(self, work: impl FnOnce(SimdLevel) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_avx2<R>(work: impl FnOnce(SimdLevel) -> R) -> R {
                work(SimdLevel(Level::Avx2))
            }
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl")]
            #[target_feature(enable = "avx512vbmi,avx512vbmi2,avx512vpopcntdq,avx512bitalg,gfni")]
            fn with_avx512<R>(work: impl FnOnce(SimdLevel) -> R) -> R {
                work(SimdLevel(Level::Avx512))
            }
            match self.0 {
                // SAFETY: a `SimdLevel` only ever holds a level that is available.
                Level::Avx512 => return unsafe { with_avx512(work) },
                // SAFETY: a `SimdLevel` only ever holds a level that is available.
                Level::Avx2 => return unsafe { with_avx2(work) },
                Level::Portable | Level::Neon => {}
            }
        }
        work(SimdLevel(if self.has_neon() && cfg!(target_arch = "aarch64") { Level::Neon } else { Level::Portable }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forced_level_holds_on_every_thread_of_its_pool_and_on_no_other() {
        assert_eq!(SimdLevel::all().last(), Some(&SimdLevel(Level::Portable)));
        for level in SimdLevel::all() {
            assert!(level.force(|| rayon::broadcast(|_| SimdLevel::current())).iter().all(|&found| found == level));
            assert_eq!(SimdLevel::current(), SimdLevel::best());
        }
    }
}
