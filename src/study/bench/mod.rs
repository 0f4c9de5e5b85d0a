//! How the cost of the three-digit census grows with the window, on each back end.

mod ladder;
mod series;

pub use ladder::{Bench, sample};
pub use series::{Rung, Series, exponent, processor, write_csv};
