//! Files: checkpoints, census rows and lists of codes, written whole and read as people save them.

pub mod atomic;
mod cell;
mod census;
mod certificate;
pub mod checkpoint;
mod codes;
mod json;
mod kept;
mod lock;
mod moves;
pub mod npy;
mod record;
pub mod row;
mod same_as;
mod table;
mod text;
mod values;

pub use cell::guarded;
pub use census::{CensusFile, Origin, read_census};
pub use certificate::{AnyCertificate, read_certificate};
pub use codes::{Rows, read_codes};
pub use json::read_json;
pub use kept::KeptFile;
pub use moves::read_moves;
pub use values::read_values;
