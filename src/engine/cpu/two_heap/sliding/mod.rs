//! A sparse game in bounded memory: only its first heaps and its latest ones are kept.
//!
//! ```text
//! heap   0 ........ W                          n - W ........ n
//!        [ first    ]   (dropped, but for a    [ latest       ]
//!          a  ───────── few landmarks) ───────────→ n - k - a
//! ```
//!
//! A split with a small part `a` pairs one of the first heaps with one of the latest. With the heaps between them cut
//! out, those pairs lie in one array just as they did, so the sparse method runs on it unchanged. It must not look at
//! any other pair. So a value that has no witness with a small part ends the run: it is never taken to be missing.
//!
//! `landmarks` keeps enough of the dropped heaps to see a period, and for `replay` to compute them again.

mod head_and_tail;
mod landmarks;
mod replay;

use std::fmt;

pub use head_and_tail::HeadAndTail;
pub use landmarks::{Landmark, Landmarks, Recurrence};

use super::sparse::{Doubt, Pipeline, deepen, depth, longest_block};
use super::{Cell, Mask, OVERRUN, Phase, Rare, RareHeaps, Stop, Takes, ValueCounts, best_mask};
use crate::engine::{MAX_HEAPS, MAX_SLIDING_HEAPS, Values, Watch, with_cells};
use crate::{Game, Result};

/// Rare heaps and witnesses stay this far inside the width, which leaves room for the counters that a move takes.
const MARGIN: usize = 128;

/// The values of a sparse game so far, of which all are exact and few are kept.
#[derive(Clone)]
pub struct SlidingWindow {
    pub(crate) state: WindowState,
    moves: Takes,
    /// All the rare heaps but heap 0. They are among the first `width`.
    rare: Vec<Rare>,
}

/// What a checkpoint keeps of a [`SlidingWindow`].
#[derive(Clone)]
pub(crate) struct WindowState {
    pub game: Game,
    /// How many of the first heaps are kept, and at least as many of the latest. A power of two.
    pub width: usize,
    pub mask: Mask,
    pub held: HeadAndTail,
    /// The largest value, and its first heap.
    pub peak: (u32, usize),
    /// The [`depth`] of all heaps so far.
    pub depth: usize,
    pub landmarks: Landmarks,
}

/// Why [`SlidingWindow::advance`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advance {
    /// It got there, was told to stop, or has just seen its values come round again.
    Paused,
    /// The next heap is rare, or needs a deeper witness. Only a wider window can tell.
    TooNarrow,
}

impl SlidingWindow {
    /// The narrowest width.
    pub const LEAST_WIDTH: usize = 1024;

    /// Whether the moves of `game` are those of the sparse method.
    pub fn suits(game: &Game) -> bool {
        Takes::of_splitting(game).is_some()
    }

    /// The share of `values` that is rare under their best mask, for a game that [`SlidingWindow::suits`].
    pub fn rare_share(game: &Game, values: &Values) -> f64 {
        let rare = Takes::of_splitting(game).map_or(values.len(), |moves| mask_of(&moves, values).1);
        rare as f64 / values.len() as f64
    }

    /// Goes on from the exact `values`, whose number becomes the width, unless their rare heaps have yet to end.
    pub fn open(game: &Game, values: &Values, watch: Watch) -> Result<Option<SlidingWindow>> {
        let width = values.len();
        assert!(width.is_power_of_two() && width >= Self::LEAST_WIDTH);
        let Some(moves) = Takes::of_splitting(game) else { return Ok(None) };
        let mask = mask_of(&moves, values).0;
        if (width / 4 * 3..width).any(|heap| mask.is_rare(heap, values.at(heap) as usize)) {
            return Ok(None);
        }
        let Some(depth) = depth(game, values, mask, watch)? else { return Ok(None) };
        let held = HeadAndTail { values: values.clone(), skipped: 0 };
        let landmarks = Landmarks::default();
        let state = WindowState { game: game.clone(), width, mask, held, peak: values.peak(), depth, landmarks };
        Ok(Self::restore(state).map(|mut window| {
            window.end_lap();
            window
        }))
    }

    /// `None` if `state` cannot be that of a window.
    pub(crate) fn restore(state: WindowState) -> Option<SlidingWindow> {
        let WindowState { ref game, width, mask, ref held, peak, depth, .. } = state;
        let moves = Takes::of_splitting(game)?;
        let shaped = width.is_power_of_two()
            && (Self::LEAST_WIDTH..MAX_HEAPS).contains(&width)
            && held.values.len() >= if held.skipped == 0 { width } else { 2 * width }
            && held.skipped.is_multiple_of(2)
            && held.skipped / 2 < MAX_SLIDING_HEAPS
            && depth <= width - MARGIN
            && (held.values.peak().0..width as u32).contains(&peak.0)
            && mask.parity.is_none_or(|parity| moves.splits.iter().all(|k| k % 2 == usize::from(parity)));
        let mut rare = shaped.then(|| RareHeaps::new(mask))?;
        with_cells!(&held.values.0, g => rare.sort(g));
        let mut window = SlidingWindow { state, moves, rare: rare.list };
        let WindowState { landmarks, .. } = &window.state;
        let sound = window.last_rare() <= width - MARGIN && landmarks.fit(window.memory_len(), window.len(), peak.0);
        let bound = window.bound();
        window.state.held.widen(bound);
        sound.then_some(window)
    }

    /// Computes up to heap `heaps`, and checks every value.
    pub fn advance(&mut self, heaps: usize, watch: Watch) -> Result<Advance> {
        let had_recurred = self.recurrence().is_some();
        rayon::scope(|_| {
            while self.len() <= heaps && self.recurrence().is_some() == had_recurred {
                let from = self.len();
                let lap_end = (from + 1).next_multiple_of(self.width());
                let stop = self.extend(lap_end.min(heaps + 1), watch)?;
                let stop = if let Some(Stop::AtBound) = stop { self.append_bound() } else { stop };
                self.state.landmarks.search(&self.state.held, from);
                if self.len() == lap_end {
                    self.end_lap();
                }
                match stop {
                    None => return Ok(Advance::TooNarrow),
                    Some(Stop::Asked) => break,
                    Some(_) => {}
                }
            }
            Ok(Advance::Paused)
        })
    }

    /// Appends values until there are `len`. `None` if the window is too narrow for the next.
    fn extend(&mut self, len: usize, watch: Watch) -> Result<Option<Stop>> {
        let bound = self.bound();
        let skipped = self.state.held.skipped;
        self.state.held.values.reserve(len - self.len() + OVERRUN)?;
        let mut values = std::mem::take(&mut self.state.held.values);
        let moves = self.moves.clone();
        let threaded = rayon::current_num_threads() > 1;
        let phase = Phase { moves: &moves, bound, end: len - skipped, threaded, watch: &|heap| watch(heap + skipped) };
        let stop = with_cells!(&mut values.0, g => self.run(g, &phase));
        self.state.held.values = values;
        Ok(stop)
    }

    fn run<T: Cell>(&mut self, g: &mut Vec<T>, phase: &Phase) -> Option<Stop> {
        let deepest = self.deepest();
        let WindowState { mask, peak, depth, held, .. } = &mut self.state;
        let mut pipeline = Pipeline::new(phase, *mask, g, &self.rare, *depth);
        while g.len() < phase.end {
            let start = g.len();
            let (end, doubts) = pipeline.next(g, &self.rare, longest_block(self.rare.len()));
            let unwitnessed = deepen(phase.moves, g, &doubts, deepest, depth);
            g.truncate(unwitnessed.unwrap_or(end));
            let highest = g[start..].iter().copied().fold(T::default(), T::max);
            if highest.index() > peak.0 as usize {
                let first = g[start..].iter().take_while(|&&value| value != highest).count();
                *peak = (highest.index() as u32, held.skipped + start + first);
            }
            if g.len() < end {
                return unwitnessed.is_none().then_some(Stop::AtBound);
            }
            if !(phase.watch)(end - 1) {
                return Some(Stop::Asked);
            }
        }
        Some(Stop::Done)
    }

    /// The next heap has every common value below the bound as an option. With the rare ones too, the bound is its value.
    fn append_bound(&mut self) -> Option<Stop> {
        let bound = self.bound();
        let deepest = self.deepest();
        let WindowState { mask, peak, depth, held, .. } = &mut self.state;
        let heap = held.values.len();
        let rare = (0..bound).filter(|&value| mask.is_rare(heap, value));
        let doubts = Vec::from_iter(rare.map(|value| Doubt { heap, value }));
        if with_cells!(&held.values.0, g => deepen(&self.moves, g, &doubts, deepest, depth)).is_some() {
            return None;
        }
        // No earlier value has this bit, so the mask is free to make the heap common.
        if mask.is_rare(heap, bound) {
            mask.bits ^= bound as u32;
        }
        *peak = (bound as u32, held.len());
        held.values.push(bound as u32);
        Some(Stop::Done)
    }

    /// Keeps a landmark and drops the older heaps. This happens once a *lap*, which is as many heaps as the width.
    fn end_lap(&mut self) {
        let memory_len = self.memory_len();
        let WindowState { width, held, landmarks, .. } = &mut self.state;
        landmarks.pass(held, memory_len, *width);
        held.cut(*width, *width);
    }

    /// The game.
    pub fn game(&self) -> &Game {
        &self.state.game
    }

    /// How many heaps are computed.
    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.state.held.len()
    }

    /// No rare heap is this large, and no witness needs a smaller part this large, even with the counters taken added.
    pub fn width(&self) -> usize {
        self.state.width
    }

    /// The mask with the fewest rare heaps.
    pub fn mask(&self) -> Mask {
        self.state.mask
    }

    /// The values of the first [`SlidingWindow::width`] heaps.
    pub fn first(&self) -> Values {
        self.state.held.values.part(0..self.width())
    }

    /// The largest value, and its first heap.
    pub fn peak(&self) -> (u32, usize) {
        self.state.peak
    }

    /// The [`depth`] under its own mask.
    pub fn depth(&self) -> usize {
        self.state.depth
    }

    /// Where the latest values have been seen to come round again.
    pub(crate) fn recurrence(&self) -> Option<Recurrence> {
        self.state.landmarks.recurrence
    }

    /// The rare heaps under its own mask, in order.
    pub fn rare_heaps(&self) -> impl Iterator<Item = usize> {
        self.mask().is_rare(0, 0).then_some(0).into_iter().chain(self.rare.iter().map(|rare| rare.heap as usize))
    }

    /// Whether `mask` divides all values so far as its own does.
    pub fn sorts_like(&self, mask: Mask) -> bool {
        mask.parity == self.mask().parity && ((mask.bits ^ self.mask().bits) as usize).is_multiple_of(self.bound())
    }

    /// About the most bytes that it takes at this `width` on the way to heap `heaps`, a replay included.
    pub fn bytes(&self, width: usize, heaps: usize) -> u64 {
        // The window holds up to three widths, and a replay as many again.
        let cells = 6 * width + Landmarks::most_values(self.memory_len(), width, heaps);
        // The values may yet pass their bound.
        cells as u64 * if self.bound() < 256 { 1 } else { 2 + 2 * u64::from(self.bound() >= 1 << 16) }
    }

    /// How many of the latest values decide the next guess. It is even, and enough for the methods.
    pub(crate) fn memory_len(&self) -> usize {
        (self.last_rare() + MARGIN).next_multiple_of(2).max(Self::LEAST_WIDTH / 2)
    }

    fn bound(&self) -> usize {
        (self.state.peak.0 as usize + 1).next_power_of_two()
    }

    /// The largest smaller part of the pairs that it may look at.
    fn deepest(&self) -> usize {
        self.width() - MARGIN
    }

    fn last_rare(&self) -> usize {
        self.rare.last().map_or(0, |rare| rare.heap as usize)
    }
}

impl fmt::Debug for SlidingWindow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} heaps of {} in a window of width {}", self.len(), self.game(), self.width())
    }
}

fn mask_of(moves: &Takes, values: &Values) -> (Mask, usize) {
    let counts = with_cells!(&values.0, g => ValueCounts::of(g));
    best_mask(counts.by_value(), &moves.splits)
}
