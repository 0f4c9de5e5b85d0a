//! Following one sparse game far: with all its values until its rare heaps end, and then in a sliding window.

use std::path::PathBuf;

use super::decide::mismatch;
use super::watch::{Gauge, supervise};
use super::{Aim, Allowance, Automata, Finding, Job, Milestone, Progress, Watcher};
use crate::engine::two_heap::{Advance, SlidingWindow};
use crate::engine::{self, MAX_HEAPS, MAX_SLIDING_HEAPS};
use crate::proof::SparsePeriod;
use crate::store::checkpoint::{self, Checkpoint};
use crate::{Error, Game, Pattern, Result, Values};

/// A job this many widths long is not worth a window.
const SHORT: usize = 8;

/// By this many heaps most periods are proved, and a game with no sparse space shows it.
const FIRST_LOOK: usize = 1 << 16;

/// The share of rare heaps past which a game is taken to be dense.
const DENSE: f64 = 1.0 / 3.0;

/// A window that is too narrow becomes this many times as wide.
const WIDER: usize = 4;

/// A [`Job`] of one game, which may go past [`MAX_HEAPS`].
#[derive(Clone, Debug)]
pub struct Slider {
    /// The game, its last heap and its resources.
    pub job: Job,
    /// The checkpoint that its window is saved to.
    pub keep: Option<PathBuf>,
    /// The width of the narrowest window to try, a power of two.
    pub width: usize,
}

/// How a game gets to its last heap.
#[derive(Debug)]
pub enum Course {
    /// It has got there in a window.
    Sliding(Box<Slid>),
    /// This job has yet to take it there, or to a period that has been seen to be proved.
    Whole(Box<Job>),
}

/// A window that has reached its last heap or a proof.
#[derive(Debug)]
pub struct Slid {
    /// From a checkpoint, it may be further on.
    pub window: SlidingWindow,
    /// Found by the last heap, and proved.
    pub period: Option<SparsePeriod>,
}

/// What a window shows of a pattern.
#[derive(Debug)]
pub enum Ruling {
    /// It follows from this one.
    Proved(SparsePeriod),
    /// It is refuted, or undecided.
    Unproved(Finding),
}

/// Where the search for a course ended.
enum Ending {
    Slid(Box<Slid>),
    /// With all its values, it is proved periodic.
    Proved,
    /// Why it gets no window.
    Whole(String),
}

impl Slider {
    /// For the first game of `job`, saving to the job's checkpoint.
    pub fn new(job: Job) -> Slider {
        Slider { keep: job.checkpoint.clone(), job, width: 1 << 21 }
    }

    /// Whether the game's moves and its last heap allow a window.
    pub fn may_slide(&self) -> bool {
        self.job.heaps > SHORT * self.width && SlidingWindow::suits(self.game())
    }

    /// Refuses at once a last heap that the game cannot reach.
    pub fn check(&self) -> Result<()> {
        match self.job.heaps {
            heaps if heaps > MAX_SLIDING_HEAPS => {
                Err(Error::Input(format!("the limit is {MAX_SLIDING_HEAPS} heaps, not {heaps}")))
            }
            heaps if heaps > MAX_HEAPS && !self.may_slide() => {
                Err(self.too_far("it is neither a finite octal code that splits nor Grundy's game"))
            }
            _ => Ok(()),
        }
    }

    /// Slides to the last heap or to a proof, if the game can.
    pub fn run(&self, mut watcher: impl Watcher) -> Result<Course> {
        self.check()?;
        let Job { heaps, open_ended, .. } = self.job;
        let whole =
            Job { heaps: heaps.min(MAX_HEAPS), open_ended: open_ended || heaps > MAX_HEAPS, ..self.job.clone() };
        if !self.may_slide() {
            return Ok(Course::Whole(Box::new(whole)));
        }
        match self.resume(self.saved()?, &mut watcher)? {
            Ending::Slid(slid) => Ok(Course::Sliding(slid)),
            Ending::Whole(cause) if heaps > MAX_HEAPS => Err(self.too_far(&cause)),
            Ending::Whole(_) | Ending::Proved => Ok(Course::Whole(Box::new(whole))),
        }
    }

    /// Decides `pattern` by sliding at most to the last heap. `None` leaves it to the prover.
    pub fn decide(&self, pattern: Pattern, mut watcher: impl Watcher) -> Result<Option<Ruling>> {
        let first_claim = pattern.preperiod.checked_add(pattern.period).filter(|&heap| heap < u64::MAX / 2);
        let Some(first_claim) = first_claim.filter(|_| self.may_slide() && pattern.saltus == 0 && pattern.period > 0)
        else {
            return Ok(None);
        };
        // Most false patterns fail at once.
        let mut stage = first_claim.max((SHORT * self.width) as u64) + self.width as u64;
        let mut window = self.saved()?;
        loop {
            let heaps = stage.min(self.job.heaps as u64) as usize;
            let staged = Slider { job: Job { heaps, ..self.job.clone() }, ..self.clone() };
            let slid = match staged.resume(window.take(), &mut watcher)? {
                Ending::Slid(slid) => slid,
                Ending::Whole(_) if heaps < self.job.heaps => {
                    stage *= 4;
                    continue;
                }
                _ => return Ok(None),
            };
            let broken = supervise(&self.job, &mut watcher, |gauge| {
                slid.window.first_break(pattern, slid.period, &|_| !gauge.monitor.is_cancelled())
            })?;
            let last = slid.window.len() - 1;
            let cause = match (broken, slid.period) {
                (Some(at), _) => {
                    self.confirm(&slid.window, &mut watcher)?;
                    return Ok(Some(Ruling::Unproved(Finding::Refuted { pattern, at })));
                }
                (None, Some(least)) => return Ok(Some(Ruling::Proved(least))),
                (None, None) if heaps < self.job.heaps => {
                    (window, stage) = (Some(slid.window), 2 * stage);
                    continue;
                }
                (None, None) if first_claim > last as u64 => format!("it claims nothing up to heap {last}"),
                (None, None) => format!("it holds up to heap {last}, but a proof needs a larger --heaps"),
            };
            return Ok(Some(Ruling::Unproved(Finding::Observed { pattern, undecided: Some(cause) })));
        }
    }

    fn game(&self) -> &Game {
        &self.job.games[0]
    }

    fn too_far(&self, cause: &str) -> Error {
        Error::Input(format!(
            "the limit is {MAX_HEAPS} heaps for {}: only a sparse game goes further, and {cause}",
            self.game()
        ))
    }

    fn saved(&self) -> Result<Option<SlidingWindow>> {
        match (&self.keep, &self.job.source) {
            (Some(path), _) => Checkpoint::open(path)?.load_window(self.game()),
            (None, Some(path)) => checkpoint::read_window(path, self.game()),
            (None, None) => Ok(None),
        }
    }

    /// Goes on from `window`. Without one, or where it meets a rare heap, tries ever more first heaps for a new one.
    fn resume(&self, mut window: Option<SlidingWindow>, watcher: &mut impl Watcher) -> Result<Ending> {
        let (heaps, mut hardware) = (self.job.heaps, self.job.hardware.clone());
        let mut width = FIRST_LOOK.min(self.width);
        loop {
            if let Some(mut window) = window.take().filter(|window| window.width() <= heaps) {
                if supervise(&self.job, &mut *watcher, |gauge| self.slide(&mut window, gauge))? {
                    return self.conclude(window, watcher);
                }
                width = (window.len() + 1).next_power_of_two();
            }
            if width > heaps.min(MAX_HEAPS) {
                return Ok(Ending::Whole(format!("its rare heaps do not end by heap {}", width / 2)));
            }
            let (aim, automata, open_ended) = (Aim::Values, Automata::Never, false);
            let first =
                Job { heaps: width - 1, aim, automata, open_ended, hardware: hardware.clone(), ..self.job.clone() };
            let share = (width as f64 / heaps as f64).powi(2);
            let outcome =
                first.run(|progress: Progress| watcher(Progress { done: progress.done * share, ..progress }))?;
            // What the checkpoint lacks is said once.
            hardware.warn = |_| {};
            let sequence = outcome.entry(self.game()).sequence;
            if sequence.proved().is_some() {
                return Ok(Ending::Proved);
            }
            let rare = SlidingWindow::rare_share(self.game(), sequence.computed());
            if rare > DENSE && width >= FIRST_LOOK {
                return Ok(Ending::Whole(format!("{:.0}% of its first {width} heaps are rare", 100.0 * rare)));
            }
            if width >= self.width {
                window = supervise(&self.job, &mut *watcher, |gauge| {
                    SlidingWindow::open(self.game(), sequence.computed(), &|_| !gauge.monitor.is_cancelled())
                })?;
            }
            width = self.width.max(2 * width);
        }
    }

    /// False if the next heap seems to be rare.
    fn slide(&self, window: &mut SlidingWindow, gauge: &Gauge) -> Result<bool> {
        let (Job { heaps, memory, save_every, .. }, monitor) = (&self.job, &gauge.monitor);
        let (allowance, mut file) = (Allowance::new(*memory), self.keep.as_deref().map(Checkpoint::open).transpose()?);
        file.iter_mut().try_for_each(|file| file.load_window(self.game()).map(drop))?;
        let watch = |heap| {
            gauge.announce(*heaps, 1, [heap].into_iter());
            !monitor.is_cancelled() && !monitor.is_pausing()
        };
        let goal = |window: &SlidingWindow| window.proof_needs(*heaps).unwrap_or(*heaps);
        allowance.allows(window.bytes(window.width(), *heaps))?;
        gauge.save_after(file.as_ref().map(|_| *save_every));
        let mut saved = None;
        while window.len() <= goal(window) {
            let advance = window.advance(goal(window), &watch)?;
            let (stopped, last) = (monitor.is_cancelled(), window.len() - 1);
            let is_due = stopped || monitor.is_pausing();
            if (is_due || advance == Advance::TooNarrow || last >= goal(window)) && saved.replace(last) != Some(last) {
                file.iter().try_for_each(|file| file.save_window(window))?;
            }
            if is_due {
                self.job
                    .log
                    .iter()
                    .for_each(|log| _ = log.send(Milestone { stopped, sequences: 1, heaps: (last, last) }));
                gauge.save_after(file.as_ref().map(|_| *save_every));
            }
            if stopped {
                return Err(Error::Cancelled);
            }
            if advance == Advance::TooNarrow {
                let width = WIDER * window.width();
                // Replaying a good part of the heaps would cost more than keeping them all.
                if 16 * width > window.len() || width > MAX_HEAPS {
                    return Ok(false);
                }
                allowance.allows(window.bytes(width, *heaps)).map_err(|shortage| {
                    let (game, heap) = (self.game(), window.len());
                    Error::Failed(format!("heap {heap} of {game} may be rare, and finding out {shortage}"))
                })?;
                window.widen(width, &|_| !monitor.is_cancelled())?;
            }
        }
        Ok(true)
    }

    fn conclude(&self, window: SlidingWindow, watcher: &mut impl Watcher) -> Result<Ending> {
        let period = supervise(&self.job, &mut *watcher, |gauge| {
            window.period(self.job.heaps, &|_| !gauge.monitor.is_cancelled())
        })?;
        if period.is_some() {
            self.confirm(&window, watcher)?;
        }
        Ok(Ending::Slid(Box::new(Slid { window, period })))
    }

    /// Only the processor slides, but a window's first values may have come from a GPU by way of a checkpoint.
    fn confirm(&self, window: &SlidingWindow, watcher: &mut impl Watcher) -> Result<()> {
        if self.keep.is_none() && self.job.source.is_none() {
            return Ok(());
        }
        supervise(&self.job, watcher, |gauge| {
            let mut again = Values::default();
            engine::extend(self.game(), &mut again, window.width() - 1, &|_| !gauge.monitor.is_cancelled())?;
            match again.len() < window.width() {
                true => Err(Error::Cancelled),
                false if again == window.first() => Ok(()),
                false => Err(mismatch(self.game())),
            }
        })
    }
}
