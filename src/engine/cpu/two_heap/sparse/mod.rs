//! The sparse-space method: guess a block of heaps as if none were rare, then check every guess.
//!
//! Say that the mask makes 0, 1, 6 and 7 rare, and that the splits with a rare part give a heap the common options 2, 3
//! and 5. No other split is common, so 4 is no option, and `guess` takes 4 for the heap's value. That is right if the
//! rare values 0 and 1 are options too. Nearly every split has a rare value, so `witness` soon finds one for each.
//!
//! The first guess that fails its check is replaced by the true value, a rare one, and the rest of the block is
//! withdrawn. So the values are exact for any mask, and the mask decides only the speed.

mod anchors;
mod depth;
mod guess;
mod one_hot;
mod pipeline;
mod planes;
mod unions;
mod witness;

pub use depth::{deepen, depth};
pub use guess::Guesser;
pub use pipeline::Pipeline;
pub use witness::{Doubt, Witnesses};

use super::{Cell, Phase, RareHeaps, Stop};

/// The measured cycles of a guess, besides one for each rare heap; of a check, besides those for its values; of planning
/// the checks of one value; and of trying one split in a search.
const GUESS_CYCLES: f64 = 30.0;
const CHECK_CYCLES: f64 = 20_000.0;
const PLAN_CYCLES: f64 = 3000.0;
const SEARCH_CYCLES: f64 = 0.2;

/// The heaps that one check serves.
const CHECKED_HEAPS: f64 = 500.0;

/// So many rare heaps double the cost of a check. The values then settled late, and the early heaps are poor anchors.
const MANY_RARE: f64 = 4096.0;

/// The longest block takes a few hundredths of a second, so that the watch is called often.
const BLOCK_CYCLES: f64 = 1e8;
const SHORTEST_BLOCK: usize = 8;

/// The gap between rare heaps is the average over this many of the latest.
const RECENT_RARE: usize = 8;

/// About how many cycles a heap takes, when `rare` heaps are rare and the share `rate` of new ones.
pub fn cost(phase: &Phase, heap: usize, rare: usize, rate: f64) -> f64 {
    let guess = guess_cost(rare);
    let check = check_cost(phase.bound) * (1.0 + (rare as f64 / MANY_RARE).powi(2));
    let plan = PLAN_CYCLES * phase.bound as f64 / (phase.end - heap) as f64;
    // A new rare heap costs a search of all its splits, and the guesses after it.
    let search = rate * SEARCH_CYCLES * (heap * phase.moves.splits.len()) as f64 / 2.0;
    guess + check / CHECKED_HEAPS + plan + search + (2.0 * check * guess * rate).sqrt()
}

fn guess_cost(rare: usize) -> f64 {
    rare as f64 + GUESS_CYCLES
}

/// Half of the values are rare, and each takes about as many reads as there are values.
fn check_cost(bound: usize) -> f64 {
    (bound as f64).powi(2) / 2.0 + CHECK_CYCLES
}

/// Appends exact values to `g`.
pub fn run<T: Cell>(g: &mut Vec<T>, rare: &mut RareHeaps, phase: &Phase) -> Stop {
    let Phase { moves, bound, .. } = *phase;
    rare.sort(g);
    let mut pipeline = Pipeline::new(phase, rare.mask, g, &rare.list, usize::MAX);
    // Once the rare heaps have more than doubled, another mask or method may have become better.
    let most_rare = 2 * rare.list.len() + 64;
    while g.len() < phase.end && rare.list.len() <= most_rare {
        let (end, doubts) = pipeline.next(g, &rare.list, block(rare, bound));
        let wrong = doubts.iter().find(|doubt| moves.least_witness(g, doubt.heap, doubt.value, usize::MAX).is_none());
        if let Some(wrong) = wrong {
            pipeline.withdraw(g, wrong.heap);
        }
        // Every guess is common.
        rare.sorted = g.len();
        if g.len() < end {
            match wrong.map_or_else(|| moves.next(g, bound), |wrong| wrong.value) {
                value if value < bound => g.push(T::of(value)),
                _ => return Stop::AtBound,
            }
            rare.sort(g);
        }
        if !(phase.watch)(g.len() - 1) {
            return Stop::Asked;
        }
    }
    Stop::Done
}

/// The length that balances the cost of starting a block against the guesses that a rare heap wastes.
fn block(rare: &RareHeaps, bound: usize) -> usize {
    let recent = &rare.list[rare.list.len().saturating_sub(RECENT_RARE)..];
    let gap = (rare.sorted - recent.first().map_or(0, |rare| rare.heap as usize)) / recent.len().max(1);
    let best = (2.0 * check_cost(bound) * gap as f64 / guess_cost(rare.list.len())).sqrt();
    (best as usize).clamp(SHORTEST_BLOCK, longest_block(rare.list.len()))
}

/// The most heaps to guess at once, if `rare` heaps are rare.
pub fn longest_block(rare: usize) -> usize {
    ((BLOCK_CYCLES / guess_cost(rare)) as usize).max(SHORTEST_BLOCK)
}
