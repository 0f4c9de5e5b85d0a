//! The values of a game as plain values, a twist and a list of exceptions.

use std::ops::ControlFlow::{self, Break, Continue};

use rustc_hash::FxHashMap;

use super::form::Setting;
use super::moves::Moves;
use super::plain::{Blocks, Plain, Point};
use super::twist::Twist;
use crate::Pattern;

/// A chain is followed to this heap.
pub(super) const REACH: i64 = 1_000_000_000_000_000_000;

/// Told the heaps that a move leaves, smallest first, perhaps more than once.
type OnParts<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// A non-empty heap that lacks its plain value, and the untwisted value that it has instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Exception {
    pub heap: i64,
    pub value: i64,
}

/// The exact values of a game up to heap 10^18.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    pub(super) plain: Plain,
    /// The plain values in their smallest blocks, of one period each.
    pub(super) laps: Blocks,
    pub(super) twist: Twist,
    /// In rising order.
    pub(super) exceptions: Vec<Exception>,
    /// The value of each exception, by its heap.
    by_heap: FxHashMap<i64, i64>,
    /// No heap has a lower [`Self::weight`] than this.
    least_weight: i128,
}

impl Chain {
    /// Right for the first values of `setting`.
    pub(super) fn start(setting: &Setting) -> Chain {
        let plain = setting.plain.clone();
        let laps = Blocks::new(&plain, plain.saltus);
        let mut chain = Chain {
            plain,
            laps,
            twist: setting.twist.clone(),
            exceptions: Vec::new(),
            by_heap: FxHashMap::default(),
            least_weight: 0,
        };
        let weights = chain.laps.points.iter().map(|point| chain.weight(point.place, point.low));
        chain.least_weight = weights.fold(i128::MAX, i128::min);
        let exceptions = setting.first_heaps().filter(|&(heap, _)| !setting.is_plain(heap));
        exceptions.for_each(|(heap, value)| chain.push(Exception { heap, value }));
        chain
    }

    pub(super) fn push(&mut self, exception: Exception) {
        self.least_weight = self.least_weight.min(self.weight(exception.heap, exception.value));
        self.exceptions.push(exception);
        self.by_heap.insert(exception.heap, exception.value);
    }

    /// The non-empty heaps that lack their plain values, in rising order.
    pub fn exceptions(&self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + '_ {
        self.exceptions.iter().map(|exception| exception.heap as u64)
    }

    /// Each exception from `heap` on, with its value.
    pub(super) fn links_from(&self, heap: u64) -> impl Iterator<Item = [u64; 2]> + '_ {
        self.exceptions().filter(move |&link| link >= heap).filter_map(|link| Some([link, self.value(link)?]))
    }

    /// The period of the plain values.
    pub fn period(&self) -> u64 {
        self.plain.period() as u64
    }

    /// The rise of the plain values for each heap.
    pub fn slope(&self) -> f64 {
        self.plain.saltus as f64 / self.period() as f64
    }

    /// Whether some bit has a twist.
    pub fn is_twisted(&self) -> bool {
        self.twist.top_bit().is_some()
    }

    /// `G(heap)`, up to heap 10^18.
    pub fn value(&self, heap: u64) -> Option<u64> {
        match heap {
            0 => Some(0),
            _ => (heap <= REACH as u64).then(|| self.twist.apply(self.untwisted(heap as i64)) as u64),
        }
    }

    /// The largest value of the heaps `0..=last`, and its first heap.
    pub fn peak(&self, last: u64) -> (u64, u64) {
        let last = last.min(REACH as u64) as i64;
        // The plain heaps of one residue have rising values.
        let latest = |heap: i64| (1..=heap).rev().step_by(self.period() as usize).find(|&heap| self.is_plain(heap));
        let plain = (last - self.plain.period() + 1..=last).filter_map(latest).map(|heap| heap as u64);
        let heaps = plain.chain(self.exceptions().take_while(|&heap| heap <= last as u64));
        let peak = heaps.filter_map(|heap| Some((self.value(heap)?, !heap))).fold((0, !0), Ord::max);
        (peak.0, !peak.1)
    }

    /// The last heap of value 0.
    pub fn last_loss(&self) -> u64 {
        let plain = self.laps.owners(0).filter(|&heap| self.is_plain(heap));
        let exceptions =
            self.exceptions.iter().filter(|exception| exception.value == 0).map(|exception| exception.heap);
        plain.chain(exceptions).fold(0, i64::max) as u64
    }

    /// Tells `found` every list of `count` non-empty heaps that add up to `total` and whose values have the nim-sum
    /// `target`. `count` is 1, 2 or 3, and `total` is at most 10^18.
    pub fn partitions(&self, total: u64, count: usize, target: u64, found: OnParts) -> ControlFlow<()> {
        let Ok(target) = i64::try_from(target) else { return Continue(()) };
        self.complete(&mut [0; 3][..count], 0, total as i64, self.twist.apply(target), found)
    }

    /// The least pattern, given that no heap past 10^18 is an exception and no later bit has a twist.
    pub(super) fn pattern(&self) -> Pattern {
        let plain = if self.twist.top_bit().is_some() { self.plain.clone() } else { self.plain.reduced() };
        let saltus = self.twist.top_bit().map_or(plain.saltus, |bit| 2 << bit) as u64;
        let preperiod = self.exceptions().next_back().map_or(u64::from(plain.at(0) != 0), |last| last + 1);
        Pattern { period: plain.period() as u64 * (saltus / plain.saltus as u64), saltus, preperiod }
    }

    /// `twist`, and what the rule of `setting` gives each further bit that some heap before `end` has reached.
    pub(super) fn extended_twist(&self, setting: &Setting, mut twist: Twist, end: i64) -> Twist {
        let Setting { blocks, group, .. } = setting;
        loop {
            let bit = 1 << twist.0.len();
            let mut heaps = blocks.first_heap(blocks.block_of(bit)).max(setting.start())..end;
            let Some(first) = heaps.find(|&heap| self.untwisted(heap) >= bit) else { return twist };
            twist.0.push(group.twist_of_new_bit(self.plain.at(first) - bit));
        }
    }

    /// Whether an integer is a non-empty heap with its plain value.
    pub(super) fn is_plain(&self, heap: i64) -> bool {
        heap >= 1 && !self.by_heap.contains_key(&heap)
    }

    pub(super) fn untwisted(&self, heap: i64) -> i64 {
        self.by_heap.get(&heap).copied().unwrap_or_else(|| self.plain.at(heap))
    }

    /// Whether three plain heaps make the untwisted `value` an option of `heap`. Nearly every option is one so.
    pub(super) fn offers_plainly(&self, moves: &Moves, heap: i64, value: i64) -> bool {
        let search = |total| self.plain_parts(&mut [0; 3], 0, total, value, &mut |_| Break(()));
        moves.takes(3).iter().any(|take| search(heap - take).is_break())
    }

    /// Whether the untwisted `value` is an option of `heap`, which is too large to be taken whole.
    pub(super) fn offers(&self, moves: &Moves, heap: i64, value: i64) -> bool {
        let search = |count, total| self.complete(&mut [0; 3][..count], 0, total, value, &mut |_| Break(()));
        (1..=3).any(|count| moves.takes(count).iter().any(|take| search(count, heap - take).is_break()))
    }

    /// How far a heap lies behind the line of the plain values. A nim-sum is at most the sum, so the weight of a move's
    /// total and value is at least the sum of its parts' weights.
    fn weight(&self, heap: i64, value: i64) -> i128 {
        i128::from(self.plain.saltus) * i128::from(heap) - i128::from(self.plain.period()) * i128::from(value)
    }

    /// Chooses the `parts` from index `chosen` on: all plain, or else the least exception among them first.
    fn complete(&self, parts: &mut [u64], chosen: usize, total: i64, target: i64, found: OnParts) -> ControlFlow<()> {
        let unchosen = parts.len() - chosen;
        if total < 1 || self.weight(total, target) < unchosen as i128 * self.least_weight {
            return Continue(());
        }
        if unchosen == 1 {
            return self.last_part(parts, total, target, found);
        }
        self.plain_parts(parts, chosen, total, target, found)?;
        let least = parts[..chosen].last().map_or(0, |&part| part as i64);
        let skipped = self.exceptions.partition_point(|exception| exception.heap < least);
        for &Exception { heap, value } in
            self.exceptions[skipped..].iter().take_while(|exception| exception.heap < total)
        {
            parts[chosen] = heap as u64;
            match unchosen {
                2 => self.last_part(parts, total - heap, target ^ value, found)?,
                _ => self.complete(parts, chosen + 1, total - heap, target ^ value, found)?,
            }
        }
        Continue(())
    }

    /// Takes `heap` as the last of `parts`, if it has the untwisted `value`. A search spends most of its time here.
    #[inline]
    fn last_part(&self, parts: &[u64], heap: i64, value: i64, found: OnParts) -> ControlFlow<()> {
        let has_value = match self.by_heap.get(&heap) {
            Some(&own) => own == value,
            None => self.laps.is_owner(heap, value),
        };
        if has_value { report(parts, parts.len() - 1, &[heap], found) } else { Continue(()) }
    }

    /// Chooses the two or three `parts` from index `chosen` on among the plain heaps.
    fn plain_parts(
        &self,
        parts: &mut [u64],
        chosen: usize,
        total: i64,
        target: i64,
        found: OnParts,
    ) -> ControlFlow<()> {
        let laps = &self.laps;
        let goal = laps.point(total, target);
        let block = laps.block_of(target);
        let is_triple = parts.len() - chosen == 3;
        let no_part = [Point { place: 0, low: 0 }];
        for (index, first) in laps.points.iter().enumerate() {
            for third in if is_triple { &laps.points[index..] } else { &no_part } {
                let rest = goal.minus(first.plus(*third));
                let second = laps.points[laps.residue(rest.place)];
                // The blocks of the parts add up to their nim-sum and twice the bits that two or more of them share.
                let excess = rest.place - second.place;
                if second.low != rest.low || excess < 0 || excess % (2 * laps.heaps) != 0 {
                    continue;
                }
                let shared = excess / (2 * laps.heaps);
                if !is_triple && shared & block != 0 {
                    continue;
                }
                // In each other bit exactly one part differs from `shared`. A missing third part differs in all of those.
                let free = shared ^ block;
                let for_third = if is_triple { free } else { 0 };
                for third_bits in subsets(for_third).map(|bits| if is_triple { bits } else { shared }) {
                    let third_heap = laps.heaps * (shared ^ third_bits) + third.place;
                    if is_triple && !self.is_plain(third_heap) {
                        continue;
                    }
                    for first_bits in subsets(free ^ third_bits) {
                        let first_heap = laps.heaps * (shared ^ first_bits) + first.place;
                        let heaps = [first_heap, total - first_heap - third_heap, third_heap];
                        if self.is_plain(heaps[0]) && self.is_plain(heaps[1]) {
                            report(parts, chosen, &heaps[..parts.len() - chosen], found)?;
                        }
                    }
                }
            }
        }
        Continue(())
    }
}

/// Tells `found` the first `chosen` of `parts` together with `others`.
fn report(parts: &[u64], chosen: usize, others: &[i64], found: OnParts) -> ControlFlow<()> {
    let mut all = [0; 3];
    let heaps = parts[..chosen].iter().copied().chain(others.iter().map(|&heap| heap as u64));
    all.iter_mut().zip(heaps).for_each(|(slot, heap)| *slot = heap);
    all[..parts.len()].sort_unstable();
    found(&all[..parts.len()])
}

/// Every number whose bits are among those of `bits`, falling.
pub(super) fn subsets(bits: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(bits), move |&subset| (subset > 0).then(|| (subset - 1) & bits))
}
