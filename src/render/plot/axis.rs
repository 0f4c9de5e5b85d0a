//! Scales and their ticks.

/// A linear map from the numbers `low..=high` to the pixels `from..=to`.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
    pub from: f64,
    pub to: f64,
}

impl Axis {
    pub fn pixel(&self, number: f64) -> f64 {
        self.from + (number - self.low) / (self.high - self.low) * (self.to - self.from)
    }

    /// Round whole numbers in range, at least `gap` pixels apart.
    pub fn ticks(&self, gap: f64) -> impl Iterator<Item = i64> + use<> {
        let least = (self.high - self.low) * gap / (self.to - self.from).abs();
        let mut steps = (0..18).flat_map(|power| [1, 2, 5].map(|lead| lead * 10i64.pow(power)));
        let step = steps.find(|&step| step as f64 >= least).unwrap_or(i64::MAX);
        let first = (self.low / step as f64).ceil() as i64;
        let last = (self.high / step as f64).floor() as i64;
        (first..=last).map(move |index| index * step)
    }

    /// The place of a count on a log scale that has room for 0.
    pub fn logarithm(count: u64) -> f64 {
        (1.0 + count as f64).log2()
    }

    /// 0, and powers of two whose [`Axis::logarithm`] is in range, at least about `gap` pixels apart.
    pub fn powers(&self, gap: f64) -> impl Iterator<Item = u64> + use<> {
        let step = ((self.high - self.low) * gap / (self.to - self.from).abs()).ceil() as usize;
        let high = self.high;
        let powers = (if step > 1 { step } else { 0 }..64).step_by(step.max(1)).map(|power| 1 << power);
        std::iter::once(0).chain(powers).take_while(move |&count| Axis::logarithm(count) <= high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_in_range() {
        let ticks = |low, high| Axis { low, high, from: 200.0, to: 0.0 }.ticks(40.0).collect::<Vec<_>>();
        assert_eq!(ticks(0.0, 1.0), [0, 1]);
        assert_eq!(ticks(-130.0, 20.5), [-100, -50, 0]);
        assert_eq!(ticks(0.0, 1600.0), [0, 500, 1000, 1500]);
    }
}
