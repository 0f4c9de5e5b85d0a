//! When the driver looks for a chain, and when a chain ends the computing.
//!
//! Each try starts afresh from one window, and the first that follows a chain counts. So stages, classes and checkpoints
//! cannot change what is found.

use super::decide::Provenance;
use super::memo::Memo;
use super::saved::{mismatch, recompute};
use super::stages::SECOND_LOOK;
use super::{Aim, DEFAULT_HEAPS, Job};
use crate::engine::{Class, Method, Monitor};
use crate::proof::chained::{Decision, Guess, discover};
use crate::{Error, Game, Result, Values};

/// The second and last window, for the forms that have a long irregular start. Every class is computed this far before
/// it can be refused as too large.
const LONGEST_WINDOW: usize = SECOND_LOOK;

/// Computing this many heaps takes no longer than following a chain may.
const QUICK_WINDOW: usize = 1 << 16;

/// Makes each try once.
pub(super) struct ChainSearch<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    /// For each game with a guess, the last window tried and what came of it.
    tried: Memo<(usize, Option<Decision>)>,
}

impl<'a> ChainSearch<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor) -> Self {
        ChainSearch { job, monitor, tried: Memo::new() }
    }

    /// For each of `games`, which share `values`, the decision from the first window that gives one.
    pub fn decide(&self, games: &[Game], values: &Values, provenance: Provenance) -> Result<Vec<Option<Decision>>> {
        let mut decisions = vec![None; games.len()];
        if !games.iter().any(|game| Method::of(game) == Method::ThreeHeap) {
            return Ok(decisions);
        }
        for window in self.windows().filter(|&window| window < values.len()) {
            let start: Values = values.iter().take(window + 1).collect();
            let Some(guess) = Guess::of(&start) else { continue };
            for (game, decision) in games.iter().zip(&mut decisions).filter(|(_, decision)| decision.is_none()) {
                *decision = self.one(game, &start, &guess, provenance)?;
            }
        }
        for (game, decision) in games.iter().zip(&decisions) {
            if decision.as_ref().is_some_and(|decision| !values.follow(|heap| decision.chain().value(heap))) {
                return Err(mismatch(game));
            }
        }
        Ok(decisions)
    }

    /// Whether `class` is to be computed no further, now that this is known of one of its games.
    pub fn spares_computing(&self, decision: &Decision, class: &Class) -> bool {
        // A finding waits for the automata of the first windows, and an early pattern for a plainer theorem.
        let has_waited = self.job.heaps > QUICK_WINDOW && class.reaches(LONGEST_WINDOW);
        !self.job.aim.wants_findings()
            || match decision {
                Decision::Chained(_) => has_waited,
                Decision::Periodic(proved) => has_waited && proved.pattern().preperiod > LONGEST_WINDOW as u64,
                Decision::Followed(_) => has_waited && self.job.aim == Aim::Classify && self.job.budget.is_some(),
            }
    }

    fn one(&self, game: &Game, start: &Values, guess: &Guess, provenance: Provenance) -> Result<Option<Decision>> {
        if let Some((_, decision)) = self.tried.get(game).filter(|(last, _)| start.len() <= *last) {
            return Ok(decision);
        }
        if self.monitor.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let mut decision = discover(game, guess);
        if decision.is_some() && provenance == Provenance::Elsewhere {
            recompute(game, start, &|| !self.monitor.is_cancelled())?;
        }
        if self.job.budget.is_none() {
            decision = decision.map(|decision| Decision::Followed(decision.chain().clone()));
        }
        self.tried.set(game, (start.len(), decision.clone()));
        Ok(decision)
    }

    fn windows(&self) -> impl Iterator<Item = usize> + use<> {
        let Job { aim, heaps, budget, .. } = *self.job;
        let is_of_use = match aim {
            // Even with no proofs, `classify` lists the links.
            Aim::Classify => true,
            Aim::Values | Aim::Search => budget.is_some() && heaps > QUICK_WINDOW,
            Aim::Census { .. } | Aim::Prove | Aim::Stats | Aim::Decide(_) => budget.is_some() && aim.tries_automata(),
        };
        let second = (heaps > DEFAULT_HEAPS).then_some(heaps.min(LONGEST_WINDOW));
        [heaps.min(DEFAULT_HEAPS)].into_iter().chain(second).filter(move |_| is_of_use)
    }
}
