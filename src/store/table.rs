//! Finding the header and the rows of a table.

use std::io::{self, Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use super::cell;
use super::row::original_columns;
use super::text::{Name, Text, TextLine, USUAL};
use crate::{Error, Game, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// What [`Header::find`] looks for, for messages.
pub const EXPECTED_HEADER: &str = "a code or id column, with a comma, semicolon, tab or | between the columns";

/// One row, which is several lines where a quoted cell holds line breaks.
pub struct Record {
    /// Its first line, from 1.
    pub line: usize,
    cells: StringRecord,
}

impl Record {
    fn of(line: &TextLine, separator: u8) -> Record {
        let cells = reader(line.content.as_bytes(), separator).into_records().flatten().next();
        Record { line: line.number, cells: cells.unwrap_or_default() }
    }

    /// The cell in `column`; empty where the row or the table lacks it.
    pub fn cell(&self, column: Option<usize>) -> &str {
        let raw = column.and_then(|column| self.cells.get(column)).unwrap_or_default();
        let cell = cell::trim(raw);
        // After a space, the `csv` crate leaves a cell its quotes.
        let quoted = || cell.strip_prefix('"')?.strip_suffix('"').filter(|_| raw.starts_with(' '));
        quoted().unwrap_or(cell)
    }

    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.cells.len()).map(|column| self.cell(Some(column)))
    }
}

fn reader<R: Read>(input: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(input)
}

/// A line that names a `code` or an `id` column.
pub struct Header {
    file: Name,
    /// From 1.
    pub line: usize,
    names: Vec<String>,
    separator: u8,
}

impl Header {
    /// Takes the first line, and the separator, that give the most column names of a census. The lines up to it are
    /// used up.
    pub fn find(text: &mut Text) -> Result<Option<Header>> {
        let file = text.name.clone();
        let lines = text.opening()?.iter().filter(|line| !line.is_skipped());
        let may_be_header =
            |line: &&TextLine| ["code", "id"].iter().any(|key| line.content.to_lowercase().contains(key));
        let readings = lines.clone().filter(may_be_header).flat_map(|line| {
            SEPARATORS.map(|separator| {
                let names = Record::of(line, separator).cells().map(column_name).collect();
                Header { file: file.clone(), line: line.number, names, separator }
            })
        });
        let lacked = |header: &Header| original_columns().filter(|name| header.position(name).is_none()).count();
        let Some(header) = readings.filter(|header| header.keys().next().is_some()).min_by_key(lacked) else {
            return Ok(None);
        };
        // Sorting a sheet can leave rows above the header, which would be lost as a title.
        let is_code = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && cell.parse::<Game>().is_ok();
        let mut above =
            lines.take_while(|line| line.number < header.line).map(|line| Record::of(line, header.separator));
        if let Some(row) = above.find(|row| header.keys().any(|key| is_code(row.cell(Some(key))))) {
            let cause = format!("this code stands above the header on line {}; move the header up", header.line);
            return Err(file.refuse_line(row.line, cause));
        }
        text.skip_through(header.line);
        Ok(Some(header))
    }

    /// The first column called `name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        let name = column_name(name);
        self.names.iter().position(|other| *other == name)
    }

    fn keys(&self) -> impl Iterator<Item = usize> {
        ["code", "id"].into_iter().filter_map(|key| self.names.iter().position(|name| name == key))
    }

    /// The column called `name`. Two of them are refused.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        match self.position(name) {
            Some(at) if self.names[at + 1..].contains(&self.names[at]) => {
                Err(self.file.refuse_line(self.line, format!("two columns are called {name}")))
            }
            found => Ok(found),
        }
    }

    /// How many cells it has, empty ones too.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The rows of `text`, less blank ones, comments and the repeats of this header where files were joined.
    pub fn records(&self, text: Text) -> impl Iterator<Item = Result<Record>> {
        let mut rows = reader(Feed { text, line: Cursor::default(), row: None }, self.separator);
        let mut read = move || {
            let mut cells = StringRecord::new();
            rows.read_record(&mut cells).map_err(|error| Error::Input(error.to_string()))?;
            Ok(rows.get_mut().end_row()?.map(|line| Record { line, cells }))
        };
        let repeats = |row: &Record| self.keys().all(|key| column_name(row.cell(Some(key))) == self.names[key]);
        let is_idle = move |row: &Record| row.cells().all(str::is_empty) || repeats(row);
        std::iter::from_fn(move || read().transpose()).filter(move |row| !row.as_ref().is_ok_and(is_idle))
    }
}

/// Hands the `csv` crate one line at a time, and watches for a quote that is never closed. Left alone, the crate
/// would take the rows below it into that cell.
struct Feed {
    text: Text,
    line: Cursor<String>,
    /// The row being read.
    row: Option<OpenRow>,
}

struct OpenRow {
    line: usize,
    last_line: usize,
    bytes: usize,
    quotes: usize,
}

impl Feed {
    fn next_line(&mut self) -> Result<String> {
        let mut next = self.text.next_line()?;
        while self.row.is_none() && next.as_ref().is_some_and(TextLine::is_skipped) {
            next = self.text.next_line()?;
        }
        let Some(TextLine { number, content }) = next else {
            return self.row.as_ref().map_or(Ok(String::new()), |row| Err(self.unclosed(row.line)));
        };
        let row = self.row.get_or_insert(OpenRow { line: number, last_line: number, bytes: 0, quotes: 0 });
        (row.bytes, row.quotes) = (row.bytes + content.len() + 1, row.quotes + content.matches('"').count());
        row.last_line = number;
        let OpenRow { line, bytes, .. } = *row;
        if bytes > USUAL.line { Err(self.unclosed(line)) } else { Ok(content + "\n") }
    }

    /// The first line of the row that has just been read, if there was one.
    fn end_row(&mut self) -> Result<Option<usize>> {
        match self.row.take() {
            // The quote that ended this cell was meant to open one in a later row.
            Some(row) if row.last_line > row.line && row.quotes % 2 == 1 => Err(self.unclosed(row.line)),
            row => Ok(row.map(|row| row.line)),
        }
    }

    fn unclosed(&self, line: usize) -> Error {
        self.text.name.refuse_line(line, "a quote opens here and never closes; the file may be cut short")
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() == self.line.get_ref().len() as u64 {
            self.line = Cursor::new(self.next_line().map_err(io::Error::other)?);
        }
        self.line.read(buffer)
    }
}

/// `Max value`, `max_value` and `MaxValue` are one name.
fn column_name(cell: &str) -> String {
    let name = cell.to_lowercase().replace([' ', '\u{a0}', '_', '-'], "");
    if name == "codes" { "code".into() } else { name }
}
