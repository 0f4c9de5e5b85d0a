//! The heaps at which the driver stops to look for patterns.

use super::Job;
use crate::Pattern;
use crate::engine::Class;
use crate::game::MAX_DIGITS;

/// The first stage. By then nearly all classes have split off, and show how fast their values grow.
pub(super) const FIRST_STAGE: usize = 256;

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
