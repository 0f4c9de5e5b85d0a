//! Deep two-heap games beside `ogsolve`, on one thread and on two.
//!
//! `cargo bench --bench octal [-- CODE…]` runs every job, or those of the given codes. `ogsolve` is taken from
//! `$OGSOLVE` or the `PATH`. `$ROUNDS` repeats each timing and keeps the best. The run fails if `ogsolve` is missing,
//! a ratio misses its target or the two programs disagree on the last value.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::process::{Command, ExitCode};
use std::time::Instant;

use saltus::internal::census::{Entry, Job};
use saltus::internal::proof::Prover;
use saltus::internal::study::stats;
use saltus::{Backend, Game, Verdict};

/// A code, the last heap, the fastest method of `ogsolve` for it, and whether the job ends in a proof.
const JOBS: [(&str, usize, &str, bool); 7] = [
    ("0.16", 509_622, "rc", true),
    ("0.6", 1 << 20, "rc2s", false),
    ("0.376", 1 << 20, "rc", false),
    ("0.007", 1 << 18, "rcs", false),
    ("0.004", 1 << 17, "naive", false),
    ("0.106", 1 << 24, "rc2", false),
    ("0.354", 20_126_195, "rc", true),
];

const ONE_THREAD: f64 = 2.0;

/// For the jobs that take `ogsolve` longer than [`LONG`] seconds.
const TWO_THREADS: f64 = 3.0;
const LONG: f64 = 5.0;

/// The seconds that a run took, and the value of its last heap.
type Timing = (f64, u64);

/// Like `ogsolve`, this computes the values and looks for a period in them.
fn ours(game: &Game, heaps: usize, proves: bool, threads: usize) -> Timing {
    let job = stats::job(Job { heaps, threads, hardware: Backend::Cpu.into(), ..Job::new([game.clone()]) });
    // With no budget every heap is computed, and the search for a period still runs.
    let (began, job) = (Instant::now(), Job { budget: None, short_strides: false, ..job });
    let outcome = job.run(|_| ControlFlow::Continue(())).unwrap();
    let Entry { finding, sequence, .. } = outcome.entry(game);
    let verdict =
        finding.pattern().map(|pattern| Prover::default().decide(&[game], pattern, sequence.computed(), &|_| true));
    let timing = (began.elapsed().as_secs_f64(), sequence.value(heaps as u64).unwrap());
    assert_eq!(verdict.is_some_and(|verdict| matches!(verdict.unwrap()[..], [Verdict::Proved(_)])), proves, "{game}");
    timing
}

fn theirs(program: &OsString, code: &str, heaps: usize, method: &str) -> Option<Timing> {
    let began = Instant::now();
    let output = match Command::new(program).args([code, "-n", &heaps.to_string(), "-m", method]).output() {
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var_os("OGSOLVE").is_none() => return None,
        output => output.expect("ogsolve starts"),
    };
    let (seconds, text) = (began.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout));
    let value = text.split_once(&format!("nimber of {heaps}:")).and_then(|(_, rest)| rest.split_whitespace().next());
    Some((seconds, value.and_then(|value| value.parse().ok()).expect("ogsolve prints the last value")))
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let codes: Vec<&String> = arguments.iter().filter(|argument| !argument.starts_with('-')).collect();
    if let Some(code) = codes.iter().find(|&&code| JOBS.iter().all(|job| job.0 != code)) {
        eprintln!("{code} has no job here");
        return ExitCode::FAILURE;
    }
    let program = std::env::var_os("OGSOLVE").unwrap_or_else(|| "ogsolve".into());
    let rounds = std::env::var("ROUNDS").map_or(1, |rounds| rounds.parse().expect("ROUNDS is a count")).max(1);
    let best =
        |time: &dyn Fn() -> Option<Timing>| (0..rounds).filter_map(|_| time()).min_by(|a, b| a.0.total_cmp(&b.0));
    let mut missed = Vec::new();
    println!(
        "| Game | Heaps | ogsolve | Seconds | 1 thread | Ratio | 2 threads | Ratio |\n|---|--:|---|--:|--:|--:|--:|--:|"
    );
    for (code, heaps, method, proves) in JOBS {
        if !codes.is_empty() && !codes.iter().any(|wanted| *wanted == code) {
            continue;
        }
        let game = code.parse().unwrap();
        let [one, two] = [1, 2].map(|threads| best(&|| Some(ours(&game, heaps, proves, threads))).unwrap());
        let Some((peer, value)) = best(&|| theirs(&program, code, heaps, method)) else {
            println!("| `{code}` | {heaps} | not found | | {:.3} | | {:.3} | |", one.0, two.0);
            missed.push(code);
            continue;
        };
        assert_eq!([one.1, two.1], [value; 2], "the last value of {code}");
        let ratios = [peer / one.0, peer / two.0];
        println!(
            "| `{code}` | {heaps} | `{method}` | {peer:.2} | {:.3} | {:.1} | {:.3} | {:.1} |",
            one.0, ratios[0], two.0, ratios[1]
        );
        if ratios[0] < ONE_THREAD || peer > LONG && ratios[1] < TWO_THREADS {
            missed.push(code);
        }
    }
    if missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("below the target ratio, or with no ogsolve to compare with: {}", missed.join(" "));
    ExitCode::FAILURE
}
