//! Games whose moves leave at most two heaps: finite octal codes and Grundy's game.
//!
//! Heap `n` has about `n / 2` splits, so listing them all is quadratic. In many games nearly all of that can be
//! skipped. Choose a [`Mask`], and call a value *rare* if it has an even number of bits in common with the mask, and
//! *common* otherwise. A nim-sum is common exactly when one of its two terms is rare. Under the mask 6, for example,
//! 0, 1, 6 and 7 are rare, and two of the common 2, 3, 4 and 5 always have a rare sum. If few heaps have rare values,
//! the few splits that use one of them give every common option.
//!
//! The heaps are taken in phases. Each phase finds the best mask for the values so far, and then picks the cheaper
//! method: `sparse` if few heaps are rare, and `dense` if not. Both are exact under any mask. A game whose rare heaps
//! have ended can go on in a `sliding` window. `docs/two-heap.md` has an overview.

mod cell;
mod dense;
mod mask;
mod moves;
mod rare;
mod rows;
mod sliding;
mod sparse;
#[cfg(test)]
mod tests;
mod value_counts;

pub use mask::Mask;
pub use sliding::{Advance, SlidingWindow};
pub(crate) use sliding::{HeadAndTail, Landmark, Landmarks, Recurrence, WindowState};
pub use sparse::depth;
pub use value_counts::best_mask;

use cell::Cell;
use dense::Dense;
use moves::Takes;
use rare::{Rare, RareHeaps, split_at_heap};
use rows::{FULL, LANES, RowRing, mark_lanes};
use value_counts::ValueCounts;

use crate::engine::{SimdLevel, Values, Watch, with_cells};
use crate::{Error, Game, Result};

/// From this heap on every move is possible, with room to spare. The methods rely on that.
const FIRST_FAST: usize = 256;

/// Below this heap no block is long enough to share among threads.
const FIRST_THREADED: usize = 8192;

/// A guess may write this many cells past the heaps that it was asked for.
const OVERRUN: usize = 64;

/// The share of rare heaps among new ones is taken from at most this many of the latest.
const RATE_SAMPLE: usize = 4096;

/// A heap with no splits costs so little that the watch is called only this often.
const UNSPLIT_HEAPS_PER_WATCH: usize = 4096;

/// How the heaps of a phase are computed.
#[derive(Clone, Copy, Debug)]
enum PhaseMethod {
    Sparse(Mask),
    /// With a mask, the pairs with a rare part go first and settle the common values.
    Dense(Option<Mask>),
}

/// What a method works from.
struct Phase<'a> {
    moves: &'a Takes,
    /// A power of two above every value, throughout the phase.
    bound: usize,
    /// The heap after the phase's last.
    end: usize,
    threaded: bool,
    watch: Watch<'a>,
}

/// Why a method returned.
enum Stop {
    /// It reached the end of the phase, or wants the method to be chosen again.
    Done,
    /// The next heap's value is the bound, which may need wider cells.
    AtBound,
    /// The watch asked it to stop.
    Asked,
}

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let moves = Takes::of(game, SimdLevel::current())
        .ok_or_else(|| Error::Input(format!("{game} is not a finite code whose moves leave at most two heaps")))?;
    if heaps >= FIRST_THREADED && rayon::current_num_threads() > 1 {
        // From a thread of the pool, sharing out a block costs no switch of threads.
        rayon::scope(|_| extend_by(&moves, None, values, heaps, watch))
    } else {
        extend_by(&moves, None, values, heaps, watch)
    }
}

fn extend_by(
    moves: &Takes,
    forced: Option<PhaseMethod>,
    values: &mut Values,
    heaps: usize,
    watch: Watch,
) -> Result<()> {
    let mut counts = ValueCounts::default();
    let mut dense = Dense::new();
    let mut rare = None;
    while values.len() <= heaps {
        let len = values.len();
        // Each phase adds a quarter, so choosing a method costs a fixed share of the time.
        let end = (heaps + 1).min(len + (len / 4).max(FIRST_FAST));

        values.reserve(end - len + OVERRUN)?;
        let stop = if moves.splits.is_empty() {
            extend_unsplit(moves, values, end, watch)
        } else {
            with_cells!(&values.0, g => counts.update(g));
            let threaded = len >= FIRST_THREADED && rayon::current_num_threads() > 1;
            let phase = Phase { moves, bound: counts.bound(), end, threaded, watch };
            if len < FIRST_FAST {
                values.push(with_cells!(&values.0, g => moves.next(g, counts.bound())) as u32);
                if watch(len) { Stop::Done } else { Stop::Asked }
            } else {
                with_cells!(&mut values.0, g => match forced.unwrap_or_else(|| choose(g, &counts, &phase)) {
                    PhaseMethod::Dense(mask) => dense.run(g, mask.map(|mask| rare_heaps(mask, &mut rare)), &phase),
                    PhaseMethod::Sparse(mask) => sparse::run(g, rare_heaps(mask, &mut rare), &phase),
                })
            }
        };
        match stop {
            Stop::Done => {}
            Stop::AtBound => values.push(counts.bound() as u32),
            Stop::Asked => break,
        }
    }
    Ok(())
}

/// Keeps the last phase's rare heaps if they are those of this mask.
fn rare_heaps(mask: Mask, last: &mut Option<RareHeaps>) -> &mut RareHeaps {
    last.take_if(|rare| rare.mask != mask);
    last.get_or_insert_with(|| RareHeaps::new(mask))
}

/// The method that should take the fewest cycles a heap.
fn choose<T: Cell>(g: &[T], counts: &ValueCounts, phase: &Phase) -> PhaseMethod {
    let heap = g.len();
    let (mask, rare) = best_mask(counts.by_value(), &phase.moves.splits);
    let recent = heap - (heap / 8).min(RATE_SAMPLE)..heap;
    let rate = recent.clone().filter(|&heap| mask.is_rare(heap, g[heap].index())).count() as f64 / recent.len() as f64;
    let costs = [
        (PhaseMethod::Dense(None), dense::cost(phase, heap)),
        (PhaseMethod::Dense(Some(mask)), dense::masked_cost(phase, heap, rare, rate)),
        (PhaseMethod::Sparse(mask), sparse::cost(phase, heap, rare, rate)),
    ];
    costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are methods").0
}

/// Without splits a heap has at most 65 options, so one word holds them.
fn extend_unsplit(moves: &Takes, values: &mut Values, end: usize, watch: Watch) -> Stop {
    for heap in values.len()..end {
        let seen =
            with_cells!(&values.0, g => moves.unsplit(g, heap).fold(0u128, |seen, value| seen | 1 << value.min(127)));
        values.push(seen.trailing_ones());
        if (heap % UNSPLIT_HEAPS_PER_WATCH == 0 || heap + 1 == end) && !watch(heap) {
            return Stop::Asked;
        }
    }
    Stop::Done
}
