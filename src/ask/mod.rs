//! The questions that saltus answers. The commands and the Python package only call these.
//!
//! Each function takes a request and a function that is told the progress, and gives a typed answer. A request's `new`
//! sets the defaults of the command of the same name, and its public fields are that command's flags.
//!
//! ```
//! use saltus::ask::{self, ProveRequest, SolveRequest, unwatched};
//!
//! // Who wins three rows of Kayles, and how?
//! let solution = ask::solve(&SolveRequest::new("kayles".parse()?, [5, 9, 10u64.pow(18)]), unwatched)?;
//! assert!(solution.value != 0 && !solution.moves.is_empty());
//!
//! // A proof, and a check of its certificate.
//! let proof = ask::prove(&ProveRequest::new("0.28".parse()?), unwatched)?;
//! assert_eq!(proof.pattern().unwrap().to_string(), "53/16/1");
//! let request = ask::CheckRequest::new(proof.certificate().unwrap());
//! assert!(matches!(ask::check(&request, unwatched)?, ask::Checked::True(_)));
//! # Ok::<(), saltus::Error>(())
//! ```

mod check;
mod classify;
mod find;
mod misere;
mod own;
mod prove;
mod solve;
mod stats;
mod values;

use std::ops::ControlFlow;

pub use crate::census::{MAX_HEAP, OnProgress};
pub use crate::misere::{Genus, Growth, Limit};
pub use crate::proof::Checked;
pub use crate::study::solve::{Move, Solution};
pub use crate::study::stats::Stats;
pub use check::{Certificate, CheckRequest, check};
pub use classify::{Automaton, ClassifyRequest, classify};
pub use find::{FindRequest, Match, Matches, find};
pub use misere::{
    Misere, MisereCensusRequest, MisereMethod, MisereRequest, MisereRow, MisereSolution, MisereStatus, misere,
    misere_census, solve_misere,
};
pub use own::{OwnGame, Rule};
pub use prove::{Proof, ProveRequest, prove};
pub use solve::{SolveRequest, solve};
pub use stats::{StatsRequest, stats};
pub use values::{ValuesRequest, values};

/// The progress function of a caller who wants no reports, and never stops a run.
pub fn unwatched(_: crate::Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}
