//! A growing set of values that finds its next gap in a few steps, however long the run before it.

/// A tree of bitsets. A bit of one level is set when that word of the level below is full.
#[derive(Clone, Default)]
pub struct Set {
    /// Six levels hold 2^36 values, so the top word is never full.
    levels: [Vec<u64>; 6],
}

impl Set {
    pub fn insert(&mut self, mut value: usize) {
        for level in &mut self.levels {
            if level.len() <= value / 64 {
                level.resize(value / 64 + 1, 0);
            }
            level[value / 64] |= 1 << (value % 64);
            value /= 64;
            if level[value] != u64::MAX {
                break;
            }
        }
    }

    /// The least value from `from` that is not in the set.
    pub fn gap(&self, from: usize) -> usize {
        self.gap_at(0, from)
    }

    fn gap_at(&self, level: usize, from: usize) -> usize {
        let word = |index: usize| self.levels[level].get(index).copied().unwrap_or(0);
        match word(from / 64) | ((1 << (from % 64)) - 1) {
            u64::MAX => {
                let index = self.gap_at(level + 1, from / 64 + 1);
                64 * index + word(index).trailing_ones() as usize
            }
            bits => from / 64 * 64 + bits.trailing_ones() as usize,
        }
    }
}
