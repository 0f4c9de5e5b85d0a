//! How far a scan from the smallest part must go to confirm the values: the `depth` of `saltus stats`.

use super::super::{Cell, FIRST_FAST, Mask, Takes, ValueCounts};
use super::witness::{Doubt, Witnesses};
use crate::engine::{Values, Watch, with_cells};
use crate::{Error, Game, Result};

/// The least `d` such that every rare value below a heap's own is the value of an option that is not a split or has
/// a part of at most `d`. `None` for a game that the sparse-space method does not cover.
///
/// `values` must be exact. `watch` is told how many heaps are done.
pub fn depth(game: &Game, values: &Values, mask: Mask, watch: Watch) -> Result<Option<usize>> {
    let Some(moves) = Takes::of_splitting(game) else {
        return Ok(None);
    };
    rayon::scope(|_| with_cells!(&values.0, g => deepest(&moves, g, mask, watch))).map(Some)
}

/// Any witness within the depth so far will do, so only the doubts need their least one. The largest heaps go
/// first: a heap below twice the depth cannot raise it, and that spares a dense game nearly all of its heaps.
fn deepest<T: Cell>(moves: &Takes, g: &[T], mask: Mask, watch: Watch) -> Result<usize> {
    let deepen = |depth: usize, Doubt { heap, value }| match heap > 2 * depth {
        true => moves.least_witness(g, heap, value, usize::MAX).map(|part| depth.max(part)).ok_or_else(|| {
            Error::Failed(format!("the value of heap {heap} is wrong: no option has the value {value}"))
        }),
        false => Ok(depth),
    };
    let bound = ValueCounts::of(g).bound();
    let mut depth = 0;
    let mut end = g.len();
    // The stretches start short, since the depth grows fastest at first and each is planned for one depth.
    let mut len = 1;
    while end > FIRST_FAST.max(2 * depth) {
        let start = (end - len.min(end / 4)).max(FIRST_FAST).max(2 * depth);
        let mut witnesses = Witnesses::new(moves, bound, mask, g, start..end, depth);
        for first in (start..end).step_by(witnesses.block()) {
            let last = end.min(first + witnesses.block());
            let doubts = witnesses.doubts(g, 0, first..last, rayon::current_num_threads() > 1);
            depth = doubts.into_iter().try_fold(depth, deepen)?;
            if !watch(g.len() - end + last - start) {
                return Err(Error::Cancelled);
            }
        }
        len = end.min(2 * len);
        end = start;
    }
    for (heap, own) in g[..end].iter().enumerate().skip(2 * depth) {
        let rare = (0..own.index()).filter(|&value| mask.is_rare(heap, value));
        depth = rare.map(|value| Doubt { heap, value }).try_fold(depth, deepen)?;
    }
    Ok(depth)
}

/// Raises `depth` to the least witness of each doubt, up to the first that has none with a part of at most `most`.
/// Gives that one's heap.
pub fn deepen<T: Cell>(moves: &Takes, g: &[T], doubts: &[Doubt], most: usize, depth: &mut usize) -> Option<usize> {
    let mut lacks_witness = |doubt: &Doubt| {
        moves.least_witness(g, doubt.heap, doubt.value, most).map(|part| *depth = part.max(*depth)).is_none()
    };
    doubts.iter().find(|doubt| lacks_witness(doubt)).map(|doubt| doubt.heap)
}
