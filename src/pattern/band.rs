//! The line that the later values follow, the band about it, and the heaps that fall outside.

use super::Near;
use crate::Values;

/// Only this many of the last heaps are read, which keeps the sorting quick.
const MOST_HEAPS: usize = 1 << 20;

/// A heap is an outlier if it lies this many times the spread of the middle half beyond that half. It is Tukey's figure
/// for points that are far out.
const FENCE: f64 = 3.0;

/// The spread counts as at least this, or a value that is off by one would be an outlier of an exact line.
const LEAST_SPREAD: f64 = 1.0;

/// Over a quarter of the window, the line of a fraction may drift by this many spreads. A period that slips by a heap or
/// two now and then should keep its slope.
const LEEWAY: f64 = 2.0;

/// How the second half of a window lies about a line through the origin.
#[derive(Clone, Debug, PartialEq)]
pub struct Band {
    /// The first heap that was read.
    pub from: usize,
    /// The rise of the line for each heap.
    pub slope: f64,
    /// The slope as a saltus and a period in lowest terms, if it is 0 or that of the nearest rule.
    pub fraction: Option<(u64, u64)>,
    /// The least of `G(n) − slope·n` but for the outliers.
    pub low: f64,
    /// The greatest of `G(n) − slope·n` but for the outliers.
    pub high: f64,
    /// The heaps outside the band, rising.
    pub outliers: Vec<usize>,
}

/// The band of a window whose nearest rule is `near`, or `None` for fewer than 16 values.
pub fn band(values: &Values, near: Option<Near>) -> Option<Band> {
    if values.len() < 16 {
        return None;
    }
    let heaps = (values.len() / 2).max(values.len().saturating_sub(MOST_HEAPS))..values.len();
    let value = |heap: usize| f64::from(values.at(heap));
    let distance = |heap: usize, slope: f64| value(heap) - slope * heap as f64;
    // The middle half of the slopes between heaps that lie far apart is not moved by rare drops.
    let span = heaps.len() / 2;
    let slopes = sorted((heaps.start..heaps.end - span).map(|heap| (value(heap + span) - value(heap)) / span as f64));
    let estimate = middle_half(&slopes).iter().sum::<f64>() / middle_half(&slopes).len() as f64;
    let quartiles = |slope: f64| {
        let distances = sorted(heaps.clone().map(|heap| distance(heap, slope)));
        let middle = middle_half(&distances);
        (middle[0], middle[middle.len() - 1])
    };
    let spread = |(first, third): (f64, f64)| (third - first).max(LEAST_SPREAD);
    // A simple fraction is taken if its line parts from the estimated one by little more than the values scatter.
    let scatter = LEEWAY * spread(quartiles(estimate));
    let fractions = [(0, 1)].into_iter().chain(near.map(|near| lowest_terms(near.saltus, near.period)));
    let as_slope = |(saltus, period): (u64, u64)| saltus as f64 / period as f64;
    let fraction =
        fractions.into_iter().find(|&fraction| (as_slope(fraction) - estimate).abs() * (span as f64) < scatter);
    let slope = fraction.map_or(estimate, as_slope);

    let (first, third) = quartiles(slope);
    let fences = first - FENCE * spread((first, third))..=third + FENCE * spread((first, third));
    let (inside, outliers): (Vec<usize>, _) = heaps.clone().partition(|&heap| fences.contains(&distance(heap, slope)));
    let distances = inside.iter().map(|&heap| distance(heap, slope));
    let low = distances.clone().fold(first, f64::min);
    let high = distances.fold(third, f64::max);
    Some(Band { from: heaps.start, slope, fraction, low, high, outliers })
}

fn sorted(numbers: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable_by(f64::total_cmp);
    numbers
}

fn middle_half(sorted: &[f64]) -> &[f64] {
    &sorted[sorted.len() / 4..sorted.len() - sorted.len() / 4]
}

fn lowest_terms(saltus: u64, period: u64) -> (u64, u64) {
    let divisor = (1..=period).rev().find(|&d| saltus.is_multiple_of(d) && period.is_multiple_of(d)).unwrap_or(1);
    (saltus / divisor, period / divisor)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_planted_line_and_its_drops() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut g = Vec::from_iter((0..4000).map(|heap| heap * 4 / 7 + rng.u32(..6)));
        (g[2500], g[3999]) = (3, 1000);
        let values: Values = g.into_iter().collect();
        let with_rule = band(&values, Some(Near::new(14, 8, 0.5))).unwrap();
        assert_eq!((with_rule.fraction, &with_rule.outliers[..]), (Some((4, 7)), &[2500, 3999][..]));
        assert!((-1.0..0.0).contains(&with_rule.low) && with_rule.high < 5.001, "{with_rule:?}");
        let with_false_rule = band(&values, Some(Near::new(2, 1, 0.9))).unwrap();
        assert!(with_false_rule.fraction.is_none() && (with_false_rule.slope - 4.0 / 7.0).abs() < 1e-3);
    }

    #[test]
    fn level_noise_has_no_slope() {
        let mut rng = fastrand::Rng::with_seed(2);
        let found = band(&(0..2000).map(|_| rng.u32(..50)).collect(), None).unwrap();
        assert_eq!((found.slope, found.low, found.high, found.outliers.len()), (0.0, 0.0, 49.0, 0));
    }
}
