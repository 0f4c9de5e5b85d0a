//! The columns of a row, and how they are written as CSV and as JSON.

use std::fmt::{self, Write as _};
use std::io::Write;

use serde::{Serialize, Serializer};

use super::Row;
use crate::store::cell::guarded;
use crate::{Game, Result};

/// A column's name, and how a row fills it. `None` is an empty cell.
type Column = (&'static str, for<'a> fn(&'a Row) -> Option<Cell<'a>>);

/// A new column goes at the end, since programs read these files by position.
pub const COLUMNS: &[Column] = &[
    ("code", |row| Some(Cell::Code(row, &row.game))),
    ("id", |row| Some(Cell::Id(&row.game))),
    ("class", |row| Some(Cell::Text(row.class()))),
    ("status", |row| Some(Cell::Text(row.status()))),
    ("period", |row| Some(Cell::Count(row.pattern?.period))),
    ("saltus", |row| Some(Cell::Count(row.pattern?.saltus))),
    ("preperiod", |row| Some(Cell::Count(row.pattern?.preperiod))),
    ("proof", |row| row.proof.as_deref().map(Cell::Text)),
    ("heaps", |row| Some(Cell::Count(row.heaps))),
    ("max_value", |row| Some(Cell::Count(row.max_value))),
    ("max_heap", |row| Some(Cell::Count(row.max_heap))),
    ("same_as", |row| row.same_as.as_ref().map(|game| Cell::Code(row, game))),
    ("note", |row| Some(Cell::Text(&row.note))),
    ("same_as_id", |row| row.same_as.as_ref().map(Cell::Id)),
    ("near_period", |row| Some(Cell::Count(row.near?.period))),
    ("near_saltus", |row| Some(Cell::Count(row.near?.saltus))),
    ("near_breaks", |row| Some(Cell::Share(row.near?.share()))),
    ("name", |row| Some(Cell::UserText(&row.name))),
    ("refuted_period", |row| Some(Cell::Count(row.refuted?.pattern.period))),
    ("refuted_saltus", |row| Some(Cell::Count(row.refuted?.pattern.saltus))),
    ("refuted_preperiod", |row| Some(Cell::Count(row.refuted?.pattern.preperiod))),
    ("refuted_heap", |row| Some(Cell::Count(row.refuted?.heap))),
    ("outcome_period", |row| Some(Cell::Count(row.outcomes?.period))),
    ("outcome_preperiod", |row| Some(Cell::Count(row.outcomes?.preperiod))),
    ("complexity", |row| row.complexity.map(Cell::Count)),
];

/// How many of the columns even the oldest census has. A shard's `shard` column follows these.
const ORIGINAL: usize = 13;

/// The names of the columns that even the oldest census has.
pub fn original_columns() -> impl Iterator<Item = &'static str> {
    COLUMNS[..ORIGINAL].iter().map(|&(name, _)| name)
}

/// What a cell holds. It displays as it stands in the CSV.
pub enum Cell<'a> {
    Count(u64),
    /// A fraction from 0 to 1.
    Share(f64),
    /// A game, as this row spells games.
    Code(&'a Row, &'a Game),
    Id(&'a Game),
    Text(&'a str),
    /// Text that a spreadsheet might take for a formula.
    UserText(&'a str),
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cell::Count(count) => count.fmt(f),
            Cell::Share(share) => write!(f, "{share:.6}"),
            Cell::Code(row, game) => match row.as_set(game) {
                Some(set) => f.write_str(&set),
                None => game.fmt(f),
            },
            Cell::Id(game) => f.write_str(&game.id()),
            Cell::Text(text) => f.write_str(text),
            Cell::UserText(text) => f.write_str(&guarded(text)),
        }
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Cell::Count(count) => serializer.serialize_u64(count),
            Cell::Share(share) => serializer.serialize_f64(share),
            Cell::Code(..) | Cell::Id(_) => serializer.collect_str(self),
            Cell::Text(text) | Cell::UserText(text) => serializer.serialize_str(text),
        }
    }
}

impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(COLUMNS.iter().map(|(name, cell)| (name, cell(self))))
    }
}

/// Writes a census CSV a row at a time, so that the rows need not all be in memory.
pub struct RowWriter<'a, W: Write> {
    csv: csv::Writer<W>,
    shard: Option<&'a str>,
    /// Every cell is formatted here, to spare an allocation for each.
    text: String,
}

impl<'a, W: Write> RowWriter<'a, W> {
    /// Writes the header. A shard's file has one more column, with `shard` in every row.
    pub fn new(out: W, shard: Option<&'a str>) -> Result<Self> {
        let mut csv = csv::Writer::from_writer(out);
        let later_columns = COLUMNS[ORIGINAL..].iter().map(|&(name, _)| name);
        csv.write_record(original_columns().chain(shard.map(|_| "shard")).chain(later_columns))?;
        Ok(RowWriter { csv, shard, text: String::new() })
    }

    /// Writes the next row.
    pub fn write(&mut self, row: &Row) -> Result<()> {
        debug_assert!(row.proof.as_deref().is_none_or(|proof| super::theorems().any(|name| name == proof)), "{row:?}");
        for (index, (_, cell)) in COLUMNS.iter().enumerate() {
            if let (ORIGINAL, Some(shard)) = (index, self.shard) {
                self.csv.write_field(shard)?;
            }
            self.text.clear();
            if let Some(cell) = cell(row) {
                write!(self.text, "{cell}").expect("a string takes any text");
            }
            self.csv.write_field(&self.text)?;
        }
        Ok(self.csv.write_record(None::<&[u8]>)?)
    }

    /// Writes what is still buffered. Dropping the writer would hide an error in that.
    pub fn finish(mut self) -> Result<()> {
        Ok(self.csv.flush()?)
    }
}

/// Writes `rows` as a census CSV.
pub fn write_csv(rows: &[Row], shard: Option<&str>, out: impl Write) -> Result<()> {
    let mut writer = RowWriter::new(out, shard)?;
    rows.iter().try_for_each(|row| writer.write(row))?;
    writer.finish()
}
