//! Findings as sentences, pictures and pages.

pub mod bench;
pub mod diff;
pub mod finding;
pub mod graphviz;
pub mod json;
pub mod markup;
pub mod matches;
pub mod misere;
mod near;
pub mod plot;
pub mod proof;
pub mod report;
pub mod solution;
pub mod survey;
pub mod theorem;
pub mod words;
