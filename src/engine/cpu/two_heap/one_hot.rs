//! Guesses by vector, for games whose values are mostly small.
//!
//! Each recent heap is kept as a bitset with one bit, the rank of its value among the common ones. Pairing a rare
//! heap with 16 consecutive heaps is then a few vector ORs. The rare heap's own value permutes the bits, so rare
//! heaps are grouped by value, and the running union is permuted once a group, by the difference to the last group.
//! Only the words that nearly always hold the result are made. A heap that fills them is done pair by pair.

use super::cell::Cell;
use super::mask::Mask;
use super::moves::Moves;
use super::space::Rare;

const LANES: usize = 16;

/// The largest rare heap that is paired by vector. It bounds the window of bitsets.
const MOST_REACH: usize = (1 << 16) - 1024;

const MOST_WORDS: usize = 4;

/// More rows than a heap can split into.
const RING: usize = 128;

/// The rare heaps whose ranks are equal within a word.
struct Group {
    /// That rank XOR the next group's.
    turn: usize,
    /// Where each one's partners are in the window, for the first word of the first row.
    reads: Vec<u32>,
}

pub struct OneHot<'a> {
    moves: &'a Moves,
    mask: Mask,
    /// For even and odd heaps, each value's bitset. It is empty if the value is rare or too large.
    bitsets: [Vec<[u64; MOST_WORDS]>; 2],
    /// For even and odd heaps, the common values in order.
    commons: [Vec<u32>; 2],
    /// How many words of a row are made.
    words: usize,
    groups: Vec<Group>,
    /// The rare heaps in no group.
    singles: Vec<Rare>,
    /// How many rare heaps are in `groups` and `singles`.
    sorted: usize,
    /// The largest rare heap in a group.
    reach: usize,
    /// For each word, that word of the bitsets of `capacity` heaps from `origin`, written up to `filled`.
    window: Vec<u64>,
    capacity: usize,
    origin: usize,
    filled: usize,
}

impl<'a> OneHot<'a> {
    /// For the heaps after `g`, with values below `bound`, if that takes less than marking `rival` pairs a heap.
    pub fn new<T: Cell>(
        moves: &'a Moves,
        mask: Mask,
        bound: usize,
        g: &[T],
        rare: &[Rare],
        rival: usize,
    ) -> Option<Self> {
        // The mask's lowest bit follows from the higher ones, so dropping it keeps both order and nim-sums.
        let low = Some(1usize << mask.bits.trailing_zeros().min(31)).filter(|&low| low < bound)? - 1;
        let rank = |value: usize| (value >> 1 & !low) | (value & low);
        let recent = &g[g.len() - (g.len() / 2).min(1024)..];
        let cost = |words: usize| {
            let beyond = recent.iter().filter(|value| rank(value.index()) >= 64 * words).count();
            rare.len() * (words * recent.len() / 4 + 2 * beyond * moves.splits.len()) / recent.len()
        };
        let words = (1..=MOST_WORDS).min_by_key(|&words| cost(words))?;
        let stored = words.next_power_of_two();
        let lanes = LANES.saturating_sub(moves.least_split())..MOST_REACH.min(g.len() - moves.most_split());
        let (grouped, singles): (Vec<Rare>, Vec<Rare>) = rare
            .iter()
            .partition(|rare| lanes.contains(&(rare.heap as usize)) && rank(rare.value as usize) < 64 * stored);
        if cost(words) + 2 * singles.len() > rival {
            return None;
        }

        let reach = grouped.last().map_or(0, |rare| rare.heap as usize);
        let capacity = (2 * reach + 2048).next_power_of_two();
        let mut reads = vec![Vec::new(); 64];
        for rare in &grouped {
            let rank = rank(rare.value as usize);
            reads[rank % 64].push((rank / 64 * capacity + reach - rare.heap as usize) as u32);
        }
        // A Gray code whose high bits change most often, since turning by those only moves bytes.
        let gray = (0..64u8).map(|step| usize::from((step ^ step >> 1).reverse_bits() >> 2));
        let order: Vec<usize> = gray.filter(|&rank| !reads[rank].is_empty()).chain([0]).collect();
        let group = |pair: &[usize]| Group { turn: pair[0] ^ pair[1], reads: std::mem::take(&mut reads[pair[0]]) };
        let groups = order.windows(2).map(group).collect();

        let bitset = |heap: usize, value: usize| {
            let here = |word: usize| !mask.is_rare(heap, value) && rank(value) / 64 == word;
            std::array::from_fn(|word| u64::from(here(word)) << (rank(value) % 64))
        };
        Some(OneHot {
            moves,
            mask,
            bitsets: [0, 1].map(|heap| (0..bound).map(|value| bitset(heap, value)).collect()),
            commons: [0, 1]
                .map(|heap| (0..bound as u32).filter(|&value| !mask.is_rare(heap, value as usize)).collect()),
            words,
            groups,
            singles,
            sorted: rare.len(),
            reach,
            window: vec![0; stored * capacity],
            capacity,
            origin: usize::MAX,
            filled: 0,
        })
    }

    /// Guesses `g[start..]`, and returns the heap at which it ended. Of the values before `start`, only the last may
    /// differ from what was guessed.
    pub fn guess<T: Cell>(&mut self, g: &mut [T], rare: &[Rare], start: usize) -> usize {
        self.singles.extend(&rare[self.sorted..]);
        (self.sorted, self.filled) = (rare.len(), self.filled.min(start - 1));
        self.moves.simd.run(
            #[inline(always)]
            || match self.words {
                1 => self.guess_in::<T, 1>(g, rare, start),
                2 => self.guess_in::<T, 2>(g, rare, start),
                _ => self.guess_in::<T, MOST_WORDS>(g, rare, start),
            },
        )
    }

    #[inline(always)]
    fn guess_in<T: Cell, const STORED: usize>(&mut self, g: &mut [T], rare: &[Rare], start: usize) -> usize {
        let (moves, least) = (self.moves, self.moves.least_split());
        let rests = start - moves.most_split()..g.len() - least;
        let mut rows = [[0; STORED]; RING];
        let add = |row: &mut [u64; STORED], other: &[u64]| (0..STORED).for_each(|word| row[word] |= other[word]);
        for base in rests.clone().step_by(LANES) {
            self.fill::<T, STORED>(g, base, start.max(base + least).min(base + LANES + least));
            let mut lanes = [[0; LANES]; STORED];
            for (word, lanes) in lanes.iter_mut().enumerate().take(self.words) {
                *lanes = self.union(base, word);
            }
            for (lane, rest) in (base..rests.end.min(base + LANES)).enumerate() {
                let heap = rest + least;
                let (bitsets, commons) = (&self.bitsets[heap % 2][..], &self.commons[heap % 2][..]);
                let mut row = std::array::from_fn(|word| lanes[word][lane]);
                // A part of no counters, or fewer, falls outside.
                let parts = &g[1..rest];
                for rare in &self.singles {
                    if let Some(partner) = parts.get(parts.len().wrapping_sub(rare.heap as usize)) {
                        add(&mut row, &bitsets[partner.index() ^ rare.value as usize]);
                    }
                }
                rows[rest % RING] = row;
                if heap >= start {
                    moves.splits[1..].iter().for_each(|k| add(&mut row, &rows[(heap - k) % RING]));
                    moves.takes.iter().for_each(|k| add(&mut row, &bitsets[g[heap - k].index()]));
                    let rank = row.iter().rev().fold(0, |above, word| match word.trailing_ones() as usize {
                        64 => 64 + above,
                        rank => rank,
                    });
                    g[heap] = match commons.get(rank) {
                        Some(&value) if rank < 64 * self.words => T::of(value as usize),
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

    /// Makes the window hold the heaps before `end` that the rows from `base` reach back to.
    #[inline(always)]
    fn fill<T: Cell, const STORED: usize>(&mut self, g: &[T], base: usize, end: usize) {
        let first = base - self.reach;
        if first < self.origin || base + RING > self.origin + self.capacity || self.filled < self.origin {
            (self.origin, self.filled) = (first, first);
        }
        let heaps = self.filled.min(end)..end;
        let bitsets = [&self.bitsets[0][..], &self.bitsets[1][..]];
        for (word, start) in (0..STORED).map(|word| (word, word * self.capacity + heaps.start - self.origin)) {
            let places = self.window[start..].iter_mut().zip(&g[heaps.clone()]);
            for ((place, value), heap) in places.zip(heaps.start..) {
                *place = bitsets[heap % 2][value.index()][word];
            }
        }
        self.filled = self.filled.max(end);
    }

    /// One word of the rows from `base`, from the groups.
    #[inline(always)]
    fn union(&self, base: usize, word: usize) -> [u64; LANES] {
        let (window, flip) = (&self.window[base - self.reach - self.origin..], (word * self.capacity) as u32);
        let mut lanes = [0; LANES];
        for group in &self.groups {
            for read in &group.reads {
                let at = (read ^ flip) as usize;
                let partners = &window[at..at + LANES];
                (0..LANES).for_each(|lane| lanes[lane] |= partners[lane]);
            }
            turn::<32>(&mut lanes, group.turn);
            turn::<16>(&mut lanes, group.turn);
            turn::<8>(&mut lanes, group.turn);
            if !group.turn.is_multiple_of(8) {
                turn::<4>(&mut lanes, group.turn);
                turn::<2>(&mut lanes, group.turn);
                turn::<1>(&mut lanes, group.turn);
            }
        }
        lanes
    }

    /// The guess for the heap that follows `g`.
    #[inline(never)]
    fn pair_by_pair<T: Cell>(&self, g: &[T], rare: &[Rare]) -> Option<usize> {
        let (heap, mut seen) = (g.len(), vec![false; self.bitsets[0].len()]);
        self.moves.unsplit(g, heap).for_each(|value| seen[value] = true);
        for rest in self.moves.splits.iter().map(|k| heap - k) {
            for rare in rare.iter().take_while(|rare| (rare.heap as usize) < rest) {
                seen[g[rest - rare.heap as usize].index() ^ rare.value as usize] = true;
            }
        }
        (0..seen.len()).find(|&value| !seen[value] && !self.mask.is_rare(heap, value))
    }
}

/// If `by` has the bit `STEP`, moves every bit of every lane to its place XOR `STEP`.
#[inline(always)]
fn turn<const STEP: usize>(lanes: &mut [u64; LANES], by: usize) {
    if by & STEP != 0 {
        let low = u64::MAX / ((1 << STEP) + 1);
        lanes.iter_mut().for_each(|lane| *lane = (*lane & low) << STEP | (*lane >> STEP) & low);
    }
}
