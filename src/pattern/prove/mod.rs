//! Deciding a pattern. `docs/proofs.md` states and proves the theorems.

mod budget;
mod evidence;
mod exact;
mod shape;
mod verdict;

pub use budget::Budget;
pub use verdict::{Break, Proved, Verdict};

use self::budget::{cost, reach};
use self::evidence::{Evidence, Stop};
use self::shape::Shape;
use self::verdict::Theorem;
use super::Pattern;
use crate::engine::{MAX_HEAPS, Values, Watch};
use crate::{Error, Game, Result};

/// Keeps every predicted value within 64 bits.
const MAX_SALTUS: u64 = 1_000_000_000_000_000_000;

/// Where no proof is within the budget, one step in this many is spent on looking for a break.
const SEARCH_SHARE: u64 = 16;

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
        if pattern.period == 0 {
            return Err(Error::Input("the period must be at least 1".into()));
        }
        if pattern.saltus > MAX_SALTUS {
            return Err(Error::Input(format!("the saltus must be at most {MAX_SALTUS}")));
        }
        let stopped = |stop| match stop {
            Stop::Broken(found) => Ok(Verdict::Refuted(found)),
            Stop::Error(error) => Err(error),
        };
        match Evidence::new(pattern, known) {
            Ok(shared) => games
                .iter()
                .map(|game| self.decide_one(game, pattern, shared.clone(), watch).or_else(stopped))
                .collect(),
            Err(stop) => Ok(vec![stopped(stop)?; games.len()]),
        }
    }

    fn decide_one(&self, game: &Game, pattern: Pattern, mut evidence: Evidence, watch: Watch) -> Result<Verdict, Stop> {
        let cause = match Shape::of(game).filter(|_| pattern.saltus == 0) {
            None => "no theorem covers this game".into(),
            Some(shape) => {
                let last_heap = exact::last_heap(shape, pattern);
                if evidence.covers(last_heap) || last_heap <= reach(game, self.budget.0) {
                    evidence.extend(game, last_heap, watch)?;
                    let theorem = Theorem::ExactPeriod { last_heap };
                    return Ok(Verdict::Proved(Proved { pattern, theorem, start: evidence.start() }));
                }
                if last_heap > MAX_HEAPS as u64 {
                    format!("a proof needs more than the limit of {MAX_HEAPS} heaps")
                } else {
                    format!("a proof needs a budget of {}", cost(game, last_heap))
                }
            }
        };
        let searched = reach(game, self.budget.0 / SEARCH_SHARE);
        if evidence.first_claim() <= searched {
            evidence.extend(game, searched, watch)?;
        }
        Ok(Verdict::Undecided(cause))
    }
}
