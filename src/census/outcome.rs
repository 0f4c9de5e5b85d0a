//! A finished census.

use std::fmt::Write as _;
use std::io::Write;

use crate::engine::Class;
use crate::store::row::{self, Row};
use crate::{Game, Proved, Result, Values};

/// The rows of a census, with the values and proofs behind them.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) rows: Vec<Row>,
    /// One for each row.
    pub(super) proofs: Vec<Option<Proved>>,
    /// Sorted by first member.
    pub(super) classes: Vec<Class>,
    /// The `shard` cell, if this is part of a census.
    pub(super) shard: Option<String>,
    pub(super) backend: String,
    /// What the engine counted.
    pub(crate) steps: u64,
}

impl Outcome {
    /// One row a game, in digit order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The row of `game`, if it is in the census.
    pub fn row(&self, game: &Game) -> Option<&Row> {
        Some(&self.rows[self.index(game)?])
    }

    /// The values of `game` in the window, if it is in the census.
    pub fn values(&self, game: &Game) -> Option<&Values> {
        let first = self.row(game)?.same_as.as_ref().unwrap_or(game);
        let class = self.classes.binary_search_by(|class| class.games[0].cmp(first)).ok()?;
        Some(&self.classes[class].values)
    }

    /// The proved pattern of `game`, which gives its value at any heap.
    pub fn proved(&self, game: &Game) -> Option<&Proved> {
        self.proofs[self.index(game)?].as_ref()
    }

    /// What computed the values, in words.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// Writes the census CSV.
    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        row::write_csv(&self.rows, self.shard.as_deref(), out)
    }

    /// Writes a line a game: its code, then its values, separated by spaces.
    pub fn write_values(&self, mut out: impl Write) -> Result<()> {
        let mut text = String::new();
        for Row { game, .. } in &self.rows {
            let _ = write!(text, "{game}");
            for value in self.values(game).into_iter().flat_map(Values::iter) {
                let _ = write!(text, " {value}");
                if text.len() >= 1 << 16 {
                    out.write_all(text.as_bytes())?;
                    text.clear();
                }
            }
            text.push('\n');
        }
        Ok(out.write_all(text.as_bytes())?)
    }

    fn index(&self, game: &Game) -> Option<usize> {
        self.rows.binary_search_by(|row| row.game.cmp(game)).ok()
    }
}
