//! Sequences that are timed in the place of many.

use crate::engine::Class;
use crate::game::Rules;

/// This share of a sample is drawn evenly and not by cost, since a short time is a noisy one.
const DRAWN_EVENLY: f64 = 0.25;

/// The cost of a two-heap game grows steeply up to about this heap, where the search for witnesses starts to pay. A
/// trial that ends sooner takes a typical power for what follows.
const STEADY_FROM: f64 = 40_000.0;
const TYPICAL_POWER: f64 = 1.25;

/// What is known beforehand of how a cost grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Growth {
    /// Finite codes with three-heap splits: at least as the square, however much a fixed cost hides that.
    Tables,
    /// The same with two-heap splits: at most as the square.
    TwoHeap,
    Unknown,
}

/// One of a job's open sequences.
#[derive(Clone, Debug)]
pub struct Specimen {
    /// Which one.
    pub index: usize,
    /// How many it stands for.
    pub weight: f64,
    /// The seconds of its first stage, which each of its runs repeats.
    pub overhead: f64,
    /// The depth and the seconds of each run.
    runs: Vec<(usize, f64)>,
    growth: Growth,
}

impl Specimen {
    /// One for each class, of like kinds together. Their first stage took `seconds` in all.
    pub fn all(classes: &[Class], seconds: f64) -> Vec<Specimen> {
        let specimen = |(index, class): (usize, &Class)| {
            let repeats = class.games.iter().any(|game| matches!(Rules::of(game), Rules::Repeating { .. }));
            let growth = match class.most_parts() {
                3 if !repeats => Growth::Tables,
                2 if !repeats => Growth::TwoHeap,
                _ => Growth::Unknown,
            };
            Specimen { index, weight: 1.0, overhead: seconds / classes.len() as f64, runs: Vec::new(), growth }
        };
        let mut all = Vec::from_iter(classes.iter().enumerate().map(specimen));
        all.sort_by_cached_key(|specimen| {
            (classes[specimen.index].most_parts(), classes[specimen.index].values.peak())
        });
        all
    }

    pub fn is_new(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn has_tables(&self) -> bool {
        self.growth == Growth::Tables
    }

    pub fn record(&mut self, depth: usize, seconds: f64) {
        self.runs.push((depth, seconds));
    }

    /// The seconds that it last took.
    pub fn last_run(&self) -> f64 {
        self.runs.last().map_or(self.overhead, |run| run.1).max(1e-9)
    }

    /// The seconds from the first stage to `heaps`, or to its last depth if that is further. The cost is taken to go
    /// on growing as it last did.
    pub fn seconds_to(&self, heaps: usize) -> f64 {
        let net = |&(depth, seconds): &(usize, f64)| (depth as f64, (seconds - self.overhead).max(seconds / 4.0));
        let Some(last) = self.runs.last().map(net) else { return 0.0 };
        let (doublings, least, most) = match self.growth {
            Growth::Tables => (2, 2.0, 3.0),
            Growth::TwoHeap => (1, 0.9, if last.0 < STEADY_FROM { TYPICAL_POWER } else { 2.0 }),
            Growth::Unknown => (2, 1.0, 3.0),
        };
        let earlier = net(&self.runs[self.runs.len().saturating_sub(doublings + 1)]);
        let power = (last.1 / earlier.1).ln() / (last.0 / earlier.0).ln();
        let power = f64::clamp(if power.is_finite() { power } else { 2.0 }, least, most);
        last.1 * (heaps as f64 / last.0).max(1.0).powf(power)
    }
}

/// About `size` of the specimens, which stand for them all. One is kept with a chance in proportion to the cost that it
/// stands for, so the few that will take most of the time are not lost.
pub fn thinned(sample: &[Specimen], size: usize) -> Vec<Specimen> {
    let mut sample = sample.to_vec();
    if sample.len() <= size {
        return sample;
    }
    sample.sort_by(|a, b| a.last_run().total_cmp(&b.last_run()));
    let weight: f64 = sample.iter().map(|specimen| specimen.weight).sum();
    let cost: f64 = sample.iter().map(|specimen| specimen.weight * specimen.last_run()).sum();
    // Steps of equal length along the sorted sample leave less to luck than draws would.
    let mut position = 0.5;
    sample.retain_mut(|specimen| {
        let share = specimen.weight * (DRAWN_EVENLY / weight + (1.0 - DRAWN_EVENLY) * specimen.last_run() / cost);
        let chance = (size as f64 * share).min(1.0);
        specimen.weight /= chance;
        position += chance;
        let is_kept = position >= 1.0;
        position -= f64::from(is_kept);
        is_kept
    });
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    fn specimen(index: usize, seconds: impl Fn(f64) -> f64) -> Specimen {
        let runs = [500, 1000, 2000].map(|depth| (depth, 0.001 + seconds(depth as f64))).into();
        Specimen { index, weight: 1.0, overhead: 0.001, runs, growth: Growth::Unknown }
    }

    #[test]
    fn the_cost_goes_on_growing_as_it_has() {
        for power in [1.0, 2.2, 3.0] {
            let seconds = |depth: f64| (depth / 500.0).powf(power);
            let found = specimen(0, seconds).seconds_to(20_000);
            assert!((found / seconds(20_000.0) - 1.0).abs() < 1e-9, "{power}: {found}");
        }
        assert!((specimen(0, |_| 2.0).seconds_to(0) - 2.0).abs() < 1e-9);
    }

    #[test]
    fn the_steep_start_of_a_two_heap_game_is_not_carried_on() {
        let steep = Specimen { growth: Growth::TwoHeap, ..specimen(0, |depth| depth.powi(3)) };
        assert!(steep.seconds_to(20_000) < 20.0 * steep.seconds_to(2000));
    }

    #[test]
    fn a_thinned_sample_keeps_the_dearest_and_the_total() {
        let cost = |index: usize| if index == 77 { 5000.0 } else { 1.0 + (index % 10) as f64 };
        let all = Vec::from_iter((0..1000).map(|index| specimen(index, |depth| cost(index) * depth)));
        let total = |sample: &[Specimen]| sample.iter().map(|one| one.weight * one.seconds_to(9000)).sum::<f64>();
        let few = thinned(&thinned(&all, 100), 12);
        assert!(few.len() <= 12 && few.iter().any(|one| (one.index, one.weight) == (77, 1.0)), "{few:?}");
        assert!((total(&few) / total(&all) - 1.0).abs() < 0.1, "{few:?}");
    }
}
