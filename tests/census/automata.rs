//! Automatic games through the driver and the commands, and certificates true and tampered.

use saltus::{Census, Game};
use serde_json::{Value, json};

use crate::support::{Folder, count, csv, games};

fn assert_right_to(outcome: &saltus::Outcome, game: &Game, heaps: usize) {
    let computed = Census::new([game.clone()]).heaps(heaps).prove(None).run().unwrap();
    for (heap, value) in (0..).zip(computed.values(game).unwrap().iter()) {
        assert_eq!(outcome.value(game, heap), Some(value.into()), "{game} at heap {heap}");
    }
}

#[test]
fn published_games_are_proved_and_agree_far_past_their_window() {
    let games = games("0.83c 0.2048 0.123456789 0.205200c");
    let census = Census::new(games.clone()).heaps(2048);
    assert_eq!(count(&census.run().unwrap(), "unsettled", "open"), 4);
    let outcome = census.automatic(true).run().unwrap();
    assert_eq!(count(&outcome, "automatic", "proved"), 4);
    games.iter().for_each(|game| assert_right_to(&outcome, game, 8192));
    // As Howse and Nowakowski give them.
    let text = csv(&outcome);
    assert!(text.contains("G(2^k + 6) = 2^(k-1)") && text.contains("G(40k + 19) = 6; G(40k + 39) = 14"), "{text}");
}

#[test]
fn a_long_window_is_tried_if_it_is_plainly_regular() {
    let outcome = Census::new(games("0.184 0.18d")).heaps(1 << 14).automatic(true).run().unwrap();
    assert_eq!(count(&outcome, "automatic", "proved"), 2);
}

#[test]
#[ignore = "computes four games to heap 2^18"]
fn deep_games_are_proved_and_agree_far_past_their_window() {
    let games = games("0.3c8 0.184 0.195 0.18d");
    let outcome = Census::new(games.clone()).heaps(1 << 17).automatic(true).run().unwrap();
    assert_eq!(count(&outcome, "automatic", "proved"), 4);
    games.iter().for_each(|game| assert_right_to(&outcome, game, 1 << 18));
}

#[test]
fn chains_that_fit_any_window_get_no_automaton() {
    for heaps in [1024, 5000] {
        let outcome = Census::new(games("0.bf9 0.1e9 0.b33b")).heaps(heaps).automatic(true).run().unwrap();
        assert_eq!([count(&outcome, "chained", "proved"), count(&outcome, "unsettled", "open")], [2, 1]);
    }
}

#[test]
fn retiring_and_resuming_change_no_row() {
    let folder = Folder::new();
    let census = "census 0.83c 0.83d 0.8bc 0.2048 0.28 0.6 --heaps 6000 --out -";
    let fresh = folder.run(&format!("{census} --automatic --values fresh.txt"));
    folder.run(&format!("{census} --no-prove --checkpoint all.checkpoint --values all.txt"));
    assert_eq!(folder.run(&format!("{census} --automatic --checkpoint all.checkpoint")), fresh);
    assert_eq!(folder.read("fresh.txt"), folder.read("all.txt"));
    assert!(fresh.contains("0.83c,g0_83c,automatic,proved,,,,automaton,6000,"), "{fresh}");
    // Only a class that retires can reach this heap.
    assert!(folder.run("census 0.2048 --automatic --heaps 2e9 --out -").contains(",automatic,"));
}

#[test]
fn a_period_that_an_automaton_finds_gets_its_least_pattern() {
    // The preperiod is more than half of this window.
    let answer = Folder::new().run("classify 0.7b8 --heaps 1700");
    assert!(answer.contains("(17/16/919).\nThis is proved"), "{answer}");
}

#[test]
fn commands_try_automata_unasked() {
    let folder = Folder::new();
    assert!(folder.run("classify 0.2048").contains("G(13k + 15) = 4k + 2 - 2^(m+3) for k ≥ 1"));
    assert!(folder.run("classify 0.3c8").contains("G(9·2^k + 18) = 2^(k+1) + 3"));
    assert!(folder.run("plot 0.2048").contains("automatic, proved"));
    let far = (1u64 << 59) + 6;
    assert_eq!(
        folder.run(&format!("values 0.123456789 --from {far} --heaps {far}")),
        format!("{far} {}\n", 1u64 << 58)
    );
    let solved: Value =
        serde_json::from_str(&folder.run("solve 0.205200c 1e18 999999999999999979 --json --limit 5")).unwrap();
    assert_eq!((&solved["value"], &solved["truncated"]), (&json!((4 * 10u64.pow(17) - 1) ^ 6), &json!(true)));
}

#[test]
fn certificates_are_true_until_they_are_tampered_with() {
    let folder = Folder::new();
    let status = |certificate: &Value| {
        folder.write("tampered.json", certificate.to_string());
        folder.command("check tampered.json").output().unwrap().status.code()
    };
    let pattern = |period, saltus, preperiod| json!({"kind": "pattern", "period": period, "saltus": saltus, "preperiod": preperiod});
    let cases = [
        (
            "kayles",
            167,
            vec![
                ("/evidence/values/82", json!(9), 3),
                ("/theorem", json!("carry-types"), 3),
                ("/claim/period", json!(13), 2),
            ],
        ),
        (
            "0.28 53/16/1",
            481,
            vec![
                ("/claim/saltus", json!(32), 3),
                ("/claim", json!({"kind": "automatic"}), 2),
                ("/claim/period", json!(0), 2),
            ],
        ),
        (
            "0.205200c",
            639,
            vec![
                ("/claim", pattern(40, 16, 4), 3),
                ("/evidence/automaton/states/1/points/0/1", json!(9), 3),
                ("/evidence/automaton/states/1/next/0", json!(0), 2),
                ("/evidence/automaton/states/1/next/0", json!(99), 2),
                ("/evidence/automaton/block/values", json!(24), 2),
                ("/code", json!("0.205200[c]"), 3),
            ],
        ),
    ];
    for (claim, last_heap, changes) in cases {
        assert!(
            folder.run(&format!("prove {claim} --certificate c.json")).contains(&format!("up to heap {last_heap}"))
        );
        assert!(folder.run("check c.json").starts_with("true"));
        let true_one: Value = serde_json::from_slice(&folder.read("c.json")).unwrap();
        let always = [
            ("/code", json!("0.f6"), 3),
            ("/last_heap", json!(last_heap - 1), 3),
            ("/format", json!(2), 2),
            ("/code", json!("0.x"), 2),
        ];
        for (path, value, expected) in changes.into_iter().chain(always) {
            let mut tampered = true_one.clone();
            *tampered.pointer_mut(path).unwrap() = value;
            assert_eq!(status(&tampered), Some(expected), "{claim} {path}");
        }
    }
    assert_eq!(folder.command("check c.json --budget 100").output().unwrap().status.code(), Some(4));
    folder.write("cut.json", &folder.read("c.json")[..200]);
    folder.refuses("check cut.json", "not a certificate");
    folder.refuses("check absent.json", "absent.json");
}

#[test]
fn an_automaton_that_is_a_period_certifies_only_patterns() {
    let folder = Folder::new();
    let states = [0, 1].map(|id| json!({"next": [id, null, null, 1], "points": [[0, 0], [1, 1], [2, 2], [3, 3]]}));
    let check = |claim: Value, last_heap: u64| {
        let automaton = json!({"block": {"heaps": 4, "values": 4}, "states": states});
        let certificate = json!({"format": 1, "version": "", "code": "0.fff", "claim": claim, "theorem": "automaton",
            "last_heap": last_heap, "evidence": {"automaton": automaton}});
        folder.write("c.json", certificate.to_string());
        String::from_utf8(folder.command("check c.json").output().unwrap().stdout).unwrap()
    };
    let pattern = |period, saltus| json!({"kind": "pattern", "period": period, "saltus": saltus, "preperiod": 0});
    let bound = check(pattern(3, 3), 0);
    let bound: u64 = bound.split(['p', ',']).find_map(|word| word.trim().parse().ok()).expect(&bound);
    assert!(check(pattern(3, 3), bound).starts_with("true"));
    for claim in [pattern(3, 2), json!({"kind": "automatic"})] {
        assert_eq!(check(claim, bound), "false: the least pattern of 0.fff is 1/1/0.\n");
    }
}

#[test]
fn prove_writes_only_what_it_proved() {
    let folder = Folder::new();
    let graph = folder.run("prove 0.205200c --graphviz -");
    assert!(graph.starts_with("digraph") && graph.contains("0 -> 0 [label=\"0,0\"]"));
    for (line, status) in [("prove 0.f6 43/32/604", 3), ("prove 0.e --heaps 500", 4)] {
        assert_eq!(
            folder.command(&format!("{line} --certificate c.json")).output().unwrap().status.code(),
            Some(status)
        );
        assert!(!folder.path("c.json").exists());
    }
    folder.refuses("prove 0.28 53/16", "period/saltus/preperiod");
    folder.refuses("prove 0.28 --saltus 16", "--period");
    folder.refuses("prove 0.28 --certificate c.json --out c.json", "overwrite");
}

#[test]
fn published_certificates_give_the_computed_values_and_are_on_their_page() {
    let results = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    let page = std::fs::read_to_string(results.join("automatic.md")).unwrap();
    let files = Vec::from_iter(results.join("automatic").read_dir().unwrap().map(|file| file.unwrap().path()));
    assert_eq!(page.matches("](automatic/").count(), files.len());
    for file in files {
        let code = file.file_stem().unwrap().to_str().unwrap();
        assert!(page.contains(&format!("[`{code}`](automatic/{code}.json)")), "{code}");
        let certificate = saltus::internal::store::read_certificate(&file).unwrap();
        let computed = Census::new(games(code)).heaps(2048).prove(None).run().unwrap();
        let values = computed.values(&games(code)[0]).unwrap();
        assert!(
            values.iter().zip(certificate.automaton().unwrap().values(0)).all(|(a, b)| b == Some(a.into())),
            "{code}"
        );
    }
}

#[test]
fn prove_says_how_large_an_automaton_would_have_to_be() {
    let output = Folder::new().command("prove 0.94 --heaps 8192 --budget 1e7").output().unwrap();
    let answer = String::from_utf8(output.stdout).unwrap();
    assert!(answer.contains("on blocks of 56 heaps by 32 values, an automaton would need at least"), "{answer}");
    assert_eq!(output.status.code(), Some(4));
}
