//! The one error type of the crate.

use std::io;

/// Why a call gave no result. The message names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A code, count, file or option that cannot be used. No long work was started.
    #[error("{0}")]
    Input(String),
    /// A computation that started and could not finish, such as one whose GPU was lost.
    #[error("{0}")]
    Failed(String),
    /// Reading or writing failed.
    #[error("{action}: {source}")]
    #[non_exhaustive]
    Io {
        /// What was being done, such as "cannot write census.csv".
        action: String,
        /// The operating system's reason.
        source: io::Error,
    },
    /// A value was not found in the time or the memory allowed. The message says how far the search got.
    #[error("{0}")]
    Undecided(String),
    /// The caller asked to stop.
    #[error("interrupted")]
    Cancelled,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl From<io::Error> for Error {
    fn from(source: io::Error) -> Self {
        Error::Io { action: "cannot write the output".into(), source }
    }
}

impl From<csv::Error> for Error {
    fn from(error: csv::Error) -> Self {
        let message = error.to_string();
        match error.into_kind() {
            // Unwrapped, so that a closed pipe is still recognised.
            csv::ErrorKind::Io(source) => source.into(),
            _ => Error::Failed(message),
        }
    }
}
