//! Digit order, in which a census lists its games.

use std::cmp::{Ordering, Reverse};

use super::{Form, Game, MoveRange, MoveSet, Rules};

/// Two games that agree in so many non-zero digits are told apart by their form. Only long sets of moves get that far,
/// and `S(1..10^9)` would otherwise take a billion steps to compare with Nim.
const COMPARED_DIGITS: usize = 10_001;

impl Ord for Game {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Form::Short { digits: ours, .. }, Form::Short { digits: theirs, .. }) = (&self.0, &other.0) {
            return ours.cmp(theirs);
        }
        match (Rules::of(self), Rules::of(other)) {
            (Rules::Finite(ours), Rules::Finite(theirs)) => ours.cmp(theirs),
            (Rules::Subtraction(MoveSet::Finite(ours)), Rules::Subtraction(MoveSet::Finite(theirs))) => {
                let key = |range: &MoveRange| (Reverse(range.first), range.last);
                ours.iter().map(key).cmp(theirs.iter().map(key))
            }
            _ if self == other => Ordering::Equal,
            (ours, theirs) => first_digits(ours).cmp(first_digits(theirs)).then_with(|| self.0.cmp(&other.0)),
        }
    }
}

/// A digit that comes sooner stands against a 0, so the smaller take is the larger key.
fn first_digits(rules: Rules<'_>) -> impl Iterator<Item = (Reverse<u64>, u64)> {
    rules.nonzero_digits().take(COMPARED_DIGITS).map(|(take, digit)| (Reverse(take), digit.bits()))
}

impl PartialOrd for Game {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
