//! The first half of the sparse-space method: each heap's least common value that is not an option.
//!
//! There are two ways to pair a heap with all the rare ones. `one_hot` does so by vector, at a cost that grows with the
//! values. [`Marking`] takes one store a pair whatever the values are, and wins once they often pass a thousand.

use rayon::prelude::*;

use super::super::{Cell, LANES, Mask, Phase, Rare, RowRing, Takes, mark_lanes, split_at_heap};
use super::one_hot::OneHot;

/// With threads, the rare heaps from this one on are paired with this many heaps at a time.
const BATCH: usize = 512;

/// Waking a thread costs about half as much as marking this many pairs.
const FEWEST_SHARED_PAIRS: usize = 200_000;

/// Each thread that helps should have this many rare heaps to mark.
const RARE_PER_THREAD: usize = 2000;

/// Finding a heap's hole costs about as much as marking this many pairs.
const HOLE_COST: usize = 40;

/// The rare heaps, by how they can be paired while the rows from `first` on are filled.
struct Tiers<'a> {
    /// Too small for the lanes, whose other parts would not be known yet.
    near: &'a [Rare],
    lanes: &'a [Rare],
    /// Too large to be a part in every row.
    late: &'a [Rare],
}

impl<'a> Tiers<'a> {
    fn new(rare: &'a [Rare], moves: &Takes, first: usize) -> Self {
        let (rare, late) = split_at_heap(rare, first);
        let (near, lanes) = split_at_heap(rare, LANES.saturating_sub(moves.least_split()));
        Tiers { near, lanes, late }
    }

    /// Visits the values of the splits of `rest` that the lanes leave out.
    #[inline(always)]
    fn singly<T: Cell>(&self, g: &[T], rest: usize, mut visit: impl FnMut(usize)) {
        let value = |rare: &Rare| g[rest - rare.heap as usize].index() ^ rare.value as usize;
        for rare in self.near {
            visit(value(rare));
        }
        for rare in self.late {
            if (rare.heap as usize) < rest {
                visit(value(rare));
            }
        }
    }
}

/// Guesses values under one mask.
pub enum Guesser<'a> {
    OneHot(Box<OneHot<'a>>),
    Marking(Marking<'a>),
}

impl<'a> Guesser<'a> {
    /// The faster way for the heaps after `g`.
    pub fn new<T: Cell>(phase: &Phase<'a>, mask: Mask, g: &[T], rare: &[Rare]) -> Self {
        let Phase { moves, bound, .. } = *phase;
        let threads = if phase.threaded { rayon::current_num_threads() } else { 1 };
        let (own, shared) = split_at_heap(rare, BATCH);
        let marking = HOLE_COST + own.len() + shared.len() / threads.min(1 + shared.len() / RARE_PER_THREAD);
        match OneHot::new(moves, mask, bound, g, rare, marking) {
            Some(one_hot) => Guesser::OneHot(Box::new(one_hot)),
            None => Guesser::Marking(Marking::new(moves, mask, bound, phase.threaded)),
        }
    }

    /// Appends guesses until `g` has `end` values, or until no common value below the bound is left for a heap.
    pub fn extend<T: Cell>(&mut self, g: &mut Vec<T>, rare: &[Rare], end: usize) {
        let start = g.len();
        // The last lanes may read past the end.
        g.resize(end + LANES, T::default());
        let reached = match self {
            Guesser::OneHot(one_hot) => one_hot.guess(&mut g[..end], rare, start),
            Guesser::Marking(marking) => marking.guess(g, rare, start),
        };
        g.truncate(reached);
    }
}

/// Guesses by marking each pair in a row, which works for values of any size.
pub struct Marking<'a> {
    moves: &'a Takes,
    bound: usize,
    /// For even and for odd heaps, a row in which the rare values are marked.
    rare_values: [Vec<u8>; 2],
    rows: RowRing,
    threaded: bool,
}

impl<'a> Marking<'a> {
    fn new(moves: &'a Takes, mask: Mask, bound: usize, threaded: bool) -> Self {
        let row = |heap| (0..RowRing::stride(bound)).map(|value| mask.is_rare(heap, value).into()).collect();
        let count = moves.most_split() - moves.least_split() + if threaded { BATCH } else { LANES };
        Marking { moves, bound, rare_values: [row(0), row(1)], rows: RowRing::new(count, bound), threaded }
    }

    fn guess<T: Cell>(&mut self, g: &mut [T], rare: &[Rare], start: usize) -> usize {
        let Marking { moves, bound, .. } = *self;
        let first = start - moves.most_split();
        let least = moves.least_split();
        let tiers = Tiers::new(rare, moves, first);
        let rests = first..g.len() - LANES - least;
        let (mut own, mut shared) = split_at_heap(tiers.lanes, BATCH);

        if !self.threaded || shared.len() * rests.len().min(BATCH) < FEWEST_SHARED_PAIRS {
            own = tiers.lanes;
            shared = &[];
        }
        self.rows.start_at(first);
        for base in rests.clone().step_by(LANES) {
            if shared.is_empty() {
                self.rows.run(base, LANES).fill(0);
            } else if (base - first).is_multiple_of(BATCH) {
                let count = (rests.end - base).next_multiple_of(LANES).min(BATCH);
                let groups = self.rows.run(base, count).par_chunks_mut(LANES * RowRing::stride(bound));
                groups.enumerate().for_each(|(group, rows)| {
                    rows.fill(0);
                    mark_lanes(rows, bound, g, base + group * LANES, shared);
                });
            }
            mark_lanes(self.rows.run(base, LANES), bound, g, base, own);
            for rest in base..rests.end.min(base + LANES) {
                let row = self.rows.row(rest);
                tiers.singly(g, rest, |value| row[value] = 1);
                let heap = rest + least;
                if heap >= start {
                    let value = self.rows.next_hole(moves, &g[..heap], 0, &self.rare_values[heap % 2]);
                    if value == bound {
                        return heap;
                    }
                    g[heap] = T::of(value);
                }
            }
        }
        g.len() - LANES
    }
}
