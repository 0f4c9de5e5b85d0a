//! The moves of a class's members as bit masks, and the few rule sets that stand for them all.

use crate::Game;

/// For each number of heaps left, the amounts that a move may take. With `reach` the class's last digit, taking
/// `k` is bit `reach - k`, so that the bits line up with the sizes `n - reach ..= n` that remain of heap `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moves(pub [u128; 4]);

impl Moves {
    pub fn of(game: &Game, reach: usize) -> Moves {
        let takes = |parts| crate::game::Rules::of(game).takes(parts, reach as u64);
        Moves(std::array::from_fn(|parts| takes(parts).map(|take| 1 << (reach as u64 - take)).sum()))
    }

    /// Those that matter from heap `from` on, where perhaps no heap is small enough to take whole any more.
    pub fn from_heap(game: &Game, reach: usize, from: usize) -> Moves {
        let Moves([whole, one, two, three]) = Moves::of(game, reach);
        Moves([if from > reach { 0 } else { whole }, one, two, three])
    }

    /// Whether some move leaves `parts` heaps.
    pub fn leaves(self, parts: usize) -> bool {
        self.0[parts] != 0
    }

    /// The set bits for the moves that leave `parts` heaps.
    pub fn shifts(self, parts: usize) -> impl Iterator<Item = usize> {
        let mask = self.0[parts];
        (0..128 - mask.leading_zeros() as usize).filter(move |bit| mask >> bit & 1 != 0)
    }

    fn with(self, other: Moves) -> Moves {
        Moves(std::array::from_fn(|parts| self.0[parts] | other.0[parts]))
    }

    pub fn count(self) -> u32 {
        self.0.iter().map(|mask| mask.count_ones()).sum()
    }
}

/// More moves never lower a mex. So all members have value `v` exactly when the `least` ones have every option
/// below `v` and the `union` lacks `v`: a class of hundreds is usually checked with two or three rule sets.
pub(crate) struct RuleSets {
    /// The last digit of any member.
    pub reach: usize,
    /// The members whose moves include no other member's.
    pub least: Vec<Moves>,
    /// Every move of any member.
    pub union: Moves,
}

impl RuleSets {
    /// For finite codes, from heap `from` on.
    pub fn of(games: &[Game], from: usize) -> RuleSets {
        let reach = reach(games);
        let mut all: Vec<Moves> = games.iter().map(|game| Moves::from_heap(game, reach, from)).collect();
        all.sort_by_key(|moves| moves.count());
        let (mut least, mut union) = (Vec::<Moves>::new(), Moves::default());
        for moves in all {
            union = union.with(moves);
            if least.iter().all(|fewer| fewer.with(moves) != moves) {
                least.push(moves);
            }
        }
        RuleSets { reach, least, union }
    }
}

/// The last digit of any of these finite codes.
pub(crate) fn reach(games: &[Game]) -> usize {
    games.iter().map(|game| crate::game::Rules::of(game).most_taken(u64::MAX)).max().unwrap_or(0) as usize
}
