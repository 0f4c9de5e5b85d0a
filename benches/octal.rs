//! Deep two-heap games on one thread beside `ogsolve`, and sparse games on two threads beside one.
//!
//! `cargo bench --bench octal [-- NAME…]` runs every job, or those named: a code, or `threads`. `ogsolve` is taken from
//! `$OGSOLVE` or the `PATH`. `$ROUNDS` repeats each timing and keeps the best. The run fails if `ogsolve` is missing,
//! a ratio misses its target or two runs disagree on the last value.

use std::ops::ControlFlow;
use std::process::{Command, ExitCode};
use std::sync::LazyLock;
use std::time::Instant;

use saltus::internal::census::{Course, Entry, Job, Slider};
use saltus::internal::proof::Prover;
use saltus::internal::study::stats;
use saltus::{Backend, Game, Verdict};

/// A code, the last heap, the fastest method of `ogsolve` for it, and whether the job ends in a proof.
const JOBS: [(&str, usize, &str, bool); 9] = [
    ("0.16", 509_622, "rc", true),
    ("0.6", 1 << 20, "rc2s", false),
    ("0.744", 1 << 20, "rcs", false),
    ("0.376", 1 << 20, "rc", false),
    ("0.007", 1 << 18, "rcs", false),
    ("0.004", 1 << 17, "naive", false),
    ("0.163", 1 << 17, "naive", false),
    ("0.106", 1 << 24, "rc2", false),
    ("0.354", 20_126_195, "rc", true),
];

const TIMES_THE_PEER: f64 = 8.0;

/// A sparse code and its last heap. The second goes on in a sliding window.
const THREADED: [(&str, usize); 2] = [("0.744", 1 << 22), ("4.404", 1 << 26)];

const TWO_THREADS: f64 = 1.8;

/// The seconds that a run took, and the value of its last heap.
type Timing = (f64, u64);

fn wall_seconds() -> f64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_secs_f64()
}

/// The processor's time for this program and those that it ran, which other work on the machine hardly changes.
#[cfg(unix)]
fn processor_seconds() -> f64 {
    let of = |whom| {
        // SAFETY: zeros are a valid `rusage`, and the call only fills it in.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::getrusage(whom, &mut usage);
            usage
        };
        [usage.ru_utime, usage.ru_stime].map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
    };
    [libc::RUSAGE_SELF, libc::RUSAGE_CHILDREN].into_iter().flat_map(of).sum()
}

#[cfg(not(unix))]
use wall_seconds as processor_seconds;

fn best(clock: fn() -> f64, run: impl Fn() -> u64) -> Timing {
    let rounds = std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().expect("ROUNDS is a count")).max(1);
    let time = |_| {
        let (began, value) = (clock(), run());
        (clock() - began, value)
    };
    (0..rounds).map(time).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a round")
}

fn job(game: &Game, heaps: usize, threads: usize) -> Job {
    stats::job(Job { heaps, threads, hardware: Backend::Cpu.into(), ..Job::new([game.clone()]) })
}

/// Like `ogsolve`, this computes the values and looks for a period in them.
fn ours(game: &Game, heaps: usize, proves: bool, threads: usize) -> u64 {
    // With no budget every heap is computed, and the search for a period still runs.
    let job = Job { budget: None, short_strides: false, ..job(game, heaps, threads) };
    let outcome = job.run(|_| ControlFlow::Continue(())).unwrap();
    let Entry { finding, sequence, .. } = outcome.entry(game);
    let verdict =
        finding.pattern().map(|pattern| Prover::default().decide(&[game], pattern, sequence.computed(), &|_| true));
    assert_eq!(verdict.is_some_and(|verdict| matches!(verdict.unwrap()[..], [Verdict::Proved(_)])), proves, "{game}");
    sequence.value(heaps as u64).unwrap()
}

/// The same, in a sliding window if the game gets one.
fn sliding(game: &Game, heaps: usize, threads: usize) -> u64 {
    match Slider::new(job(game, heaps, threads)).run(|_| ControlFlow::Continue(())).unwrap() {
        Course::Sliding(slid) => slid.window.values(heaps..heaps + 1, &|_| true).unwrap().get(0).unwrap().into(),
        Course::Whole(_) => ours(game, heaps, false, threads),
    }
}

fn theirs(code: &str, heaps: usize, method: &str) -> u64 {
    let mut program = Command::new(std::env::var_os("OGSOLVE").unwrap_or_else(|| "ogsolve".into()));
    let output = program.args([code, "-n", &heaps.to_string(), "-m", method]).output();
    let text = String::from_utf8(output.expect("ogsolve is on the PATH, or in $OGSOLVE").stdout).unwrap();
    let value = text.split_once(&format!("nimber of {heaps}:")).and_then(|(_, rest)| rest.split_whitespace().next());
    value.and_then(|value| value.parse().ok()).expect("ogsolve prints the last value")
}

/// Prints a row, and says whether the ratio meets its target.
fn compare(job: String, slow: Timing, fast: Timing, target: f64) -> bool {
    assert_eq!(slow.1, fast.1, "the last value of {job}");
    println!("| {job} | {:.2} | {:.3} | {:.2} |", slow.0, fast.0, slow.0 / fast.0);
    slow.0 / fast.0 >= target
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let names = Vec::from_iter(arguments.iter().map(String::as_str).filter(|argument| !argument.starts_with('-')));
    if let Some(name) = names.iter().find(|&&name| name != "threads" && JOBS.iter().all(|job| job.0 != name)) {
        eprintln!("{name} has no job here");
        return ExitCode::FAILURE;
    }
    let (is_wanted, mut missed) = (|name| names.is_empty() || names.contains(&name), Vec::new());
    if names != ["threads"] {
        println!("| Game | Heaps | `ogsolve -m` | `ogsolve` | saltus | Ratio |\n|---|--:|---|--:|--:|--:|");
    }
    for (code, heaps, method, proves) in JOBS.into_iter().filter(|job| is_wanted(job.0)) {
        let peer = best(processor_seconds, || theirs(code, heaps, method));
        let own = best(processor_seconds, || ours(&code.parse().unwrap(), heaps, proves, 1));
        missed
            .extend((!compare(format!("`{code}` | {heaps} | `{method}`"), peer, own, TIMES_THE_PEER)).then_some(code));
    }
    if is_wanted("threads") {
        println!("\n| Game | Heaps | 1 thread | 2 threads | Ratio |\n|---|--:|--:|--:|--:|");
        for (code, heaps) in THREADED {
            let [one, two] =
                [1, 2].map(|threads| best(wall_seconds, || sliding(&code.parse().unwrap(), heaps, threads)));
            missed.extend((!compare(format!("`{code}` | {heaps}"), one, two, TWO_THREADS)).then_some(code));
        }
    }
    if missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("below the target ratio: {}", missed.join(" "));
    ExitCode::FAILURE
}
