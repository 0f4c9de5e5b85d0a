//! How the cost of the three-digit census grows with the window, on each back end.

#[cfg(feature = "gpu")]
mod kernels;
mod ladder;
mod series;
mod trial;

pub use ladder::{Bench, sample};
pub use series::{Rung, Series, exponent, processor, write_csv};
pub use trial::{KernelRow, Trial, write_trials};
