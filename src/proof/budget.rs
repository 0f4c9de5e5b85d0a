//! The work budget, and what computing values costs in its unit.

use crate::Game;
use crate::engine::{MAX_HEAPS, Method};
use crate::game::{GeneralCode, Mark, MoveSet, Rules};

/// How much work the prover may do on one pattern, in steps of about one machine-word operation.
///
/// Steps are counted by formula, not timed, so a verdict is the same on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget(pub u64);

impl Default for Budget {
    fn default() -> Self {
        Budget(10_000_000_000)
    }
}

impl Budget {
    /// What computing `game` up to `heap` is charged.
    pub(crate) fn to_reach(game: &Game, heap: u64) -> Budget {
        Budget(cost(game, heap))
    }

    /// The last heap of `game` that this budget pays for.
    pub(crate) fn reach(self, game: &Game) -> u64 {
        reach(game, self.0)
    }
}

/// What every heap is charged, whatever its moves.
const STEPS_PER_HEAP: u128 = 64;

/// A set of up to so many moves is charged for each one. In a larger set, a range is charged as two moves.
const MOVES_CHARGED_SINGLY: u32 = 10_000;

/// The steps charged for computing `game` from heap 0 to `heap`. Verdicts depend on these numbers, so they do not follow
/// the methods as those get faster.
pub(super) fn cost(game: &Game, heap: u64) -> u64 {
    // No budget pays for more heaps, and their cube still fits.
    let n = u128::from(heap.min(1 << 40));
    let steps = match (Rules::of(game), Method::of(game)) {
        (Rules::Subtraction(set), _) => subtraction_cost(set, n),
        (Rules::General(code), _) => many_part_cost(code, n),
        (_, Method::NoSplit | Method::RepeatingNoSplit | Method::Subtraction) => 0,
        (_, Method::TwoHeap | Method::Grundy) => n * n / 64,
        (_, Method::RepeatingTwoHeap) => n * n,
        (_, Method::ThreeHeap) => n * n / 2,
        (_, Method::RepeatingThreeHeap | Method::ManyPart) => n * n * n / 8,
    };
    steps.saturating_add(STEPS_PER_HEAP * n).try_into().unwrap_or(u64::MAX)
}

/// A step for each heap that has a move, and for each move.
fn subtraction_cost(set: &MoveSet, n: u128) -> u128 {
    let heaps_with = |take: u32| n.saturating_sub(take.into());
    match set {
        MoveSet::Finite(ranges) if ranges.iter().map(|range| range.count()).sum::<u32>() <= MOVES_CHARGED_SINGLY => {
            ranges.iter().flat_map(|range| range.first..=range.last).map(heaps_with).sum()
        }
        MoveSet::Finite(ranges) => {
            ranges.iter().map(|range| u128::from(range.count().min(2)) * heaps_with(range.first)).sum()
        }
        // No infinite set takes longer than the squares.
        _ => n * n.isqrt(),
    }
}

/// Each row of the table unites about `n²/4` sets, of a word and one more for each 256 heaps.
fn many_part_cost(code: &GeneralCode, n: u128) -> u128 {
    /// Distinct parts are entered one by one, for all later heaps.
    const DISTINCT: u128 = 4;
    let rows = code
        .digits()
        .map(|digit| digit.alike_from() as u128 * if digit.mark() == Mark::Distinct { DISTINCT } else { 1 });
    rows.max().unwrap_or(0).saturating_mul(n * n / 4 * (1 + n / 256))
}

/// The last heap of `game` that `steps` pay for.
pub(super) fn reach(game: &Game, steps: u64) -> u64 {
    let bits = (0..=MAX_HEAPS.ilog2()).rev();
    bits.fold(0, |heap, bit| if cost(game, heap | 1 << bit) <= steps { heap | 1 << bit } else { heap })
}
