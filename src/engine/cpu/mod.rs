//! The methods that run on the processor, and the workers that pick among them.

pub mod direct;
pub mod repeating;
mod shelf;
mod simd;
mod subtraction;
pub mod three_heap;
pub mod two_heap;
mod worker;

pub use simd::SimdLevel;
pub use worker::{Core, DirectCore};

use bytesize::ByteSize;

use super::{Values, Watch, machine};
use crate::game::Rules;
use crate::{Error, Game, Result};

/// Appends exact values of `game` up to heap `heaps` on the CPU, by the best method for its rules.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    match Rules::of(game) {
        Rules::Repeating { .. } => repeating::extend(game, values, heaps, watch),
        Rules::Subtraction(takes) => subtraction::extend(takes, values, heaps, watch),
        rules if rules.most_parts() == 3 => three_heap::extend(game, values, heaps, watch),
        _ => two_heap::extend(game, values, heaps, watch),
    }
}

/// Refuses an [`extend`] whose tables this process could not hold, where allocating them would end it.
pub(crate) fn ensure_fits(game: &Game, values: &Values, heaps: usize) -> Result<()> {
    /// Below this it is not worth asking the system.
    const SMALL: u64 = 16 << 20;
    let rules = Rules::of(game);
    let needed = if rules.is_finite() && rules.most_parts() == 3 { three_heap::memory(values, heaps) } else { 0 };
    match Some(needed).filter(|&needed| needed > SMALL).map(|_| machine::memory()) {
        Some(memory) if needed > memory => Err(Error::Input(format!(
            "computing {game} to heap {heaps} needs about {} of memory, and there is {}; lower --budget",
            ByteSize(needed),
            ByteSize(memory)
        ))),
        _ => Ok(()),
    }
}

/// A pool of `threads` threads; 0 means one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Failed(format!("cannot start the threads: {error}")))
}
