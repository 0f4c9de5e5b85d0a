//! What each kernel has done, as the shaders count it and the device times it.

use super::Kernel;
use super::shared::{BATCHES, IDLE, LAUNCHED, LINE, TABLE_LINES, TILE, Tally, WORK};

/// The totals of one kernel.
#[derive(Clone, Copy, Debug, Default)]
pub struct KernelProfile {
    /// By the device's timestamps, if they were asked for and it has them.
    pub seconds: Option<f64>,
    /// Workgroups.
    pub launched: u64,
    /// Those that found nothing to do.
    pub idle: u64,
    /// Cells read, parts tested and pairs summed.
    pub work: u64,
    /// What it read from the tables of rests.
    pub table_bytes: u64,
    /// How often a search tested a batch of parts, to find some that are worth reading.
    pub batches: u64,
}

impl KernelProfile {
    /// The bytes read, in whole tiles.
    pub fn tiles(&self) -> u64 {
        self.table_bytes / (4 * TILE as u64)
    }
}

/// The totals of each kernel, in the order of [`Kernel::ALL`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile(pub [KernelProfile; 6]);

impl Profile {
    pub(super) fn of(tally: &Tally, seconds: Option<[f64; 6]>) -> Profile {
        Profile(Kernel::ALL.map(|kernel| {
            let count = |counter| tally.count(kernel as usize, counter);
            KernelProfile {
                seconds: seconds.map(|seconds| seconds[kernel as usize]),
                launched: count(LAUNCHED),
                idle: count(IDLE),
                work: LINE * count(WORK),
                table_bytes: 4 * LINE * count(TABLE_LINES),
                batches: count(BATCHES),
            }
        }))
    }

    pub(in crate::engine::gpu) fn add(&mut self, other: &Profile) {
        self.0 = std::array::from_fn(|kernel| sum(self.0[kernel], other.0[kernel]));
    }

    /// All kernels together.
    pub fn total(&self) -> KernelProfile {
        self.0.into_iter().fold(KernelProfile::default(), sum)
    }
}

fn sum(a: KernelProfile, b: KernelProfile) -> KernelProfile {
    KernelProfile {
        seconds: a.seconds.into_iter().chain(b.seconds).reduce(|a, b| a + b),
        launched: a.launched + b.launched,
        idle: a.idle + b.idle,
        work: a.work + b.work,
        table_bytes: a.table_bytes + b.table_bytes,
        batches: a.batches + b.batches,
    }
}
