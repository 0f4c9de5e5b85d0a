//! When the driver looks for an automaton, and how hard.
//!
//! Each try starts afresh from a fixed window, and the first proof counts. So stages, classes and checkpoints cannot
//! change what is found.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use super::decide::mismatch;
use super::{Aim, Job};
use crate::engine::Monitor;
use crate::game::Rules;
use crate::proof::automaton::{Decision, Effort, discover};
use crate::{Budget, Game, Result, Values};

/// The first window. Each of the next is four times as long, and the last is the job's own.
const FIRST_WINDOW: usize = 1024;

/// Past these, for games that split a heap in three and for the others, the values only add to the cost.
const LONGEST_WINDOW: usize = 1 << 22;
const LONGEST_OCTAL_WINDOW: usize = 1 << 16;

/// A try may take twice the steps that its window is charged, and at least these: in a census, and for a few games.
const STEPS_IN_CENSUS: u64 = 20_000_000;
const STEPS_FOR_FEW: u64 = 1_000_000_000;

/// Whether a job looks for automata where it proves no pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Automata {
    /// No finding is automatic.
    Never,
    /// At a cost in proportion to that of the values.
    Sparingly,
    /// The same, and then with the whole budget on the whole window.
    Thoroughly,
}

/// Makes each try once.
pub(super) struct Trier<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    /// For each game, the last window tried, and the most telling answer so far.
    tried: Mutex<HashMap<Game, (usize, Decision)>>,
}

impl<'a> Trier<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor) -> Self {
        Trier { job, monitor, tried: Mutex::default() }
    }

    /// The first proof from a window that `values` fill, or else the last refutation. `None` if nothing was tried.
    pub fn decide(&self, game: &Game, values: &Values) -> Result<Option<Decision>> {
        let Some(budget) = self.job.budget.filter(|_| self.job.automata != Automata::Never) else { return Ok(None) };
        let mut tried = self.tried().get(game).cloned();
        for window in self.windows(game).take_while(|&window| window < values.len()) {
            match &tried {
                Some((_, Decision::Automatic(_) | Decision::Periodic(_))) => break,
                Some((last, _)) if window <= *last => continue,
                _ => {}
            }
            let (start, effort) = (values.iter().take(window + 1).collect(), self.effort(game, window, budget));
            tried = Some(match (discover(game, &start, effort, &|| !self.monitor.is_cancelled())?, tried) {
                (Decision::Undecided(_), Some((_, refuted @ Decision::Refuted(_)))) => (window, refuted),
                (decision, _) => (window, decision),
            });
        }
        let Some(tried) = tried else { return Ok(None) };
        // The checker trusts no value, so a difference shows that these are wrong.
        let is_right = match &tried.1 {
            Decision::Automatic(automatic) => values.iter().zip(automatic.values(0)).all(|(a, b)| u64::from(a) == b),
            Decision::Periodic(proved) => {
                (0..).zip(values.iter()).all(|(heap, a)| proved.value(heap) == Some(a.into()))
            }
            _ => true,
        };
        self.tried().insert(game.clone(), tried.clone());
        if is_right { Ok(Some(tried.1)) } else { Err(mismatch(game)) }
    }

    fn windows(&self, game: &Game) -> impl Iterator<Item = usize> + use<> {
        let (rules, heaps) = (Rules::of(game), self.job.heaps);
        let last = heaps.min(if rules.most_parts() == 3 { LONGEST_WINDOW } else { LONGEST_OCTAL_WINDOW });
        let earlier = std::iter::successors(Some(FIRST_WINDOW), |window| Some(4 * window))
            .take_while(move |&window| window <= last / 2);
        // Where only values are wanted, a proof at the end saves nothing.
        let is_of_use = self.job.aim != Aim::Values || last < heaps;
        let is_covered = rules.is_finite();
        earlier.chain(is_of_use.then_some(last)).filter(move |_| is_covered)
    }

    fn effort(&self, game: &Game, window: usize, budget: Budget) -> Effort {
        let thorough = self.job.automata == Automata::Thoroughly && self.windows(game).last() == Some(window);
        let least = match self.job.aim {
            _ if thorough => budget.0,
            Aim::Rows => STEPS_IN_CENSUS,
            Aim::Findings => STEPS_FOR_FEW,
            Aim::Values => STEPS_FOR_FEW.min(Budget::to_reach(game, self.job.heaps as u64).0 / 8),
        };
        Effort { steps: Budget::to_reach(game, window as u64).0.saturating_mul(2).max(least).min(budget.0), thorough }
    }

    fn tried(&self) -> MutexGuard<'_, HashMap<Game, (usize, Decision)>> {
        self.tried.lock().expect("nothing panics under this lock")
    }
}
