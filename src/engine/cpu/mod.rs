//! The methods that run on the processor, and the workers that pick among them.

pub mod direct;
pub mod many_part;
pub mod repeating;
mod simd;
pub mod subtraction;
mod table_cache;
pub mod three_heap;
mod together;
pub mod two_heap;
mod wide;
mod worker;

pub use simd::SimdLevel;
pub use together::Together;
pub use worker::CoreKind;

use bytesize::ByteSize;

use super::{Class, Method, Values, Watch, machine};
use crate::game::Rules;
use crate::{Error, Game, Result};

/// Appends exact values of `game` up to heap `heaps` on the CPU, by its [`Method`].
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    match Method::of(game) {
        Method::NoSplit | Method::TwoHeap | Method::Grundy => two_heap::extend(game, values, heaps, watch),
        Method::ThreeHeap => three_heap::extend(game, values, heaps, watch),
        Method::RepeatingNoSplit | Method::RepeatingTwoHeap | Method::RepeatingThreeHeap => {
            repeating::extend(game, values, heaps, watch)
        }
        Method::Subtraction | Method::ManyPart => match Rules::of(game) {
            Rules::Subtraction(set) => subtraction::extend(set, values, heaps, watch),
            Rules::General(code) => many_part::extend(code, values, heaps, watch),
            rules => unreachable!("{rules:?} has a method of its own"),
        },
    }
}

/// Refuses an [`extend`] whose tables this process could not hold, where allocating them would end it.
fn ensure_fits(game: &Game, values: &Values, heaps: usize) -> Result<()> {
    /// Below this it is not worth asking the system.
    const SMALL: u64 = 16 << 20;
    let method = Method::of(game);
    if !method.keeps_tables() {
        return Ok(());
    }
    let needed = method.working_bytes(&Class { games: vec![game.clone()], values: values.clone() }, heaps);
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
