//! Finished rows, so that a long table can be stopped without computing a row twice.

use std::path::Path;

use super::{COLUMNS, Request, Stats};
use crate::Result;
use crate::store::KeptFile;

/// The rows of `saltus stats` that a file holds.
pub struct Kept(KeptFile<{ COLUMNS.len() }>);

impl Kept {
    /// Checks that `path` is such a file, or none yet, and can be written.
    pub fn open(path: &Path) -> Result<Kept> {
        KeptFile::open(path, COLUMNS).map(Kept)
    }

    /// A row that answers `request`.
    pub fn find(&self, request: &Request) -> Result<Option<Stats>> {
        let rows = self.0.rows()?;
        Ok(rows.iter().filter_map(|cells| Stats::from_cells(&cells.each_ref().map(String::as_str))).find(|row| {
            let masked = request.mask.is_none_or(|mask| mask == row.mask) && (!request.depth || row.depth.is_some());
            row.game == request.game && row.heaps == request.heaps as u64 && masked
        }))
    }

    /// Adds a row to those in the file now, which another run may have added to.
    pub fn add(&self, new: &Stats) -> Result<()> {
        self.0.add(new.cells())
    }
}
