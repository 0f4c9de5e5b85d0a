//! Where the classes of a wave lie in the buffers, and what goes into them at the start.

use super::shared::{Layout, RUNNING, State, TILE};
use crate::engine::Class;
use crate::engine::moves::{Bracket, Moves, reach};

/// The most steps between two read-backs.
pub const MAX_STEPS: usize = 32;

/// How much room one class needs, in `u32`s.
#[derive(Clone, Copy)]
pub struct Shape {
    heaps: usize,
    members: usize,
    reach: usize,
    pub words: usize,
    pub sizes: usize,
    step: usize,
}

impl Shape {
    pub fn of(class: &Class, heaps: usize) -> Shape {
        let (peak, triples) = (class.values.peak().0 as usize + 1, class.most_parts() == 3);
        // A nim-sum is at most the sum, so no value exceeds its heap, or twice that if a move may take nothing.
        let slope = if class.games.iter().any(|game| game.digit(0) == 0) { 1 } else { 2 };
        let expected = if triples { peak * heaps / class.values.len().max(1) / 4 * 5 } else { 4 * peak };
        // The next value is at most the power of two above the peak, so there is always room for it. At a split, a
        // member with a leading digit may pass its heap by one.
        let values = expected.max(2 * peak).min(slope * heaps + 2);
        Shape {
            heaps,
            members: class.games.len(),
            reach: reach(&class.games),
            words: values.div_ceil(32).next_power_of_two(),
            sizes: if triples { 2 * heaps / 3 + 1 } else { 0 },
            step: 32 / slope,
        }
    }

    fn table(self) -> usize {
        let columns = self.words.min(self.sizes.div_ceil(self.step));
        columns * self.sizes - self.step * (columns * columns.saturating_sub(1) / 2)
    }

    fn found(self) -> usize {
        self.words * (2 * TILE + 1)
    }

    /// The bytes of all its buffers, the two read-back copies included.
    pub fn bytes(self) -> u64 {
        let (rules, journal) = ((2 * self.members + 1) * (4 * self.reach + 5), log_len(self.heaps) + self.members);
        4 * (self.heaps + self.table() + self.found() + 3 * self.words + rules + 3 * journal + 64) as u64
    }
}

/// The length of each class's ring of latest values.
pub fn log_len(heaps: usize) -> usize {
    (MAX_STEPS * TILE).min(heaps + 1)
}

/// A wave's buffers before its first step. Those given by a length start empty.
#[derive(Default)]
pub struct Contents {
    pub layouts: Vec<Layout>,
    pub rules: Vec<u32>,
    pub states: Vec<State>,
    pub values: Vec<u32>,
    pub table: usize,
    pub found: usize,
    pub marks: usize,
    pub journal: usize,
}

impl Contents {
    pub fn of(classes: &[Class], heaps: usize) -> Contents {
        let mut contents = Contents::default();
        classes.iter().for_each(|class| contents.add(class, heaps));
        contents
    }

    fn add(&mut self, class: &Class, heaps: usize) {
        let (shape, bracket) = (Shape::of(class, heaps), Bracket::of(&class.games, class.values.len()));
        let take = |length: &mut usize, count: usize| std::mem::replace(length, *length + count) as u32;
        self.layouts.push(Layout {
            values_at: self.values.len() as u32,
            table_at: take(&mut self.table, shape.table()),
            found_at: take(&mut self.found, shape.found()),
            marks_at: take(&mut self.marks, 3 * shape.words),
            log_at: take(&mut self.journal, log_len(heaps) + shape.members),
            rules_at: self.rules.len() as u32,
            least: bracket.least.len() as u32,
            members: shape.members as u32,
            reach: shape.reach as u32,
            heaps: heaps as u32,
            words: shape.words as u32,
            sizes: shape.sizes as u32,
            step: shape.step as u32,
            has_pairs: (bracket.union.0[2] != 0).into(),
        });
        self.states.push(State {
            len: class.values.len() as u32,
            tabled: 2,
            freed: 1,
            bits: class.values.iter().fold(0, |bits, value| bits | value),
            peak: class.values.peak().0,
            top: (class.values.peak().0 / 32 + 2).min(shape.words as u32),
            status: RUNNING,
            ..State::default()
        });
        let end = self.values.len() + heaps + 1;
        self.values.extend(class.values.iter());
        self.values.resize(end, 0);
        let members = class.games.iter().map(|game| Moves::of(game, shape.reach));
        self.add_rules(&std::iter::once(bracket.union).chain(bracket.least).chain(members).collect::<Vec<_>>());
    }

    /// Where each rule's moves start and the last one's end, then the moves, triples first.
    fn add_rules(&mut self, rules: &[Moves]) {
        let index = self.rules.len();
        self.rules.resize(index + rules.len() + 1, (index + rules.len() + 1) as u32);
        for (rule, moves) in rules.iter().enumerate() {
            for kind in (0..4).rev() {
                self.rules.extend(moves.shifts(kind).map(|shift| (kind << 8 | shift) as u32));
            }
            self.rules[index + rule + 1] = self.rules.len() as u32;
        }
    }
}
