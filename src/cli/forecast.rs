//! The progress of one game, whose heaps may cost the same each, or more and more.

use std::sync::Mutex;
use std::time::Instant;

use saltus::Game;

use super::progress::Bar;

/// A bar whose time left comes from how the cost has grown so far.
pub struct Forecast {
    bar: Bar,
    label: String,
    heaps: usize,
    began: Instant,
    /// Heaps reached and the seconds that had passed, each heap well past the one before.
    marks: Mutex<Vec<(f64, f64)>>,
}

impl Forecast {
    /// For `task` on `games`, which ends at `heaps` at the latest.
    pub fn new(games: &[Game], task: &str, heaps: usize) -> Forecast {
        Forecast {
            bar: Bar::new(),
            label: match games {
                [game] => format!("{game}: {task}"),
                _ => format!("{} games: {task}", games.len()),
            },
            heaps,
            began: Instant::now(),
            marks: Mutex::default(),
        }
    }

    pub fn show(&self, heap: usize) {
        let now = (heap as f64, self.began.elapsed().as_secs_f64());
        let mut marks = self.marks.lock().expect("nothing here panics");
        if marks.last().is_none_or(|last| now.0 > 1.3 * last.0) {
            marks.push(now);
        }
        let left = seconds_left(&marks, now, self.heaps as f64);
        self.bar.show(now.1 / (now.1 + left), || format!("{} {heap} of {}", self.label, self.heaps));
    }
}

/// Takes the total time to be a power of the heaps: 1 for a sparse game, 2 for a dense one, up to 3 otherwise.
fn seconds_left(marks: &[(f64, f64)], now: (f64, f64), heaps: f64) -> f64 {
    let slope = |from: (f64, f64), to: (f64, f64)| (to.1 - from.1) / (to.0 - from.0);
    let (from, power) = match *marks {
        [.., early, middle, _] => {
            let growth =
                (slope(middle, now) / slope(early, middle)).ln() / ((middle.0 + now.0) / (early.0 + middle.0)).ln();
            (middle, if growth.is_finite() { 1.0 + growth.clamp(0.0, 2.0) } else { 1.0 })
        }
        _ => (marks[0], 1.0),
    };
    let left = (now.1 - from.1) * (heaps.powf(power) - now.0.powf(power)) / (now.0.powf(power) - from.0.powf(power));
    if left >= 0.0 { left } else { f64::INFINITY }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_time_left_follows_the_growth() {
        for power in [1, 2] {
            let at = |heap: f64| (heap, (heap / 100.0).powi(power));
            let left = seconds_left(&[at(100.0), at(140.0), at(200.0)], at(250.0), 1000.0);
            assert!((left - (at(1000.0).1 - at(250.0).1)).abs() < 1e-6, "{left}");
        }
        assert_eq!(seconds_left(&[(5.0, 0.1)], (5.0, 0.1), 1000.0), f64::INFINITY);
    }
}
