//! What the releases promised: their library, their flags, their columns and the files that they wrote.
//!
//! Released builds wrote everything in `released/`. Never rewrite those files: add a later release's beside them.

use std::collections::HashSet;
use std::ops::ControlFlow;

use saltus::internal::store::checkpoint::Checkpoint;
use saltus::{Backend, Break, Budget, Census, Error, Game, Outcome, Pattern, Progress, Proved, Row, Values, Verdict};

use crate::sliding::{narrow, same_rows, slide};
use crate::support::{Folder, assert_direct, games};

const CENSUS: &str = "census 0.28 0.29 0.1e9 0.1ea 0.77 4.0 4.4 0.f6 0.3f3 grundy lasker --heaps 200 --budget 2e6";

/// A scratch folder with a copy of the released files.
fn released() -> Folder {
    let folder = Folder::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/census/released")).unwrap() {
        let entry = entry.unwrap();
        folder.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    folder
}

/// Asserts that `csv` has the rows of the released file `name`, each perhaps with more columns at its end.
fn assert_extends(csv: &str, folder: &Folder, name: &str) {
    let records = |bytes: &[u8]| -> Vec<csv::StringRecord> {
        csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records().map(Result::unwrap).collect()
    };
    let (mut ours, theirs) = (records(csv.as_bytes()), records(&folder.read(name)));
    ours.iter_mut().for_each(|record| record.truncate(theirs[0].len()));
    assert!(theirs.len() > 1);
    assert_eq!(ours, theirs, "{name}");
}

#[test]
fn a_census_and_its_shards_open() {
    let folder = released();
    let fresh = folder.run(&format!("{CENSUS} --out -"));
    assert_extends(&fresh, &folder, "census.csv");
    // The released files have no names and no nearest rules.
    let merged = folder.run("merge shard-1.csv shard-2.csv");
    assert_extends(&merged, &folder, "census.csv");
    let again = folder.run("census --codes census.csv --heaps 200 --budget 2e6 --out -");
    assert_eq!(again, fresh.replace(",lasker", ","));
    folder.write("merged.csv", merged);
    assert!(folder.run("report census.csv") == folder.run("report merged.csv"));
    // A census that one version began, another can finish.
    folder.run(&format!("{CENSUS} --shard 2/2 --out second.csv"));
    assert_extends(&folder.run("merge shard-1.csv second.csv"), &folder, "census.csv");
}

#[test]
fn shards_of_18_columns_open_and_gain_their_refutations() {
    let folder = released();
    let fresh = folder.run(&format!("{CENSUS} --out -"));
    assert!(fresh.contains(",3,2,91,245"), "{fresh}");
    assert_extends(&fresh, &folder, "census-18.csv");
    // The columns after the refutation need values, which a merge does not compute.
    let up_to_refutations =
        |csv: &str| Vec::from_iter(csv.lines().map(|line| line.rsplitn(4, ',').last().unwrap().to_owned()));
    assert_eq!(up_to_refutations(&folder.run("merge shard-18-1.csv shard-18-2.csv")), up_to_refutations(&fresh));
    let mixed = folder.run("merge shard-18-1.csv shard-2.csv");
    assert_extends(&mixed, &folder, "census.csv");
    assert!(mixed.contains(",3,2,91,245"), "{mixed}");
}

#[test]
fn checkpoints_open() {
    let folder = released();
    let all = games("0.28 0.29 0.7d4 4.18 grundy lasker");
    let saved = Checkpoint::open(&folder.path("census.checkpoint")).unwrap().load(&all).unwrap().unwrap();
    assert!(saved.len() == 5 && saved.iter().all(|class| class.values.len() == 301));
    assert_direct(&saved);
    let census = "census 0.28 0.29 0.7d4 4.18 grundy lasker --heaps 500 --out -";
    assert_eq!(folder.run(&format!("{census} --checkpoint census.checkpoint")), folder.run(census));
    let stats = folder.run("stats 0.6 kayles 0.28 --heaps 700 --checkpoint stats.checkpoint");
    assert_extends(&stats, &folder, "stats.csv");
}

#[test]
fn a_sliding_window_goes_on_from_where_it_was_saved() {
    let folder = released();
    let path = folder.path("window.checkpoint");
    assert_eq!(folder.read("window.checkpoint")[16], 2, "the format");
    assert_direct(&Checkpoint::open(&path).unwrap().load(&games("0.7d4")).unwrap().unwrap());
    let run = |heaps| {
        let mut job = narrow("0.454", heaps, 1024);
        job.resources.checkpoint = Some(path.clone());
        job
    };
    // Only the file can have taken the window past the heaps that are asked for.
    assert_eq!(slide(&run(20_000)).len(), 30_001);
    same_rows(&run(50_000), &[]);
}

#[test]
fn certificates_pass() {
    let folder = released();
    for theorem in ["exact-period", "carry-types", "no-split", "automaton"] {
        let verdict = folder.run(&format!("check {theorem}.json"));
        assert!(verdict.starts_with("true: ") && verdict.contains(&format!("by the {theorem} theorem")), "{verdict}");
    }
}

#[test]
fn kept_rows_open() {
    let folder = released();
    let kept = folder.read("kept.csv");
    let table = folder.run("table solved --heaps 2000 --only 0.45 0.156 --keep kept.csv --format csv");
    assert_extends(&table, &folder, "solved.csv");
    assert_eq!(folder.read("kept.csv"), kept, "a row was computed again");
}

#[test]
fn every_flag_is_still_there() {
    let (folder, resources) = (Folder::new(), "backend adapter threads memory");
    let window = format!("heaps max-period no-prove budget {resources}");
    for (command, flags) in [
        ("census", &*format!("codes digits octal values checkpoint save-every shard {window}")),
        ("classify", &window),
        ("values", &format!("from heaps no-prove {resources}")),
        ("prove", "period saltus preperiod budget threads"),
        ("solve", "json limit seconds"),
        ("stats", "heaps mask checkpoint save-every threads memory"),
        ("table", "heaps full only keep format threads memory"),
        ("plot", "heaps view format"),
        ("bench", &format!("heaps seconds svg {resources}")),
        ("report", ""),
        ("merge", ""),
        ("devices", ""),
        ("completions", ""),
    ] {
        let help = folder.run(&format!("{command} --help"));
        let offered: HashSet<&str> =
            help.lines().filter_map(|line| line.trim().strip_prefix("--")?.split(' ').next()).collect();
        flags.split_whitespace().chain(["out"]).for_each(|flag| assert!(offered.contains(flag), "{command} --{flag}"));
    }
}

/// Most of this test is that it compiles: it names every released item, with its type.
#[test]
fn the_library_is_as_released() -> saltus::Result<()> {
    fn plain<T: Clone + std::fmt::Debug + Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>() {}
    fn value<T: Copy + Eq>() {}
    fn key<T: Eq + std::hash::Hash + std::fmt::Display>() {}
    fn error<T: std::error::Error + From<std::io::Error> + From<csv::Error> + Send + Sync>() {}
    plain::<(Game, Census, Outcome, Progress, Row, Values, Proved, Verdict)>();
    value::<(Backend, Break, Budget, Pattern)>();
    key::<Game>();
    key::<Pattern>();
    error::<Error>();

    let kayles: Game = "kayles".parse()?;
    let (octal, hexadecimal): (Vec<Game>, Vec<Game>) = (Game::octal(2usize)?, Game::hexadecimal(1usize)?);
    let (id, digit): (String, u8) = (kayles.id(), kayles.digit(2u64));
    assert_eq!((id.as_str(), digit, octal.iter().max(), hexadecimal.len()), ("g0_77", 7, Some(&kayles), 15));

    let folder = Folder::new();
    let census = Census::new(octal).heaps(600usize).max_period(40usize).prove(Some(Budget::default())).threads(1usize);
    let census = census.backend(Backend::Cpu).memory(1u64 << 30).checkpoint(folder.path("saved"));
    assert!(matches!(census.clone().adapter("any").run(), Err(Error::Input(_))));
    assert!(matches!(census.run_with(|_| ControlFlow::Break(())), Err(Error::Cancelled)));
    assert!(![Backend::Gpu, Backend::Direct].contains(&Backend::default()) && Backend::default() == Backend::Auto);
    let outcome: Outcome = census.run_with(|Progress { done, heap, sequences, .. }| {
        let _: (f64, usize, usize) = (done, heap, sequences);
        ControlFlow::Continue(())
    })?;
    assert_eq!((outcome.backend(), outcome.rows().len()), ("cpu", 63));

    let row: &Row = outcome.row(&kayles).unwrap();
    let Row { game, pattern, proof, heaps, max_value, max_heap, same_as, note, .. } = row.clone();
    let expected = Pattern { period: 12u64, saltus: 0u64, preperiod: 71u64 };
    assert_eq!((&game, pattern, proof), (&kayles, Some(expected), Some(String::from("exact-period"))));
    assert_eq!(([heaps, max_value, max_heap], same_as, note), ([600u64, 8, 27], None::<Game>, String::new()));
    let _: [&'static str; 2] = [row.class(), row.status()];

    let values: &Values = outcome.values(&kayles).unwrap();
    assert_eq!((values.len(), values.is_empty(), values.get(600usize)), (601usize, false, Some(4u32)));
    let mut copy: Values = values.iter().rev().rev().collect();
    copy.extend(Values::default().to_vec());
    assert_eq!((&copy, values.iter().len()), (values, 601));

    let proved: &Proved = outcome.proved(&kayles).unwrap();
    let (theorem, reason): (&'static str, String) = (proved.theorem(), proved.reason());
    assert_eq!((proved.pattern(), theorem, proved.value(600u64)), (expected, "exact-period", Some(4u64)));
    assert!(reason.contains("167"));
    match saltus::prove(&kayles, Pattern { preperiod: 70, ..expected }, Budget(1_000_000u64))? {
        Verdict::Refuted(Break { heap, actual, predicted, .. }) => assert_eq!([heap, actual, predicted], [82u64, 2, 6]),
        Verdict::Proved(proved) => panic!("{proved:?}"),
        Verdict::Undecided(cause) => return Err(Error::Failed(cause)),
    }

    outcome.write_values(std::io::sink())?;
    let Err(Error::Io { action, source, .. }) = outcome.write_csv(&mut [0u8; 4][..]) else { panic!("it cannot fit") };
    let _: (String, std::io::Error) = (action, source);
    Ok(())
}
