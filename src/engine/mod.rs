//! Computing Grundy values. A [`Crew`] of cores and cards, each a [`Worker`], takes classes from one queue.

mod audit;
mod backend;
mod card;
mod class;
mod cpu;
mod crew;
mod fit;
#[cfg(feature = "gpu")]
pub mod gpu;
pub(crate) mod machine;
mod method;
mod monitor;
mod moves;
mod opener;
mod pace;
mod queue;
mod round;
mod shares;
mod values;
mod worker;

pub use backend::{Backend, Hardware};
pub use class::Class;
pub(crate) use class::regroup;
pub(crate) use cpu::Together;
pub(crate) use cpu::three_heap::measured_memory;
pub use cpu::{SimdLevel, direct, extend, thread_pool, two_heap};
pub(crate) use cpu::{many_part, subtraction};
pub use crew::Crew;
pub use method::Method;
pub use monitor::{Counts, Monitor};
pub use opener::{OPENING, OpenedCards};
pub use values::Values;
pub(crate) use values::{Store, with_cells};
pub use worker::{Goal, Refusal, Worker};

/// The largest `--heaps`. No value exceeds twice its heap, so every value fits 32 bits.
pub const MAX_HEAPS: usize = (1 << 31) - 1;

/// The first stage. By then nearly all classes have split off, and show how fast their values grow. Until then nobody
/// knows how many there will be, so progress is counted in games, and afterwards in classes.
pub(crate) const FIRST_STAGE: usize = 256;

/// The last heap of a game that goes on in a [`two_heap::SlidingWindow`].
pub const MAX_SLIDING_HEAPS: usize = if usize::BITS < 64 { MAX_HEAPS } else { (1u64 << 44) as usize };

/// Told the last heap finished, many times a second. When it returns `false`, the engine stops early and
/// keeps what it has: the values are then a shorter, exact prefix.
pub type Watch<'a> = &'a (dyn Fn(usize) -> bool + Sync);
