//! The memory plan: what a job may use, what it needs, and the refusal when it does not fit.

use std::fmt;

use bytesize::ByteSize;

use crate::engine::{Class, Crew, machine};
use crate::{Error, Result};

/// A game's row, its finding and their copies of the code.
const PER_GAME: u64 = 600;

/// The bytes that a job may plan for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowance {
    bytes: u64,
    /// A limit on the process sets it, so that asking for more would not help.
    capped: bool,
}

impl Allowance {
    /// What was `asked` for, or else half of what the process can have. It always leaves room under a `ulimit`.
    pub fn new(asked: Option<u64>) -> Allowance {
        let bytes = asked.unwrap_or_else(|| machine::memory() / 2);
        let cap = machine::process_limit().map_or(u64::MAX, |limit| limit / 3 * 2);
        Allowance { bytes: bytes.min(cap), capped: bytes >= cap }
    }

    /// The number of bytes.
    pub fn bytes(self) -> u64 {
        self.bytes
    }

    /// Refuses so many games if their rows alone do not fit. Ask before listing them.
    pub fn admit(self, games: usize) -> Result<()> {
        match PER_GAME * games as u64 {
            needed if needed <= self.bytes => Ok(()),
            needed => Err(Error::Input(format!(
                "this job needs about {} of memory for its codes alone, before any values, and may use {}; {} or give \
                 fewer codes",
                rounded_up(needed),
                ByteSize(self.bytes),
                self.remedy()
            ))),
        }
    }

    /// Whether one game may take these bytes.
    pub(super) fn allows(self, needed: u64) -> Result<(), Shortage> {
        if needed <= self.bytes { Ok(()) } else { Err(Shortage { needed, allowance: self, shards_help: false }) }
    }

    fn remedy(self) -> &'static str {
        if self.capped { "raise the process's limit (ulimit)" } else { "raise --memory" }
    }
}

/// What it takes to bring some classes to a heap.
#[derive(Clone, Copy)]
pub(super) struct MemoryPlan {
    /// The rows and values of all classes.
    pub stored: u64,
    /// The tables of the class with the largest. The engine runs as many classes at once as fit.
    tables: u64,
    /// That class's index, unless all are there already.
    pub neediest: Option<usize>,
}

impl MemoryPlan {
    /// Judges by how fast the values have grown so far. A retired class needs no more than it has.
    pub fn new<'a>(crew: &Crew, live: &[Class], retired: impl Iterator<Item = &'a Class>, heaps: usize) -> MemoryPlan {
        let stored = live.iter().map(|class| stored(class, heaps)).chain(retired.map(|class| stored(class, 0))).sum();
        let unfinished = live.iter().enumerate().filter(|(_, class)| !class.reaches(heaps));
        let largest = unfinished.map(|(index, class)| (crew.needs(class, heaps), index)).max();
        MemoryPlan {
            stored,
            tables: largest.map_or(0, |largest| largest.0),
            neediest: largest.map(|largest| largest.1),
        }
    }

    /// The bytes that are left for tables. `shardable` says whether the job could be run in parts.
    pub fn room(self, allowance: Allowance, shardable: bool) -> Result<u64, Shortage> {
        match self.stored.saturating_add(self.tables) {
            needed if needed <= allowance.bytes => Ok(allowance.bytes - self.stored),
            needed => Err(Shortage { needed, allowance, shards_help: shardable && self.tables < allowance.bytes }),
        }
    }
}

/// The bytes of a class's rows, and of its values once they reach `heaps`.
fn stored(class: &Class, heaps: usize) -> u64 {
    class.method().value_bytes(class, heaps) + PER_GAME * class.games.len() as u64
}

/// A job that does not fit its allowance.
#[derive(Clone, Copy, Debug)]
pub struct Shortage {
    needed: u64,
    allowance: Allowance,
    shards_help: bool,
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (needed, allowed) = (rounded_up(self.needed), ByteSize(self.allowance.bytes));
        write!(f, "needs about {needed} of memory and may use {allowed}; {}", self.allowance.remedy())
    }
}

impl From<Shortage> for Error {
    fn from(shortage: Shortage) -> Error {
        let others = if shortage.shards_help { ", lower --heaps or use --shard" } else { " or lower --heaps" };
        Error::Input(format!("this job {shortage}{others}"))
    }
}

/// Sizes are shown to a tenth of their unit, and the size that is shown must be enough.
fn rounded_up(bytes: u64) -> ByteSize {
    let unit = 1 << (bytes.max(1).ilog2() / 10 * 10);
    ByteSize(bytes.saturating_add(unit / 20 + 1))
}
