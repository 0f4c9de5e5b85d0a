//! The sparse-space method: guess a block of heaps as if none were rare, then check every guess.
//!
//! The first guess that fails its check is replaced by the true value, a rare one, and the rest of the block is
//! withdrawn. So the values are exact for any mask, and the mask decides only the speed.

use super::cell::Cell;
use super::pipeline::Relay;
use super::space::Space;
use super::{Phase, Stop};

/// About how many cycles a heap takes, when `rare` heaps are rare and the share `rate` of new ones.
pub fn cost(phase: &Phase, heap: usize, rare: usize, rate: f64) -> f64 {
    let (bound, guess) = (phase.bound, guess_cost(rare));
    // Many rare heaps mean that the values settled late, and then the early heaps are poor anchors.
    let check = check_cost(bound) * (1.0 + (rare as f64 / 4096.0).powi(2));
    let plan = 3000.0 * bound as f64 / (phase.end - heap) as f64;
    // A rare heap costs a scan of all its pairs, and the guesses after it.
    let upsets = rate * 0.1 * (heap * phase.moves.splits.len()) as f64 + (2.0 * check * guess * rate).sqrt();
    guess + check / 500.0 + plan + upsets
}

/// The cycles to guess one heap.
fn guess_cost(rare: usize) -> f64 {
    rare as f64 + 30.0
}

/// The cycles to check a block of up to 500 heaps.
fn check_cost(bound: usize) -> f64 {
    (bound as f64).powi(2) / 2.0 + 20_000.0
}

/// Appends exact values to `g`.
pub fn run<T: Cell>(g: &mut Vec<T>, space: &mut Space, phase: &Phase) -> Stop {
    let (moves, bound) = (phase.moves, phase.bound);
    space.sort(g);
    let mut pipeline = Relay::new(phase, space.mask, g, &space.rare, usize::MAX);
    // Past this, another mask or method may have become better.
    let most_rare = 2 * space.rare.len() + 64;
    while g.len() < phase.end && space.rare.len() <= most_rare {
        let (end, doubts) = pipeline.next(g, &space.rare, block(space, bound));
        let wrong = doubts.iter().find(|doubt| moves.least_witness(g, doubt.heap, doubt.value, usize::MAX).is_none());
        if let Some(wrong) = wrong {
            pipeline.withdraw(g, wrong.heap);
        }
        // Every guess is common.
        space.sorted = g.len();
        if g.len() < end {
            match wrong.map_or_else(|| moves.next(g, bound), |wrong| wrong.value) {
                value if value < bound => g.push(T::of(value)),
                _ => return Stop::AtBound,
            }
            space.sort(g);
        }
        if !(phase.watch)(g.len() - 1) {
            return Stop::Asked;
        }
    }
    Stop::Done
}

/// The length that balances the cost of starting a block against the guesses that a rare heap wastes.
fn block(space: &Space, bound: usize) -> usize {
    let recent = &space.rare[space.rare.len().saturating_sub(8)..];
    let gap = (space.sorted - recent.first().map_or(0, |rare| rare.heap as usize)) / recent.len().max(1);
    let guess = guess_cost(space.rare.len());
    ((2.0 * check_cost(bound) * gap as f64 / guess).sqrt() as usize).clamp(8, longest_block(space.rare.len()))
}

/// Keeps a block to a few hundredths of a second.
pub fn longest_block(rare: usize) -> usize {
    ((1e8 / guess_cost(rare)) as usize).max(8)
}
