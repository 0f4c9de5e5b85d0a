//! Computing Grundy values.

mod backend;
mod class;
mod cpu;
#[cfg(feature = "gpu")]
pub mod gpu;
mod monitor;
mod moves;
mod values;

pub use backend::Backend;
pub use class::Class;
pub(crate) use class::regroup;
pub use cpu::{Cpu, Direct, direct, repeating, thread_pool, three_heap, two_heap};
pub use monitor::Monitor;
pub use values::Values;
pub(crate) use values::{Store, with_cells};

use crate::game::Rules;
use crate::{Game, Result};

/// The largest `--heaps`. No value exceeds twice its heap, so every value fits 32 bits.
pub const MAX_HEAPS: usize = (1 << 31) - 1;

/// Told the last heap finished, many times a second. When it returns `false`, the engine stops early and
/// keeps what it has: the values are then a shorter, exact prefix.
pub type Watch<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// A back end: advances many classes together.
pub trait Engine: Sync {
    /// What it is, for a summary.
    fn name(&self) -> String;

    /// About how many bytes of working storage it takes to bring `class` to heap `heaps`.
    fn needs(&self, class: &Class, heaps: usize) -> u64;

    /// Whether its values are only spot-checked, so that a proof must not rest on them alone.
    fn is_sampled(&self) -> bool {
        false
    }

    /// The most that one class may need, however much memory there is.
    fn ceiling(&self) -> u64 {
        u64::MAX
    }

    /// Brings every class to heap `heaps`, splitting those whose members disagree. It works on no more classes at
    /// once than fit `memory` bytes.
    ///
    /// It returns early when `monitor` asks. Then, and after a failure too, `classes` still hold every game, each
    /// with exact values only.
    fn advance(&self, classes: &mut Vec<Class>, heaps: usize, memory: u64, monitor: &Monitor) -> Result<()>;
}

/// Appends exact values of `game` up to heap `heaps` on the CPU, by the best method for its rules.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    match Rules::of(game) {
        Rules::Repeating { .. } => repeating::extend(game, values, heaps, watch),
        rules if rules.most_parts() == 3 => three_heap::extend(game, values, heaps, watch),
        _ => two_heap::extend(game, values, heaps, watch),
    }
}
