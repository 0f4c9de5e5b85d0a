//! Finding patterns in a window of values, and deciding them.

mod detect;
mod prove;

use std::fmt;

pub use detect::detect;
pub use prove::{Break, Budget, Proved, Prover, Verdict};

/// The claim that `G(n + period) = G(n) + saltus` for every `n >= preperiod`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    /// How many heaps one repetition takes.
    pub period: u64,
    /// What each repetition adds; 0 for an exact period.
    pub saltus: u64,
    /// The first heap from which the claim holds.
    pub preperiod: u64,
}

/// `period/saltus/preperiod`.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.period, self.saltus, self.preperiod)
    }
}
