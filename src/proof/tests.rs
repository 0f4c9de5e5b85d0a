//! Each lemma of `docs/proofs.md` against brute force. `tests/proofs.rs` tests the verdicts.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use super::blocks::Blocks;
use super::dimensions::Dimensions;
use super::splits::{Split, SplitFamily, SplitSet, Splits};
use super::table::BlockSums;
use super::types::{Catalogue, Types};
use super::{Break, Pulse};
use crate::engine::direct;
use crate::pattern::detect;
use crate::{Game, Pattern, Values};

const GO_ON: Pulse = &|| Ok(());

fn families() -> impl Iterator<Item = SplitFamily> {
    [1, 3, 5, 7].into_iter().flat_map(|modulus| [false, true].map(|tail| SplitFamily { modulus, tail }))
}

/// `S(H, V)` by the recurrence.
fn split_set(splits: &Splits, block: u64, high: u64) -> SplitSet {
    let bits = (0..(block | high | 1).ilog2() + 1).rev();
    bits.fold(splits.origin(), |set, bit| splits.step(block >> bit >> 1, &set, block >> bit & 1, high >> bit & 1))
}

fn random_game(rng: &mut Rng, tail: bool) -> Game {
    let lead = ["0", "0", "0", "4", "8", "c"][rng.usize(..6)];
    let (head, block, mask) = (rng.usize(1..7), rng.usize(1..4), [15, 15, 7, 3][rng.usize(..4)]);
    let mut digits = |count| (0..count).map(|_| format!("{:x}", rng.u8(..) & mask)).collect::<String>();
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
        for (block, high) in (0..20).flat_map(|block| (0..24).map(move |high| (block, high))) {
            let parts = (0..22).flat_map(|x| (0..22).map(move |y| [x, y, x ^ y ^ high]));
            let by_definition = parts.filter_map(|parts| {
                let mut carry = parts.iter().sum::<u64>() as i64 - block as i64;
                while carry + (family.modulus as i64) < -3 {
                    carry += family.modulus as i64;
                }
                let mut residues = parts.map(|part| family.residue(part));
                residues.sort_unstable();
                (carry <= 1 && (carry >= -3 || family.tail)).then_some(Split { carry, residues })
            });
            let all = splits.of_residue(family.residue(block));
            let found: HashSet<_> = split_set(&splits, block, high).iter().map(|at| all[at]).collect();
            assert!(found == by_definition.collect(), "modulo {}, ({block}, {high})", family.modulus);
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
        let (height, stride, modulus) = (blocks.height as u64, blocks.stride() as u64, blocks.modulus);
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
        assert!(heaviest - 3 * lightest < 2 * unit, "{pattern} from {start:?}");
        assert!(
            3 * heaviest - lightest + ((pattern.saltus * dimensions.head) as i64) < 4 * unit,
            "{pattern} from {start:?}"
        );
    }
}

/// The values of the options of `heap`, by the definition of a code.
fn options(game: &Game, g: &[u64], heap: usize) -> Vec<bool> {
    let mut seen = vec![false; 2 * (*g.iter().max().unwrap() as usize + 1)];
    for take in (0..=heap).filter(|&take| game.digit(take as u64) != 0) {
        let rest = heap - take;
        for (a, b) in (0..=rest / 3).flat_map(|a| (a..=(rest - a) / 2).map(move |b| (a, b))) {
            let parts = [a, b, rest - a - b];
            if game.digit(take as u64) >> parts.iter().filter(|&&part| part > 0).count() & 1 != 0 {
                seen[parts.iter().fold(0, |sum, &part| sum ^ g[part]) as usize] = true;
            }
        }
    }
    seen
}

#[test]
fn the_table_gives_exactly_the_options() {
    let (mut rng, catalogue, mut past_first_blocks) = (Rng::with_seed(3), Catalogue::default(), 0);
    for _ in 0..600 {
        let (game, pattern, start) = random_claim(&mut rng);
        let dimensions = Dimensions::of(&game).unwrap();
        let blocks = Blocks::new(dimensions, pattern, start.clone());
        let family = SplitFamily { modulus: blocks.modulus, tail: dimensions.tail.is_some() };
        if family.modulus > 5 || blocks.span() > 100 {
            continue;
        }
        let types = catalogue.get(family, u64::MAX, GO_ON).unwrap().unwrap();
        let (height, stride) = (blocks.height as u64, blocks.stride() as u64);
        let table = BlockSums::new(blocks, GO_ON).unwrap();
        let g: Vec<_> = (0..200).map(|heap| pattern.value(&start, heap).unwrap()).collect();
        for heap in [rng.usize(1..10), rng.usize(10..60), rng.usize(60..200)] {
            let (block, expected) = (g[heap] / height, options(&game, &g, heap));
            let residue = family.residue(block);
            let original = heap as u64 - (block - residue as u64) / family.modulus * stride;
            let mut by_split = table.options(&game, &types, residue, GO_ON).unwrap();
            for high in 0..block + 4 {
                let found = by_split.through(&split_set(&types.splits, block, high));
                for low in 0..height {
                    let value = (high * height + low) as usize;
                    assert_eq!(
                        found.contains(original as i64, low as usize),
                        expected.get(value) == Some(&true),
                        "{game}, {pattern} from {start:?}, heap {heap}, value {value}"
                    );
                }
            }
            past_first_blocks += usize::from(original != heap as u64);
        }
    }
    assert!(past_first_blocks > 200, "{past_first_blocks}");
}

/// The prover finds an early break by computing. Here the table has to find each one alone.
#[test]
fn the_table_finds_the_first_break() {
    const DEEP: usize = 150;
    let (mut rng, catalogue) = (Rng::with_seed(4), Catalogue::default());
    let (mut held, mut late) = (0, 0);
    for round in 0..1500 {
        let game = random_game(&mut rng, round % 8 == 0);
        let (dimensions, g) = (Dimensions::of(&game).unwrap(), direct::values(&game, DEEP));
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
            let family = SplitFamily { modulus: blocks.modulus, tail: dimensions.tail.is_some() };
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
