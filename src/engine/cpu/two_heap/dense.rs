//! The method for games without a sparse space: every pair counts, but most are only sieved.
//!
//! A block of heaps is divided among threads, which take the pairs whose parts both come before the block. Those
//! are cut into tiles. Some pairs of each are marked in the rows, one a cycle, which leaves few holes. The others pass
//! through `sieve`, which looks for a heap's lowest holes only. The few pairs inside the block come last, in order.
//!
//! A mask helps where rare heaps are few but keep coming. Their pairs are marked first, so a common hole is known
//! to be in no tile, and the sieve stops there.

use std::ops::Range;

use rayon::prelude::*;

use super::cell::Cell;
use super::moves::Takes;
use super::rows::{FULL, RowRing};
use super::sieve::{self, Tiles};
use super::space::{LANES, Space, mark_lanes, split_at_heap};
use super::{Phase, Stop};

/// About how many cycles a heap of this size takes.
pub fn cost(phase: &Phase, heap: usize) -> f64 {
    let digits = phase.moves.splits.len() as f64;
    (heap / 2) as f64 * if sieve::pays(phase.moves, heap, false) { 0.4 + 0.2 * digits } else { 1.3 }
}

/// The same with a mask, under which `rare` heaps are rare and the share `rate` of new ones.
pub fn masked_cost(phase: &Phase, heap: usize, rare: usize, rate: f64) -> f64 {
    if !sieve::pays(phase.moves, heap, true) {
        return f64::INFINITY;
    }
    // Rare values are the easier to find, the fewer heaps have them. A new rare heap takes a whole lap.
    let finding = 12.0 * phase.bound as f64 + 0.3 * rare as f64;
    1.5 * rare as f64 + finding + rate * 0.3 * (heap / 2 * phase.moves.splits.len()) as f64
}

/// What the blocks so far have taught.
pub struct Dense {
    /// The share of the pairs that is marked and not sieved.
    marked: f64,
}

/// How the pairs of one block are divided.
pub struct Plan<'a> {
    pub moves: &'a Takes,
    pub bound: usize,
    /// The pairs with a smaller part than this wait for the values before them.
    near: usize,
    pub tiles: Tiles,
    space: Option<&'a Space>,
    /// A byte for each of the values below 16, which says whether the mask sorts it otherwise than 0.
    unlike: u128,
}

impl Plan<'_> {
    /// Whether the pairs with a rare part show every option of `heap` that has this value.
    pub fn is_common(&self, heap: usize, value: usize) -> bool {
        self.space.is_some_and(|space| !space.mask.is_rare(heap, value))
    }

    /// The same for the 16 values from `run`, a multiple of 16, as a byte each.
    #[inline(always)]
    pub fn commons(&self, heap: usize, run: usize) -> u128 {
        if self.is_common(heap, run) { self.unlike ^ FULL } else { self.unlike }
    }
}

/// Consecutive heaps that one thread takes.
struct Share {
    heaps: Range<usize>,
    rows: RowRing,
    /// For each heap, the holes up to this value are in no tile.
    settled: Vec<usize>,
    /// How many hits the sieve had.
    hits: usize,
}

impl Dense {
    /// Before the first block.
    pub fn new() -> Dense {
        Dense { marked: 0.15 }
    }

    /// Appends exact values to `g`.
    pub fn run<T: Cell>(&mut self, g: &mut Vec<T>, mut space: Option<&mut Space>, phase: &Phase) -> Stop {
        let (moves, bound) = (phase.moves, phase.bound);
        // Neighbouring shares both fill the rows between them.
        let overlap = moves.most_split() - moves.least_split();
        let width = (128 + 3 * overlap).next_power_of_two() - overlap;
        let count =
            if phase.threaded { (g.len() / (64 * width)).clamp(1, 4 * rayon::current_num_threads()) } else { 1 };
        let share = |_| Share { heaps: 0..0, rows: RowRing::new(width + overlap, bound), settled: Vec::new(), hits: 0 };
        let mut shares: Vec<Share> = (0..count).map(share).collect();
        let bits = space.as_ref().map_or(0, |space| space.mask.bits);
        let unlike = u128::from_le_bytes(std::array::from_fn(|value| (value as u32 & bits).count_ones() as u8 % 2));
        while g.len() < phase.end {
            let start = g.len();
            let block = (phase.end - start).min(count * width).min(start / 4);
            let shares = &mut shares[..block.div_ceil(width)];
            for (share, first) in shares.iter_mut().zip((start..).step_by(width)) {
                share.heaps = first..(first + width).min(start + block);
            }
            if let Some(space) = &mut space {
                space.sort(g);
            }
            // From here on a smaller part leaves a larger one that is known, in every lane of a share.
            let near = block.max(width + overlap) + LANES;
            let sieves = sieve::pays(moves, start, space.is_some());
            let tiles = Tiles::new(near..(start - moves.most_split()) / 2, if sieves { self.marked } else { 1.0 });
            let plan = Plan { moves, bound, near, tiles, space: space.as_deref(), unlike };
            match shares {
                [share] => share.fill(&plan, g),
                _ => shares.par_iter_mut().for_each(|share| share.fill(&plan, g)),
            }
            if !shares.iter_mut().all(|share| share.finish(&plan, g)) {
                return Stop::AtBound;
            }
            if sieves {
                let hits = shares.iter().map(|share| share.hits).sum::<usize>() * moves.splits.len();
                let step = if hits > sieve::WORTH * block { 1.05 } else { 0.95 };
                self.marked = (self.marked * step).clamp(0.001, 1.0);
            }
            if !(phase.watch)(g.len() - 1) {
                return Stop::Asked;
            }
        }
        Stop::Done
    }
}

impl Share {
    /// Takes the pairs that are not near.
    fn fill<T: Cell>(&mut self, plan: &Plan, g: &[T]) {
        let (moves, tiles) = (plan.moves, &plan.tiles);
        let rests = self.heaps.start - moves.most_split()..self.heaps.end - moves.least_split();
        // A larger rare heap leaves a near part.
        let rare =
            plan.space.map_or(&[][..], |space| split_at_heap(split_at_heap(&space.rare, rests.start).0, plan.near).1);
        self.rows.start_at(rests.start);
        for base in rests.clone().step_by(LANES) {
            let rows = self.rows.run(base, LANES);
            rows.fill(0);
            mark_lanes(rows, plan.bound, g, base, rare);
            for rest in base..rests.end.min(base + LANES) {
                let row = self.rows.row(rest);
                if moves.parts_end(rest) <= rest / 2 {
                    // The lanes may have split the heap evenly, which Grundy's game forbids. Here 0 is rare.
                    row[0] = 0;
                }
                moves.mark_all(row, g, rest, tiles.marked());
                moves.mark(row, g, rest, tiles.end()..moves.parts_end(rest));
            }
        }
        (self.settled, self.hits) = sieve::run(plan, g, self.heaps.clone(), &mut self.rows);
    }

    /// Takes the near pairs, and appends the values. False if one reaches the bound.
    fn finish<T: Cell>(&mut self, plan: &Plan, g: &mut Vec<T>) -> bool {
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
