//! The file of `--keep`: rows of `saltus stats`, each with a checksum at its end.

use std::path::Path;

use super::atomic::AtomicFile;
use super::cell::{self, Count};
use super::lock::Lock;
use super::table::{Header, Record};
use super::text::Text;
use crate::{Error, Result};

/// The most digits of a mask.
const MASK_DIGITS: usize = 32;

/// A file of rows with `N` cells, which need not exist yet.
pub struct KeptFile<const N: usize> {
    file: AtomicFile,
    columns: [&'static str; N],
}

impl<const N: usize> KeptFile<N> {
    /// Checks that `path` is such a file, or none yet, and can be written.
    pub fn open(path: &Path, columns: [&'static str; N]) -> Result<Self> {
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) || path == Path::new("-") {
            return Err(Error::Input(format!("cannot keep rows in {}: it is not a file", path.display())));
        }
        let kept = KeptFile { file: AtomicFile::check(path)?, columns };
        kept.rows().map(|_| kept)
    }

    /// Adds a row to those in the file now, which another run may have added to.
    pub fn add(&self, new: [String; N]) -> Result<()> {
        let _lock = Lock::take(&self.file)?;
        let rows = self.rows()?;
        self.file.write(|out| {
            let mut csv = csv::Writer::from_writer(out);
            csv.write_record(self.columns.into_iter().chain(["crc32"]))?;
            for row in rows.iter().chain([&new]) {
                csv.write_record(row.iter().chain([&checksum(row)]))?;
            }
            Ok(csv.flush()?)
        })
    }

    /// The rows as they were written, whatever a spreadsheet has made of their cells since.
    pub fn rows(&self) -> Result<Vec<[String; N]>> {
        if self.file.path().metadata().is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound) {
            return Ok(Vec::new());
        }
        let mut text = Text::open(self.file.path())?;
        let name = text.name.clone();
        let foreign = || name.refuse("it is not a file of rows that `saltus table` kept");
        let Some(header) = Header::find(&mut text)? else {
            let is_empty = self.file.path().metadata().is_ok_and(|metadata| metadata.len() == 0);
            return if is_empty { Ok(Vec::new()) } else { Err(foreign()) };
        };
        let place = |column| header.column(column)?.ok_or_else(foreign);
        let places = self.columns.into_iter().chain(["crc32"]).map(place).collect::<Result<Vec<_>>>()?;
        let row = |record: Record| {
            if record.cells().enumerate().any(|(column, cell)| !cell.is_empty() && !places.contains(&column)) {
                let cause = "this row has a cell in a column that saltus does not keep; remove the column";
                return Err(name.refuse_line(record.line, cause));
            }
            let cells: Vec<_> = places.iter().map(|&place| record.cell(Some(place))).collect();
            self.restore(&cells).map_err(|cause| {
                name.refuse(format_args!(
                    "line {} is damaged: {cause}; delete it to compute that row again",
                    record.line
                ))
            })
        };
        header.records(text).map(|record| row(record?)).collect()
    }

    /// Undoes the formatting of numbers. The checksum, which is the last cell, shows whether that succeeded.
    fn restore(&self, cells: &[&str]) -> Result<[String; N], String> {
        let named = |name| self.columns.iter().position(|column| *column == name).expect("stats has this column");
        let mut row: [String; N] = std::array::from_fn(|column| plain(cells[column]));
        row[named("code")] = cell::game(cells[named("code")], cells[named("id")])?.to_string();
        let mask = named("mask");
        let sum = plain(cells[N]);
        // A mask that was taken for a number has lost its leading zeros.
        while checksum(&row) != sum && row[mask].len() < MASK_DIGITS {
            row[mask].insert(0, '0');
        }
        if checksum(&row) == sum {
            return Ok(row);
        }
        Err(match cells.iter().zip(self.columns).find(|&(cell, name)| name != "code" && cell::is_scientific(cell)) {
            Some((cell, name)) => format!("a spreadsheet has rounded its {name} to {cell}"),
            None => "its cells do not match its crc32, as after an edit or a spreadsheet's rounding".into(),
        })
    }
}

/// A whole number as its digits, and anything else as it is.
fn plain(cell: &str) -> String {
    match cell::count(cell::unguarded(cell)) {
        Some(Count::Plain(count) | Count::Grouped(count, _) | Count::Doubtful(count, _)) => count.to_string(),
        None => cell::unguarded(cell).into(),
    }
}

fn checksum(row: &[String]) -> String {
    crc32fast::hash(row.join(",").as_bytes()).to_string()
}
