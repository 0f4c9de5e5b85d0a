//! Work that Python calls for: done without the GIL, stopped by Ctrl-C, and failing with Python's exceptions.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use saltus::ask::OnProgress;
use saltus::{Error, Progress, Resources, Result, Saving};

use crate::settings::Settings;

/// The longest time between two looks for a signal.
const TICK: Duration = Duration::from_millis(50);

pyo3::create_exception!(saltus, Undecided, PyRuntimeError, "A value was not found in the time or the memory allowed.");

/// Runs `work` on a thread of its own, with the resources of `settings`, and calls their progress function on this one.
///
/// An exception from a signal or from that function is raised at once, and the work ends in its own time. But work that
/// saves a checkpoint as it stops is waited for, unless a second signal comes.
pub fn call<T: Send + 'static>(
    py: Python,
    settings: &Settings,
    work: impl FnOnce(Resources, &mut dyn OnProgress) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let resources = settings.resources().map_err(exception)?;
    let saves = resources.checkpoint.is_some() && resources.saving != Saving::Nothing;
    let is_unwanted = Arc::new(AtomicBool::new(false));
    let stop = is_unwanted.clone();
    // The channel closes when the work ends.
    let (report, mut reports) = channel::<Progress>();
    let worker = std::thread::Builder::new().spawn(move || {
        work(resources, &mut |progress| {
            let _ = report.send(progress);
            if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    })?;
    let mut interruption = None;
    loop {
        // A receiver is not `Sync`, so `detach` takes no shared reference to it.
        let reports = &mut reports;
        let told = match py.detach(move || reports.recv_timeout(TICK)) {
            Ok(progress) if interruption.is_none() => settings.tell(py, progress),
            Ok(_) | Err(RecvTimeoutError::Timeout) => Ok(()),
            Err(RecvTimeoutError::Disconnected) => break,
        };
        if let Err(raised) = told.and_then(|()| py.check_signals()) {
            if is_unwanted.swap(true, Relaxed) || !saves {
                return Err(raised);
            }
            interruption = Some(raised);
        }
    }
    match (worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), interruption) {
        (Ok(_) | Err(Error::Cancelled), Some(raised)) => Err(raised),
        (result, _) => result.map_err(exception),
    }
}

/// The exception that Python gets for `error`.
pub fn exception(error: Error) -> PyErr {
    match &error {
        Error::Input(message) => PyValueError::new_err(message.clone()),
        Error::Undecided(message) => Undecided::new_err(message.clone()),
        Error::Io { source, .. } => std::io::Error::new(source.kind(), error.to_string()).into(),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
