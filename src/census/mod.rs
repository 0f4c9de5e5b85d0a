//! The driver: takes games and an aim, and gives each game's values and finding. Every command computes through it.

mod automata;
mod builder;
mod chains;
mod decide;
mod finding;
mod job;
mod lockstep;
mod memory;
mod merge;
mod outcome;
mod sequence;
mod shard;
mod slide;
mod stages;
mod trial;
mod watch;

pub use automata::Automata;
pub use builder::Census;
pub use finding::Finding;
pub use job::{Aim, Job};
pub(crate) use lockstep::check_loaded;
pub use memory::{Allowance, Shortage};
pub use merge::merge;
pub use outcome::{Cutoff, Entry, Outcome};
pub use sequence::Sequence;
pub use shard::Shard;
pub use slide::{Course, Ruling, Slid, Slider};
pub use trial::{Estimate, estimate};
pub use watch::{Milestone, Progress, Watcher};
