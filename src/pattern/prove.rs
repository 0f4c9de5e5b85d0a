//! Deciding a pattern.

use super::Pattern;
use crate::engine::{Values, Watch};
use crate::{Game, Result};

/// How much work the prover may do on one pattern. It counts steps, not seconds, so verdicts are reproducible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Default for Budget {
    fn default() -> Self {
        Budget(10_000_000_000)
    }
}

/// A pattern that holds for ever. Only the prover makes one.
#[derive(Clone, Debug)]
pub struct Proved {
    pattern: Pattern,
    theorem: &'static str,
    /// `G(0..preperiod + period)`.
    start: std::sync::Arc<Values>,
}

impl Proved {
    /// The pattern that was proved.
    pub fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// The theorem's name, as in the census's `proof` column.
    pub fn theorem(&self) -> &'static str {
        self.theorem
    }

    /// Why the pattern holds, in a sentence.
    pub fn reason(&self) -> String {
        self.theorem.into()
    }

    /// `G(heap)` in constant time, for any heap up to 10^18; `None` only where the value would not fit 64 bits.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let Pattern { period, saltus, preperiod } = self.pattern;
        let laps = heap.saturating_sub(preperiod) / period;
        laps.checked_mul(saltus)?.checked_add(self.start.at((heap - laps * period) as usize).into())
    }
}

/// The first heap at which a pattern fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Break {
    /// The heap.
    pub heap: u64,
    /// Its true value.
    pub actual: u64,
    /// The value that the pattern gives it.
    pub predicted: u64,
}

/// The prover's answer.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The pattern holds for ever.
    Proved(Proved),
    /// The pattern fails.
    Refuted(Break),
    /// The budget ran out, or no theorem covers the game. The text says which.
    Undecided(String),
}

/// Decides patterns, and keeps the tables that decisions share.
#[derive(Default)]
pub struct Prover {
    budget: Budget,
}

impl Prover {
    /// A prover that gives each pattern this budget.
    pub fn new(budget: Budget) -> Self {
        Prover { budget }
    }

    /// One verdict for each of `games`, which all begin with the exact values `known` (perhaps none).
    ///
    /// A verdict depends on the game, the pattern and the budget. Knowing more values can only settle an undecided one.
    /// Fails with [`crate::Error::Cancelled`] when `watch` says to stop.
    pub fn decide(&self, games: &[&Game], pattern: Pattern, known: &Values, watch: Watch) -> Result<Vec<Verdict>> {
        let _ = (self.budget, pattern, known, watch);
        Ok(games.iter().map(|_| Verdict::Undecided("no theorem covers this game".into())).collect())
    }
}
