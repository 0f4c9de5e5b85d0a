//! Findings as pictures and pages.

pub mod markup;
pub mod plot;
pub mod report;
