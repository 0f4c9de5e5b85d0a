//! When the driver moves a sparse game to a sliding window, and what it finds there.
//!
//! The game goes through the usual stages until its rare heaps seem to have ended. From there a window takes it on.
//! If the window meets a heap that may be rare after all, it widens, or else the stages go on and a wider one is opened.

use super::decide::Provenance;
use super::progress::Tracker;
use super::saved::recompute;
use super::{Aim, Finding, Job};
use crate::engine::two_heap::{Advance, SlidingWindow};
use crate::engine::{MAX_HEAPS, MAX_SLIDING_HEAPS};
use crate::{Error, Game, Result, Values};

/// The rare heaps of most sparse games end within this many, and such a window still fits a processor's cache.
pub(super) const NARROWEST_WINDOW: usize = 1 << 21;

/// A job must be more than this many widths long, or keeping every value costs little more than a window does.
const LEAST_WIDTHS: usize = 8;

/// By this many heaps a game with no sparse space shows it.
const FIRST_LOOK: usize = 1 << 16;

/// The share of rare heaps past which a game is taken to be dense.
const DENSE: f64 = 1.0 / 3.0;

/// A window that is too narrow becomes this many times as wide.
const WIDER: usize = 4;

/// Widening replays the heaps so far. Unless they are this many new widths, keeping them all costs less.
const WIDTHS_WORTH_A_REPLAY: usize = 16;

/// Whether the game's moves and the last heap of `job` allow a window.
pub(super) fn suits(job: &Job) -> bool {
    let is_long = job.narrowest_window.is_some_and(|width| job.heaps > LEAST_WIDTHS * width);
    is_long && matches!(&job.games[..], [game] if SlidingWindow::suits(game))
}

/// Refuses a last heap that `job` cannot reach even in a window.
pub(super) fn check_heaps(job: &Job) -> Result<()> {
    let limit = if job.narrowest_window.is_some() { MAX_SLIDING_HEAPS } else { MAX_HEAPS };
    match job.heaps {
        heaps if heaps > limit => Err(Error::Input(format!("the limit is {limit} heaps, not {heaps}"))),
        heaps if heaps > MAX_HEAPS && !suits(job) => {
            Err(too_far(&job.games[0], "it is neither a finite octal code that splits nor Grundy's game"))
        }
        _ => Ok(()),
    }
}

fn too_far(game: &Game, cause: &str) -> Error {
    Error::Input(format!("the limit is {MAX_HEAPS} heaps for {game}: only a sparse game goes further, and {cause}"))
}

/// What the driver is to do after [`Sliding::advance`].
pub(super) enum Next {
    /// Compute every value, to this heap at most, and then come back.
    Compute(usize),
    /// Save or stop, as the tracker asks, and then come back.
    Pause,
    /// Compute every value to the end, as the game gets no window.
    KeepAll,
    /// The window has reached its last heap or a verdict.
    Finish(Finding),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// No window can go on, and a wider one may yet be opened.
    Waiting,
    Open,
    Finished,
    /// The game gets no window.
    GivenUp,
}

/// The sliding window of a job's one game, and the search for it.
pub(super) struct Sliding<'a> {
    job: &'a Job,
    tracker: &'a Tracker,
    narrowest: usize,
    /// The latest window, which a checkpoint keeps even when it cannot go on.
    pub window: Option<SlidingWindow>,
    state: State,
    /// How many first heaps the next window is to be opened on.
    width: usize,
    /// The heap at which the window next stops for a verdict.
    stage: usize,
}

impl<'a> Sliding<'a> {
    /// For a job that [`suits`], with the window of its checkpoint.
    pub fn new(job: &'a Job, tracker: &'a Tracker, saved: Option<SlidingWindow>) -> Self {
        let narrowest = job.narrowest_window.unwrap_or(NARROWEST_WINDOW);
        // Most false patterns fail as soon as they claim anything.
        let stage = match job.aim {
            Aim::Decide(claim) => {
                let first_claim = claim.preperiod.saturating_add(claim.period).min(job.heaps as u64) as usize;
                job.heaps.min(first_claim.max(LEAST_WIDTHS * narrowest) + narrowest)
            }
            _ => job.heaps,
        };
        let is_open = saved.as_ref().is_some_and(|window| window.width() <= job.heaps);
        let state = if is_open { State::Open } else { State::Waiting };
        Sliding { job, tracker, narrowest, window: saved, state, width: FIRST_LOOK.min(narrowest), stage }
    }

    /// Goes as far as a window can, where the stages have computed `values`.
    pub fn advance(&mut self, values: &Values, provenance: Provenance) -> Result<Next> {
        let game = &self.job.games[0];
        loop {
            match self.state {
                State::Open => match self.slide(provenance)? {
                    Some(next) => return Ok(next),
                    None => continue,
                },
                State::Finished | State::GivenUp => return Ok(Next::KeepAll),
                State::Waiting => {}
            }
            let width = self.width;
            if width > self.job.heaps.min(MAX_HEAPS) {
                return self.give_up(format!("its rare heaps do not end by heap {}", width / 2));
            }
            if values.len() < width {
                return Ok(Next::Compute(width - 1));
            }
            let first = values.part(0..width);
            let rare = SlidingWindow::rare_share(game, &first);
            if rare > DENSE && width >= FIRST_LOOK {
                return self.give_up(format!("{:.0}% of its first {width} heaps are rare", 100.0 * rare));
            }
            if width >= self.narrowest
                && let Some(window) = SlidingWindow::open(game, &first, &|_| self.tracker.go_on().is_ok())?
            {
                self.window = Some(window);
                self.state = State::Open;
            }
            self.width = self.narrowest.max(2 * width);
        }
    }

    fn give_up(&mut self, cause: String) -> Result<Next> {
        // The prover can still decide a given pattern, as far as its budget goes.
        if self.job.heaps > MAX_HEAPS && !matches!(self.job.aim, Aim::Decide(_)) {
            return Err(too_far(&self.job.games[0], &cause));
        }
        self.state = State::GivenUp;
        Ok(Next::KeepAll)
    }

    /// The window, if it gave the job's finding.
    pub fn finished_window(self) -> Option<SlidingWindow> {
        self.window.filter(|_| self.state == State::Finished)
    }

    /// Takes the open window one step on. It gives `None` if the driver has nothing to do before the next step.
    fn slide(&mut self, provenance: Provenance) -> Result<Option<Next>> {
        let Sliding { job, tracker, .. } = *self;
        let window = self.window.as_mut().expect("an open window exists");
        let allowance = job.resources.allowance();
        allowance.allows(window.bytes(window.width(), job.heaps))?;
        let goal = window.proof_needs(self.stage).unwrap_or(self.stage);
        if window.len() > goal {
            let Some(finding) = self.conclude(provenance)? else { return Ok(None) };
            self.state = State::Finished;
            return Ok(Some(Next::Finish(finding)));
        }
        let advance = window.advance(goal, &|heap| tracker.reach(heap) && !tracker.monitor.is_pausing())?;
        if tracker.monitor.is_stopping() {
            return Ok(Some(Next::Pause));
        }
        if advance == Advance::TooNarrow {
            let width = WIDER * window.width();
            if WIDTHS_WORTH_A_REPLAY * width > window.len() || width > MAX_HEAPS {
                self.state = State::Waiting;
                self.width = (window.len() + 1).next_power_of_two();
                return Ok(None);
            }
            allowance.allows(window.bytes(width, job.heaps)).map_err(|shortage| {
                let game = window.game();
                Error::Failed(format!("heap {} of {game} may be rare, and finding out {shortage}", window.len()))
            })?;
            window.widen(width, &|_| tracker.go_on().is_ok())?;
        }
        Ok(None)
    }

    /// The finding of a window that has reached its stage. It gives `None` if a later stage may tell more.
    fn conclude(&mut self, provenance: Provenance) -> Result<Option<Finding>> {
        let window = self.window.as_ref().expect("an open window exists");
        let goes_on = || self.tracker.go_on().is_ok();
        let least = window.period(self.stage, &|_| goes_on())?;
        let finding = match (self.job.aim, least) {
            (Aim::Decide(pattern), _) => match (window.first_break(pattern, least, &|_| goes_on())?, least) {
                (Some(at), _) => Finding::Refuted { pattern, at },
                (None, Some(least)) => Finding::SparsePeriod { pattern, least },
                (None, None) if self.stage < self.job.heaps => {
                    self.stage = self.job.heaps.min(2 * self.stage);
                    return Ok(None);
                }
                (None, None) => {
                    let cause = match window.len() as u64 - 1 {
                        last if last < pattern.preperiod + pattern.period => {
                            format!("it claims nothing up to heap {last}")
                        }
                        last => format!("it holds up to heap {last}, but a proof needs a larger --heaps"),
                    };
                    return Ok(Some(Finding::Observed { pattern, undecided: Some(cause) }));
                }
            },
            (_, Some(least)) => Finding::SparsePeriod { pattern: least.pattern, least },
            (_, None) => return Ok(Some(Finding::Nothing)),
        };
        // Only the processor slides, but the window's first values may have come from a card or a checkpoint.
        if provenance == Provenance::Elsewhere {
            recompute(window.game(), &window.first(), &goes_on)?;
        }
        Ok(Some(finding))
    }
}
