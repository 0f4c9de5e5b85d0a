//! Guesses by vector, for games whose values are mostly below a thousand.
//!
//! Number the common values in order, and call that number a value's *rank*. A heap's common options are then a bitset
//! of ranks, and its guess is the first bit that is not set. `unions` makes most of that bitset for many heaps at once.
//! The few pairs with a part among those same heaps are added one by one.
//!
//! Only the low bytes of the bitset, which nearly always hold the guess, are made. A heap that fills them all is done
//! pair by pair.

use super::super::{Cell, Mask, Rare, Takes, split_at_heap};
use super::unions::{Partner, Unions};

/// How many heaps a rare heap is paired with at once. All their other parts must be known, so a rare heap smaller than
/// `WIDE` takes only `NARROW` at a time.
const NARROW: usize = 32;
const WIDE: usize = 256;

/// Bounds the largest rare heap that is paired by vector, times the planes.
const MOST_BYTES: usize = 1 << 22;

/// The most words of a bitset. With more, marking each pair is cheaper.
const MOST_WORDS: usize = 8;

/// So many of the latest values show how many bytes a bitset needs.
const SAMPLE: usize = 2048;

/// Costs, in marked pairs: a byte of a bitset costs one for every so many rare heaps, and one more.
const RARE_PER_BYTE_COST: usize = 50;
/// A pair costs this much if its heap is done pair by pair, and this much if it is only added singly.
const PAIR_BY_PAIR_COST: usize = 3;
const SINGLE_COST: usize = 2;

/// The planes are filled afresh when they run out, which they do at most once in this many heaps.
const LEAST_SLACK: usize = 8192;

/// More rows than a heap can split into.
const RING: usize = 128;

/// Stands for the rank of a rare value.
const NO_RANK: u32 = u32::MAX;

pub struct OneHot<'a> {
    moves: &'a Takes,
    mask: Mask,
    /// For even and odd heaps, each value's rank.
    ranks: [Vec<u32>; 2],
    /// Those ranks as bitsets, one after another. That of a value that is rare or too large is empty.
    bitsets: [Vec<u64>; 2],
    /// For even and odd heaps, the common values in order.
    commons: [Vec<u32>; 2],
    /// The rare heaps of the narrow and of the wide unions.
    partners: [Vec<Partner>; 2],
    unions: (Unions<{ NARROW / 8 }>, Unions<{ WIDE / 8 }>),
    /// The rare heaps that are too small for those: the place of each one's partner among the last heaps, and its value.
    near: Vec<(usize, usize)>,
    /// The rare heaps that are too large for the planes, or newer than the unions.
    singles: Vec<Rare>,
    /// How many rare heaps are in `partners`, `near` and `singles`.
    sorted: usize,
    /// The largest of the partners.
    reach: usize,
    /// How many bytes of a bitset are made.
    made: usize,
    /// The planes of the heaps from `origin`, written up to `filled`. Those from `used` on are empty.
    planes: Vec<u8>,
    stride: usize,
    origin: usize,
    filled: usize,
    used: usize,
}

impl<'a> OneHot<'a> {
    /// For the heaps after `g`, with values below `bound`, if that takes less than marking `rival` pairs a heap.
    pub fn new<T: Cell>(
        moves: &'a Takes,
        mask: Mask,
        bound: usize,
        g: &[T],
        rare: &[Rare],
        rival: usize,
    ) -> Option<Self> {
        // The mask's lowest bit follows from the higher ones, so dropping it keeps both order and nim-sums.
        let low = Some(1usize << mask.bits.trailing_zeros().min(31)).filter(|&low| low < bound)? - 1;
        let rank = |value: usize| (value >> 1 & !low) | (value & low);
        let recent = &g[g.len() - (g.len() / 2).min(SAMPLE)..];
        let all = bound.div_ceil(16);
        // For each number of bytes, the recent heaps whose rank lies beyond them.
        let mut beyond = [0; 8 * MOST_WORDS + 1];
        recent.iter().for_each(|value| beyond[(rank(value.index()) / 8).min(8 * MOST_WORDS)] += 1);
        (0..8 * MOST_WORDS).rev().for_each(|plane| beyond[plane] += beyond[plane + 1]);
        let cost = |made: usize| {
            let by_pairs = (PAIR_BY_PAIR_COST * rare.len() + bound) * moves.splits.len() * beyond[made] / recent.len();
            (rare.len() + RARE_PER_BYTE_COST) * made / RARE_PER_BYTE_COST + by_pairs
        };
        let made = (1..=all.min(8 * MOST_WORDS)).min_by_key(|&made| cost(made))?;
        let (inside, far) = split_at_heap(rare, (MOST_BYTES / all).min(g.len() - moves.most_split()));
        let (near, grouped) = split_at_heap(inside, NARROW.saturating_sub(moves.least_split()));
        if cost(made) + SINGLE_COST * (near.len() + far.len()) > rival {
            return None;
        }

        let reach = grouped.last().map_or(0, |rare| rare.heap as usize);
        // An odd number of cache lines, so that the planes fall in different sets.
        let stride = ((reach + reach.max(LEAST_SLACK)).div_ceil(64) | 1) * 64;
        let partner = |rare: &Rare| Partner { place: reach - rare.heap as usize, rank: rank(rare.value as usize) };
        let partners = <[_; 2]>::from(split_at_heap(grouped, WIDE)).map(|rare| rare.iter().map(partner).collect());
        let ranks: [Vec<u32>; 2] = [0, 1].map(|heap| {
            (0..bound).map(|value| if mask.is_rare(heap, value) { NO_RANK } else { rank(value) as u32 }).collect()
        });
        let words = made.div_ceil(8).next_power_of_two() as u32;
        let bitset = |&rank: &u32| (0..words).map(move |word| u64::from(rank / 64 == word) << (rank % 64));
        Some(OneHot {
            moves,
            mask,
            bitsets: ranks.each_ref().map(|ranks| ranks.iter().flat_map(bitset).collect()),
            commons: ranks
                .each_ref()
                .map(|ranks| (0..bound as u32).filter(|&at| ranks[at as usize] != NO_RANK).collect()),
            ranks,
            partners,
            unions: Default::default(),
            near: near.iter().map(|rare| (NARROW - rare.heap as usize, rare.value as usize)).collect(),
            singles: far.to_vec(),
            sorted: rare.len(),
            reach,
            made,
            planes: vec![0; all * stride],
            stride,
            origin: usize::MAX,
            filled: 0,
            used: 0,
        })
    }

    /// Guesses `g[start..]`, and returns the heap at which it ended. Of the values before `start`, only the last may
    /// differ from what was guessed.
    pub fn guess<T: Cell>(&mut self, g: &mut [T], rare: &[Rare], start: usize) -> usize {
        self.singles.extend(&rare[self.sorted..]);
        self.sorted = rare.len();
        self.forget(start - 1);
        self.moves.simd.run(
            #[inline(always)]
            || match self.made.div_ceil(8) {
                1 => self.guess_in::<T, 1>(g, rare, start),
                2 => self.guess_in::<T, 2>(g, rare, start),
                3 | 4 => self.guess_in::<T, 4>(g, rare, start),
                _ => self.guess_in::<T, MOST_WORDS>(g, rare, start),
            },
        )
    }

    #[inline(always)]
    fn guess_in<T: Cell, const WORDS: usize>(&mut self, g: &mut [T], rare: &[Rare], start: usize) -> usize {
        let OneHot { moves, made, .. } = *self;
        let least = moves.least_split();
        let rests = start - moves.most_split()..g.len() - least;
        let mut rows = [[0; WORDS]; RING];
        let mut wide = vec![[0; WIDE / 8]; made];
        let mut narrow = [[[0; NARROW / 8]; 8]; WORDS];
        let add = |row: &mut [u64; WORDS], other: &[u64; WORDS]| (0..WORDS).for_each(|word| row[word] |= other[word]);
        for base in rests.clone().step_by(NARROW) {
            self.fill(g, base, start.max(base + least).min(base + NARROW + least));
            let planes = &self.planes[base - self.reach - self.origin..];
            let offset = (base - rests.start) % WIDE / 8;
            if offset == 0 {
                wide.fill([0; WIDE / 8]);
                add_unions(moves, &self.unions.1, planes, &mut wide);
            }
            for (narrow, wide) in narrow.as_flattened_mut().iter_mut().zip(&wide) {
                narrow.copy_from_slice(&wide[offset..offset + NARROW / 8]);
            }
            add_unions(moves, &self.unions.0, planes, &mut narrow.as_flattened_mut()[..made]);
            let mut lanes = narrow;
            for planes in &mut lanes[..made.div_ceil(8)] {
                transpose::<1>(planes);
                transpose::<2>(planes);
                transpose::<4>(planes);
            }
            let bitsets = [0, 1].map(|parity| self.bitsets[parity].as_chunks::<WORDS>().0);
            let commons = [&self.commons[0][..], &self.commons[1][..]];
            let near = &self.near[..];
            let singles = &self.singles[..];
            for (lane, rest) in (base..rests.end.min(base + NARROW)).enumerate() {
                let heap = rest + least;
                let bitsets = bitsets[heap % 2];
                let mut row = std::array::from_fn(|word| lanes[word][lane % 8][lane / 8 % (NARROW / 8)]);
                // A part of no counters, or fewer, falls outside.
                let parts = &g[1..rest];
                for rare in singles {
                    if let Some(partner) = parts.get(parts.len().wrapping_sub(rare.heap as usize)) {
                        add(&mut row, &bitsets[partner.index() ^ rare.value as usize]);
                    }
                }
                let latest: &[T; NARROW] = parts.last_chunk().expect("the first heaps are done");
                for &(place, value) in near {
                    add(&mut row, &bitsets[latest[place % NARROW].index() ^ value]);
                }
                rows[rest % RING] = row;
                if heap >= start {
                    for k in &moves.splits[1..] {
                        add(&mut row, &rows[(heap - k) % RING]);
                    }
                    for k in &moves.takes {
                        add(&mut row, &bitsets[g[heap - k].index()]);
                    }
                    let rank = row.iter().rev().fold(0, |above, word| {
                        std::hint::select_unpredictable(*word == u64::MAX, 64 + above, word.trailing_ones() as usize)
                    });
                    g[heap] = match commons[heap % 2].get(rank) {
                        Some(&value) if rank < 8 * made => T::of(value as usize),
                        _ => match self.pair_by_pair(&g[..heap], rare) {
                            Some(value) => T::of(value),
                            None => return heap,
                        },
                    };
                }
            }
        }
        g.len()
    }

    /// Takes the heaps from `heap` on out of the planes.
    fn forget(&mut self, heap: usize) {
        if self.origin < self.filled && heap < self.filled {
            let places = heap.saturating_sub(self.origin)..self.filled - self.origin;
            self.planes.chunks_mut(self.stride).take(self.used).for_each(|plane| plane[places.clone()].fill(0));
            self.filled = heap.max(self.origin);
        }
    }

    /// Makes the planes hold the heaps before `end` that the rows from `base` reach back to.
    #[inline(always)]
    fn fill<T: Cell>(&mut self, g: &[T], base: usize, end: usize) {
        let first = base - self.reach;
        if first < self.origin || base + WIDE + RING > self.origin + self.stride {
            self.forget(0);
            self.origin = first;
            self.filled = first;
        }
        let heaps = self.filled.min(end)..end;
        let ranks = [&self.ranks[0][..], &self.ranks[1][..]];
        let planes = &mut self.planes[..];
        let mut used = self.used;
        for (heap, value) in heaps.clone().zip(&g[heaps]) {
            let rank = ranks[heap % 2][value.index()];
            if rank != NO_RANK {
                planes[rank as usize / 8 * self.stride + heap - self.origin] = 1 << (rank % 8);
                used = used.max(rank as usize / 8 + 1);
            }
        }
        self.filled = self.filled.max(end);
        if used > self.used {
            self.plan(used);
        }
    }

    /// Lists the reads again, now that `used` planes hold something.
    #[cold]
    fn plan(&mut self, used: usize) {
        let OneHot { made, stride, partners: [ref narrow, ref wide], .. } = *self;
        self.unions = (Unions::new(narrow, made, used, stride), Unions::new(wide, made, used, stride));
        self.used = used;
    }

    /// The guess for the heap that follows `g`.
    #[inline(never)]
    fn pair_by_pair<T: Cell>(&self, g: &[T], rare: &[Rare]) -> Option<usize> {
        let heap = g.len();
        let mut seen = vec![false; self.ranks[0].len()];
        self.moves.unsplit(g, heap).for_each(|value| seen[value] = true);
        for rest in self.moves.splits.iter().map(|k| heap - k) {
            for rare in rare.iter().take_while(|rare| (rare.heap as usize) < rest) {
                seen[g[rest - rare.heap as usize].index() ^ rare.value as usize] = true;
            }
        }
        (0..seen.len()).find(|&value| !seen[value] && !self.mask.is_rare(heap, value))
    }
}

/// This is not inlined, so that its loop has all the registers.
#[inline(never)]
fn add_unions<const WORDS: usize>(moves: &Takes, unions: &Unions<WORDS>, planes: &[u8], result: &mut [[u64; WORDS]]) {
    moves.simd.run(
        #[inline(always)]
        || unions.add(planes, result),
    )
}

/// One of three rounds that transpose each square of 8 by 8 bytes, after which a lane's bytes form one word.
#[inline(always)]
fn transpose<const STEP: usize>(planes: &mut [[u64; NARROW / 8]; 8]) {
    let low = u64::MAX / ((1 << (8 * STEP)) + 1);
    for pair in 0..4 {
        let plane = pair / STEP * 2 * STEP + pair % STEP;
        let [a, b] = [planes[plane], planes[plane + STEP]];
        planes[plane] = std::array::from_fn(|word| a[word] & low | (b[word] & low) << (8 * STEP));
        planes[plane + STEP] = std::array::from_fn(|word| a[word] >> (8 * STEP) & low | b[word] & !low);
    }
}
