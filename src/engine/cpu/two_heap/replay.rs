//! Computing again the heaps that a sliding window has dropped. They were checked once, so guessing them is exact.

use std::ops::Range;

use super::Phase;
use super::depth::{deepen, depth};
use super::guess::Guesser;
use super::landmarks::Landmark;
use super::mask::Mask;
use super::sparse::longest_block;
use super::strip::Strip;
use super::window::SlidingWindow;
use super::witness::Witnesses;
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
        (self.state.strip, self.state.width) = (Strip { values, skipped }, width);
        self.state.strip.widen(self.bound());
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
        let (mut strips, mut found) = (starts.map(|start| self.start_before(start)), None);
        for from in (0..count).step_by(self.stride()) {
            let to = count.min(from + self.stride());
            let [a, b] = [0, 1].map(|side| self.read(&mut strips[side], starts[side] + from..starts[side] + to, watch));
            let (a, b) = (a?, b?);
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
        let (width, mut strip) = (self.width(), self.start_at_first(0));
        visit(0, &strip.values);
        let mut depth = depth(self.game(), &strip.values, mask, &|_| watch(width))?.unwrap_or(0);
        while strip.len() < len {
            strip.cut(width, width);
            let (start, end) = (strip.values.len(), len.min(strip.len() + width));
            self.guess(&mut strip, end, watch)?;
            let heaps = start..strip.values.len();
            with_cells!(&strip.values.0, g => {
                let mut witnesses = Witnesses::new(&self.moves, self.bound(), mask, g, heaps.clone(), depth);
                for first in heaps.clone().step_by(witnesses.block()) {
                    let block = first..heaps.end.min(first + witnesses.block());
                    let doubts = witnesses.doubts(g, block, rayon::current_num_threads() > 1);
                    // A value that is common under its own mask has a witness with a rare part.
                    if deepen(&self.moves, g, &doubts, self.deepest(), &mut depth).is_some() {
                        return Err(self.unsound());
                    }
                }
            });
            visit(strip.skipped + start, &strip.values.part(heaps));
        }
        Ok(depth)
    }

    /// The latest stretch that it has kept and that does not begin after `heap`.
    fn start_before(&self, heap: usize) -> Strip {
        let len = self.memory_len();
        let is_of_use = |landmark: &&Landmark| landmark.end - len <= heap && landmark.end > self.width();
        let Some(landmark) = self.state.landmarks.list.iter().rfind(is_of_use) else {
            return self.start_at_first(heap.min(self.width() - len) / 2 * 2);
        };
        let mut strip = Strip { values: landmark.values.clone(), skipped: landmark.end - len };
        strip.widen(self.bound());
        strip
    }

    fn start_at_first(&self, skipped: usize) -> Strip {
        Strip { values: self.state.strip.values.part(skipped..self.width()), skipped }
    }

    /// Moves `strip`, which holds no first heaps, on to `heaps`.
    fn read(&self, strip: &mut Strip, heaps: Range<usize>, watch: Watch) -> Result<Values> {
        while strip.len() < heaps.end {
            strip.cut(0, self.memory_len().max(strip.len().saturating_sub(heaps.start)));
            self.guess(strip, heaps.end.min(strip.len() + self.stride()), watch)?;
        }
        Ok(strip.values.part(heaps.start - strip.skipped..heaps.end - strip.skipped))
    }

    /// Guesses until `strip` has passed `len` heaps.
    fn guess(&self, strip: &mut Strip, len: usize, watch: Watch) -> Result<()> {
        strip.values.reserve(len - strip.len() + 64)?;
        let (end, threaded) = (len - strip.skipped, rayon::current_num_threads() > 1);
        let phase = Phase { moves: &self.moves, bound: self.bound(), end, threaded, watch };
        with_cells!(&mut strip.values.0, g => {
            let mut guesser = Guesser::new(&phase, self.mask(), g, &self.rare);
            while g.len() < end {
                let next = end.min(g.len() + longest_block(self.rare.len()));
                guesser.extend(g, &self.rare, next);
                if g.len() < next {
                    return Err(self.unsound());
                }
                if !watch(strip.skipped + next - 1) {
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
