//! The moves of a game that the theorems on chains cover.

use crate::Game;
use crate::game::Rules;

/// How many counters a move may take, by the number of heaps that it leaves.
#[derive(Clone, Debug)]
pub(super) struct Moves {
    takes: [Vec<i64>; 4],
    /// The index of the code's last digit.
    pub most_taken: i64,
}

impl Moves {
    /// The error says what `game` is instead of a finite hexadecimal code that splits a heap in three.
    pub fn of(game: &Game) -> Result<Moves, String> {
        let rules = Rules::of(game);
        let Rules::Finite(_) = rules else {
            return Err(format!("the theorems on chains cover only hexadecimal codes with a last digit, not {game}"));
        };
        let takes = std::array::from_fn(|parts| Vec::from_iter(rules.takes(parts, u64::MAX).map(|take| take as i64)));
        let moves = Moves { takes, most_taken: rules.most_taken(u64::MAX) as i64 };
        if moves.takes(3).is_empty() {
            return Err(format!("the theorems on chains need a move that leaves three heaps, and {game} has none"));
        }
        Ok(moves)
    }

    pub fn takes(&self, parts: usize) -> &[i64] {
        &self.takes[parts]
    }

    /// Whether the value of any heap is an option of the heap `distance` later: a move leaves the earlier heap alone,
    /// or with two equal heaps, whose values cancel.
    pub fn repeats(&self, distance: i64) -> bool {
        self.takes(1).contains(&distance) || self.least_split(3, distance).is_some_and(|take| take + 2 <= distance)
    }

    /// The least take with the parity of `distance` among the moves that leave `parts` heaps.
    pub fn least_split(&self, parts: usize, distance: i64) -> Option<i64> {
        self.takes(parts).iter().copied().find(|take| (distance - take) % 2 == 0)
    }
}
