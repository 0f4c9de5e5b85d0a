//! Guesses an automaton from the known columns, by merging the prefixes that they cannot tell apart.
//!
//! A *prefix* is the leading bits of a block's two coordinates. Its *future* at depth `j` is the square of all blocks
//! that `j` more bits reach.

use std::collections::BTreeSet;

use super::known::{EMPTY, Known, Square};
use super::{Automaton, State, StateId};

/// The first prefix of a state, which has the most known futures.
struct Prefix {
    /// By depth. Those not listed are empty as far as they are known.
    futures: Vec<Square>,
    /// How many transitions lead to the state.
    uses: u32,
}

/// An automaton that gives exactly the known columns, or `None` if that takes more than `max_states` states.
pub fn learn(known: &Known, max_states: usize) -> Option<Automaton> {
    let origin = Prefix { futures: known.corners(), uses: 0 };
    let depths = origin.futures.len();
    let mut states =
        vec![State { next: [Some(0), None, None, None], points: known.points(origin.futures[0]).to_vec() }];
    let mut prefixes = vec![origin];
    // By rising column, so that a prefix is compared only with those that are known at least as far.
    let mut open = BTreeSet::from([(0u128, 0, 1), (1, 0, 2), (1, 0, 3)]);
    while let Some((column, parent, input)) = open.pop_first() {
        let quarter = |depth: usize| {
            let square = prefixes[parent].futures.get(depth + 1);
            square.map_or(EMPTY, |&square| known.quarters(square)[input])
        };
        let futures: Vec<Square> = (0..depths).map(quarter).collect();
        if futures.iter().all(|&square| square == EMPTY) {
            continue;
        }
        let fits = |other: &Prefix| {
            (0..).zip(futures.iter().zip(&other.futures)).all(|(depth, (&ours, &theirs))| {
                let first = column.saturating_mul(1 << depth);
                known.agree(ours, theirs, depth, known.columns().saturating_sub(first))
            })
        };
        let fitting = (1..prefixes.len()).rev().filter(|&id| fits(&prefixes[id]));
        let target = fitting.max_by_key(|&id| prefixes[id].uses).unwrap_or(prefixes.len());
        if target == prefixes.len() {
            if target == max_states {
                return None;
            }
            open.extend((0..4).map(|input| (2 * column + input as u128 / 2, target, input)));
            states.push(State { next: [None; 4], points: known.points(futures[0]).to_vec() });
            prefixes.push(Prefix { futures, uses: 0 });
        }
        prefixes[target].uses += 1;
        states[parent].next[input] = Some(target as StateId);
    }
    Automaton::new(known.block(), states).ok()
}
