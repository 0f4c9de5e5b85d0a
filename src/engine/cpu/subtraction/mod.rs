//! Subtraction games whose moves are too many or too large for a code.
//!
//! The value of heap `n` is the mex of `G(n - s)` over the moves `s`. There are two ways to find it.
//!
//! - [`by_heap`] reads those values one by one. A range of moves costs no more than a few single ones, since the heaps
//!   that it reaches change by one at each end from heap to heap. It suits `S(1,1000000)` and `S(1..10^9)`.
//! - [`by_value`] finds all the heaps of value 0, then those of value 1, and so on, with one bit for each heap. It suits
//!   sets with many moves and few values, such as the squares and the primes.
//!
//! Which is cheaper depends on the values, so the choice is made again each time that the heaps double.

mod by_heap;
mod by_value;
mod losing;

pub use losing::{has_few_losing_heaps, losing_heaps};

use crate::Result;
use crate::engine::{Values, Watch};
use crate::game::{MoveRange, MoveSet};

/// The first heaps are found one by one, to see how large the values are.
const FIRST_HEAPS: usize = 4096;

/// Appends exact values up to heap `heaps`.
pub fn extend(set: &MoveSet, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    while values.len() <= heaps {
        let last = heaps.min((2 * values.len()).max(FIRST_HEAPS));
        let moves = ranges_up_to(set, last);
        let steps = by_heap::steps(&moves);
        let is_cheaper = || steps > by_value::LEAST_STEPS && steps > by_value::steps(&moves, values.peak().0, last);
        if values.len() >= FIRST_HEAPS && is_cheaper() {
            by_value::extend(&moves, values, last, watch)?;
        } else {
            by_heap::extend(&moves, values, last, watch)?;
        }
        if values.len() <= last {
            break;
        }
    }
    Ok(())
}

/// About how many bytes it takes to reach heap `heaps`, besides the values.
pub fn memory(set: &MoveSet, heaps: usize) -> u64 {
    let few = set.up_to(heaps as u64).take(by_value::LEAST_STEPS + 1).count() <= by_value::LEAST_STEPS;
    match set.ranges() {
        _ if few => 0,
        Some(ranges) if by_heap::steps(ranges) <= by_value::LEAST_STEPS => by_heap::memory(ranges, heaps),
        // That is more than the other way takes.
        _ => by_value::BYTES_PER_HEAP * heaps as u64,
    }
}

/// The moves that a heap of `heap` allows.
fn ranges_up_to(set: &MoveSet, heap: usize) -> Vec<MoveRange> {
    let heap = heap as u32;
    match set.ranges() {
        Some(ranges) => {
            let begun = ranges.iter().take_while(|range| range.first <= heap);
            begun.map(|range| MoveRange { last: range.last.min(heap), ..*range }).collect()
        }
        None => set.up_to(heap.into()).map(|take| MoveRange { first: take as u32, last: take as u32 }).collect(),
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Game;
    use crate::engine::{SimdLevel, direct};
    use crate::game::Rules;

    type Way = fn(&[MoveRange], &mut Values, usize, Watch) -> Result<()>;

    const INFINITE: [&str; 7] = ["squares", "cubes", "triangular", "primes", "fibonacci", "2^n", "3^n"];

    fn set_of(game: &Game) -> &MoveSet {
        let Rules::Subtraction(set) = Rules::of(game) else { panic!("{game} has a code") };
        set
    }

    fn in_steps(way: Way, game: &Game, stops: &[usize]) -> Vec<u32> {
        let mut values = Values::default();
        stops.iter().for_each(|&heaps| way(&ranges_up_to(set_of(game), heaps), &mut values, heaps, &|_| true).unwrap());
        values.to_vec()
    }

    fn random_set(rng: &mut Rng, span: u32) -> Game {
        let longest = [1, 3, 40, span / 2][rng.usize(..4)];
        let ranges = (0..rng.usize(1..30)).map(|_| rng.u32(1..span)).collect::<Vec<_>>().into_iter();
        let items =
            Vec::from_iter(ranges.map(|first| format!("{first}..{}", first + rng.u32(..longest) * rng.u32(..2))));
        format!("S({},{span})", items.join(",")).parse().unwrap()
    }

    #[test]
    fn both_ways_agree_with_the_plain_options() {
        let mut rng = Rng::with_seed(1);
        let named = INFINITE.map(|name| format!("S({name})").parse().unwrap());
        for game in Vec::from_iter((0..40).map(|_| random_set(&mut rng, 300)).chain(named)) {
            let expected = direct::values(&game, 900);
            for way in [by_heap::extend, by_value::extend] {
                assert_eq!(in_steps(way, &game, &[rng.usize(..900), 900]), expected, "{game}");
            }
        }
    }

    #[test]
    fn both_ways_agree_over_many_tiles() {
        const HEAPS: usize = 80_000;
        let mut rng = Rng::with_seed(2);
        let named = ["squares", "cubes", "triangular", "fibonacci"].map(|name| format!("S({name})").parse().unwrap());
        let sparse = (0..2).map(|_| Game::subtraction((0..300).map(|_| rng.u64(1..75_000))).unwrap());
        let others = ["S(1..300,70000)", "S(primes)"].map(|set| set.parse().unwrap());
        for game in Vec::from_iter(sparse.chain(named).chain(others)) {
            let heaps = if game.id() == "gs_primes" { 45_000 } else { HEAPS };
            let expected = in_steps(by_heap::extend, &game, &[heaps]);
            for level in SimdLevel::all() {
                assert!(level.force(|| in_steps(by_value::extend, &game, &[777, 40_001, heaps])) == expected, "{game}");
            }
            let mut chosen = Values::default();
            extend(set_of(&game), &mut chosen, heaps, &|_| true).unwrap();
            assert!(chosen.to_vec() == expected, "{game}");
            let losing = losing_heaps(set_of(&game), heaps as u32, |_| true).unwrap();
            assert!(losing.into_iter().eq((0..=heaps as u32).filter(|&heap| expected[heap as usize] == 0)), "{game}");
        }
    }

    #[test]
    fn a_stop_leaves_an_exact_prefix() {
        let game = "S(squares)".parse().unwrap();
        let mut values = Values::default();
        extend(set_of(&game), &mut values, 1 << 30, &|heap| heap < 20_000).unwrap();
        assert!(values.to_vec() == in_steps(by_heap::extend, &game, &[values.len() - 1]) && values.len() > 20_000);
    }

    /// OEIS A014586, and the bound of A355557.
    #[test]
    fn published_values() {
        let squares = in_steps(by_value::extend, &"S(squares)".parse().unwrap(), &[25]);
        assert_eq!(squares, [0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 0, 1, 0, 1, 2, 3]);
        let primes = in_steps(by_value::extend, &"S(primes)".parse().unwrap(), &[1_000_000]);
        assert_eq!(primes.iter().max(), Some(&11));
    }
}
