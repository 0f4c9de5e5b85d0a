//! The sparse-period theorem of `docs/sliding-window.md`, for the values of a sliding window.

use crate::engine::Watch;
use crate::engine::two_heap::{Recurrence, SlidingWindow};
use crate::{Break, Pattern, Result};

/// The least period of a game, which holds for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SparsePeriod {
    /// With the least preperiod.
    pub pattern: Pattern,
    /// The last heap that the theorem needs.
    pub last_heap: usize,
}

impl SparsePeriod {
    /// Whether the game has `other` too.
    pub fn implies(self, other: Pattern) -> bool {
        other.saltus == 0
            && other.period.is_multiple_of(self.pattern.period)
            && other.preperiod >= self.pattern.preperiod
    }

    /// The first heap that has the same values after it as `heap`.
    fn earliest(self, heap: u64) -> usize {
        let Pattern { period, preperiod, .. } = self.pattern;
        heap.checked_sub(preperiod).map_or(heap, |past| preperiod + past % period) as usize
    }
}

impl SlidingWindow {
    /// How far it must go to prove the period, if the values came round again by heap `heaps`.
    pub fn proof_needs(&self, heaps: usize) -> Option<usize> {
        let Recurrence { end, period } = self.recurrence().filter(|found| found.end + found.period <= heaps + 1)?;
        Some(end.max(self.width()) + self.width() + period - 1)
    }

    /// The period, if the values came round again by heap `heaps` and it has gone far enough for the proof.
    pub fn period(&self, heaps: usize, watch: Watch) -> Result<Option<SparsePeriod>> {
        let last_heap = self.proof_needs(heaps).filter(|&needed| needed < self.len());
        let Some((last_heap, Recurrence { end, period })) = last_heap.zip(self.recurrence()) else { return Ok(None) };
        let len = self.memory_len();
        let last_mismatch = |from: usize, to: usize| {
            let found = self.mismatch([from, from + period], to - from, true, watch)?;
            Result::<_>::Ok(found.map(|found| from + found.distance))
        };
        if last_mismatch(end - len, end)?.is_some() {
            return Err(self.unsound());
        }
        // Once a landmark comes round again, all later heaps do, so the landmarks can be bisected.
        let ends = Vec::from_iter(self.state.landmarks.list.iter().map(|old| old.end).filter(|&old| old < end));
        let mut between = &ends[..];
        let mut heaps = 0..end;
        while let Some(&middle) = between.get(between.len() / 2) {
            (between, heaps) = match last_mismatch(middle - len, middle)? {
                Some(heap) => (&between[between.len() / 2 + 1..], heap..heaps.end),
                None => (&between[..between.len() / 2], heaps.start..middle),
            };
        }
        let preperiod = last_mismatch(heaps.start, heaps.end)?.map_or(0, |heap| heap as u64 + 1);
        Ok(Some(SparsePeriod { pattern: Pattern { period: period as u64, saltus: 0, preperiod }, last_heap }))
    }

    /// The first heap at which `pattern`, with no saltus, fails: of all heaps if the `least` period is proved, and
    /// else of those that it has passed.
    pub fn first_break(&self, pattern: Pattern, least: Option<SparsePeriod>, watch: Watch) -> Result<Option<Break>> {
        let from = pattern.preperiod;
        let first_claim = from + pattern.period;
        let (starts, count) = match least {
            Some(least) if least.implies(pattern) => return Ok(None),
            Some(least) => {
                let count = least.pattern.preperiod.saturating_sub(from) + least.pattern.period;
                ([from, first_claim].map(|heap| least.earliest(heap)), count)
            }
            None => ([from as usize, first_claim as usize], (self.len() as u64).saturating_sub(first_claim)),
        };
        Ok(self.mismatch(starts, count as usize, false, watch)?.map(|found| Break {
            heap: first_claim + found.distance as u64,
            actual: found.values[1].into(),
            predicted: found.values[0].into(),
        }))
    }
}
