//! Ctrl-C and SIGTERM, for commands that have something to save first.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first signal only sets [`requested`]. A second one exits at once.
pub fn catch() {
    // If the handler cannot be set, a signal ends the process as usual and the last save stands.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Relaxed) {
            std::process::exit(130);
        }
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Relaxed)
}
