//! Games that are computed once because their values agree so far.

use std::collections::BTreeMap;

use super::moves::{Moves, RuleSets, reach};
use super::{Method, Values, with_cells};
use crate::Game;
use crate::game::Rules;

/// Games and the exact values that they all begin with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Class {
    /// The members, in digit order.
    pub games: Vec<Game>,
    /// Their values from heap 0.
    pub values: Values,
}

impl Class {
    /// A class with no values yet.
    pub fn new(games: Vec<Game>) -> Class {
        Class { games, values: Values::default() }
    }

    /// Whether the value of heap `heaps` is known.
    pub fn reaches(&self, heaps: usize) -> bool {
        self.values.len() > heaps
    }

    /// The dearest method of any member.
    pub fn method(&self) -> Method {
        self.games.iter().map(Method::of).max().unwrap_or(Method::NoSplit)
    }

    /// Whether all members [have move masks](Method::has_move_masks), so that one computation can serve them all.
    pub(crate) fn has_move_masks(&self) -> bool {
        self.games.iter().all(|game| Method::of(game).has_move_masks())
    }

    /// The most heaps that a move of any member leaves.
    pub(crate) fn most_parts(&self) -> usize {
        self.games.iter().map(|game| Rules::of(game).most_parts()).max().unwrap_or(0)
    }

    /// Gives back the room that its vectors have to spare, which over a wide census is a third of them.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.games.shrink_to_fit();
        with_cells!(&mut self.values.0, cells => cells.shrink_to_fit());
    }

    /// One class for each member.
    pub(crate) fn apart(self) -> Vec<Class> {
        self.games.into_iter().map(|game| Class { games: vec![game], values: self.values.clone() }).collect()
    }

    /// For games with move masks: one class for each set of members that have the same moves from here on, and so never part.
    pub(crate) fn apart_by_moves(self) -> Vec<Class> {
        let (reach, mut sets) = (reach(&self.games), BTreeMap::<Moves, Vec<Game>>::new());
        for game in self.games {
            sets.entry(Moves::from_heap(&game, reach, self.values.len())).or_default().push(game);
        }
        sets.into_values().map(|games| Class { games, values: self.values.clone() }).collect()
    }

    /// For games with move masks: whether all members have the same moves from here on.
    pub(crate) fn never_parts(&self) -> bool {
        let RuleSets { least, union, .. } = RuleSets::of(&self.games, self.values.len());
        least == [union]
    }

    /// One class for the members with move masks, and one for each other member.
    pub(crate) fn apart_unless_masked(self) -> Vec<Class> {
        let (masked, others): (Vec<_>, _) = self.games.into_iter().partition(|game| Method::of(game).has_move_masks());
        let mut classes = Class { games: others, values: self.values.clone() }.apart();
        classes.extend((!masked.is_empty()).then_some(Class { games: masked, values: self.values }));
        classes
    }

    /// Parts the members that are `lacking` the option `value`, and so have that value next, from the others.
    #[cfg(feature = "gpu")]
    pub(crate) fn part(self, lacking: &[bool], value: u32) -> [Class; 2] {
        let members = |wanted| self.games.iter().zip(lacking).filter(move |pair| *pair.1 == wanted);
        let mut parts = [true, false].map(|wanted| Class {
            games: members(wanted).map(|(game, _)| game.clone()).collect(),
            values: self.values.clone(),
        });
        parts[0].values.push(value);
        parts
    }

    /// Appends each member's next value, and parts the members that disagree.
    pub(crate) fn split(self, next: impl IntoIterator<Item = u32>) -> Vec<Class> {
        let mut parts = BTreeMap::<u32, Vec<Game>>::new();
        for (game, value) in self.games.into_iter().zip(next) {
            parts.entry(value).or_default().push(game);
        }
        let prefixes = std::iter::repeat_n(self.values, parts.len());
        let append = |((value, games), mut values): ((u32, Vec<Game>), Values)| {
            values.push(value);
            Class { games, values }
        };
        parts.into_iter().zip(prefixes).map(append).collect()
    }
}

/// Joins the classes whose values are equal, and sorts the result by first member.
pub(crate) fn regroup(mut classes: Vec<Class>) -> Vec<Class> {
    classes.sort_unstable_by(|a, b| a.values.compare(&b.values));
    classes.dedup_by(|later, kept| {
        let same = later.values == kept.values;
        if same {
            kept.games.append(&mut later.games);
        }
        same
    });
    classes.iter_mut().for_each(|class| class.games.sort());
    classes.sort_unstable_by(|a, b| a.games[0].cmp(&b.games[0]));
    classes
}
