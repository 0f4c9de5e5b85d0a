//! Published tables, recomputed and compared cell by cell.
//!
//! The published figures say which games, masks and windows to compute, and are otherwise only compared with.

mod essay;
mod flammenkamp;
mod hexadecimal;
mod solved;
mod write;

use crate::census::Job;
use crate::engine::{MAX_HEAPS, MAX_SLIDING_HEAPS};
use crate::study::stats::{Request, Stats};
use crate::{Error, Game, Outcome, Pattern, Result};

pub use essay::essay;
pub use flammenkamp::flammenkamp;
pub use hexadecimal::hexadecimal;
pub use solved::solved;

/// Computes one game's row.
pub type Compute<'a> = &'a mut dyn FnMut(&Request) -> Result<Stats>;

/// Runs a census.
pub type Classify<'a> = &'a mut dyn FnMut(Job) -> Result<Outcome>;

/// Which rows to compute, and how far.
#[derive(Clone, Debug)]
pub struct Scope {
    /// The last heap of any row that is not in `full`.
    pub heaps: usize,
    /// The games to take as far as the publication did.
    pub full: Vec<Game>,
    /// If not empty, the only games to show.
    pub only: Vec<Game>,
}

impl Scope {
    /// Refuses a game that is none of the table's `games`.
    fn check(&self, games: &[&Game]) -> Result<()> {
        match self.full.iter().chain(&self.only).find(|game| !games.contains(game)) {
            Some(game) => Err(Error::Input(format!("{game} has no row in this table"))),
            None => Ok(()),
        }
    }

    fn shows(&self, game: &Game) -> bool {
        self.only.is_empty() || self.only.contains(game)
    }

    /// The last heap for `game`, which the publication took to heap `published`, or with `u64::MAX` to a proof.
    fn reach(&self, game: &Game, published: u64) -> usize {
        let full = if published == u64::MAX { MAX_HEAPS } else { MAX_SLIDING_HEAPS };
        published.min(if self.full.contains(game) { full } else { self.heaps } as u64) as usize
    }
}

/// How a computed figure stands to the published one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It is equal, and everything that the published figure speaks of was computed or proved.
    Agrees,
    /// It contradicts the published figure, whatever further heaps hold.
    Differs,
    /// The heaps that were computed do not decide.
    NotReached,
    /// Nothing is published to compare it with.
    Unpublished,
}

impl Mark {
    /// The mark of a figure that is decided.
    fn of(equal: bool) -> Mark {
        if equal { Mark::Agrees } else { Mark::Differs }
    }

    /// The word for it in a CSV.
    pub fn name(self) -> &'static str {
        match self {
            Mark::Agrees => "agrees",
            Mark::Differs => "differs",
            Mark::NotReached => "not reached",
            Mark::Unpublished => "unpublished",
        }
    }
}

/// One figure.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Its column's name.
    pub column: &'static str,
    /// The published figure; empty if there is none.
    pub published: String,
    /// Ours, as far as it was computed; empty if there is none.
    pub computed: String,
    /// How they compare.
    pub mark: Mark,
}

impl Figure {
    fn new(column: &'static str, published: impl ToString, computed: Option<impl ToString>, mark: Mark) -> Figure {
        let computed = computed.map(|figure| figure.to_string()).unwrap_or_default();
        Figure { column, published: published.to_string(), computed, mark }
    }

    fn unpublished(column: &'static str, computed: Option<impl ToString>) -> Figure {
        Figure::new(column, "", computed, Mark::Unpublished)
    }

    /// The three cells of a pattern, which get the mark `unproved` if we have proved none.
    fn pattern(published: Pattern, proved: Option<Pattern>, unproved: Mark) -> Vec<Figure> {
        let cell = |column, part: fn(Pattern) -> u64| {
            let cell = Figure::compare(column, part(published), proved.map(part));
            if proved.is_some() { cell } else { Figure { mark: unproved, ..cell } }
        };
        vec![cell("period", |of| of.period), cell("saltus", |of| of.saltus), cell("preperiod", |of| of.preperiod)]
    }

    /// A figure that is decided once it is computed at all.
    fn compare<T: PartialEq + ToString>(column: &'static str, published: T, computed: Option<T>) -> Figure {
        let mark = computed.as_ref().map_or(Mark::NotReached, |computed| Mark::of(*computed == published));
        Figure::new(column, published, computed, mark)
    }
}

/// The figures of one game or one claim.
#[derive(Clone, Debug)]
pub struct Line {
    /// A code, or a few words.
    pub name: String,
    /// The game, if the line has one.
    pub game: Option<Game>,
    /// The last heap behind the computed figures.
    pub heaps: usize,
    /// The figures.
    pub cells: Vec<Figure>,
}

impl Line {
    fn of(game: &Game, heaps: usize, cells: Vec<Figure>) -> Line {
        Line { name: game.to_string(), game: Some(game.clone()), heaps, cells }
    }
}

/// Lines that share their columns.
#[derive(Clone, Debug)]
pub struct Section {
    /// Its heading.
    pub title: &'static str,
    /// What a reader must know about its figures.
    pub note: &'static str,
    /// The lines.
    pub lines: Vec<Line>,
}

/// A published table beside its recomputation.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// Its heading, which credits the source.
    pub title: &'static str,
    /// Its parts.
    pub sections: Vec<Section>,
}

impl Comparison {
    /// How many cells have this mark.
    pub fn count(&self, mark: Mark) -> usize {
        let cells = self.sections.iter().flat_map(|section| &section.lines).flat_map(|line| &line.cells);
        cells.filter(|cell| cell.mark == mark).count()
    }
}

/// The rows of an embedded CSV.
fn published<T: serde::de::DeserializeOwned>(text: &str) -> Result<Vec<T>> {
    let reader = csv::ReaderBuilder::new().comment(Some(b'#')).from_reader(text.as_bytes());
    Ok(reader.into_deserialize().collect::<Result<_, _>>()?)
}
