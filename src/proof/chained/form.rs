//! A closed form as a certificate holds it, and the conditions that both theorems ask of it.

use serde::{Deserialize, Serialize};

use super::Refusal;
use super::moves::Moves;
use super::plain::{Blocks, Plain, Point};
use super::twist::{Group, Twist};

/// The most heaps of a block, and the farthest that a plain place lies from its block's corner. The tables of a check
/// grow with the square of these.
pub(super) const MAX_BLOCK_HEAPS: i64 = 1024;
const MAX_PLACE: i64 = 2 * MAX_BLOCK_HEAPS;

/// A state keeps one bit of a 128-bit word for each heap within the horizon.
pub(super) const MAX_HORIZON: i64 = 120;

/// A longer start takes many minutes to compute.
pub(super) const MAX_FIRST_VALUES: usize = 1 << 21;

/// A claim about the values of a game, with the figures that its proof needs. `docs/certificates.md` has the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    pub(super) saltus: u64,
    pub(super) constants: Vec<i64>,
    pub(super) twists: Vec<u64>,
    pub(super) group: Vec<u64>,
    pub(super) block: u64,
    pub(super) horizon: u64,
    pub(super) steady: Vec<u64>,
}

/// A game, its first values and a form that meet the common conditions of `docs/chained-theorem.md`.
pub(super) struct Setting<'a> {
    pub moves: &'a Moves,
    pub plain: Plain,
    pub blocks: Blocks,
    /// Has a place for each bit of the largest first value.
    pub twist: Twist,
    pub group: Group,
    pub horizon: i64,
    /// The first values, untwisted.
    pub first: Vec<i64>,
}

impl Form {
    /// The first rule of the format that it breaks, if any. `values` are the first values.
    pub(super) fn malformation(&self, values: &[u64]) -> Option<&'static str> {
        let rises = |list: &[u64]| list.is_sorted_by(|a, b| a < b);
        let bits = values.iter().max().map_or(0, |largest| u64::BITS - largest.leading_zeros());
        let has = |member: u64| self.group.binary_search(&member).is_ok();
        let fits_bit = |(bit, &low): (usize, &u64)| {
            let power = 1u64.checked_shl(bit as u32).unwrap_or(u64::MAX);
            low < self.saltus && (power >= self.saltus || low == 0) && (power < self.block || has(low))
        };
        let heaps = self.constants.len() as u128 * u128::from(self.block / self.saltus.max(1));
        let is_group = || self.group.iter().all(|a| *a < self.saltus && self.group.iter().all(|b| has(a ^ b)));
        Some(if !self.saltus.is_power_of_two() || !self.block.is_power_of_two() || self.block < self.saltus {
            "the saltus and the block must be powers of two, and the block at least the saltus"
        } else if self.constants.is_empty() || values.is_empty() {
            "it must have constants and first values"
        } else if !rises(&self.group) || !has(0) || !is_group() {
            "the group must rise from 0, stay below the saltus, and be closed under the nim-sum"
        } else if self.twists.len() != bits as usize {
            "it must have one twist for each bit of its largest value"
        } else if !self.twists.iter().enumerate().all(fits_bit) {
            "a twist must be below the saltus, 0 for a bit below the saltus, and in the group from the block's bit on"
        } else if !rises(&self.steady) || self.steady.last().is_some_and(|&last| u128::from(last) >= heaps) {
            "the steady residues must rise, and be below the number of heaps in a block"
        } else {
            return None;
        })
    }

    /// Fails if the form or the list of first values is too large to check.
    pub(super) fn ensure_small(&self, values: &[u64]) -> Result<(), Refusal> {
        let heaps = self.constants.len() as u128 * u128::from(self.block / self.saltus);
        let is_small = heaps.max(self.block.into()) <= MAX_BLOCK_HEAPS as u128
            && self.constants.iter().all(|constant| constant.unsigned_abs() <= 2 * MAX_PLACE as u64)
            && self.horizon <= MAX_HORIZON as u64
            && values.len() <= MAX_FIRST_VALUES;
        if is_small { Ok(()) } else { Err(Refusal::TooLarge("the form is too large to check")) }
    }
}

impl<'a> Setting<'a> {
    /// `values` must be the true first values of the game.
    pub fn new(moves: &'a Moves, form: &Form, values: &[u64]) -> Result<Self, Refusal> {
        if let Some(rule) = form.malformation(values) {
            return Err(Refusal::Unmet(rule.into()));
        }
        form.ensure_small(values)?;
        let signed = |list: &[u64]| Vec::from_iter(list.iter().map(|&number| number as i64));
        let plain = Plain { saltus: form.saltus as i64, constants: form.constants.clone() };
        let blocks = Blocks::new(&plain, form.block as i64);
        if blocks.first_place < -MAX_PLACE || blocks.last_place > MAX_PLACE {
            return Err(Refusal::TooLarge("the plain values lie too far from their line to check"));
        }
        let twist = Twist(signed(&form.twists));
        let first = Vec::from_iter(values.iter().map(|&value| twist.apply(value as i64)));
        let setting = Setting {
            moves,
            plain,
            blocks,
            twist,
            group: Group(signed(&form.group)),
            horizon: form.horizon as i64,
            first,
        };
        if setting.horizon < moves.most_taken + 2 {
            return Err(Refusal::Unmet("the horizon is too short for the code".into()));
        }
        if setting.start() - setting.horizon <= setting.blocks.last_place.max(0)
            || values.iter().all(|&value| value < form.block)
        {
            return Err(Refusal::Unmet("the first values do not reach far enough past block 0".into()));
        }
        let serves =
            |value, parity| setting.blocks.owners(value).any(|heap| moves.least_split(3, parity - heap).is_some());
        match setting.blocks.values_of(0).find(|&value| !serves(value, 0) || !serves(value, 1)) {
            Some(value) => Err(Refusal::Unmet(format!("the plain value {value} is not repeated at both parities"))),
            None => Ok(setting),
        }
    }

    /// The first heap whose value is not given.
    pub fn start(&self) -> i64 {
        self.first.len() as i64
    }

    /// The non-empty first heaps with their untwisted values.
    pub fn first_heaps(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        (0..).zip(self.first.iter().copied()).skip(1)
    }

    /// Whether an integer below the start is a non-empty heap with its plain value.
    pub fn is_plain(&self, heap: i64) -> bool {
        heap >= 1 && self.first[heap as usize] == self.plain.at(heap)
    }

    /// The plain values of the integers below the start that do not take them. None is negative, and some come twice.
    pub fn untaken(&self) -> impl Iterator<Item = (i64, i64)> + '_ {
        let others = (self.blocks.first_place..self.start()).filter(|&heap| !self.is_plain(heap));
        others.map(|heap| (heap, self.plain.at(heap))).filter(|&(_, value)| value >= 0)
    }

    /// The first heaps whose untwisted values lie in block 0.
    pub fn small_heaps(&self) -> impl Iterator<Item = Point> + '_ {
        self.first_heaps().filter(|&(_, value)| value < self.blocks.values).map(|(place, low)| Point { place, low })
    }

    /// Whether the untwisted `value` has a lower true value than `other`, when the block of `other` has the twist `low`.
    pub fn is_lower(&self, value: i64, other: i64, low: i64) -> bool {
        let rank = |value: i64| (self.blocks.block_of(value), self.twist.apply(value & (self.blocks.values - 1)) ^ low);
        rank(value) < rank(other)
    }
}
