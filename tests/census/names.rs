//! Subtraction games, families, and the names that rows keep.

use saltus::internal::engine::{Class, Crew, direct};
use saltus::{Budget, Game, Pattern, Verdict};
use serde_json::{Value, json};

use crate::support::{Folder, advance, column};

/// The definition, with no code of ours.
fn by_definition(takes: &[usize], heaps: usize) -> Vec<u32> {
    let mut g: Vec<u32> = Vec::new();
    for heap in 0..=heaps {
        let options: Vec<u32> = takes.iter().filter(|&&take| take <= heap).map(|take| g[heap - take]).collect();
        g.push((0..).find(|value| !options.contains(value)).unwrap());
    }
    g
}

#[test]
fn subtraction_games_have_the_values_and_periods_of_their_definition() {
    let (mut rng, mut proved) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..60 {
        let mut takes: Vec<usize> = (0..rng.usize(1..5)).map(|_| rng.usize(1..130)).collect();
        // Values past one byte.
        takes.extend(1..if round == 0 { 300 } else { 0 });
        let game: Game =
            format!("{{{}}}", Vec::from_iter(takes.iter().map(usize::to_string)).join(",")).parse().unwrap();
        let expected = by_definition(&takes, if round == 0 { 1300 } else { 6000 });
        assert_eq!(direct::values(&game, 400), expected[..=400], "{game}");
        let known = Class { games: vec![game.clone()], values: expected[..rng.usize(..900)].iter().copied().collect() };
        assert_eq!(advance(&mut Crew::cpu(), vec![known], 1200)[0].values.to_vec(), expected[..=1200], "{game}");
        // So short a window often shows a pattern that the largest move breaks.
        let outcome = saltus::Census::new([game.clone()]).heaps(rng.usize(40..1000)).run().unwrap();
        if let Some(proof) = outcome.proved(&game) {
            assert!((0..).zip(&expected).all(|(heap, &value)| proof.value(heap) == Some(value.into())), "{game}");
            proved += 1;
        }
    }
    assert!(proved > 10, "{proved}");
}

#[test]
fn a_move_of_a_million_is_not_overlooked() {
    let decide = |set: &str, period, saltus| {
        saltus::prove(&set.parse().unwrap(), Pattern { period, saltus, preperiod: 0 }, Budget::default()).unwrap()
    };
    assert!(matches!(decide("S(1,1000000)", 2, 0), Verdict::Refuted(at) if (at.heap, at.actual) == (1_000_000, 2)));
    assert!(matches!(decide("S(1,1000000)", 1_000_001, 0), Verdict::Proved(_)));
    assert!(matches!(decide("S(1,999999)", 2, 0), Verdict::Proved(proved) if proved.last_heap() == 1_000_001));
    assert!(matches!(decide("S(990001..1000000)", 1, 0), Verdict::Refuted(at) if at.heap == 990_001));
    assert!(matches!(decide("S(1..300)", 1, 1), Verdict::Refuted(at) if (at.heap, at.actual) == (301, 0)));
}

#[test]
fn a_subtraction_game_goes_through_every_command_and_file() {
    let folder = Folder::new();
    let census = "census S(1,100) {1,101} 0.3 --heaps 500";
    folder.run(&format!("{census} --checkpoint saved --values values.txt"));
    let csv = String::from_utf8(folder.read("census.csv")).unwrap();
    assert!(csv.contains("\n\"S(1,100)\",gs_1_100,periodic,proved,101,0,0,exact-period,500,2,100,"), "{csv}");
    assert_eq!(column(&csv, "same_as"), ["", "0.3", ""]);
    assert_eq!(folder.run(&format!("{census} --checkpoint saved --out -")), csv);
    assert_eq!(folder.run("census --codes census.csv --heaps 500 --backend direct --out -"), csv);
    (1..=2).for_each(|shard| drop(folder.run(&format!("{census} --shard {shard}/2 --out {shard}.csv"))));
    assert_eq!(folder.run("merge 1.csv 2.csv"), csv);
    assert!(folder.run("report census.csv --values values.txt").contains("[\"S(1,101)\",\"{1,101}\"]"));
    folder.run("prove gs_1_100 --certificate proof.json");
    assert!(folder.run("check proof.json").contains("S(1,100) has the pattern 101/0/0"));
    assert_eq!(folder.run("values S(1,100) --from 1e18 --heaps 1e18"), "1000000000000000000 2\n");
    let solution: Value = serde_json::from_str(&folder.run("solve S(1,100) 1e18 --json")).unwrap();
    assert_eq!(solution["moves"][0]["to"], json!([10u64.pow(18) - 100]), "{solution}");
    assert_eq!(column(&folder.run("stats S(1,100)"), "period"), ["101"]);
    assert!(folder.run("plot S(1,100) --out -").contains(">S(1,100)<"));
    assert!(folder.run("classify S(1,5000)").contains("try --heaps 40000"));
    assert!(folder.run("classify allbut(1)").starts_with("allbut(1) has the code 0.0[3].\n0.0[3] is arithmetic"));
}

#[test]
fn a_family_has_a_row_for_each_digit() {
    let folder = Folder::new();
    let csv = folder.run("census 0.1x --octal --heaps 20 --out -");
    assert_eq!(column(&csv, "code").join(" "), "0.1 0.11 0.12 0.13 0.14 0.15 0.16 0.17");
    assert_eq!(column(&csv, "name"), ["0.1x"; 8]);
    let codes = column(&folder.run("census 4.xX --heaps 20 --out -"), "code");
    assert_eq!((codes.len(), &*codes[0], &*codes[26], &*codes[255]), (256, "4.0", "4.1a", "4.ff"));
    assert_eq!(column(&folder.run("stats 0.x[3] --octal --heaps 20"), "code")[2..4], ["0.2[3]", "0.[3]"]);
    folder.refuses("census 0.xxxxxx", "limit is 5");
    folder.refuses("census 0.xxxxx --memory 10MB", "needs about");
    folder.refuses("census 0.f6 --octal", "none is given");
    folder.refuses("values 0.1x", "makes it a family");
}

#[test]
fn names_are_kept_and_stay_text() {
    let folder = Folder::new();
    let names = |arguments: &str| column(&folder.run(&format!("census {arguments} --heaps 20 --out -")), "name");
    assert_eq!(names("0.77 Kayles g0_6 0.10 {2,5,7}"), ["{2,5,7}", "'0.10", "", "Kayles"]);
    folder.write("list.txt", "S(2, 5, 7),kayles; 0,10 allbut(3; 5) # sets\n");
    assert_eq!(names("--codes list.txt"), ["S(2, 5, 7)", "", "allbut(3; 5)", "kayles"]);
    folder.write("table.csv", "Name,code\n=1+1,0.1\n\"two\nlines\",0.2\n1/2,0.3\n,officers\n");
    assert_eq!(names("--codes table.csv"), ["'=1+1", "two lines", "'1/2", "officers"]);
    folder.run("census --codes table.csv --heaps 20");
    assert_eq!(names("--codes census.csv"), names("--codes table.csv"));
}

#[test]
fn a_code_that_a_spreadsheet_lengthened_runs_with_a_warning() {
    let folder = Folder::new();
    folder.write("list.txt", "0.7\n0.77000000000000002\n0.59999999999999998\n");
    folder.write("table.csv", "code,id\n0.77000000000000002,g0_77\n");
    for (line, warning) in [
        ("values 0.77000000000000002", Some("how a spreadsheet saves 0.77;")),
        ("census --codes list.txt --out -", Some("line 2: 0.77000000000000002 is run as a game of 17 digits")),
        ("census --codes table.csv --out -", None),
    ] {
        let output = folder.command(&format!("{line} --heaps 20")).output().unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && stderr.contains(warning.unwrap_or("")), "{line}: {stderr}");
        assert_eq!(stderr.matches("warning").count(), usize::from(warning.is_some()), "{line}: {stderr}");
    }
}

#[test]
fn classify_writes_a_line_of_json_a_game() {
    let text = Folder::new().run("classify 0.3F 0.f6 --json");
    let [settled, open] = Vec::from_iter(text.lines().map(|line| line.parse::<Value>().unwrap())).try_into().unwrap();
    let keys = ["code", "name", "status", "saltus", "periodic_part", "refuted"];
    assert_eq!(json!(keys.map(|key| &settled[key])), json!(["0.3f", "0.3F", "proved", 3, [0, 1, 2, 0, 1, 2], null]));
    assert_eq!(json!([open["class"], open["period"], open["refuted"]["heap"]]), json!(["unsettled", null, 1929]));
}

#[test]
fn a_name_that_reads_as_a_date_or_a_truth_value_stays_text() {
    let folder = Folder::new();
    folder.write("codes", "code,name\n0.1,True\n0.2,Sept 3\n0.3,MAR1\n0.4,Marienbad 2\n0.5,May\n");
    let census = folder.run("census --codes codes --heaps 9 --out -");
    let names = Vec::from_iter(census.lines().skip(1).filter_map(|line| line.split(',').nth(17)));
    assert_eq!(names, ["'True", "'Sept 3", "'MAR1", "Marienbad 2", "May"]);
}
