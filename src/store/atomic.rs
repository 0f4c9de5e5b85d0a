//! Files that appear whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result};

/// The hidden file that a write goes to first. Another thread can remove it, as it must before a signal ends the process.
#[derive(Default)]
pub struct Draft(Mutex<Option<AtomicWriteFile>>);

impl Draft {
    /// Removes the hidden file. Until the result is dropped, the write can neither start nor finish.
    pub fn discard(&self) -> impl Sized {
        let mut file = self.lock();
        *file = None;
        file
    }

    fn lock(&self) -> MutexGuard<'_, Option<AtomicWriteFile>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}

/// A path that was found writable before the long work began.
#[derive(Clone, Debug)]
pub struct AtomicFile {
    path: PathBuf,
    /// A device or a pipe, which renaming would replace.
    in_place: bool,
}

impl AtomicFile {
    /// Checks that `path` can be written, and leaves nothing behind.
    pub fn check(path: &Path) -> Result<AtomicFile> {
        let refuse = |cause: &dyn std::fmt::Display| Error::Input(format!("cannot write {}: {cause}", path.display()));
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(refuse(&error)),
        };
        let ends_in_name = path.file_name().is_some() && !path.to_string_lossy().ends_with(std::path::is_separator);
        match existing {
            Some(metadata) if metadata.is_dir() => return Err(refuse(&"it is a folder")),
            Some(metadata) if !metadata.is_file() => return Ok(AtomicFile { path: path.into(), in_place: true }),
            Some(metadata) if metadata.permissions().readonly() => return Err(refuse(&"it is read-only")),
            _ if !ends_in_name => return Err(refuse(&"it does not name a file")),
            _ => {}
        }
        let file = AtomicFile { path: resolved(path), in_place: false };
        match AtomicWriteFile::open(&file.path) {
            Ok(_) => Ok(file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(refuse(&"its folder does not exist")),
            Err(error) => Err(refuse(&error.kind())),
        }
    }

    /// The file that will be written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether writing one of the two would replace the other.
    pub fn is(&self, other: &Path) -> bool {
        !self.in_place && self.path == resolved(other)
    }

    /// Replaces the file with what `fill` writes. On any failure the old file stays.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        self.write_through(&Draft::default(), fill)
    }

    /// Like [`AtomicFile::write`], with the hidden file in `draft` for as long as the caller keeps that.
    pub fn write_through(&self, draft: &Draft, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill_file = |file: &fs::File| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        let replace = || {
            if self.in_place {
                return fill_file(&OpenOptions::new().write(true).open(&self.path)?);
            }
            let mut hidden = draft.lock();
            let file = hidden.insert(AtomicWriteFile::open(&self.path)?).as_file().try_clone()?;
            drop(hidden);
            fill_file(&file)?;
            drop(file);
            Ok(draft.lock().take().ok_or(Error::Cancelled)?.commit()?)
        };
        replace().map_err(|error| match error {
            Error::Io { source, .. } => Error::Io { action: format!("cannot write {}", self.path.display()), source },
            other => other,
        })
    }

    /// Like [`AtomicFile::write`], but an old file with other bytes stays as `NAME.old-1`, or the next free number.
    /// Gives that path.
    pub fn write_keeping_old(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Option<PathBuf>> {
        if !self.path.is_file() {
            return self.write(fill).map(|()| None);
        }
        let mut names = (1..).map(|number| self.path.with_added_extension(format!("old-{number}")));
        let old = names.find(|name| name.symlink_metadata().is_err()).expect("some number is free");
        let kept = fs::hard_link(&self.path, &old).or_else(|_| fs::copy(&self.path, &old).map(drop));
        kept.map_err(|source| Error::Io { action: format!("cannot keep the old file as {}", old.display()), source })?;
        let written = self.write(fill);
        let redundant = same_bytes(&self.path, &old).unwrap_or(false) && fs::remove_file(&old).is_ok();
        written.map(|()| (!redundant).then_some(old))
    }
}

/// The one name of a file that need not exist. Writing through a link replaces the file and keeps the link.
fn resolved(path: &Path) -> PathBuf {
    let folder = |path: &Path| Path::new(".").join(path.parent().unwrap_or(path));
    let target = fs::read_link(path).map_or(path.into(), |target| folder(path).join(target));
    let absent = || Some(fs::canonicalize(folder(&target)).ok()?.join(target.file_name()?));
    fs::canonicalize(path).ok().or_else(absent).unwrap_or(target)
}

fn same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    Ok(one.metadata()?.len() == other.metadata()?.len() && fs::read(one)? == fs::read(other)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.csv");
        let file = AtomicFile::check(&path).unwrap();
        file.write(|out| Ok(out.write_all(b"old")?)).unwrap();
        let failure = file.write(|out| {
            out.write_all(b"half")?;
            Err(io::Error::from(io::ErrorKind::StorageFull).into())
        });
        assert!(failure.unwrap_err().to_string().contains("out.csv"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
