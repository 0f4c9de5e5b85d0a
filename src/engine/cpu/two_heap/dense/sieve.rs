//! Searches the pairs that are not marked, for each heap's lowest holes only.
//!
//! A heap has eight *slots*, each with the holes of one run of 16 values. When a slot's holes are all filled, it takes
//! the next run. The heap goes round the tiles of pairs until its lowest hole has lasted a whole lap, and so is in none
//! of them. The heaps of a slice go round together, so a tile is cut into nibbles once and stays in the cache.

use std::ops::Range;

use super::super::{Cell, FULL, RowRing, Takes};
use super::BlockPlan;
use super::nibbles::{MOST_STEPS, Nibbles, Pairs, STEP, Sought};
use crate::engine::SimdLevel;

/// Marking more pairs leaves the sieve fewer hits, each of which costs some dozens of stores. The sum is least at about
/// this many hits a heap, over the number of digits that split.
pub const BEST_HITS: usize = 120;

/// One for each bit of a byte.
const SLOTS: usize = 8;

/// Below this heap there are too few pairs to repay setting up the sieve.
const FIRST_SIEVED: usize = 4096;

/// The sieve works for each digit that splits, and marking for all at once. These are the most such digits at which the
/// sieve wins: without a mask, and with one, when few heaps go a whole lap.
const MOST_DIGITS: usize = 3;
const MOST_DIGITS_MASKED: usize = 8;

/// The fewest tiles. Each costs every heap a fixed time, but a hole is sought until its tile ends, so long ones repeat hits.
const TILES: usize = 8;

/// The pairs that are marked in each tile are a multiple of this, since marking takes so many at once.
const MARKED_RUN: usize = 32;

/// Whether sieving a heap of this size beats marking all of its pairs.
pub fn pays(moves: &Takes, heap: usize, masked: bool) -> bool {
    moves.simd.has_avx2()
        && moves.splits.len() <= if masked { MOST_DIGITS_MASKED } else { MOST_DIGITS }
        && heap >= FIRST_SIEVED
}

/// The smaller parts of a block's pairs, cut into stretches of one length. A value's witnesses tend to lie together,
/// so a little of every tile is marked, and the rest is sieved in a scattered order.
pub struct Tiles {
    /// The first sieved part of each.
    starts: Vec<usize>,
    /// How many parts of each are marked, and how many after those are sieved.
    marked: usize,
    len: usize,
    end: usize,
}

impl Tiles {
    /// Covers a start of `parts`, with about the share `marked` left to marking.
    pub fn new(parts: Range<usize>, marked: f64) -> Tiles {
        if marked >= 1.0 || parts.len() < TILES * STEP {
            return Tiles { starts: Vec::new(), marked: 0, len: 0, end: parts.start };
        }
        // The tiles share the parts evenly, since any that are left over must be marked.
        let count = TILES.max(parts.len().div_ceil(MOST_STEPS * STEP));
        let whole = parts.len() / count;
        let len = (((1.0 - marked) * whole as f64) as usize / STEP).max(1) * STEP;
        let marked = (whole - len) / MARKED_RUN * MARKED_RUN;
        let mut order = Vec::from_iter(0..count);
        order.sort_by_key(|tile| tile.reverse_bits());
        let starts = order.iter().map(|tile| parts.start + tile * (marked + len) + marked).collect();
        Tiles { starts, marked, len, end: parts.start + count * (marked + len) }
    }

    /// The parts to mark.
    pub fn marked(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts.iter().map(|&start| start - self.marked..start)
    }

    /// The first part after the tiles.
    pub fn end(&self) -> usize {
        self.end
    }
}

/// The holes that one heap seeks.
#[derive(Default)]
struct Holes {
    heap: usize,
    sought: Sought,
    /// For each slot, the first value of its run, and the first step that sought its holes or else [`IDLE`].
    runs: [u32; SLOTS],
    since: [u32; SLOTS],
    /// The least of those. Runs are taken in order, so it is that of the lowest.
    oldest: u32,
    /// A bit for each slot that is not idle.
    busy: u8,
    /// Whether it has had a hit since its holes were compared with the rows.
    is_stale: bool,
    /// The first value of the next run.
    next: usize,
    /// The first common hole, or else the bound. No larger one is sought.
    last: usize,
}

/// Stands for the step of a slot that has no run.
const IDLE: u32 = u32::MAX;

impl Holes {
    #[inline(always)]
    fn new(heap: usize, plan: &BlockPlan, rows: &RowRing) -> Holes {
        let mut holes = Holes { heap, last: plan.bound, ..Holes::default() };
        holes.refill(u8::MAX, plan, rows, 0);
        holes
    }

    /// Gives each of these empty `slots` the next run that has holes.
    #[inline(always)]
    fn refill(&mut self, mut slots: u8, plan: &BlockPlan, rows: &RowRing, step: u32) {
        let mut low = self.sought.low();
        while slots != 0 {
            let slot = slots.trailing_zeros() as usize;
            slots &= slots - 1;
            if self.busy >> slot & 1 != 0 {
                self.sought.toggle_high(slot, self.runs[slot] as usize);
            }
            self.since[slot] = IDLE;
            self.busy &= !(1 << slot);
            while self.next < self.last {
                let run = self.next;
                let mut holes = rows.marks(plan.moves, self.heap, run) ^ FULL;
                self.next += 16;
                let common = holes & plan.commons(self.heap, run);
                if common != 0 || self.last < self.next {
                    let count = (common.trailing_zeros() as usize / 8).min(self.last - run);
                    self.last = run + count;
                    holes &= (1 << (8 * count)) - 1;
                }
                if holes != 0 {
                    self.runs[slot] = run as u32;
                    self.since[slot] = step;
                    self.busy |= 1 << slot;
                    self.sought.toggle_high(slot, run);
                    low |= holes << slot;
                    break;
                }
            }
        }
        self.sought.set_low(low);
        self.oldest = self.since.into_iter().fold(IDLE, u32::min);
    }

    /// Stops seeking the holes that are filled.
    #[inline(always)]
    fn update(&mut self, plan: &BlockPlan, rows: &RowRing, step: u32) {
        let mut low = self.sought.low();
        for k in &plan.moves.splits {
            low &= !rows.marks_of_runs(self.heap - k, &self.runs);
        }
        self.sought.set_low(low);
        let any = (low >> 64) as u64 | low as u64;
        let emptied = self.busy & ![32, 16, 8].into_iter().fold(any, |any, half| any | any >> half) as u8;
        if emptied != 0 {
            self.refill(emptied, plan, rows, step);
        }
    }

    /// Whether it has no hole left, or its lowest has lasted a whole lap.
    #[inline(always)]
    fn is_over(&self, step: u32, lap: usize) -> bool {
        self.oldest == IDLE || (step - self.oldest) as usize >= lap
    }

    fn lowest(&self) -> usize {
        let lowest = |slot: usize| {
            let holes = self.sought.low() >> slot & FULL;
            (holes != 0).then(|| self.runs[slot] as usize + holes.trailing_zeros() as usize / 8)
        };
        (0..SLOTS).filter_map(lowest).fold(self.last, usize::min)
    }
}

/// Fills holes of `heaps` in `rows` from the pairs that are not marked. Returns, for each heap, a value up to which
/// its remaining holes are in no tile, and the number of hits.
pub fn run<T: Cell>(plan: &BlockPlan, g: &[T], heaps: Range<usize>, rows: &mut RowRing) -> (Vec<usize>, usize) {
    if plan.tiles.starts.is_empty() {
        return (vec![plan.bound; heaps.len()], 0);
    }
    plan.moves.simd.run_with(
        #[inline(always)]
        |simd| go_round(simd, plan, g, heaps, rows),
    )
}

#[inline(always)]
fn go_round<T: Cell>(
    simd: SimdLevel,
    plan: &BlockPlan,
    g: &[T],
    heaps: Range<usize>,
    rows: &mut RowRing,
) -> (Vec<usize>, usize) {
    let BlockPlan { moves, bound, tiles: Tiles { starts: ref lap, len, .. }, .. } = *plan;
    let mut searches = Vec::with_capacity(heaps.len());
    for heap in heaps.clone() {
        searches.push(Holes::new(heap, plan, rows));
    }
    let rests = heaps.start - moves.most_split()..heaps.end - moves.least_split();
    let mut small = Nibbles::new(bound, len);
    let mut large = Nibbles::new(bound, len + rests.len());
    let mut reversed = vec![T::default(); len];
    let mut hits = [0; MOST_STEPS];
    let mut count = 0;
    let mut active = Vec::from_iter(searches.iter_mut());
    for (step, &first) in (0..).zip(lap.iter().cycle()) {
        let mut kept = 0;
        for index in 0..active.len() {
            if std::mem::take(&mut active[index].is_stale) {
                active[index].update(plan, rows, step);
            }
            active.swap(kept, index);
            kept += usize::from(!active[kept].is_over(step, lap.len()));
        }
        active.truncate(kept);
        if active.is_empty() {
            break;
        }
        // Pair `i` of the tile is `last - i` and `rest - last + i`.
        let last = first + len - 1;
        reversed.iter_mut().zip(g[first..=last].iter().rev()).for_each(|(to, from)| *to = *from);
        small.cut(&reversed);
        large.cut(&g[rests.start - last..rests.end - first]);
        for search in &mut active {
            for k in &moves.splits {
                let rest = search.heap - k;
                let pairs = Pairs { small: &small, large: &large, offset: rest - rests.start };
                let mut steps = pairs.scan(simd, &search.sought, &mut hits[..len / STEP]);
                let row = rows.row(rest);
                let partners = &g[rest - last..];
                search.is_stale |= steps != 0;
                while steps != 0 {
                    let word = steps.trailing_zeros() as usize;
                    let i = word * STEP + hits[word].trailing_zeros() as usize;
                    hits[word] &= hits[word] - 1;
                    steps ^= u64::from(hits[word] == 0) << word;
                    row[(reversed[i] ^ partners[i]).index()] = 1;
                    count += 1;
                }
            }
        }
    }
    (searches.iter().map(Holes::lowest).collect(), count)
}
