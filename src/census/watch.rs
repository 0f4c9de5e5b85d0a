//! The thread that watches a run: it reports progress, passes on a request to stop, and calls for saves.

use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::Job;
use crate::Result;
use crate::engine::{Monitor, thread_pool};

const TICK: Duration = Duration::from_millis(100);
const MIN_TICK: Duration = Duration::from_millis(1);

/// How far a census has come.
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

/// Told the progress at the start and then about ten times a second. It answers `Break` to stop the run.
pub trait Watcher: FnMut(Progress) -> ControlFlow<()> {}

impl<F: FnMut(Progress) -> ControlFlow<()>> Watcher for F {}

/// What the work shares with the thread that watches it.
pub(super) struct Gauge {
    pub monitor: Monitor,
    heaps: usize,
    state: Mutex<Tracker>,
}

/// Work is measured as area: the sum over sequences of the square of the heaps reached.
#[derive(Clone, Copy, Default)]
struct Tracker {
    heap: usize,
    sequences: usize,
    /// The area of those sequences, less the monitor's.
    offset: f64,
    save_at: Option<Instant>,
}

impl Gauge {
    fn state(&self) -> MutexGuard<'_, Tracker> {
        self.state.lock().expect("nothing panics under this lock")
    }

    /// Notes that `sequences`, of which those begun have these `lengths`, are going to `heap`.
    pub fn announce(&self, heap: usize, sequences: usize, lengths: impl Iterator<Item = usize>) {
        let area: f64 = lengths.map(|len| (len.min(self.heaps + 1) as f64).powi(2)).sum();
        let mut state = self.state();
        *state = Tracker { heap, sequences, offset: area - self.monitor.area(), ..*state };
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
        let Tracker { heap, sequences, offset, .. } = *self.state();
        // What is computed before the first announcement only prepares the run.
        let len = if sequences > 0 { ((offset + self.monitor.area()).max(0.0) / sequences as f64).sqrt() } else { 0.0 };
        let done = (len / (self.heaps + 1) as f64).powi(2).min(1.0);
        Progress { done, heap, sequences, reached: (len as usize).min(self.heaps) }
    }
}

/// Runs `work` on other threads, so that `watcher` keeps time and need not be shareable.
pub(super) fn supervise<T: Send>(
    job: &Job,
    mut watcher: impl Watcher,
    work: impl FnOnce(&Gauge) -> Result<T> + Send,
) -> Result<T> {
    // Waiting on a thread of the pool that does the work could starve it, so that case gets a pool of its own.
    let nested = rayon::current_thread_index().map(|_| rayon::current_num_threads());
    let pool = Some(job.threads).filter(|&threads| threads > 0).or(nested).map(thread_pool).transpose()?;
    let gauge = Gauge { monitor: Monitor::default(), heaps: job.heaps, state: Mutex::default() };
    let mut tick = || {
        gauge.pause_if_due();
        if !gauge.monitor.is_cancelled() && watcher(gauge.progress()).is_break() {
            gauge.monitor.cancel();
        }
    };
    tick();
    std::thread::scope(|scope| {
        let (running, ended) = channel::<()>();
        let worker = scope.spawn(|| {
            let _running = running;
            match &pool {
                Some(pool) => pool.install(|| work(&gauge)),
                None => work(&gauge),
            }
        });
        while ended.recv_timeout(job.save_every.clamp(MIN_TICK, TICK)) == Err(RecvTimeoutError::Timeout) {
            tick();
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
