//! The kernels' targets, as counts and ratios from one run: `cargo bench --bench gpu`. It fails if one is missed.
//!
//! `$SALTUS_BASELINE` names a release build of commit 2f9476c. `$ADAPTER` picks the adapter, as `--adapter` does.

use std::process::{Command, ExitCode, Stdio};

use saltus::internal::engine::gpu::{Adapter, Gpu, Kernel, Profile, Room, default_memory};
use saltus::internal::engine::{Class, Crew, Goal, Monitor, Worker};

/// Climbing games with slopes from a half to nearly one.
const CODES: [&str; 4] = ["0.1d9", "0.41a", "0.7f", "0.bdc"];

/// The late stretch. Building the tables comes before it, and is not counted.
const STRETCH: [usize; 2] = [85_000, 85_500];

fn advance(crew: &mut Crew, classes: &mut Vec<Class>, stage: usize) -> Monitor {
    let monitor = Monitor::default();
    crew.advance(classes, Goal { stage, last: STRETCH[1] }, u64::MAX, &monitor).expect("the run succeeds");
    monitor
}

/// The CSV of the four games to 12,000 heaps on the adapter, and the processor time that `program` took for it.
fn timed(program: &str, adapter: &Adapter) -> (String, f64) {
    let mut shell = Command::new("bash");
    shell.args(["-c", "TIMEFORMAT='%U %S'; time \"$@\"", "bash", program, "census"]).args(CODES);
    shell.args("--heaps 12000 --no-prove --out - --backend gpu --adapter".split(' ')).arg(adapter.to_string());
    let output = shell.stdin(Stdio::null()).output().expect("bash runs");
    let [csv, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("the output is text"));
    assert!(output.status.success(), "{log}");
    let times = log.lines().last().unwrap_or_default().split(' ');
    (csv, times.map(|seconds| seconds.parse::<f64>().expect("bash prints two times")).sum())
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without the flag.
    if !std::env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let baseline = std::env::var("SALTUS_BASELINE").expect("SALTUS_BASELINE names the program to compare with");
    let adapter = Adapter::chosen(&Vec::from_iter(std::env::var("ADAPTER"))).expect("there is an adapter").remove(0);
    let mut missed = false;
    let mut report = |what: &str, figure: f64, met: bool| {
        println!("{what:70} {figure:7.2}{}", if met { "" } else { "   MISSED" });
        missed |= !met;
    };
    println!("{} on {adapter}", CODES.join(" "));

    let (mut cpu, mut expected) = (Crew::cpu(), vec![Class::new(CODES.map(|code| code.parse().unwrap()).into())]);
    advance(&mut cpu, &mut expected, STRETCH[0] - 1);
    let (mut gpu, mut classes) = (Gpu::open(&adapter, None).expect("the adapter opens"), expected.clone());
    let (profile, mut card) = (gpu.profile(), Crew::of_cards([Box::new(gpu) as Box<dyn Worker>]));
    advance(&mut cpu, &mut expected, STRETCH[0]);
    advance(&mut card, &mut classes, STRETCH[0]);
    *profile.lock().unwrap() = Profile::default();
    let cpu_bytes = advance(&mut cpu, &mut expected, STRETCH[1]).counts().table_bytes;
    advance(&mut card, &mut classes, STRETCH[1]);
    assert!(classes == expected, "the values differ");
    let profile = *profile.lock().unwrap();
    for (kernel, totals) in Kernel::ALL.into_iter().zip(profile.0) {
        let (name, tiles, work) = (kernel.name(), totals.tiles(), totals.work);
        println!(
            "  {name:8} {tiles:9} tiles, {work:11} cells of work, {:6} workgroups, {:5} idle",
            totals.launched, totals.idle
        );
    }
    let total = profile.total();
    let bytes = total.table_bytes as f64 / cpu_bytes as f64;
    report("bytes of table against the CPU's, heaps 85,001 to 85,500 (at most 1.3)", bytes, bytes <= 1.3);
    let idle = 100.0 * total.idle as f64 / total.launched as f64;
    report("percent of workgroups idle there (under 10)", idle, idle < 10.0);

    let room = Room { bytes: default_memory(24_000_000_000), binding: 1 << 31, bank_bytes: 1 << 31, banks: 16 };
    let seats = room.seats(classes.iter().cycle(), 100_000);
    report("classes in a wave at 100,000 heaps, planned for 24 GB (at least 60)", seats as f64, seats >= 60);

    let [(old_csv, old), (new_csv, new)] =
        [&baseline, env!("CARGO_BIN_EXE_saltus")].map(|program| timed(program, &adapter));
    assert!(old_csv.lines().zip(new_csv.lines()).all(|(old, new)| new.starts_with(old)) && !new_csv.is_empty());
    println!("  to 12,000 heaps: {new:.1} s of processor time, and {old:.1} s for the baseline");
    report(
        "processor time against the baseline (at most 0.5 if software)",
        new / old,
        new <= old / 2.0 || !adapter.is_software(),
    );
    ExitCode::from(u8::from(missed))
}
