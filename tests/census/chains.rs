//! Games with `G(n) = n` but for a chain of exceptions.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow::Continue;

use saltus::internal::engine::extend;
use saltus::internal::proof::Chain;
use saltus::{Game, Values};
use serde_json::Value;

use crate::support::Folder;

fn chain(code: &str) -> Chain {
    Chain::follow(&code.parse().unwrap()).unwrap()
}

#[test]
fn chains_give_the_computed_values() {
    let (mut rng, mut seen, mut late) = (fastrand::Rng::with_seed(1), HashSet::new(), 0);
    for _ in 0..600 {
        // Mostly digits that leave one heap, as few other codes have a chain.
        let digits = (0..rng.usize(2..9)).map(|_| format!("{:x}", rng.u8(..16) | if rng.u8(..4) > 0 { 2 } else { 0 }));
        let game: Game = format!("0.b{}", String::from_iter(digits)).parse().unwrap();
        let Some(chain) = Chain::follow(&game) else { continue };
        let is_new =
            chain.exceptions().last().is_some_and(|&last| last > 200) && seen.insert(chain.exceptions().to_vec());
        let mut values = Values::default();
        extend(&game, &mut values, if is_new { 3000 } else { 200 }, &|_| true).unwrap();
        assert!((0..).zip(values.iter()).all(|(heap, value)| chain.value(heap) == Some(value.into())), "{game}");
        late += usize::from(is_new);
    }
    assert!(late >= 5, "{late}");
}

#[test]
fn other_games_have_none() {
    // The last has G(n) = n − 1 for ever.
    for code in ["0.77", "0.1e9", "0.3c8", "0.77ac", "8.bf9", "0.bf9[1]", "grundy", "0.aa"] {
        assert_eq!(Chain::follow(&code.parse().unwrap()), None, "{code}");
    }
}

#[test]
fn the_exceptions_are_those_that_computing_finds_up_to_heap_100_000() {
    let exceptions = |code| Vec::from_iter(chain(code).exceptions().iter().copied().filter(|&heap| heap <= 100_000));
    assert_eq!(exceptions("0.b33b")[26..], [10_501, 15_120, 15_122, 28_979, 54_170, 96_975]);
    assert_eq!(exceptions("0.bf9")[10..14], [1309, 3897, 7597, 20_745]);
}

#[test]
fn partitions_are_those_of_the_enumeration() {
    let (chain, mut rng) = (chain("0.b33b"), fastrand::Rng::with_seed(2));
    for _ in 0..300 {
        let (total, count) = (rng.u64(..140), rng.usize(1..4));
        let target = rng.u64(..=total);
        let triples = (0..=total / 3).flat_map(|a| (a..=(total - a) / 2).map(move |b| [a, b, total - a - b]));
        let expected: BTreeSet<Vec<u64>> = triples
            .filter(|parts| parts.iter().fold(0, |sum, &part| sum ^ chain.value(part).unwrap()) == target)
            .map(|parts| Vec::from_iter(parts.into_iter().filter(|&part| part > 0)))
            .filter(|parts| parts.len() == count)
            .collect();
        let mut found = BTreeSet::new();
        let _ = chain.partitions(total, count, target, &mut |parts| {
            found.insert(parts.to_vec());
            Continue(())
        });
        assert_eq!(found, expected, "{total} into {count} with {target}");
    }
}

#[test]
fn the_commands_answer_far_past_what_can_be_computed() {
    let (folder, chain) = (Folder::new(), chain("0.bf9"));
    let &[.., before, last] = chain.exceptions() else { panic!() };
    assert!(last > 10u64.pow(17));
    let values = folder.run(&format!("values 0.bf9 --from {} --heaps {last}", last - 1));
    assert_eq!(values, format!("{0} {0}\n{last} {before}\n", last - 1));

    for heaps in ["3000", "1e9"] {
        let words = folder.run(&format!("classify 0.bf9 --heaps {heaps}"));
        assert!(words.contains(" 3897 ") && words.ends_with(&format!(" {last}\n")), "{words}");
    }

    let found: Value = serde_json::from_str(&folder.run("classify 0.bf9 --json --no-prove")).unwrap();
    assert_eq!((&found["chain"], &found["near"]["period"]), (&chain.exceptions().into(), &1.into()));

    // The exception is worth the heap before it in the chain, and that heap is worth less.
    let solution: Value = serde_json::from_str(&folder.run(&format!("solve 0.bf9 {last} {before} --json"))).unwrap();
    assert_eq!(solution["value"], before ^ chain.value(before).unwrap());
    assert_eq!(solution["moves"].as_array().unwrap().len(), 1000);
}
