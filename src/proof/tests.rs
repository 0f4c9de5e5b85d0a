//! Each lemma of `docs/proofs.md` against brute force. `tests/proofs.rs` tests the verdicts.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use fastrand::Rng;

use super::blocks::Blocks;
use super::splits::{Split, SplitFamily, SplitSet, Splits};
use super::table::BlockSums;
use super::theorem::Dimensions;
use super::types::{Catalogue, Types};
use super::{Break, Budget, Partitions, Pulse, Verdict, exact, prove};
use crate::engine::{self, direct};
use crate::game::Rules;
use crate::pattern::detect;
use crate::{Game, Pattern, Values};

const GO_ON: Pulse = &|| Ok(());

fn families() -> impl Iterator<Item = SplitFamily> {
    let sizes = [(1, 3), (3, 3), (5, 3), (7, 3), (1, 4), (3, 4), (1, 5), (1, 7)];
    sizes.into_iter().flat_map(|(modulus, parts)| [false, true].map(|tail| SplitFamily { modulus, parts, tail }))
}

/// `S(H, V)` by the recurrence.
fn split_set(splits: &Splits, block: u64, high: u64) -> SplitSet {
    let bits = (0..(block | high | 1).ilog2() + 1).rev();
    bits.fold(splits.origin(), |set, bit| splits.step(block >> bit >> 1, &set, block >> bit & 1, high >> bit & 1))
}

fn random_game(rng: &mut Rng, tail: bool) -> Game {
    let lead = ["0", "0", "0", "4", "8", "c"][rng.usize(..6)];
    let head = rng.usize(1..7);
    let block = rng.usize(1..4);
    let mask = [15, 15, 7, 3, 31, 63][rng.usize(..6)];
    let mut digit = || {
        let bits = rng.u8(..) & mask;
        let listed = Vec::from_iter((0..6).filter(|parts| bits >> parts & 1 == 1).map(|parts| parts.to_string()));
        if bits == 0 { "0".into() } else { format!("{{{}}}", listed.join(",")) }
    };
    let mut digits = |count| String::from_iter((0..count).map(|_| digit()));
    let (head, tail) = (digits(head), if tail { format!("[{}]", digits(block)) } else { String::new() });
    format!("{lead}.{head}{tail}").parse().unwrap()
}

/// A game and a claimed sequence that have nothing to do with each other.
fn random_claim(rng: &mut Rng) -> (Game, Pattern, Arc<Values>) {
    let tail = rng.u8(..3) == 0;
    let game = match rng.u8(..8) {
        0 => format!("0.{:0>1$}", "f", rng.usize(1..40)).parse().unwrap(),
        _ => random_game(rng, tail),
    };
    let saltus = [1, 1, 1, 3, 3, 5][rng.usize(..6)] << rng.u32(..6);
    let pattern = Pattern { period: rng.u64(1..7), saltus, preperiod: rng.u64(..4).pow(2) };
    let top = 2 << rng.u32(..5);
    let start = (0..pattern.preperiod + pattern.period).map(|heap| if heap == 0 { 0 } else { rng.u32(..top) });
    (game, pattern, Arc::new(start.collect()))
}

#[test]
fn the_recurrence_gives_exactly_the_splits() {
    for family in families() {
        let splits = Splits::new(family);
        // Every sorted list of blocks whose carry over the last block is at most 1.
        let mut lists = vec![Vec::new()];
        for _ in 0..family.parts {
            let longer = |list: Vec<u64>| {
                (*list.last().unwrap_or(&0)..=20 - list.iter().sum::<u64>())
                    .map(move |last| [&list[..], &[last]].concat())
            };
            lists = lists.into_iter().flat_map(longer).collect();
        }
        let least = -(family.parts as i64);
        for (block, high) in (0..20).flat_map(|block| (0..24).map(move |high| (block, high))) {
            let parts = lists.iter().filter(|list| list.iter().fold(0, |sum, part| sum ^ part) == high);
            let by_definition = parts.filter_map(|parts| {
                let mut carry = parts.iter().sum::<u64>() as i64 - block as i64;
                while carry + (family.modulus as i64) < least {
                    carry += family.modulus as i64;
                }
                let mut residues = Vec::from_iter(parts.iter().map(|&part| family.residue(part) as u64));
                residues.sort_unstable();
                (carry <= 1 && (carry >= least || family.tail)).then_some(Split { carry, residues })
            });
            let all = splits.of_residue(family.residue(block));
            let found: HashSet<_> = split_set(&splits, block, high).iter().map(|at| all[at].clone()).collect();
            assert!(found == by_definition.collect(), "{family:?}, ({block}, {high})");
        }
    }
}

#[test]
fn every_pair_of_blocks_has_a_type_that_is_no_later() {
    let mut rng = Rng::with_seed(1);
    for family in families() {
        let types = Types::list(family, u64::MAX, GO_ON).unwrap().unwrap();
        assert!(types.list.is_sorted_by_key(|kind| kind.block));
        assert!(types.list.iter().all(|kind| kind.block <= types.last_block()));
        let small = (0..40).flat_map(|block| (0..=block).map(move |high| (block, high)));
        // Few bits make for few splits, which is the hard case.
        let sparse = (0..1000).map(|_| {
            let block = (rng.u64(..) & rng.u64(..)) >> rng.u32(44..58);
            (block, block.saturating_sub(rng.u64(..2) * (rng.u64(..=block) & rng.u64(..))))
        });
        for (block, high) in small.chain(sparse) {
            let set = split_set(&types.splits, block, high);
            let members: HashSet<_> = set.iter().collect();
            let alike = types.list.iter().filter(|kind| family.residue(kind.block) == family.residue(block));
            let mut earlier = alike.filter(|kind| kind.block <= block && kind.below == (high < block));
            assert!(
                earlier.any(|kind| match kind.below {
                    true => kind.splits.iter().all(|at| members.contains(&at)),
                    false => kind.splits == set,
                }),
                "modulo {}, ({block}, {high})",
                family.modulus
            );
        }
    }
}

#[test]
fn blocks_repeat_and_carries_are_bounded() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..3000 {
        let (game, pattern, start) = random_claim(&mut rng);
        let dimensions = Dimensions::of(&game).unwrap();
        let blocks = Blocks::new(dimensions, pattern, start.clone());
        let height = blocks.height as u64;
        let stride = blocks.stride() as u64;
        let modulus = blocks.family.modulus;
        assert!(stride.is_multiple_of(dimensions.tail.unwrap_or(1)));
        let value = |heap| pattern.value(&start, heap).unwrap();
        let (mut lightest, mut heaviest) = (0, 0);
        for heap in 1..pattern.preperiod + 3 * stride {
            let block = value(heap) / height;
            assert!(heap <= blocks.last_heap(block));
            assert!(block == 0 || value(heap + stride) == value(heap) + modulus * height);
            assert!(block <= modulus || value(heap - stride) == value(heap) - modulus * height);
            let weight = (pattern.saltus * heap) as i64 - (pattern.period * height * block) as i64;
            (lightest, heaviest) = (lightest.min(weight), heaviest.max(weight));
        }
        let unit = (pattern.period * height) as i64;
        let parts = dimensions.parts.max(3) as i64;
        assert!(heaviest - parts * lightest < 2 * unit, "{pattern} from {start:?}");
        let taken = (pattern.saltus * dimensions.head) as i64;
        assert!(parts * heaviest - lightest + taken < (parts + 1) * unit, "{pattern} from {start:?}");
    }
}

/// The values of the options of `heap`, by the definition of a code.
fn options(game: &Game, g: &[u64], heap: usize) -> HashSet<u64> {
    // The nim-sums of the splits of each total into so many parts. The last to be added is the smallest.
    let mut sums = vec![HashSet::new(); heap + 1];
    sums[0].insert(0);
    let mut seen = HashSet::new();
    for parts in 0..=Rules::of(game).most_parts() {
        Rules::of(game).takes(parts, heap as u64).for_each(|take| seen.extend(&sums[heap - take as usize]));
        let with_last = |total: usize| {
            let mut found = vec![false; 2 * (*g.iter().max().unwrap() as usize + 1)];
            for last in 1..=total / (parts + 1) {
                sums[total - last].iter().for_each(|sum| found[(sum ^ g[last]) as usize] = true);
            }
            (0..).zip(found).filter_map(|(sum, found)| found.then_some(sum)).collect()
        };
        if parts < Rules::of(game).most_parts() {
            sums = (0..=heap).map(with_last).collect();
        }
    }
    seen
}

#[test]
fn the_table_gives_exactly_the_options() {
    let mut rng = Rng::with_seed(3);
    let catalogue = Catalogue::default();
    let mut past_first_blocks = 0;
    for _ in 0..600 {
        let (game, pattern, start) = random_claim(&mut rng);
        let dimensions = Dimensions::of(&game).unwrap();
        let blocks = Blocks::new(dimensions, pattern, start.clone());
        let family = blocks.family;
        if family.modulus > [5, 3, 1][family.parts - 3] || blocks.span() > 100 {
            continue;
        }
        let types = catalogue.get(family, u64::MAX, GO_ON).unwrap().unwrap();
        let height = blocks.height as u64;
        let stride = blocks.stride() as u64;
        let table = BlockSums::new(blocks, GO_ON).unwrap();
        let g: Vec<_> = (0..200).map(|heap| pattern.value(&start, heap).unwrap()).collect();
        for heap in [rng.usize(1..10), rng.usize(10..60), rng.usize(60..200)] {
            let block = g[heap] / height;
            let expected = options(&game, &g, heap);
            let residue = family.residue(block);
            let original = heap as u64 - (block - residue as u64) / family.modulus * stride;
            let mut by_split = table.options(&game, &types, residue, GO_ON).unwrap();
            for high in 0..block + 4 {
                let found = by_split.through(&split_set(&types.splits, block, high));
                for low in 0..height {
                    let value = high * height + low;
                    assert_eq!(
                        found.contains(original as i64, low as usize),
                        expected.contains(&value),
                        "{game}, {pattern} from {start:?}, heap {heap}, value {value}"
                    );
                }
            }
            past_first_blocks += usize::from(original != heap as u64);
        }
    }
    assert!(past_first_blocks > 200, "{past_first_blocks}");
}

fn values(game: &Game, heaps: usize) -> Vec<u32> {
    let mut values = Values::default();
    engine::extend(game, &mut values, heaps, &|_| true).unwrap();
    values.to_vec()
}

/// The prover finds an early break by computing. Here the table has to find each one alone.
#[test]
fn the_table_finds_the_first_break() {
    const DEEP: usize = 150;
    let mut rng = Rng::with_seed(4);
    let catalogue = Catalogue::default();
    let (mut held, mut late) = (0, 0);
    for round in 0..1500 {
        let game = random_game(&mut rng, round % 8 == 0);
        let dimensions = Dimensions::of(&game).unwrap();
        let g = if dimensions.parts > 3 { values(&game, DEEP) } else { direct::values(&game, DEEP) };
        let seen = (2..50).filter_map(|window| detect(&g[..=window].iter().copied().collect(), window));
        for mut pattern in seen.filter(|pattern| pattern.saltus > 0).collect::<HashSet<_>>() {
            let laps = [1, 1, 3][(round + pattern.period as usize) % 3];
            (pattern.period, pattern.saltus) = (laps * pattern.period, laps * pattern.saltus);
            let start = Arc::new(g[..(pattern.preperiod + pattern.period) as usize].iter().copied().collect());
            let claims = (0..).zip(&g).map(|(heap, &actual)| Break {
                heap,
                actual: actual.into(),
                predicted: pattern.value(&start, heap).unwrap(),
            });
            let expected = claims.into_iter().find(|claim| claim.actual != claim.predicted);

            let blocks = Blocks::new(dimensions, pattern, start);
            let family = blocks.family;
            let Some(types) = catalogue.get(family, 2_000_000, GO_ON).unwrap() else { continue };
            let bound = blocks.last_heap(types.last_block());
            late += usize::from(expected.is_some_and(|at| at.predicted >= 2 * blocks.height as u64));
            held += usize::from(expected.is_none());
            let found =
                BlockSums::new(blocks, GO_ON).unwrap().first_break(&game, &types, GO_ON).unwrap().map(Result::unwrap);
            assert_eq!(found.filter(|at| at.heap <= DEEP as u64), expected, "{game}, {pattern}");
            assert!(found.is_none_or(|at| at.heap <= bound), "{game}, {pattern}");
        }
    }
    assert!(held > 100 && late > 20, "{held} held, {late} broke late");
}

#[test]
fn no_exact_period_of_many_parts_first_breaks_past_its_bound() {
    let mut rng = Rng::with_seed(5);
    let (mut broken, mut lasting, mut lasting_open) = (0, 0, 0);
    for _ in 0..3000 {
        let game = engine::many_part::tests::random_code(&mut rng);
        let Ok(dimensions) = Dimensions::of(&game) else { continue };
        let g = values(&game, 150);
        for (p, e) in (1..8).flat_map(|p| (0..8).map(move |e| (p, e))) {
            let bound = exact::last_heap(dimensions, Pattern { period: p as u64, saltus: 0, preperiod: e as u64 });
            match (e + p..g.len()).find(|&n| g[n] != g[n - p]) {
                Some(heap) => {
                    assert!(heap as u64 <= bound, "{game}: {p}/0/{e} breaks at {heap}");
                    broken += usize::from(heap > e + 2 * p);
                }
                None if dimensions.is_open => lasting_open += 1,
                None => lasting += 1,
            }
        }
    }
    assert!(broken > 500 && lasting > 50 && lasting_open > 20, "{broken} {lasting} {lasting_open}");
}

/// Ellis and Thanatipanonda prove the patterns of CUT {1, 4} and {1, 6}.
#[test]
fn each_theorem_proves_the_games_that_it_covers_and_declines_the_others() {
    for (code, [period, saltus, preperiod], verdict) in [
        ("cut(1,4)", [24, 8, 1], "carry-types"),
        ("cut(1,6)", [36, 8, 1], "carry-types"),
        ("cut(1,3)", [2, 0, 1], "exact-period"),
        ("0.{0+}", [2, 0, 0], "exact-period"),
        ("S(1..100000)", [100_001, 0, 0], "exact-period"),
        ("cut(1+)", [1, 1, 1], "carry-types theorem needs a limit on the number of heaps"),
        ("0.30{2,4}=", [2, 0, 0], "exact-period theorem needs a code that leaves the sizes of the heaps free"),
        ("S(2^n)", [3, 0, 0], "exact-period theorem needs a finite set of moves"),
        ("S(1..1e9)", [1, 1, 0], "must fail in the end"),
        ("cut(1,4)", [24, 8, 0], "breaks at 24"),
    ] {
        let found =
            match prove(&code.parse().unwrap(), Pattern { period, saltus, preperiod }, Budget(100_000_000)).unwrap() {
                Verdict::Proved(proved) => proved.theorem().into(),
                Verdict::Refuted(at) => format!("breaks at {}", at.heap),
                Verdict::Undecided(cause) => cause,
            };
        assert!(found.contains(verdict), "{code}: {found}");
    }
}

#[test]
fn blocks_give_exactly_the_splits_that_have_a_nim_sum() {
    let mut rng = Rng::with_seed(6);
    let any: Game = "{2..5}.0".parse().unwrap();
    let mut total = 0;
    for _ in 0..150 {
        let (_, pattern, start) = random_claim(&mut rng);
        let claim = super::Proved { pattern, theorem: super::verdict::Theorem::NoSplit { last_heap: 0 }, start };
        let partitions = Partitions::new(&any, &claim).unwrap();
        let nim_sum = |split: &[u64]| split.iter().fold(0, |sum, &part| sum ^ claim.value(part).unwrap());
        let heap = rng.u64(5..60);
        let count = rng.usize(2..6);
        let all = Vec::from_iter(Rules::of(&any).options(heap).filter(|split| split.len() == count));
        let target = nim_sum(rng.choice(&all).unwrap()) ^ u64::from(rng.u8(..5) == 0);
        let mut found = Vec::new();
        let _ = partitions.each(heap, count, target, &mut |split| {
            found.push(split.to_vec());
            ControlFlow::Continue(())
        });
        found.sort();
        assert_eq!(found, Vec::from_iter(all.into_iter().filter(|split| nim_sum(split) == target)), "{pattern}");
        total += found.len();

        let planted = Vec::from_iter((0..count).map(|_| rng.u64(1..1 << 50)));
        let summary = |split: &[u64]| (split.len(), split.iter().sum::<u64>(), nim_sum(split));
        let (_, heap, target) = summary(&planted);
        let search = partitions.each(heap, count, target, &mut |split| {
            assert_eq!(summary(split), summary(&planted));
            ControlFlow::Break(())
        });
        assert!(search.is_break(), "{pattern} {planted:?}");
    }
    assert!(total > 2000, "{total}");
}
