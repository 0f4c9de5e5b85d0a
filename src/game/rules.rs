//! Which moves a game allows.

use super::sets::SUBTRACT;
use super::{Digit, Form, Game, MoveSet};

/// The most heaps that a move of a hexadecimal code leaves.
pub const MAX_PARTS: usize = 3;

/// The shape of a game's rules, for the algorithms that depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules<'a> {
    /// The hexadecimal digits `d0..=dt`.
    Finite(&'a [u8]),
    /// The hexadecimal digits of `head`, from `d0`, then those of `tail` for ever.
    Repeating {
        /// The digits that come once.
        head: &'a [u8],
        /// The digits that repeat.
        tail: &'a [u8],
    },
    /// Take one of these numbers of counters, and split nothing. The set is too large for a code.
    Subtraction(&'a MoveSet),
    /// Split a heap into two unequal heaps.
    Grundy,
    /// Any other code: a move may leave four heaps or more, or a digit has a mark.
    General(&'a GeneralCode),
}

/// The digits of a code that is not hexadecimal.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GeneralCode {
    /// The digits that come once, from `d0`.
    pub head: Vec<Digit>,
    /// The digits that repeat; none in a finite code.
    pub tail: Vec<Digit>,
}

impl GeneralCode {
    /// The digits of the head, and then those of the tail once.
    pub fn digits(&self) -> impl Iterator<Item = Digit> {
        self.head.iter().chain(&self.tail).copied()
    }
}

impl<'a> Rules<'a> {
    /// The rules of `game`. A finite code's last digit is not 0, unless it is `d0`.
    pub fn of(game: &'a Game) -> Self {
        match &game.0 {
            Form::Short { len, digits } => Rules::Finite(&digits[..usize::from(*len)]),
            Form::Code(code) if code.tail.is_empty() => Rules::Finite(&code.head),
            Form::Code(code) => Rules::Repeating { head: &code.head, tail: &code.tail },
            Form::Subtraction(set) => Rules::Subtraction(set),
            Form::Grundy => Rules::Grundy,
            Form::General(code) => Rules::General(code),
        }
    }

    /// The digit for the moves that take `take` counters.
    #[inline]
    pub fn digit(self, take: u64) -> Digit {
        match self {
            Rules::Finite(head) => digit_at(head, &[], take).into(),
            Rules::Repeating { head, tail } => digit_at(head, tail, take).into(),
            Rules::Subtraction(set) => Digit::from(if set.contains(take) { SUBTRACT } else { 0 }),
            Rules::Grundy => digit_at(&[Digit::GRUNDY], &[], take),
            Rules::General(code) => digit_at(&code.head, &code.tail, take),
        }
    }

    /// Whether a move may take `take` counters and leave `parts` non-empty heaps.
    #[inline]
    pub fn allows(self, take: u64, parts: usize) -> bool {
        self.digit(take).allows(parts)
    }

    /// The moves that leave `parts` heaps of a heap of `heap`, each as the number of counters taken, ascending.
    /// Any way to share the rest among the parts is legal, unless the digit has a mark, as that of Grundy's game has.
    #[inline]
    pub fn takes(self, parts: usize, heap: u64) -> impl Iterator<Item = u64> + use<'a> {
        self.digits_up_to(heap).filter(move |(_, digit)| digit.allows(parts)).map(|(take, _)| take)
    }

    /// Each take whose digit is not 0, ascending, with that digit. There may be no end to them.
    pub(super) fn nonzero_digits(self) -> impl Iterator<Item = (u64, Digit)> + use<'a> {
        self.digits_up_to(u64::MAX).filter(|&(_, digit)| digit != Digit::default())
    }

    /// The takes up to `heap` that may be legal, ascending, each with its digit.
    #[inline]
    pub fn digits_up_to(self, heap: u64) -> impl Iterator<Item = (u64, Digit)> + use<'a> {
        let (every, listed) = match self {
            Rules::Subtraction(set) => (0..0, Some(set.up_to(heap))),
            _ => (0..self.most_taken(heap).saturating_add(1), None),
        };
        let listed = listed.into_iter().flatten().map(|take| (take, SUBTRACT.into()));
        every.map(move |take| (take, self.digit(take))).chain(listed)
    }

    /// All [`Rules::takes`] of a finite hexadecimal code or of Grundy's game, by the number of heaps left.
    pub fn takes_by_parts(self) -> [Vec<usize>; MAX_PARTS + 1] {
        assert!(
            matches!(self, Rules::Finite(_) | Rules::Grundy),
            "{self:?} has moves that four short lists cannot hold"
        );
        std::array::from_fn(|parts| self.takes(parts, u64::MAX).map(|take| take as usize).collect())
    }

    /// The smallest heap that has a move, if any has.
    pub fn first_move(self) -> Option<u64> {
        // Every digit of a code comes among these, and the smallest move of a set.
        let digits = self.nonzero_digits().take(super::MAX_DIGITS + 1);
        digits.map(|(take, digit)| take + digit.least_rest()).min()
    }

    /// Whether the game is a hexadecimal code with a last digit.
    pub fn is_finite(self) -> bool {
        matches!(self, Rules::Finite(_))
    }

    /// How many digits follow the point, a repeating tail counted once. For an infinite set it is `usize::MAX`.
    pub fn length(self) -> usize {
        match self {
            Rules::Repeating { head, tail } => head.len() - 1 + tail.len(),
            Rules::General(code) => code.head.len() - 1 + code.tail.len(),
            _ => self.most_taken(u64::MAX) as usize,
        }
    }

    /// The most heaps that one move leaves. It is `usize::MAX` if a digit such as `{2+}` allows any number.
    pub fn most_parts(self) -> usize {
        let union = |digits: &[u8]| digits.iter().fold(1, |all, digit| all | digit);
        match self {
            Rules::Finite(head) => union(head).ilog2() as usize,
            Rules::Repeating { head, tail } => (union(head) | union(tail)).ilog2() as usize,
            Rules::Subtraction(_) => 1,
            Rules::Grundy => 2,
            Rules::General(code) => code.digits().map(Digit::most_parts).max().unwrap_or(0),
        }
    }

    /// The most counters that one move removes from a heap of `heap`, or for a set of moves a bound on that.
    #[inline]
    pub fn most_taken(self, heap: u64) -> u64 {
        heap.min(match self {
            Rules::Finite(head) => head.len() as u64 - 1,
            Rules::General(code) if code.tail.is_empty() => code.head.len() as u64 - 1,
            Rules::Subtraction(set) => set.largest().unwrap_or(heap),
            Rules::Grundy => 0,
            Rules::Repeating { .. } | Rules::General(_) => heap,
        })
    }
}

#[inline]
fn digit_at<D: Copy + Default>(head: &[D], tail: &[D], take: u64) -> D {
    match take.checked_sub(head.len() as u64) {
        None => head[take as usize],
        Some(_) if tail.is_empty() => D::default(),
        Some(past) => tail[(past % tail.len() as u64) as usize],
    }
}
