//! The three theorems on patterns, and which games and patterns each one covers.

use crate::game::{Digit, Mark, Rules};
use crate::{Game, Pattern};

/// A theorem of `docs/proofs.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PatternTheorem {
    ExactPeriod,
    CarryTypes,
    NoSplit,
}

impl PatternTheorem {
    pub const ALL: [PatternTheorem; 3] = [Self::ExactPeriod, Self::CarryTypes, Self::NoSplit];

    /// As in a census's `proof` column and in a certificate.
    pub fn name(self) -> &'static str {
        match self {
            Self::ExactPeriod => "exact-period",
            Self::CarryTypes => "carry-types",
            Self::NoSplit => "no-split",
        }
    }

    /// The one to try. The choice must not depend on the budget, or a row's `proof` would depend on the stage that found it.
    pub fn best(game: &Game, pattern: Pattern) -> PatternTheorem {
        // With no odd part the types are few, and Nim keeps the proof that released censuses give it.
        let has_few_types =
            |code: Dimensions| pattern.saltus.is_power_of_two() && code.laps(pattern.period).is_power_of_two();
        match Self::NoSplit.covers(game, pattern) {
            _ if pattern.saltus == 0 => Self::ExactPeriod,
            Ok(code) if !has_few_types(code) => Self::NoSplit,
            _ => Self::CarryTypes,
        }
    }

    /// The figures that the theorem works with, or else what it needs and they lack.
    pub fn covers(self, game: &Game, pattern: Pattern) -> Result<Dimensions, &'static str> {
        let code = Dimensions::of(game)?;
        match self {
            Self::ExactPeriod if pattern.saltus > 0 => Err("a pattern with no saltus"),
            Self::CarryTypes | Self::NoSplit if pattern.saltus == 0 => Err("a pattern with a saltus"),
            Self::CarryTypes if code.is_open => Err("a limit on the number of heaps that a move leaves"),
            Self::NoSplit if code.is_open || code.parts > 1 => Err("a game that never splits a heap"),
            Self::ExactPeriod | Self::CarryTypes | Self::NoSplit => Ok(code),
        }
    }
}

/// The numbers of a code that the theorems use.
#[derive(Clone, Copy)]
pub(super) struct Dimensions {
    /// `h`: the most heaps that a move leaves. In an open code it is `J`, from which on each digit allows all numbers or none.
    pub parts: u64,
    /// Whether some digit, such as `{2+}`, allows any number of heaps.
    pub is_open: bool,
    /// `t`: the index of the last digit before any tail.
    pub head: u64,
    /// `q`: the length of the repeating tail.
    pub tail: Option<u64>,
}

impl Dimensions {
    /// Fails with what every theorem needs and `game` lacks. Each proof changes the size of a part, which a mark may
    /// forbid, and takes the digits to repeat in the end.
    pub fn of(game: &Game) -> Result<Dimensions, &'static str> {
        const NO_MARKS: &str = "a code that leaves the sizes of the heaps free";
        let rules = Rules::of(game);
        let closed = |head: usize, tail: usize| Dimensions {
            parts: rules.most_parts() as u64,
            is_open: false,
            head: head as u64,
            tail: (tail > 0).then_some(tail as u64),
        };
        match rules {
            Rules::Finite(digits) => Ok(closed(digits.len() - 1, 0)),
            Rules::Repeating { head, tail } => Ok(closed(head.len() - 1, tail.len())),
            Rules::Subtraction(set) => Ok(closed(set.largest().ok_or("a finite set of moves")? as usize, 0)),
            Rules::Grundy => Err(NO_MARKS),
            Rules::General(code) if code.digits().any(|digit| digit.mark() != Mark::None) => Err(NO_MARKS),
            Rules::General(code) => {
                let closed = closed(code.head.len() - 1, code.tail.len());
                let alike_from = code.digits().map(Digit::alike_from).max().unwrap_or(0) as u64;
                let is_open = code.digits().any(|digit| digit.open_from().is_some());
                Ok(if is_open { Dimensions { parts: alike_from, is_open, ..closed } } else { closed })
            }
        }
    }

    /// `m`: the fewest periods that make a whole number of tails.
    pub fn laps(self, period: u64) -> u64 {
        let tail = self.tail.unwrap_or(1);
        (1..tail).find(|laps| (laps * (period % tail)).is_multiple_of(tail)).unwrap_or(tail)
    }

    /// `g`: the number of parts that the carry-type theorem gives every move. All hexadecimal codes have the same, and so
    /// share their lists of types.
    pub fn padded_parts(self) -> usize {
        (self.parts as usize).max(crate::game::MAX_PARTS)
    }
}
