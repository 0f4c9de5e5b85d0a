//! Keeping two runs from writing one file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use same_file::Handle;

use super::atomic::AtomicFile;
use crate::{Error, Result};

/// The sole right to write a file. The system releases it when the process ends, however that happens.
///
/// Each write replaces the file itself, so the lock is on a hidden file beside it.
pub struct Lock {
    path: PathBuf,
    _held: Handle,
}

impl Lock {
    /// Waits until no other run holds it.
    pub fn take(file: &AtomicFile) -> Result<Lock> {
        loop {
            match Lock::try_take(file)? {
                Some(lock) => return Ok(lock),
                None => std::thread::sleep(Duration::from_millis(10)),
            }
        }
    }

    /// `None` if another run holds it.
    pub fn try_take(file: &AtomicFile) -> Result<Option<Lock>> {
        let name = file.path().file_name().unwrap_or_default().to_string_lossy();
        let path = file.path().with_file_name(format!(".{name}.saltus-lock"));
        let take = || -> io::Result<_> {
            loop {
                // Windows locks only a file that is open for reading or writing, and appending is neither.
                let held = File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
                if !is_ours(held.try_lock())? {
                    return Ok(None);
                }
                // The last holder may have removed this file since it was opened.
                let held = Handle::from_file(held)?;
                match Handle::from_path(&path) {
                    Ok(named) if named == held => return Ok(Some(Lock { path: path.clone(), _held: held })),
                    Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                    _ => {}
                }
            }
        };
        take().map_err(|error| Error::Input(format!("cannot lock {}: {error}", path.display())))
    }
}

/// Whether an attempt to lock a file lets the run go on.
fn is_ours(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        // Some cluster file systems have no locks, which must not stop a run.
        Err(TryLockError::Error(error)) if has_no_locks(&error) => Ok(true),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn has_no_locks(error: &io::Error) -> bool {
    #[cfg(unix)]
    let codes = [libc::ENOLCK, libc::ENOTSUP];
    // Windows calls them ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
    #[cfg(not(unix))]
    let codes = [1, 50];
    error.kind() == io::ErrorKind::Unsupported || error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

impl Drop for Lock {
    fn drop(&mut self) {
        // One that stays behind does no harm.
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lack_of_locks_is_passed_over() {
        let after = |error: io::Error| is_ours(Err(TryLockError::Error(error))).ok();
        assert_eq!(after(io::ErrorKind::Unsupported.into()), Some(true));
        #[cfg(unix)]
        assert_eq!(after(io::Error::from_raw_os_error(libc::ENOLCK)), Some(true));
        assert_eq!(after(io::ErrorKind::PermissionDenied.into()), None);
    }
}
