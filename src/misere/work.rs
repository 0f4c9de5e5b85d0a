//! The limits of a search. Work is counted, not timed, so a game gets the same answer on every machine.

use std::fmt;

/// The most elements of a quotient. Its table then takes 32 MiB.
pub const MAX_ORDER: usize = 4096;

/// The largest heap whose element is computed.
pub const MAX_HEAP: usize = 100_000;

/// How many steps pass between two questions to the caller: a few milliseconds.
const STEPS_BETWEEN_POLLS: u64 = 1 << 22;

/// The budget whose [`Work::scale`] is 1, which is that of a census.
const UNIT_BUDGET: u64 = 25_000_000;

/// What ended a search before it had an answer. None of these shows that a quotient is infinite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The last heap that was asked for, or that saltus tries.
    Heaps,
    /// A quotient had too many elements.
    Order {
        /// How many were allowed.
        most: usize,
    },
    /// The losing positions had not begun to repeat after many copies of one heap.
    Copies {
        /// The size of that heap.
        heap: u64,
    },
    /// The budget of steps.
    Budget,
    /// The tables would pass the memory allowed.
    Memory,
    /// The caller asked to stop.
    Stopped,
}

impl Limit {
    /// One word for it, as in a census.
    pub fn name(self) -> &'static str {
        match self {
            Limit::Heaps => "heaps",
            Limit::Order { .. } => "order",
            Limit::Copies { .. } => "copies",
            Limit::Budget => "budget",
            Limit::Memory => "memory",
            Limit::Stopped => "stopped",
        }
    }
}

/// A clause that can follow "because".
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Limit::Heaps => write!(f, "the last heap was reached"),
            Limit::Order { most } => write!(f, "a quotient passed the limit of {most} elements"),
            Limit::Copies { heap } => {
                write!(f, "the losing positions did not repeat as copies of heap {heap} were added")
            }
            Limit::Budget => write!(f, "the budget of steps was spent"),
            Limit::Memory => write!(f, "the tables reached their limit of memory"),
            Limit::Stopped => write!(f, "the search was stopped"),
        }
    }
}

/// A result, or the limit that came first.
pub(super) type Limited<T> = Result<T, Limit>;

/// A count of steps, each about one machine-word operation, against a budget.
pub struct Work<'a> {
    budget: u64,
    bytes: usize,
    spent: u64,
    next_poll: u64,
    scale: usize,
    goes_on: &'a dyn Fn(f64) -> bool,
}

impl<'a> Work<'a> {
    /// Work ends after `budget` steps, when its tables pass `bytes`, or once `goes_on` says no. That function is told
    /// the share of the budget that is spent.
    pub fn new(budget: u64, bytes: u64, goes_on: &'a dyn Fn(f64) -> bool) -> Work<'a> {
        let scale = (budget / UNIT_BUDGET).isqrt().max(1) as usize;
        Work { budget, bytes: bytes.try_into().unwrap_or(usize::MAX), spent: 0, next_poll: 0, scale, goes_on }
    }

    pub(super) fn multiply_budget(&mut self, factor: u64) {
        self.budget = self.budget.saturating_mul(factor);
    }

    /// The memory that the tables may take.
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// A factor for the limits that end a hopeless search early, so that a larger budget also raises those. It is the
    /// square root of the budget in [units](UNIT_BUDGET), and at least 1.
    pub(super) fn scale(&self) -> usize {
        self.scale
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Limited<()> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Limited<()> {
        if self.spent > self.budget {
            return Err(Limit::Budget);
        }
        if !(self.goes_on)(self.spent as f64 / self.budget.max(1) as f64) {
            return Err(Limit::Stopped);
        }
        self.next_poll = self.budget.min(self.spent.saturating_add(STEPS_BETWEEN_POLLS));
        Ok(())
    }
}
