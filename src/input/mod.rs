//! Reading lists of codes and census files, as people and spreadsheets save them.

mod cell;
mod census;
mod codes;
mod same_as;
mod table;
mod text;

pub use census::{CensusFile, Origin, read_census};
pub use codes::read_codes;
