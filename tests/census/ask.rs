//! The public questions, asked as a program outside the crate asks them.

use std::ops::ControlFlow;

use saltus::ask::{self, unwatched, *};
use saltus::internal::engine::direct;
use saltus::{Census, Error, Game, Pattern};

use crate::support::{Folder, games};

fn game(code: &str) -> Game {
    code.parse().unwrap()
}

#[test]
fn values_are_computed_or_read_off_a_proof_or_undecided() {
    for code in ["0.6", "0.28", "0.2048"] {
        let sequence = ask::values(&ValuesRequest::new(game(code), 700), unwatched).unwrap();
        assert!(sequence.values_from(0).take(701).eq(direct::values(&game(code), 700).into_iter().map(u64::from)));
    }
    let officers = ask::values(&ValuesRequest::new(game("0.6"), 100), unwatched).unwrap();
    assert!(officers.value(101).is_none() && officers.histogram(0..=101).is_err());
    let mut endless = ValuesRequest::new(game("0.6"), MAX_HEAP);
    endless.time = Some(Default::default());
    assert!(matches!(ask::values(&endless, unwatched), Err(Error::Undecided(_))));
    endless.time = None;
    assert!(matches!(ask::values(&endless, |_| ControlFlow::Break(())), Err(Error::Cancelled)));
    endless.heaps += 1;
    assert!(matches!(ask::values(&endless, unwatched), Err(Error::Input(_))));
}

#[test]
fn a_solution_has_its_moves() {
    let solution = ask::solve(&SolveRequest::new(game("nim"), [4, 7, 10]), unwatched).unwrap();
    let moves = Vec::from_iter(solution.moves.iter().map(|found| (found.heap, found.take, &found.to[..])));
    assert_eq!((solution.value, moves), (9, vec![(2, 7, &[3][..])]));
}

#[test]
fn a_proof_gives_a_certificate_that_survives_its_json() {
    let proof = ask::prove(&ProveRequest::new(game("0.205200c")), unwatched).unwrap();
    assert_eq!(proof.theorem(), Some("automaton"));
    assert_eq!(proof.automaton().unwrap().value(40_000_019), Some(6));
    let json = serde_json::to_string(&proof.certificate().unwrap()).unwrap();
    let check = |json: &str| ask::check(&CheckRequest::new(json.parse()?), unwatched);
    assert!(matches!(check(&json), Ok(Checked::True(_))));
    assert!(matches!(check(&json.replace("0.205200c", "0.f6")), Ok(Checked::False(_))));
    assert!(matches!(check(&json[..100]), Err(Error::Input(_))));
}

#[test]
fn only_a_given_pattern_is_called_refuted() {
    let mut request = ProveRequest::new(game("0.f6"));
    request.heaps = 600;
    assert!(ask::prove(&request, unwatched).unwrap().refutation().is_none());
    request.pattern = Some(Pattern { period: 43, saltus: 32, preperiod: 604 });
    let proof = ask::prove(&request, unwatched).unwrap();
    assert_eq!((proof.theorem(), proof.refutation().map(|at| at.heap)), (None, Some(1929)));
    assert!(proof.to_string().starts_with("refuted 43/32/604 for 0.f6"));
}

#[test]
fn stats_keep_the_order_of_the_games_and_report_both_passes() {
    let mut passes = [false; 2];
    let rows = ask::stats(&StatsRequest::new([game("0.77"), game("0.07")]), |progress: saltus::Progress| {
        passes[usize::from(progress.second_pass)] = true;
        ControlFlow::Continue(())
    });
    let periods = Vec::from_iter(rows.unwrap().iter().map(|row| row.pattern.unwrap().period));
    assert_eq!((periods, passes), (vec![12, 34], [true; 2]));
}

/// The codes of four digits are searched in several batches.
#[test]
fn find_keeps_within_its_memory_and_names_one_need() {
    let wanted = direct::values(&game("0.f3b7"), 30).into_iter().map(u64::from);
    let matches = ask::find(&FindRequest::new(wanted), unwatched).unwrap();
    assert!(matches.list.iter().any(|found| found.game == game("0.f3b7") && found.shift == 0));
    let line = "find 0,1,1,2,0,3,1,1,0,3 --digits 5 --memory";
    let need = |allowed| {
        let message = Folder::new().fails(&format!("{line} {allowed}"), 2);
        message.split("needs about ").nth(1).unwrap().split(" of").next().unwrap().to_owned()
    };
    assert_eq!(need("1MiB"), need("50MiB"));
}

#[test]
fn a_game_gets_the_same_verdict_from_every_question() {
    let all = games("0.3c8 0.83c 0.2048 0.7b8 0.28 0.f6 0.6");
    let verdicts = |outcome: saltus::Outcome| {
        Vec::from_iter(outcome.rows().iter().map(|row| (row.class(), row.status(), row.pattern)))
    };
    for heaps in [1600, 8192] {
        let mut request = ClassifyRequest::new(all.clone());
        request.heaps = heaps;
        let classified = verdicts(ask::classify(&request, unwatched).unwrap());
        assert_eq!(verdicts(Census::new(all.clone()).heaps(heaps).automatic(true).run().unwrap()), classified);
        assert_eq!(classified[all.binary_search(&game("0.3c8")).unwrap()], ("automatic", "proved", None));
    }
}
