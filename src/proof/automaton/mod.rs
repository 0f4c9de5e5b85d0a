//! Deciding an automaton, and finding one. `docs/automaton-theorem.md` states and proves the theorems.
//!
//! An automaton reads the bits of a heap and of a value side by side, and says whether the value is that heap's. One
//! that accepts only equal bits says that `G(n) = n`. The claim is true if every heap obeys the mex rule under it.
//! Three parts can be read side by side too, with the carry of their sum, so the moves of all heaps fall into finitely
//! many kinds. `search` lists those kinds, and tests the mex rule once for each.

mod bitmap;
mod checker;
mod column;
mod discover;
mod formula;
mod meter;
mod options;
mod period;
mod pieces;
mod profile;
mod search;
mod splits;
mod terms;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use checker::decide;
pub use discover::{RegularWindow, discover};
pub use formula::{Case, Fault, Formula, Notation};

use super::chained::Chained;
use crate::Proved;
use crate::pattern::automaton::Automaton;

/// The name of the theorem, as in the census's `proof` column.
pub const THEOREM: &str = "automaton";

/// The checker's answer about an automaton.
#[derive(Clone, Debug)]
pub enum Decision {
    /// It is right, and its sequence has no pattern.
    Automatic(Automatic),
    /// It is right, and its sequence has this least pattern.
    Periodic(Proved),
    /// It is wrong.
    Refuted(Mistake),
    /// The cause says why there is no answer.
    Undecided(String),
}

/// Where an automaton first fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// It does not give this heap exactly its true value.
    At {
        /// The heap.
        heap: u128,
        /// Its true value.
        actual: u128,
    },
    /// The heap is one of these.
    Within(RangeInclusive<u128>),
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Mistake::At { heap, actual } => write!(f, "first fails at heap {heap}, whose value is {actual}"),
            Mistake::Within(heaps) => write!(f, "first fails at a heap from {} to {}", heaps.start(), heaps.end()),
        }
    }
}

/// An automaton that gives every value of a game. Only the checker makes one.
#[derive(Clone, Debug)]
pub struct ProvedAutomaton {
    automaton: Arc<Automaton>,
    types: usize,
    last_heap: u128,
}

impl ProvedAutomaton {
    /// The automaton.
    pub fn automaton(&self) -> &Automaton {
        &self.automaton
    }

    /// Agreement with the game up to this heap implies it for ever.
    pub fn last_heap(&self) -> u128 {
        self.last_heap
    }

    /// Why it is right, in sentences.
    pub fn reason(&self) -> String {
        format!(
            "{} gives every value: the mex rule at every heap reduces to {} types, and the automaton obeys it in each. \
             Agreement up to heap {} implies it for ever.",
            self.automaton.description().replacen('a', "A", 1),
            self.types,
            self.last_heap
        )
    }
}

/// A proof that an automaton gives a game's values, and that they have no period, with or without a saltus.
#[derive(Clone, Debug)]
pub struct Automatic {
    proof: ProvedAutomaton,
    formula: Option<Arc<Formula>>,
    twisted: Option<Chained>,
}

impl Automatic {
    /// The proof of the automaton.
    pub fn proof(&self) -> &ProvedAutomaton {
        &self.proof
    }

    /// The automaton.
    pub fn automaton(&self) -> &Automaton {
        &self.proof.automaton
    }

    /// The sequence in closed form, if it has one of the kinds that saltus knows.
    pub fn formula(&self) -> Option<&Formula> {
        self.formula.as_deref()
    }

    /// Keeps `form`, which is of the same game, as the closed form of a sequence that has no formula.
    pub fn with_twisted_form(self, form: &Chained) -> Automatic {
        Automatic { twisted: (self.formula.is_none() && form.has_ended()).then(|| form.clone()), ..self }
    }

    /// The sequence as a twisted period, if that is its only closed form.
    pub fn twisted_form(&self) -> Option<&Chained> {
        self.twisted.as_ref()
    }

    /// The lines of its formula, or else of its twisted form.
    pub fn clauses(&self) -> Option<Vec<String>> {
        self.formula().map(Formula::clauses).or_else(|| self.twisted_form().map(Chained::clauses))
    }

    /// `G(heap)`, for any heap up to 10^18; `None` only where the value would not fit 64 bits.
    pub fn value(&self, heap: u64) -> Option<u64> {
        self.automaton().value(heap.into())?.try_into().ok()
    }

    /// The values from `heap` on, for as long as they fit 64 bits.
    pub fn values(&self, heap: u64) -> impl Iterator<Item = u64> + '_ {
        self.automaton().values(heap.into()).map_while(|value| value?.try_into().ok())
    }

    /// The sequence on one line: its formula where that is short.
    pub fn summary(&self) -> String {
        let closed = self.formula().map(Formula::summary).or_else(|| self.twisted_form().map(Chained::summary));
        closed.unwrap_or_else(|| format!("given by {}", self.automaton().description()))
    }
}
