//! Files that appear whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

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
        // Through a link, replace the file and keep the link.
        let file = AtomicFile { path: fs::canonicalize(path).unwrap_or_else(|_| path.into()), in_place: false };
        match file.sibling() {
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
        let resolve = |path: &Path| {
            fs::canonicalize(path).ok().or_else(|| Some(fs::canonicalize(folder(path)).ok()?.join(path.file_name()?)))
        };
        !self.in_place && resolve(&self.path).is_some_and(|ours| Some(ours) == resolve(other))
    }

    /// Replaces the file with what `fill` writes. On any failure the old file stays.
    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let fill_file = |file: &fs::File| {
            let mut out = BufWriter::new(file);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        let replace = || {
            if self.in_place {
                return fill_file(&OpenOptions::new().write(true).open(&self.path)?);
            }
            let draft = self.sibling()?;
            fill_file(draft.as_file())?;
            if let Ok(old) = fs::metadata(&self.path) {
                draft.as_file().set_permissions(old.permissions())?;
            }
            draft.as_file().sync_all()?;
            draft.persist(&self.path).map_err(|failure| failure.error)?;
            Ok(())
        };
        replace().map_err(|error| match error {
            Error::Io { source, .. } => Error::Io { action: format!("cannot write {}", self.path.display()), source },
            other => other,
        })
    }

    fn sibling(&self) -> io::Result<NamedTempFile> {
        // Opened by hand, so that the file gets ordinary permissions and not tempfile's private ones.
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        tempfile::Builder::new().prefix(".saltus-").suffix(".tmp").make_in(folder(&self.path), create)
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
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
