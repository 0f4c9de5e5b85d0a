//! Infinite sets of positions, as shared decision diagrams.
//!
//! A position is a count of copies of each of a few kinds of heap. A node asks for the count of the largest kind, and
//! has a child, a set of positions of the smaller kinds, for 0, 1, 2, … copies. The children are a prefix and then
//! a cycle. In Nim with heaps of 1 and 2, the losing positions have no 2 and an odd number of 1s, or a positive even
//! number of 2s and an even number of 1s. Their node is `odd, (none, even)`, where `odd` is the node `(none, all)`
//! and brackets mark the cycle. Each node is stored once and in its shortest form, so equal sets have equal numbers.

use std::hash::BuildHasher;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::monoid::Word;
use super::work::{Limit, Limited, Work};

/// What visiting one child costs: mostly a miss in a hash table.
const STEPS_PER_CHILD: usize = 20;

/// What an entry of a hash table takes at the worst moment, when the table is being doubled.
const BYTES_PER_ENTRY: usize = 44;

/// A set of positions.
pub type Node = u32;

pub const NONE: Node = 0;
pub const ALL: Node = 3;

/// A finite set of positions that are to be added to others, as a tree of counts from the largest kind down.
pub type Addends = u32;

/// The empty position alone.
const NOTHING: Addends = 0;

/// The children of a node: some that come once, and then a cycle.
#[derive(Clone, Copy)]
pub struct Shape {
    pub prefix: usize,
    pub cycle: usize,
}

impl Shape {
    fn len(self) -> usize {
        self.prefix + self.cycle
    }
}

pub struct Diagrams {
    /// The nodes, one after another: a [`Shape`] in two numbers, and then the children. A [`Node`] is a place here.
    nodes: Vec<u32>,
    /// A node for each hash of its numbers. A node whose hash is taken has the next free one.
    by_hash: FxHashMap<u32, Node>,
    /// For each count of the largest kind, what the addends with that count hold of the smaller kinds.
    addends: IndexSet<Vec<(usize, Addends)>, FxBuildHasher>,
    unions: FxHashMap<(Node, Node), Node>,
    shifts: FxHashMap<(Node, Addends), Node>,
    /// The children of the nodes that are being built, innermost last.
    stack: Vec<u32>,
    /// The memory that the tables may take.
    bytes: usize,
}

impl Diagrams {
    pub fn new(bytes: usize) -> Diagrams {
        let constants = [NONE, ALL].map(|constant| [0, 1, constant]);
        Diagrams {
            nodes: constants.concat(),
            by_hash: constants.iter().map(|stored| (hash(stored), stored[2])).collect(),
            addends: [vec![(0, NOTHING)]].into_iter().collect(),
            unions: FxHashMap::default(),
            shifts: FxHashMap::default(),
            stack: Vec::new(),
            // The place of a node must fit 32 bits.
            bytes: bytes.min((u32::MAX as usize).saturating_mul(4)),
        }
    }

    #[inline]
    pub fn shape(&self, node: Node) -> Shape {
        Shape { prefix: self.nodes[node as usize] as usize, cycle: self.nodes[node as usize + 1] as usize }
    }

    /// What `node` holds with this many `copies` of its largest kind.
    #[inline]
    pub fn child(&self, node: Node, copies: usize) -> Node {
        let shape = self.shape(node);
        let mut at = copies;
        while at >= shape.len() {
            at -= shape.cycle;
        }
        self.nodes[node as usize + 2 + at]
    }

    pub fn holds_the_empty_position(&self, mut node: Node) -> bool {
        while node > ALL {
            node = self.child(node, 0);
        }
        node == ALL
    }

    /// The node with these `children`, of which all but the first `prefix` repeat.
    pub fn node(&mut self, children: &[Node], prefix: usize) -> Limited<Node> {
        let start = self.stack.len();
        self.stack.extend(children);
        self.pop_node(start, prefix)
    }

    /// Takes the children from `start` on off the stack, and gives their node in its shortest form.
    fn pop_node(&mut self, start: usize, mut prefix: usize) -> Limited<Node> {
        let children = &self.stack[start..];
        let cycle = &children[prefix..];
        let repeats = |&length: &usize| {
            cycle.len().is_multiple_of(length) && cycle[length..].iter().zip(cycle).all(|(a, b)| a == b)
        };
        let length = (1..=cycle.len() / 2).find(repeats).unwrap_or(cycle.len());
        while prefix > 0 && children[prefix - 1] == children[prefix - 1 + length] {
            prefix -= 1;
        }
        let new = self.nodes.len();
        self.nodes.extend([prefix as u32, length as u32]);
        self.nodes.extend(&children[..prefix + length]);
        self.stack.truncate(start);
        let mut key = hash(&self.nodes[new..]);
        loop {
            let node = *self.by_hash.entry(key).or_insert(new as Node);
            if node == new as Node {
                let entries = self.by_hash.len() + self.unions.len() + self.shifts.len();
                let bytes = BYTES_PER_ENTRY * entries + 2 * size_of_val(&self.nodes[..]);
                return if bytes > self.bytes { Err(Limit::Memory) } else { Ok(node) };
            }
            if self.nodes[new..].iter().zip(&self.nodes[node as usize..]).all(|(ours, theirs)| ours == theirs) {
                self.nodes.truncate(new);
                return Ok(node);
            }
            key = key.wrapping_add(1);
        }
    }

    #[inline]
    pub fn union(&mut self, a: Node, b: Node, work: &mut Work) -> Limited<Node> {
        match (a.min(b), a.max(b)) {
            (NONE, other) => Ok(other),
            (ALL, _) => Ok(ALL),
            (low, high) if low == high => Ok(low),
            (low, high) => self.union_of_nodes(low, high, work),
        }
    }

    fn union_of_nodes(&mut self, a: Node, b: Node, work: &mut Work) -> Limited<Node> {
        if let Some(&known) = self.unions.get(&(a, b)) {
            return Ok(known);
        }
        let [first, second] = [a, b].map(|node| self.shape(node));
        let mut shape = Shape { prefix: first.prefix.max(second.prefix), cycle: first.cycle };
        while !shape.cycle.is_multiple_of(second.cycle) {
            shape.cycle += first.cycle;
        }
        work.spend(STEPS_PER_CHILD * (2 + shape.len()))?;
        let start = self.stack.len();
        for copies in 0..shape.len() {
            let child = self.union(self.child(a, copies), self.child(b, copies), work)?;
            self.stack.push(child);
        }
        let node = self.pop_node(start, shape.prefix)?;
        self.unions.insert((a, b), node);
        Ok(node)
    }

    /// `words`, which are not none and use only the first `kinds` kinds, in the form that [`Diagrams::shift`] takes.
    pub fn addends(&mut self, words: &[Word], kinds: usize) -> Addends {
        let Some(largest) = kinds.checked_sub(1) else { return NOTHING };
        let mut by_count = std::collections::BTreeMap::<usize, Vec<Word>>::new();
        for word in words {
            let smaller = word.partition_point(|&kind| kind < largest);
            by_count.entry(word.len() - smaller).or_default().push(word[..smaller].to_vec());
        }
        let branches = by_count.into_iter().map(|(count, rests)| (count, self.addends(&rests, largest))).collect();
        self.addends.insert_full(branches).0 as Addends
    }

    /// The positions that some one of `addends` takes into `node` when it is added to them.
    #[inline]
    pub fn shift(&mut self, node: Node, addends: Addends, work: &mut Work) -> Limited<Node> {
        if node <= ALL || addends == NOTHING { Ok(node) } else { self.shift_node(node, addends, work) }
    }

    fn shift_node(&mut self, node: Node, addends: Addends, work: &mut Work) -> Limited<Node> {
        if let Some(&known) = self.shifts.get(&(node, addends)) {
            return Ok(known);
        }
        let shape = self.shape(node);
        let branches = self.addends[addends as usize].len();
        work.spend(STEPS_PER_CHILD * (2 + shape.len() * branches))?;
        let start = self.stack.len();
        for copies in 0..shape.len() {
            let mut child = NONE;
            for branch in 0..branches {
                let (count, rest) = self.addends[addends as usize][branch];
                let shifted = self.shift(self.child(node, copies + count), rest, work)?;
                child = self.union(child, shifted, work)?;
            }
            self.stack.push(child);
        }
        let shifted = self.pop_node(start, shape.prefix)?;
        self.shifts.insert((node, addends), shifted);
        Ok(shifted)
    }
}

fn hash(node: &[u32]) -> u32 {
    FxBuildHasher.hash_one(node) as u32
}
