//! The heaps at which the driver stops to look for patterns.

use super::Job;
use crate::engine::Class;
use crate::game::{MAX_DIGITS, Rules};
use crate::{Budget, Pattern};

/// The first stage. By then nearly all classes have split off, and show how fast their values grow.
pub(super) const FIRST_STAGE: usize = 256;

/// A class is computed this far before it is judged too large: early growth often levels off, or ends in a proof.
pub(super) const SECOND_LOOK: usize = 8192;

/// Keeps that short for the games whose cost is cubic.
const SECOND_LOOK_BUDGET: Budget = Budget(200_000_000);

/// A finite two-heap game whose values are still below `SMALL` by then has few rare heaps. That makes it quick, and
/// likely to end in a long period, so it is followed much further.
const LONG_LOOK: usize = 1 << 20;
const SMALL: u32 = 64;

/// Past this heap, a few two-heap games take short strides: a stop costs them little, and passing a proof costs much.
const DEEP: usize = 8192;
const FEW: usize = 4;

/// The stage after `stage`, where the `live` classes showed the undecided `patterns`.
pub(super) fn next(job: &Job, stage: usize, live: &[Class], patterns: &[Pattern]) -> usize {
    let parts = live.iter().map(Class::most_parts).max().unwrap_or(0).max(1);
    let next = if job.budget.is_none() && !job.open_ended {
        job.heaps
    } else if parts == 3 && !job.open_ended {
        // A stop may cost a class its tables, so these take long strides and make no stop just short of the end.
        Some(stage.saturating_mul(4)).filter(|&next| next <= job.heaps / 3 * 2).unwrap_or(job.heaps)
    } else if parts < 3 && live.len() <= FEW && stage >= DEEP {
        // An exact period is proved by about this heap.
        let enough = |found: &Pattern| parts * (found.preperiod + found.period + 1) as usize + MAX_DIGITS;
        let mut strides = std::iter::successors(Some(FIRST_STAGE), |&heap| heap.checked_add(heap / 2));
        let stride = strides.find(|&heap| heap > stage).unwrap_or(job.heaps);
        patterns.iter().map(enough).filter(|&enough| enough > stage).fold(stride, usize::min)
    } else {
        stage.saturating_mul(2)
    };
    next.min(job.heaps)
}

/// How far to compute a class that seems too large for the way to heap `last`, unless it has had its chance.
pub(super) fn second_look(class: &Class, last: usize) -> Option<usize> {
    let finite = class.games.iter().all(|game| Rules::of(game).is_finite());
    let promising = finite && class.most_parts() < 3 && class.reaches(SECOND_LOOK) && class.values.peak().0 < SMALL;
    let affordable = class.games.iter().map(|game| SECOND_LOOK_BUDGET.reach(game) as usize);
    let heap = if promising { LONG_LOOK } else { affordable.fold(SECOND_LOOK, usize::min) };
    // Going all the way would use the very memory that is in doubt.
    Some(heap.min(last.max(SECOND_LOOK * 2) / 2).min(last)).filter(|&heap| !class.reaches(heap))
}
