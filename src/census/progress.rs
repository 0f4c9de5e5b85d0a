//! The thread that watches a run: it reports progress, passes on a request to stop, and calls for saves.

use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Resources;
use crate::engine::{Monitor, thread_pool};
use crate::{Error, Result};

/// The time between two reports, which is short enough for Ctrl-C to feel immediate.
const TICK: Duration = Duration::from_millis(100);

/// Saves that are asked for more often than [`TICK`] shorten it, down to this.
const MIN_TICK: Duration = Duration::from_millis(1);

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub done: f64,
    /// The heap that the games are being advanced to.
    pub heap: usize,
    /// How many distinct sequences are still being computed.
    pub sequences: usize,
    /// About the heap that those have reached.
    pub reached: usize,
    /// Whether the heaps are being gone through a second time, to find the depth for [`crate::ask::stats`].
    pub second_pass: bool,
    /// A save or a stop since the last report. Not part of the API.
    #[doc(hidden)]
    pub milestone: Option<Milestone>,
}

/// Where a run stood when it saved its checkpoint or was stopped.
#[derive(Clone, Copy, Debug)]
pub struct Milestone {
    /// Whether it went no further.
    pub stopped: bool,
    /// How many distinct sequences were not yet proved.
    pub sequences: usize,
    /// The last heaps of the shortest and the longest of those.
    pub heaps: (usize, usize),
}

/// A function that is told a run's [`Progress`] on the calling thread, at the start and then about ten times a second.
///
/// If it answers `Break`, the run saves its checkpoint and fails with [`Error::Cancelled`].
pub trait OnProgress: FnMut(Progress) -> ControlFlow<()> {}

impl<F: FnMut(Progress) -> ControlFlow<()>> OnProgress for F {}

/// What the work shares with the thread that watches it.
pub(crate) struct Tracker {
    pub monitor: Monitor,
    heaps: usize,
    state: Mutex<State>,
}

/// Work is measured as area: the sum over sequences of the square of the heaps reached.
#[derive(Default)]
struct State {
    heap: usize,
    sequences: usize,
    /// The area of those sequences, less the monitor's.
    offset: f64,
    save_at: Option<Instant>,
    milestone: Option<Milestone>,
}

impl Tracker {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    /// Notes that `sequences`, of which those begun have these `lengths`, are going to `heap`.
    pub fn announce(&self, heap: usize, sequences: usize, lengths: impl Iterator<Item = usize>) {
        let area: f64 = lengths.map(|len| (len.min(self.heaps + 1) as f64).powi(2)).sum();
        let mut state = self.state();
        *state = State { heap, sequences, offset: area - self.monitor.area(), ..*state };
    }

    /// Notes that a run of one sequence has reached `heap`, and says whether it is to go on.
    pub fn reach(&self, heap: usize) -> bool {
        self.announce(self.heaps, 1, [heap].into_iter());
        !self.monitor.is_cancelled()
    }

    /// Fails if the run is cancelled.
    pub fn go_on(&self) -> Result<()> {
        if self.monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Puts `milestone` in the next report.
    pub fn pass(&self, milestone: Milestone) {
        self.state().milestone = Some(milestone);
    }

    /// Has the engine pause for a save once `wait` has passed, or never.
    pub fn save_after(&self, wait: Option<Duration>) {
        let mut state = self.state();
        state.save_at = wait.and_then(|wait| Instant::now().checked_add(wait));
        self.monitor.set_pausing(false);
    }

    fn pause_if_due(&self) {
        let state = self.state();
        self.monitor.set_pausing(state.save_at.is_some_and(|at| at <= Instant::now()));
    }

    fn progress(&self) -> Progress {
        let mut state = self.state();
        let State { heap, sequences, offset, .. } = *state;
        // What is computed before the first announcement only prepares the run.
        let len = if sequences > 0 { ((offset + self.monitor.area()).max(0.0) / sequences as f64).sqrt() } else { 0.0 };
        let done = (len / (self.heaps + 1) as f64).powi(2).min(1.0);
        let reached = (len as usize).min(self.heaps);
        Progress { done, heap, sequences, reached, second_pass: false, milestone: state.milestone.take() }
    }
}

/// Runs `work`, which ends at heap `heaps`, on other threads, so that `on_progress` keeps time and need not be
/// shareable.
pub(crate) fn supervise<T: Send>(
    resources: &Resources,
    heaps: usize,
    mut on_progress: impl OnProgress,
    work: impl FnOnce(&Tracker) -> Result<T> + Send,
) -> Result<T> {
    // Waiting on a thread of the pool that does the work could starve it, so that case gets a pool of its own.
    let nested = rayon::current_thread_index().map(|_| rayon::current_num_threads());
    let pool = Some(resources.threads).filter(|&threads| threads > 0).or(nested).map(thread_pool).transpose()?;
    let tracker = Tracker { monitor: Monitor::default(), heaps, state: Mutex::default() };
    let mut tick = || {
        tracker.pause_if_due();
        if !tracker.monitor.is_cancelled() && on_progress(tracker.progress()).is_break() {
            tracker.monitor.cancel();
        }
    };
    tick();
    let result = std::thread::scope(|scope| {
        let (running, ended) = channel::<()>();
        let worker = scope.spawn(|| {
            let _running = running;
            match &pool {
                Some(pool) => pool.install(|| work(&tracker)),
                None => work(&tracker),
            }
        });
        while ended.recv_timeout(resources.save_every.clamp(MIN_TICK, TICK)) == Err(RecvTimeoutError::Timeout) {
            tick();
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    });
    // A run that was stopped has yet to say where, and by now the answer makes no difference.
    if let last @ Progress { milestone: Some(_), .. } = tracker.progress() {
        let _ = on_progress(last);
    }
    result
}
