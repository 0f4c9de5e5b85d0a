//! What every command gets from the one driver: doubt of loaded values, one memory plan, and proofs in place of arrays.

use saltus::internal::engine::{Class, direct};
use saltus::internal::store::checkpoint::Checkpoint;
use saltus::{Budget, Census};

use crate::support::{Folder, games};

fn forge(folder: &Folder, code: &str, values: impl Iterator<Item = u32>) {
    let class = Class { games: games(code), values: values.collect() };
    Checkpoint::open(&folder.path("saved")).unwrap().save([&class]).unwrap();
}

#[test]
fn wrong_values_in_a_sound_checkpoint_are_an_error() {
    let folder = Folder::new();
    // All zeros, and zeros after a true start.
    for (true_values, flags) in [(0, ["", "--heaps 10"]), (300, ["", "--heaps 5000"])] {
        let start = direct::values(&games("0.6")[0], true_values);
        forge(&folder, "0.6", start.into_iter().chain([0; 1600]));
        let saved = folder.read("saved");
        for line in flags.iter().flat_map(|flags| ["stats", "census"].map(|name| format!("{name} 0.6 {flags}"))) {
            let message = folder.fails(&format!("{line} --checkpoint saved --out -"), 1);
            assert!(message.contains("differ from those computed afresh") && !message.contains("resumes"), "{message}");
            assert_eq!(folder.read("saved"), saved);
        }
    }
}

/// With this budget the prover cannot reach the forged heaps by itself.
#[test]
fn loaded_values_prove_nothing_past_the_budget_unless_they_are_true() {
    let (folder, officers) = (Folder::new(), games("0.6"));
    forge(&folder, "0.6", direct::values(&officers[0], 300).into_iter().chain([0; 1600]));
    let census = |all| Census::new(all).prove(Some(Budget(0))).checkpoint(folder.path("saved")).run();
    assert!(census(officers).unwrap_err().to_string().contains("differ from those computed afresh"));
    forge(&folder, "0.77", direct::values(&games("0.77")[0], 1600).into_iter());
    assert_eq!(census(games("0.77")).unwrap().rows()[0].status(), "proved");
}

#[cfg(target_os = "linux")]
#[test]
fn every_command_keeps_within_a_limit_on_the_process() {
    let capped = |line: &str| {
        let script = format!("ulimit -v 300000; exec \"$0\" {line} --threads 1");
        let mut shell = std::process::Command::new("sh");
        let output = shell.args(["-c", &script, env!("CARGO_BIN_EXE_saltus")]).output().unwrap();
        (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    };
    for name in ["plot", "classify", "values", "stats", "census --out -"] {
        let (status, text) = capped(&format!("{name} 0.f6 --heaps 1e7"));
        assert!(status == Some(2) && text.contains("needs about") && !text.contains("--shard"), "{name}: {text}");
    }
    for (line, expected, part) in [
        ("classify 0.f6 --heaps 1e6 --memory 1T", 2, "ulimit"),
        ("prove 0.f6 --period 1e7 --budget 1e18", 2, "needs about"),
        ("values nim --from 999999999 --heaps 1e9", 0, "999999999 999999999\n1000000000 1000000000\n"),
    ] {
        let (status, text) = capped(line);
        assert!(status == Some(expected) && text.contains(part), "{line}: {text}");
    }
}

#[test]
fn a_search_for_a_proof_ends_where_memory_does() {
    let (folder, flags) = (Folder::new(), "--seconds 1000 --memory 8MiB");
    for (line, status) in [("solve 0.f6 1e18", 4), ("values 0.f6 --from 1e12 --heaps 1e12", 2)] {
        let message = folder.fails(&format!("{line} {flags}"), status);
        assert!(message.contains("has no proved pattern") && message.contains("raise --memory"), "{message}");
    }
    folder.refuses("stats 0.f6 --heaps 2147483647 --memory 8MiB", "next stage alone needs about");
    folder.refuses("values kayles --heaps 1e12 --no-prove", "limit");
}

#[test]
fn a_proved_game_is_never_written_out() {
    let folder = Folder::new();
    let run = |line: &str| folder.run(&format!("{line} --memory 1MiB"));
    // 10^12 is 4 modulo 12, as is 76.
    let period = &direct::values(&games("kayles")[0], 79)[76..];
    let lines = (10u64.pow(12)..).zip(period).map(|(heap, value)| format!("{heap} {value}\n"));
    assert_eq!(run("values kayles --from 1e12 --heaps 1000000000003"), lines.collect::<String>());
    let rows = run("census 0.77 0.3f 0.28 0.29 --heaps 2147483647 --out -");
    for part in ["12,0,71,exact-period,2147483647,8,27,", "2147483647,1073741824,2147483647,", ",0.28,"] {
        assert!(rows.contains(part), "{rows}");
    }
    assert!(run("classify lasker --heaps 2147483647").contains("4/4/1"));
    assert!(run("stats nim --heaps 3e6").contains(",3000000,3000000,3000000,,1,0,1,proved,"));
    assert!(run("plot 0.28 --heaps 1e6").contains("period 53"));
    // Their patterns show only after the memory is first planned.
    assert!(folder.run("stats 0.16 --heaps 1e9 --memory 20MiB").contains(",149459,105351,0,proved,"));
    assert!(folder.run("classify 0.3de --heaps 1e9 --memory 20MiB").contains("9/8/576"));
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_writing_of_values() {
    use std::io::Read;
    let folder = Folder::new();
    let mut command = folder.command("census 0.77 --heaps 2147483647 --values -");
    let mut child = command.stdout(std::process::Stdio::piped()).stderr(std::process::Stdio::null()).spawn().unwrap();
    let mut values = child.stdout.take().unwrap();
    values.read_exact(&mut [0; 4]).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    std::io::copy(&mut values.take(1 << 28), &mut std::io::sink()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn the_need_that_a_refusal_names_is_enough() {
    let (folder, line) = (Folder::new(), "census 0.f6 0.7f 0.6 0.568 --heaps 9000 --out - --memory");
    let need = |allowed: &str| {
        let message = folder.fails(&format!("{line} {allowed}"), 2);
        message.split("needs about ").nth(1).unwrap().split(" of").next().unwrap().replace(' ', "")
    };
    let needed = need("20KB");
    assert_eq!(need("1MiB"), needed);
    assert_eq!(folder.run(&format!("{line} {needed}")).lines().count(), 5);
    folder.refuses("census --heaps 1e7 --octal --memory 500MiB", "use --shard");
    folder.refuses("census --digits 5 --heaps 100 --memory 100MiB", "for its codes alone");
}

#[test]
fn a_period_above_a_quarter_of_the_window_is_found_or_its_flag_is_named() {
    let folder = Folder::new();
    let run = |name: &str| folder.run(&format!("{name} 0.28 --heaps 150"));
    assert!(run("classify").contains("0.28 is arithmetic-periodic, with period 53"));
    assert!(run("stats").contains(",53,1,16,proved,") && run("plot").contains("arithmetic-periodic, proved"));
    assert!(run("classify --max-period 40").contains("--max-period 53"));
    let output = folder.command("census 0.28 --heaps 150 --out -").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("unsettled,open"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("--max-period 53"));
    assert!(folder.run("classify 0.16 --heaps 510000").contains("is periodic, with period 149459"));
}

#[test]
fn a_long_pattern_is_still_told_once_it_has_broken() {
    let folder = Folder::new();
    for heaps in [1600, 1929, 2000, 9000] {
        let text = folder.run(&format!("classify 0.f6 --heaps {heaps}"));
        assert!(text.contains("43/32/604") && text.contains("heap 1929: the value is 326 and not 1253"), "{text}");
    }
    assert!(folder.run("plot 0.f6 --heaps 2000").contains("43/32/604 breaks at heap 1,929"));
    assert!(folder.run("classify 0.6").contains("show no pattern"));
}

#[test]
fn a_verdict_outlives_a_closed_pipe() {
    let folder = Folder::new();
    for (line, status) in [
        ("prove kayles --period 12 --preperiod 71", 0),
        ("prove kayles --period 12", 3),
        ("prove grundy --period 1 --preperiod 1e6 --budget 1", 4),
        ("solve 0.007 1e18 --seconds 0", 4),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = folder.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{line}");
    }
}
