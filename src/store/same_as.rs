//! Reading the `same_as` column, which in older files has no ids to fall back on.

use std::collections::HashMap;

use super::cell;
use crate::Game;
use crate::store::row::Row;

/// What a row's cells say besides its [`Row`].
pub struct Cells {
    /// The `same_as_id` if there is one.
    pub same_as: String,
    /// Whether the `code` cell is as the census wrote it. If so, no spreadsheet has made a number of this code.
    pub intact: bool,
}

/// Finds the game that a `same_as` cell names among the rows of its file.
pub struct Resolver<'a> {
    rows: &'a [Row],
    cells: &'a [Cells],
    by_game: &'a HashMap<Game, usize>,
    /// The rows that are the first with their values and whose code reads as a number, by that number.
    by_number: Vec<(f64, usize)>,
}

impl<'a> Resolver<'a> {
    pub fn new(rows: &'a [Row], cells: &'a [Cells], by_game: &'a HashMap<Game, usize>) -> Self {
        let firsts = (0..rows.len()).filter(|&i| cells[i].same_as.is_empty());
        let mut by_number: Vec<_> =
            firsts.filter_map(|i| Some((cell::as_number(&rows[i].game.to_string())?, i))).collect();
        by_number.sort_by(|a, b| a.0.total_cmp(&b.0));
        Resolver { rows, cells, by_game, by_number }
    }

    /// The `same_as` of the row at `index`.
    pub fn resolve(&self, index: usize) -> Result<Option<Game>, String> {
        let row = &self.rows[index];
        let text = cell::unguarded(&self.cells[index].same_as);
        if text.is_empty() {
            return Ok(None);
        }
        let literal = text.parse::<Game>().ok();
        let listed = literal.as_ref().and_then(|game| self.by_game.get(game).copied());
        // Even a well-formed code may be another's remains: 0.01e1 is saved as 0.1.
        let damaged =
            self.shown_as(text).filter(|&i| Some(i) != listed && (literal.is_none() || !self.cells[i].intact));
        let mut fitting = listed.into_iter().chain(damaged).filter(|&i| self.may_share(row, i));
        let shown = || cell::shown(text);
        match (fitting.next(), fitting.next(), literal) {
            (Some(only), None, _) => Ok(Some(self.rows[only].game.clone())),
            (Some(one), Some(other), _) => Err(format!(
                "same_as {} has been through a spreadsheet, and could be {} or {}; \
                 write the id, or use the original file",
                shown(),
                self.rows[one].game,
                self.rows[other].game
            )),
            // A census that was filtered in a spreadsheet lacks some of the rows that it refers to.
            (None, _, Some(game)) if listed.is_none() && game < row.game => Ok(Some(game)),
            (None, _, Some(game)) => Err(format!("same_as is {game}, which is not the first code with these values")),
            (None, _, None) => Err(format!("same_as {} is not a code, and no id in this file fits it", shown())),
        }
    }

    fn shown_as(&self, text: &str) -> impl Iterator<Item = usize> {
        let found = cell::numbers_shown_as(text).map_or(0..0, |numbers| {
            let start = self.by_number.partition_point(|(number, _)| number < numbers.start());
            start..self.by_number.partition_point(|(number, _)| number <= numbers.end()).max(start)
        });
        self.by_number[found].iter().map(|&(_, index)| index)
    }

    /// Whether the row at `first` can be the first with the values of `row`.
    fn may_share(&self, row: &Row, first: usize) -> bool {
        let other = &self.rows[first];
        self.cells[first].same_as.is_empty()
            && other.game < row.game
            && (other.max_value, other.max_heap) == (row.max_value, row.max_heap)
    }
}
