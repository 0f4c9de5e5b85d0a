//! The period and saltus that a window comes nearest to.
//!
//! Counting the breaks of every rule at every heap would cost more than the values did. So a few sample heaps suggest
//! rules, a few more rank them, and only the best are counted in full. If the values 40 and 42 first come at heaps 61
//! and 64, for instance, a sample heap of value 42 suggests the period 3 with the saltus 2.

use std::cmp::Reverse;

use crate::engine::{Values, with_cells};

/// How many sample heaps suggest a period. Most of them agree on it wherever a rule nearly holds.
const VOTERS: usize = 32;

/// How many sample heaps rank the suggestions, which tells shares of breaks apart to about a tenth.
const SAMPLES: usize = 96;

/// Every saltus up to this is tried, and beyond it those whose odd part is at most [`MAX_ODD_PART`].
const SMALL_SALTUS: u32 = 16;
const MAX_ODD_PART: u32 = 5;

/// The longest period tried without a saltus, where nothing hints at one.
const MAX_EXACT_PERIOD: usize = 1 << 16;

/// How many rules are counted at every heap, besides the fractions of the best.
const COUNTED_IN_FULL: usize = 6;

/// A rule that is broken at more than one heap in so many should not have kept every sample.
const POOR: usize = 16;

const MILLION: u64 = 1_000_000;

/// A rule `G(n) = G(n - period) + saltus`, and how often the second half of a window breaks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Near {
    /// How many heaps one repetition takes.
    pub period: u64,
    /// What each repetition adds.
    pub saltus: u64,
    /// The share, as exact as the census CSV has it.
    millionths: u32,
}

impl Near {
    /// `share` is from 0 to 1. It is rounded to six decimals, but never down to 0.
    pub(crate) fn new(period: u64, saltus: u64, share: f64) -> Near {
        Near { period, saltus, millionths: ((share * MILLION as f64).round() as u32).max((share > 0.0).into()) }
    }

    /// The share of the heaps in the window's second half that break the rule, from 0 to 1.
    pub fn share(self) -> f64 {
        f64::from(self.millionths) / MILLION as f64
    }
}

/// A period and a saltus.
type Rule = (usize, u32);

/// The best rule that a search by samples finds, with a period of at most an eighth of the window.
///
/// A multiple of a good period is often a little better by chance, so the shortest that comes close to the best wins.
/// Its breaks are counted at every heap. `None` for fewer than 16 values.
pub fn near(values: &Values) -> Option<Near> {
    with_cells!(&values.0, cells => near_in(cells))
}

fn near_in<T: Copy + Ord + Into<u32>>(g: &[T]) -> Option<Near> {
    if g.len() < 16 {
        return None;
    }
    let half = g.len() / 2;
    let longest = g.len() / 8;
    let compared = g.len() - half;
    // Steps of the golden ratio seldom fall in with a period.
    let spread =
        |i: u64| half + ((u128::from(i.wrapping_mul(0x9e37_79b9_7f4a_7c15)) * compared as u128) >> 64) as usize;
    let samples: Vec<usize> = (1..=SAMPLES as u64).map(spread).collect();
    // No Grundy value is so large that this wraps.
    let breaks = |value: T, earlier: T, saltus: u32| value.into() != earlier.into().wrapping_add(saltus);

    let mut rules = with_saltus(g, &samples[..VOTERS], longest);
    rules.extend(without_saltus(g, &samples, longest.min(MAX_EXACT_PERIOD)));
    let sampled = |(period, saltus): Rule| samples.iter().filter(|&&n| breaks(g[n], g[n - period], saltus)).count();
    rules.sort_by_cached_key(|&rule| (sampled(rule), rule));
    let count = |(period, saltus): Rule| {
        let pairs = g[half..].iter().zip(&g[half - period..]);
        (pairs.map(|(&value, &earlier)| u32::from(breaks(value, earlier, saltus))).sum::<u32>(), (period, saltus))
    };
    let (best, others) = rules.split_at(COUNTED_IN_FULL.min(rules.len()));
    let mut counted = Vec::from_iter(best.iter().copied().map(count));
    // If the samples all lie in a few residues of the true period, poor rules can keep them all and crowd it out.
    if counted.iter().all(|&(broken, _)| broken as usize > compared / POOR) {
        counted.extend(others.iter().copied().take_while(|&rule| sampled(rule) == 0).map(count));
    }
    let &(fewest, (period, saltus)) = counted.iter().min()?;

    // A fraction of the best rule has its slope, and may have half as many breaks again. Another rule may have only a
    // sixteenth more. Four more breaks are always allowed, but never an eighth of the heaps that keep the best rule.
    let within = |part: u32| fewest + (fewest / part + 4).min((compared as u32 - fewest) / 8);
    let most = if saltus == 0 { period } else { period.min(saltus as usize) };
    let divisors = (2..=most as u32).rev().filter(|&d| saltus.is_multiple_of(d) && (period as u32).is_multiple_of(d));
    let fraction = divisors.map(|d| count((period / d as usize, saltus / d))).find(|rule| rule.0 <= within(2));
    let close = counted.into_iter().filter(|rule| rule.0 <= within(16));
    let (broken, (period, saltus)) = close.chain(fraction).min_by_key(|rule| rule.1)?;
    Some(Near::new(period as u64, saltus.into(), f64::from(broken) / compared as f64))
}

/// The periods without a saltus that most voters keep.
fn without_saltus<T: Copy + Eq>(g: &[T], voters: &[usize], longest: usize) -> impl Iterator<Item = Rule> {
    // From the longest period down, as the earlier heaps lie.
    let mut misses = vec![0u8; longest];
    for &n in voters {
        let value = g[n];
        misses.iter_mut().zip(&g[n - longest..]).for_each(|(misses, &earlier)| *misses += u8::from(earlier != value));
    }
    let mut ranked: Vec<(u8, usize)> = misses.into_iter().rev().zip(1..).collect();
    ranked.select_nth_unstable((COUNTED_IN_FULL - 1).min(longest - 1));
    ranked.into_iter().take(COUNTED_IN_FULL).map(|(_, period)| (period, 0))
}

/// For each saltus, the commonest distance between the first heap of a value and that of the value one saltus lower.
fn with_saltus<T: Copy + Ord + Into<u32>>(g: &[T], voters: &[usize], longest: usize) -> Vec<Rule> {
    // No Grundy value exceeds twice its heap.
    let top = g.iter().copied().max().map_or(0, |top| top.into() as usize).min(2 * g.len());
    let mut first = vec![u32::MAX; top + 1];
    for (heap, &value) in g.iter().enumerate().rev() {
        if let Some(first) = first.get_mut(value.into() as usize) {
            *first = heap as u32;
        }
    }
    let large = (1..=MAX_ODD_PART).step_by(2).flat_map(|odd| (0..29).map(move |i| odd << i));
    let tried = (1..=SMALL_SALTUS).chain(large.filter(|&saltus| saltus > SMALL_SALTUS));
    let favourite = |saltus: u32| {
        let vote = |n: usize| {
            let value = g[n].into() as usize;
            let distance = first.get(value)?.checked_sub(first[value.checked_sub(saltus as usize)?])?;
            (distance as usize <= longest).then_some(distance)
        };
        let votes: [u32; VOTERS] = std::array::from_fn(|i| vote(voters[i]).unwrap_or(0));
        let support = |&distance: &u32| votes.iter().map(|&vote| u32::from(vote == distance)).sum::<u32>();
        let cast = votes.iter().filter(|&&distance| distance > 0);
        cast.max_by_key(|distance| (support(distance), Reverse(**distance))).map(|&period| (period as usize, saltus))
    };
    tried.filter(|&saltus| saltus as usize <= top).filter_map(favourite).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_planted_rule_and_counts_its_breaks() {
        let mut rng = fastrand::Rng::with_seed(11);
        for (period, saltus) in [(1, 1), (3, 2), (7, 4), (9, 3), (43, 16), (215, 128), (34, 0)] {
            let start: Vec<u32> = (0..period).map(|r| r * saltus / period + rng.u32(0..6)).collect();
            let mut g: Vec<u32> = (0..4000).map(|n| start[(n % period) as usize] + n / period * saltus).collect();
            for _ in 0..10 {
                g[rng.usize(2000..4000)] = 1;
            }
            let found = near(&g.iter().copied().collect()).unwrap();
            assert_eq!((found.period, found.saltus), (period.into(), saltus.into()));
            let breaks = (2000..4000).filter(|&n| g[n] != g[n - period as usize] + saltus).count();
            assert_eq!(found.share(), breaks as f64 / 2000.0);
        }
    }

    #[test]
    fn samples_that_miss_the_irregular_residues_hide_no_rule() {
        // In the window of 12,801 heaps, no sample has a residue from 8 to 14.
        let value = |n: u32| n / 17 * 16 + [0, 1, 2, 3, 4, 5, 6, 7, 8, 6, 9, 10, 11, 12, 13, 14, 15][n as usize % 17];
        for len in 12_700..12_900 {
            let found = near(&(0..len).map(value).collect()).unwrap();
            assert_eq!((found.period, found.saltus, found.share()), (17, 16, 0.0), "{len}");
        }
    }

    #[test]
    fn one_break_in_millions_is_not_rounded_away() {
        assert_eq!([0.0, 1e-9, 1.0].map(|share| Near::new(1, 1, share).share()), [0.0, 1e-6, 1.0]);
    }

    #[test]
    fn noise_and_short_windows_promise_nothing() {
        let mut rng = fastrand::Rng::with_seed(12);
        for len in (0..40).chain([5000]) {
            let found = near(&(0..len).map(|_| rng.u32(..) >> rng.u32(0..24)).collect());
            assert_eq!(found.is_some(), len >= 16);
            assert!(found.is_none_or(|found| found.share() > 0.8));
        }
    }
}
