//! One game in depth: the columns of Flammenkamp's tables.

mod kept;
mod search;
mod window;

pub use kept::Kept;

use crate::engine::two_heap::{self, Mask};
use crate::engine::{Values, Watch};
use crate::{Game, Pattern, Result};
use window::Window;

/// The header of `saltus stats`.
pub const COLUMNS: [&str; 14] = [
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
    /// The mask to count sparse heaps by; else the one with the fewest.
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
    /// How many heaps are sparse.
    pub sparse: u64,
    /// The last of them.
    pub last_sparse: Option<u64>,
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

/// The search for a request's values and pattern, which can stop and go on.
pub struct Run<'a> {
    request: &'a Request,
    search: search::Search,
}

impl<'a> Run<'a> {
    /// Nothing is computed yet. The run is refused once it is seen to need more than `memory` bytes.
    pub fn new(request: &'a Request, memory: u64) -> Self {
        Run { request, search: search::Search::new(memory) }
    }

    /// The last heap that [`Run::finish`] looks at.
    pub fn heaps_scanned(&self) -> usize {
        window::last_stored(self.request.heaps, self.search.pattern.filter(|_| self.search.proved))
    }

    /// Extends `values`, an exact prefix, until it fills the window or its pattern is proved. When `watch` stops it
    /// the error is [`crate::Error::Cancelled`], `values` is still exact, and the call may be repeated.
    pub fn compute(&mut self, values: &mut Values, watch: Watch) -> Result<()> {
        self.search.advance(&self.request.game, values, self.request.heaps, watch)
    }

    /// The figures, once [`Run::compute`] has succeeded on `values`. `watch` is told how far the depth has come.
    pub fn finish(self, mut values: Values, watch: Watch) -> Result<Stats> {
        let Request { game, heaps, mask, depth } = self.request;
        let (pattern, proved) = (self.search.pattern, self.search.proved);
        let last_exception = pattern.and_then(|pattern| pattern.preperiod.checked_sub(1));
        let last_exception_value = last_exception.map(|heap| values.at(heap as usize).into());
        self.search.fit(
            game,
            if pattern.is_some_and(|pattern| pattern.saltus > 0) { 4 } else { 2 } * self.heaps_scanned() as u64,
        )?;
        let window = Window::new(&mut values, *heaps, pattern.filter(|_| proved))?;
        let mask = mask.unwrap_or_else(|| window.best_mask(game));
        let (sparse, last_sparse) = window.sparse(mask);
        let (max_value, max_heap) = values.peak();
        let depth = if *depth { two_heap::depth(game, &values, mask, watch)? } else { None };
        Ok(Stats {
            game: game.clone(),
            mask,
            sparse,
            last_sparse,
            heaps: *heaps as u64,
            max_value: max_value.into(),
            max_heap: max_heap as u64,
            depth: depth.map(|depth| depth as u64),
            pattern,
            proved,
            last_exception_value,
        })
    }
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

    /// The cells under [`COLUMNS`]. None needs quotes in a CSV.
    pub fn cells(&self) -> [String; 14] {
        let cell = |figure: Option<u64>| figure.map(|figure| figure.to_string()).unwrap_or_default();
        [
            self.game.to_string(),
            self.mask.to_string(),
            self.sparse.to_string(),
            cell(self.last_sparse),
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
            sparse: figure(2)?,
            last_sparse: figure(3),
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
