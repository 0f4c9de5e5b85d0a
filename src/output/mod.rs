//! Writing results.

pub mod atomic;
pub mod markup;
pub mod plot;
pub mod report;
