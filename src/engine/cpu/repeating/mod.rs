//! Codes with a repeating tail, such as Nim and Lasker's Nim.
//!
//! In `0.[03]` a move takes any even number of counters. So heap 9 can move to 7, and to all that 7 can move to. In
//! general, a move of the tail that is open to one heap is open, a lap of the tail further on, to every later heap of
//! the same residue. Each residue therefore keeps one growing set of options, and only the values missing from it are
//! tried against the few digits before the tail, its *head*. That is linear if no move splits, and about quadratic if one
//! does.

mod head;
mod set;
mod tail;

use head::Head;
use tail::Tail;

use crate::engine::{Values, Watch};
use crate::game::Rules;
use crate::{Error, Game, Result};

/// A heap with no splits costs so little that the watch is called only this often.
const UNSPLIT_HEAPS_PER_WATCH: usize = 4096;

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let rules = Rules::of(game);
    let Rules::Repeating { head: digits, tail } = rules else {
        return Err(Error::Input(format!("{game} has no repeating tail")));
    };
    if values.len() > heaps {
        return Ok(());
    }
    let mut head = Head::new(digits);
    let mut tail = Tail::new(tail);
    let stride = if rules.most_parts() > 1 { 1 } else { UNSPLIT_HEAPS_PER_WATCH };
    // The heaps that are known only rebuild the tail's sets.
    for heap in 0..=heaps {
        let rest = heap.checked_sub(digits.len());
        if let Some(rest) = rest {
            tail.open(values, rest);
        }
        if heap == values.len() {
            head.start(heap);
            let mut value = 0;
            loop {
                value = rest.map_or(value, |rest| tail.hole(values, rest, value));
                if !head.offers(values, value)? {
                    break;
                }
                value += 1;
            }
            values.reserve(1)?;
            values.push(value as u32);
        }
        if (heap % stride == 0 || heap == heaps) && !watch(values.len() - 1) {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::direct;

    fn computed(game: &Game, known: &[u32], heaps: usize) -> Vec<u32> {
        let mut values = known.iter().copied().collect();
        extend(game, &mut values, heaps, &|_| true).unwrap();
        values.to_vec()
    }

    #[test]
    fn random_tails_equal_the_direct_enumeration() {
        let mut rng = fastrand::Rng::with_seed(1);
        for round in 0..600 {
            let (radix, heaps) = [(4, 400), (8, 150), (16, 60)][round % 3];
            let mut digits = |len: usize, radix: u32| -> String {
                let digit = |_| char::from_digit(if rng.bool() { rng.u32(0..radix) } else { 0 }, 16).unwrap();
                (0..len).map(digit).collect()
            };
            let tail_radix = if round % 2 == 0 { radix } else { 4 };
            let head = digits(round % 7 * (round % 5), radix);
            let tail = digits(1 + round % 11, tail_radix);
            let game: Game = format!("{:x}.{head}[{tail}]", rng.u32(0..radix) & 12).parse().unwrap();
            if !Rules::of(&game).is_finite() {
                let expected = direct::values(&game, heaps);
                let known = if rng.bool() { 0 } else { rng.usize(0..=heaps + 1) };
                assert_eq!(computed(&game, &expected[..known], heaps), expected, "{game} from {known}");
            }
        }
    }

    #[test]
    fn named_tails_equal_the_direct_enumeration() {
        for code in ["0.[8]", "c.1[f2]", "8.[1]", "4.[01]"] {
            let game = code.parse().unwrap();
            assert_eq!(computed(&game, &[], 150), direct::values(&game, 150), "{code}");
        }
    }

    #[test]
    fn nim_and_laskers_nim_outgrow_narrow_cells() {
        assert!(computed(&"nim".parse().unwrap(), &[], 300_000).into_iter().eq(0..=300_000));
        let swapped = |heap: u32| [heap.saturating_sub(1), heap, heap, heap + 1][heap as usize % 4];
        assert!(computed(&"lasker".parse().unwrap(), &[], 5000).into_iter().eq((0..=5000).map(swapped)));
    }

    #[test]
    fn stopping_leaves_an_exact_prefix() {
        let game = "4.[7]".parse().unwrap();
        let mut values = Values::default();
        extend(&game, &mut values, 1000, &|heap| heap < 50).unwrap();
        assert_eq!(values.to_vec(), direct::values(&game, 50));
    }
}
