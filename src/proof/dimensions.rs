//! The three numbers of a code that the theorems use.

use crate::Game;
use crate::game::Rules;

#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    /// `h`: the most heaps that a move leaves.
    pub parts: u64,
    /// `t`: the index of the last digit before any tail.
    pub head: u64,
    /// `q`: the length of the repeating tail.
    pub tail: Option<u64>,
}

impl Dimensions {
    /// `None` for Grundy's game, which is not a code.
    pub fn of(game: &Game) -> Option<Dimensions> {
        let rules = Rules::of(game);
        let (head, tail) = match rules {
            Rules::Finite(_) | Rules::Subtraction(_) => (rules.most_taken(u64::MAX), None),
            Rules::Repeating { head, tail } => (head.len() as u64 - 1, Some(tail.len() as u64)),
            Rules::Grundy => return None,
        };
        Some(Dimensions { parts: rules.most_parts() as u64, head, tail })
    }

    /// The fewest periods that make a whole number of tails.
    pub fn laps(self, period: u64) -> u64 {
        let tail = self.tail.unwrap_or(1);
        (1..tail).find(|laps| (laps * (period % tail)).is_multiple_of(tail)).unwrap_or(tail)
    }
}
