//! When the driver looks for an automaton, and how hard.
//!
//! Each try starts afresh from one window, and the first proof counts, so stages, classes and checkpoints cannot change
//! what is found. The windows and the effort are the same for a census as for one game. Every longer job tries the
//! default window too, so what that proves stays proved.

use std::collections::HashMap;

use super::memo::Memo;
use super::saved::mismatch;
use super::{Aim, DEFAULT_HEAPS, Job};
use crate::engine::{Method, Monitor};
use crate::game::Rules;
use crate::proof::automaton::{Decision, Mistake, RegularWindow, discover};
use crate::{Budget, Game, Result, Values};

/// The first window after the default one. Each of the next is four times as long, and the last is the job's own.
const SECOND_WINDOW: usize = 4096;

/// Past these windows, for games that split a heap in three and for the others, more values only add to the cost.
const LONGEST_WINDOW: usize = 1 << 22;
const LONGEST_OCTAL_WINDOW: usize = 1 << 16;

/// From this window on, many games look faintly regular, and no known proof comes from one of those. So only `prove`
/// still tries them.
const TELLING_WINDOW: usize = 1 << 14;

/// A try may take twice the steps that its window is charged, and at least these.
const LEAST_STEPS: u64 = 20_000_000;

/// The tries on the default window and on the last one may take these steps, which is about a second.
const KEEN_STEPS: u64 = 1_000_000_000;

/// Where only values are wanted, a try may take one step in so many of those that it would save.
const SHARE_OF_SAVING: u64 = 8;

/// What each window of one sequence offers, to a lenient try or to a strict one.
type Windows = HashMap<(usize, bool), Option<RegularWindow>>;

/// Makes each try once.
pub(super) struct AutomatonSearch<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    /// The last window tried, and the most telling answer so far.
    tried: Memo<(usize, Option<Decision>)>,
}

impl<'a> AutomatonSearch<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor) -> Self {
        AutomatonSearch { job, monitor, tried: Memo::new() }
    }

    /// For each of `games`, which share `values`: the first proof from a window that those fill, or else the last
    /// refutation. `None` if nothing was worth a try.
    pub fn decide(&self, games: &[Game], values: &Values) -> Result<Vec<Option<Decision>>> {
        let budget = self.job.budget.filter(|_| self.job.aim.tries_automata());
        let mut windows = Windows::new();
        games
            .iter()
            .map(|game| budget.map_or(Ok(None), |budget| self.one(game, values, budget, &mut windows)))
            .collect()
    }

    fn one(&self, game: &Game, values: &Values, budget: Budget, windows: &mut Windows) -> Result<Option<Decision>> {
        // A game with few options is cheap to compute and seldom automatic, so its pattern gets every chance first.
        if Method::of(game).has_few_options() && values.len() <= self.job.heaps {
            return Ok(None);
        }
        let (mut last, mut best) = self.tried.get(game).unwrap_or_default();
        for window in self.windows(game).take_while(|&window| window < values.len()) {
            if window <= last || matches!(best, Some(Decision::Automatic(_) | Decision::Periodic(_))) {
                continue;
            }
            last = window;
            let is_last = self.windows(game).last() == Some(window);
            let thorough = is_last && self.job.aim == Aim::Prove;
            let is_keen = is_last || window == DEFAULT_HEAPS;
            let is_lenient = thorough || is_keen && window < TELLING_WINDOW;
            let start = || values.iter().take(window + 1).collect();
            let Some(regular) =
                windows.entry((window, is_lenient)).or_insert_with(|| RegularWindow::of(&start(), is_lenient))
            else {
                continue;
            };
            let steps = if thorough { budget.0 } else { self.steps(game, window, is_keen).min(budget.0) };
            best = match discover(game, regular, steps, &|| !self.monitor.is_cancelled())? {
                Decision::Undecided(cause) if thorough => {
                    Some(Decision::Undecided(format!("{cause}; {}", regular.complexity())))
                }
                Decision::Undecided(_) => best,
                decision => Some(decision),
            };
        }
        self.tried.set(game, (last, best.clone()));
        let Some(best) = best else { return Ok(None) };
        // The checker trusts no value, so a difference shows that these are wrong.
        let is_right = match &best {
            Decision::Automatic(automatic) => values.iter().zip(automatic.values(0)).all(|(a, b)| u64::from(a) == b),
            Decision::Periodic(proved) => proved.gives(values),
            &Decision::Refuted(Mistake::At { heap, actual }) => {
                heap >= values.len() as u128 || actual == values.at(heap as usize).into()
            }
            _ => true,
        };
        if is_right { Ok(Some(best)) } else { Err(mismatch(game)) }
    }

    fn windows(&self, game: &Game) -> impl Iterator<Item = usize> + use<> {
        let heaps = self.job.heaps;
        let last = heaps.min(if Method::of(game).has_few_options() { LONGEST_OCTAL_WINDOW } else { LONGEST_WINDOW });
        let later = std::iter::successors(Some(SECOND_WINDOW), |window| Some(4 * window));
        let earlier = [DEFAULT_HEAPS].into_iter().chain(later).take_while(move |&window| window < last);
        // Where only values are wanted, a proof at the end saves nothing.
        let is_of_use = self.job.aim.wants_findings() || last < heaps;
        let is_covered = Rules::of(game).is_finite();
        earlier.chain(is_of_use.then_some(last)).filter(move |_| is_covered)
    }

    fn steps(&self, game: &Game, window: usize, is_keen: bool) -> u64 {
        let charge = |heaps: usize| Budget::to_reach(game, heaps as u64).0;
        let least = match self.job.aim.wants_findings() {
            true if is_keen => KEEN_STEPS,
            true => LEAST_STEPS,
            false => KEEN_STEPS.min(charge(self.job.heaps) / SHARE_OF_SAVING),
        };
        charge(window).saturating_mul(2).max(least)
    }
}
