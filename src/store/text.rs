//! A text file, read a line at a time so that its size costs no memory.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cell;
use crate::{Error, Result};

/// The most bytes of a file, and of one of its lines.
#[derive(Clone, Copy)]
pub struct Limits {
    file: u64,
    pub line: usize,
}

/// Room for several times the largest census in UTF-16, and for the longest list of codes on one line.
pub const USUAL: Limits = Limits { file: 1 << 30, line: 16 << 20 };

/// A file of values has a line for each game, of some hundred million heaps at most.
const LARGE: Limits = Limits { file: u64::MAX, line: 1 << 30 };

/// How much of a file [`Text::opening`] shows.
const OPENING_BYTES: usize = 1 << 16;

/// How messages name a file: its path, or `stdin`.
#[derive(Clone)]
pub struct Name(pub String);

impl Name {
    /// An error about the whole file.
    pub fn refuse(&self, cause: impl Display) -> Error {
        Error::Input(format!("cannot read {}: {cause}", self.0))
    }

    /// An error about one line, counted from 1.
    pub fn refuse_line(&self, line: usize, cause: impl Display) -> Error {
        Error::Input(format!("{}, line {line}: {cause}", self.0))
    }

    fn too_large(&self) -> Error {
        self.refuse(format_args!("it is larger than the limit of {} GiB", USUAL.file >> 30))
    }
}

pub struct TextLine {
    /// From 1.
    pub number: usize,
    /// Without its end, which was LF, CRLF or CR.
    pub content: String,
}

impl TextLine {
    /// Whether it is blank, a comment (perhaps quoted by a spreadsheet), or a fence or a rule of Markdown.
    pub fn is_skipped(&self) -> bool {
        let line = cell::trim(&self.content);
        let unquoted = line.strip_prefix('"').unwrap_or(line);
        let is_comment = unquoted.starts_with('#') && !cell::is_error(unquoted);
        is_comment || line.starts_with("```") || line.chars().all(|c| matches!(c, '|' | '-' | ':' | ' '))
    }
}

pub struct Text {
    pub name: Name,
    limits: Limits,
    input: BufReader<Box<dyn Read>>,
    /// The lines that [`Text::opening`] has read ahead.
    ahead: VecDeque<TextLine>,
    lines_read: usize,
    bytes_read: u64,
    after_cr: bool,
}

impl Text {
    /// Opens `path`; `-` is stdin.
    pub fn open(path: &Path) -> Result<Text> {
        Text::open_within(path, USUAL)
    }

    /// Opens `path` with the higher limits of a file of values.
    pub fn open_large(path: &Path) -> Result<Text> {
        Text::open_within(path, LARGE)
    }

    fn open_within(path: &Path, limits: Limits) -> Result<Text> {
        if path == Path::new("-") {
            return Ok(Text { limits, ..Text::new("stdin", io::stdin()) });
        }
        let name = Name(path.display().to_string());
        match File::open(path) {
            _ if path.is_dir() => Err(name.refuse("it is a folder")),
            Ok(file) if file.metadata().is_ok_and(|metadata| metadata.len() > limits.file) => Err(name.too_large()),
            Ok(file) => Ok(Text { limits, ..Text::new(&name.0, file) }),
            Err(error) => Err(name.refuse(error)),
        }
    }

    /// UTF-8, unless a byte-order mark says otherwise. A byte that does not fit becomes [`cell::UNREADABLE`].
    pub fn new(name: &str, bytes: impl Read + 'static) -> Text {
        let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
        let input = BufReader::new(Box::new(text) as Box<dyn Read>);
        Text {
            name: Name(name.into()),
            limits: USUAL,
            input,
            ahead: VecDeque::new(),
            lines_read: 0,
            bytes_read: 0,
            after_cr: false,
        }
    }

    /// Its name, and its text as UTF-8, for a format that does not go by lines.
    pub fn into_bytes(self) -> (Name, impl BufRead) {
        (self.name, self.input.take(self.limits.file))
    }

    /// The first lines, from the first that is not skipped. [`Text::next_line`] will give them again.
    pub fn opening(&mut self) -> Result<&VecDeque<TextLine>> {
        let mut bytes = 0;
        while bytes < OPENING_BYTES
            && let Some(line) = self.read_line()?
        {
            if bytes > 0 || !line.is_skipped() {
                bytes += line.content.len() + 1;
                self.ahead.push_back(line);
            }
        }
        Ok(&self.ahead)
    }

    /// Passes over the opening as far as the line `number`.
    pub fn skip_through(&mut self, number: usize) {
        self.ahead.retain(|line| line.number > number);
    }

    pub fn next_line(&mut self) -> Result<Option<TextLine>> {
        self.ahead.pop_front().map_or_else(|| self.read_line(), |line| Ok(Some(line)))
    }

    fn read_line(&mut self) -> Result<Option<TextLine>> {
        let mut bytes = Vec::new();
        let mut ended = false;
        while !ended && bytes.len() <= self.limits.line {
            let buffer = self.input.fill_buf().map_err(|error| self.name.refuse(error))?;
            if buffer.is_empty() {
                break;
            }
            let start = usize::from(self.after_cr && buffer[0] == b'\n');
            let end = (start..buffer.len()).find(|&at| matches!(buffer[at], b'\n' | b'\r'));
            bytes.extend(&buffer[start..end.unwrap_or(buffer.len())]);
            (ended, self.after_cr) = (end.is_some(), end.is_some_and(|end| buffer[end] == b'\r'));
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.input.consume(used);
            self.bytes_read += used as u64;
        }
        self.lines_read += 1;
        if self.bytes_read > self.limits.file {
            return Err(self.name.too_large());
        }
        if bytes.len() > self.limits.line {
            let cause = format!("it is longer than the limit of {} MiB", self.limits.line >> 20);
            return Err(self.name.refuse_line(self.lines_read, cause));
        }
        let content = String::from_utf8(bytes).map_err(|error| self.name.refuse(error))?;
        if cell::trim(&content).contains('\0') {
            return Err(self.name.refuse("it is not UTF-8 text; unpack an archive, and save a sheet as CSV in UTF-8"));
        }
        Ok((ended || !content.is_empty()).then_some(TextLine { number: self.lines_read, content }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: impl Read + 'static) -> Result<Vec<String>, String> {
        let mut text = Text::new("f", bytes);
        let lines = std::iter::from_fn(|| text.next_line().transpose());
        lines.map(|line| line.map(|line| line.content).map_err(|error| error.to_string())).collect()
    }

    #[test]
    fn encodings_and_line_ends_change_nothing() {
        let marked = "\u{feff}·77\r\n•07\r\r\n0.6";
        let wide = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [marked.into(), marked[3..].into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
            // A pipe may deliver the bytes in any pieces.
            for cut in 0..bytes.len() {
                let [head, tail] = [&bytes[..cut], &bytes[cut..]].map(|part| io::Cursor::new(part.to_vec()));
                assert_eq!(lines(head.chain(tail)).unwrap(), ["·77", "•07", "", "0.6"], "{bytes:?}");
            }
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        for bytes in [&b"PK\x03\x04\x14\0\x06\0"[..], b"0\0.\x007\0", b"saltus values\r\n\x1a\x01\0\0\0\x05"] {
            assert!(lines(bytes).unwrap_err().contains("not UTF-8 text"), "{bytes:?}");
        }
        assert!(lines(io::repeat(0)).unwrap_err().contains("limit of 16 MiB"));
    }
}
