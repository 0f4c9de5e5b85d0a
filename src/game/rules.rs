//! Which moves a game allows. No other code looks at the bits of a digit.

use super::sets::SUBTRACT;
use super::{Form, Game};

/// The most heaps that a move of any game leaves.
pub const MAX_PARTS: usize = 3;

/// The shape of a game's rules, for the algorithms that depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules<'a> {
    /// The digits `d0..=dt`.
    Finite(&'a [u8]),
    /// The digits of `head`, from `d0`, then those of `tail` for ever.
    Repeating {
        /// The digits that come once.
        head: &'a [u8],
        /// The digits that repeat.
        tail: &'a [u8],
    },
    /// Take one of these numbers of counters, which ascend, and split nothing. The last is too large for a code.
    Subtraction(&'a [u32]),
    /// Split a heap into two unequal heaps.
    Grundy,
}

impl<'a> Rules<'a> {
    /// The rules of `game`. A finite code's last digit is not 0, unless it is `d0`.
    pub fn of(game: &'a Game) -> Self {
        match &game.0 {
            Form::Code { head, tail } if tail.is_empty() => Rules::Finite(head),
            Form::Code { head, tail } => Rules::Repeating { head, tail },
            Form::Subtraction(takes) => Rules::Subtraction(takes),
            Form::Grundy => Rules::Grundy,
        }
    }

    /// Whether a move may take `take` counters and leave `parts` non-empty heaps.
    #[inline]
    pub fn allows(self, take: u64, parts: usize) -> bool {
        self.digit(take) >> parts & 1 != 0
    }

    /// The moves that leave `parts` heaps of a heap of `heap`, each as the number of counters taken, ascending.
    /// Any way to share the rest among the parts is legal, except an even split in Grundy's game.
    #[inline]
    pub fn takes(self, parts: usize, heap: u64) -> impl Iterator<Item = u64> + use<'a> {
        self.candidates(heap).filter(move |&take| self.allows(take, parts))
    }

    /// Each take whose digit is not 0, ascending, with that digit. With a repeating tail there is no end to them.
    pub fn nonzero_digits(self) -> impl Iterator<Item = (u64, u8)> + use<'a> {
        self.candidates(u64::MAX).map(move |take| (take, self.digit(take))).filter(|&(_, digit)| digit != 0)
    }

    /// The takes up to `heap` that may be legal, ascending.
    #[inline]
    fn candidates(self, heap: u64) -> impl Iterator<Item = u64> + use<'a> {
        let (every, listed) = match self {
            Rules::Subtraction(takes) => (0..0, &takes[..takes.partition_point(|&take| u64::from(take) <= heap)]),
            _ => (0..self.most_taken(heap).saturating_add(1), &[][..]),
        };
        every.chain(listed.iter().map(|&take| take.into()))
    }

    /// All [`Rules::takes`] of a game with a last digit, by the number of heaps left.
    pub fn takes_by_parts(self) -> [Vec<usize>; MAX_PARTS + 1] {
        assert!(!matches!(self, Rules::Repeating { .. }), "a repeating tail has no last take");
        std::array::from_fn(|parts| self.takes(parts, u64::MAX).map(|take| take as usize).collect())
    }

    /// Whether the game is a code with a last digit. A subtraction game that is too large for a code is not.
    pub fn is_finite(self) -> bool {
        matches!(self, Rules::Finite(_))
    }

    /// How many digits follow the point, a repeating tail counted once.
    pub fn length(self) -> usize {
        match self {
            Rules::Repeating { head, tail } => head.len() - 1 + tail.len(),
            _ => self.most_taken(u64::MAX) as usize,
        }
    }

    /// The most heaps that one move leaves.
    pub fn most_parts(self) -> usize {
        let union = |digits: &[u8]| digits.iter().fold(1, |all, digit| all | digit);
        let (head, tail) = self.digits();
        (union(head) | union(tail)).ilog2() as usize
    }

    /// The most counters that one move removes from a heap of `heap`.
    #[inline]
    pub fn most_taken(self, heap: u64) -> u64 {
        match (self, self.digits()) {
            (Rules::Subtraction(takes), _) => heap.min(takes[takes.len() - 1].into()),
            (_, (head, [])) => heap.min(head.len() as u64 - 1),
            _ => heap,
        }
    }

    #[inline]
    pub(super) fn digit(self, take: u64) -> u8 {
        if let Rules::Subtraction(takes) = self {
            return if takes.binary_search_by_key(&take, |&take| take.into()).is_ok() { SUBTRACT } else { 0 };
        }
        let (head, tail) = self.digits();
        match take.checked_sub(head.len() as u64) {
            None => head[take as usize],
            Some(_) if tail.is_empty() => 0,
            Some(past) => tail[(past % tail.len() as u64) as usize],
        }
    }

    /// The digits that come once, and those that repeat. Of a subtraction game, just the two that it uses.
    #[inline]
    fn digits(self) -> (&'a [u8], &'a [u8]) {
        match self {
            Rules::Finite(digits) => (digits, &[]),
            Rules::Repeating { head, tail } => (head, tail),
            Rules::Subtraction(_) => (&[0, SUBTRACT], &[]),
            Rules::Grundy => (&[4], &[]),
        }
    }
}
