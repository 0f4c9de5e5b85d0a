//! The figures of a game in a sliding window.

use super::{Request, Stats};
use crate::Result;
use crate::census::{Entry, Finding};
use crate::engine::Watch;
use crate::engine::two_heap::{Mask, SlidingWindow};
use crate::proof::SparsePeriod;

impl Request {
    /// How many heaps a replay takes, if the window's own figures are of other heaps or of another mask.
    pub(super) fn heaps_replayed(&self, window: &SlidingWindow, entry: Entry) -> Option<usize> {
        let period = least_period(entry);
        let len = self.heaps + 1;
        let has_these_heaps = window.len() == len || period.is_some() && window.len() < len;
        let needed = period.map_or(len, |proved| proved.last_heap + 2 * proved.pattern.period as usize);
        (!has_these_heaps || self.mask.is_some_and(|mask| !window.sorts_like(mask))).then_some(needed.min(len))
    }

    /// The figures, from a window of this game that slid to these heaps. `watch` is told how far a replay has come.
    pub(super) fn sliding_stats(&self, window: &SlidingWindow, entry: Entry, watch: Watch) -> Result<Stats> {
        let pattern = entry.finding.pattern();
        let mask = self.mask.unwrap_or(window.mask());
        let (mut rare, mut last_rare, mut peak) = (0, None, (0, 0));
        let depth = if let Some(len) = self.heaps_replayed(window, entry) {
            // Where the replay ends early, its last two periods stand for all later heaps.
            let lap = pattern.filter(|_| len <= self.heaps).map_or(0, |pattern| 2 * pattern.period as usize);
            window.review(len, mask, watch, |start, values| {
                for (heap, value) in (start..).zip(values.iter()) {
                    peak = if value > peak.0 { (value, heap) } else { peak };
                    if mask.is_rare(heap, value as usize) {
                        let laps = if heap + lap >= len { (self.heaps - heap) / lap } else { 0 };
                        (rare, last_rare) = (rare + 1 + laps, last_rare.max(Some(heap + laps * lap)));
                    }
                }
            })?
        } else {
            (rare, last_rare, peak) = (window.rare_heaps().count(), window.rare_heaps().last(), window.peak());
            window.depth()
        };
        let exception = pattern.and_then(|pattern| (pattern.preperiod as usize).checked_sub(1));
        let exception = exception.map(|heap| window.values(heap..heap + 1, watch)).transpose()?;
        // The window may have chosen bits for values that these heaps do not reach.
        let unused = !((peak.0 + 1).next_power_of_two() - 1);
        Ok(Stats {
            game: self.game.clone(),
            mask: self.mask.unwrap_or(Mask { bits: mask.bits | unused, ..mask }),
            rare: rare as u64,
            last_rare: last_rare.map(|heap| heap as u64),
            heaps: self.heaps as u64,
            max_value: peak.0.into(),
            max_heap: peak.1 as u64,
            depth: self.depth.then_some(depth as u64),
            pattern,
            proved: pattern.is_some(),
            last_exception_value: exception.map(|values| values.at(0).into()),
        })
    }
}

fn least_period(entry: Entry) -> Option<SparsePeriod> {
    if let Finding::SparsePeriod { least, .. } = entry.finding { Some(*least) } else { None }
}
