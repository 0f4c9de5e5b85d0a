//! Checkpoints: an interrupted, killed or deepened run writes the same bytes.

use std::ops::ControlFlow;
use std::process::{Child, Stdio};
use std::time::Duration;

use saltus::internal::store::checkpoint::Checkpoint;
use saltus::{Census, Error};

use crate::support::{Folder, csv, games};

const LONG: &str = "census --digits 2 --heaps 5000 --threads 1 --out -";

/// Starts the long census, and returns once it has saved something new.
fn start(folder: &Folder) -> Child {
    let saved = || std::fs::read(folder.path("saved")).ok();
    let before = saved();
    let mut command = folder.command(&format!("{LONG} --checkpoint saved --save-every 0.01"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while saved() == before {
        assert_eq!(child.try_wait().unwrap(), None, "it ended before it saved");
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn a_killed_run_resumes() {
    let folder = Folder::new();
    for _ in 0..4 {
        let mut child = start(&folder);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    #[cfg(unix)]
    {
        let mut child = start(&folder);
        std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(130));
    }
    assert_eq!(folder.run(&format!("{LONG} --checkpoint saved")), folder.run(LONG));
}

/// A limit on the file size stands in for a full disk.
#[cfg(unix)]
#[test]
fn a_failed_save_keeps_the_last_one() {
    let folder = Folder::new();
    folder.run("census --digits 2 --heaps 100 --checkpoint saved");
    let (before, line) = (folder.read("saved"), "census --digits 2 --out - --checkpoint saved");
    let script = format!("trap '' XFSZ; ulimit -f 40; exec \"$0\" {line}");
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_saltus")]).current_dir(folder.0.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write"));
    assert_eq!(folder.read("saved"), before);
    assert_eq!(folder.run(line), folder.run("census --digits 2 --out -"));
}

#[test]
fn a_checkpoint_serves_any_window_and_loses_nothing() {
    let folder = Folder::new();
    let mut largest = 0;
    for flags in ["--heaps 40", "--heaps 700", "--heaps 2000 --no-prove", "--heaps 30", "--heaps 2500 --max-period 9"] {
        let line = format!("census --digits 2 --out - {flags}");
        assert_eq!(folder.run(&format!("{line} --checkpoint saved")), folder.run(&line), "{flags}");
        assert!(folder.read("saved").len() >= largest);
        largest = folder.read("saved").len();
    }
}

#[test]
fn cancelling_saves_exact_values() {
    let (folder, all) = (Folder::new(), games("0.7f 0.568"));
    let census = Census::new(all.clone()).checkpoint(folder.path("saved"));
    let midway = |progress: saltus::Progress| {
        if progress.heap > 256 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    assert!(matches!(census.clone().heaps(100_000).run_with(midway), Err(Error::Cancelled)));
    let saved = Checkpoint::open(&folder.path("saved")).unwrap().load(&all).unwrap().unwrap();
    assert!(saved.iter().all(|class| class.reaches(256) && !class.reaches(100_000)));
    let heaps = saved.iter().map(|class| class.values.len()).max().unwrap() + 500;
    assert_eq!(csv(&census.heaps(heaps).run().unwrap()), csv(&Census::new(all).heaps(heaps).run().unwrap()));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_kept() {
    let (folder, line) = (Folder::new(), "census 0.7f 0.77 --heaps 20 --checkpoint saved");
    folder.run(line);
    let good = folder.read("saved");
    let changed = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    let cases = [
        (changed(60), "checksum"),
        (changed(16), "format 3"),
        (good[..good.len() - 9].to_vec(), "damaged"),
        (folder.read("census.csv"), "not a saltus checkpoint"),
        (Vec::new(), "empty"),
    ];
    for (bytes, cause) in cases {
        folder.write("saved", &bytes);
        folder.refuses(line, cause);
        assert_eq!(folder.read("saved"), bytes);
    }
    let mut checkpoint = Checkpoint::open(&folder.path("saved")).unwrap();
    for at in 0..good.len() {
        for bytes in [changed(at), good[..at].to_vec()] {
            folder.write("saved", bytes);
            assert!(matches!(checkpoint.load(&games("0.7f 0.77")), Err(Error::Input(_))), "{at}");
        }
    }
    drop(checkpoint);
    folder.write("saved", &good);
    folder.refuses("census 0.7f 0.6 --checkpoint saved", "other codes, without 0.6");
    assert_eq!(folder.read("saved"), good);
}
