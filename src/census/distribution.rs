//! Which heaps have a value, and how many have each. A proved pattern spares reading the heaps one by one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use super::Sequence;
use crate::engine::MAX_HEAPS;
use crate::{Error, Pattern, Proved, Result};

/// The most distinct values to count one by one, which takes some hundred megabytes.
const MAX_DISTINCT: usize = 1 << 23;

/// The values of a range of heaps.
pub(super) struct Distribution<'a> {
    sequence: &'a Sequence,
    /// The heaps that are read one by one.
    early: Range<u64>,
    /// The next period. Each later heap is one of these and some laps.
    first_lap: Range<u64>,
    last: u64,
    period: u64,
    saltus: u64,
}

impl<'a> Distribution<'a> {
    pub fn new(sequence: &'a Sequence, heaps: RangeInclusive<u64>) -> Result<Self> {
        let (first, last) = heaps.into_inner();
        if first > last || last == u64::MAX || sequence.value(last).is_none() {
            return Err(Error::Input(format!("the values of the heaps {first} to {last} are not known")));
        }
        let none = Pattern { period: 1, saltus: 0, preperiod: u64::MAX };
        let Pattern { period, saltus, preperiod } = sequence.proved().map_or(none, Proved::pattern);
        let start = preperiod.clamp(first, last + 1);
        if start - first > MAX_HEAPS as u64 + 1 {
            return Err(Error::Input(format!("with no period, the limit is {MAX_HEAPS} heaps past --from")));
        }
        let first_lap = start..(last + 1).min(start + period);
        Ok(Distribution { sequence, early: first..start, first_lap, last, period, saltus })
    }

    fn read(&self, heaps: &Range<u64>) -> impl Iterator<Item = (u64, u64)> + use<'a> {
        heaps.clone().zip(self.sequence.values_from(heaps.start))
    }

    /// How many laps past `heap` stay in the range.
    fn laps(&self, heap: u64) -> u64 {
        (self.last - heap) / self.period
    }

    /// The heaps that have `value`, ascending.
    pub fn heaps_with(self, value: u64) -> impl Iterator<Item = u64> + use<'a> {
        // With a saltus, each heap of the first lap leads to the value once at most.
        let reaching = |(heap, own): (u64, u64)| {
            let rise = value.checked_sub(own)?;
            let laps = rise.checked_div(self.saltus).unwrap_or(0);
            (laps * self.saltus == rise && laps <= self.laps(heap)).then(|| heap + laps * self.period)
        };
        let mut found = Vec::from_iter(self.read(&self.first_lap).filter_map(reaching));
        found.sort_unstable();
        let rounds = if self.saltus == 0 && !found.is_empty() { u64::MAX } else { 1 };
        let places = found.len();
        let later = (0..rounds).flat_map(move |round| (0..places).map(move |place| (round, place)));
        let later = later.map(move |(round, place)| found[place] + round * self.period);
        let early = self.read(&self.early).filter(move |&(_, own)| own == value).map(|(heap, _)| heap);
        early.chain(later.take_while(move |&heap| heap <= self.last))
    }

    /// Each value that occurs, ascending, with the number of its heaps.
    pub fn histogram(&self) -> Result<impl Iterator<Item = (u64, u64)> + Clone + use<>> {
        // With a saltus, each further period brings a new value at least.
        if self.saltus > 0 && !self.first_lap.is_empty() && self.laps(self.first_lap.start) > MAX_HEAPS as u64 {
            let cause = format!("the values climb, so the histogram would pass the limit of {MAX_HEAPS} lines");
            return Err(Error::Input(format!("{cause}; lower --heaps")));
        }
        let mut counts = FxHashMap::<u64, u64>::default();
        for (_, value) in self.read(&self.early) {
            *counts.entry(value).or_default() += 1;
            if counts.len() > MAX_DISTINCT {
                let cause =
                    format!("with no proved period, the limit is {MAX_DISTINCT} distinct values; lower --heaps");
                return Err(Error::Input(cause));
            }
        }
        // The least value that is still to come from each source, its count, and how often it will rise by the saltus.
        let mut sources = BinaryHeap::from_iter(counts.into_iter().map(|(value, count)| Reverse((value, count, 0))));
        let saltus = self.saltus;
        sources.extend(self.read(&self.first_lap).map(|(heap, value)| match saltus {
            0 => Reverse((value, 1 + self.laps(heap), 0)),
            _ => Reverse((value, 1, self.laps(heap))),
        }));
        Ok(std::iter::from_fn(move || {
            let (least, mut total) = (sources.peek()?.0.0, 0);
            while let Some(&Reverse((value, count, rises))) = sources.peek().filter(|next| next.0.0 == least) {
                sources.pop();
                sources.extend((rises > 0).then(|| Reverse((value + saltus, count, rises - 1))));
                total += count;
            }
            Some((least, total))
        }))
    }
}
