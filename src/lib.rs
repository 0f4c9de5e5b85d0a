//! Sprague–Grundy values, periods and proofs for take-and-break games.

mod census;
mod engine;
mod error;
mod game;
mod input;
mod output;
mod pattern;
mod solve;
mod stats;
mod table;

pub use census::row::Row;
pub use census::{Census, Outcome, Progress};
pub use engine::{Backend, Values};
pub use error::{Error, Result};
pub use game::Game;
pub use pattern::{Break, Budget, Pattern, Proved, Verdict, prove};

/// What the `saltus` binary, its tests and its benchmarks share. Not part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {
    pub mod census {
        pub use crate::census::*;
    }
    pub mod engine {
        pub use crate::engine::*;
    }
    pub mod game {
        pub use crate::game::*;
    }
    pub mod input {
        pub use crate::input::*;
    }
    pub mod output {
        pub use crate::output::*;
    }
    pub mod pattern {
        pub use crate::pattern::*;
    }
    pub mod solve {
        pub use crate::solve::*;
    }
    pub mod stats {
        pub use crate::stats::*;
    }
    pub mod table {
        pub use crate::table::*;
    }
}
