//! The census's speed and memory targets, each a ratio measured in this run: `cargo bench --bench census`.
//! The run fails if one is missed.

use std::process::ExitCode;
use std::time::Instant;

use saltus::internal::engine::direct::total_options;
use saltus::internal::study::bench::{exponent, processor, sample};
use saltus::{Backend, Budget, Census, Game};

/// The best of `runs`, since other load only ever adds time.
fn seconds(census: &Census, runs: usize) -> f64 {
    let once = |_| {
        let began = Instant::now();
        census.run().expect("the census runs");
        began.elapsed().as_secs_f64()
    };
    (0..runs).map(once).fold(f64::INFINITY, f64::min)
}

/// The most memory that this process has had, where the system tells.
fn peak_mebibytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut status = ExitCode::SUCCESS;
    let mut report = |what: &str, figure: f64, target: &str, met: bool| {
        println!("{what:58} {figure:9.2}   {target:14} {}", if met { "met" } else { "MISSED" });
        status = if met { status } else { ExitCode::FAILURE };
    };
    let all = Game::hexadecimal(3).expect("three digits are within the limit");
    let census = Census::new(all.clone()).backend(Backend::Cpu).prove(None).threads(1);
    println!("All 4,095 three-digit codes on {}", processor());

    let one = seconds(&census, 5);
    let sampled = seconds(&Census::new(sample()).backend(Backend::Direct).prove(None).threads(1), 3);
    let direct = sampled * total_options(&all, 1600) / total_options(&sample(), 1600);
    println!("1,600 heaps, one thread, no proofs: cpu {one:.3} s; direct {direct:.0} s, scaled by the exact count of");
    println!("options from {sampled:.2} s for a sample of 16 codes");
    report("cpu against direct", direct / one, "at least 400", direct / one >= 400.0);
    if let Some(peak) = peak_mebibytes() {
        report("peak memory, MiB", peak, "under 1,024", peak < 1024.0);
    }
    let gain = one / seconds(&census.clone().threads(2), 5);
    report("two threads against one", gain, "at least 1.8", gain >= 1.8);
    let added = seconds(&census.clone().prove(Some(Budget::default())), 3) - one;
    report("seconds that deciding every pattern adds, on one thread", added, "at most 10", added <= 10.0);

    let deeper = [3200, 6400, 16_000].map(|heaps| (heaps as f64, seconds(&census.clone().heaps(heaps), 1)));
    deeper.iter().for_each(|(heaps, seconds)| println!("{heaps} heaps, one thread, no proofs: {seconds:.2} s"));
    let slope = exponent([(1600.0, one)].into_iter().chain(deeper)).expect("the windows differ");
    report("exponent from 1,600 to 16,000 heaps", slope, "at most 2.2", slope <= 2.2);
    status
}
