//! One game in depth: the columns of Flammenkamp's tables.

mod kept;
mod sliding;
mod window;

pub use kept::Kept;

use std::io::Write;

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::engine::Watch;
use crate::engine::two_heap::{self, Mask};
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

/// The row to compute for one game.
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

/// The figures of one game's window, which `docs/tables.md` defines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The game.
    pub game: Game,
    pub(crate) mask: Mask,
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
    /// How far the search for a rare value has to look, if that was asked for and the game has a depth.
    pub depth: Option<u64>,
    /// The pattern that the window shows, unless it was refuted.
    pub pattern: Option<Pattern>,
    /// Whether a theorem proves it.
    pub proved: bool,
    /// The value of the heap before the preperiod.
    pub last_exception_value: Option<u64>,
}

impl Request {
    /// The last heap that the search for the depth looks at.
    pub fn heaps_scanned(&self, outcome: &Outcome) -> usize {
        match &outcome.window {
            Some(window) => self.heaps_replayed(window, outcome.entry(&self.game)).unwrap_or(window.len()),
            None => window::last_needed(outcome.entry(&self.game)),
        }
    }

    /// The figures, from the outcome of a job of this game and window. `watch` is told how far the depth has come.
    pub fn stats(&self, outcome: &Outcome, watch: Watch) -> Result<Stats> {
        outcome.cutoff.map_or(Ok(()), Err)?;
        let Request { game, heaps, mask, depth } = self;
        let entry = outcome.entry(game);
        if let Some(window) = &outcome.window {
            return self.sliding_stats(window, entry, watch);
        }
        let pattern = entry.finding.pattern();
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
            proved: entry.finding.proved().is_some(),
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

/// A map from the columns of `saltus stats` to numbers, text and nulls.
impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(COLUMNS.into_iter().zip(self.typed_cells()))
    }
}

impl Stats {
    /// The mask that the rare heaps and the depth go by, as `saltus stats` writes it.
    pub fn mask(&self) -> String {
        self.mask.to_string()
    }

    /// `proved`, `observed` or `open`.
    pub fn status(&self) -> &'static str {
        match self.pattern {
            Some(_) if self.proved => "proved",
            Some(_) => "observed",
            None => "open",
        }
    }

    /// The cells under [`COLUMNS`], with their types.
    fn typed_cells(&self) -> [Value; COLUMNS.len()] {
        [
            self.game.to_string().into(),
            self.mask().into(),
            self.rare.into(),
            self.last_rare.into(),
            self.heaps.into(),
            self.max_value.into(),
            self.max_heap.into(),
            self.depth.into(),
            self.pattern.map(|pattern| pattern.period).into(),
            self.pattern.map(|pattern| pattern.preperiod).into(),
            self.pattern.map(|pattern| pattern.saltus).into(),
            self.status().into(),
            self.last_exception_value.into(),
            self.game.id().into(),
        ]
    }

    /// The cells as a CSV has them.
    fn cells(&self) -> [String; COLUMNS.len()] {
        self.typed_cells().map(|cell| match cell {
            Value::Null => String::new(),
            Value::String(text) => text,
            number => number.to_string(),
        })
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
