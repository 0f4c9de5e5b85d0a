//! No signal, second run, spreadsheet or slip of the shell loses work.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

use libc::{SIG_DFL, SIG_IGN, SIGHUP, SIGINT, SIGTERM};

use crate::support::Folder;

/// Runs that go on for minutes unless they are stopped.
const ENDLESS: [&str; 2] = ["census 0.6 --heaps 2e7 --threads 1 --out -", "stats 0.6 --heaps 2e7 --threads 1"];

/// A run with the checkpoint `saved`, which is killed if a test fails.
struct Running(Child);

impl Running {
    /// Returns once the run has saved, and so has set its handlers. It starts with the signals `ignored`.
    fn start(folder: &Folder, line: &str, ignored: &'static [i32]) -> Running {
        let saved = || std::fs::read(folder.path("saved")).ok();
        let (before, mut command) = (saved(), folder.command(&format!("{line} --checkpoint saved --save-every 0.01")));
        // SAFETY: `signal` may be called between fork and exec.
        unsafe {
            command.pre_exec(move || {
                for signal in [SIGHUP, SIGINT, SIGTERM] {
                    libc::signal(signal, if ignored.contains(&signal) { SIG_IGN } else { SIG_DFL });
                }
                Ok(())
            });
        }
        let mut run = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        while saved() == before {
            assert_eq!(run.0.try_wait().unwrap(), None, "{line} ended before it saved");
            std::thread::sleep(Duration::from_millis(1));
        }
        run
    }

    fn send(&self, signal: i32) {
        // SAFETY: the child has not been waited for, so the id is still its own.
        assert_eq!(unsafe { libc::kill(self.0.id() as i32, signal) }, 0);
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn shell(folder: &Folder, script: &str) -> Output {
    let script = format!("saltus() {{ \"$0\" \"$@\"; }}; {script}");
    Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_saltus")]).current_dir(&folder.0).output().unwrap()
}

fn names(folder: &Folder) -> Vec<String> {
    let name = |entry: std::io::Result<std::fs::DirEntry>| entry.unwrap().file_name().into_string().unwrap();
    let mut names: Vec<_> = std::fs::read_dir(&folder.0).unwrap().map(name).collect();
    names.sort();
    names
}

#[test]
fn ignored_signals_stay_ignored() {
    let (folder, line) = (Folder::new(), "census --digits 2 --heaps 2500 --threads 1");
    let mut run = Running::start(&folder, line, &[SIGHUP, SIGINT]);
    run.send(SIGHUP);
    run.send(SIGINT);
    assert!(!folder.path("census.csv").exists(), "the signals came too late to show anything");
    assert!(run.0.wait().unwrap().success());
    assert_eq!(names(&folder), ["census.csv", "saved"]);
}

#[test]
fn a_burst_of_signals_is_one_request_to_save() {
    for (line, signal) in ENDLESS.into_iter().flat_map(|line| [SIGINT, SIGTERM, SIGHUP].map(|signal| (line, signal))) {
        let folder = Folder::new();
        let mut run = Running::start(&folder, line, &[]);
        for _ in 0..3 {
            run.send(signal);
            std::thread::sleep(Duration::from_micros(200));
        }
        assert_eq!(run.0.wait().unwrap().code(), Some(130), "{line}");
        // Only an orderly end removes the lock's file.
        assert_eq!(names(&folder), ["saved"], "{line}");
    }
}

#[test]
fn a_checkpoint_serves_one_run_at_a_time() {
    for line in ENDLESS {
        let folder = Folder::new();
        std::os::unix::fs::symlink("saved", folder.path("link")).unwrap();
        let run = Running::start(&folder, line, &[]);
        folder.refuses("census 0.6 --checkpoint saved", "another run is using the checkpoint saved");
        folder.refuses("stats 0.6 --checkpoint link", "another run is using the checkpoint link");
        folder.refuses("values 0.6 --out saved", "overwrite the checkpoint saved");
        drop(run);
        folder.run("stats 0.6 --heaps 100 --checkpoint saved");
    }
}

#[test]
fn the_default_name_keeps_what_it_replaces() {
    let folder = Folder::new();
    let [first, second, third] = ["0.6", "0.7", "0.77"].map(|code| folder.run(&format!("census {code} --out -")));
    for (code, kept) in [("0.6", None), ("0.7", Some("old-1")), ("0.7", None), ("0.77", Some("old-2"))] {
        let message = String::from_utf8(folder.command(&format!("census {code}")).output().unwrap().stderr).unwrap();
        let said = message.lines().find(|line| line.starts_with("The earlier census.csv is kept as"));
        assert_eq!(said.and_then(|line| line.rsplit('.').next()), kept, "{message}");
    }
    let all = ["census.csv", "census.csv.old-1", "census.csv.old-2"];
    assert_eq!(all.map(|name| folder.read(name)), [third, first, second].map(String::into_bytes));
    folder.run("census 0.4 --out census.csv");
    assert_eq!(names(&folder), all);
}

#[test]
fn redirection_does_not_hide_that_an_output_is_an_input() {
    let folder = Folder::new();
    folder.run("census 0.7 --shard 1/1 --out c.csv");
    let before = folder.read("c.csv");
    for script in [
        "saltus report - --out c.csv < c.csv",
        "saltus report /dev/stdin --out c.csv < c.csv",
        "cat c.csv | saltus report - --out c.csv",
        "saltus report c.csv >> c.csv",
        "saltus report - < c.csv >> c.csv",
        "saltus merge - --out c.csv < c.csv",
        "saltus census --codes - --out c.csv < c.csv",
        "saltus census --codes - --values c.csv < c.csv",
        "saltus census 0.6 --values - --out c.csv >> c.csv",
    ] {
        let Output { status, stderr, .. } = shell(&folder, script);
        assert!(status.code() == Some(2) && String::from_utf8_lossy(&stderr).contains("would overwrite"), "{script}");
        assert_eq!(folder.read("c.csv"), before, "{script}");
    }
    assert!(shell(&folder, "saltus merge - --out /dev/stdout < c.csv | saltus report - > c.html").status.success());
}

#[test]
fn kept_rows_outlive_a_spreadsheet() {
    let (folder, line) = (Folder::new(), "table solved --heaps 2000 --only 0.45 0.644 --keep rows");
    let (table, rows) = (folder.run(line), String::from_utf8(folder.read("rows")).unwrap());
    let mask = rows.lines().nth(1).unwrap().split(',').nth(1).unwrap();
    let numbers = rows.replace(",0", ",").replace(",,proved", ",0,proved").replace(",2000,", ",\"2,000\",");
    assert!(rows.contains(",01") && !numbers.contains(",01"), "{rows}");
    let german = format!("\u{feff}{}", rows.replace(',', ";").replace('.', ",").replace('\n', "\r\n"));
    for saved in [numbers, german] {
        folder.write("rows", &saved);
        assert_eq!(folder.run(line), table);
        assert_eq!(folder.read("rows"), saved.as_bytes(), "a row was computed again");
    }
    for (saved, cause) in [
        (rows.replacen(mask, "1.11E+10", 1), "line 2 is damaged: a spreadsheet has rounded its mask to 1.11E+10"),
        (rows.replace('\n', ",mine\n"), "line 2: this row has a cell in a column that saltus does not keep"),
    ] {
        folder.write("rows", saved);
        folder.refuses(line, cause);
    }
}

#[test]
fn runs_that_share_kept_rows_lose_none() {
    let (folder, codes) = (Folder::new(), ["0.45", "0.156", "0.055", "0.644", "0.356", "0.165"]);
    let start = |code| {
        let mut command = folder.command(&format!("table solved --heaps 50 --only {code} --keep rows"));
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    assert!(codes.map(start).iter_mut().all(|run| run.wait().unwrap().success()));
    assert_eq!(String::from_utf8(folder.read("rows")).unwrap().lines().count(), 1 + codes.len());
}

/// The limit on memory is less than the list's codes would take.
#[cfg(target_os = "linux")]
#[test]
fn repeats_in_a_list_cost_no_memory() {
    let (folder, flags) = (Folder::new(), "--backend cpu --threads 1 --out -");
    let script = format!("yes 0.77 | head -n 8000000 | (ulimit -d 200000; saltus census --codes - {flags})");
    let Output { stdout, stderr, .. } = shell(&folder, &script);
    assert_eq!(stdout, folder.run("census 0.77 --out -").as_bytes(), "{}", String::from_utf8_lossy(&stderr));
}

#[test]
fn neither_a_signal_nor_a_limit_on_file_size_leaves_a_partial_file() {
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::new();
    folder.write("k.txt", "old");
    let sizes = || {
        Vec::from_iter(
            folder.path("").read_dir().unwrap().flatten().flat_map(|file| file.metadata()).map(|it| it.len()),
        )
    };
    let mut child = folder.command("values kayles --heaps 1e18 --out k.txt").spawn().unwrap();
    while sizes().iter().sum::<u64>() < 10_000 {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(shell(&folder, &format!("kill -TERM {}", child.id())).status.success());
    assert_eq!((child.wait().unwrap().signal(), sizes()), (Some(SIGTERM), vec![3]));
    let limited = shell(&folder, "ulimit -f 64; saltus values kayles --heaps 1e18 --out k.txt");
    let message = String::from_utf8_lossy(&limited.stderr);
    assert!(limited.status.code() == Some(1) && message.contains("k.txt: File too large"), "{limited:?}");
    assert_eq!(sizes(), [3]);
}
