//! The games that have no hexadecimal code, through every command: many parts, marks, wide and infinite sets, and rules
//! of one's own. Also families of sets, and the boards of named games.

use std::collections::BTreeSet;

use saltus::ask::{self, OwnGame, SolveRequest, unwatched};
use saltus::internal::engine::direct;
use saltus::internal::game::Rules;
use saltus::{Census, Game, Pattern};
use serde_json::{Value, json};

use crate::support::{Folder, column};

/// A code of up to three digits, perhaps with a tail, that leaves up to six heaps or any number.
fn random_code(rng: &mut fastrand::Rng) -> Game {
    let marks: &[&str] = if rng.bool() { &[""] } else { &["", "!", "?", "="] };
    let [lead, first, second] = [2, 0, 0].map(|least: usize| {
        let mut list = Vec::from_iter((least..7).filter(|_| rng.u8(..3) == 0).map(|parts| parts.to_string()));
        list.extend((rng.u8(..8) == 0).then(|| format!("{}+", rng.usize(least..6))));
        if list.is_empty() { "0".into() } else { format!("{{{}}}{}", list.join(","), rng.choice(marks).unwrap()) }
    });
    let codes =
        [format!("{lead}.0"), format!("0.{first}{second}"), format!("{lead}.{first}"), format!("0.{first}[{second}]")];
    rng.choice(codes).unwrap().parse().unwrap()
}

/// The winning moves of `heaps`, by the plain list of options.
fn winning_moves(game: &Game, heaps: &[u64], value: impl Fn(u64) -> u64) -> BTreeSet<(usize, Vec<u64>)> {
    let nim_sum = |heaps: &[u64]| heaps.iter().fold(0, |sum, &heap| sum ^ value(heap));
    let options =
        heaps.iter().enumerate().flat_map(|(at, &heap)| Rules::of(game).options(heap).map(move |to| (at, to)));
    options.filter(|(at, to)| nim_sum(to) == nim_sum(heaps) ^ value(heaps[*at])).collect()
}

#[test]
fn the_solver_lists_exactly_the_winning_options() {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut total, mut by_pattern) = (0, 0);
    let sets = ["S(squares)", "S(primes)", "S(3..20,70)"].map(|set| set.parse().unwrap());
    for game in Vec::from_iter((0..200).map(|_| random_code(&mut rng)).chain(sets)) {
        let heaps = [rng.u64(..30), rng.u64(..30)];
        // Where a pattern is proved, the moves come from that, and otherwise from the table of splits.
        // No theorem covers a mark, so more heaps would only cost time.
        let census = match game.to_string().contains(['!', '?', '=']) {
            true => Census::new([game.clone()]).heaps(30).prove(None),
            false => Census::new([game.clone()]).heaps(300).prove(Some(saltus::Budget(50_000_000))),
        };
        let outcome = census.threads(1).run().unwrap();
        let sequence = outcome.entry(&game).sequence;
        let solution = saltus::internal::study::solve::solve(&game, sequence, &heaps, usize::MAX).unwrap();
        let found = BTreeSet::from_iter(solution.moves.iter().map(|found| (found.heap, found.to.clone())));
        assert_eq!(found, winning_moves(&game, &heaps, |heap| sequence.value(heap).unwrap()), "{game} {heaps:?}");
        total += found.len();
        by_pattern += usize::from(sequence.proved().is_some());
    }
    assert!(total > 1000 && by_pattern > 15, "{total} {by_pattern}");
}

#[test]
fn huge_heaps_of_many_parts_are_solved_or_refused_by_name() {
    let solve = |code: &str| {
        let mut request = SolveRequest::new(code.parse().unwrap(), [10u64.pow(18), 12_345_678_901]);
        request.limit = 20;
        ask::solve(&request, unwatched)
    };
    // The solver checks each move against the rules and the values.
    for code in ["cut(1,4)", "cut(1,6)", "cut(3,5)", "cut(1,3)"] {
        assert!(!solve(code).unwrap().moves.is_empty(), "{code}");
    }
    assert!(solve("0.{0+}").unwrap_err().to_string().contains("listed only up to the limit of heap"));
}

#[test]
fn each_kind_goes_through_every_command_and_file() {
    let folder = Folder::new();
    folder.write("moves.txt", String::from_iter((0..12_000).map(|half| format!("{}\n", 3 * half + 2))));
    let kinds = ["0.g", "cut(1,4)", "{2+}!.0", "8?.0", "k=.3", "0.3[g]", "S(primes)", "S(2..1e9)", "S(@moves.txt)"];
    let census = format!("census {} --checkpoint saved --budget 1e7 --out -", kinds.join(" "));
    folder.run(&format!("{census} --heaps 20"));
    let csv = folder.run(&format!("{census} --heaps 30"));
    folder.write("census.csv", &csv);
    assert_eq!(folder.run("census --codes census.csv --heaps 30 --budget 1e7 --backend direct --out -"), csv);
    let rows = Vec::from_iter(column(&csv, "id"));
    assert!(rows.len() == kinds.len() && folder.run("survey census.csv").contains("settled games"));
    for kind in kinds {
        let values = folder.run(&format!("values {kind} --heaps 30 --checkpoint saved"));
        let values = Vec::from_iter(values.lines().map(|line| line.split(' ').nth(1).unwrap()));
        let classified: Value = folder.run(&format!("classify {kind} --heaps 30 --budget 1e7 --json")).parse().unwrap();
        let id = classified["id"].as_str().unwrap();
        let expected = Vec::from_iter(direct::values(&id.parse().unwrap(), 30).iter().map(u32::to_string));
        assert!(values == expected && rows.iter().any(|row| row == id), "{kind}");
        assert_eq!(column(&folder.run(&format!("find {} --among {kind}", values.join(","))), "id"), [id]);
        assert!(folder.run(&format!("plot {kind} --heaps 30 --out -")).contains("</svg>"));
        assert!(folder.run(&format!("solve {kind} 30")).contains("player wins"));
        assert_eq!(column(&folder.run(&format!("stats {kind} --heaps 30")), "id"), [id]);
    }
    folder.refuses("values S(@missing.txt)", "cannot read missing.txt");
}

#[test]
fn find_knows_the_cut_games_and_the_named_sets() {
    let found = |values: &str| column(&Folder::new().run(&format!("find {values} --digits 1")), "code");
    assert_eq!(found("0,0,1,0,1,2,3,2,3,1,4,5,4,3,2,3,2,4,5,4,5,6,7,6,7,8")[0], "{2,5}.0");
    assert_eq!(found("0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,3"), ["S(squares)"]);
}

#[test]
fn the_census_of_cut_games_is_as_in_the_results() {
    let families = Vec::from_iter((1..=8).map(|cuts| format!("cut({})", vec!["x"; cuts].join(","))));
    let csv = Folder::new().run(&format!("census {} --moves 8 --out -", families.join(" ")));
    for name in ["code", "status", "period", "saltus", "preperiod", "max_value"] {
        assert_eq!(column(&csv, name), column(include_str!("../../results/census-cut.csv"), name), "{name}");
    }
}

#[test]
fn proofs_of_many_parts_and_of_ranges_have_certificates() {
    let folder = Folder::new();
    for (game, claim) in [
        ("cut(1,4)", "{2,5}.0 has the pattern 24/8/1, by the carry-types"),
        ("cut(1,6)", "{2,7}.0 has the pattern 36/8/1, by the carry-types"),
        ("0.{0+}", "0.{0+} has the pattern 2/0/0, by the exact-period"),
        ("S(1..100)", "S(1..100) has the pattern 101/0/0, by the exact-period"),
    ] {
        folder.run(&format!("prove {game} --heaps 1000 --certificate proof.json"));
        assert!(folder.run("check proof.json").contains(claim), "{game}");
    }
    // An older certificate lists a range in full.
    let listed = Vec::from_iter((1..=100).map(|take| take.to_string())).join(",");
    let text = String::from_utf8(folder.read("proof.json")).unwrap();
    folder.write("old.json", text.replace("1..100", &listed));
    assert!(folder.run("check old.json").starts_with("true"));
    folder.write("infinite.json", text.replace("1..100", "squares"));
    folder.refuses("check infinite.json", "no theorem covers S(squares)");
}

#[test]
fn a_pattern_that_no_theorem_covers_stays_observed() {
    let csv = Folder::new().run("census S(2^n) {2+}.0 0.30{2,4}= --heaps 200 --budget 1e7 --out -");
    assert_eq!(column(&csv, "status"), ["observed"; 3]);
    assert!(column(&csv, "note").iter().all(|note| note.contains("no theorem covers this game, since")), "{csv}");
}

#[test]
fn the_sieve_of_losing_heaps_agrees_with_the_values() {
    let line = "values S(triangular) --equal 0 --from 7 --heaps 3000";
    assert_eq!(Folder::new().run(line), Folder::new().run(&format!("{line} --backend direct")));
    assert_eq!(Folder::new().run("values S(squares) --equal 0 --heaps 12"), "0\n2\n5\n7\n10\n12\n");
}

#[test]
fn a_family_of_sets_leads_with_its_sets() {
    let folder = Folder::new();
    folder.run("census S(x,x,x) allbut(x) --moves 4 --heaps 200");
    let csv = String::from_utf8(folder.read("census.csv")).unwrap();
    let codes = column(&csv, "code");
    assert!(codes.len() == 8 && codes.contains(&"S(1,3,4)".into()) && codes.contains(&"allbut(2)".into()), "{csv}");
    assert_eq!(folder.run("census --codes census.csv --heaps 200 --out -"), csv);
    assert!(folder.run("survey census.csv").contains("S(1,3,4)"));
    assert!(folder.run("classify S(2,x) --moves 2").starts_with("S(1,2) has the code 0.33."));
    folder.refuses("census S(x,x)", "needs --moves");
    folder.refuses("census S(x,x,x,x) --moves 1000", "limit of 1048576 games");
    folder.refuses("census 0.77 --moves 9", "none is given");
}

#[test]
fn outcomes_may_repeat_sooner_than_values() {
    let csv = Folder::new().run("census S(4,6,11,14) 0.f6 --out -");
    assert_eq!([column(&csv, "period"), column(&csv, "outcome_period")], [["34", ""], ["17", ""]]);
}

/// OEIS A071426: the second player wins an empty strip of 6 or 12 cells.
#[test]
fn a_board_has_sizes_of_its_own() {
    let folder = Folder::new();
    let by_heap = folder.run("solve treblecross 6");
    assert!(by_heap.contains("a heap of n + 2 is an empty strip") && by_heap.contains("The first player wins"));
    assert!(folder.run("solve treblecross 6 --board").contains("The second player wins"));
    assert_eq!(folder.run("values treblecross --board --equal 0 --heaps 12"), "0\n6\n12\n");
    assert_eq!(folder.run("values couples-are-forever --board --heaps 4"), "1 0\n2 0\n3 1\n4 2\n");
    folder.refuses("values couples-are-forever --board --heaps 0", "start at 1");
    let moves =
        |line: &str| folder.run(&format!("solve {line} --board --json")).parse::<Value>().unwrap()["moves"].clone();
    assert_eq!(moves("treblecross 7"), json!([{"heap": 0, "from": 7, "to": [1, 1]}]));
    assert_eq!(moves("couples-are-forever 3"), json!([{"heap": 0, "from": 3, "to": [1, 2]}]));
    let classified = folder.command("classify treblecross --heaps 9").output().unwrap();
    assert!(String::from_utf8_lossy(&classified.stderr).contains("empty strip"));
    folder.refuses("solve 0.007 6 --board", "needs the name of a game");
}

#[test]
fn a_rule_of_ones_own_has_the_values_and_moves_of_its_code() {
    let kayles: Game = "kayles".parse().unwrap();
    let own = OwnGame::compute(|heap| Rules::of(&kayles).options(heap).collect(), 200).unwrap();
    assert_eq!(own.values().to_vec(), direct::values(&kayles, 200));
    assert_eq!(own.pattern(), Some(Pattern { period: 12, saltus: 0, preperiod: 71 }));
    for limit in [3, 1000] {
        let mut request = SolveRequest::new(kayles.clone(), [5, 9, 11]);
        request.limit = limit;
        let [ours, theirs] = [own.solve(&request.heaps, limit), ask::solve(&request, unwatched)].map(Result::unwrap);
        assert_eq!(
            (ours.value, ours.truncated, ours.moves.len()),
            (theirs.value, theirs.truncated, theirs.moves.len())
        );
        assert!(ours.truncated || ours.moves == theirs.moves);
    }
    assert!(own.solve(&[201], 1).is_err());
    let endless = OwnGame::compute(|heap| if heap == 5 { vec![vec![1, 5]] } else { vec![] }, 9).err().unwrap();
    assert!(endless.to_string().contains("heap 5 the option [1, 5], which is not smaller"), "{endless}");
}
