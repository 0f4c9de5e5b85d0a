//! Where a command's data goes: stdout, or a file that appears whole.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use saltus::internal::store::atomic::{AtomicFile, Draft};
use saltus::internal::store::checkpoint::is_checkpoint;
use saltus::internal::store::read_census;
use saltus::{Error, Result};
use same_file::Handle;

use super::{interrupt, tell};

pub enum Sink {
    Stdout,
    File(Destination),
}

pub struct Destination {
    /// The path as it was given.
    pub name: PathBuf,
    file: AtomicFile,
    /// Nobody chose the name, so nobody meant to replace what has it.
    is_default: bool,
}

impl Sink {
    /// Checks the destination. Call it before the long work. `-` is stdout.
    pub fn open(path: &Path) -> Result<Sink> {
        Sink::open_or(Some(path), "-")
    }

    /// Like [`Sink::open`], for a flag whose default is a file. An older file of that name is kept beside the new one.
    pub fn open_or(path: Option<&Path>, default: &str) -> Result<Sink> {
        let name = path.unwrap_or(Path::new(default));
        if name == Path::new("-") {
            return Ok(Sink::Stdout);
        }
        if is_checkpoint(name) {
            return Err(overwrites("the checkpoint", name));
        }
        Ok(Sink::File(Destination { name: name.into(), file: AtomicFile::check(name)?, is_default: path.is_none() }))
    }

    /// Refuses to replace `other`, a file that the same command reads or writes as its `role`. It sees through the
    /// shell's `<` and `>`.
    pub fn apart_from(&self, other: &Path, role: &str) -> Result<()> {
        let is_stream = other == Path::new("-");
        let (name, ours, same_name) = match self {
            Sink::Stdout => (other, regular(Handle::stdout()), false),
            Sink::File(to) => (&*to.name, existing(&to.name), !is_stream && to.file.is(other)),
        };
        let theirs = match self {
            Sink::File(_) if is_stream => [regular(Handle::stdin()), regular(Handle::stdout())],
            Sink::Stdout if is_stream => [regular(Handle::stdin()), None],
            _ => [existing(other), None],
        };
        if same_name || (ours.is_some() && theirs.contains(&ours)) { Err(overwrites(role, name)) } else { Ok(()) }
    }

    /// Refuses to replace any census, since a pipe hides where a command's input came from.
    pub fn not_a_census(&self) -> Result<()> {
        match self {
            Sink::File(to) if to.name.is_file() && read_census(&to.name).is_ok() => {
                Err(overwrites("the census", &to.name))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match self {
            Sink::File(Destination { file, is_default: false, .. }) => {
                let draft = Draft::default();
                interrupt::with_clean_up(|| file.write_through(&draft, fill), || draft.discard())
            }
            Sink::File(Destination { file, name, .. }) => {
                if let Some(old) = file.write_keeping_old(fill)? {
                    tell(format_args!("The earlier {} is kept as {}", name.display(), old.display()));
                }
                Ok(())
            }
            Sink::Stdout => {
                let mut out = BufWriter::new(io::stdout().lock());
                fill(&mut out)?;
                Ok(out.flush()?)
            }
        }
    }
}

fn overwrites(role: &str, path: &Path) -> Error {
    Error::Input(format!("the output would overwrite {role} {}", path.display()))
}

/// Terminals and pipes hold nothing that could be lost.
fn regular(handle: io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file()))
}

fn existing(path: &Path) -> Option<Handle> {
    // Opening a named pipe would wait for its other end.
    path.is_file().then(|| Handle::from_path(path).ok())?
}
