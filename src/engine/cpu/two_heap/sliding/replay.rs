//! Computing again the heaps that a sliding window has dropped. They were checked once, so guessing them is exact.

use std::ops::Range;

use super::super::sparse::{Guesser, Witnesses, deepen, depth, longest_block};
use super::super::{Mask, OVERRUN, Phase};
use super::{HeadAndTail, Landmark, SlidingWindow};
use crate::engine::{Values, Watch, with_cells};
use crate::{Error, Result};

/// The most heaps that a replay guesses between two cuts, unless its memory is longer.
const STRIDE: usize = 1 << 20;

/// Two values that differ, at the same distance from two heaps.
#[derive(Clone, Copy)]
pub struct Mismatch {
    pub distance: usize,
    pub values: [u32; 2],
}

impl SlidingWindow {
    /// The values of `heaps`. They are exact if it has passed them, or if their period is proved.
    pub fn values(&self, heaps: Range<usize>, watch: Watch) -> Result<Values> {
        self.read(&mut self.start_before(heaps.start), heaps, watch)
    }

    /// Takes a larger width, a power of two up to half its heaps.
    pub fn widen(&mut self, width: usize, watch: Watch) -> Result<()> {
        assert!(width.is_power_of_two() && (self.width()..=self.len() / 2).contains(&width));
        let skipped = (self.len() - 2 * width) / 2 * 2;
        let mut values = self.values(0..width, watch)?;
        values.reserve(width + 1)?;
        values.extend(self.values(skipped + width..self.len(), watch)?.iter());
        self.state.held = HeadAndTail { values, skipped };
        self.state.width = width;
        self.state.held.widen(self.bound());
        Ok(())
    }

    /// Compares `count` values from each of two `starts`, and gives the first mismatch or else the `last`.
    pub(crate) fn mismatch(
        &self,
        starts: [usize; 2],
        count: usize,
        last: bool,
        watch: Watch,
    ) -> Result<Option<Mismatch>> {
        let mut strips = starts.map(|start| self.start_before(start));
        let mut found = None;
        for from in (0..count).step_by(self.stride()) {
            let to = count.min(from + self.stride());
            let [a, b] = [0, 1].map(|side| self.read(&mut strips[side], starts[side] + from..starts[side] + to, watch));
            let [a, b] = [a?, b?];
            let all = (from..to).zip(a.iter().zip(b.iter())).filter(|(_, (a, b))| a != b);
            let mut all = all.map(|(distance, (a, b))| Mismatch { distance, values: [a, b] });
            found = if last { all.next_back().or(found) } else { all.next() };
            if found.is_some() && !last {
                break;
            }
        }
        Ok(found)
    }

    /// Visits the first `len` values a stretch at a time, each with its first heap, and gives their depth under `mask`.
    /// They are exact if it has passed them, or if their period is proved.
    pub fn review(&self, len: usize, mask: Mask, watch: Watch, mut visit: impl FnMut(usize, &Values)) -> Result<usize> {
        let width = self.width();
        let mut held = self.start_at_first(0);
        visit(0, &held.values);
        let mut depth = depth(self.game(), &held.values, mask, &|_| watch(width))?.unwrap_or(0);
        while held.len() < len {
            held.cut(width, width);
            let start = held.values.len();
            let end = len.min(held.len() + width);
            self.guess(&mut held, end, watch)?;
            let heaps = start..held.values.len();
            with_cells!(&held.values.0, g => {
                let mut witnesses = Witnesses::new(&self.moves, self.bound(), mask, g, heaps.clone(), depth);
                for first in heaps.clone().step_by(witnesses.block()) {
                    let block = first..heaps.end.min(first + witnesses.block());
                    let doubts = witnesses.doubts(g, 0, block, rayon::current_num_threads() > 1);
                    // A value that is common under its own mask has a witness with a rare part.
                    if deepen(&self.moves, g, &doubts, self.deepest(), &mut depth).is_some() {
                        return Err(self.unsound());
                    }
                }
            });
            visit(held.skipped + start, &held.values.part(heaps));
        }
        Ok(depth)
    }

    /// The latest stretch that it has kept and that does not begin after `heap`.
    fn start_before(&self, heap: usize) -> HeadAndTail {
        let len = self.memory_len();
        let is_of_use = |landmark: &&Landmark| landmark.end - len <= heap && landmark.end > self.width();
        let Some(landmark) = self.state.landmarks.list.iter().rfind(is_of_use) else {
            return self.start_at_first(heap.min(self.width() - len) / 2 * 2);
        };
        let mut held = HeadAndTail { values: landmark.values.clone(), skipped: landmark.end - len };
        held.widen(self.bound());
        held
    }

    fn start_at_first(&self, skipped: usize) -> HeadAndTail {
        HeadAndTail { values: self.state.held.values.part(skipped..self.width()), skipped }
    }

    /// Moves `held`, which holds no first heaps, on to `heaps`.
    fn read(&self, held: &mut HeadAndTail, heaps: Range<usize>, watch: Watch) -> Result<Values> {
        while held.len() < heaps.end {
            held.cut(0, self.memory_len().max(held.len().saturating_sub(heaps.start)));
            self.guess(held, heaps.end.min(held.len() + self.stride()), watch)?;
        }
        Ok(held.values.part(heaps.start - held.skipped..heaps.end - held.skipped))
    }

    /// Guesses until `held` has passed `len` heaps.
    fn guess(&self, held: &mut HeadAndTail, len: usize, watch: Watch) -> Result<()> {
        held.values.reserve(len - held.len() + OVERRUN)?;
        let end = len - held.skipped;
        let threaded = rayon::current_num_threads() > 1;
        let phase = Phase { moves: &self.moves, bound: self.bound(), end, threaded, watch };
        with_cells!(&mut held.values.0, g => {
            let mut guesser = Guesser::new(&phase, self.mask(), g, &self.rare);
            while g.len() < end {
                let next = end.min(g.len() + longest_block(self.rare.len()));
                guesser.extend(g, &self.rare, next);
                if g.len() < next {
                    return Err(self.unsound());
                }
                if !watch(held.skipped + next - 1) {
                    return Err(Error::Cancelled);
                }
            }
        });
        Ok(())
    }

    fn stride(&self) -> usize {
        STRIDE.min(self.width()).max(self.memory_len())
    }

    pub(crate) fn unsound(&self) -> Error {
        Error::Failed(format!(
            "the values kept of {} contradict each other; start again with no checkpoint",
            self.game()
        ))
    }
}
