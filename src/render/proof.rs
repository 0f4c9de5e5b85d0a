//! The answer of `prove`: in sentences, whose first word is `proved`, `refuted` or `undecided`, and as JSON.

use std::fmt;

use serde_json::{Value, json};

use super::finding::refutation;
use super::near::closed_form;
use super::words::{deeper, formula};
use crate::Pattern;
use crate::ask::Proof;
use crate::census::Finding;

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pattern() {
            Some(pattern) => of_pattern(self, pattern, f),
            None => of_game(self, f),
        }
    }
}

fn of_pattern(Proof { game, finding, .. }: &Proof, pattern: Pattern, f: &mut fmt::Formatter) -> fmt::Result {
    match finding {
        Finding::Proved(proved) => {
            write!(f, "proved {pattern} for {game} by the {} theorem. {}", proved.theorem(), proved.reason())
        }
        Finding::SparsePeriod { least, .. } => {
            write!(f, "proved {pattern} for {game} by the sparse-period theorem. ")?;
            match least.pattern {
                own if own == pattern => write!(f, "The period"),
                own => write!(f, "Its least pattern, {own},"),
            }?;
            write!(
                f,
                " holds up to heap {}, and past that heap the moves that decide a value have counterparts in an \
                 earlier repetition.",
                least.last_heap
            )
        }
        Finding::Refuted { at, .. } => write!(
            f,
            "refuted {pattern} for {game}: it first fails at heap {}, whose value is {}, not {}.",
            at.heap, at.actual, at.predicted
        ),
        Finding::Observed { undecided: Some(cause), .. } => write!(f, "undecided {pattern} for {game}: {cause}."),
        _ => write!(f, "undecided {pattern} for {game}: no proof was tried."),
    }
}

fn of_game(Proof { game, heaps, finding, has_slid, .. }: &Proof, f: &mut fmt::Formatter) -> fmt::Result {
    match finding {
        Finding::Automatic(automatic) => write!(
            f,
            "proved {game} automatic, with no period of either kind, by the automaton theorem. {}{}",
            automatic.proof().reason(),
            formula(automatic)
        ),
        Finding::Chained(chained) => write!(
            f,
            "proved {game} chained, with {}, by the {} theorem. {}\n{}",
            chained.periodicity(),
            chained.theorem(),
            chained.reason(),
            closed_form(&chained.clauses())
        ),
        Finding::Refuted { .. } => {
            write!(f, "undecided for {game} at {heaps} heaps: the {}.", finding.note(*heaps as u64))
        }
        Finding::FalseAutomaton(_) | Finding::NoAutomaton(_) => {
            write!(f, "undecided for {game} at {heaps} heaps: {}.", finding.note(*heaps as u64))
        }
        _ if *has_slid => write!(f, "undecided for {game}: a sliding window finds no period by heap {heaps}."),
        _ => write!(
            f,
            "undecided for {game}: heaps 0 to {heaps} show no pattern, and give no automaton within the budget."
        ),
    }?;
    write!(f, "{}", deeper(game, *heaps as u64))
}

/// The answer with its figures and its certificate, as Python gives it.
pub fn json(proof: &Proof) -> Value {
    let verdict = match (proof.theorem(), proof.refutation()) {
        (Some(_), _) => "proved",
        (None, Some(_)) => "refuted",
        (None, None) => "undecided",
    };
    json!({
        "verdict": verdict,
        "period": proof.pattern().map(|pattern| pattern.period),
        "saltus": proof.pattern().map(|pattern| pattern.saltus),
        "preperiod": proof.pattern().map(|pattern| pattern.preperiod),
        "proof": proof.theorem(),
        "refuted": refutation(&proof.finding),
        "text": proof.to_string(),
        "certificate": proof.certificate(),
    })
}
