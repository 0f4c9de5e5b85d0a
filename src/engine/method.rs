//! Which method computes a game, and what that costs.
//!
//! The rules alone decide. `0.77` has a last digit and leaves at most two heaps, so it gets [`Method::TwoHeap`]. A digit
//! of 8 or more, as in `0.7f`, splits a heap in three and needs [`Method::ThreeHeap`]. A class of games gets the
//! dearest method of any member.
//!
//! No match on a method has a wildcard. So when a variant is added, the compiler lists each question that it must answer.

use std::ops::RangeInclusive;

use super::Class;
use super::cpu::{many_part, subtraction, three_heap};
use crate::Game;
use crate::game::Rules;

/// A way to compute values on the processor. The variants are in order of the heaps that a move leaves, and then of cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Method {
    /// A finite code that never splits a heap, by `cpu::two_heap`.
    NoSplit,
    /// A subtraction game that is too large for a code, by `cpu::subtraction`.
    Subtraction,
    /// A code with a repeating tail that never splits a heap, by `cpu::repeating`.
    RepeatingNoSplit,
    /// A finite code that splits a heap in two, by `cpu::two_heap`.
    TwoHeap,
    /// Grundy's game, by `cpu::two_heap`.
    Grundy,
    /// A code with a repeating tail that splits a heap in two, by `cpu::repeating`.
    RepeatingTwoHeap,
    /// A finite code that splits a heap in three, by `cpu::three_heap` or on a card.
    ThreeHeap,
    /// A code with a repeating tail that splits a heap in three, by `cpu::repeating`.
    RepeatingThreeHeap,
    /// A code that leaves four heaps or more, or has marks, by `cpu::many_part`.
    ManyPart,
}

use Method::{
    Grundy, ManyPart, NoSplit, RepeatingNoSplit, RepeatingThreeHeap, RepeatingTwoHeap, Subtraction, ThreeHeap, TwoHeap,
};

impl Method {
    /// The method for `game`.
    pub fn of(game: &Game) -> Method {
        let rules = Rules::of(game);
        match (rules, rules.most_parts()) {
            (Rules::Finite(_), 0 | 1) => NoSplit,
            (Rules::Finite(_), 2) => TwoHeap,
            (Rules::Finite(_), 3) => ThreeHeap,
            (Rules::Repeating { .. }, 0 | 1) => RepeatingNoSplit,
            (Rules::Repeating { .. }, 2) => RepeatingTwoHeap,
            (Rules::Repeating { .. }, 3) => RepeatingThreeHeap,
            (Rules::Finite(_) | Rules::Repeating { .. }, 4..) => unreachable!("no hexadecimal digit leaves four heaps"),
            (Rules::General(_), _) => ManyPart,
            (Rules::Subtraction(_), _) => Subtraction,
            (Rules::Grundy, _) => Grundy,
        }
    }

    /// Whether its games fit the masks of [`super::moves::Moves`]. Such games can be computed a class at a time, and a
    /// card can run them.
    pub fn has_move_masks(self) -> bool {
        match self {
            NoSplit | TwoHeap | ThreeHeap => true,
            Subtraction | Grundy | RepeatingNoSplit | RepeatingTwoHeap | RepeatingThreeHeap | ManyPart => false,
        }
    }

    /// Whether a card does such games as well as a core, so that the two should share them.
    pub fn suits_card(self) -> bool {
        match self {
            ThreeHeap => true,
            NoSplit | Subtraction | TwoHeap | Grundy => false,
            RepeatingNoSplit | RepeatingTwoHeap | RepeatingThreeHeap | ManyPart => false,
        }
    }

    /// Whether it builds tables that are worth keeping from one stage to the next.
    pub fn keeps_tables(self) -> bool {
        match self {
            ThreeHeap => true,
            NoSplit | Subtraction | TwoHeap | Grundy => false,
            RepeatingNoSplit | RepeatingTwoHeap | RepeatingThreeHeap | ManyPart => false,
        }
    }

    /// Whether a heap has at most a fixed multiple of its size in options, so that even the textbook enumeration is
    /// only quadratic.
    pub fn has_few_options(self) -> bool {
        match self {
            NoSplit | Subtraction | TwoHeap | Grundy => true,
            RepeatingNoSplit | RepeatingTwoHeap | ThreeHeap | RepeatingThreeHeap | ManyPart => false,
        }
    }

    /// The time to reach heap `n` grows as `n` to some power in this range. The values decide which: a two-heap game
    /// with few rare heaps is linear, and the search for triples slows as the values spread.
    pub fn powers(self) -> RangeInclusive<f64> {
        match self {
            NoSplit => 1.0..=1.0,
            Subtraction | RepeatingNoSplit | TwoHeap | Grundy => 1.0..=2.0,
            RepeatingTwoHeap => 2.0..=2.0,
            ThreeHeap | ManyPart => 2.0..=3.0,
            RepeatingThreeHeap => 3.0..=3.0,
        }
    }

    /// The work of going from `known` values to heap `heap`, at the least of its [`Method::powers`]. It compares
    /// classes of one method, and is no measure of time.
    pub fn work(self, known: usize, heap: usize) -> f64 {
        let power = *self.powers().start() as i32;
        (((heap + 1) as f64).powi(power) - (known as f64).powi(power)).max(0.0)
    }

    /// The cost of `class` beside others of any method, judged from its first values. Shards are dealt by it, so it is
    /// an integer on which every machine agrees, and changing it would spoil the shards' checkpoints.
    pub fn weight(self, class: &Class) -> u64 {
        match self {
            NoSplit | Subtraction | RepeatingNoSplit => 1,
            TwoHeap | Grundy | RepeatingTwoHeap => 8 * class.games.len() as u64,
            // The rows of pairs cost the same for all, and the search grows with the number of values.
            ThreeHeap | RepeatingThreeHeap | ManyPart => 64 + u64::from(class.values.peak().0),
        }
    }

    /// About how many bytes a core takes, besides the values, while it brings `class` to heap `heaps`.
    pub fn working_bytes(self, class: &Class, heaps: usize) -> u64 {
        /// Room to widen the values, or to search them for a period.
        const SPARE: usize = 2;
        let per_heap = match self {
            ThreeHeap | RepeatingThreeHeap => return three_heap::memory(&class.values, heaps),
            Subtraction | ManyPart => {
                let tables = |game| match Rules::of(game) {
                    Rules::Subtraction(set) => subtraction::memory(set, heaps),
                    Rules::General(code) => many_part::memory(code, &class.values, heaps),
                    Rules::Finite(_) | Rules::Repeating { .. } | Rules::Grundy => 0,
                };
                return class.games.iter().map(tables).max().unwrap_or(0).saturating_add((SPARE * heaps) as u64);
            }
            NoSplit | TwoHeap | Grundy => SPARE,
            // Each digit of the tail has a set of options.
            RepeatingNoSplit | RepeatingTwoHeap => {
                SPARE + 1 + class.games.iter().map(tail_digits).max().unwrap_or(0) / 4
            }
        };
        per_heap as u64 * heaps as u64
    }

    /// About how many bytes the values of `class` take once they reach heap `heaps`.
    pub fn value_bytes(self, class: &Class, heaps: usize) -> u64 {
        // Values that gain one in so many heaps go on doing so. Slower ones have stayed within 16 bits wherever known.
        let slowest_climb = match self {
            NoSplit | Subtraction | RepeatingNoSplit | TwoHeap | Grundy | RepeatingTwoHeap => 8,
            ThreeHeap | RepeatingThreeHeap | ManyPart => 16,
        };
        let peak = u64::from(class.values.peak().0);
        let known = class.values.len() as u64;
        let outgrows_16_bits = slowest_climb * peak >= known && peak * heaps as u64 > 0xffff * known;
        let width = if peak > 0xffff || outgrows_16_bits { 4 } else { 2 };
        width * known.max(heaps as u64 + 1)
    }
}

fn tail_digits(game: &Game) -> usize {
    if let Rules::Repeating { tail, .. } = Rules::of(game) { tail.len() } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class(codes: &str) -> Class {
        Class::new(codes.split(' ').map(|code| code.parse().unwrap()).collect())
    }

    #[test]
    fn a_class_gets_the_dearest_method_of_its_members() {
        let cases = [
            ("0.3 0.1", NoSplit),
            ("S(1,70)", Subtraction),
            ("nim 0.3", RepeatingNoSplit),
            ("nim 0.77", TwoHeap),
            ("grundy", Grundy),
            ("lasker", RepeatingTwoHeap),
            ("lasker 0.7f", ThreeHeap),
            ("0.[8] 0.7f", RepeatingThreeHeap),
            ("0.7f 0.g", ManyPart),
            ("4!.3", ManyPart),
        ];
        for (codes, method) in cases {
            assert_eq!(class(codes).method(), method, "{codes}");
        }
    }
}
