//! What a running engine shares with whoever watches it.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// Requests to stop, going in, and the work done, coming out.
#[derive(Debug, Default)]
pub struct Monitor {
    cancelled: AtomicBool,
    pausing: AtomicBool,
    /// The bits of an `f64`: the sum over classes of the square of the heaps reached.
    area: AtomicU64,
    steps: AtomicU64,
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

    /// Notes that a class went from `from` values to `to`. Squares, because that is how the cost grows.
    pub fn advanced(&self, from: usize, to: usize) {
        let gain = (to as f64).powi(2) - (from as f64).powi(2);
        let _ = self.area.fetch_update(Relaxed, Relaxed, |area| Some((f64::from_bits(area) + gain).to_bits()));
    }

    /// All that [`Monitor::advanced`] was told.
    pub fn area(&self) -> f64 {
        f64::from_bits(self.area.load(Relaxed))
    }

    /// Adds to the count of options enumerated, pairs tabled or tiles read.
    pub fn count(&self, steps: u64) {
        self.steps.fetch_add(steps, Relaxed);
    }

    /// All that [`Monitor::count`] was told.
    pub fn steps(&self) -> u64 {
        self.steps.load(Relaxed)
    }
}

/// The right of one computation to go on. Pausing loses its tables, so they first earn what they cost to build.
pub(super) struct Lease<'a> {
    monitor: &'a Monitor,
    began: Instant,
    set_up: OnceLock<Duration>,
}

impl<'a> Lease<'a> {
    pub fn new(monitor: &'a Monitor) -> Self {
        Lease { monitor, began: Instant::now(), set_up: OnceLock::new() }
    }

    /// `progressed` says whether there are new values since the last call.
    pub fn goes_on(&self, progressed: bool) -> bool {
        if progressed {
            self.set_up.get_or_init(|| self.began.elapsed());
        }
        let earned = || self.set_up.get().is_some_and(|&set_up| self.began.elapsed() > 8 * set_up);
        !(self.monitor.is_cancelled() || self.monitor.is_pausing() && earned())
    }
}
