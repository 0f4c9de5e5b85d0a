//! The census's speed and memory targets, each a ratio measured in this run: `cargo bench --bench census`.
//! The run fails if one is missed.
//!
//! `$SALTUS_BASELINE` names a release build of commit 2f9476c. Arguments pick parts by name: `-- shallow threads`.

use std::process::{Command, ExitCode};
use std::time::Instant;

use saltus::Game;
use saltus::internal::engine::direct::total_options;
use saltus::internal::study::bench::{processor, sample};

const SALTUS: &str = env!("CARGO_BIN_EXE_saltus");

type Part = fn(&mut Scores);

/// The last runs only if it is named, since it takes most of an hour.
const PARTS: [(&str, Part); 6] = [
    ("shallow", shallow),
    ("deep", deep),
    ("automatic", automatic),
    ("threads", threads),
    ("growth", growth),
    ("memory", memory),
];

struct Run {
    csv: String,
    seconds: f64,
    mebibytes: f64,
}

/// The best of some `runs` of `program census`, since other load only ever adds time.
fn census(program: &str, arguments: &str, runs: usize) -> Run {
    let once = |_| {
        let (began, mut time) = (Instant::now(), Command::new("time"));
        time.args(["--format", "%M", program, "census", "--out", "-"]).args(arguments.split(' '));
        let output = time.output().expect("GNU time is installed");
        let [csv, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).expect("it is text"));
        assert!(output.status.success(), "{log}");
        let kibibytes: f64 = log.lines().last().and_then(|line| line.parse().ok()).expect("time gives the peak");
        Run { csv, seconds: began.elapsed().as_secs_f64(), mebibytes: kibibytes / 1024.0 }
    };
    (0..runs).map(once).min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is a run")
}

/// The three-digit census by the baseline and by this build, which must agree in every column that both write.
fn old_and_new(heaps: usize, runs: usize) -> [Run; 2] {
    let baseline = std::env::var("SALTUS_BASELINE").expect("SALTUS_BASELINE names the program to compare with");
    let arguments = format!("--heaps {heaps} --backend cpu --threads 1 --no-prove");
    let [old, new] = [&baseline, SALTUS].map(|program| census(program, &arguments, runs));
    assert_eq!(old.csv.lines().count(), new.csv.lines().count());
    old.csv.lines().zip(new.csv.lines()).for_each(|(old, new)| assert!(new.starts_with(old), "{old} became {new}"));
    println!("{heaps} heaps: {:.2} s and {:.0} MiB; the baseline {:.2} s", new.seconds, new.mebibytes, old.seconds);
    [old, new]
}

#[derive(Default)]
struct Scores {
    missed: bool,
}

impl Scores {
    fn at_least(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, format!("at least {target}"), figure >= target);
    }

    fn at_most(&mut self, what: &str, figure: f64, target: f64) {
        self.record(what, figure, format!("at most {target}"), figure <= target);
    }

    fn record(&mut self, what: &str, figure: f64, target: String, met: bool) {
        println!("  {what:52} {figure:9.2}   {target:14} {}", if met { "met" } else { "MISSED" });
        self.missed |= !met;
    }
}

fn shallow(scores: &mut Scores) {
    let [old, new] = old_and_new(1600, 5);
    scores.at_least("against the baseline", old.seconds / new.seconds, 1.0);
    let codes = Vec::from_iter(sample().iter().map(Game::to_string)).join(" ");
    let sampled = census(SALTUS, &format!("{codes} --backend direct --threads 1 --no-prove"), 3).seconds;
    let all = Game::hexadecimal(3).expect("three digits are within the limit");
    let direct = sampled * total_options(&all, 1600) / total_options(&sample(), 1600);
    scores.at_least(&format!("against direct, which would take {direct:.0} s"), direct / new.seconds, 700.0);
    let two = census(SALTUS, "--backend cpu --threads 2 --no-prove", 5).seconds;
    scores.at_least("two threads against one", new.seconds / two, 1.8);
    let proved = census(SALTUS, "--backend cpu --threads 1", 5).seconds;
    scores.at_most("seconds that deciding every pattern adds", proved - new.seconds, 10.0);
}

fn deep(scores: &mut Scores) {
    let [old, new] = old_and_new(16_384, 1);
    scores.at_least("against the baseline", old.seconds / new.seconds, 3.0);
}

fn automatic(scores: &mut Scores) {
    let with = |flag| census(SALTUS, &format!("--heaps 16384 --backend cpu --threads 1{flag}"), 1);
    let [plain, tried] = ["", " --automatic"].map(with);
    assert!(tried.csv.contains("0.3c8,g0_3c8,automatic,proved"));
    println!("16384 heaps: {:.2} s, and {:.2} s with --automatic", plain.seconds, tried.seconds);
    scores.at_most("with automata against without", tried.seconds / plain.seconds, 2.0);
}

fn threads(scores: &mut Scores) {
    let on = |threads| census(SALTUS, &format!("0.1d5 --heaps 131072 --backend cpu --no-prove --threads {threads}"), 2);
    let [one, two] = [1, 2].map(on);
    assert_eq!(one.csv, two.csv);
    println!("0.1d5 to 2^17 heaps: {:.2} s on one thread", one.seconds);
    scores.at_least("two threads against one", one.seconds / two.seconds, 1.7);
}

/// Games that a search in the wrong order makes cubic.
fn growth(scores: &mut Scores) {
    for code in ["0.205200c", "0.[8]", "0.f[03]", "0.d8[4]"] {
        let to = |heaps| census(SALTUS, &format!("{code} --heaps {heaps} --backend cpu --no-prove --threads 1"), 2);
        let [near, far] = [10_000, 40_000].map(|heaps| to(heaps).seconds);
        println!("{code}: {near:.2} s to 10,000 heaps, and {far:.2} s to 40,000");
        scores.at_most("exponent", (far / near).log(4.0), 2.25);
    }
}

fn memory(scores: &mut Scores) {
    let job = "0.94 --heaps 1048576 --backend cpu --no-prove";
    let refused = Command::new(SALTUS).arg("census").args(job.split(' ')).args(["--memory", "1GiB"]).output();
    let refusal = String::from_utf8(refused.expect("saltus runs").stderr).expect("it is text");
    let estimate = refusal.split_once("needs about ").and_then(|(_, rest)| rest.split_once(" GiB")?.0.parse().ok());
    let estimate: f64 = estimate.expect("the refusal gives the estimate");
    let run = census(SALTUS, &format!("{job} --memory 12GiB"), 1);
    println!("0.94 to 2^20 heaps: {:.0} s, with an estimate of {estimate} GiB", run.seconds);
    scores.at_most("peak memory, GiB", run.mebibytes / 1024.0, 8.0);
    scores.at_most("error of the estimate, percent", 100.0 * (estimate * 1024.0 / run.mebibytes - 1.0).abs(), 25.0);
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, without the flag.
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|argument| argument.starts_with("--"));
    if !flags.contains(&"--bench".into()) {
        return ExitCode::SUCCESS;
    }
    assert!(names.iter().all(|name| PARTS.iter().any(|part| part.0 == name)), "no part has one of {names:?}");
    println!("On {}", processor());
    let mut scores = Scores::default();
    for (name, part) in PARTS {
        if names.contains(&name.into()) || names.is_empty() && name != "memory" {
            part(&mut scores);
        }
    }
    ExitCode::from(u8::from(scores.missed))
}
