//! A file of finished rows, so that a long table can be stopped without computing a row twice.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use super::{COLUMNS, Request, Stats};
use crate::store::atomic::AtomicFile;
use crate::{Error, Result};

/// The CSV of `saltus stats`, with a checksum at the end of each line.
pub struct Kept(AtomicFile);

impl Kept {
    /// Checks that `path` is such a file, or none yet, and can be written.
    pub fn open(path: &Path) -> Result<Kept> {
        let kept = Kept(AtomicFile::check(path)?);
        kept.rows().map(|_| kept)
    }

    /// A row that answers `request`.
    pub fn find(&self, request: &Request) -> Result<Option<Stats>> {
        Ok(self.rows()?.into_iter().find(|row| {
            let masked = request.mask.is_none_or(|mask| mask == row.mask) && (!request.depth || row.depth.is_some());
            row.game == request.game && row.heaps == request.heaps as u64 && masked
        }))
    }

    /// Adds a row to those in the file now, which another run may have added to.
    pub fn add(&self, new: &Stats) -> Result<()> {
        let rows = self.rows()?;
        self.0.write(|out| {
            writeln!(out, "{}", header())?;
            Ok(rows.iter().chain([new]).try_for_each(|row| writeln!(out, "{}", line(row)))?)
        })
    }

    fn rows(&self) -> Result<Vec<Stats>> {
        let path = self.0.path();
        let refuse = |cause: &dyn std::fmt::Display| Error::Input(format!("cannot use {}: {cause}", path.display()));
        let text = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Ok(metadata) if !metadata.is_file() || metadata.len() > 1 << 26 => None,
            _ => String::from_utf8(fs::read(path).map_err(|error| refuse(&error))?).ok(),
        };
        let text = text.filter(|text| text.lines().next().is_none_or(|first| first == header()));
        let text = text.ok_or_else(|| refuse(&"it is not a file of rows that `saltus table` kept"))?;
        let row = |(number, text): (usize, &str)| {
            let row = text.split(',').collect::<Vec<_>>().first_chunk().and_then(Stats::from_cells);
            let damaged = || refuse(&format!("line {number} is damaged; delete it to compute that row again"));
            row.filter(|row| line(row) == text).ok_or_else(damaged)
        };
        (1..).zip(text.lines()).skip(1).filter(|(_, text)| !text.is_empty()).map(row).collect()
    }
}

fn header() -> String {
    format!("{},crc32", COLUMNS.join(","))
}

fn line(row: &Stats) -> String {
    let cells = row.cells().join(",");
    format!("{cells},{}", crc32fast::hash(cells.as_bytes()))
}
