//! Sprague–Grundy values, periods and proofs for take-and-break games.
//!
//! Parse a [`Game`], then give one or thousands of them to a [`Census`], which computes their values, finds their
//! patterns and decides them. The module [`ask`] has a function for each other question: values, classes, proofs,
//! winning moves, statistics and certificates.
//!
//! ```
//! use saltus::{Census, Game};
//!
//! let kayles: Game = "0.77".parse()?;
//! let outcome = Census::new([kayles.clone()]).heaps(200).run()?;
//!
//! let values = outcome.values(&kayles).unwrap();
//! assert_eq!(values.to_vec()[..8], [0, 1, 2, 3, 1, 4, 3, 2]);
//!
//! let row = outcome.row(&kayles).unwrap();
//! assert_eq!((row.class(), row.status()), ("periodic", "proved"));
//!
//! let proved = outcome.proved(&kayles).unwrap();
//! assert_eq!(proved.pattern().to_string(), "12/0/71");
//! assert_eq!(proved.value(10u64.pow(18)), Some(1));
//! # Ok::<(), saltus::Error>(())
//! ```
//!
//! The library never prints or exits. The default feature `gpu` adds the compute-shader back end, and wgpu with it.

pub mod ask;
mod census;
mod engine;
mod error;
mod game;
mod misere;
mod pattern;
mod proof;
mod render;
mod store;
mod study;

pub use census::{Census, Entry, Outcome, Progress, Resources, Saving, Sequence};
pub use engine::{Backend, Values};
pub use error::{Error, Result};
pub use game::{Board, Game};
pub use pattern::{Near, Pattern};
pub use proof::{Break, Budget, Proved, Verdict, prove};
pub use store::row::{GameClass, ProofStatus, Refutation, Row};

#[doc(hidden)]
pub mod internal;
