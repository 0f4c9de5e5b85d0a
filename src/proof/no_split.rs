//! Arithmetic periods of games that never split a heap: the no-split theorem of `docs/proofs.md`.
//!
//! With no nim-sums, the options of a heap are just values of smaller heaps. A period later, the low ones are the same
//! and the high ones have risen by the saltus, and so has their mex. That is so once the heaps of low value are too far
//! back for the head of the code to reach: for `allbut(3,5,8)`, with the pattern 78/26/0, from heap 164 on.

use super::theorem::Dimensions;
use crate::{Pattern, Values};

/// The heap up to which a pattern with a saltus must hold in order to hold for ever.
///
/// `start` is `G(0..preperiod + period)`.
pub(super) fn last_heap(dimensions: Dimensions, pattern: Pattern, start: &Values) -> u128 {
    let stride = u128::from(pattern.period) * u128::from(dimensions.laps(pattern.period));
    last_low_heap(dimensions, pattern, start) + u128::from(dimensions.head) + stride
}

/// `M`: the largest value that counts as low.
fn ceiling(dimensions: Dimensions, pattern: Pattern, start: &Values) -> u128 {
    u128::from(start.peak().0) + u128::from(pattern.saltus) * u128::from(dimensions.laps(pattern.period))
}

/// `A`: the last heap whose claimed value is low.
fn last_low_heap(dimensions: Dimensions, pattern: Pattern, start: &Values) -> u128 {
    let ceiling = ceiling(dimensions, pattern, start);
    let last_of_residue = |heap: usize| {
        let periods = (ceiling - u128::from(start.at(heap))) / u128::from(pattern.saltus);
        heap as u128 + periods * u128::from(pattern.period)
    };
    (pattern.preperiod as usize..start.len()).map(last_of_residue).max().expect("a period has a heap")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;

    use super::*;
    use crate::Game;
    use crate::engine::direct;
    use crate::game::Rules;

    /// A code whose digits are at most 3, mostly with a tail.
    fn random_game(rng: &mut Rng) -> Game {
        let head = rng.usize(..14);
        let tail = rng.usize(1..5);
        let threes = rng.f32();
        let mut digits =
            |count| String::from_iter((0..count).map(|_| if rng.f32() < threes { '3' } else { rng.digit(4) }));
        format!("0.{}[{}]", digits(head), digits(tail)).parse().unwrap()
    }

    #[test]
    fn past_the_low_heaps_low_options_stay_and_high_ones_rise() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..1500 {
            // The claimed sequence has nothing to do with the game.
            let game = random_game(&mut rng);
            let top = 2 << rng.u32(..4);
            let pattern = Pattern { period: rng.u64(1..7), saltus: rng.u64(1..8), preperiod: rng.u64(..4).pow(2) };
            let start: Values = (0..pattern.preperiod + pattern.period).map(|_| rng.u32(..top)).collect();
            let rules = Rules::of(&game);
            let dimensions = Dimensions::of(&game).unwrap();
            let claimed = |heap| pattern.value(&start, heap).unwrap();
            let options = |heap: u64| -> BTreeSet<u64> {
                let rests = rules.takes(1, heap).filter(|&take| take < heap).map(|take| claimed(heap - take));
                rests.chain(rules.allows(heap, 0).then_some(0)).collect()
            };
            let [low, last_low, last] =
                [ceiling, last_low_heap, last_heap].map(|of| of(dimensions, pattern, &start) as u64);
            assert_eq!((0..last_low + 50).rfind(|&heap| claimed(heap) <= low), Some(last_low));

            let laps = dimensions.laps(pattern.period);
            let stride = laps * pattern.period;
            let rise = laps * pattern.saltus;
            for heap in last + 1..=last + stride {
                let earlier = options(heap - stride);
                let risen = earlier.iter().map(|value| value + rise).filter(|&value| value > low);
                let expected = earlier.range(..=low).copied().chain(risen).collect();
                assert_eq!(options(heap), expected, "{game} {pattern} at {heap}");
            }
        }
    }

    #[test]
    fn no_pattern_first_breaks_past_its_bound() {
        let mut rng = Rng::with_seed(2);
        let mut late = 0;
        let mut lasting = 0;
        for _ in 0..600 {
            let game = random_game(&mut rng);
            let g = direct::values(&game, 400);
            let dimensions = Dimensions::of(&game).unwrap();
            for (p, e) in (1..25).flat_map(|p| (0..30).map(move |e| (p, e))).filter(|&(p, e)| g[e + p] > g[e]) {
                let saltus = g[e + p] - g[e];
                let pattern = Pattern { period: p as u64, saltus: saltus.into(), preperiod: e as u64 };
                let Some(broken) = (e + p..g.len()).find(|&n| g[n] != g[n - p] + saltus) else {
                    lasting += 1;
                    continue;
                };
                let bound = last_heap(dimensions, pattern, &g[..e + p].iter().copied().collect());
                assert!(broken as u128 <= bound, "{game} {pattern} breaks at {broken}");
                late += usize::from(broken > e + 3 * p + dimensions.head as usize);
            }
        }
        assert!(late > 0 && lasting > 1000, "{late} late breaks, {lasting} lasting patterns");
    }
}
