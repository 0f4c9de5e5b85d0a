//! The moves of a two-heap game, and the plain loops over the pairs of one heap that every method falls back on.

use std::ops::Range;

use super::cell::{Cell, Unpacker};
use crate::Game;
use crate::engine::SimdLevel;
use crate::game::Rules;

/// A search for a witness takes each digit in turn, in stretches of parts that double from the first of these lengths to
/// the second. So one digit's long search does not hide another's early witness.
const STRETCHES: Range<usize> = 1024..8192;

/// How many counters each kind of move removes, in ascending order.
#[derive(Clone, Debug)]
pub struct Takes {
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

impl Takes {
    /// `None` for a repeating tail, a move too large for a code, or a move that leaves three heaps.
    pub fn of(game: &Game, simd: SimdLevel) -> Option<Takes> {
        let rules = Rules::of(game);
        if rules.most_parts() > 2 || !matches!(rules, Rules::Finite(_) | Rules::Grundy) {
            return None;
        }
        let [clears, takes, splits, _] = rules.takes_by_parts();
        Some(Takes { clears, takes, splits, unequal: rules == Rules::Grundy, simd })
    }

    /// The moves of a game that the sparse method covers, which must have a split.
    pub fn of_splitting(game: &Game) -> Option<Takes> {
        Takes::of(game, SimdLevel::current()).filter(|moves| !moves.splits.is_empty())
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
        /// The nim-sums that are made at once.
        const STEP: usize = 32;
        /// Four steps are stored before any is read back, so that no load waits for its store.
        #[repr(align(64))]
        struct Sums<T>([[T; STEP]; 4]);
        if parts.is_empty() {
            return;
        }
        self.simd.run(
            #[inline(always)]
            || {
                // The nim-sums are made by vector, which leaves little more than one store a pair.
                let unpacker = Unpacker::<T>::new(row.len());
                let mut sums = Sums([[T::default(); STEP]; 4]);

                let (large_end, large) = g[rest + 1 - parts.end..=rest - parts.start].as_rchunks::<STEP>();
                let (small, small_end) = g[parts.clone()].as_chunks::<STEP>();
                for (small, large) in small.chunks(4).zip(large.rchunks(4)) {
                    for ((sums, small), large) in sums.0.iter_mut().zip(small).zip(large.iter().rev()) {
                        *sums = std::array::from_fn(|i| small[i] ^ large[STEP - 1 - i]);
                    }
                    for sums in &sums.0[..small.len()] {
                        for eight in sums.as_chunks().0 {
                            // SAFETY: `Unpacker` keeps the value below the row's length.
                            unpacker.xor_each(eight, 0, |_, sum| unsafe { *row.get_unchecked_mut(sum) = 1 });
                        }
                    }
                }
                small_end.iter().zip(large_end.iter().rev()).for_each(|(&a, &b)| row[(a ^ b).index()] = 1);
            },
        )
    }

    /// A *witness* of a value is an option of `heap` that has it. Returns the least smaller part of any witness, if that
    /// is at most `most`. A move that does not split counts as 0.
    pub fn least_witness<T: Cell>(&self, g: &[T], heap: usize, value: usize, most: usize) -> Option<usize> {
        if self.unsplit(g, heap).any(|option| option == value) {
            return Some(0);
        }
        let value = T::of(value);
        let find = |rest: usize, parts: Range<usize>| {
            let parts = parts.start..parts.end.min(self.parts_end(rest));
            let step = self.simd.run(
                #[inline(always)]
                || first_step(g, rest, parts.clone(), value),
            );
            (step?..parts.end).find(|&a| g[a] ^ g[rest - a] == value)
        };
        stretches(most.min(heap / 2))
            .find_map(|parts| self.splits.iter().filter_map(|&k| find(heap.checked_sub(k)?, parts.clone())).min())
    }

    /// Whether there is a [`Takes::least_witness`], for a heap at which every move is possible.
    #[inline(always)]
    pub fn has_witness<T: Cell>(&self, g: &[T], heap: usize, value: usize, most: usize) -> bool {
        for parts in stretches(most.min(heap / 2)) {
            for k in &self.splits {
                if first_step(g, heap - k, parts.start..parts.end.min(self.parts_end(heap - k)), T::of(value)).is_some()
                {
                    return true;
                }
            }
        }
        self.takes.iter().any(|k| g[heap - k].index() == value)
    }
}

/// The parts from 1 to `last`, in [`STRETCHES`].
#[inline(always)]
fn stretches(last: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |start: usize, len: usize| (start <= last).then(|| start..(start + len).min(last + 1));
    std::iter::successors(from(1, STRETCHES.start), move |parts| from(parts.end, (2 * parts.len()).min(STRETCHES.end)))
}

/// A part shortly before the first `a` in `parts` with `G(a) ^ G(rest - a) = value`.
#[inline(always)]
fn first_step<T: Cell>(g: &[T], rest: usize, parts: Range<usize>, value: T) -> Option<usize> {
    /// The pairs that are compared, by vector, between two branches.
    const STEP: usize = 256;
    if parts.is_empty() {
        return None;
    }
    let (large_end, large) = g[rest + 1 - parts.end..=rest - parts.start].as_rchunks::<STEP>();
    let (small, small_end) = g[parts.clone()].as_chunks::<STEP>();
    for (step, (small, large)) in small.iter().zip(large.iter().rev()).enumerate() {
        let mut hit = false;
        for i in 0..STEP {
            hit |= small[i] ^ large[STEP - 1 - i] == value;
        }
        if hit {
            return Some(parts.start + step * STEP);
        }
    }
    let hit = small_end.iter().zip(large_end.iter().rev()).fold(false, |hit, (&a, &b)| hit | (a ^ b == value));
    hit.then_some(parts.end - small_end.len())
}
