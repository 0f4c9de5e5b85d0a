//! Ctrl-C, SIGTERM and SIGHUP, for commands that have something to save or to remove first.

use std::ffi::c_int;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level;

#[cfg(unix)]
const SIGNALS: [c_int; 3] = [SIGINT, SIGTERM, signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const SIGNALS: [c_int; 2] = [SIGINT, SIGTERM];

/// `timeout` and a logout send one request as several signals. A Ctrl-C this much later is a person's second.
const INSISTING_MS: u64 = 1000;

/// How often a clean-up looks for a signal, which is too often for a person to notice the wait.
const POLL: Duration = Duration::from_millis(20);

const NEVER: u64 = u64::MAX;

/// When the first signal came, in milliseconds from the first call of [`catch`].
static FIRST_MS: AtomicU64 = AtomicU64::new(NEVER);

/// The latest signal that was caught.
static SIGNAL: AtomicI32 = AtomicI32::new(0);

/// While this is false, a signal ends the process as usual.
static IS_CATCHING: AtomicBool = AtomicBool::new(false);

/// From now on a signal only sets [`requested`], until a later Ctrl-C exits at once.
pub fn catch() {
    static ONCE: Once = Once::new();
    IS_CATCHING.store(true, SeqCst);
    ONCE.call_once(|| {
        let start = Instant::now();
        for signal in SIGNALS.into_iter().filter(|&signal| !is_ignored(signal)) {
            let action = move || {
                SIGNAL.store(signal, SeqCst);
                let now = start.elapsed().as_millis() as u64;
                if now.saturating_sub(FIRST_MS.fetch_min(now, SeqCst)) >= INSISTING_MS && signal == SIGINT {
                    low_level::exit(130);
                }
                if !IS_CATCHING.load(SeqCst) {
                    let _ = low_level::emulate_default_handler(signal);
                }
            };
            // SAFETY: the action only reads the clock, uses atomics and ends the process, as a signal handler may.
            // If it cannot be registered, the signal ends the process as usual and the last save stands.
            let _ = unsafe { low_level::register(signal, action) };
        }
    });
}

pub fn requested() -> bool {
    FIRST_MS.load(SeqCst) != NEVER
}

/// Runs `work`. If a signal ends the process meanwhile, `clean_up` runs first, and what it gives is kept to the end.
/// A command that has called [`catch`] decides for itself what a signal stops.
pub fn with_clean_up<T, U>(work: impl FnOnce() -> T, clean_up: impl FnOnce() -> U + Send) -> T {
    if IS_CATCHING.load(SeqCst) {
        return work();
    }
    catch();
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while !requested() && ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {}
            if !requested() {
                IS_CATCHING.store(false, SeqCst);
            }
            // This asks again, for a signal that came just before the catching ended.
            if requested() {
                let _kept = clean_up();
                let _ = low_level::emulate_default_handler(SIGNAL.load(SeqCst));
            }
        });
        work()
    })
}

/// Makes a write past `ulimit -f` fail with an error, where by default it would end the process without a word.
pub fn survive_file_limit() {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    unsafe {
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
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
