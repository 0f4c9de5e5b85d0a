//! Automata that read a heap and a value side by side, and how to learn one. `docs/certificates.md` defines them.

mod known;
mod learn;
mod parts;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use known::Known;
pub use learn::learn;

use crate::{Error, Result};

/// An index into [`Automaton::states`]. The automaton starts in state 0.
pub type StateId = u32;

/// A heap and its value, both counted from the corner of their block.
pub type Point = (u32, u32);

/// The largest value of some heaps, if any has one, and its first heap.
type Highest = Option<(u128, Reverse<u128>)>;

/// The most heaps in a block, and the most values.
pub const MAX_SIDE: u32 = 1 << 20;

/// The plane of heaps and values is cut into blocks of this size. The blocks that share their heaps are a *column*.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BlockSize {
    /// `B`.
    pub heaps: u32,
    /// `Q`, a power of two.
    pub values: u32,
}

impl BlockSize {
    /// Twice as large each way.
    pub fn doubled(self) -> BlockSize {
        BlockSize { heaps: 2 * self.heaps, values: 2 * self.values }
    }

    /// The points of four blocks of this size, in the order of [`State::next`], as those of one twice as large.
    fn joined(self, quarters: [&[Point]; 4]) -> Vec<Point> {
        let mut joined = Vec::new();
        for (input, points) in (0..).zip(quarters) {
            joined.extend(
                points.iter().map(|&(heap, value)| (heap + input / 2 * self.heaps, value + input % 2 * self.values)),
            );
        }
        joined.sort_unstable();
        joined
    }

    /// `B·Q`.
    pub fn area(self) -> u64 {
        u64::from(self.heaps) * u64::from(self.values)
    }

    /// How many bits number every block that a Grundy sequence can meet in its first `columns` columns.
    pub fn bits(self, columns: u128) -> u32 {
        // No value exceeds twice its heap.
        let rows = columns * u128::from((2 * self.heaps).div_ceil(self.values));
        u128::BITS - rows.leading_zeros()
    }
}

/// One state of an [`Automaton`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// Where the input `2 × heap bit + value bit` leads. `None` rejects.
    pub next: [Option<StateId>; 4],
    /// The content of every block whose coordinates lead here, in rising order.
    pub points: Vec<Point>,
}

/// Reads the coordinates of a block, high bits first, and answers with the points `(n, G(n))` in that block.
///
/// It is only a claim: it need not even give each heap one value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Automaton {
    block: BlockSize,
    states: Vec<State>,
}

#[derive(Deserialize)]
struct Unchecked {
    block: BlockSize,
    states: Vec<State>,
}

impl TryFrom<Unchecked> for Automaton {
    type Error = Error;

    fn try_from(read: Unchecked) -> Result<Automaton> {
        Automaton::new(read.block, read.states)
    }
}

impl Automaton {
    /// Fails with [`Error::Input`] unless these make an automaton as `docs/certificates.md` defines one.
    pub fn new(block: BlockSize, states: Vec<State>) -> Result<Automaton> {
        let require = |holds: bool, rule: &str| if holds { Ok(()) } else { Err(Error::Input(rule.into())) };
        require(
            (1..=MAX_SIDE).contains(&block.heaps) && block.values <= MAX_SIDE && block.values.is_power_of_two(),
            "a block must have 1 to 2^20 heaps, and a power of two of values, at most 2^20",
        )?;
        let targets = || states.iter().flat_map(|state| state.next).flatten();
        require(targets().all(|to| (to as usize) < states.len()), "a transition leads to a state that is not listed")?;
        require(
            states.first().is_some_and(|start| start.next[0] == Some(0))
                && targets().filter(|&to| to == 0).count() == 1,
            "the bits 0, 0 must lead from state 0 to itself, and no other transition may lead there",
        )?;
        require(states[0].points.first() == Some(&(0, 0)), "state 0 must give heap 0 the value 0")?;
        let inside = |&(heap, value): &Point| heap < block.heaps && value < block.values;
        require(
            states.iter().all(|state| state.points.iter().all(inside) && state.points.is_sorted_by(|a, b| a.0 < b.0)),
            "the points of a state must lie within the block, by strictly rising heap",
        )?;
        require(all_lead_to_points(&states), "every state must lead to a state that has points")?;
        Ok(Automaton { block, states })
    }

    /// The size of its blocks.
    pub fn block(&self) -> BlockSize {
        self.block
    }

    /// Its states.
    pub fn states(&self) -> &[State] {
        &self.states
    }

    /// The state with this number.
    pub fn state(&self, id: StateId) -> &State {
        &self.states[id as usize]
    }

    /// Where a bit of the heap and a bit of the value lead.
    pub fn step(&self, from: StateId, heap_bit: u32, value_bit: u32) -> Option<StateId> {
        self.state(from).next[(2 * heap_bit + value_bit) as usize]
    }

    /// The state and the row of each block of a column that is not rejected, by rising row.
    ///
    /// Only rows that a Grundy sequence can reach are looked at, and each state is listed at its first row alone.
    /// Neither loses anything where the automaton is right.
    pub fn column(&self, column: u128) -> Vec<(StateId, u128)> {
        let mut blocks = vec![(0, 0)];
        let mut longer = Vec::<(StateId, u128)>::new();
        for bit in (0..self.block.bits(column + 1)).rev() {
            longer.clear();
            for (&(state, row), value_bit) in blocks.iter().flat_map(|block| [(block, 0), (block, 1)]) {
                let next = self.step(state, (column >> bit & 1) as u32, value_bit);
                let next = next.filter(|&next| longer.iter().all(|&(listed, _)| listed != next));
                longer.extend(next.map(|next| (next, 2 * row + u128::from(value_bit))));
            }
            std::mem::swap(&mut blocks, &mut longer);
        }
        blocks
    }

    /// The values that it gives the heaps from `from` on, or `None` for a heap that it gives none, or several.
    pub fn values(&self, from: u128) -> impl Iterator<Item = Option<u128>> + '_ {
        let width = u128::from(self.block.heaps);
        (from / width..).flat_map(move |column| {
            let blocks = self.column(column);
            let first = from.saturating_sub(column * width) as u32;
            (first..self.block.heaps).map(move |heap| self.value_in(&blocks, heap))
        })
    }

    /// The value that it gives `heap`, if it gives exactly one.
    pub fn value(&self, heap: u128) -> Option<u128> {
        self.values(heap).next().flatten()
    }

    /// The largest value that it gives the heaps `0..=last`, and the first heap with that value.
    pub fn peak(&self, last: u64) -> Option<(u64, u64)> {
        let height = self.block.bits(u128::from(last / u64::from(self.block.heaps)) + 1);
        let (value, Reverse(heap)) = self.peak_in(0, height, u128::from(last) + 1, &mut FxHashMap::default())?;
        Some((value.try_into().ok()?, heap as u64))
    }

    /// That of the first `heaps` heaps in the future of `state` at `depth`.
    fn peak_in(
        &self,
        state: StateId,
        depth: u32,
        heaps: u128,
        known: &mut FxHashMap<(StateId, u32, u128), Highest>,
    ) -> Highest {
        let [width, height] = [self.block.heaps, self.block.values].map(|side| u128::from(side) << depth);
        let key = (state, depth, heaps.min(width));
        if let Some(&peak) = known.get(&key) {
            return peak;
        }
        let peak = if depth == 0 {
            let points = self.state(state).points.iter().map(|&(heap, value)| (value.into(), Reverse(heap.into())));
            points.filter(|peak| peak.1.0 < heaps).max()
        } else {
            let quarter = |input: usize| {
                let corner = (input as u128 / 2 * width / 2, input as u128 % 2 * height / 2);
                let (value, Reverse(heap)) =
                    self.peak_in(self.state(state).next[input]?, depth - 1, heaps.checked_sub(corner.0)?, known)?;
                Some((corner.1 + value, Reverse(corner.0 + heap)))
            };
            (0..4).filter_map(quarter).max()
        };
        *known.entry(key).or_insert(peak)
    }

    /// This automaton on blocks twice as large each way, unless those are too large. Some states may be of no use.
    pub(crate) fn coarsened(&self) -> Option<Automaton> {
        let block = Some(self.block.doubled()).filter(|block| block.heaps.max(block.values) <= MAX_SIDE)?;
        let coarsened = |state: &State| {
            let points =
                self.block.joined(state.next.map(|next| next.map_or(&[][..], |next| &self.state(next).points)));
            State { next: state.next, points }
        };
        Some(Automaton { block, states: self.states.iter().map(coarsened).collect() })
    }

    /// Such as "an automaton of 5 states on blocks of 56 heaps by 32 values".
    pub fn description(&self) -> String {
        let BlockSize { heaps, values } = self.block;
        format!("an automaton of {} states on blocks of {heaps} heaps by {values} values", self.states.len())
    }

    fn value_in(&self, blocks: &[(StateId, u128)], heap: u32) -> Option<u128> {
        let mut values = blocks.iter().filter_map(|&(state, row)| {
            Some(row * u128::from(self.block.values) + u128::from(value_at(&self.state(state).points, heap)?))
        });
        values.next().filter(|_| values.next().is_none())
    }
}

/// The value of the point at `heap`, among points that are in rising order.
pub fn value_at(points: &[Point], heap: u32) -> Option<u32> {
    points.binary_search_by_key(&heap, |point| point.0).ok().map(|at| points[at].1)
}

fn all_lead_to_points(states: &[State]) -> bool {
    let mut sources = vec![Vec::new(); states.len()];
    for (from, state) in states.iter().enumerate() {
        state.next.iter().flatten().for_each(|&to| sources[to as usize].push(from));
    }
    let mut live = vec![false; states.len()];
    let mut open: Vec<usize> = (0..states.len()).filter(|&id| !states[id].points.is_empty()).collect();
    while let Some(id) = open.pop() {
        if !std::mem::replace(&mut live[id], true) {
            open.extend(&sources[id]);
        }
    }
    live.into_iter().all(|live| live)
}
