use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;

use super::*;
use crate::game::Rules;
use crate::{Game, Values, engine};

fn computed(game: &Game, heaps: usize) -> Values {
    let mut values = Values::default();
    engine::extend(game, &mut values, heaps, &|_| true).unwrap();
    values
}

fn decided(game: &Game, window: usize) -> Option<Decision> {
    discover(game, &Guess::of(&computed(game, window))?)
}

fn chained(code: &str) -> (Game, Chained) {
    let game = code.parse().unwrap();
    let Some(Decision::Chained(chained)) = decided(&game, 1600) else { panic!("{code} is not chained") };
    (game, chained)
}

fn assert_agrees(game: &Game, chain: &Chain, heaps: usize) {
    let values = computed(game, heaps);
    let wrong = (0..).zip(values.iter()).find(|&(heap, value)| chain.value(heap) != Some(value.into()));
    assert_eq!(wrong, None, "{game}");
}

#[test]
fn followed_chains_give_the_computed_values() {
    for code in ["c.0", "0.7f", "c.1", "0.b33b", "0.127a", "0.135c", "0.2c04", "0.7b0d", "0.410b", "0.070c", "0.1e9"] {
        let game = code.parse().unwrap();
        assert_agrees(&game, decided(&game, 1600).unwrap_or_else(|| panic!("{code}")).chain(), 20_000);
    }
}

#[test]
fn so_they_do_on_random_codes_and_a_short_window() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut ends = 0;
    let mut unending = BTreeSet::new();
    for _ in 0..300 {
        // Mostly digits that leave one heap, as few other codes have a chain.
        let digits = (0..rng.usize(2..6)).map(|_| format!("{:x}", rng.u8(..16) | if rng.u8(..4) > 0 { 2 } else { 0 }));
        let digits = String::from_iter(digits);
        let game: Game = format!("0.{}{digits}", if rng.bool() { "b" } else { "1" }).parse().unwrap();
        let Some(decision) = decided(&game, 400) else { continue };
        assert_agrees(&game, decision.chain(), 3000);
        if let Decision::Periodic(proved) = &decision {
            ends += 1;
            let least = crate::pattern::detect(&computed(&game, 3000), usize::MAX);
            assert!(proved.pattern().preperiod > 1000 || least == Some(proved.pattern()), "{game}");
        } else {
            unending.insert(Vec::from_iter(decision.chain().exceptions()));
        }
    }
    assert!(ends >= 20 && unending.len() >= 3, "{ends} {}", unending.len());
}

#[test]
fn only_a_lasting_twist_rules_out_a_period() {
    for (code, is_aperiodic, has_ended) in [
        ("c.0", true, false),
        ("0.7f", true, false),
        ("0.700b", true, true),
        ("c.1", false, false),
        ("0.bf9", false, false),
    ] {
        let (_, chained) = chained(code);
        assert_eq!((chained.is_aperiodic(), chained.has_ended()), (is_aperiodic, has_ended), "{code}");
    }
}

#[test]
fn a_chain_that_ends_leaves_its_least_pattern() {
    let game = "0.13b8".parse().unwrap();
    let Some(Decision::Periodic(proved)) = decided(&game, 300) else { panic!() };
    assert_eq!(proved.pattern().to_string(), "7/4/691");
    assert_eq!(proved.value(691 + 7 * 10u64.pow(17)), proved.value(691).map(|value| value + 4 * 10u64.pow(17)));
}

#[test]
fn partitions_and_peaks_are_those_of_the_enumeration() {
    let mut rng = fastrand::Rng::with_seed(2);
    for code in ["0.b33b", "c.0", "0.135c"] {
        let (_, chained) = chained(code);
        let chain = chained.chain();
        let value = |heap: u64| chain.value(heap).unwrap();
        for _ in 0..200 {
            let total = rng.u64(..140);
            let count = rng.usize(1..4);
            let target = rng.u64(..=value(total) + 3);
            let triples = (0..=total / 3).flat_map(|a| (a..=(total - a) / 2).map(move |b| [a, b, total - a - b]));
            let expected: BTreeSet<Vec<u64>> = triples
                .filter(|parts| parts.iter().fold(0, |sum, &part| sum ^ value(part)) == target)
                .map(|parts| Vec::from_iter(parts.into_iter().filter(|&part| part > 0)))
                .filter(|parts| parts.len() == count)
                .collect();
            let mut found = BTreeSet::new();
            let _ = chain.partitions(total, count, target, &mut |parts| {
                found.insert(parts.to_vec());
                Continue(())
            });
            assert_eq!(found, expected, "{code}: {total} into {count} with {target}");
            assert_eq!(
                Some(chain.peak(total)),
                (0..=total).rev().map(|heap| (value(heap), heap)).max_by_key(|at| at.0)
            );
        }
    }
}

/// The chain theorem says nothing of where links fall, so it must hold of a game that hides far values at random.
#[test]
fn the_form_holds_wherever_the_links_fall() {
    let mut rng = fastrand::Rng::with_seed(3);
    for code in ["c.0", "0.7f", "c.1", "0.127a", "0.135a", "0.bf9"].repeat(8) {
        let (game, chained) = chained(code);
        let moves = Moves::of(&game).unwrap();
        let Evidence { form, values } = chained.evidence();
        let Setting { plain, blocks, mut twist, group, horizon, .. } = Setting::new(&moves, form, values).unwrap();
        let mut g = Vec::from_iter(values.iter().map(|&value| value as i64));
        let mut links = 0;
        for heap in g.len() as i64..150 {
            let value_of = |parts: Vec<u64>| parts.iter().fold(0, |sum, &part| sum ^ g[part as usize]);
            let options = BTreeSet::from_iter(Rules::of(&game).options(heap as u64).map(value_of));
            let is_repeated = |value| (1..heap).any(|other| g[other as usize] == value && moves.repeats(heap - other));
            let may_hide = |value: i64| value > 0 && blocks.last_owner(twist.apply(value)) < heap - horizon;
            let mut is_missed = |&value: &i64| {
                !options.contains(&value) || (may_hide(value) && !is_repeated(value) && rng.u8(..4) == 0)
            };
            let value = (0..).find(&mut is_missed).unwrap();
            if value >> twist.0.len() > 0 {
                twist.0.push(group.twist_of_new_bit(plain.at(heap) - value));
            }
            let untwisted = twist.apply(value);
            if untwisted != plain.at(heap) {
                links += 1;
                let lacks_it = |owner: i64| owner < 1 || (owner < heap && twist.apply(g[owner as usize]) != untwisted);
                assert!(blocks.owners(untwisted).any(lacks_it), "{code} at {heap}: {g:?}");
                assert!(!form.steady.contains(&(blocks.residue(heap) as u64)), "{code} at {heap}: {g:?}");
            }
            g.push(value);
        }
        assert!(links >= 2, "{code}");
    }
}

#[test]
fn false_forms_are_refused() {
    let (game, chained) = chained("c.0");
    let moves = Moves::of(&game).unwrap();
    let is_unmet = |moves: &Moves, change: &dyn Fn(&mut Form)| {
        let mut evidence = chained.evidence().clone();
        change(&mut evidence.form);
        Proof::by_states(moves, evidence).is_err()
    };
    assert!(!is_unmet(&moves, &|_| {}));
    for (residue, change) in (0..8).flat_map(|residue| [-4, -1, 1, 4].map(|change| (residue, change))) {
        assert!(is_unmet(&moves, &|form| form.constants[residue] += change), "{residue} {change}");
    }
    assert!(is_unmet(&moves, &|form| form.steady = vec![0, 1, 2, 4, 6]));
    assert!(is_unmet(&moves, &|form| form.twists[3] = 0));
    assert!(is_unmet(&Moves::of(&"c.002".parse().unwrap()).unwrap(), &|_| {}));
}

#[test]
fn a_form_that_the_window_keeps_and_the_game_loses_is_not_proved() {
    // The first changes its phase at heap 2,954, and the others have exceptions that take no pending value.
    for code in ["0.7f8", "0.3c8", "0.358c", "0.f6"] {
        assert!(decided(&code.parse().unwrap(), 1600).is_none(), "{code}");
    }
}

#[test]
fn other_kinds_of_game_are_declined_by_name() {
    for code in ["0.77", "0.bf9[1]", "grundy", "S(1,100)", "0.g"] {
        let game: Game = code.parse().unwrap();
        assert!(Moves::of(&game).unwrap_err().contains(&game.to_string()), "{code}");
    }
}
