//! The prover's answers.

use std::sync::Arc;

use super::automaton::{self, ProvedAutomaton};
use super::chained::{CHAIN_END_THEOREM, Chain, Chained};
use super::theorem::PatternTheorem;
use crate::{Pattern, Values};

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

/// A theorem whose conditions were checked, with the figures that show how.
#[derive(Clone, Debug)]
pub(super) enum Theorem {
    ExactPeriod { last_heap: u64 },
    CarryTypes { types: usize, height: i128, last_heap: u128 },
    NoSplit { last_heap: u64 },
    Automaton(ProvedAutomaton),
    ChainEnd(Chained),
}

/// A pattern that holds for ever. Only the prover makes one.
#[derive(Clone, Debug)]
pub struct Proved {
    pub(super) pattern: Pattern,
    pub(super) theorem: Theorem,
    /// `G(0..preperiod + period)`. It may be empty where a chain gives the values, as that can end at any heap.
    pub(super) start: Arc<Values>,
}

impl Proved {
    /// The pattern that was proved.
    pub fn pattern(&self) -> Pattern {
        self.pattern
    }

    /// Whether both have one pattern and agree to the end of its first period, and so at every heap.
    pub(crate) fn matches(&self, other: &Proved) -> bool {
        let Pattern { period, preperiod, .. } = self.pattern;
        let has_same_chain = self.chain().is_some() && self.chain() == other.chain();
        self.pattern == other.pattern
            && (has_same_chain || (0..preperiod + period).all(|heap| self.value(heap) == other.value(heap)))
    }

    /// The chain of exceptions whose end leaves the pattern, if that is how it was proved.
    pub(crate) fn chain(&self) -> Option<&Arc<Chain>> {
        if let Theorem::ChainEnd(chained) = &self.theorem { Some(chained.chain()) } else { None }
    }

    /// The theorem's name, as in the census's `proof` column.
    pub fn theorem(&self) -> &'static str {
        match self.theorem {
            Theorem::ExactPeriod { .. } => PatternTheorem::ExactPeriod.name(),
            Theorem::CarryTypes { .. } => PatternTheorem::CarryTypes.name(),
            Theorem::NoSplit { .. } => PatternTheorem::NoSplit.name(),
            Theorem::Automaton(_) => automaton::THEOREM,
            Theorem::ChainEnd(_) => CHAIN_END_THEOREM,
        }
    }

    /// The theorem's bound: agreement with the game up to this heap implies it for ever.
    pub fn last_heap(&self) -> u128 {
        match &self.theorem {
            Theorem::ExactPeriod { last_heap } | Theorem::NoSplit { last_heap } => (*last_heap).into(),
            Theorem::CarryTypes { last_heap, .. } => *last_heap,
            Theorem::Automaton(proof) => proof.last_heap(),
            Theorem::ChainEnd(chained) => chained.last_heap().into(),
        }
    }

    /// Why the pattern holds, in a sentence or two.
    pub fn reason(&self) -> String {
        match &self.theorem {
            Theorem::ExactPeriod { last_heap } => format!(
                "The period holds up to heap {last_heap}, and past that heap every move has a counterpart of equal \
                 value in an earlier repetition."
            ),
            Theorem::CarryTypes { types, height, last_heap } => format!(
                "With values cut into blocks of {height}, the mex rule at every heap reduces to {types} types of \
                 carry, and the pattern obeys it in each. Agreement up to heap {last_heap} implies it for ever."
            ),
            Theorem::NoSplit { last_heap } => format!(
                "No move splits a heap, so the options of a large heap follow from those of an earlier repetition. \
                 Agreement up to heap {last_heap} implies the pattern for ever."
            ),
            Theorem::Automaton(proof) => proof.reason(),
            Theorem::ChainEnd(chained) => chained.reason(),
        }
    }

    /// `G(heap)` in constant time, for any heap up to 10^18; `None` only where the value would not fit 64 bits.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let Some(chain) = self.chain() else { return self.pattern.value(&self.start, heap) };
        let Pattern { period, saltus, preperiod } = self.pattern;
        let laps = heap.saturating_sub(preperiod) / period;
        laps.checked_mul(saltus)?.checked_add(chain.value(heap - laps * period)?)
    }

    /// Whether these are the first values of the game.
    pub(crate) fn gives(&self, values: &Values) -> bool {
        values.follow(|heap| self.value(heap))
    }
}
