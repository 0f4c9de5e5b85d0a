//! What is known of one game.

use std::sync::Arc;

use crate::proof::automaton::{self, Automatic, Mistake};
use crate::proof::chained::Chained;
use crate::proof::{Certificate, Chain, SparsePeriod};
use crate::{Break, Game, Pattern, Proved, Refutation, Verdict};

/// What the driver found out about a game. Commands only present it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Finding {
    /// A pattern that holds for ever.
    Proved(Proved),
    /// A pattern that a sliding window has proved. It gives no values, and has no certificate.
    SparsePeriod {
        /// The pattern.
        pattern: Pattern,
        /// The game's least pattern, which implies it.
        least: SparsePeriod,
    },
    /// An automaton that gives every value of a sequence with no pattern.
    Automatic(Automatic),
    /// A closed form with a chain of exceptions that holds for ever.
    Chained(Chained),
    /// A chain of exceptions that was followed to heap 10^18. It settles nothing past there.
    Chain(Arc<Chain>),
    /// A pattern that the window shows, and that is neither proved nor refuted.
    Observed {
        /// The pattern.
        pattern: Pattern,
        /// Why the prover could not decide it. `None` if no proof was tried.
        undecided: Option<String>,
    },
    /// A false pattern. Either it fills the window and breaks later, or it held for long and broke inside it.
    Refuted {
        /// The pattern.
        pattern: Pattern,
        /// Where it first fails.
        at: Break,
    },
    /// A pattern that the window shows, with a period above the job's limit. No proof was tried.
    Overlong(Pattern),
    /// The window shows no pattern, and the last automaton learned from it is false.
    FalseAutomaton(Mistake),
    /// The window shows no pattern, and a thorough search for an automaton ended for this cause.
    NoAutomaton(String),
    /// No regularity.
    Nothing,
}

impl Finding {
    /// What the prover's verdict makes of `pattern`.
    pub(super) fn of(pattern: Pattern, verdict: Verdict) -> Finding {
        match verdict {
            Verdict::Proved(proved) => Finding::Proved(proved),
            Verdict::Refuted(at) => Finding::Refuted { pattern, at },
            Verdict::Undecided(cause) => Finding::Observed { pattern, undecided: Some(cause) },
        }
    }

    /// The pattern that stands: proved or observed.
    pub fn pattern(&self) -> Option<Pattern> {
        match self {
            Finding::Proved(proved) => Some(proved.pattern()),
            Finding::SparsePeriod { pattern, .. } | Finding::Observed { pattern, .. } => Some(*pattern),
            _ => None,
        }
    }

    /// The pattern that was found to be false, if any was.
    pub fn refutation(&self) -> Option<Refutation> {
        let Finding::Refuted { pattern, at } = self else { return None };
        Some(Refutation { pattern: *pattern, heap: at.heap })
    }

    /// The proof, if a pattern is proved.
    pub fn proved(&self) -> Option<&Proved> {
        match self {
            Finding::Proved(proved) => Some(proved),
            _ => None,
        }
    }

    /// The proof, if the sequence is automatic.
    pub fn automatic(&self) -> Option<&Automatic> {
        if let Finding::Automatic(automatic) = self { Some(automatic) } else { None }
    }

    /// The proof, if the sequence is chained.
    pub fn chained(&self) -> Option<&Chained> {
        if let Finding::Chained(chained) = self { Some(chained) } else { None }
    }

    /// The chain of a game with no known pattern, if it was followed.
    pub fn chain(&self) -> Option<&Arc<Chain>> {
        match self {
            Finding::Chained(chained) => Some(chained.chain()),
            Finding::Chain(chain) => Some(chain),
            _ => None,
        }
    }

    /// The lines of the closed form of an automatic or chained sequence, if it has one.
    pub fn closed_form(&self) -> Option<Vec<String>> {
        match self {
            Finding::Automatic(automatic) => automatic.clauses(),
            _ => self.chained().map(Chained::clauses),
        }
    }

    /// The name of the theorem, if anything is proved.
    pub fn theorem(&self) -> Option<&'static str> {
        match self {
            Finding::Proved(proved) => Some(proved.theorem()),
            Finding::SparsePeriod { .. } => Some("sparse-period"),
            Finding::Automatic(_) => Some(automaton::THEOREM),
            Finding::Chained(chained) => Some(chained.theorem()),
            _ => None,
        }
    }

    /// The proof as a referee gets it, if anything is proved of `game`.
    pub fn certificate(&self, game: &Game) -> Option<Certificate> {
        match self {
            Finding::Proved(proved) => Some(Certificate::of_pattern(game, proved)),
            Finding::Automatic(automatic) => Some(Certificate::of_automatic(game, automatic)),
            Finding::Chained(chained) => Some(Certificate::of_chained(game, chained)),
            _ => None,
        }
    }

    /// The finding as the `note` of a census row of the window `0..=heaps`.
    pub fn note(&self, heaps: u64) -> String {
        match self {
            Finding::Observed { undecided: Some(cause), .. } => format!("undecided: {cause}"),
            Finding::Refuted { pattern, at } => format!(
                "pattern {pattern} {} but breaks at heap {}: the value is {} and not {}",
                if at.heap > heaps { "fills the window" } else { "holds for long" },
                at.heap,
                at.actual,
                at.predicted
            ),
            Finding::Automatic(automatic) => automatic.summary(),
            Finding::Chained(chained) => chained.summary(),
            Finding::FalseAutomaton(mistake) => format!("the last automaton learned {mistake}"),
            Finding::NoAutomaton(cause) => cause.clone(),
            _ => String::new(),
        }
    }
}
