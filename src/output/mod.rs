//! Writing results.

pub mod atomic;
