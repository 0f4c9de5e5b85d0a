//! The work budget, and what computing values costs in its unit.

use crate::Game;
use crate::engine::MAX_HEAPS;
use crate::game::Rules;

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

/// The steps charged for computing `game` from heap 0 to `heap`.
pub(super) fn cost(game: &Game, heap: u64) -> u64 {
    let rules = Rules::of(game);
    let n = u128::from(heap.min(1 << 40));
    let steps = match (rules, rules.most_parts()) {
        (Rules::Repeating { .. }, 3) => n * n * n / 8,
        (Rules::Repeating { .. }, 2) => n * n,
        (Rules::Subtraction(takes), _) => takes.iter().map(|&take| n.saturating_sub(take.into())).sum(),
        (_, 3) => n * n / 2,
        (_, 2) => n * n / 64,
        _ => 0,
    };
    (steps + 64 * n).try_into().unwrap_or(u64::MAX)
}

/// The last heap of `game` that `steps` pay for.
pub(super) fn reach(game: &Game, steps: u64) -> u64 {
    let bits = (0..=MAX_HEAPS.ilog2()).rev();
    bits.fold(0, |heap, bit| if cost(game, heap | 1 << bit) <= steps { heap | 1 << bit } else { heap })
}
