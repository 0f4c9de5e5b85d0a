//! The chain-end theorem as a cheap proof of a pattern with a long preperiod.
//!
//! The heaps of the preperiod need not form a chain: in `0.7f8` they keep the same period in other phases. They are
//! simply first heaps. If no value is left pending, the theorem needs the pattern only until the values pass the next
//! power of two, where the carry-types theorem needs it nine times as far.

use std::sync::Arc;

use super::Decision;
use super::discover::Search;
use super::form::{MAX_BLOCK_HEAPS, MAX_FIRST_VALUES};
use super::learn::Guess;
use super::moves::Moves;
use super::plain::Plain;
use crate::proof::certificate::implies;
use crate::proof::verdict::Theorem;
use crate::{Game, Pattern, Values};

/// A pattern that the chain-end theorem may prove.
pub(in crate::proof) struct LatePattern {
    moves: Moves,
    pattern: Pattern,
    /// `G(0..preperiod + period)`.
    start: Arc<Values>,
    /// The heap up to which the pattern must be known to hold.
    pub last_heap: u64,
}

impl LatePattern {
    /// `None` unless the theorem covers the game, and the saltus is a power of two.
    pub fn new(game: &Game, pattern: Pattern, start: Arc<Values>) -> Option<LatePattern> {
        let Pattern { period, saltus, preperiod } = pattern;
        if !saltus.is_power_of_two() || !(saltus..=MAX_BLOCK_HEAPS as u64).contains(&period) {
            return None;
        }
        // Past this value, every move that matters has a part that keeps the pattern.
        let next_bit = (u64::from(start.peak().0) + 1).next_power_of_two();
        let lowest = start.iter().skip(preperiod as usize).min()?;
        let laps = (next_bit - u64::from(lowest)).div_ceil(saltus);
        // One more block keeps the irregular heaps from being near.
        let last_heap = preperiod + (laps + 1) * period + MAX_BLOCK_HEAPS as u64;
        let moves = Moves::of(game).ok()?;
        (last_heap < MAX_FIRST_VALUES as u64).then_some(LatePattern { moves, pattern, start, last_heap })
    }

    /// The proof, given that the pattern holds up to [`Self::last_heap`].
    pub fn prove(self) -> Option<Theorem> {
        let Pattern { period, saltus, preperiod } = self.pattern;
        let value = |heap| self.pattern.value(&self.start, heap);
        let laps = preperiod.div_ceil(period);
        let constant = |residue| Some(value(laps * period + residue)? as i64 - (laps * saltus) as i64);
        let plain = Plain { saltus: saltus as i64, constants: (0..period).map(constant).collect::<Option<_>>()? };
        let guess = Guess::untwisted(plain, (0..=self.last_heap).map(value).collect::<Option<_>>()?);
        match (Search { moves: self.moves, guess: &guess }).follow_all()?.1 {
            Decision::Periodic(least) if implies(least.pattern, self.pattern) => Some(least.theorem),
            _ => None,
        }
    }
}
