//! The kernels' values against the direct enumeration, and at depth against the CPU.

use std::time::Duration;

use saltus::internal::engine::gpu::{Adapter, Gpu, Tuning, check_kernels};
use saltus::internal::engine::{Class, Crew, Goal, Monitor, Worker};
use saltus::{Census, Game};

use crate::support::{advance, assert_direct, compute, games, random_games};
use crate::{alone, open, tuned};

/// The paths that otherwise only great depth takes: several banks, sliced rows and searches, rows in several bitsets,
/// open words beyond the slots, and steps that are divided among submits. It also turns every check off.
fn small() -> Tuning {
    Tuning {
        block: 100,
        row_threads: 16,
        pairs: 64,
        bitset: 4,
        parts: 128,
        batches: 2,
        look_parts: 4,
        bounds_checks: 0,
        division_checks: 0,
        slots: 2,
        bank_bytes: 48 << 10,
        worst_dispatch: Duration::from_millis(10),
        ..Tuning::HARDWARE
    }
}

pub fn each_kernel_equals_its_twin(adapter: &Adapter) {
    let mut classes = compute(&mut Crew::cpu(), &games("0.7f 0.1d9 0.7d4 0.77 0.004 c.5 0.205200c"), 200);
    classes.push(Class::new(games("0.38 0.39 0.3f")));
    for tuning in [Tuning::of(adapter), small()] {
        check_kernels(&mut tuned(adapter, tuning), &classes, 3).unwrap();
    }
    // No game has such a value at heap 1, so the table has no room for its pairs, and the search must miss triples.
    classes[0] = Class { games: games("0.8"), values: (0..=200).map(|heap| 200 * u32::from(heap == 1)).collect() };
    let fault = check_kernels(&mut open(adapter), &classes[..1], 1).unwrap_err().to_string();
    assert!(fault.contains("the kernel close differs"), "{fault}");
}

pub fn every_three_digit_code(adapter: &Adapter) {
    assert_direct(&compute(&mut alone(open(adapter)), &Game::hexadecimal(3).unwrap(), 48));
}

pub fn random_codes(adapter: &Adapter) {
    let crew = &mut alone(open(adapter));
    assert_direct(&compute(crew, &random_games(11, 10, 6), 330));
    assert_direct(&compute(crew, &random_games(12, 8, 64), 250));
    for heaps in 0..4 {
        assert_direct(&compute(crew, &games("0.0 0.1 0.f c.f 4.0"), heaps));
    }
}

pub fn without_subgroups(adapter: &Adapter) {
    let crew = &mut alone(tuned(adapter, Tuning { subgroups: 0, ..Tuning::HARDWARE }));
    assert_direct(&compute(crew, &random_games(14, 8, 6), 400));
}

pub fn small_pieces_and_small_bindings(adapter: &Adapter) {
    let crew = &mut alone(tuned(adapter, small()));
    assert_direct(&compute(crew, &random_games(15, 4, 8), 300));
    // One of these takes three banks.
    let all = games("0.7d4 0.568 4.18 0.004");
    assert_eq!(compute(crew, &all, 1500), compute(&mut Crew::cpu(), &all, 1500));
}

pub fn deep_runs_equal_the_cpu(adapter: &Adapter) {
    let crew = &mut alone(open(adapter));
    let all = games("0.395 0.7f 0.bf9 0.222 0.f6");
    assert_eq!(compute(crew, &all, 2200), compute(&mut Crew::cpu(), &all, 2200));
    let start = compute(&mut Crew::cpu(), &games("0.004"), 40_000);
    assert_eq!(advance(crew, start.clone(), 40_300), advance(&mut Crew::cpu(), start, 40_300));
}

pub fn values_pass_sixteen_bits(adapter: &Adapter) {
    // Its values climb at nearly twice the heap, so it gets there soonest.
    let mut classes = compute(&mut Crew::cpu(), &games("c.ff"), 36_000);
    let first = classes[0].values.iter().position(|value| value > 0xffff).unwrap();
    let expected: Vec<u32> = classes[0].values.iter().take(first + 100).collect();
    classes[0].values = expected[..first - 20].iter().copied().collect();
    assert!(advance(&mut alone(open(adapter)), classes, first + 99)[0].values.to_vec() == expected);
}

pub fn a_class_that_outgrows_its_bitset_gets_a_larger_one(adapter: &Adapter) {
    // Its first 1,000 values earn it room for 256.
    let start = compute(&mut Crew::cpu(), &games("0.007"), 1000);
    let classes = advance(&mut alone(open(adapter)), start.clone(), 9400);
    assert!(start[0].values.iter().all(|value| value < 64) && classes[0].values.iter().any(|value| value > 256));
    assert_eq!(classes, advance(&mut Crew::cpu(), start, 9400));
}

/// Runs one class by the worker's own interface, and asserts that the loop cap was met on the way.
fn meet_cap(mut gpu: Gpu, class: Class, heaps: usize) -> Class {
    let before = gpu.tuning();
    let mut waiting = vec![class];
    while !waiting.first().is_some_and(|class| class.reaches(heaps)) {
        waiting.drain(..).for_each(|class| gpu.open(class, Goal::only(heaps), u64::MAX).unwrap());
        waiting = gpu.advance(&Monitor::default()).unwrap();
    }
    assert_ne!(gpu.tuning(), before, "the run was too short to meet the loop cap");
    waiting.remove(0)
}

pub fn a_long_mex_meets_the_loop_cap(adapter: &Adapter) {
    // Each has G(n) = n, and none has all of another's moves, so every one is checked at every heap.
    let mut rng = fastrand::Rng::with_seed(13);
    let mut code = || format!("0.fff{}", (0..61).map(|_| rng.digit(16)).collect::<String>());
    let all = games(&(0..30).map(|_| code()).collect::<Vec<_>>().join(" "));
    assert_direct(&[meet_cap(open(adapter), Class::new(all), 220)]);
}

pub fn a_long_row_meets_the_loop_cap(adapter: &Adapter) {
    let heaps = 2_200_000;
    let all = games("kayles");
    let outcome = Census::new(all.clone()).heaps(heaps).run().unwrap();
    let expected = outcome.values(&all[0]).unwrap();
    let start = Class { games: all.clone(), values: expected.iter().take(heaps - 1).collect() };
    let gpu = tuned(adapter, Tuning { block: 2, row_threads: 16, pairs: 1 << 21, ..Tuning::of(adapter) });
    assert!(meet_cap(gpu, start, heaps).values == *expected);
}
