//! The driver: takes games and an aim, and gives each game's values and finding. Every question is computed through it.

mod automata;
mod builder;
mod chains;
mod decide;
mod distribution;
mod finding;
mod job;
mod late;
mod lockstep;
mod memo;
mod memory;
mod merge;
mod outcome;
mod progress;
mod resources;
mod saved;
mod sequence;
mod shard;
mod sliding;
mod stages;
mod trial;

pub use builder::Census;
pub use finding::Finding;
pub use job::{Aim, DEFAULT_HEAPS, Job};
pub use memory::{Allowance, Shortage};
pub use merge::merge;
pub use outcome::{Cutoff, Entry, Outcome};
pub(crate) use progress::supervise;
pub use progress::{Milestone, OnProgress, Progress};
pub use resources::{Resources, Saving};
pub(crate) use saved::check_loaded;
pub(crate) use sequence::Continuation;
pub use sequence::{MAX_HEAP, Sequence};
pub use shard::Shard;
pub use trial::{Estimate, estimate};
