//! The one place that asks which vector instructions there are, and runs code that is compiled for them.

use std::cell::Cell;

thread_local! {
    static FORCED: Cell<Option<SimdLevel>> = const { Cell::new(None) };
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SimdLevel {
    avx2: bool,
}

impl SimdLevel {
    /// What every processor of the target has, such as SSE2 or NEON.
    const PORTABLE: SimdLevel = SimdLevel { avx2: false };

    /// The level for work on this thread: the best there is, unless [`SimdLevel::force`] says otherwise.
    pub fn current() -> SimdLevel {
        FORCED.get().unwrap_or_else(SimdLevel::best)
    }

    /// Every level that this processor has.
    pub fn all() -> Vec<SimdLevel> {
        let mut levels = vec![SimdLevel::best(), SimdLevel::PORTABLE];
        levels.dedup();
        levels
    }

    /// Runs `work` in a pool whose threads all use this level, so that a test reaches code that a better level hides.
    pub fn force<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        let pool = rayon::ThreadPoolBuilder::new().start_handler(move |_| FORCED.set(Some(self))).build();
        pool.expect("the threads start").install(work)
    }

    fn best() -> SimdLevel {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
                return SimdLevel { avx2: true };
            }
        }
        SimdLevel::PORTABLE
    }

    /// Whether AVX2, BMI1, BMI2 and POPCNT may be used.
    pub(super) fn has_avx2(self) -> bool {
        self.avx2
    }

    /// Runs `work` compiled for this level. That reaches only the code that is inlined into it.
    #[inline(always)]
    pub(super) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: only `best` sets the flag, after it has found these features.
            return unsafe { with_avx2(work) };
        }
        work()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forced_level_holds_on_every_thread_of_its_pool_and_on_no_other() {
        assert_eq!(SimdLevel::all().last(), Some(&SimdLevel::PORTABLE));
        for level in SimdLevel::all() {
            assert!(level.force(|| rayon::broadcast(|_| SimdLevel::current())).iter().all(|&found| found == level));
            assert_eq!(SimdLevel::current(), SimdLevel::best());
        }
    }
}
