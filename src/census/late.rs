//! The search for a period that begins far past the window.
//!
//! `0.7f8` keeps the rule 17/16 but for a few breaks in each doubling of the heaps. Some of them shift its phase, so its
//! chain cannot be followed. Such a game is simply computed on for as long as its breaks stay few, in case they end.
//! The search starts from heap 0 and ignores the job's window, so every job that makes it gets the same answer.

use super::memo::Memo;
use super::saved::mismatch;
use super::stages::SECOND_LOOK;
use super::{DEFAULT_HEAPS, Job};
use crate::engine::{Method, Monitor, Together};
use crate::pattern::{detect, detect_late, near};
use crate::proof::Prover;
use crate::{Error, Game, Proved, Result, Values, Verdict};

/// No budget takes the search further, since its tables are outside the memory plan.
const LONGEST_WINDOW: usize = 1 << 18;

/// The most heaps of a window's second half that may break its nearest rule. One shift of phase makes about 20.
const MOST_BREAKS: f64 = 48.0;

/// Makes the search once for each game.
pub(super) struct LateSearch<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    tried: Memo<Option<Proved>>,
}

impl<'a> LateSearch<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor) -> Self {
        LateSearch { job, monitor, tried: Memo::new() }
    }

    /// For each of `games`, which share `values`, its late period if `prover` proves one.
    pub fn decide(&self, games: &[&Game], values: &Values, prover: &Prover) -> Result<Vec<Option<Proved>>> {
        let is_covered = |game: &Game| Method::of(game) == Method::ThreeHeap;
        // A long job makes the search before it can be refused as too large, and a short one at its end.
        let is_due = values.len() > if self.job.heaps > LONGEST_WINDOW { SECOND_LOOK } else { self.job.heaps };
        let is_promising = is_due
            && games.iter().any(|game| is_covered(game))
            && values.len() > DEFAULT_HEAPS
            && has_few_breaks(&values.part(0..DEFAULT_HEAPS + 1));
        let mut together = Together::new(games);
        let decide = |&game: &&Game| {
            if !is_promising || !is_covered(game) {
                return Ok(None);
            }
            let proved = self.tried.get(game).map_or_else(|| self.search(game, &mut together, prover), Ok)?;
            self.tried.set(game, proved.clone());
            if proved.as_ref().is_none_or(|proved| proved.gives(values)) { Ok(proved) } else { Err(mismatch(game)) }
        };
        games.iter().map(decide).collect()
    }

    fn search(&self, game: &Game, together: &mut Together, prover: &Prover) -> Result<Option<Proved>> {
        let watch = |_| !self.monitor.is_cancelled();
        let last = self.job.budget.map_or(0, |budget| budget.reach(game) as usize).min(LONGEST_WINDOW);
        let mut values = Values::default();
        let mut window = DEFAULT_HEAPS;
        while window < last {
            window = (2 * window).min(last);
            together.extend(game, &mut values, window, &watch)?;
            if values.len() <= window {
                return Err(Error::Cancelled);
            }
            // A pattern that starts later than halfway can wait for the next window, if there is one.
            let shown = if window == last { detect_late(&values) } else { detect(&values, usize::MAX) };
            if let Some(pattern) = shown {
                match prover.decide(&[game], pattern, &values, &watch)?.remove(0) {
                    Verdict::Proved(proved) => return Ok(Some(proved)),
                    Verdict::Refuted(at) if at.heap < last as u64 => {}
                    _ => break,
                }
            }
            if !has_few_breaks(&values) {
                break;
            }
        }
        Ok(None)
    }
}

fn has_few_breaks(values: &Values) -> bool {
    near(values).is_some_and(|rule| rule.share() * (values.len() / 2) as f64 <= MOST_BREAKS)
}
