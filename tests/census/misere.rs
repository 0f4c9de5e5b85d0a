//! Misère play from the command line. The methods are tested against the game tree in `src/misere/tests.rs`.

use std::path::Path;

use saltus::ask::{self, Certificate, CheckRequest, Checked, MisereMethod, SolveRequest, unwatched};
use serde_json::{Value, json};

use super::support::Folder;

fn json_of(line: &str) -> Value {
    serde_json::from_str(&Folder::new().run(line)).unwrap()
}

fn solve(code: &str, heaps: &[u64]) -> ask::MisereSolution {
    ask::solve_misere(&SolveRequest::new(code.parse().unwrap(), heaps.to_vec()), unwatched).unwrap()
}

#[test]
fn the_json_has_the_verdict() {
    let verdict = |arguments: &str| {
        let answer = json_of(&format!("misere {arguments} --json"));
        let keys = ["status", "order", "p_portion", "period", "preperiod", "tail", "last_heap", "normal"];
        Value::from_iter(keys.map(|key| answer.get(key).unwrap().clone()))
    };
    assert_eq!(verdict("kayles"), json!(["wild", 40, 9, 12, 71, 25, 167, null]));
    assert_eq!(verdict("kayles --heaps 500"), json!(["wild", 40, 9, 12, 71, 25, 500, null]));
    assert_eq!(verdict("0.9"), json!(["tame", 10, 2, null, null, 5, 16, "unsettled"]));
    assert_eq!(verdict("nim --heaps 8"), json!(["tame", 18, 2, null, null, 1, 8, "arithmetic"]));
    assert_eq!(verdict("0.07 --heaps 12"), json!(["open", 12, 3, null, null, null, 12, null]));
    assert_eq!(verdict("0.07 --heaps 0"), json!(["open", 1, 0, null, null, null, 0, null]));
    assert_eq!(json_of("misere kayles --json")["genus"][15], "7^57");
    let nim = json_of("misere nim --json");
    assert_eq!(nim["relations"], json!([["a^2", "1"], ["b^3", "b"]]));
    assert_eq!(nim["losing"], json!(["a", "b^2"]));
    assert_eq!(nim["growth"][1], json!({"heap": 2, "order": 6, "p_portion": 2}));
}

#[test]
fn a_limit_is_reported_with_what_was_found() {
    let answer = Folder::new().command("misere 0.07 --budget 1e6").output().unwrap();
    let text = String::from_utf8(answer.stdout).unwrap();
    assert_eq!(answer.status.code(), Some(4));
    assert!(text.starts_with("0.07 is open") && text.contains("budget") && text.contains("P-portion"), "{text}");
    for (game, kind) in [("grundy", "sizes of the parts"), ("S(squares)", "infinite sets"), ("{2+}.0", "no bound")] {
        assert!(Folder::new().run(&format!("misere {game} --heaps 6")).contains(kind), "{game}");
    }
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.refuses("misere", "CODE");
    folder.refuses("misere 0.77 --heaps 1e6", "up to heap 100000");
    folder.refuses("solve treblecross 6 --board --misere", "normal play only");
    folder.refuses("misere --digits 6", "1 to 5 digits");
    folder.refuses("misere 0.7x --certificate proof.json", "for one game");
    folder.refuses("misere 0.77 --certificate -", "both go to stdout");
    folder.refuses("misere 0.77 --certificate a --out a", "overwrite");
}

#[test]
fn misere_nim_is_won_by_boutons_rule() {
    let mut rng = fastrand::Rng::with_seed(1);
    let is_lost =
        |heaps: &[u64]| heaps.iter().fold(0, |sum, heap| sum ^ heap) == u64::from(heaps.iter().all(|&heap| heap <= 1));
    for _ in 0..30 {
        let heaps = Vec::from_iter((0..rng.usize(1..5)).map(|_| [0, 1, 1, 2, rng.u64(..1 << 59)][rng.usize(..5)]));
        let solution = solve("nim", &heaps);
        assert_eq!(solution.first_player_wins, !is_lost(&heaps), "{heaps:?}");
        let sum = heaps.iter().fold(0, |sum, heap| sum ^ heap);
        let winning = (0..heaps.len()).flat_map(|at| [0, 1].map(|last_bit| (at, heaps[at] ^ sum ^ last_bit)));
        let wins =
            |&(at, to): &(usize, u64)| to < heaps[at] && is_lost(&[&heaps[..at], &[to], &heaps[at + 1..]].concat());
        let found = solution.moves.iter().map(|found| (found.heap, found.to.iter().sum()));
        assert!(found.eq(winning.filter(wins)), "{heaps:?}");
    }
}

#[test]
fn huge_heaps_are_answered_by_a_period_or_a_tail() {
    for (code, method) in [("kayles", MisereMethod::Tail(25)), ("0.115", MisereMethod::Period(14))] {
        let heaps = [5, 9, 10u64.pow(18)];
        let solution = solve(code, &heaps);
        assert!(solution.method == method && solution.truncated && solution.moves.len() == 1000, "{code}");
        for found in solution.moves.iter().step_by(199) {
            let left = [&heaps[..found.heap], &heaps[found.heap + 1..], &found.to].concat();
            assert!(!solve(code, &left).first_player_wins, "{code} {left:?}");
        }
    }
    assert_eq!(json_of("solve 0.1 7 --misere --json"), json!({"winner": "first", "moves": []}));
}

/// OEIS A036686 lists the heaps that are lost.
#[test]
fn grundys_game_reaches_heap_100() {
    let lost = [3, 45, 47, 48, 50, 51, 93, 94].map(|heap| !solve("grundy", &[heap]).first_player_wins);
    assert_eq!(lost, [true, true, false, false, true, false, false, true]);
    assert_eq!(solve("grundy", &[100]).method, MisereMethod::Search);
    assert!(Folder::new().fails("solve grundy 1e18 --misere --seconds 0", 4).contains("too large to search"));
    assert!(Folder::new().fails("solve grundy 400 --misere --memory 1MiB", 4).contains("--memory"));
}

#[test]
fn certificates_pass_and_a_changed_one_does_not() {
    let folder = Folder::new();
    folder.run("misere kayles --certificate kayles.json");
    assert!(folder.run("check kayles.json").starts_with("true: the misère quotient of 0.77 has order 40"));
    let original = String::from_utf8(folder.read("kayles.json")).unwrap();
    let status = |bytes: String, flags: &str| {
        folder.write("changed.json", bytes);
        folder.command(&format!("check changed.json {flags}")).output().unwrap().status.code().unwrap()
    };
    assert_eq!(status(format!("\u{feff}{}", original.replace(", ", ",\r\n")), ""), 0);
    assert_eq!(status(original.replace("\"tail\": 25", "\"tail\": 24"), ""), 3);
    assert_eq!(status(original.replace("\"order\": 40", "\"order\": 41"), ""), 2);
    assert_eq!(status(original.replace("\"order\": 40", "\"order\": 40, \"order\": 40"), ""), 2);
    assert_eq!(status(original, "--budget 1000"), 4);
}

#[test]
fn the_published_results_are_what_saltus_finds() {
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    for file in results.join("misere").read_dir().unwrap().map(|file| file.unwrap().path()) {
        let checked = ask::check(&CheckRequest::new(Certificate::read(&file).unwrap()), unwatched).unwrap();
        assert!(matches!(checked, Checked::True(_)), "{}", file.display());
    }
    let published = std::fs::read_to_string(results.join("misere-3-digits.csv")).unwrap();
    let census = Folder::new().run("misere 0.1x 0.75x");
    assert_eq!(census.lines().count(), 33);
    census.lines().for_each(|row| assert!(published.lines().any(|line| line == row), "{row}"));
}

#[test]
fn a_family_of_sets_leads_with_its_sets() {
    let csv = Folder::new().run("misere S(x,x) --moves 3");
    assert_eq!(crate::support::column(&csv, "code"), ["S(2,3)", "S(1,3)", "S(1,2)"]);
}
