//! The time left, where heaps may cost the same each, or more and more.

/// What the cost is taken to grow as until that is measured: the square of the heaps.
const USUAL_POWER: f64 = 2.0;

/// The first moments of a run go to starting threads and parting classes, and say little about its pace.
const SHORTEST_OBSERVATION: f64 = 1.0;

/// Each mark is this many times as deep as the last, so that a pace is measured over a good part of the run.
const MARK_SPACING: f64 = 1.3;

/// How a run has advanced. Depths are shares of the window, from 0 to 1.
#[derive(Default)]
pub struct Timeline {
    /// Where the run started, as from a checkpoint. Rebuilding its tables there takes a time that does not recur.
    start: Option<f64>,
    /// Later depths and the seconds that had passed, each depth well past the one before.
    marks: Vec<(f64, f64)>,
}

impl Timeline {
    /// Notes `depth` at `seconds`, and gives the seconds left once there is a pace to go by.
    ///
    /// The time is taken to be a power of the depth. For a `single` sequence that is measured: 1 for a sparse game,
    /// 2 for a dense one, up to 3 otherwise. Several advance in turns, which would hide it.
    pub fn left(&mut self, depth: f64, seconds: f64, single: bool) -> Option<f64> {
        // Once the values are all there, only proofs are left, and the heaps say nothing of how long those take.
        if depth <= *self.start.get_or_insert(depth) || depth >= 1.0 {
            return None;
        }
        let now = (depth, seconds);
        self.marks.retain(|mark| mark.0 <= depth);
        if self.marks.last().is_none_or(|last| depth > MARK_SPACING * last.0) {
            self.marks.push(now);
        }
        if seconds - self.marks[0].1 < SHORTEST_OBSERVATION {
            return None;
        }
        let slope = |from: (f64, f64), to: (f64, f64)| (to.1 - from.1) / (to.0 - from.0);
        let power = match self.marks[..] {
            [.., early, middle, _] if single => {
                let growth = (slope(middle, now) / slope(early, middle)).ln();
                1.0 + (growth / ((middle.0 + depth) / (early.0 + middle.0)).ln()).clamp(0.0, 2.0)
            }
            _ => USUAL_POWER,
        };
        let from = self.marks[self.marks.len().saturating_sub(2)];
        let left = (seconds - from.1) * (1.0 - depth.powf(power)) / (depth.powf(power) - from.0.powf(power));
        left.is_finite().then_some(left.max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_growth() {
        for power in [1, 2, 3] {
            let (mut timeline, at) = (Timeline::default(), |depth: f64| 100.0 * depth.powi(power));
            let left = [0.0, 0.1, 0.14, 0.2, 0.25].map(|depth| timeline.left(depth, at(depth), true));
            assert_eq!(left[..2], [None, None]);
            assert_eq!(timeline.left(1.0, at(1.0), true), None);
            assert!((left[4].unwrap() / (at(1.0) - at(0.25)) - 1.0).abs() < 0.15, "{power}: {left:?}");
        }
    }

    /// A run of 100 seconds resumes with 64 of them done, and first rebuilds its tables for 5.
    #[test]
    fn what_a_checkpoint_supplied_is_no_part_of_the_pace() {
        for single in [true, false] {
            let mut timeline = Timeline::default();
            assert_eq!([0.0, 4.9].map(|seconds| timeline.left(0.8, seconds, single)), [None, None]);
            let left = [0.81, 0.82].map(|depth| timeline.left(depth, 5.0 + 100.0 * depth * depth - 64.0, single));
            assert!((left[1].unwrap() - (100.0 - 67.24)).abs() < 1e-6, "{left:?}");
        }
    }
}
