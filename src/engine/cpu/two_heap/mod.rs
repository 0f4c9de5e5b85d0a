//! Games whose moves leave at most two heaps: finite octal codes and Grundy's game.
//!
//! The heaps are taken in phases. Each phase picks the best mask for the values so far, and then the cheapest
//! exact method: `sparse`, or `dense` with or without the mask. `docs/two-heap.md` describes them.
//! A game whose rare heaps have ended can go on in a sliding `window`.

mod anchors;
mod cell;
mod dense;
mod depth;
mod guess;
mod head_and_tail;
mod landmarks;
mod mask;
mod moves;
mod nibbles;
mod one_hot;
mod pipeline;
mod planes;
mod replay;
mod rows;
mod sieve;
mod space;
mod sparse;
#[cfg(test)]
mod tests;
mod unions;
mod value_counts;
mod window;
mod witness;

pub use depth::depth;
pub(crate) use head_and_tail::HeadAndTail;
pub(crate) use landmarks::{Landmark, Landmarks, Recurrence};
pub use mask::Mask;
pub use value_counts::best_mask;
pub(crate) use window::WindowState;
pub use window::{Advance, SlidingWindow};

use cell::Cell;
use dense::Dense;
use moves::Takes;
use space::Space;
use value_counts::ValueCounts;

use crate::engine::{SimdLevel, Values, Watch, with_cells};
use crate::{Error, Game, Result};

/// From this heap on every move is possible, with room to spare. The methods rely on that.
const FIRST_FAST: usize = 256;

/// Below this heap no block is long enough to share among threads.
const FIRST_THREADED: usize = 8192;

/// How the heaps of a phase are computed.
#[derive(Clone, Copy, Debug)]
enum Method {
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
    Done,
    /// The next heap's value is the bound, which may need wider cells.
    AtBound,
    /// By `watch`.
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

fn extend_by(moves: &Takes, forced: Option<Method>, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let (mut tally, mut dense, mut space) = (ValueCounts::default(), Dense::new(), None);
    while values.len() <= heaps {
        let len = values.len();
        let end = (heaps + 1).min(len + (len / 4).max(FIRST_FAST));
        // A guess may run a few heaps over.
        values.reserve(end - len + 64)?;
        let stop = if moves.splits.is_empty() {
            extend_unsplit(moves, values, end, watch)
        } else {
            with_cells!(&values.0, g => tally.update(g));
            let threaded = len >= FIRST_THREADED && rayon::current_num_threads() > 1;
            let phase = Phase { moves, bound: tally.bound(), end, threaded, watch };
            if len < FIRST_FAST {
                values.push(with_cells!(&values.0, g => moves.next(g, tally.bound())) as u32);
                if watch(len) { Stop::Done } else { Stop::Asked }
            } else {
                with_cells!(&mut values.0, g => match forced.unwrap_or_else(|| choose(g, &tally, &phase)) {
                    Method::Dense(mask) => dense.run(g, mask.map(|mask| space_of(mask, &mut space)), &phase),
                    Method::Sparse(mask) => sparse::run(g, space_of(mask, &mut space), &phase),
                })
            }
        };
        match stop {
            Stop::Done => {}
            Stop::AtBound => values.push(tally.bound() as u32),
            Stop::Asked => break,
        }
    }
    Ok(())
}

/// Keeps the last phase's space if it has this mask.
fn space_of(mask: Mask, last: &mut Option<Space>) -> &mut Space {
    last.take_if(|space| space.mask != mask);
    last.get_or_insert_with(|| Space::new(mask))
}

/// The method that should take the fewest cycles a heap.
fn choose<T: Cell>(g: &[T], tally: &ValueCounts, phase: &Phase) -> Method {
    let (heap, (mask, rare)) = (g.len(), best_mask(tally.counts(), &phase.moves.splits));
    let recent = heap - (heap / 8).min(4096)..heap;
    let rate = recent.clone().filter(|&heap| mask.is_rare(heap, g[heap].index())).count() as f64 / recent.len() as f64;
    let costs = [
        (Method::Dense(None), dense::cost(phase, heap)),
        (Method::Dense(Some(mask)), dense::masked_cost(phase, heap, rare, rate)),
        (Method::Sparse(mask), sparse::cost(phase, heap, rare, rate)),
    ];
    costs.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are methods").0
}

/// Without splits a heap has at most 65 options, so one word holds them.
fn extend_unsplit(moves: &Takes, values: &mut Values, end: usize, watch: Watch) -> Stop {
    for heap in values.len()..end {
        let seen =
            with_cells!(&values.0, g => moves.unsplit(g, heap).fold(0u128, |seen, value| seen | 1 << value.min(127)));
        values.push(seen.trailing_ones());
        if (heap % 4096 == 0 || heap + 1 == end) && !watch(heap) {
            return Stop::Asked;
        }
    }
    Stop::Done
}
