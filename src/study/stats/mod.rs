//! One game in depth: the columns of Flammenkamp's tables.

mod kept;
mod sliding;
mod window;

pub use kept::Kept;

use std::io::Write;

use crate::census::{Aim, Job};
use crate::engine::two_heap::{self, Mask};
use crate::engine::{MAX_HEAPS, Watch};
use crate::{Game, Outcome, Pattern, Result};
use window::Counter;

/// The header of `saltus stats`.
const COLUMNS: [&str; 14] = [
    "code",
    "mask",
    "sparse",
    "last_sparse",
    "heaps",
    "max_value",
    "max_heap",
    "depth",
    "period",
    "preperiod",
    "saltus",
    "status",
    "last_exception_value",
    "id",
];

/// What to compute.
#[derive(Clone, Debug)]
pub struct Request {
    /// The game.
    pub game: Game,
    /// The window is heaps `0..=heaps`.
    pub heaps: usize,
    /// The mask to count rare heaps by; else the one with the fewest.
    pub mask: Option<Mask>,
    /// Whether to find the depth, which takes a second pass.
    pub depth: bool,
}

/// The figures of one game's window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stats {
    /// The game.
    pub game: Game,
    /// The mask that the next two fields and the depth go by.
    pub mask: Mask,
    /// How many heaps are rare: the column `sparse`.
    pub rare: u64,
    /// The last of them.
    pub last_rare: Option<u64>,
    /// The window is heaps `0..=heaps`.
    pub heaps: u64,
    /// The largest value.
    pub max_value: u64,
    /// The first heap with that value.
    pub max_heap: u64,
    /// See [`two_heap::depth`].
    pub depth: Option<u64>,
    /// The pattern that the window shows, unless it was refuted.
    pub pattern: Option<Pattern>,
    /// Whether a theorem proves it.
    pub proved: bool,
    /// The value of the heap before the preperiod.
    pub last_exception_value: Option<u64>,
}

/// `job` as statistics need it. The largest window means "until it is proved".
pub fn job(job: Job) -> Job {
    Job { aim: Aim::Findings, open_ended: job.heaps == MAX_HEAPS, short_strides: true, ..job }
}

impl Request {
    /// The last heap that the search for the depth looks at.
    pub fn heaps_scanned(&self, outcome: &Outcome) -> usize {
        window::last_needed(outcome.entry(&self.game))
    }

    /// The figures, from the outcome of a [`job`] of this game and window. `watch` is told how far the depth has come.
    pub fn stats(&self, outcome: &Outcome, watch: Watch) -> Result<Stats> {
        outcome.cutoff.map_or(Ok(()), Err)?;
        let (Request { game, heaps, mask, depth }, entry) = (self, outcome.entry(&self.game));
        let (pattern, proved) = (entry.finding.pattern(), entry.finding.proved().is_some());
        let last_exception_value = pattern.and_then(|pattern| entry.sequence.value(pattern.preperiod.checked_sub(1)?));
        let window = Counter::new(entry, *heaps)?;
        let mask = mask.unwrap_or_else(|| window.best_mask(game));
        let (rare, last_rare) = window.rare(mask);
        let depth = if *depth { two_heap::depth(game, &window.stored, mask, watch)? } else { None };
        Ok(Stats {
            game: game.clone(),
            mask,
            rare,
            last_rare,
            heaps: *heaps as u64,
            max_value: entry.row.max_value,
            max_heap: entry.row.max_heap,
            depth: depth.map(|depth| depth as u64),
            pattern,
            proved,
            last_exception_value,
        })
    }
}

/// Writes the CSV of `saltus stats`.
pub fn write_csv(rows: &[Stats], out: &mut dyn Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS)?;
    rows.iter().try_for_each(|row| csv.write_record(row.cells()))?;
    Ok(csv.flush()?)
}

impl Stats {
    /// `proved`, `observed` or `open`.
    pub fn status(&self) -> &'static str {
        match self.pattern {
            Some(_) if self.proved => "proved",
            Some(_) => "observed",
            None => "open",
        }
    }

    /// The cells under [`COLUMNS`].
    fn cells(&self) -> [String; 14] {
        let cell = |figure: Option<u64>| figure.map(|figure| figure.to_string()).unwrap_or_default();
        [
            self.game.to_string(),
            self.mask.to_string(),
            self.rare.to_string(),
            cell(self.last_rare),
            self.heaps.to_string(),
            self.max_value.to_string(),
            self.max_heap.to_string(),
            cell(self.depth),
            cell(self.pattern.map(|pattern| pattern.period)),
            cell(self.pattern.map(|pattern| pattern.preperiod)),
            cell(self.pattern.map(|pattern| pattern.saltus)),
            self.status().into(),
            cell(self.last_exception_value),
            self.game.id(),
        ]
    }

    /// The inverse of [`Stats::cells`].
    fn from_cells(cells: &[&str; 14]) -> Option<Stats> {
        let figure = |column: usize| cells[column].parse().ok();
        let pattern = || Some(Pattern { period: figure(8)?, preperiod: figure(9)?, saltus: figure(10)? });
        Some(Stats {
            game: cells[0].parse().ok()?,
            mask: cells[1].parse().ok()?,
            rare: figure(2)?,
            last_rare: figure(3),
            heaps: figure(4)?,
            max_value: figure(5)?,
            max_heap: figure(6)?,
            depth: figure(7),
            pattern: pattern(),
            proved: cells[11] == "proved",
            last_exception_value: figure(12),
        })
    }
}
