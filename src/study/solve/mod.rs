//! Who wins a position, and how.

mod laps;
mod many_parts;
mod options;

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::census::{Continuation, MAX_HEAP, Sequence};
use crate::game::{MAX_LISTED_PARTS, Rules};
use crate::{Error, Game, Result};
use many_parts::ManyParts;
use options::{OnOption, Options};

/// A move in one heap of a position.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Move {
    /// Which heap, from 0.
    pub heap: usize,
    /// How many counters it removes.
    pub take: u64,
    /// The non-empty heaps that it leaves, smallest first.
    pub to: Vec<u64>,
}

/// A solved position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// Each heap's value.
    pub values: Vec<u64>,
    /// Their nim-sum. The player to move wins unless it is 0.
    pub value: u64,
    /// Winning moves, in order. There is at least one unless `value` is 0.
    pub moves: Vec<Move>,
    /// Whether there are more winning moves than these.
    pub truncated: bool,
    /// The proof that gave the values of the larger heaps, if they were not computed.
    pub(crate) basis: Option<Continuation>,
}

/// Solves the position `heaps`, which `sequence` must reach, and lists up to `limit` winning moves, at least one.
pub fn solve(game: &Game, sequence: &Sequence, heaps: &[u64], limit: usize) -> Result<Solution> {
    let value_of = |&heap: &u64| {
        let value = sequence.value(heap).filter(|_| heap <= MAX_HEAP);
        value.ok_or_else(|| Error::Input(format!("the value of heap {heap} is not known")))
    };
    let values = heaps.iter().map(value_of).collect::<Result<Vec<u64>>>()?;
    let value = values.iter().fold(0, |sum, value| sum ^ value);
    let basis = sequence.continuation().cloned();
    // No heap has an option of its own value.
    if value == 0 {
        return Ok(Solution { values, value, moves: Vec::new(), truncated: false, basis });
    }

    let many_parts = match Rules::of(game) {
        Rules::General(code) => Some(ManyParts::new(game, code, sequence, heaps.iter().copied().max().unwrap_or(0))?),
        Rules::Finite(_) | Rules::Repeating { .. } | Rules::Subtraction(_) | Rules::Grundy => None,
    };
    let options = Options::new(game, sequence.computed(), sequence.proved().map(|proved| proved.pattern()));
    // The search under a pattern takes the square of the preperiod, which is long after a chain.
    let chain = sequence.chain().or(sequence.proved().and_then(|proved| Some(&**proved.chain()?)));
    let each = |heap: u64, parts: usize, target: u64, found: OnOption| match (sequence.automatic(), chain) {
        (Some(automatic), _) if parts > 0 => Rules::of(game)
            .takes(parts, heap)
            .try_for_each(|take| automatic.automaton().partitions(heap - take, parts, target, found)),
        (_, Some(chain)) if parts > 0 => {
            Rules::of(game).takes(parts, heap).try_for_each(|take| chain.partitions(heap - take, parts, target, found))
        }
        _ => match &many_parts {
            Some(many_parts) if parts > 1 => many_parts.each(heap, parts, target, found),
            _ => options.each(heap, parts, target, found),
        },
    };
    let mut moves = BTreeSet::new();
    // Moves that leave fewer heaps come first, so that a list that is cut keeps the simplest.
    let search = (0..=Rules::of(game).most_parts().min(MAX_LISTED_PARTS + 1)).try_for_each(|parts| {
        heaps.iter().enumerate().try_for_each(|(heap, &size)| {
            each(size, parts, values[heap] ^ value, &mut |to| {
                let found = Move { heap, take: size - to.iter().sum::<u64>(), to: to.to_vec() };
                if moves.len() >= limit.max(1) && !moves.contains(&found) {
                    return ControlFlow::Break(());
                }
                moves.insert(found);
                ControlFlow::Continue(())
            })
        })
    });

    let wins = |found: &Move| {
        let left = found.to.iter().try_fold(0, |sum, &part| Some(sum ^ sequence.value(part)?));
        Rules::of(game).is_option(heaps[found.heap], &found.to) && left == Some(values[found.heap] ^ value)
    };
    if moves.is_empty() || !moves.iter().all(wins) {
        return Err(Error::Failed(format!("the winning moves of {game} failed their check; this is a bug in saltus")));
    }
    let mut moves = Vec::from_iter(moves);
    moves.sort_by_key(|found| (found.heap, found.take, found.to.len()));
    Ok(Solution { values, value, moves, truncated: search.is_break(), basis })
}
