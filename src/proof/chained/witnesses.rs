//! For each place of a block, the lower values close to its plain value, and the moves that are known to reach them.

use super::Refusal;
use super::form::Setting;
use super::plain::Point;
use super::sums::{Points, pairs, reaches};

/// A near value that may be lower than the plain value of some heap, and what makes it an option of that heap.
pub(super) struct NearValue {
    pub value: i64,
    /// One of its owners is at a distance that [repeats](super::moves::Moves::repeats) it.
    pub is_repeated: bool,
    /// A steady heap of its block reaches it together with small heaps.
    pub has_steady_witness: bool,
    /// Bit `i` says that the heap `i + 1` before does so, if that heap is plain.
    pub recent_witnesses: u128,
    /// It lies in the block of the heap's plain value, and steady heaps of any two blocks that make up that block
    /// reach it, perhaps with a small heap.
    pub has_split_witness: bool,
}

/// The near values of each heap from 0 to a block's length. Those of other heaps are these, moved by whole blocks.
pub(super) fn near_values(setting: &Setting, steady: &[bool]) -> Result<Vec<Vec<NearValue>>, Refusal> {
    let Setting { moves, plain, blocks, group, horizon, .. } = setting;
    let farthest = blocks.last_place - blocks.first_place + horizon;
    let small = Vec::from_iter(setting.small_heaps().take_while(|point| point.place <= farthest));
    let one_small = Points::from_iter(small.iter().copied());
    let two_small = pairs(&small)?;
    let is_steady = |point: &Point| steady[blocks.residue(point.place)];
    // Without a twist, whatever holds in the blocks that are powers of two holds in all, and those have no split.
    let splits = Vec::from_iter(blocks.points.iter().copied().filter(|point| !group.is_trivial() && is_steady(point)));
    let two_steady = pairs(&splits)?;

    let describe = |heap: i64, value: i64| {
        let target = blocks.point(heap, value);
        let is_witness = |part: &&Point| {
            let rest = target.minus(**part);
            rest.place > 0
                && ((rest.low == 0 && moves.takes(1).contains(&rest.place))
                    || reaches(&one_small, moves.takes(2), rest)
                    || reaches(&two_small, moves.takes(3), rest))
        };
        let age = |part: &Point| target.place - part.place;
        let recent = blocks.points.iter().filter(|part| age(part) <= *horizon).filter(is_witness);
        let has_split = || {
            reaches(&two_steady, moves.takes(2), target)
                || setting.small_heaps().any(|part| reaches(&two_steady, moves.takes(3), target.minus(part)))
        };
        NearValue {
            value,
            is_repeated: blocks.owners(value).any(|owner| moves.repeats(heap - owner)),
            has_steady_witness: blocks.points.iter().filter(|part| is_steady(part)).any(|part| is_witness(&part)),
            recent_witnesses: recent.fold(0, |bits, part| bits | 1 << (age(part) - 1)),
            has_split_witness: !splits.is_empty()
                && blocks.block_of(value) == blocks.block_of(plain.at(heap))
                && has_split(),
        }
    };
    let of_heap = |heap: i64| {
        let own = plain.at(heap);
        let lowest = (heap - horizon..).take(plain.constants.len()).map(|owner| plain.at(owner)).fold(own, i64::min);
        let may_be_lower = |&value: &i64| group.0.iter().any(|&low| setting.is_lower(value, own, low));
        let is_near = |&value: &i64| blocks.last_owner(value) >= heap - horizon;
        let values = (lowest..=own | (plain.saltus - 1)).filter(is_near).filter(may_be_lower);
        values.map(|value| describe(heap, value)).collect()
    };
    Ok((0..blocks.heaps).map(of_heap).collect())
}
