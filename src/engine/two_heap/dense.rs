//! The method for games without a sparse space: every pair counts, but most are only sieved.
//!
//! A block of heaps is divided among threads, which take the pairs whose parts both come before the block. Those
//! are cut into tiles. Some tiles are marked in the rows, one pair a cycle, which leaves few holes. The others pass
//! through `sieve`, which looks for a heap's lowest holes only. The few pairs inside the block come last, in order.

use std::ops::Range;

use rayon::prelude::*;

use super::cell::Cell;
use super::moves::Moves;
use super::rows::Rows;
use super::sieve::{self, Tiles};
use super::{Stage, Stop};

/// What the blocks so far have taught.
pub struct Dense {
    /// The share of the tiles that is marked and not sieved.
    marked: f64,
}

/// Consecutive heaps that one thread takes.
struct Share {
    heaps: Range<usize>,
    rows: Rows,
    /// For each heap, the holes up to this value are in no tile.
    settled: Vec<usize>,
    /// How many holes the sieve filled.
    filled: usize,
}

impl Dense {
    /// Before the first block.
    pub fn new() -> Dense {
        Dense { marked: 0.25 }
    }

    /// About how many cycles a heap of this size takes.
    pub fn cost(moves: &Moves, heap: usize) -> f64 {
        let pair = if sieve::pays(moves, heap) { 0.25 + 0.25 * moves.splits.len() as f64 } else { 1.2 };
        pair * (heap / 2) as f64
    }

    /// Appends exact values to `g`.
    pub fn run<T: Cell>(&mut self, g: &mut Vec<T>, stage: &Stage) -> Stop {
        let (moves, bound) = (stage.moves, stage.tally.bound());
        // Neighbouring shares both fill the rows between them.
        let overlap = moves.most_split() - moves.least_split();
        let width = (64 + 3 * overlap).next_power_of_two() - overlap;
        let count =
            if stage.threaded { (g.len() / (128 * width)).clamp(1, 4 * rayon::current_num_threads()) } else { 1 };
        let share = |_| Share { heaps: 0..0, rows: Rows::new(width + overlap, bound), settled: Vec::new(), filled: 0 };
        let mut shares: Vec<Share> = (0..count).map(share).collect();
        while g.len() < stage.end {
            let start = g.len();
            let block = (stage.end - start).min(count * width).min(start / 4);
            let shares = &mut shares[..block.div_ceil(width)];
            for (share, first) in shares.iter_mut().zip((start..).step_by(width)) {
                share.heaps = first..(first + width).min(start + block);
            }
            let parts = block..(start - moves.most_split()) / 2;
            let tiles = Tiles::new(parts, if sieve::pays(moves, start) { self.marked } else { 1.0 });
            match shares {
                [share] => share.fill(moves, g, bound, &tiles),
                _ => shares.par_iter_mut().for_each(|share| share.fill(moves, g, bound, &tiles)),
            }
            if !shares.iter_mut().all(|share| share.finish(moves, g, bound, block)) {
                return Stop::AtBound;
            }
            if sieve::pays(moves, start) {
                let filled = shares.iter().map(|share| share.filled).sum::<usize>() * moves.splits.len();
                let step = if filled > sieve::WORTH * block { 1.05 } else { 0.95 };
                self.marked = (self.marked * step).clamp(0.01, 1.0);
            }
            if !(stage.watch)(g.len() - 1) {
                return Stop::Asked;
            }
        }
        Stop::Done
    }
}

impl Share {
    /// Takes the pairs whose smaller part is in a tile or above them.
    fn fill<T: Cell>(&mut self, moves: &Moves, g: &[T], bound: usize, tiles: &Tiles) {
        let rests = self.heaps.start - moves.most_split()..self.heaps.end - moves.least_split();
        self.rows.start_at(rests.start);
        for rest in rests {
            let row = self.rows.row(rest);
            row.fill(0);
            tiles.marked().for_each(|parts| moves.mark(row, g, rest, parts));
            moves.mark(row, g, rest, tiles.end()..moves.parts_end(rest));
        }
        (self.settled, self.filled) = sieve::run(moves, g, bound, tiles, self.heaps.clone(), &mut self.rows);
    }

    /// Takes the pairs whose smaller part is below `block`, and appends the values. False if one reaches the bound.
    fn finish<T: Cell>(&mut self, moves: &Moves, g: &mut Vec<T>, bound: usize, block: usize) -> bool {
        let mut rest = self.heaps.start - moves.most_split();
        for (heap, &settled) in self.heaps.clone().zip(&self.settled) {
            while rest <= heap - moves.least_split() {
                moves.mark(self.rows.row(rest), g, rest, 1..block);
                rest += 1;
            }
            let mut value = self.rows.next_hole(moves, g, 0, &[]);
            while settled < value && value < bound && moves.least_witness(g, heap, value).is_some() {
                value = self.rows.next_hole(moves, g, value + 1, &[]);
            }
            if value == bound {
                return false;
            }
            g.push(T::of(value));
        }
        true
    }
}
