//! The moves of a two-heap game, and the plain loops over the pairs of one heap that every method falls back on.

use std::ops::Range;

use super::cell::{Cell, Splat};
use crate::Game;
use crate::engine::SimdLevel;
use crate::game::Rules;

/// How many counters each kind of move removes, in ascending order.
#[derive(Clone, Debug)]
pub struct Moves {
    /// Moves that leave nothing.
    clears: Vec<usize>,
    /// Moves that leave one heap.
    pub takes: Vec<usize>,
    /// Moves that leave two heaps.
    pub splits: Vec<usize>,
    /// Whether those two must differ, as in Grundy's game.
    unequal: bool,
    /// What the loops are compiled for.
    pub simd: SimdLevel,
}

impl Moves {
    /// `None` for a repeating tail, a move too large for a code, or a move that leaves three heaps.
    pub fn of(game: &Game, simd: SimdLevel) -> Option<Moves> {
        let rules = Rules::of(game);
        if rules.most_parts() > 2 || matches!(rules, Rules::Repeating { .. } | Rules::Subtraction(_)) {
            return None;
        }
        let [clears, takes, splits, _] = rules.takes_by_parts();
        Some(Moves { clears, takes, splits, unequal: rules == Rules::Grundy, simd })
    }

    /// The fewest counters that a split removes.
    pub fn least_split(&self) -> usize {
        self.splits[0]
    }

    /// The most counters that a split removes.
    pub fn most_split(&self) -> usize {
        self.splits[self.splits.len() - 1]
    }

    /// One past the largest smaller part of a split of `rest` counters.
    pub fn parts_end(&self, rest: usize) -> usize {
        rest.saturating_sub(self.unequal.into()) / 2 + 1
    }

    /// The values of the options of `heap` that are not splits.
    pub fn unsplit<T: Cell>(&self, g: &[T], heap: usize) -> impl Iterator<Item = usize> {
        let left = self.takes.iter().filter(move |&&k| k < heap).map(move |k| g[heap - k].index());
        left.chain(self.clears.contains(&heap).then_some(0))
    }

    /// The value of the heap that follows `g`, whose values are below the power of two `bound`.
    pub fn next<T: Cell>(&self, g: &[T], bound: usize) -> usize {
        let mut seen = vec![0; bound];
        self.unsplit(g, g.len()).for_each(|value| seen[value] = 1);
        for rest in self.splits.iter().filter_map(|&k| g.len().checked_sub(k)) {
            self.mark(&mut seen, g, rest, 1..self.parts_end(rest));
        }
        seen.iter().position(|&seen| seen == 0).unwrap_or(bound)
    }

    /// Sets `row[G(a) ^ G(rest - a)]` for each `a` in `parts`. The row's length is a power of two.
    pub fn mark<T: Cell>(&self, row: &mut [u8], g: &[T], rest: usize, parts: Range<usize>) {
        if parts.is_empty() {
            return;
        }
        let (small, large) = (&g[parts.clone()], &g[rest + 1 - parts.end..=rest - parts.start]);
        self.simd.run(
            #[inline(always)]
            || {
                // The nim-sums are made by vector, which leaves little more than one store a pair.
                const STEP: usize = 32;
                let splat = Splat::<T>::new(row.len());
                let ((small, small_end), (large_end, large)) = (small.as_chunks::<STEP>(), large.as_rchunks::<STEP>());
                for (small, large) in small.iter().zip(large.iter().rev()) {
                    let sums: [T; STEP] = std::array::from_fn(|i| small[i] ^ large[STEP - 1 - i]);
                    // Loads take the sums apart faster than the extractions that the compiler would choose.
                    for eight in std::hint::black_box(&sums).as_chunks().0 {
                        // SAFETY: `Splat` keeps the value below the row's length.
                        splat.xor_each(eight, 0, |_, sum| unsafe { *row.get_unchecked_mut(sum) = 1 });
                    }
                }
                small_end.iter().zip(large_end.iter().rev()).for_each(|(&a, &b)| row[(a ^ b).index()] = 1);
            },
        )
    }

    /// The least smaller part among the options of `heap` with this value, where a move that does not split counts
    /// as 0. `None` if no option has the value.
    pub fn least_witness<T: Cell>(&self, g: &[T], heap: usize, value: usize) -> Option<usize> {
        if self.unsplit(g, heap).any(|option| option == value) {
            return Some(0);
        }
        // Stretches grow, so that one digit's long search does not hide another's early witness.
        let mut start = 1;
        while start <= heap / 2 {
            let end = start + (2 * start).clamp(256, 8192);
            let rests = self.splits.iter().filter_map(|&k| heap.checked_sub(k));
            let found = rests.filter_map(|rest| self.find(g, rest, start..end.min(self.parts_end(rest)), T::of(value)));
            if let Some(part) = found.min() {
                return Some(part);
            }
            start = end;
        }
        None
    }

    /// The first `a` in `parts` with `G(a) ^ G(rest - a) = value`.
    fn find<T: Cell>(&self, g: &[T], rest: usize, parts: Range<usize>, value: T) -> Option<usize> {
        const STEP: usize = 256;
        if parts.is_empty() {
            return None;
        }
        let (small, large) = (&g[parts.clone()], &g[rest + 1 - parts.end..=rest - parts.start]);
        let clear = self.simd.run(
            #[inline(always)]
            || {
                let mut clear = 0;
                for (small, large) in small.as_chunks::<STEP>().0.iter().zip(large.as_rchunks::<STEP>().1.iter().rev())
                {
                    let mut hit = false;
                    for i in 0..STEP {
                        hit |= small[i] ^ large[STEP - 1 - i] == value;
                    }
                    if hit {
                        break;
                    }
                    clear += STEP;
                }
                clear
            },
        );
        (parts.start + clear..parts.end).find(|&a| g[a] ^ g[rest - a] == value)
    }
}
