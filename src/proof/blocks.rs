//! The claimed sequence `G*`, cut into blocks of `Q` values: "Blocks" in `docs/proofs.md`.
//!
//! `0.3f` claims the values 0 1 2 0 1 2, then 3 4 5 3 4 5, and so on. With `Q = 4`, block 1 holds the heaps whose values
//! are 4 to 7, and block 4 is a copy of it, 24 heaps later.

use std::sync::Arc;

use super::splits::{MAX_CARRY, SplitFamily};
use super::theorem::Dimensions;
use crate::{Pattern, Values};

/// A heap of a block, and its value less the block's first value.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub heap: i64,
    pub low: usize,
}

/// Block `X` holds the heaps from 1 up whose claimed value lies in `X·Q..(X+1)·Q`.
///
/// The figures are wide enough for any pattern that holds at its first claim, whose parts all fit 32 bits.
#[derive(PartialEq)]
pub(super) struct Blocks {
    pattern: Pattern,
    start: Arc<Values>,
    /// `Q`, a power of two.
    pub height: i128,
    /// From block 1 on, block `X + o` is a copy of block `X`, where `o` is the modulus of this family.
    pub family: SplitFamily,
    /// Bounds on the weight `s·n − p·Q·X` of every heap, heap 0 included.
    lightest: i128,
    heaviest: i128,
}

impl Blocks {
    /// The least height that the lemmas on copies and on carries allow. The saltus must not be 0.
    pub fn new(dimensions: Dimensions, pattern: Pattern, start: Arc<Values>) -> Blocks {
        let [p, s, e] = [pattern.period, pattern.saltus, pattern.preperiod].map(i128::from);
        let lags = (e..e + p).map(|n| s * n - p * i128::from(start.at(n as usize)));
        let (least_lag, most_lag) = lags.fold((i128::MAX, i128::MIN), |(a, b), lag| (a.min(lag), b.max(lag)));
        let rise = pattern.saltus * dimensions.laps(pattern.period);
        let above_start = (u64::from(start.peak().0) + 1).next_power_of_two();
        let mut height = i128::from(above_start.max(1 << rise.trailing_zeros()));
        let modulus = rise >> rise.trailing_zeros();
        let family = SplitFamily { modulus, parts: dimensions.padded_parts(), tail: dimensions.tail.is_some() };
        let parts = family.parts as i128;
        loop {
            let lightest = least_lag.min(0);
            let heaviest = most_lag + p * (height - 1);
            let bounded_above = heaviest - parts * lightest < i128::from(MAX_CARRY + 1) * p * height;
            let bounded_below = lightest - parts * heaviest - s * i128::from(dimensions.head)
                > i128::from(family.min_carry() - 1) * p * height;
            if bounded_above && bounded_below {
                return Blocks { pattern, start, height, family, lightest, heaviest };
            }
            height *= 2;
        }
    }

    /// The block that `heap` lies in.
    pub fn block_of(&self, heap: u64) -> u64 {
        self.pattern.value(&self.start, heap).map_or(u64::MAX, |value| value / self.height as u64)
    }

    /// `R`: how many heaps block `X + o` lies past block `X`.
    pub fn stride(&self) -> i128 {
        i128::from(self.pattern.period) * self.height * i128::from(self.family.modulus)
            / i128::from(self.pattern.saltus)
    }

    /// No block spreads over more heaps than this.
    pub fn span(&self) -> u64 {
        ((self.heaviest - self.lightest) / i128::from(self.pattern.saltus) + 1).try_into().unwrap_or(u64::MAX)
    }

    /// No heap past this one lies in blocks `0..=block`. Saturates.
    pub fn last_heap(&self, block: u64) -> u64 {
        self.bound(block).try_into().unwrap_or(u64::MAX)
    }

    /// [`Blocks::last_heap`] as it is, however large.
    pub fn bound(&self, block: u64) -> u128 {
        let floor = (i128::from(self.pattern.period) * self.height).saturating_mul(block.into());
        (floor.saturating_add(self.heaviest) / i128::from(self.pattern.saltus)).unsigned_abs()
    }

    /// The members of blocks `0..=o`, by heap.
    pub fn members(&self) -> Vec<Vec<Member>> {
        let mut blocks = vec![Vec::new(); self.family.modulus as usize + 1];
        let height = self.height as u64;
        for heap in 1..=self.last_heap(self.family.modulus) {
            let Some(value) = self.pattern.value(&self.start, heap) else { continue };
            if let Some(block) = blocks.get_mut((value / height) as usize) {
                block.push(Member { heap: heap as i64, low: (value % height) as usize });
            }
        }
        blocks
    }
}
