//! Where a command's data goes: stdout, or a file that appears whole.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use saltus::internal::store::atomic::AtomicFile;
use saltus::{Error, Result};

pub enum Sink {
    Stdout,
    File(AtomicFile),
}

impl Sink {
    /// Checks the destination. Call it before the long work. `-` is stdout.
    pub fn open(path: &Path) -> Result<Sink> {
        if path == Path::new("-") { Ok(Sink::Stdout) } else { AtomicFile::check(path).map(Sink::File) }
    }

    /// Refuses to replace `other`, a file that the same command reads or writes as its `role`.
    pub fn apart_from(&self, other: &Path, role: &str) -> Result<()> {
        match self {
            Sink::File(file) if file.is(other) => {
                Err(Error::Input(format!("the output would overwrite {role} {}", other.display())))
            }
            _ => Ok(()),
        }
    }

    pub fn write(&self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        match self {
            Sink::File(file) => file.write(fill),
            Sink::Stdout => {
                let mut out = BufWriter::new(io::stdout().lock());
                fill(&mut out)?;
                Ok(out.flush()?)
            }
        }
    }
}
