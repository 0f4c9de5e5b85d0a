//! What findings are used for.

pub mod bench;
pub mod diff;
pub mod gallery;
pub mod solve;
pub mod stats;
pub mod survey;
pub mod table;
