//! What a census says about one game.

use crate::{Game, Pattern};

/// The census CSV's header.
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
}

impl Row {
    /// `periodic`, `arithmetic` or `unsettled`.
    pub fn class(&self) -> &'static str {
        match self.pattern {
            Some(Pattern { saltus: 0, .. }) => "periodic",
            Some(_) => "arithmetic",
            None => "unsettled",
        }
    }

    /// `proved`, `observed` or `open`.
    pub fn status(&self) -> &'static str {
        match (self.pattern, &self.proof) {
            (Some(_), Some(_)) => "proved",
            (Some(_), None) => "observed",
            (None, _) => "open",
        }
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
}

/// Writes rows as a census CSV. A shard's has one more column, with `shard` in every row.
pub fn write_csv(rows: &[Row], shard: Option<&str>, out: impl std::io::Write) -> crate::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS.into_iter().chain(shard.map(|_| "shard")))?;
    for row in rows {
        csv.write_record(row.cells().iter().map(String::as_str).chain(shard))?;
    }
    Ok(csv.flush()?)
}
