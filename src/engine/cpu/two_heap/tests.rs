//! Each method against the direct enumeration.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fastrand::Rng;

use super::*;
use crate::engine::direct;

/// Short codes, long codes with few moves, and now and then Grundy's game.
fn random_game(rng: &mut Rng) -> Game {
    let (len, moves) = [(3, 3), (3, 3), (5, 4), (12, 5), (64, 4)][rng.usize(0..5)];
    let mut digits = vec![b'0'; len];
    (0..moves).for_each(|_| digits[rng.usize(0..len)] = rng.u8(b'0'..b'8'));
    let code = format!("{}.{}", [0, 0, 0, 4][rng.usize(0..4)], String::from_utf8(digits).unwrap());
    if rng.usize(0..20) == 0 { "grundy" } else { &code }.parse().unwrap()
}

/// Mostly a bad one.
fn random_mask(rng: &mut Rng, moves: &Takes) -> Mask {
    let k = moves.splits.first().map_or(0, |k| k % 2);
    let parity = (rng.bool() && moves.splits.iter().all(|split| split % 2 == k)).then_some(k as u8);
    Mask { bits: [0, 1, u32::MAX, rng.u32(..), rng.u32(..)][rng.usize(0..5)], parity }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    crate::engine::thread_pool(threads).unwrap()
}

/// Extends the first `known` values of `expected` and compares.
fn check(game: &Game, simd: SimdLevel, method: Option<PhaseMethod>, expected: &[u32], known: usize) {
    let mut values: Values = expected[..known].iter().copied().collect();
    extend_by(&Takes::of(game, simd).unwrap(), method, &mut values, expected.len() - 1, &|_| true).unwrap();
    assert_eq!(values.len(), expected.len());
    let wrong = values.iter().zip(expected).position(|(value, expected)| value != *expected);
    assert_eq!(wrong, None, "{game} by {method:?} on {simd:?} from {known}");
}

fn check_every_method(rng: &mut Rng, game: &Game, expected: &[u32], known: usize) {
    let moves = Takes::of(game, SimdLevel::current()).unwrap();
    let good = best_mask(ValueCounts::of(expected).by_value(), &moves.splits).0;
    let bad = random_mask(rng, &moves);
    let masked = [good, bad].map(|mask| [PhaseMethod::Sparse(mask), PhaseMethod::Dense(Some(mask))]);
    for method in masked.into_iter().flatten().map(Some).chain([None, Some(PhaseMethod::Dense(None))]) {
        for simd in SimdLevel::all() {
            check(game, simd, method, expected, known);
        }
    }
}

#[test]
fn random_codes_by_every_method() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..70 {
        let game = random_game(&mut rng);
        let expected = direct::values(&game, rng.usize(0..1200));
        let known = if rng.bool() { 0 } else { rng.usize(0..=expected.len()) };
        check_every_method(&mut rng, &game, &expected, known);
    }
}

/// Deep enough for the sieve, the threads, a moving window of planes and values past 255.
#[test]
fn deep_games_on_one_and_three_threads() {
    let mut rng = Rng::with_seed(2);
    let named = ["0.6", "0.004", "0.106", "0.76", "0.764", "grundy"].map(|code| code.parse().unwrap());
    for game in named.into_iter().chain((0..3).map(|_| random_game(&mut rng)).collect::<Vec<_>>()) {
        let expected = direct::values(&game, 9000);
        pool(1).install(|| check(&game, SimdLevel::current(), None, &expected, 0));
        pool(3).install(|| check_every_method(&mut rng, &game, &expected, 8700));
    }
}

/// The recurrence is defined after any values, and made-up ones reach the wide cells at once.
#[test]
fn values_past_255_and_65535() {
    let mut rng = Rng::with_seed(3);
    for top in [255, 256, 4095, 65_535, 70_000] {
        let game = ["0.6", "4.07", "grundy"][rng.usize(0..3)].parse().unwrap();
        let mut g: Vec<u32> =
            (0..4200).map(|_| if rng.u8(..) < 40 { rng.u32(0..=top) } else { rng.u32(0..99) }).collect();
        g[7] = top;
        (0..40).for_each(|_| g.push(direct::next(&game, &g)));
        check_every_method(&mut rng, &game, &g, 4200);
    }
}

#[test]
fn a_value_that_needs_wider_cells_is_kept() {
    for bound in [256, 65_536] {
        // Zeros, then every value below the bound: the next heap has them all as options.
        let mut g: Vec<u32> = std::iter::repeat_n(0, bound as usize + 9).chain(0..bound).collect();
        let game = "4.0".parse().unwrap();
        let known = g.len();
        (0..2).for_each(|_| g.push(direct::next(&game, &g)));
        assert_eq!(g[known], bound);
        for simd in SimdLevel::all() {
            check(&game, simd, Some(PhaseMethod::Dense(None)), &g, known);
            check(&game, simd, Some(PhaseMethod::Sparse(Mask { bits: 0, parity: None })), &g[..=known], known);
        }
    }
}

#[test]
fn grundys_game_never_splits_evenly() {
    // Only the even split of the next heap has the value 0, and its part is rare.
    let mut g = [vec![0], vec![1; 2499], vec![3], vec![2; 2499]].concat();
    let game = "grundy".parse().unwrap();
    let mask = Mask { bits: 3, parity: None };
    g.push(direct::next(&game, &g));
    assert_eq!(g[5000], 0);
    for method in [PhaseMethod::Sparse(mask), PhaseMethod::Dense(Some(mask)), PhaseMethod::Dense(None)] {
        SimdLevel::all().into_iter().for_each(|simd| check(&game, simd, Some(method), &g, 5000));
    }
}

#[test]
fn stopping_leaves_an_exact_prefix() {
    for code in ["0.16", "0.004", "0.33"] {
        let game = code.parse().unwrap();
        let expected = direct::values(&game, 5000);
        let mut values = Values::default();
        let mut calls = 0;
        while values.len() <= 5000 {
            let told = AtomicUsize::new(0);
            let stop = |heap| {
                told.store(heap, Relaxed);
                false
            };
            extend(&game, &mut values, 5000, &stop).unwrap();
            assert_eq!(values.to_vec(), expected[..=told.into_inner()]);
            calls += 1;
        }
        assert!(calls > 5);
    }
}

/// Long enough for every window to move. The dense method, which slices no window, is the reference.
#[test]
fn sparse_games_far_past_their_rare_heaps() {
    for (code, heaps) in [("0.16", 60_000), ("0.104", 40_000), ("0.354", 40_000), ("0.6", 70_000), ("0.744", 40_000)] {
        let game = code.parse().unwrap();
        let moves = Takes::of_splitting(&game).unwrap();
        let mut expected = Values::default();
        extend_by(&moves, Some(PhaseMethod::Dense(None)), &mut expected, heaps, &|_| true).unwrap();
        for simd in SimdLevel::all() {
            pool(2).install(|| check(&game, simd, None, &expected.to_vec(), 0));
        }
    }
}

#[test]
fn games_share_a_busy_pool() {
    use rayon::prelude::*;
    let run = |game: &Game| {
        let mut values = Values::default();
        extend(game, &mut values, 20_000, &|_| true).unwrap();
        values
    };
    let games = ["0.6", "0.04", "0.16", "0.007", "0.14", "0.77"].map(|code| code.parse().unwrap());
    let together: Vec<Values> = pool(2).install(|| games.par_iter().map(run).collect());
    assert!(together == pool(1).install(|| games.each_ref().map(run)));
}

#[test]
fn depth_is_the_largest_least_witness() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..60 {
        let game = random_game(&mut rng);
        let g = direct::values(&game, rng.usize(0..1500));
        let moves = Takes::of(&game, SimdLevel::current()).unwrap();
        let counts = ValueCounts::of(&g);
        let mask =
            if rng.bool() { best_mask(counts.by_value(), &moves.splits).0 } else { random_mask(&mut rng, &moves) };
        let deepest = |heap: usize| {
            let mut least = vec![usize::MAX; counts.bound()];
            moves.unsplit(&g, heap).for_each(|value| least[value] = 0);
            for rest in moves.splits.iter().filter_map(|&k| heap.checked_sub(k)) {
                for a in 1..moves.parts_end(rest) {
                    let least = &mut least[(g[a] ^ g[rest - a]) as usize];
                    *least = a.min(*least);
                }
            }
            (0..g[heap] as usize).filter(|&value| mask.is_rare(heap, value)).map(|value| least[value]).max()
        };
        let expected = (!moves.splits.is_empty()).then(|| (0..g.len()).filter_map(deepest).max().unwrap_or(0));
        for simd in SimdLevel::all() {
            let found = simd.force(|| depth(&game, &g.iter().copied().collect(), mask, &|_| true));
            assert_eq!(found.unwrap(), expected, "{game} {mask} {simd:?}");
        }
    }
}

#[test]
#[ignore = "takes minutes"]
fn every_three_digit_code_to_60_000() {
    for game in Game::octal(3).unwrap() {
        check(&game, SimdLevel::current(), None, &direct::values(&game, 60_000), 0);
    }
}
