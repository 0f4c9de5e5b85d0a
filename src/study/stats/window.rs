//! Counts over a window of heaps, of which a proved period spares all but the first few laps.

use std::borrow::Cow;

use crate::census::Entry;
use crate::engine::two_heap::{Mask, best_mask};
use crate::engine::{Values, with_cells};
use crate::game::{MAX_DIGITS, Rules};
use crate::{Game, Pattern, Proved, Result};

/// A chosen mask treats all higher bits alike, which keeps its histogram small when the values climb.
const MASK_BITS: u32 = 16;

/// The last heap whose value has to be in an array.
pub fn last_needed(entry: Entry) -> usize {
    match entry.finding.proved().map(Proved::pattern) {
        // Once half a heap holds a whole period, its least witnesses repeat too, so the depth is final.
        Some(Pattern { period, preperiod, .. }) => {
            entry.sequence.heaps().min(2 * (preperiod + 2 * period + 1) as usize + MAX_DIGITS)
        }
        None => entry.sequence.heaps(),
    }
}

pub struct Counter<'a> {
    /// The heaps up to [`last_needed`].
    pub stored: Cow<'a, Values>,
    heaps: usize,
    max_value: usize,
    /// If the window is longer than the stored values, the last this many repeat, with their heaps' parity.
    lap: usize,
    /// What each lap adds to a value.
    rise: usize,
}

impl<'a> Counter<'a> {
    /// Under a proved period with no saltus, `heaps` may lie past the entry's window.
    pub fn new(entry: Entry<'a>, heaps: usize) -> Result<Self> {
        let pattern = entry.finding.proved().map(Proved::pattern);
        let (lap, rise) = pattern.map_or((0, 0), |pattern| (2 * pattern.period as usize, 2 * pattern.saltus as usize));
        let max_value = entry.row.max_value as usize;
        Ok(Counter { stored: entry.sequence.written_out(last_needed(entry))?, heaps, max_value, lap, rise })
    }

    /// Visits a heap, its value, and how many later heaps, whole laps from it, have that value and are not visited.
    #[inline]
    fn each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let len = self.stored.len();
        let lapping = if len > self.heaps { len } else { len - self.lap };
        with_cells!(&self.stored.0, g => {
            (0..lapping).for_each(|heap| visit(heap, g[heap] as usize, 0));
            for (heap, &value) in g.iter().enumerate().skip(lapping) {
                let (value, laps) = (value as usize, (self.heaps - heap) / self.lap);
                match self.rise {
                    0 => visit(heap, value, laps),
                    rise => (0..laps + 1).for_each(|laps| visit(heap + laps * self.lap, value + laps * rise, 0)),
                }
            }
        })
    }

    /// The mask with the fewest rare heaps.
    pub fn best_mask(&self, game: &Game) -> Mask {
        let bound = (self.max_value + 1).next_power_of_two().min(2 << MASK_BITS);
        let mut counts = vec![[0; 2]; bound];
        self.each(|heap, value, laps| {
            let high = value >> MASK_BITS;
            let folded = if high < 2 {
                value
            } else {
                value % (1 << MASK_BITS) + ((high.count_ones() as usize % 2) << MASK_BITS)
            };
            counts[folded][heap % 2] += 1 + laps as u64;
        });
        let splits: Vec<usize> = match Rules::of(game) {
            rules @ (Rules::Finite(_) | Rules::Grundy) => rules.takes(2, u64::MAX).map(|take| take as usize).collect(),
            Rules::Repeating { .. } | Rules::Subtraction(_) | Rules::General(_) => Vec::new(),
        };
        let mask = best_mask(&counts, &splits).0;
        let spare = u32::BITS - MASK_BITS - 1;
        Mask { bits: ((mask.bits << spare).cast_signed() >> spare).cast_unsigned(), ..mask }
    }

    /// The number of rare heaps, and the last.
    pub fn rare(&self, mask: Mask) -> (u64, Option<u64>) {
        let (mut count, mut last) = (0, None);
        self.each(|heap, value, laps| {
            if mask.is_rare(heap, value) {
                count += 1 + laps as u64;
                last = last.max(Some((heap + laps * self.lap) as u64));
            }
        });
        (count, last)
    }
}
