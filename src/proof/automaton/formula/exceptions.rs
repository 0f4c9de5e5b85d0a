//! Lists every heap at which an automaton differs from a base, where those fall into finitely many families.
//!
//! Blocks are sorted into finitely many *nodes*. A block's node decides those of its four children, and which of its
//! points the base misses. So the exceptions are the paths to some nodes, and each cycle on the way makes a family.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::base::{Base, lowest_bit};
use super::verify::MAX_BITS;
use crate::pattern::automaton::{Automaton, StateId};

/// Bounds the work. A formula that needs more would be too long to read.
const MAX_NODES: usize = 4096;
const MAX_PATHS: usize = 1 << 16;
const MAX_EXCEPTIONS: usize = 1 << 14;

/// Keeps every product within 128 bits.
const MAX_COORDINATE: i128 = 1 << 56;
const MAX_COEFFICIENT: i128 = 1 << 32;

/// A heap and its value, or a column and a row.
pub(super) type Place = [i128; 2];

/// The exceptions `first`, `first + step`, and so on, with each step `2^bits` times the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Family {
    pub first: Place,
    pub step: Place,
    pub bits: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Exceptions {
    /// By rising first heap.
    pub families: Vec<Family>,
    /// Those in no family, by rising heap.
    pub single: Vec<Place>,
}

struct Branch {
    next: [Option<usize>; 4],
    /// The points that the base misses.
    missed: Vec<Place>,
}

impl Exceptions {
    /// `None` if they are not so few. Blocks must be wider than the base's offsets.
    pub fn of(automaton: &Automaton, base: &Base) -> Option<Exceptions> {
        let mut nodes = nodes(automaton, base)?;
        // Leading zeros make no new block.
        nodes[0].next[0] = None;
        let reach: Vec<Vec<bool>> = (0..nodes.len()).map(|from| reachable(&nodes, from)).collect();
        let is_useful =
            |id: usize| (0..nodes.len()).any(|to| (to == id || reach[id][to]) && !nodes[to].missed.is_empty());
        let useful = (0..nodes.len()).map(is_useful).collect();
        let size = [automaton.block().heaps.into(), automaton.block().values.into()];
        let mut walk = Walk { nodes, reach, useful, size, paths: 0, found: Exceptions::default() };
        walk.visit(0, [0, 0], None)?;
        let mut found = walk.found;
        found.single.sort_unstable();
        // A family takes in the earlier heaps that fit it, but none that another family has.
        for index in 0..found.families.len() {
            while let Some(longer) = found.families[index].extended().filter(|longer| {
                is_right(automaton, longer.first) && !found.families.iter().any(|other| other.has(longer.first[0]))
            }) {
                found.families[index] = longer;
                found.single.retain(|&place| place != longer.first);
            }
        }
        found.families.sort_unstable();
        Some(found)
    }
}

fn is_right(automaton: &Automaton, [heap, value]: Place) -> bool {
    heap >= 0 && value >= 0 && automaton.value(heap as u128) == Some(value as u128)
}

impl Family {
    /// With one more member at the front, if its numbers are whole.
    fn extended(self) -> Option<Family> {
        let step = self.step.map(|step| step >> self.bits);
        let first = [0, 1].map(|axis| self.first[axis] - step[axis]);
        (step.map(|step| step << self.bits) == self.step).then_some(Family { first, step, ..self })
    }
}

/// A block's node is its state, whether its column is 0, the residue of its first heap, and its distance from each
/// line and ruler of the base, where that is small.
///
/// One more bit doubles a distance and adds a bounded amount, or restarts a ruler's distance from its line's. So a
/// large distance stays large, and there the rule misses every point.
fn nodes(automaton: &Automaton, base: &Base) -> Option<Vec<Branch>> {
    let p = base.period();
    let [b, q] = [automaton.block().heaps, automaton.block().values].map(i128::from);
    // The rise, the ruler, and whether `k` is round at the start of this column or of the next.
    let mut measures = IndexSet::<_, FxBuildHasher>::default();
    let mut small = 0;
    for rule in &base.rules {
        let has_round_laps = b % p == 0 && (b / p).count_ones() == 1 && rule.offset.abs() < b;
        if [rule.rise, rule.constant, rule.ruler].iter().any(|number| number.abs() > MAX_COEFFICIENT)
            || (rule.ruler != 0 && !has_round_laps)
        {
            return None;
        }
        measures.extend([
            (rule.rise, 0, 0),
            (rule.rise, rule.ruler, 0),
            (rule.rise, rule.ruler, rule.ruler.signum().abs()),
        ]);
        let step = p * q + (rule.rise + rule.ruler.abs()) * b;
        small = small.max((p * rule.constant - rule.rise * rule.offset).abs() + 2 * step);
    }
    let key = |state: StateId, [column, row]: Place| {
        let distance = |&(rise, ruler, next): &(i128, i128, i128)| {
            Some(p * q * row - rise * b * column + ruler * b * lowest_bit(column + next))
                .filter(|far| far.abs() <= small)
        };
        (state, column == 0, b * column % p, measures.iter().map(distance).collect::<Vec<_>>())
    };

    let mut keys = IndexSet::<_, FxBuildHasher>::from_iter([key(0, [0, 0])]);
    let mut blocks = vec![(0, [0, 0])];
    let mut nodes = Vec::new();
    while let Some(&(state, block @ [column, row])) = blocks.get(nodes.len()) {
        if blocks.len() > MAX_NODES || column.max(row) > MAX_COORDINATE || measures.len() > 64 {
            return None;
        }
        let next = [0, 1, 2, 3].map(|input| {
            let child = (automaton.state(state).next[input]?, child(block, input));
            let (id, new) = keys.insert_full(key(child.0, child.1));
            blocks.extend(new.then_some(child));
            Some(id)
        });
        let points = automaton.state(state).points.iter().map(|&(heap, value)| [heap.into(), value.into()]);
        let missed = points.filter(|&[heap, value]: &Place| base.value(b * column + heap) != Some(q * row + value));
        nodes.push(Branch { next, missed: missed.collect() });
    }
    Some(nodes)
}

fn child([column, row]: Place, input: usize) -> Place {
    [2 * column + input as i128 / 2, 2 * row + input as i128 % 2]
}

/// The nodes that one or more steps lead to.
fn reachable(nodes: &[Branch], from: usize) -> Vec<bool> {
    let mut reached = vec![false; nodes.len()];
    let mut open = vec![from];
    while let Some(id) = open.pop() {
        open.extend(nodes[id].next.iter().flatten().filter(|&&to| !std::mem::replace(&mut reached[to], true)));
    }
    reached
}

/// The cycle that a path has met.
#[derive(Clone, Copy)]
struct Cycle {
    entry: usize,
    /// How far one turn moves the path's last block.
    step: Place,
    bits: u32,
}

/// Follows every path that repeats no node.
struct Walk {
    nodes: Vec<Branch>,
    reach: Vec<Vec<bool>>,
    /// Whether a node leads to an exception.
    useful: Vec<bool>,
    size: Place,
    paths: usize,
    found: Exceptions,
}

impl Walk {
    fn visit(&mut self, id: usize, block: Place, mut cycle: Option<Cycle>) -> Option<()> {
        if !self.useful[id] {
            return Some(());
        }
        self.paths += 1;
        if self.reach[id][id] {
            let cycle = *cycle.get_or_insert(self.turn(id, block)?);
            // A second cycle would make a family with two parameters.
            self.reach[id][cycle.entry].then_some(())?;
        }
        let count = self.found.single.len() + self.found.families.len();
        let largest = block.into_iter().chain(cycle.into_iter().flat_map(|cycle| cycle.step)).max();
        if self.paths > MAX_PATHS || count > MAX_EXCEPTIONS || largest > Some(MAX_COORDINATE) {
            return None;
        }
        for point in &self.nodes[id].missed {
            let first = [0, 1].map(|axis| block[axis] * self.size[axis] + point[axis]);
            match cycle {
                None => self.found.single.push(first),
                Some(Cycle { step, bits, .. }) => self.found.families.push(Family {
                    first,
                    step: [0, 1].map(|axis| step[axis] * self.size[axis]),
                    bits,
                }),
            }
        }
        let deeper = cycle.map(|cycle| Cycle { step: cycle.step.map(|step| 2 * step), ..cycle });
        for (input, next) in self.nodes[id].next.into_iter().enumerate() {
            if let Some(next) = next.filter(|&next| cycle.is_none_or(|cycle| cycle.entry != next)) {
                self.visit(next, child(block, input), deeper)?;
            }
        }
        Some(())
    }

    /// Goes once round from `entry`, unless there is more than one way.
    fn turn(&self, entry: usize, start: Place) -> Option<Cycle> {
        let mut id = entry;
        let mut block = start;
        for bits in 1..=MAX_BITS {
            let mut onward = (0..4)
                .filter_map(|input| Some((input, self.nodes[id].next[input].filter(|&to| self.reach[to][entry])?)));
            let (input, next) = onward.next().filter(|_| onward.next().is_none())?;
            (id, block) = (next, child(block, input));
            if id == entry {
                return Some(Cycle { entry, step: [0, 1].map(|axis| block[axis] - start[axis]), bits });
            }
        }
        None
    }
}
