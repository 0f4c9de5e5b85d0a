//! When a form that holds for ever rules out a period: infinitely many bits have a twist.

use super::Refusal;
use super::form::Setting;
use super::plain::Point;
use super::states::Graph;
use super::sums::{Points, pairs, reaches};

/// The twist of a new bit whose first heap is no link.
pub(super) fn usual_twist(setting: &Setting) -> i64 {
    setting.group.twist_of_new_bit(setting.plain.at(setting.blocks.first_place))
}

/// Whether the conditions of the theorem that rules out a period hold, for a form that the chain theorem has proved.
pub(super) fn is_aperiodic(setting: &Setting, steady: &[bool], graph: &Graph) -> Result<bool, Refusal> {
    if usual_twist(setting) == 0 || !steady.contains(&true) {
        return Ok(false);
    }
    let may_link_at_entry = graph.link_residues.contains(&setting.blocks.residue(setting.blocks.first_place));
    Ok(!may_link_at_entry || (!graph.is_crowded_at_entry && is_quiet_after_entry(setting, steady)?))
}

/// Whether, when the first heap of a power of two without a twist is a link, no heap takes its value before the next
/// power is entered.
fn is_quiet_after_entry(setting: &Setting, steady: &[bool]) -> Result<bool, Refusal> {
    let Setting { moves, plain, blocks, .. } = setting;
    let pending = plain.at(blocks.first_place);
    let small = Vec::from_iter(setting.small_heaps());
    let one_small = Points::from_iter(small.iter().copied());
    let two_small = pairs(&small)?;
    let steady = Vec::from_iter(blocks.points.iter().filter(|point| steady[blocks.residue(point.place)]));

    let by_own_block = |target: Point| {
        blocks.points.iter().filter(|part| part.place != blocks.first_place).any(|part| {
            let rest = target.minus(*part);
            (rest.low == 0 && moves.repeats(rest.place))
                || reaches(&one_small, moves.takes(2), rest)
                || reaches(&two_small, moves.takes(3), rest)
        })
    };
    // For each residue modulo two blocks, the least place from which the value is always an option: by parts in the
    // blocks V + M and M with M ≥ 1, or by another owner and two equal heaps.
    let stride = 2 * blocks.heaps;
    let mut least = vec![i64::MAX; stride as usize];
    let mut note = |place: i64| {
        let least = &mut least[place.rem_euclid(stride) as usize];
        *least = place.min(*least);
    };
    let empty = Point { place: 0, low: 0 };
    let thirds = small.iter().map(|&part| (3, part)).chain([(2, empty)]);
    for (count, third) in thirds {
        let others = steady.iter().map(|second| second.plus(third));
        for sum in others.flat_map(|others| blocks.owners(pending ^ others.low).map(move |first| first + others.place))
        {
            moves.takes(count).iter().for_each(|take| note(stride + sum + take));
        }
    }
    let other_owners = blocks.owners(pending).skip(1);
    for first in other_owners.flat_map(|owner| moves.takes(3).iter().map(move |take| owner + take + 2)) {
        (first..first + stride).step_by(2).for_each(&mut note);
    }
    let last = least.iter().copied().fold(i64::MIN, i64::max);
    let is_quiet = |place: i64| {
        least[place.rem_euclid(stride) as usize] <= place
            || !setting.is_lower(pending, plain.at(place), 0)
            || by_own_block(Point { place, low: pending })
    };
    Ok(last < i64::MAX && (blocks.first_place + 1..last).all(is_quiet))
}
