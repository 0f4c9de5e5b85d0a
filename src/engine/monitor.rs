//! What a running engine shares with whoever watches it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Requests to stop, going in, and the work done, coming out.
#[derive(Debug, Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    pausing: AtomicBool,
    /// The crew itself wants its workers back, so that a card can join them.
    ending_round: AtomicBool,
    /// The bits of an `f64`: the sum over classes of the square of the heaps reached.
    area: AtomicU64,
    steps: AtomicU64,
    table_bytes: AtomicU64,
}

/// Work as the engines count it, which on one thread is the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    /// Options enumerated, pairs tabled or tiles read.
    pub steps: u64,
    /// What the searches read from the tables of rests.
    pub table_bytes: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, more: Counts) {
        self.steps += more.steps;
        self.table_bytes += more.table_bytes;
    }
}

impl Monitor {
    /// Asks the engine to return as soon as it can.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    /// Whether [`Monitor::cancel`] was called.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Asks the engine to return once it has progress to show, or withdraws that request.
    pub fn set_pausing(&self, pausing: bool) {
        self.pausing.store(pausing, Relaxed);
    }

    /// Whether a pause is asked for.
    pub fn is_pausing(&self) -> bool {
        self.pausing.load(Relaxed)
    }

    /// Whether the engine is asked to return, for either reason.
    pub fn is_stopping(&self) -> bool {
        self.is_cancelled() || self.is_pausing()
    }

    pub(super) fn set_ending_round(&self, ending: bool) {
        self.ending_round.store(ending, Relaxed);
    }

    /// Whether the workers are to stop at once, whatever they have gained.
    pub(super) fn wants_return(&self) -> bool {
        self.is_cancelled() || self.ending_round.load(Relaxed)
    }

    /// Notes that a class went from `from` values to `to`. Squares, because that is how the cost grows.
    pub fn advanced(&self, from: usize, to: usize) {
        self.advanced_by(1, from, to);
    }

    /// Notes that `count` sequences each went from `from` values to `to`.
    pub(super) fn advanced_by(&self, count: usize, from: usize, to: usize) {
        let gain = count as f64 * ((to as f64).powi(2) - (from as f64).powi(2));
        let _ = self.area.fetch_update(Relaxed, Relaxed, |area| Some((f64::from_bits(area) + gain).to_bits()));
    }

    /// All that [`Monitor::advanced`] was told.
    pub fn area(&self) -> f64 {
        f64::from_bits(self.area.load(Relaxed))
    }

    /// Adds to the work done.
    pub fn count(&self, counts: Counts) {
        self.steps.fetch_add(counts.steps, Relaxed);
        self.table_bytes.fetch_add(counts.table_bytes, Relaxed);
    }

    /// All that [`Monitor::count`] was told.
    pub fn counts(&self) -> Counts {
        Counts { steps: self.steps.load(Relaxed), table_bytes: self.table_bytes.load(Relaxed) }
    }
}

/// Tables have earned their cost after this many times as long, so losing them to a pause wastes an eighth at most.
const EARNED: u32 = 8;

/// When a computation stops for a pause. That may lose its tables, so they first earn what they cost to build.
pub(super) struct PauseRule<'a> {
    monitor: &'a Monitor,
    began: Instant,
    set_up: OnceLock<Duration>,
}

impl<'a> PauseRule<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        PauseRule { monitor, began: Instant::now(), set_up: OnceLock::new() }
    }

    /// `progressed` says whether there are new values since the last call.
    pub fn goes_on(&self, progressed: bool) -> bool {
        if progressed {
            self.set_up.get_or_init(|| self.began.elapsed());
        }
        let earned = || self.set_up.get().is_some_and(|&set_up| self.began.elapsed() > EARNED * set_up);
        !(self.monitor.wants_return() || self.monitor.is_pausing() && earned())
    }
}
