//! Sizes each submit, so that it is long enough to pay and far too short for a watchdog.
//!
//! Three limits work together. The number of steps follows the measured time. The device stops dealing once it has
//! counted a budget of work, which catches a step that is suddenly dearer. And one dispatch gets only as many items as
//! would be safe if every one were as bad as can be.

use std::time::Duration;

use super::shared::{INDEXED, LINE, Params, STRIPES, TILE};
use crate::engine::gpu::tuning::{MAX_STEPS, SLOWEST_RATE, SUBMIT_TIME, Tuning};

/// The length of the loop that tells whether an adapter has cut loops short. Any above one would do.
const CANARY_ROUNDS: u32 = 3;

pub struct Throttle {
    /// Cells a second in the latest submits. The best counts, so that a stall of the host changes nothing.
    rates: [f64; 4],
    /// How many steps the next submit should have.
    pub steps: usize,
}

impl Throttle {
    pub fn new() -> Throttle {
        Throttle { rates: [SLOWEST_RATE; 4], steps: 1 }
    }

    /// Notes a submit of `steps` steps that did `lines` of work.
    pub fn record(&mut self, steps: usize, lines: u64, time: Duration) {
        self.rates.rotate_right(1);
        self.rates[0] = ((lines * LINE) as f64 / time.as_secs_f64().max(1e-4)).max(SLOWEST_RATE);
        let fitting = (steps as f64 * SUBMIT_TIME.div_duration_f64(time)) as usize;
        self.steps = fitting.clamp(self.steps.div_ceil(2), MAX_STEPS.min(2 * self.steps));
    }

    /// The settings of the next submit.
    pub fn params(&self, tuning: &Tuning, stage: usize) -> Params {
        let rate = self.rates.into_iter().fold(0.0, f64::max);
        let most = |cells: usize, time: Duration| (rate * time.as_secs_f64() / cells as f64).clamp(1.0, 1e9) as u32;
        // A search may read a tile for each likely part, and for each part of its slice as a pair and in a triple.
        let tiles = (TILE * tuning.batches).min(stage) + 2 * tuning.parts.min(stage) + 1;
        Params {
            stage: stage as u32,
            block: tuning.block as u32,
            pairs: tuning.pairs as u32,
            bitset: tuning.bitset as u32,
            parts: tuning.parts as u32,
            batches: tuning.batches as u32,
            dense: tuning.dense as u32,
            look_cells: tuning.look_cells as u32,
            look_parts: tuning.look_parts as u32,
            budget: (2.0 * rate * SUBMIT_TIME.as_secs_f64() / (LINE * STRIPES as u64) as f64) as u32,
            // A row costs about what it seems to, so it needs no allowance for bad luck.
            most_rows: most(
                (tuning.pairs + tuning.bitset).min(stage).max(INDEXED),
                SUBMIT_TIME.min(tuning.worst_dispatch),
            ),
            most_searches: most(TILE * tiles, tuning.worst_dispatch),
            canary: CANARY_ROUNDS,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_rate(rate: f64) -> Throttle {
        let mut throttle = Throttle::new();
        (0..10).for_each(|_| throttle.record(throttle.steps, (rate * 0.01) as u64 / LINE, Duration::from_millis(10)));
        throttle
    }

    #[test]
    fn a_stall_shrinks_nothing_for_long() {
        let mut throttle = at_rate(1e11);
        let before = throttle.params(&Tuning::HARDWARE, 100_000);
        throttle.record(throttle.steps, 1000, Duration::from_secs(3));
        assert_eq!(throttle.params(&Tuning::HARDWARE, 100_000), before);
        throttle.record(throttle.steps, 1000, Duration::from_millis(10));
        assert_eq!(throttle.steps, MAX_STEPS);
    }

    #[test]
    fn the_worst_submit_stays_under_a_watchdog() {
        for rate in [SLOWEST_RATE, 1e9, 1e12] {
            let params = at_rate(rate).params(&Tuning::HARDWARE, 1 << 20);
            let search = TILE as f64 * f64::from(128 * params.batches + 2 * params.parts);
            let cells = f64::from(params.budget) * 1024.0 + f64::from(params.most_searches) * search;
            assert!((0.3..1.0).contains(&(cells / rate)), "{rate}");
        }
    }
}
