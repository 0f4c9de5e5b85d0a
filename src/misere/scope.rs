//! Which games the two theorems cover, and how far each must be checked. `docs/misere-theorems.md` proves them.

use super::period::Period;
use crate::game::{Mark, Rules};

/// What the theorems need to know of a game's rules.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// `s`: the most heaps that a move leaves, and at least 1.
    pub parts: usize,
    /// `t`: the place of the last digit that comes once.
    pub take: usize,
    /// `q`: how many digits repeat after it, which is 0 for a finite code.
    pub repeating: usize,
}

impl Scope {
    /// Fails with the kind of game, in the plural, if the theorems do not cover it.
    pub fn of(rules: Rules) -> Result<Scope, &'static str> {
        let (take, repeating) = match rules {
            Rules::Finite(digits) => (digits.len() - 1, 0),
            Rules::Repeating { head, tail } => (head.len() - 1, tail.len()),
            Rules::Subtraction(set) => (set.largest().ok_or("infinite sets of moves")? as usize, 0),
            Rules::General(code) if code.digits().all(|digit| digit.mark() == Mark::None) => {
                (code.head.len() - 1, code.tail.len())
            }
            Rules::General(_) | Rules::Grundy => return Err("games with a rule on the sizes of the parts"),
        };
        match rules.most_parts() {
            usize::MAX => Err("moves with no bound on their number of parts"),
            parts => Ok(Scope { parts: parts.max(1), take, repeating }),
        }
    }

    /// The heap up to which `period` must hold to hold for ever. `None` if it is out of step with repeating digits.
    pub fn period_bound(self, Period { period, preperiod }: Period) -> Option<usize> {
        let take = match self.repeating {
            0 => self.take,
            digits if period.is_multiple_of(digits) => self.take + period,
            _ => return None,
        };
        Some(self.parts * (preperiod + period) + take - 1)
    }

    /// The heap up to which those above `small` must play normally to do so for ever.
    pub fn tail_bound(self, small: usize) -> usize {
        (self.parts * small + self.take + self.repeating).max(small + 1)
    }
}
