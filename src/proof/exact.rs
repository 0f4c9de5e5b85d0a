//! The exact-period theorem: Theorem 1 of `docs/proofs.md`.

use super::dimensions::Dimensions;
use crate::Pattern;

/// The heap up to which a pattern with saltus 0 must hold in order to hold for ever. Saturates.
pub(super) fn last_heap(dimensions: Dimensions, pattern: Pattern) -> u64 {
    let stride = u128::from(pattern.period) * u128::from(dimensions.laps(pattern.period));
    let long_part = u128::from(pattern.preperiod.max(1)) + stride;
    let longest_take = u128::from(dimensions.head) + if dimensions.tail.is_some() { stride } else { 0 };
    (u128::from(dimensions.parts.max(1)) * long_part + longest_take - 1).try_into().unwrap_or(u64::MAX)
}
