//! The exact-period theorem of `docs/proofs.md`.
//!
//! A move from a large heap leaves a large part, and that part can gain or lose a period without changing its value. So
//! a period that lasts long enough lasts for ever. In Kayles, with period 12 from heap 71, a move takes at most 2 and
//! leaves at most 2 parts. From heap 2·(71 + 12) + 2 = 168 on, one of them is large enough to lose a period.

use super::theorem::Dimensions;
use crate::Pattern;

/// The heap up to which a pattern with saltus 0 must hold in order to hold for ever. Saturates.
pub(super) fn last_heap(dimensions: Dimensions, pattern: Pattern) -> u64 {
    let stride = u128::from(pattern.period) * u128::from(dimensions.laps(pattern.period));
    let long_part = u128::from(pattern.preperiod.max(1)) + stride;
    let longest_take = u128::from(dimensions.head) + if dimensions.tail.is_some() { stride } else { 0 };
    // Among more short parts than this there are two equal pairs, which can merge into one pair.
    let parts =
        if dimensions.is_open { long_part.max(dimensions.parts.into()) + 1 } else { dimensions.parts.max(1).into() };
    (parts.saturating_mul(long_part).saturating_add(longest_take) - 1).try_into().unwrap_or(u64::MAX)
}
