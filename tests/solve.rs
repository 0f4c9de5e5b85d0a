//! `saltus solve`, against published positions and against playing the game out.

use std::collections::{BTreeSet, HashMap};
use std::process::{Command, Output};

use saltus::internal::census::{Aim, Job};
use saltus::internal::study::solve::solve;
use saltus::{Game, Sequence};
use serde_json::{Value, json};

fn run(args: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_saltus")).arg("solve").args(args.split(' ')).output().unwrap()
}

fn words(args: &str) -> String {
    let output = run(args);
    assert!(output.status.success(), "{args}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn answer(args: &str) -> Value {
    serde_json::from_str(&words(&format!("{args} --json"))).unwrap()
}

/// From CS Unplugged, "Nim: the binary secret".
#[test]
fn published_nim_positions() {
    for (heaps, value, from, to) in [
        ("3 5 7", 1, 3, 2),
        ("1 4 5 6", 6, 4, 2),
        ("4 7 10", 9, 10, 3),
        ("3 4 5", 2, 3, 1),
        ("2 5 8 12", 3, 2, 1),
        ("8 9 10", 11, 8, 3),
    ] {
        let answer = answer(&format!("nim {heaps}"));
        assert_eq!((&answer["value"], &answer["winner"]), (&json!(value), &json!("first")));
        assert!(answer["moves"].as_array().unwrap().iter().any(|m| m["from"] == from && m["to"] == json!([to])));
    }
    for heaps in ["2 4 6", "5 7 9 11", "1 4 5", "7 9 14", "1 2 3", "0"] {
        assert_eq!(answer(&format!("nim {heaps}")), json!({"value": 0, "winner": "second", "moves": []}));
    }
    let moves = json!([{"heap": 2, "from": 10, "to": [3]}]);
    assert_eq!(answer("nim 4 7 10"), json!({"value": 9, "winner": "first", "moves": moves}));
}

#[test]
fn the_working_and_the_moves_in_words() {
    let expected = "\
heap      size  value  8 4 2 1
A            4      4  0 1 0 0
B            7      7  0 1 1 1
C           10     10  1 0 1 0
------------------------------
nim-sum             9  1 0 0 1

The first player wins. There is one winning move:
  take 7 from heap C, 10 down to 3
";
    assert_eq!(words("nim 4 7 10"), expected);
    assert!(words("kayles 5").contains("take 1 from heap A and split the rest, 5 down to 2 and 2"));
    assert!(words("8.0 3").contains("split heap A, 3 into 1, 1 and 1"));
    assert!(words("nim 5 5").contains("The second player wins"));
}

#[test]
fn a_list_says_that_it_is_cut_exactly_when_it_is() {
    assert_eq!(answer("nim 3 5 7 --limit 3").get("truncated"), None);
    let cut = answer("nim 3 5 7 --limit 2");
    assert_eq!((cut["moves"].as_array().unwrap().len(), &cut["truncated"]), (2, &json!(true)));
    assert!(words("kayles 1e18").contains("cut at 50"));
}

/// Every move in a heap, from the rules alone.
fn moves(game: &Game, heap: u64) -> Vec<Vec<u64>> {
    let mut all = Vec::new();
    for a in 0..=heap {
        for b in a..=heap - a {
            for c in b..=heap - a - b {
                let to: Vec<u64> = [a, b, c].into_iter().filter(|&part| part > 0).collect();
                if game.digit(heap - a - b - c) >> to.len() & 1 == 1 && (game.id() != "grundy" || b != c) {
                    all.push(to);
                }
            }
        }
    }
    all
}

/// The winning moves, by searching the game tree with no use of Grundy values.
fn play(game: &Game, heaps: &[u64], wins: &mut HashMap<Vec<u64>, bool>) -> BTreeSet<(usize, Vec<u64>)> {
    let mut winning = BTreeSet::new();
    for (index, &heap) in heaps.iter().enumerate() {
        for to in moves(game, heap) {
            let mut next = [&heaps[..index], &heaps[index + 1..], &to].concat();
            next.sort_unstable();
            if !wins.contains_key(&next) {
                let outcome = !play(game, &next, wins).is_empty();
                wins.insert(next.clone(), outcome);
            }
            if !wins[&next] {
                winning.insert((index, to));
            }
        }
    }
    winning
}

fn sequence(game: &Game, heap: u64) -> Sequence {
    let job = Job::of(Aim::Search, [game.clone()], heap.min(i32::MAX as u64) as usize, &Default::default());
    job.run(saltus::ask::unwatched).unwrap().entry(game).sequence.clone()
}

#[test]
fn small_positions_of_random_codes_agree_with_play() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut won = 0;
    for round in 0..300 {
        let lead = rng.choice(['0', '0', '0', '4', '8', 'c']).unwrap();
        let digits: String = (0..rng.usize(1..5)).map(|_| rng.digit(16)).collect();
        let game: Game = match round % 20 {
            0 => "grundy".into(),
            1..5 => format!("{lead}.{digits}[{}]", rng.digit(16)),
            _ => format!("{lead}.{digits}"),
        }
        .parse()
        .unwrap();
        let heaps: Vec<u64> = (0..rng.usize(1..4)).map(|_| rng.u64(0..10)).collect();
        let solution = solve(&game, &sequence(&game, 9), &heaps, 1000).unwrap();
        let found: BTreeSet<_> = solution.moves.into_iter().map(|found| (found.heap, found.to)).collect();
        assert_eq!(found, play(&game, &heaps, &mut HashMap::new()), "{game} {heaps:?}");
        won += usize::from(solution.value != 0);
    }
    assert!((100..290).contains(&won));
}

#[test]
fn proved_games_have_a_winning_move_in_huge_heaps() {
    let mut rng = fastrand::Rng::with_seed(5);
    for code in
        ["kayles", "dawsons-chess", "0.333", "0.28", "0.3f", "0.8f", "0.9c", "0.bf", "nim", "lasker", "0.[f]", "4.[7]"]
    {
        let game: Game = code.parse().unwrap();
        let sequence = sequence(&game, 10u64.pow(18));
        let proved = sequence.proved().unwrap();
        let nim_sum = |heaps: &[u64]| heaps.iter().fold(0, |sum, &heap| sum ^ proved.value(heap).unwrap());
        for _ in 0..20 {
            let heaps: Vec<u64> = (0..rng.usize(1..4)).map(|_| rng.u64(..=10u64.pow(18))).collect();
            let solution = solve(&game, &sequence, &heaps, 5).unwrap();
            assert_eq!(solution.moves.is_empty(), nim_sum(&heaps) == 0, "{code} {heaps:?}");
            for found in solution.moves {
                let take = heaps[found.heap] - found.to.iter().sum::<u64>();
                assert_eq!(game.digit(take) >> found.to.len() & 1, 1, "{code} {found:?}");
                assert_eq!(nim_sum(&heaps) ^ nim_sum(&[heaps[found.heap]]), nim_sum(&found.to), "{code} {found:?}");
            }
        }
    }
}

#[test]
fn nim_has_every_winning_move_in_huge_heaps() {
    let (a, b) = (10u64.pow(18), 10u64.pow(18) - 1);
    let moves = json!([{"heap": 0, "from": a, "to": [b ^ 5]}]);
    assert_eq!(answer("nim 1e18 999999999999999999 5"), json!({"value": a ^ b ^ 5, "winner": "first", "moves": moves}));
}

#[test]
fn a_false_pattern_is_not_extrapolated() {
    // The pattern 43/32/604 fills the heaps below 1,929, and would give that heap the value 1253.
    assert_eq!(answer("0.f6 1929")["value"], 326);
}

#[test]
fn what_cannot_be_solved_is_explained() {
    for (args, status, cause) in [
        ("0.007 1e18 --seconds 0", 4, "no proved pattern"),
        ("nim 1000000000000000001", 2, "the limit is 1e18"),
        ("nim -3", 2, "whole number"),
        ("nim 3 --limit 0", 2, "expected 1 to"),
    ] {
        let output = run(args);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(status), 0), "{args}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{args}");
    }
}
