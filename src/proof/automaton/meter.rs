//! Counts the steps of a check against its budget.

use crate::Error;

/// The most words that each of a check's tables may hold: 512 MiB.
pub(super) const MAX_WORDS: u64 = 1 << 26;

/// The caller is asked whether to go on once in this many steps.
const PULSE: u64 = 1 << 22;

/// Why work stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Interruption {
    /// The budget ran out.
    Spent,
    /// There are too many states or types, or their columns lie too far out.
    Crowded,
    /// The blocks do not fit in memory.
    TooLarge,
    Cancelled,
}

impl Interruption {
    /// The cause of an undecided answer, or the error to return in its place.
    pub fn cause(self) -> crate::Result<&'static str> {
        match self {
            Interruption::Spent => Ok("the budget ran out"),
            Interruption::Crowded => Ok("there are too many types to list"),
            Interruption::TooLarge => Ok("the blocks are too large to check"),
            Interruption::Cancelled => Err(Error::Cancelled),
        }
    }
}

pub(super) struct Meter<'a> {
    spent: u64,
    budget: u64,
    /// Past this count of steps, the work at hand is [`Interruption::Crowded`].
    limit: u64,
    goes_on: &'a dyn Fn() -> bool,
}

impl<'a> Meter<'a> {
    pub fn new(budget: u64, goes_on: &'a dyn Fn() -> bool) -> Self {
        Meter { spent: 0, budget, limit: u64::MAX, goes_on }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.budget.saturating_sub(self.spent)
    }

    /// Does `work`, which is [`Interruption::Crowded`] once it has taken more than `steps`.
    pub fn within<T>(&mut self, steps: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        self.limit = self.spent.saturating_add(steps);
        let result = work(self);
        self.limit = u64::MAX;
        result
    }

    pub fn spend(&mut self, steps: usize) -> Result<(), Interruption> {
        let before = self.spent;
        self.spent = before.saturating_add(steps as u64);
        if self.spent > self.budget {
            return Err(Interruption::Spent);
        }
        if self.spent > self.limit {
            return Err(Interruption::Crowded);
        }
        if before / PULSE != self.spent / PULSE && !(self.goes_on)() { Err(Interruption::Cancelled) } else { Ok(()) }
    }
}
