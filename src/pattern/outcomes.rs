//! The period of the outcomes: of which heaps the player to move loses.
//!
//! It divides the period of the values, and may be shorter. `S(4,6,11,14)` has values of period 34, and its losing heaps
//! already repeat after 17.

use super::Pattern;

impl Pattern {
    /// The least pattern of the outcomes, which has no saltus, in a sequence that has this pattern. `None` if `value`
    /// does not know the heaps up to the end of the first period.
    pub(crate) fn of_outcomes(self, value: impl Fn(u64) -> Option<u64>) -> Option<Pattern> {
        let end = self.preperiod + self.period;
        value(end - 1)?;
        let loses = |heap| value(heap) == Some(0);
        if self.saltus > 0 {
            // From the second period on, no value is 0.
            let last_loss = (0..end).rfind(|&heap| loses(heap))?;
            return Some(Pattern { period: 1, saltus: 0, preperiod: last_loss + 1 });
        }
        let repeats = |&period: &u64| (self.preperiod..end - period).all(|heap| loses(heap) == loses(heap + period));
        let period = (1..=self.period).filter(|&period| self.period.is_multiple_of(period)).find(repeats)?;
        let last_exception = (0..self.preperiod).rfind(|&heap| loses(heap) != loses(heap + period));
        Some(Pattern { period, saltus: 0, preperiod: last_exception.map_or(0, |heap| heap + 1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Values;

    #[test]
    fn it_is_the_least_pattern_of_the_losing_heaps() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let pattern = Pattern { period: rng.u64(1..9), saltus: rng.u64(..4) / 3, preperiod: rng.u64(..7) };
            let start: Values =
                (0..pattern.preperiod + pattern.period).map(|heap| rng.u32(..3) * heap.min(1) as u32).collect();
            let loses = |heap| pattern.value(&start, heap) == Some(0);
            let candidates =
                (1..9).flat_map(|period| (0..20).map(move |preperiod| Pattern { period, saltus: 0, preperiod }));
            let least =
                candidates.into_iter().find(|it| (it.preperiod..80).all(|heap| loses(heap) == loses(heap + it.period)));
            assert_eq!(pattern.of_outcomes(|heap| pattern.value(&start, heap)), least, "{pattern} from {start:?}");
        }
    }
}
