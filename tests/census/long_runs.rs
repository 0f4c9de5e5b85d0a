//! Taking some of a checkpoint's games, and what a long run writes to a log.

use std::collections::BTreeMap;

use saltus::internal::engine::{Class, direct};
use saltus::internal::store::checkpoint::{Checkpoint, read_classes};

use crate::support::{Folder, games};

const READERS: [&str; 5] = [
    "classify 0.6 --heaps 900",
    "values 0.6 --heaps 900",
    "prove 0.6 --heaps 900",
    "solve 0.6 5 900",
    "plot 0.6 --heaps 900",
];

fn saved(folder: &Folder) -> BTreeMap<String, Vec<u32>> {
    let classes = read_classes(&folder.path("saved")).unwrap();
    classes.iter().flat_map(|class| class.games.iter().map(|game| (game.to_string(), class.values.to_vec()))).collect()
}

#[test]
fn some_games_go_deeper_and_the_others_stay() {
    let folder = Folder::new();
    folder.run("census --digits 2 --heaps 300 --no-prove --checkpoint saved");
    let mut expected = saved(&folder);
    assert_eq!(expected["0.4"], expected["0.42"], "0.4 must leave a class that has other members");
    for (line, code, heaps) in [("census", "0.4", 700), ("stats", "0.6", 3000), ("census", "0.7f", 500)] {
        let flags = if line == "census" { "--no-prove" } else { "" };
        let line = format!("{line} {code} --heaps {heaps} {flags} --out -");
        assert_eq!(folder.run(&format!("{line} --checkpoint saved --save-every 0")), folder.run(&line));
        expected.insert(code.into(), direct::values(&games(code)[0], heaps));
        assert_eq!(saved(&folder), expected, "{line}");
    }
    let line = "census --digits 2 --heaps 600 --out -";
    assert_eq!(folder.run(&format!("{line} --checkpoint saved")), folder.run(line));
}

#[test]
fn a_save_never_drops_games_that_it_cannot_copy() {
    let folder = Folder::new();
    folder.run("census 0.6 0.7f --heaps 50 --checkpoint saved");
    folder.run("census 0.6 --heaps 50 --checkpoint other");
    let mut checkpoint = Checkpoint::open(&folder.path("saved")).unwrap();
    let classes = checkpoint.load(&games("0.6")).unwrap().unwrap();
    folder.write("saved", folder.read("other"));
    assert!(checkpoint.save(&classes).unwrap_err().to_string().contains("replaced during the run"));
    assert_eq!(folder.read("saved"), folder.read("other"));
}

#[test]
fn every_command_reads_a_checkpoint_that_is_in_use() {
    let folder = Folder::new();
    folder.run("census --digits 1 --heaps 600 --checkpoint saved");
    let (before, _lock) = (folder.read("saved"), Checkpoint::open(&folder.path("saved")).unwrap());
    let others = ["classify 0.6 0.77", "values 0.77", "values 0.6 --heaps 9", "table hexadecimal --heaps 99"];
    for line in READERS.into_iter().chain(others) {
        let [with, without] =
            ["--checkpoint saved", ""].map(|flag| folder.command(&format!("{line} {flag}")).output().unwrap());
        assert!(!with.stdout.is_empty() && (with.status, &with.stdout) == (without.status, &without.stdout), "{line}");
        let warned = String::from_utf8_lossy(&with.stderr).contains("saved does not hold 0.77");
        assert_eq!(warned, line.contains("0.77"), "{line}");
        folder.refuses(&format!("{line} --checkpoint absent"), "cannot read absent");
    }
    assert_eq!(folder.read("saved"), before);
}

/// Only a command that does read the file can notice.
#[test]
fn every_command_doubts_the_values_that_it_reads() {
    let folder = Folder::new();
    let zeros = Class { games: games("0.6 0.45"), values: [0; 1000].into_iter().collect() };
    Checkpoint::open(&folder.path("saved")).unwrap().save([&zeros]).unwrap();
    for line in READERS.into_iter().chain(["table solved --only 0.45", "table hexadecimal --heaps 99"]) {
        let message = folder.fails(&format!("{line} --checkpoint saved"), 1);
        assert!(message.contains("differ from those computed afresh"), "{line}: {message}");
    }
}

#[cfg(unix)]
#[test]
fn a_log_gets_a_line_at_each_save_and_the_heap_of_a_stop() {
    use std::io::{BufRead, BufReader};
    for (name, flag, start) in
        [("census", "--checkpoint saved", "Saved"), ("stats", "--checkpoint saved", "Saved"), ("census", "", "Running")]
    {
        let folder = Folder::new();
        let mut command = folder.command(&format!("{name} 0.6 --heaps 2e7 --threads 1 --save-every 0.02 {flag}"));
        let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let first = lines.find(|line| line.ends_with(" left.")).unwrap();
        std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        let rest: Vec<String> = lines.collect();
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert!(first.starts_with(start) && first.contains(": 0.6 at "), "{first}");
        let stop = rest.iter().find(|line| line.starts_with("Stopped after")).unwrap();
        if !flag.is_empty() {
            assert!(stop.ends_with(&format!(": 0.6 at heap {}.", saved(&folder)["0.6"].len() - 1)), "{stop}");
        }
    }
}

#[test]
fn a_dry_run_writes_nothing_and_foretells_a_refusal() {
    let folder = Folder::new();
    let line = "census 0.7f 0.77 --heaps 1e6 --threads 1 --checkpoint saved --values values --memory 64MiB";
    let foretold = folder.run(&format!("{line} --dry-run=0"));
    assert!(foretold.starts_with("2 codes to heap 1000000 on 1 thread, from a trial to heap "), "{foretold}");
    assert!(foretold.contains("Expect a refusal: the job needs about") && foretold.contains("rough"), "{foretold}");
    assert_eq!(std::fs::read_dir(folder.0.path()).unwrap().count(), 0);
    folder.refuses(line, "this job needs about");

    let fitting = folder.run("census 0.77 0.3f --heaps 1e9 --dry-run");
    assert!(!fitting.contains("refusal") && !fitting.contains("rough"), "{fitting}");
    folder.run("census 0.7f --heaps 300 --checkpoint saved");
    folder.refuses("census 0.7f 0.77 --checkpoint saved --dry-run", "lacks 0.77");
    folder.refuses("census 0.7f --backend gpu --dry-run", "saltus bench");
}
