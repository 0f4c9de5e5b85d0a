//! The exact quotient of a game with a few kinds of heap, found without any guess.
//!
//! First we find the set of all losing positions, as a [diagram](super::diagram). Those with `j` copies of the largest
//! heap form *row* `j`. A position of that row is won at once if a move in a largest heap leads to a losing position of
//! row `j − 1`. Otherwise only moves in smaller heaps can win, so the row is the same problem with one kind fewer, and
//! more positions that are won at once. When a row's problem has come before, the rows repeat from there.
//!
//! Two positions are one element of the quotient when the same positions can be added to each to make it a losing one.
//! That set is the losing set shifted by the position, so the elements are the distinct shifts of the losing set.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::diagram::{ALL, Addends, Diagrams, NONE, Node, Shape};
use super::monoid::{Monoid, Word};
use super::set::{Element, IDENTITY, Set};
use super::work::{Limit, Limited, MAX_ORDER, Work};

/// How many rows may pass without a repeat, times the [scale](Work::scale) of the budget. Rows that go on and on are the
/// usual way for a search to fail, and no solved code of three digits has more than five before one repeats.
const MOST_ROWS: usize = 6;

/// How many elements a quotient may have, times the square of that scale. No solved code of three digits needs more
/// than 288, and the larger quotients of the open ones would take a quarter of a census's time.
const MOST_ELEMENTS: usize = 320;

/// A kind of heap that has a move.
pub struct Kind {
    /// The heap that it stands for.
    pub heap: usize,
    /// Its options, as words in the kinds before it.
    pub options: Vec<Word>,
}

/// The quotient of the sums of some kinds of heap.
pub struct Exact {
    pub monoid: Monoid,
    pub losing: Set,
    /// The element of each kind.
    pub generators: Vec<Element>,
}

pub fn solve(kinds: &[Kind], work: &mut Work) -> Limited<Exact> {
    let mut diagrams = Diagrams::new(work.bytes());
    work.spend(kinds.iter().map(|kind| 40 * kind.options.len() * kinds.len()).sum())?;
    let options = kinds.iter().enumerate().map(|(smaller, kind)| diagrams.addends(&kind.options, smaller)).collect();
    // Whoever has no move has won.
    let empty_position = kinds.iter().try_fold(ALL, |rest, _| diagrams.node(&[rest, NONE], 1))?;
    let mut solver = Solver { kinds, diagrams, options, solved: FxHashMap::default() };
    let losing = solver.losing(kinds.len(), empty_position, work)?;
    read_off(&mut solver.diagrams, losing, kinds.len(), work)
}

struct Solver<'a> {
    kinds: &'a [Kind],
    diagrams: Diagrams,
    /// The options of each kind.
    options: Vec<Addends>,
    solved: FxHashMap<(usize, Node), Node>,
}

impl Solver<'_> {
    /// The losing positions of the first `kinds` kinds, if those in `won` are won at once.
    fn losing(&mut self, kinds: usize, won: Node, work: &mut Work) -> Limited<Node> {
        if won == ALL || kinds == 0 {
            return Ok(if won == ALL { NONE } else { ALL });
        }
        if let Some(&known) = self.solved.get(&(kinds, won)) {
            return Ok(known);
        }
        let largest = kinds - 1;
        let Shape { prefix, cycle } = self.diagrams.shape(won);
        let mut rows = Vec::new();
        // For each row, the positions that a move in a largest heap wins.
        let mut won_by_largest = vec![NONE];
        let repeat = loop {
            let copies = rows.len();
            let mut in_step = (prefix..copies).rev().skip(cycle - 1).step_by(cycle);
            if let Some(earlier) = in_step.find(|&earlier| won_by_largest[earlier] == won_by_largest[copies]) {
                break earlier;
            }
            if copies == MOST_ROWS * work.scale() {
                return Err(Limit::Copies { heap: self.kinds[largest].heap as u64 });
            }
            work.spend(60)?;
            let won_in_row = self.diagrams.union(self.diagrams.child(won, copies), won_by_largest[copies], work)?;
            let row = self.losing(largest, won_in_row, work)?;
            rows.push(row);
            won_by_largest.push(self.diagrams.shift(row, self.options[largest], work)?);
        };
        let node = self.diagrams.node(&rows, repeat)?;
        self.solved.insert((kinds, won), node);
        Ok(node)
    }
}

fn read_off(diagrams: &mut Diagrams, losing: Node, kinds: usize, work: &mut Work) -> Limited<Exact> {
    let heaps = Vec::from_iter((0..kinds).map(|kind| diagrams.addends(&[vec![kind]], kinds)));
    let mut elements = IndexSet::<Node, FxBuildHasher>::from_iter([losing]);
    let mut actions = vec![Vec::new(); kinds];
    let most = MAX_ORDER.min(work.scale().saturating_pow(2).saturating_mul(MOST_ELEMENTS));
    let mut next = 0;
    while let Some(&node) = elements.get_index(next) {
        if elements.len() > most {
            return Err(Limit::Order { most });
        }
        for (&heap, action) in heaps.iter().zip(&mut actions) {
            action.push(elements.insert_full(diagrams.shift(node, heap, work)?).0 as Element);
        }
        next += 1;
    }
    Ok(Exact {
        monoid: Monoid::from_actions(elements.len(), &actions, work)?.expect("the actions found every element"),
        losing: Set::from_fn(elements.len(), |element| diagrams.holds_the_empty_position(elements[element])),
        generators: actions.iter().map(|action| action[usize::from(IDENTITY)]).collect(),
    })
}
