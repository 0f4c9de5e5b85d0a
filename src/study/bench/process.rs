//! Running a program, and reading what it cost.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use crate::{Error, Result};

/// A program's run to its end.
pub struct Cost {
    /// What it printed.
    pub output: String,
    /// The processor's time, which other work on the machine hardly changes.
    pub seconds: f64,
    /// The time by the clock.
    pub wall_seconds: f64,
    /// Its peak memory.
    pub megabytes: f64,
}

/// Runs `command`, which must succeed.
pub fn cost(mut command: Command) -> Result<Cost> {
    let began = Instant::now();
    // One pipe takes both streams, so that neither can fill while the other is read.
    let (mut pipe, stdout) = io::pipe()?;
    let name = format!("{command:?}");
    let child = command.stdin(Stdio::null()).stderr(stdout.try_clone()?).stdout(stdout).spawn();
    let child = child.map_err(|source| Error::Io { action: format!("cannot run {name}"), source })?;
    drop(command);
    let mut output = String::new();
    pipe.read_to_string(&mut output)?;
    match wait(child)? {
        Some([seconds, bytes]) => {
            Ok(Cost { output, seconds, wall_seconds: began.elapsed().as_secs_f64(), megabytes: bytes / 1e6 })
        }
        None => Err(Error::Failed(format!("{name} failed: {}", output.lines().last().unwrap_or_default()))),
    }
}

/// The child's processor seconds and peak bytes, if it succeeds.
#[cfg(unix)]
fn wait(child: Child) -> io::Result<Option<[f64; 2]>> {
    let mut status = 0;
    // SAFETY: zeros are a valid `rusage`, and the call only fills in the two places that it is given.
    let (waited, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(child.id() as libc::pid_t, &mut status, 0, &mut usage), usage)
    };
    if waited < 0 {
        return Err(io::Error::last_os_error());
    }
    let seconds = [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6);
    let unit = if cfg!(target_vendor = "apple") { 1.0 } else { 1024.0 };
    Ok((status == 0).then_some([seconds[0] + seconds[1], usage.ru_maxrss as f64 * unit]))
}

#[cfg(not(unix))]
fn wait(_: Child) -> io::Result<Option<[f64; 2]>> {
    Err(io::Error::other("a program's time and memory can be read only on Unix"))
}
