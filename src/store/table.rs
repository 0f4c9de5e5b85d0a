//! Finding the header and the rows of a table.
//!
//! The `csv` crate does not serve here: it lets an unclosed quote swallow the rest of a file in silence, and it
//! takes a quote that follows a space for text.

use std::borrow::Cow;

use super::cell;
use super::text::Text;
use crate::store::row::COLUMNS;
use crate::{Game, Result};

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// How many lines that are neither blank nor comments are searched for the header.
const HEADER_SEARCH: usize = 50;

/// One row, which is several lines where a quoted cell holds line breaks.
pub struct Record<'a> {
    /// Its first line, from 1.
    pub line: usize,
    pub cells: Vec<Cow<'a, str>>,
}

impl Record<'_> {
    /// The cell in `column`; empty where the row or the table lacks it.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", |cell| cell)
    }
}

/// A file whose header names a `code` or an `id` column.
pub struct Table<'a> {
    text: &'a Text,
    /// The header's line, from 1.
    pub line: usize,
    names: Vec<String>,
    separator: char,
    /// Everything below the header.
    body: &'a str,
}

impl<'a> Table<'a> {
    /// Takes for the header the first line, and the separator, that give the most column names of a census.
    pub fn find(text: &'a Text) -> Result<Option<Table<'a>>> {
        let mut best: Option<(usize, Table)> = None;
        let mut body = text.content.as_str();
        let lines = text.content.split_inclusive('\n').zip(1..).map(|(content, line)| {
            body = &body[content.len()..];
            (content, line, body)
        });
        for (content, line, body) in lines.filter(|(content, ..)| !is_skipped(content)).take(HEADER_SEARCH) {
            for separator in SEPARATORS {
                let Ok((cells, _)) = split(content, separator) else { continue };
                let names = cells.iter().map(|cell| column_name(cell)).collect();
                let table = Table { text, line, names, separator, body };
                let known = COLUMNS.iter().filter(|name| table.position(name).is_some()).count();
                if table.key_columns().next().is_some() && best.as_ref().is_none_or(|(most, _)| known > *most) {
                    best = Some((known, table));
                }
            }
        }
        best.map(|(_, table)| table.check_title().map(|()| table)).transpose()
    }

    /// Refuses rows above the header, which sorting a sheet can leave there, and which would be lost as a title.
    fn check_title(&self) -> Result<()> {
        for (content, line) in self.text.content.lines().zip(1..self.line) {
            let record = Record { line, cells: split(content, self.separator).unwrap_or_default().0 };
            let is_code = |cell: &str| cell.contains(|c: char| c.is_ascii_digit()) && cell.parse::<Game>().is_ok();
            if !is_skipped(content) && self.key_columns().any(|column| is_code(record.cell(Some(column)))) {
                let cause = format!("this code stands above the header on line {}; move the header up", self.line);
                return Err(self.text.refuse_line(line, cause));
            }
        }
        Ok(())
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = column_name(name);
        self.names.iter().position(|other| *other == name)
    }

    fn key_columns(&self) -> impl Iterator<Item = usize> {
        ["code", "id"].into_iter().filter_map(|name| self.position(name))
    }

    /// The column called `name`. Two of them are refused.
    pub fn column(&self, name: &str) -> Result<Option<usize>> {
        match self.position(name) {
            Some(at) if self.names[at + 1..].contains(&self.names[at]) => {
                Err(self.text.refuse_line(self.line, format!("two columns are called {name}")))
            }
            found => Ok(found),
        }
    }

    /// How many cells the header has, empty ones too.
    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// Whether `record` repeats the header, as where files were joined end to end.
    pub fn is_header(&self, record: &Record) -> bool {
        self.key_columns().all(|column| column_name(record.cell(Some(column))) == self.names[column])
    }

    /// The rows below the header, less blank ones and comments. Nothing follows an error.
    pub fn records(&self) -> impl Iterator<Item = Result<Record<'a>>> {
        let (mut rest, mut next_line) = (self.body, self.line + 1);
        std::iter::from_fn(move || {
            while !rest.is_empty() {
                let line = next_line;
                let (first, below) = rest.split_once('\n').unwrap_or((rest, ""));
                let row = if is_skipped(first) { Ok((Vec::new(), below)) } else { split(rest, self.separator) };
                let (cells, below) = match row {
                    Ok(row) => row,
                    Err(cause) => {
                        rest = "";
                        return Some(Err(self.text.refuse_line(line, cause)));
                    }
                };
                next_line += rest[..rest.len() - below.len()].matches('\n').count();
                rest = below;
                if cells.iter().any(|cell| !cell.is_empty()) {
                    return Some(Ok(Record { line, cells }));
                }
            }
            None
        })
    }
}

/// Whether a line is blank, a comment (perhaps quoted by a spreadsheet) or a Markdown fence.
pub fn is_skipped(line: &str) -> bool {
    let line = cell::trim(line);
    let unquoted = line.strip_prefix('"').unwrap_or(line);
    line.is_empty() || line.starts_with("```") || (unquoted.starts_with('#') && !cell::is_error(unquoted))
}

/// `Max value`, `max_value` and `MaxValue` are one name.
fn column_name(cell: &str) -> String {
    let name = cell.to_lowercase().replace([' ', '_', '-'], "");
    if name == "codes" { "code".into() } else { name }
}

/// The cells of the row that starts `text`, and the text after that row.
fn split(mut text: &str, separator: char) -> Result<(Vec<Cow<'_, str>>, &str), &'static str> {
    let ends_cell = |c: char| c == separator || c == '\n';
    let is_padding = |c: char| cell::is_space(c) && !ends_cell(c);
    let mut cells = Vec::new();
    loop {
        text = text.trim_start_matches(is_padding);
        if let Some(inside) = text.strip_prefix('"') {
            let end = closing_quote(inside).ok_or("a quote opens here and never closes; the file may be cut short")?;
            cells.push(Cow::Owned(cell::trim(&inside[..end]).replace("\"\"", "\"")));
            text = inside[end + 1..].trim_start_matches(is_padding);
        } else {
            let (plain, rest) = text.split_at(text.find(ends_cell).unwrap_or(text.len()));
            cells.push(Cow::Borrowed(cell::trim(plain)));
            text = rest;
        }
        match text.chars().next() {
            None => return Ok((cells, text)),
            Some('\n') => return Ok((cells, &text[1..])),
            Some(c) if c == separator => text = &text[1..],
            Some(_) => return Err("a quoted cell goes on after its closing quote"),
        }
    }
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
