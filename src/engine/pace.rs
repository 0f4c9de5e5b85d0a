//! How much work a class is, and how fast a worker has been seen to do it.

use std::time::Duration;

use super::{Class, Method};

/// The work of bringing `class` to heap `stage` by the one method that cores and cards share.
pub fn work(class: &Class, stage: usize) -> f64 {
    Method::ThreeHeap.work(class.values.len(), stage)
}

/// Older measurements fade over this many seconds of newer ones. So a stall is soon forgotten.
const MEMORY: f64 = 2.0;

/// [`work`] a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    work: f64,
    seconds: f64,
}

impl Pace {
    /// A guess, which the first measurements outweigh.
    pub fn guessed(rate: f64) -> Pace {
        Pace { work: rate * 1e-3, seconds: 1e-3 }
    }

    pub fn record(&mut self, work: f64, time: Duration) {
        let fading = (-time.as_secs_f64() / MEMORY).exp();
        *self = Pace { work: self.work * fading + work, seconds: self.seconds * fading + time.as_secs_f64() };
    }

    pub fn rate(self) -> Option<f64> {
        (self.work > 0.0 && self.seconds > 0.0).then(|| self.work / self.seconds)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stall_is_forgotten() {
        let mut pace = Pace::default();
        pace.record(5.0, Duration::from_secs(3));
        (0..200).for_each(|_| pace.record(5.0, Duration::from_millis(50)));
        assert!(pace.rate().unwrap() > 95.0, "{pace:?}");
    }
}
