//! The method for games with many rare heaps: every pair counts, but most are only sieved.
//!
//! Marking a pair's value in a row costs a store. After a small share of a heap's pairs, few values are still unmarked:
//! the heap's *holes*. It is then cheaper to ask of 32 or 64 pairs at once whether any fills a hole, as `sieve` does.
//! Say that marking leaves the holes 37, 90 and 152. If the other pairs fill 37 but not 90, the heap's value is 90.
//!
//! Heaps are taken in blocks, which threads divide into slices. A pair whose larger part lies in the block itself is
//! *near*, and waits until that part has a value.
//!
//! A mask helps where rare heaps are few but keep coming. Their pairs are marked first. No other pair can fill a
//! common hole, so the sieve looks only below the first one.

mod nibbles;
mod sieve;

use std::ops::Range;

use rayon::prelude::*;

use super::{Cell, FULL, LANES, Phase, RareHeaps, RowRing, Stop, Takes, mark_lanes, split_at_heap};
use sieve::Tiles;

/// The measured cycles for a pair that is marked; and for one that is sieved, which has a fixed part and a part for
/// each digit that splits.
const MARKED_CYCLES: f64 = 1.3;
const SIEVED_CYCLES: f64 = 0.4;
const SIEVED_DIGIT_CYCLES: f64 = 0.2;

/// With a mask: the measured cycles a heap for each rare heap, for each value below the bound, and for each split of a
/// heap that turns out to be rare.
const RARE_HEAP_CYCLES: f64 = 1.8;
const VALUE_CYCLES: f64 = 12.0;
const FULL_SEARCH_CYCLES: f64 = 0.3;

/// A slice has at least this many heaps, which all read each tile while it is in the cache.
const SLICE: usize = 128;

/// The near pairs are marked by one thread, so a block is at most one part in this many of the heaps before it.
const BLOCKS_PER_HEAPS: usize = 64;

/// The share of the pairs that is marked at first, the least share, and its change after each block.
const FIRST_MARKED: f64 = 0.15;
const LEAST_MARKED: f64 = 0.001;
const MARKED_STEP: f64 = 0.05;

/// About how many cycles a heap of this size takes.
pub fn cost(phase: &Phase, heap: usize) -> f64 {
    let sieved = SIEVED_CYCLES + SIEVED_DIGIT_CYCLES * phase.moves.splits.len() as f64;
    (heap / 2) as f64 * if sieve::pays(phase.moves, heap, false) { sieved } else { MARKED_CYCLES }
}

/// About how many cycles a heap takes with a mask, under which `rare` heaps are rare and the share `rate` of new ones.
pub fn masked_cost(phase: &Phase, heap: usize, rare: usize, rate: f64) -> f64 {
    if !sieve::pays(phase.moves, heap, true) {
        return f64::INFINITY;
    }
    let splits = (heap / 2 * phase.moves.splits.len()) as f64;
    RARE_HEAP_CYCLES * rare as f64 + VALUE_CYCLES * phase.bound as f64 + FULL_SEARCH_CYCLES * rate * splits
}

/// What the method keeps from phase to phase.
pub struct Dense {
    /// The share of the pairs that is marked and not sieved.
    marked: f64,
}

/// How the pairs of one block are divided.
struct BlockPlan<'a> {
    moves: &'a Takes,
    bound: usize,
    /// The pairs with a smaller part than this wait for the values before them.
    near: usize,
    tiles: Tiles,
    rare: Option<&'a RareHeaps>,
    /// A byte for each value below 16: 1 if adding it to a multiple of 16 changes rare to common, and common to rare.
    flips: u128,
}

impl BlockPlan<'_> {
    /// Whether the pairs with a rare part show every option of `heap` that has this value.
    fn is_common(&self, heap: usize, value: usize) -> bool {
        self.rare.is_some_and(|rare| !rare.mask.is_rare(heap, value))
    }

    /// A byte for each of the 16 values from `run`, a multiple of 16, which is 1 if the value is common.
    #[inline(always)]
    fn commons(&self, heap: usize, run: usize) -> u128 {
        if self.is_common(heap, run) { self.flips ^ FULL } else { self.flips }
    }
}

/// Consecutive heaps that one thread takes.
struct Slice {
    heaps: Range<usize>,
    rows: RowRing,
    /// For each heap, a value up to which no pair in a tile fills any hole.
    settled: Vec<usize>,
    /// How many hits the sieve had.
    hits: usize,
}

impl Dense {
    pub fn new() -> Dense {
        Dense { marked: FIRST_MARKED }
    }

    /// Appends exact values to `g`.
    pub fn run<T: Cell>(&mut self, g: &mut Vec<T>, mut rare: Option<&mut RareHeaps>, phase: &Phase) -> Stop {
        let Phase { moves, bound, .. } = *phase;
        // Neighbouring slices both fill the rows between them.
        let overlap = moves.most_split() - moves.least_split();
        let width = (SLICE + 3 * overlap).next_power_of_two() - overlap;
        // Several slices for each thread even out their lengths.
        let most = if phase.threaded { 4 * rayon::current_num_threads() } else { 1 };
        let count = (g.len() / (BLOCKS_PER_HEAPS * width)).clamp(1, most);
        let slice = |_| Slice { heaps: 0..0, rows: RowRing::new(width + overlap, bound), settled: Vec::new(), hits: 0 };
        let mut slices: Vec<Slice> = (0..count).map(slice).collect();
        let bits = rare.as_ref().map_or(0, |rare| rare.mask.bits);
        let flips = u128::from_le_bytes(std::array::from_fn(|value| (value as u32 & bits).count_ones() as u8 % 2));
        while g.len() < phase.end {
            let start = g.len();
            let block = (phase.end - start).min(count * width).min(start / 4);
            let slices = &mut slices[..block.div_ceil(width)];
            for (slice, first) in slices.iter_mut().zip((start..).step_by(width)) {
                slice.heaps = first..(first + width).min(start + block);
            }
            if let Some(rare) = &mut rare {
                rare.sort(g);
            }
            // From here on a smaller part leaves a larger one that is known, in every lane of a slice.
            let near = block.max(width + overlap) + LANES;
            let sieves = sieve::pays(moves, start, rare.is_some());
            let tiles = Tiles::new(near..(start - moves.most_split()) / 2, if sieves { self.marked } else { 1.0 });
            let plan = BlockPlan { moves, bound, near, tiles, rare: rare.as_deref(), flips };
            match slices {
                [slice] => slice.fill(&plan, g),
                _ => slices.par_iter_mut().for_each(|slice| slice.fill(&plan, g)),
            }
            if !slices.iter_mut().all(|slice| slice.finish(&plan, g)) {
                return Stop::AtBound;
            }
            if sieves {
                let hits = slices.iter().map(|slice| slice.hits).sum::<usize>() * moves.splits.len();
                let step = if hits > sieve::BEST_HITS * block { 1.0 + MARKED_STEP } else { 1.0 - MARKED_STEP };
                self.marked = (self.marked * step).clamp(LEAST_MARKED, 1.0);
            }
            if !(phase.watch)(g.len() - 1) {
                return Stop::Asked;
            }
        }
        Stop::Done
    }
}

impl Slice {
    /// Takes the pairs that are not near.
    fn fill<T: Cell>(&mut self, plan: &BlockPlan, g: &[T]) {
        let BlockPlan { moves, tiles, .. } = plan;
        let rests = self.heaps.start - moves.most_split()..self.heaps.end - moves.least_split();
        // A rare heap past the first size leaves a near part.
        let rare =
            plan.rare.map_or(&[][..], |rare| split_at_heap(split_at_heap(&rare.list, rests.start).0, plan.near).1);
        self.rows.start_at(rests.start);
        for base in rests.clone().step_by(LANES) {
            let rows = self.rows.run(base, LANES);
            rows.fill(0);
            mark_lanes(rows, plan.bound, g, base, rare);
            let lanes = base..rests.end.min(base + LANES);
            for rest in lanes.clone() {
                let row = self.rows.row(rest);
                if moves.parts_end(rest) <= rest / 2 {
                    // The lanes may have split the heap evenly, which Grundy's game forbids. Here 0 is rare.
                    row[0] = 0;
                }
                moves.mark(row, g, rest, tiles.end()..moves.parts_end(rest));
            }
            // These few rows and one tile's values fit in the cache together.
            for parts in tiles.marked() {
                lanes.clone().for_each(|rest| moves.mark(self.rows.row(rest), g, rest, parts.clone()));
            }
        }
        (self.settled, self.hits) = sieve::run(plan, g, self.heaps.clone(), &mut self.rows);
    }

    /// Takes the near pairs, and appends the values. False if one reaches the bound.
    fn finish<T: Cell>(&mut self, plan: &BlockPlan, g: &mut Vec<T>) -> bool {
        let moves = plan.moves;
        let mut rest = self.heaps.start - moves.most_split();
        for (heap, &settled) in self.heaps.clone().zip(&self.settled) {
            while rest <= heap - moves.least_split() {
                moves.mark(self.rows.row(rest), g, rest, 1..plan.near.min(moves.parts_end(rest)));
                rest += 1;
            }
            let is_open = |value: usize| settled < value && value < plan.bound && !plan.is_common(heap, value);
            let mut value = self.rows.next_hole(moves, g, 0, &[]);
            while is_open(value) && moves.least_witness(g, heap, value, usize::MAX).is_some() {
                value = self.rows.next_hole(moves, g, value + 1, &[]);
            }
            if value == plan.bound {
                return false;
            }
            g.push(T::of(value));
        }
        true
    }
}
