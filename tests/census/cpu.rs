//! The `cpu` back end against the direct enumeration.

use std::slice::from_ref;

use rayon::prelude::*;
use saltus::internal::engine::{Class, Crew, Goal, Monitor, SimdLevel, direct, thread_pool};
use saltus::{Backend, Census, Game};

use crate::support::{advance, assert_direct, compute, csv, games, random_games};

/// The classes of `games` at `heaps`, which must be the same at every SIMD level.
fn at_every_level(games: &[Game], heaps: usize) -> Vec<Class> {
    let mut all = SimdLevel::all().into_iter().map(|level| level.force(|| compute(&mut Crew::cpu(), games, heaps)));
    let best = all.next().unwrap();
    assert!(all.all(|classes| classes == best), "the levels disagree");
    best
}

#[test]
fn every_three_digit_code() {
    assert_direct(&at_every_level(&Game::hexadecimal(3).unwrap(), 200));
}

#[test]
fn random_codes() {
    assert_direct(&at_every_level(&random_games(1, 150, 6), 330));
    assert_direct(&at_every_level(&random_games(2, 30, 30), 260));
    assert_direct(&at_every_level(&random_games(3, 30, 64), 260));
}

/// The tables leave out what the last heap cannot need, and are rebuilt on each call.
#[test]
fn every_stop_and_restart() {
    let all = random_games(4, 25, 8);
    let whole = compute(&mut Crew::cpu(), &all, 150);
    assert_direct(&whole);
    let mut classes = vec![Class::new(all.clone())];
    for heaps in 0..=150 {
        classes = advance(&mut Crew::cpu(), classes, heaps);
        assert_eq!(classes, compute(&mut Crew::cpu(), &all, heaps), "{heaps}");
    }
    assert_eq!(classes, whole);
}

/// Kept tables, with room for all, for some and for none.
#[test]
fn tables_serve_from_stage_to_stage() {
    let all = random_games(5, 25, 30);
    let (whole, mut steps) = (compute(&mut Crew::cpu(), &all, 900), Vec::new());
    for memory in [u64::MAX, 1 << 20, 0] {
        let (mut crew, mut classes, monitor) = (Crew::cpu(), vec![Class::new(all.clone())], Monitor::default());
        for stage in (0..=900).step_by(60) {
            crew.advance(&mut classes, Goal { stage, last: 900 }, memory, &monitor).unwrap();
        }
        assert_eq!(classes, whole, "{memory}");
        steps.push(monitor.counts().steps);
    }
    assert!(steps[0] < steps[1] && steps[1] < steps[2], "{steps:?}");
}

/// Too deep to enumerate whole. The drops, where a low value has no witness at all, are the hard heaps.
#[test]
fn deep_values_obey_the_mex_rule() {
    let all = games("0.01b 0.1e9 0.3c8 0.395 0.568 0.768 0.7d4 0.7f8 0.83c 0.b6 0.76c 0.bf9 4.18 8.03 c.5");
    at_every_level(&all, 5000).par_iter().for_each(|class| {
        let g = class.values.to_vec();
        let drops = (2500..=5000).rev().filter(|&heap| g[heap] < g[heap - 1] / 4 * 3).take(15);
        for heap in drops.chain((2500..=5000).step_by(125)) {
            assert_eq!(g[heap], direct::next(&class.games[0], &g[..heap]), "{:?} at {heap}", class.games);
        }
    });
}

/// Past heap 16,384 threads share a class. `0.205200c` needs pairs in every group, and `0.94` many whole searches.
#[test]
fn threads_that_share_a_class_change_no_value() {
    for game in games("0.205200c 0.94 4.18") {
        let on = |threads| thread_pool(threads).unwrap().install(|| compute(&mut Crew::cpu(), from_ref(&game), 18_000));
        let classes = on(1);
        assert!(on(5) == classes, "{game}");
        let g = classes[0].values.to_vec();
        for heap in 17_998..=18_000 {
            assert_eq!(g[heap], direct::next(&game, &g[..heap]), "{game} at {heap}");
        }
    }
}

/// Past heap 4,096, members that differ only in taking whole heaps are computed once, and the others apart.
#[test]
fn two_heap_classes_equal_their_members_alone() {
    let all = Game::hexadecimal(2).unwrap().into_iter().filter(|game| (1..=2).all(|take| game.digit(take) < 8));
    let classes = advance(&mut Crew::cpu(), compute(&mut Crew::cpu(), &Vec::from_iter(all), 10), 4500);
    assert!(classes.iter().any(|class| class.games.len() > 3));
    assert_direct(&classes);
}

#[test]
fn values_pass_sixteen_bits() {
    let all = games("0.7d4");
    let g = compute(&mut Crew::cpu(), &all, 67_500)[0].values.to_vec();
    let first = g.iter().position(|&value| value > 0xffff).unwrap();
    for heap in [first, 67_500] {
        assert_eq!(g[heap], direct::next(&all[0], &g[..heap]), "{heap}");
    }
}

#[test]
fn the_csv_is_the_same_for_each_back_end_thread_count_and_allowance() {
    let all = [Game::hexadecimal(2).unwrap(), games("nim lasker grundy 0.[8] 4.9 0.3de 0.1e9")].concat();
    let census = Census::new(all).heaps(400);
    let expected = csv(&census.clone().backend(Backend::Direct).run().unwrap());
    for threads in [1, 2, 7] {
        assert_eq!(csv(&census.clone().threads(threads).run().unwrap()), expected);
    }
    let deep = Census::new(games("0.7f 0.568 0.7d4")).heaps(6000).threads(3);
    assert_eq!(csv(&deep.clone().memory(3 << 20).run().unwrap()), csv(&deep.run().unwrap()));
}

#[test]
fn retiring_changes_no_value() {
    let census = Census::new(Game::hexadecimal(3).unwrap());
    let (proved, computed) = (census.run().unwrap(), census.prove(None).run().unwrap());
    for (ours, theirs) in proved.rows().iter().zip(computed.rows()) {
        assert!(proved.values(&ours.game).is_some());
        assert_eq!(proved.values(&ours.game), computed.values(&ours.game), "{}", ours.game);
        assert_eq!(
            (ours.max_value, ours.max_heap, &ours.same_as),
            (theirs.max_value, theirs.max_heap, &theirs.same_as)
        );
    }
}

#[test]
fn a_proved_class_is_not_computed_further() {
    // Its tables at this depth would not fit any machine.
    let all = games("0.3f");
    let outcome = Census::new(all.clone()).heaps(6_000_000).memory(64 << 20).run().unwrap();
    assert_eq!(outcome.values(&all[0]).unwrap().get(6_000_000), Some(3_000_000));
}
