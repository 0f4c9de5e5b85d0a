//! From a file's bytes to text, whatever its encoding and line ends.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result};

/// Several times the largest census, in UTF-16.
const MAX_BYTES: u64 = 1 << 30;

/// How much of a file decides whether it is text.
const SNIFFED_BYTES: usize = 1024;

/// A file's content, with `\n` for every line end and a space for every no-break space.
pub struct Text {
    /// How messages name the file.
    pub name: String,
    pub content: String,
}

impl Text {
    /// Reads `path`; `-` is stdin.
    pub fn read(path: &Path) -> Result<Text> {
        if path == Path::new("-") {
            return Text::from_reader("stdin", io::stdin().lock());
        }
        let name = path.display().to_string();
        match File::open(path) {
            _ if path.is_dir() => Err(unreadable(&name, "it is a folder")),
            Ok(file) => Text::from_reader(&name, file),
            Err(error) => Err(unreadable(&name, error)),
        }
    }

    pub fn from_reader(name: &str, mut reader: impl Read) -> Result<Text> {
        let mut bytes = Vec::new();
        let mut fill = |bytes: &mut Vec<u8>, limit| {
            reader.by_ref().take(limit).read_to_end(bytes).map_err(|error| unreadable(name, error))
        };
        fill(&mut bytes, SNIFFED_BYTES as u64)?;
        let wide = sniff(&bytes).map_err(|cause| unreadable(name, cause))?;
        fill(&mut bytes, MAX_BYTES)?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(unreadable(name, "it is larger than 1 GiB"));
        }
        // What is not Unicode comes from Excel's plain "CSV", and Windows-1252 has both `·` and `•`.
        let narrow = || if str::from_utf8(&bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
        let (content, encoding, malformed) = wide.unwrap_or_else(narrow).decode(&bytes);
        if malformed {
            let cause = format!("it is not valid {}; it may have been cut short", encoding.name());
            return Err(unreadable(name, cause));
        }
        Ok(Text {
            name: name.into(),
            content: content.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " "),
        })
    }

    /// An error about the whole file.
    pub fn refuse(&self, cause: impl Display) -> Error {
        Error::Input(format!("{}: {cause}", self.name))
    }

    /// An error about one line, counted from 1.
    pub fn refuse_line(&self, line: usize, cause: impl Display) -> Error {
        Error::Input(format!("{}, line {line}: {cause}", self.name))
    }
}

fn unreadable(name: &str, cause: impl Display) -> Error {
    Error::Input(format!("cannot read {name}: {cause}"))
}

/// The encoding that the first bytes give away, if any, or why they are not text.
fn sniff(start: &[u8]) -> Result<Option<&'static Encoding>, &'static str> {
    match start {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            return Err("it is a workbook or an archive; save the sheet as CSV");
        }
        [0x1f, 0x8b, ..] => return Err("it is compressed; unpack it first"),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => return Err("it is UTF-32; save it as UTF-8"),
        _ => {}
    }
    if let Some((encoding, _)) = Encoding::for_bom(start) {
        return Ok(Some(encoding));
    }
    // In UTF-16, every other byte of mostly Latin text is zero.
    let mostly_zero = |offset| start.iter().skip(offset).step_by(2).filter(|&&b| b == 0).count() > start.len() / 4;
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Ok(Some(UTF_16LE)),
        (true, false) => Ok(Some(UTF_16BE)),
        _ if controls > 2 + start.len() / 20 => Err("it is not a text file"),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "·77\r\n•07\r0.6\n";
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{text}");
        for bytes in [
            text.as_bytes().to_vec(),
            marked.as_bytes().to_vec(),
            wide(text, u16::to_le_bytes),
            wide(text, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
            b"\xb777\r\n\x9507\r0.6\n".to_vec(),
        ] {
            assert_eq!(Text::from_reader("f", &bytes[..]).unwrap().content, "·77\n•07\n0.6\n", "{bytes:?}");
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        let refusal = |reader: &mut dyn Read| Text::from_reader("f", reader).err().unwrap().to_string();
        assert!(refusal(&mut &b"PK\x03\x04"[..]).contains("save the sheet as CSV"));
        assert!(refusal(&mut &b"\xff\xfe0\0."[..]).contains("cut short"));
        assert!(refusal(&mut io::repeat(0)).contains("not a text file"));
    }
}
