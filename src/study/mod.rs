//! What findings are used for.

pub mod bench;
pub mod reach;
pub mod solve;
pub mod stats;
pub mod table;
