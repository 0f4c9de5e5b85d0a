//! One heap after another, from the values that its moves reach.
//!
//! The range of moves `3..9` takes heap 20 to the heaps 11 to 17, and heap 21 to 12 to 18. So a count is kept of how
//! often the long ranges reach each value, and each of them changes it in two places from one heap to the next.

use crate::Result;
use crate::engine::{Values, Watch, with_cells};
use crate::game::MoveRange;

/// About how many steps lie between two calls of the watch.
const STRIDE: usize = 1 << 18;

/// What a range costs, in single moves. A shorter one is taken as its single moves.
const RANGE_STEPS: u32 = 6;

/// What a heap costs, in single moves.
pub fn steps(moves: &[MoveRange]) -> usize {
    moves.iter().map(|range| range.count().min(RANGE_STEPS) as usize).sum()
}

/// The bytes of the two numbers that are kept for each value.
pub fn memory(moves: &[MoveRange], heaps: usize) -> u64 {
    8 * largest_value(moves, heaps) as u64
}

/// No value passes the number of moves, nor its heap.
fn largest_value(moves: &[MoveRange], heaps: usize) -> usize {
    heaps.min(moves.iter().map(|range| range.count() as usize).sum())
}

/// Appends exact values up to heap `heaps`.
pub fn extend(moves: &[MoveRange], values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let (long, short): (Vec<_>, Vec<_>) = moves.iter().partition(|range| range.count() >= RANGE_STEPS);
    let singles = Vec::from_iter(short.iter().flat_map(|range: &MoveRange| range.first..=range.last));
    // For each value, one more than the last heap that reached it by a single move, which spares clearing.
    let mut seen_at = vec![0; largest_value(moves, heaps) + 1];
    let mut counts = Counts::new(if long.is_empty() { 0 } else { seen_at.len() });
    if let Some(before) = values.len().checked_sub(1) {
        let takes = long.iter().flat_map(|range: &MoveRange| range.first as usize..=before.min(range.last as usize));
        takes.for_each(|take| counts.add(values.at(before - take)));
    }
    let stride = STRIDE / (steps(moves) + 1) + 1;
    while values.len() <= heaps {
        let end = (heaps + 1).min(values.len() + stride);
        values.reserve(end - values.len())?;
        for heap in values.len()..end {
            let legal = &singles[..singles.partition_point(|&take| take as usize <= heap)];
            with_cells!(&values.0, g => mark(&g[..heap], legal, &mut seen_at));
            let is_seen = |value: usize| seen_at[value] == heap as u32 + 1;
            let mex = if long.is_empty() {
                (0..).take_while(|&value| is_seen(value)).count()
            } else {
                with_cells!(&values.0, g => counts.advance(&g[..heap], &long));
                let mut mex = counts.first_absent(0);
                while is_seen(mex) {
                    mex = counts.first_absent(mex + 1);
                }
                mex
            };
            values.push(mex as u32);
        }
        if !watch(end - 1) {
            break;
        }
    }
    Ok(())
}

fn mark<T: Copy + Into<u32>>(g: &[T], takes: &[u32], seen_at: &mut [u32]) {
    for &take in takes {
        // A forged checkpoint may hold a larger value.
        if let Some(last) = seen_at.get_mut(g[g.len() - take as usize].into() as usize) {
            *last = g.len() as u32 + 1;
        }
    }
}

/// How often each value is an option, kept so that the least absent one is found in a few steps.
struct Counts {
    counts: Vec<u32>,
    /// A bit of the first level is set if its value is present, and one of a later level if its word of the level before
    /// is full. Each level ends with a bit that is never set.
    levels: Vec<Vec<u64>>,
}

impl Counts {
    fn new(values: usize) -> Counts {
        let lengths = std::iter::successors(Some(values / 64 + 1), |&words| (words > 1).then_some(words / 64 + 1));
        Counts { counts: vec![0; values], levels: lengths.map(|words| vec![0; words]).collect() }
    }

    /// From the options of the last heap of `g` to those of the next.
    fn advance<T: Copy + Into<u32>>(&mut self, g: &[T], ranges: &[MoveRange]) {
        for range in ranges {
            let Some(entering) = g.len().checked_sub(range.first as usize) else { break };
            self.add(g[entering].into());
            if let Some(leaving) = g.len().checked_sub(range.last as usize + 1) {
                self.remove(g[leaving].into());
            }
        }
    }

    fn add(&mut self, value: u32) {
        let Some(count) = self.counts.get_mut(value as usize) else { return };
        *count += 1;
        let mut at = value as usize;
        for level in &mut self.levels {
            level[at / 64] |= 1 << (at % 64);
            at /= 64;
            if level[at] != u64::MAX {
                break;
            }
        }
    }

    fn remove(&mut self, value: u32) {
        let Some(count) = self.counts.get_mut(value as usize) else { return };
        *count -= 1;
        if *count == 0 {
            let mut at = value as usize;
            for level in &mut self.levels {
                level[at / 64] &= !(1 << (at % 64));
                at /= 64;
            }
        }
    }

    /// The least value from `from` on that is no option.
    fn first_absent(&self, from: usize) -> usize {
        self.first_clear(0, from)
    }

    fn first_clear(&self, level: usize, from: usize) -> usize {
        let words = &self.levels[level];
        match !words[from / 64] >> (from % 64) {
            0 => {
                let word = self.first_clear(level + 1, from / 64 + 1);
                64 * word + words[word].trailing_ones() as usize
            }
            clear => from + clear.trailing_zeros() as usize,
        }
    }
}
