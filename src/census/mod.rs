//! The census: many games advanced together, classified and written as rows.

mod builder;
mod classify;
mod job;
mod lockstep;
pub mod memory;
mod merge;
mod outcome;
mod shard;

pub use builder::Census;
pub use job::Job;
pub use lockstep::Progress;
pub use merge::merge;
pub use outcome::Outcome;
pub use shard::Shard;
