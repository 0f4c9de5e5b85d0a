//! Ctrl-C, SIGTERM and SIGHUP, for commands that have something to save first.

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

/// `timeout` and a logout send one request as several signals. A Ctrl-C this much later is a person's second.
const INSISTING_MS: u64 = 1000;

const NEVER: u64 = u64::MAX;

/// When the first signal came, in milliseconds from [`catch`].
static FIRST_MS: AtomicU64 = AtomicU64::new(NEVER);

/// From now on a signal only sets [`requested`], until a later Ctrl-C exits at once.
pub fn catch() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let start = Instant::now();
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            let action = move || {
                let now = start.elapsed().as_millis() as u64;
                if now.saturating_sub(FIRST_MS.fetch_min(now, Relaxed)) >= INSISTING_MS && signal == SIGINT {
                    low_level::exit(130);
                }
            };
            // SAFETY: the action only reads the clock, sets an atomic and calls `_exit`, as a signal handler may.
            // If it cannot be registered, the signal ends the process as usual and the last save stands.
            let _ = unsafe { low_level::register(signal, action) };
        }
    });
}

pub fn requested() -> bool {
    FIRST_MS.load(Relaxed) != NEVER
}

/// Whether the parent, such as `nohup`, asked for `signal` to have no effect.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn is_ignored(_: c_int) -> bool {
    false
}
