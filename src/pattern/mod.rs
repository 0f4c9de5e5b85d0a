//! Finding patterns in a window of values.

pub mod automaton;
mod band;
mod complexity;
mod detect;
mod near;
mod outcomes;

use std::fmt;

use crate::Values;

pub use band::{Band, band};
pub use complexity::complexity;
pub use detect::{detect, detect_broken, detect_late};
pub use near::{Near, near};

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

impl Pattern {
    /// The value that the pattern gives `heap` when `start` holds `G(0..preperiod + period)`, if it fits.
    pub(crate) fn value(self, start: &Values, heap: u64) -> Option<u64> {
        let laps = heap.saturating_sub(self.preperiod) / self.period;
        laps.checked_mul(self.saltus)?.checked_add(start.at((heap - laps * self.period) as usize).into())
    }
}

/// `period/saltus/preperiod`.
impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.period, self.saltus, self.preperiod)
    }
}
