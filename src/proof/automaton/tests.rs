//! The lemmas and theorems of `docs/automaton-theorem.md`, each against brute force.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use fastrand::Rng;

use super::checker::Checker;
use super::meter::Meter;
use super::options::{ColumnOptions, Missing, Needs, SplitTerms};
use super::period::least_pattern;
use super::splits::{StateSplit, StateSplits};
use super::{Decision, Formula, Mistake, RegularWindow, decide, discover};
use crate::engine::direct;
use crate::game::Rules;
use crate::pattern::automaton::{Automaton, BlockSize, Known, State, StateId, learn};
use crate::pattern::detect;
use crate::{Budget, Game, Values};

fn meter() -> Meter<'static> {
    Meter::new(u64::MAX, &|| true)
}

fn random_game(rng: &mut Rng) -> Game {
    let digits: String = (0..rng.usize(1..5)).map(|_| rng.digit(16)).collect();
    format!("{}.{digits}", rng.choice(["0", "0", "4", "8", "c"]).unwrap()).parse().unwrap()
}

/// An automaton that gives these values, which need not be a game's.
fn fitted(block: BlockSize, values: &[u32]) -> Automaton {
    learn(&Known::of_values(block, values), usize::MAX).unwrap()
}

/// Values that climb along the blocks' diagonal, with a few or with many that do not. None exceeds twice its heap.
fn random_values(rng: &mut Rng, block: BlockSize, columns: u32) -> Vec<u32> {
    let noise = rng.choice([2, 10, 40]).unwrap();
    let value = |heap: u32| {
        if rng.u32(..noise) == 0 { rng.u32(..=2 * heap) } else { (heap * block.values / block.heaps).min(2 * heap) }
    };
    (0..columns * block.heaps).map(value).collect()
}

/// `δ(column, row)`.
fn state_of(automaton: &Automaton, column: u32, row: u32) -> Option<StateId> {
    (0..16).rev().try_fold(0, |state, bit| automaton.step(state, column >> bit & 1, row >> bit & 1))
}

/// `S(column, V)` for every `V`, by its definition.
fn splits_by_row(automaton: &Automaton, column: u32) -> BTreeMap<u32, BTreeSet<StateSplit>> {
    let blocks: Vec<_> = (0..=column).map(|x| automaton.column(x.into())).collect();
    let mut sets = BTreeMap::<u32, BTreeSet<StateSplit>>::new();
    for (x, y, carry) in (0..=column).flat_map(|x| (0..=x).flat_map(move |y| (0..4).map(move |carry| (x, y, carry)))) {
        let Some(z) = column.checked_sub(x + y + carry).filter(|&z| z <= y) else { continue };
        for (a, b) in blocks[x as usize].iter().flat_map(|a| blocks[y as usize].iter().map(move |b| (a, b))) {
            for c in &blocks[z as usize] {
                let mut parts = [a.0, b.0, c.0];
                parts.sort_unstable();
                sets.entry((a.1 ^ b.1 ^ c.1) as u32).or_default().insert(StateSplit { carry, parts });
            }
        }
    }
    sets
}

/// The nim-sums of `values` over the moves from `heap`.
fn options_of(game: &Game, values: &[u32], heap: usize) -> BTreeSet<u32> {
    let mut options = BTreeSet::new();
    for (parts, take) in
        (0..4).flat_map(|parts| Rules::of(game).takes(parts, heap as u64).map(move |take| (parts, take)))
    {
        let rest = heap - take as usize;
        for (a, b) in (0..=rest / 3).flat_map(|a| (a..=(rest - a) / 2).map(move |b| (a, b))) {
            if [a, b, rest - a - b].iter().filter(|&&part| part > 0).count() == parts {
                options.insert(values[a] ^ values[b] ^ values[rest - a - b]);
            }
        }
    }
    options
}

#[test]
fn stepping_gives_the_splits_and_they_give_the_options() {
    let mut rng = Rng::with_seed(1);
    let sizes = [(4, 1, 12), (4, 4, 12), (5, 8, 9), (6, 4, 9), (48, 32, 4), (80, 128, 3)];
    for (heaps, side, columns) in sizes.into_iter().cycle().take(48) {
        let game = random_game(&mut rng);
        let block = BlockSize { heaps, values: side };
        let values = random_values(&mut rng, block, columns);
        let automaton = fitted(block, &values);
        let meter = &mut meter();
        let mut options = ColumnOptions::new(Rules::of(&game), block).unwrap();
        let mut terms = SplitTerms::new(options.terms.pieces.cut(&automaton, meter).unwrap(), 0);
        let mut splits = StateSplits::new(automaton.states().iter().map(|state| state.next).collect(), 0);
        let column = rng.u32(..columns);
        let bits = block.bits(columns.into());
        let expected = splits_by_row(&automaton, column);
        let moves: Vec<_> = (0..heaps).map(|x| options_of(&game, &values, (column * heaps + x) as usize)).collect();
        for row in 0..1 << bits {
            let step = |set: Vec<u32>, bit: u32| splits.step(&set, column >> bit & 1, row >> bit & 1, meter).unwrap();
            let set = (0..bits).rev().fold(vec![StateSplits::FIRST], step);
            let found: BTreeSet<StateSplit> = set.iter().map(|&id| splits.get(id)).collect();
            assert_eq!(found, expected.get(&row).cloned().unwrap_or_default(), "Lemma 3");

            let terms = terms.of(&set, &splits, &mut options, meter).unwrap();
            let points = (0..heaps).flat_map(|x| (0..side).map(move |y| (x, y)));
            let absent: Vec<_> =
                points.clone().filter(|&(x, y)| !moves[x as usize].contains(&(row * side + y))).collect();
            // A short list of points takes other ways through the terms than a bitmap does.
            let mut sample: Vec<_> = points.filter(|_| rng.u32(..side) == 0).collect();
            let kept: Vec<_> = sample.iter().copied().filter(|point| absent.binary_search(point).is_ok()).collect();
            terms.iter().for_each(|&term| _ = options.terms.strike(&mut sample, term, meter).unwrap());
            assert_eq!(sample, kept, "Lemma 2 for {game}");
            let missing = match options.missing(Needs::Everything, terms, meter).unwrap() {
                Missing::Many(bitmap) => bitmap.points(),
                Missing::Few(points) => points,
            };
            assert_eq!(missing, absent, "Lemma 2 for {game}");
        }
    }
}

/// `automaton` with one point or one transition changed, unless that makes it no automaton.
fn mutated(rng: &mut Rng, automaton: &Automaton) -> Option<Automaton> {
    let block = automaton.block();
    let mut states = automaton.states().to_vec();
    let count = states.len() as StateId;
    let State { next, points } = &mut states[rng.usize(..count as usize)];
    let at = rng.usize(..=points.len());
    match rng.u8(..4) {
        0 => next[rng.usize(..4)] = Some(rng.u32(..count)).filter(|&to| to > 0),
        1 => points.get_mut(at)?.1 = rng.u32(..block.values),
        2 if at < points.len() => _ = points.remove(at),
        _ => points.insert(at, (rng.u32(..block.heaps), rng.u32(..block.values))),
    }
    Automaton::new(block, states).ok()
}

/// All the values that `automaton` gives `heap` in its first 1,024 rows.
fn given(automaton: &Automaton, heap: u32) -> Vec<u32> {
    let block = automaton.block();
    let mut blocks = vec![(0, 0)];
    for bit in (0..10).rev() {
        let longer = |(state, row): (StateId, u32)| {
            (0..2).filter_map(move |low| {
                Some((automaton.step(state, (heap / block.heaps) >> bit & 1, low)?, 2 * row + low))
            })
        };
        blocks = blocks.into_iter().flat_map(longer).collect();
    }
    let points =
        blocks.iter().flat_map(|&(state, row)| automaton.state(state).points.iter().map(move |point| (point, row)));
    points.filter(|(point, _)| point.0 == heap % block.heaps).map(|(point, row)| row * block.values + point.1).collect()
}

#[test]
fn the_checker_finds_the_first_wrong_heap() {
    const DEPTH: usize = 200;
    let mut rng = Rng::with_seed(2);
    let mut proved = 0;
    let mut past_window = 0;
    for _ in 0..250 {
        let game = random_game(&mut rng);
        let truth = direct::values(&game, DEPTH);
        let (heaps, values) = rng.choice([(4, 4), (4, 2), (6, 4), (8, 8), (12, 4), (5, 8), (16, 16)]).unwrap();
        let window = rng.usize(heaps as usize..100);
        let Some(fit) = learn(&Known::of_values(BlockSize { heaps, values }, &truth[..window]), 9) else { continue };
        for automaton in [mutated(&mut rng, &fit), mutated(&mut rng, &fit), Some(fit)].into_iter().flatten() {
            let wrong =
                (0..=DEPTH).find(|&heap| given(&automaton, heap as u32) != [truth[heap]]).map(|heap| heap as u128);
            match decide(&game, &automaton, Budget(20_000_000), &|| true).unwrap().unwrap() {
                Decision::Refuted(Mistake::At { heap, actual }) if heap <= DEPTH as u128 => {
                    assert_eq!((Some(heap), actual), (wrong, truth[heap as usize].into()), "{game} {automaton:?}");
                    past_window += usize::from(heap >= window as u128);
                }
                Decision::Refuted(Mistake::Within(heaps)) if wrong.is_some_and(|heap| heaps.contains(&heap)) => {}
                Decision::Periodic(_) | Decision::Automatic(_) => {
                    assert_eq!(wrong, None, "{game} {automaton:?}");
                    proved += 1;
                }
                Decision::Refuted(_) => assert_eq!(wrong, None, "{game} {automaton:?}"),
                Decision::Undecided(_) => {}
            }
        }
    }
    assert!(proved >= 20 && past_window >= 20, "{proved} {past_window}");
}

#[test]
fn a_column_is_computed_from_those_before_it() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..60 {
        let (game, (heaps, values)) =
            (random_game(&mut rng), rng.choice([(4, 4), (7, 2), (9, 16), (40, 32), (70, 32)]).unwrap());
        let block = BlockSize { heaps, values };
        let column = rng.usize(1..(200 / heaps as usize).min(12));
        let truth = direct::values(&game, (column + 1) * heaps as usize - 1);
        let (known, next) = truth.split_at(column * heaps as usize);
        let found = Checker::new(&game, block).unwrap().column(&fitted(block, known), column as u128, &mut meter());
        assert_eq!(found.unwrap(), Vec::from_iter(next.iter().map(|&value| u128::from(value))), "{game} {block:?}");
    }
}

#[test]
fn no_column_past_the_bound_has_a_new_pair_or_type() {
    for (code, heaps, values) in [("0.205200c", 40, 16), ("0.8", 12, 4), ("0.77", 96, 16), ("8.0", 16, 8)] {
        let game: Game = code.parse().unwrap();
        let mut truth = Values::default();
        crate::engine::extend(&game, &mut truth, 2000, &|_| true).unwrap();
        let automaton = fitted(BlockSize { heaps, values }, &truth.to_vec());
        let Ok(proof) = Checker::new(&game, automaton.block()).unwrap().check(&automaton, &mut meter()).unwrap() else {
            panic!("{code} has no automaton")
        };
        let bound = (proof.last_heap() / u128::from(heaps)) as u32;
        let (mut pairs, mut types, mut last_new) =
            (BTreeSet::new(), Vec::<(StateId, bool, BTreeSet<StateSplit>)>::new(), 0);
        for column in 0..=2 * bound + 8 {
            let sets = splits_by_row(&automaton, column);
            let before = pairs.len() + types.len();
            for (state, row) in automaton.column(column.into()) {
                assert_eq!(state_of(&automaton, column, row as u32), Some(state));
                pairs.extend(sets.get(&(row as u32)).into_iter().flatten().map(|&split| (state, split)));
                for option in 0..=row as u32 {
                    let below = option < row as u32;
                    let set = sets.get(&option).cloned().unwrap_or_default();
                    if !types.iter().any(|listed| (listed.0, listed.1) == (state, below) && listed.2.is_subset(&set)) {
                        types.push((state, below, set));
                    }
                }
            }
            last_new = if pairs.len() + types.len() > before { column } else { last_new };
        }
        assert_eq!(last_new, bound, "Lemma 4 for {code}");
    }
}

fn automaton_of(block: (u32, u32), value: impl Fn(u32) -> u32) -> Automaton {
    let values: Vec<u32> = (0..1 << 14).map(|heap| if heap == 0 { 0 } else { value(heap) }).collect();
    let automaton = fitted(BlockSize { heaps: block.0, values: block.1 }, &values);
    // The learner must have found the sequence that is meant.
    assert!(
        (1 << 20..).zip(automaton.values(1 << 20).take(3000)).all(|(heap, found)| found == Some(value(heap).into()))
    );
    automaton
}

#[test]
fn a_period_is_told_from_a_near_miss() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..40 {
        let period = rng.u32(1..7);
        let preperiod = rng.u32(1..20);
        let saltus = rng.u32(0..=period);
        let start: Vec<u32> = (0..preperiod + period).map(|heap| rng.u32(..=heap.min(3))).collect();
        let value = |heap: u32| {
            let laps = heap.saturating_sub(preperiod) / period;
            start[(heap - laps * period) as usize] + laps * saltus
        };
        let block = rng.choice([(1, 1), (3, 2), (4, 4), (period, 1)]).unwrap();
        let expected = detect(&(0..200).map(value).collect(), 50);
        assert_eq!(least_pattern(&automaton_of(block, value), &mut meter()).unwrap(), expected);
        let misses: [&dyn Fn(u32) -> u32; 3] = [
            &|heap| value(heap) + u32::from(heap.is_power_of_two()),
            &|heap| value(heap) + heap.count_ones() % 2,
            &|heap| if heap % 4 == 1 { u32::from(saltus == 0) * heap } else { value(heap) },
        ];
        let miss = rng.choice(misses).unwrap();
        assert_eq!(least_pattern(&automaton_of((4, 4), miss), &mut meter()).unwrap(), None);
    }
}

#[test]
fn formulas_are_those_that_made_the_sequence() {
    type Rule = fn(u32) -> u32;
    let summary = |block, value: Rule| Formula::of(&automaton_of(block, value)).map(|formula| formula.summary());
    let cases: [(_, Rule, _); 5] = [
        (
            (6, 4),
            |n| if n % 6 == 4 { 1 } else { n / 3 * 2 },
            "G(3k + r) = 2k + c(r) with c = (0, 0, 0), except G(6k + 4) = 1",
        ),
        (
            (4, 4),
            |n| {
                if n > 5 && (n - 5).is_multiple_of(3) && ((n - 5) / 3).is_power_of_two() {
                    (n - 5) / 3 * 2 + 1
                } else {
                    n
                }
            },
            "G(n) = n, except G(3·2^k + 5) = 2^(k+1) + 1 for k ≥ 0",
        ),
        (
            (4, 4),
            |n| if (3 * n + 1).is_power_of_two() { 0 } else { n },
            "G(n) = n, except G((2^(2k) - 1)/3) = 0 for k ≥ 0",
        ),
        (
            (10, 8),
            |n| if n % 5 == 2 && n > 7 { 4 * (n / 5) - (2 << (n / 5 - 1).trailing_zeros()) } else { n / 5 * 4 },
            "G(5k + r) = 4k + c(r) with c = (0, 0, *, 0, 0), except G(5k + 7) = 4k + 4 - 2^(m+1) for k ≥ 1, where \
             2^m exactly divides k; G(2) = 0; G(7) = 4",
        ),
        (
            (4, 4),
            |n| {
                if n == 9 {
                    2
                } else if n.is_power_of_two() {
                    n - 1
                } else {
                    n
                }
            },
            "G(n) = n, except G(2^k) = 2^k - 1 for k ≥ 0; G(9) = 2",
        ),
    ];
    for (block, value, expected) in cases {
        assert_eq!(summary(block, value).as_deref(), Some(expected));
    }
    assert_eq!(summary((4, 4), |n| n - u32::from(n.count_ones() == 2)), None);
    assert_eq!(summary((4, 4), |n| n - n.count_ones() % 2), None);
}

#[test]
fn peaks_and_partitions_are_those_of_the_values() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..150 {
        let (heaps, side) = rng.choice([(1, 1), (3, 2), (4, 8), (7, 4)]).unwrap();
        let block = BlockSize { heaps, values: side };
        let values = random_values(&mut rng, block, 56 / heaps);
        let automaton = fitted(block, &values);
        let total = rng.usize(..values.len());
        let (value, heap) = values[..=total].iter().copied().collect::<Values>().peak();
        assert_eq!(automaton.peak(total as u64), Some((value.into(), heap as u64)));

        let count = rng.usize(1..4);
        let target = rng.u32(..=values[total]);
        let triples =
            (0..=total).flat_map(|a| (a..=total).filter_map(move |b| Some([a, b, total.checked_sub(a + b)?])));
        let fitting = triples
            .filter(|parts| parts.is_sorted() && parts.iter().fold(0, |sum, &part| sum ^ values[part]) == target);
        let lists =
            fitting.map(|parts| Vec::from_iter(parts.into_iter().filter(|&part| part > 0).map(|part| part as u64)));
        let mut found = BTreeSet::new();
        let _ = automaton.partitions(total as u64, count, target.into(), &mut |parts| {
            found.insert(parts.to_vec());
            ControlFlow::Continue(())
        });
        assert_eq!(found, lists.filter(|parts| parts.len() == count).collect());
    }
}

#[test]
fn wrong_values_prove_nothing_and_a_search_can_be_stopped() {
    let game: Game = "0.83c".parse().unwrap();
    let identity = RegularWindow::of(&(0..2000).collect(), true).unwrap();
    let answer = discover(&game, &identity, 100_000_000, &|| true);
    assert!(matches!(answer, Ok(Decision::Refuted(Mistake::At { heap: 1, actual: 0 }))), "{answer:?}");
    let mut values = Values::default();
    crate::engine::extend(&game, &mut values, 4096, &|_| true).unwrap();
    let regular = RegularWindow::of(&values, true).unwrap();
    assert!(matches!(discover(&game, &regular, 100_000_000, &|| true), Ok(Decision::Automatic(_))));
    assert!(matches!(discover(&game, &regular, 1000, &|| true), Ok(Decision::Undecided(_))));
    assert!(matches!(discover(&game, &regular, 100_000_000, &|| false), Err(crate::Error::Cancelled)));
}

#[test]
fn a_second_value_far_above_is_the_first_mistake() {
    // Heap 1 also has a value in row 2^9, and heap 2 has the wrong one.
    let state = |next, points: &[(u32, u32)]| State { next, points: points.to_vec() };
    let mut states = vec![state([Some(0), Some(1), None, None], &[(0, 0), (1, 1), (2, 3), (3, 3)])];
    states.extend((2..11).map(|next| state([Some(next), None, None, None], &[])));
    states.push(state([None; 4], &[(1, 0)]));
    let automaton = Automaton::new(BlockSize { heaps: 4, values: 4 }, states).unwrap();
    let answer = decide(&"0.fff".parse().unwrap(), &automaton, Budget::default(), &|| true).unwrap();
    assert!(matches!(answer, Some(Decision::Refuted(Mistake::At { heap: 1, actual: 1 }))), "{answer:?}");
}
