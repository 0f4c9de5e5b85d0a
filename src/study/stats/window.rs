//! Counts over a window of heaps, of which a proved period spares all but the first few laps.

use crate::engine::two_heap::{Mask, best_mask};
use crate::engine::{Values, with_cells};
use crate::game::{MAX_DIGITS, Rules};
use crate::{Game, Pattern, Result};

/// A chosen mask treats all higher bits alike, which keeps its histogram small when the values climb.
const MASK_BITS: u32 = 16;

/// The last heap whose value is needed for the window `0..=heaps`.
pub fn last_stored(heaps: usize, proved: Option<Pattern>) -> usize {
    match proved {
        // Once half a heap holds a whole period, its least witnesses repeat too, so the depth is final.
        Some(Pattern { period, saltus: 0, preperiod }) => {
            heaps.min(2 * (preperiod + 2 * period + 1) as usize + MAX_DIGITS)
        }
        _ => heaps,
    }
}

pub struct Window<'a> {
    values: &'a Values,
    heaps: usize,
    /// If the window is longer than the values, the last this many repeat, with their heaps' parity.
    lap: usize,
}

impl<'a> Window<'a> {
    /// Cuts or continues `values` to the heaps that are needed. They fill `0..=heaps` unless a pattern is `proved`.
    pub fn new(values: &'a mut Values, heaps: usize, proved: Option<Pattern>) -> Result<Self> {
        let (last, mut lap) = (last_stored(heaps, proved), 0);
        if let Some(Pattern { period, saltus, .. }) = proved {
            let period = period as usize;
            lap = 2 * period;
            values.reserve((last + 1).saturating_sub(values.len()))?;
            (values.len()..=last).for_each(|heap| values.push(values.at(heap - period) + saltus as u32));
        }
        values.truncate(last + 1);
        Ok(Window { values, heaps, lap })
    }

    /// Visits a heap, its value, and how many later heaps of the window are whole laps from it and not stored.
    #[inline]
    fn each(&self, mut visit: impl FnMut(usize, usize, usize)) {
        let len = self.values.len();
        let lapping = if len > self.heaps { len } else { len - self.lap };
        with_cells!(&self.values.0, g => {
            (0..lapping).for_each(|heap| visit(heap, g[heap] as usize, 0));
            (lapping..len).for_each(|heap| visit(heap, g[heap] as usize, (self.heaps - heap) / self.lap));
        })
    }

    /// The mask with the fewest sparse heaps.
    pub fn best_mask(&self, game: &Game) -> Mask {
        let bound = (self.values.peak().0 as usize + 1).next_power_of_two().min(2 << MASK_BITS);
        let mut counts = vec![[0; 2]; bound];
        self.each(|heap, value, laps| {
            let high = value >> MASK_BITS;
            let folded = if high < 2 {
                value
            } else {
                value % (1 << MASK_BITS) + ((high.count_ones() as usize % 2) << MASK_BITS)
            };
            counts[folded][heap % 2] += 1 + laps as u32;
        });
        let splits: Vec<usize> = match Rules::of(game) {
            Rules::Repeating { .. } => Vec::new(),
            _ => (0..=MAX_DIGITS).filter(|&k| game.digit(k as u64) & 4 != 0).collect(),
        };
        let mask = best_mask(&counts, &splits).0;
        let spare = u32::BITS - MASK_BITS - 1;
        Mask { bits: ((mask.bits << spare).cast_signed() >> spare).cast_unsigned(), ..mask }
    }

    /// The number of sparse heaps, and the last.
    pub fn sparse(&self, mask: Mask) -> (u64, Option<u64>) {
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
