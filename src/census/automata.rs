//! When the driver looks for an automaton, and how hard.
//!
//! Each try starts afresh from a fixed window, and the first proof counts. So stages, classes and checkpoints cannot
//! change what is found.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use super::decide::mismatch;
use super::{Aim, Job};
use crate::engine::{Method, Monitor};
use crate::game::Rules;
use crate::proof::automaton::{Clue, Decision, Mistake, discover};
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

/// For each game, the last window tried, and the most telling answer so far.
type Tried = HashMap<Game, (usize, Option<Decision>)>;

/// What each window of one sequence offers, by the lenient test or by the strict one.
type Clues = HashMap<(usize, bool), Option<Clue>>;

/// Makes each try once.
pub(super) struct Trier<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    tried: Mutex<Tried>,
}

impl<'a> Trier<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor) -> Self {
        Trier { job, monitor, tried: Mutex::default() }
    }

    /// For each of `games`, which share `values`: the first proof from a window that those fill, or else the last
    /// refutation. `None` if nothing was worth a try.
    pub fn decide(&self, games: &[Game], values: &Values) -> Result<Vec<Option<Decision>>> {
        let budget = self.job.budget.filter(|_| self.job.automata != Automata::Never);
        let mut clues = Clues::new();
        games.iter().map(|game| budget.map_or(Ok(None), |budget| self.one(game, values, budget, &mut clues))).collect()
    }

    fn one(&self, game: &Game, values: &Values, budget: Budget, clues: &mut Clues) -> Result<Option<Decision>> {
        let (mut last, mut best) = self.tried().get(game).cloned().unwrap_or_default();
        for window in self.windows(game).take_while(|&window| window < values.len()) {
            if window <= last || matches!(best, Some(Decision::Automatic(_) | Decision::Periodic(_))) {
                continue;
            }
            last = window;
            let is_last = self.windows(game).last() == Some(window);
            let thorough = is_last && self.job.automata == Automata::Thoroughly;
            let lenient = is_last && self.job.aim == Aim::Findings;
            let start = || values.iter().take(window + 1).collect();
            let Some(clue) = clues.entry((window, lenient)).or_insert_with(|| Clue::of(&start(), lenient)) else {
                continue;
            };
            let steps = if thorough { budget.0 } else { self.steps(game, window).min(budget.0) };
            best = match discover(game, clue, steps, &|| !self.monitor.is_cancelled())? {
                Decision::Undecided(cause) if thorough => {
                    Some(Decision::Undecided(format!("{cause}; {}", clue.complexity())))
                }
                Decision::Undecided(_) => best,
                decision => Some(decision),
            };
        }
        self.tried().insert(game.clone(), (last, best.clone()));
        let Some(best) = best else { return Ok(None) };
        // The checker trusts no value, so a difference shows that these are wrong.
        let is_right = match &best {
            Decision::Automatic(automatic) => values.iter().zip(automatic.values(0)).all(|(a, b)| u64::from(a) == b),
            Decision::Periodic(proved) => {
                (0..).zip(values.iter()).all(|(heap, a)| proved.value(heap) == Some(a.into()))
            }
            &Decision::Refuted(Mistake::At { heap, actual }) => {
                heap >= values.len() as u128 || actual == values.at(heap as usize).into()
            }
            _ => true,
        };
        if is_right { Ok(Some(best)) } else { Err(mismatch(game)) }
    }

    fn windows(&self, game: &Game) -> impl Iterator<Item = usize> + use<> {
        let (rules, heaps) = (Rules::of(game), self.job.heaps);
        let last = heaps.min(if Method::of(game).has_few_options() { LONGEST_OCTAL_WINDOW } else { LONGEST_WINDOW });
        let earlier = std::iter::successors(Some(FIRST_WINDOW), |window| Some(4 * window))
            .take_while(move |&window| window <= last / 2);
        // Where only values are wanted, a proof at the end saves nothing.
        let is_of_use = self.job.aim != Aim::Values || last < heaps;
        let is_covered = rules.is_finite();
        earlier.chain(is_of_use.then_some(last)).filter(move |_| is_covered)
    }

    fn steps(&self, game: &Game, window: usize) -> u64 {
        let least = match self.job.aim {
            Aim::Rows => STEPS_IN_CENSUS,
            Aim::Findings => STEPS_FOR_FEW,
            Aim::Values => STEPS_FOR_FEW.min(Budget::to_reach(game, self.job.heaps as u64).0 / 8),
        };
        Budget::to_reach(game, window as u64).0.saturating_mul(2).max(least)
    }

    fn tried(&self) -> MutexGuard<'_, Tried> {
        self.tried.lock().expect("nothing panics under this lock")
    }
}
