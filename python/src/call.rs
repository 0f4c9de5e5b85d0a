//! Work that Python calls for: done without the GIL, stopped by Ctrl-C, and failing with Python's exceptions.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use saltus::{Error, Result};

/// The time between two looks for a signal.
const TICK: Duration = Duration::from_millis(50);

pyo3::create_exception!(saltus, Undecided, PyRuntimeError, "A value was not found in the time or the memory allowed.");

/// Set once nobody wants the result.
#[derive(Default)]
pub struct Stop(AtomicBool);

impl Stop {
    /// The answer that a job expects of its watcher.
    pub fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Runs `work` on a thread of its own. A signal's exception is raised at once, and the work ends in its own time.
pub fn call<T: Send + 'static>(py: Python, work: impl FnOnce(&Stop) -> Result<T> + Send + 'static) -> PyResult<T> {
    wait_for(py, false, work)
}

/// The same for work that saves as it stops. Only a second signal does not wait for that.
pub fn to_the_end<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    wait_for(py, true, work)
}

fn wait_for<T: Send + 'static>(
    py: Python,
    saves: bool,
    work: impl FnOnce(&Stop) -> Result<T> + Send + 'static,
) -> PyResult<T> {
    let (stop, (running, mut ended)) = (Arc::new(Stop::default()), channel::<()>());
    let shared = stop.clone();
    let worker = std::thread::Builder::new().spawn(move || {
        let _running = running;
        work(&shared)
    })?;
    let mut interruption = None;
    loop {
        // A receiver is not `Sync`, so `detach` takes no shared reference to it.
        let ended = &mut ended;
        if py.detach(move || ended.recv_timeout(TICK)) != Err(RecvTimeoutError::Timeout) {
            break;
        }
        if let Err(raised) = py.check_signals() {
            if stop.0.swap(true, Relaxed) || !saves {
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

fn exception(error: Error) -> PyErr {
    match &error {
        Error::Input(message) => PyValueError::new_err(message.clone()),
        Error::Io { source, .. } => std::io::Error::new(source.kind(), error.to_string()).into(),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
