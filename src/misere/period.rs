//! The period theorem: a pretending function that repeats for long enough repeats for ever.
//!
//! In Kayles `Φ(n + 12) = Φ(n)` from heap 71 to heap 167. Every move from a larger heap leaves a part of at least
//! 83 counters, which 12 fewer would match. So heap `n` has the option set of heap `n − 12`, and can have its element.

use super::scope::Scope;

/// `Φ(n + period) = Φ(n)` for every `n ≥ preperiod`. Both are at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    pub period: usize,
    pub preperiod: usize,
}

impl Period {
    /// The least period that the theorem proves from `values`, which begin at heap 0.
    pub fn find(values: &[u16], scope: Scope) -> Option<Period> {
        let last = values.len() - 1;
        let backwards = Vec::from_iter(values[1..].iter().rev());
        // How many of the last heaps match those a period before. This is the Z-algorithm, which takes linear time:
        // inside the match that reaches furthest, each period begins with what a shorter one has shown.
        let mut matches = vec![0; last + 1];
        let mut furthest = 0;
        (1..=last).find_map(|period| {
            let inside = (furthest + matches[furthest]).saturating_sub(period);
            let known = inside.min(matches[period - furthest]);
            let further = backwards[period + known..].iter().zip(&backwards[known..]).take_while(|(a, b)| a == b);
            matches[period] = known + further.count();
            if matches[period] > inside {
                furthest = period;
            }
            let found = Period { period, preperiod: last - period - matches[period] + 1 };
            (scope.period_bound(found)? <= last).then_some(found)
        })
    }

    /// The least period and preperiod of `values`, which are known to have this period. The two differ only where
    /// the theorem needed a multiple of the number of repeating digits.
    pub fn least(self, values: &[u16]) -> Period {
        let cycle = &values[self.preperiod..][..self.period];
        let repeats =
            |&period: &usize| self.period.is_multiple_of(period) && cycle[period..] == cycle[..self.period - period];
        Period { period: (1..self.period).find(repeats).unwrap_or(self.period), ..self }
    }

    /// The first heap that the period makes like `heap`.
    pub fn reduce(self, heap: u64) -> usize {
        match heap.checked_sub(self.preperiod as u64) {
            Some(past) => self.preperiod + (past % self.period as u64) as usize,
            None => heap as usize,
        }
    }
}
