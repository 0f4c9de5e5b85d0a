//! The ways to split a number of counters into heaps whose values have a given nim-sum, however large it is.

use std::ops::ControlFlow::{self, Continue};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Automaton, StateId};

/// The states of the parts' blocks so far, and the leading bits of the total's column less those of theirs.
type Partial = (Vec<StateId>, u32);

impl Automaton {
    /// Tells `found` every list of `count` non-empty heaps, smallest first, that add up to `total` and whose values
    /// have the nim-sum `target`, perhaps more than once. `count` is at least 1.
    pub fn partitions(
        &self,
        total: u64,
        count: usize,
        target: u64,
        found: &mut dyn FnMut(&[u64]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (heaps, values) = (u64::from(self.block.heaps), u64::from(self.block.values));
        let (column, row) = (u128::from(total / heaps), u128::from(target / values));
        let height = self.block.bits(column + 1);
        if row >> height != 0 {
            return Continue(());
        }
        let low = ((total % heaps) as u32, (target % values) as u32);
        let (barren, offsets) = Default::default();
        let mut search = PartSearch { automaton: self, column, row, low, barren, offsets, found };
        search.descend(height, (vec![0; count], 0), &vec![0; count])?;
        Continue(())
    }
}

struct PartSearch<'a> {
    automaton: &'a Automaton,
    column: u128,
    row: u128,
    /// The total and the target within their block.
    low: (u32, u32),
    /// Those that led to nothing, with the number of bits that were to come.
    barren: FxHashSet<(u32, Partial)>,
    /// Where in their blocks the parts can lie.
    offsets: FxHashMap<Partial, Rc<Vec<Vec<u32>>>>,
    found: &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>,
}

impl PartSearch<'_> {
    /// Chooses the last `height` bits of every part's block, and says whether any choice served.
    fn descend(&mut self, height: u32, partial: Partial, columns: &[u64]) -> ControlFlow<(), bool> {
        let Some(bit) = height.checked_sub(1) else { return self.finish(partial, columns) };
        let key = (height, partial);
        if self.barren.contains(&key) {
            return Continue(false);
        }
        let states = &key.1.0;
        let carry = key.1.1;
        let mut served = false;
        for choice in 0..1u32 << (2 * states.len()) {
            let inputs = (0..states.len()).map(|part| choice >> (2 * part) & 3);
            let carry =
                (2 * carry + (self.column >> bit & 1) as u32).checked_sub(inputs.clone().map(|input| input / 2).sum());
            let carry = carry.filter(|&carry| (carry as usize) < states.len());
            let has_row_bit = inputs.clone().fold(self.row >> bit, |sum, input| sum ^ u128::from(input)) & 1 == 0;
            let next = states
                .iter()
                .zip(inputs.clone())
                .map(|(&state, input)| self.automaton.state(state).next[input as usize]);
            if let Some(next) = next.collect::<Option<_>>().zip(carry).filter(|_| has_row_bit) {
                let columns: Vec<u64> =
                    columns.iter().zip(inputs).map(|(column, input)| 2 * column + u64::from(input / 2)).collect();
                served |= self.descend(bit, next, &columns)?;
            }
        }
        if !served {
            self.barren.insert(key);
        }
        Continue(served)
    }

    fn finish(&mut self, partial: Partial, columns: &[u64]) -> ControlFlow<(), bool> {
        let (automaton, (heap, value)) = (self.automaton, self.low);
        let offsets = self.offsets.entry(partial).or_insert_with_key(|(states, carry)| {
            Rc::new(offsets(automaton, states, heap + carry * automaton.block.heaps, value))
        });
        let offsets = offsets.clone();
        for offsets in offsets.iter() {
            let heap = |(column, &offset): (&u64, &u32)| column * u64::from(automaton.block.heaps) + u64::from(offset);
            let mut parts: Vec<u64> = columns.iter().zip(offsets).map(heap).collect();
            parts.sort_unstable();
            (self.found)(&parts)?;
        }
        Continue(!offsets.is_empty())
    }
}

/// Every choice of a point of each state, other than heap 0, with this sum of heaps and this nim-sum of values.
fn offsets(automaton: &Automaton, states: &[StateId], total: u32, target: u32) -> Vec<Vec<u32>> {
    let points = |part: usize| &automaton.state(states[part]).points[usize::from(states[part] == 0)..];
    // The fullest block is looked up, and the others are run through.
    let mut order: Vec<usize> = (0..states.len()).collect();
    order.sort_by_key(|&part| std::cmp::Reverse(points(part).len()));
    let mut fullest = vec![None; automaton.block.heaps as usize];
    points(order[0]).iter().for_each(|&(heap, value)| fullest[heap as usize] = Some(value));
    let [second, third] = [1, 2].map(|rank| order.get(rank).map_or(&[(0, 0)][..], |&part| points(part)));
    let mut all = Vec::new();
    for (b, c) in third.iter().flat_map(|c| second.iter().map(move |b| (b, c))) {
        let heap = total.wrapping_sub(b.0 + c.0);
        if fullest.get(heap as usize) == Some(&Some(target ^ b.1 ^ c.1)) {
            let mut choice = vec![0; states.len()];
            order.iter().zip([heap, b.0, c.0]).for_each(|(&part, heap)| choice[part] = heap);
            all.push(choice);
        }
    }
    all
}
