//! The heaps at which the driver stops to look for patterns.

use super::{Aim, Job};
pub(super) use crate::engine::FIRST_STAGE;
use crate::engine::{Class, Method};
use crate::game::MAX_DIGITS;
use crate::{Budget, Pattern};

/// A class is computed this far before it is judged too large: early growth often levels off, or ends in a proof.
pub(super) const SECOND_LOOK: usize = 8192;

/// Keeps that short for the games whose cost is cubic.
const SECOND_LOOK_BUDGET: Budget = Budget(200_000_000);

/// A finite two-heap game whose values are still below `SMALL` by then has few rare heaps. That makes it quick, and
/// likely to end in a long period, so it is followed much further.
const LONG_LOOK: usize = 1 << 20;
const SMALL: u32 = 64;

/// The stage after `stage`, where the `live` classes showed the undecided `patterns`.
pub(super) fn next(job: &Job, stage: usize, live: &[Class], patterns: &[Pattern]) -> usize {
    let parts = live.iter().map(Class::most_parts).max().unwrap_or(0).max(1);
    let next = if job.aim == Aim::Stats {
        // An exact period is proved by about this heap.
        let enough = |found: &Pattern| {
            parts.saturating_mul((found.preperiod + found.period + 1) as usize).saturating_add(MAX_DIGITS)
        };
        patterns.iter().map(enough).filter(|&enough| enough > stage).fold(stage + stage / 2, usize::min)
    } else if job.is_open_ended() {
        stage.saturating_mul(2)
    } else {
        // A stop may cost a class its tables. None is worth making just short of the end.
        let next = stage.saturating_mul(if live.iter().any(|class| class.method().keeps_tables()) { 4 } else { 2 });
        if job.budget.is_some() && next <= job.heaps / 3 * 2 { next } else { job.heaps }
    };
    next.min(job.heaps)
}

/// How far to compute a class that seems too large for the way to heap `last`, unless it has had its chance.
pub(super) fn second_look(class: &Class, last: usize) -> Option<usize> {
    let is_octal = class.has_move_masks() && class.method() <= Method::TwoHeap;
    let promising = is_octal && class.reaches(SECOND_LOOK) && class.values.peak().0 < SMALL;
    let affordable = class.games.iter().map(|game| SECOND_LOOK_BUDGET.reach(game) as usize);
    let heap = if promising { LONG_LOOK } else { affordable.fold(SECOND_LOOK, usize::min) };
    // Going all the way would use the very memory that is in doubt.
    Some(heap.min(last.max(SECOND_LOOK * 2) / 2).min(last)).filter(|&heap| !class.reaches(heap))
}
