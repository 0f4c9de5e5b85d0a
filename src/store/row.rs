//! What a census says about one game.

use super::{cell, near};
use crate::{Game, Near, Pattern};

/// The columns that every census CSV starts with.
pub const COLUMNS: [&str; 13] = [
    "code",
    "id",
    "class",
    "status",
    "period",
    "saltus",
    "preperiod",
    "proof",
    "heaps",
    "max_value",
    "max_heap",
    "same_as",
    "note",
];

/// The columns that older files lack. In a shard they follow `shard`, which keeps its place.
pub const LATER_COLUMNS: [&str; 5] = ["same_as_id", near::NAMES[0], near::NAMES[1], near::NAMES[2], "name"];

/// Every name that the `proof` column can hold.
pub const THEOREMS: [&str; 4] = ["exact-period", "carry-types", "no-split", AUTOMATON];

const AUTOMATON: &str = "automaton";

/// One line of the census CSV.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The game.
    pub game: Game,
    /// The pattern that the window shows, unless it was refuted.
    pub pattern: Option<Pattern>,
    /// The theorem that proves the pattern, if one does.
    pub proof: Option<String>,
    /// The window is heaps `0..=heaps`.
    pub heaps: u64,
    /// The largest value in the window.
    pub max_value: u64,
    /// The first heap with that value.
    pub max_heap: u64,
    /// The first game of the census with the same values in the window, if that is another game.
    pub same_as: Option<Game>,
    /// Where a refuted pattern breaks, or why an observed one is undecided. Often empty.
    pub note: String,
    /// For an unsettled game, the period and saltus that its window comes nearest to.
    pub near: Option<Near>,
    /// What the user called the game, such as `kayles` or `S(2,5,7)`. Empty unless that differs from its code and id.
    pub name: String,
}

impl Row {
    /// `periodic`, `arithmetic`, `automatic` or `unsettled`.
    pub fn class(&self) -> &'static str {
        match self.pattern {
            Some(Pattern { saltus: 0, .. }) => "periodic",
            Some(_) => "arithmetic",
            None if self.proof.as_deref() == Some(AUTOMATON) => "automatic",
            None => "unsettled",
        }
    }

    /// `proved`, `observed` or `open`.
    pub fn status(&self) -> &'static str {
        match (self.pattern, &self.proof) {
            (Some(_), Some(_)) => "proved",
            (Some(_), None) => "observed",
            _ if self.class() == "automatic" => "proved",
            (None, _) => "open",
        }
    }

    /// The pattern that `note` refutes, and the heap where it breaks. A file has them nowhere else.
    pub(crate) fn refutation(&self) -> Option<(Pattern, u64)> {
        let note = self.note.strip_prefix("pattern ").filter(|_| self.class() == "unsettled")?;
        let (figures, rest) = note.split_once(' ')?;
        let figures: Vec<u32> = figures.split('/').map(|figure| figure.parse().ok()).collect::<Option<_>>()?;
        let [period, saltus, preperiod] = <[u32; 3]>::try_from(figures).ok()?.map(u64::from);
        let heap = rest.split_once("breaks at heap ")?.1.split(':').next()?.parse().ok()?;
        (period > 0 && preperiod + period <= heap).then_some((Pattern { period, saltus, preperiod }, heap))
    }

    /// The cells under [`COLUMNS`].
    pub(crate) fn cells(&self) -> [String; 13] {
        let part = |part: fn(Pattern) -> u64| self.pattern.map(|p| part(p).to_string()).unwrap_or_default();
        [
            self.game.to_string(),
            self.game.id(),
            self.class().into(),
            self.status().into(),
            part(|p| p.period),
            part(|p| p.saltus),
            part(|p| p.preperiod),
            self.proof.clone().unwrap_or_default(),
            self.heaps.to_string(),
            self.max_value.to_string(),
            self.max_heap.to_string(),
            self.same_as.as_ref().map(Game::to_string).unwrap_or_default(),
            self.note.clone(),
        ]
    }

    /// The cells under [`LATER_COLUMNS`].
    fn later_cells(&self) -> [String; LATER_COLUMNS.len()] {
        let [period, saltus, breaks] = near::cells(self.near);
        [self.same_as.as_ref().map(Game::id).unwrap_or_default(), period, saltus, breaks, cell::guarded(&self.name)]
    }
}

/// Writes rows as a census CSV. A shard's has one more column, with `shard` in every row.
pub fn write_csv(rows: &[Row], shard: Option<&str>, out: impl std::io::Write) -> crate::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS.into_iter().chain(shard.map(|_| "shard")).chain(LATER_COLUMNS))?;
    for row in rows {
        debug_assert!(row.proof.as_deref().is_none_or(|name| THEOREMS.contains(&name)), "add it to THEOREMS: {row:?}");
        csv.write_record(row.cells().into_iter().chain(shard.map(String::from)).chain(row.later_cells()))?;
    }
    Ok(csv.flush()?)
}
