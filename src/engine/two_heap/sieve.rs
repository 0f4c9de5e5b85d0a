//! Searches pairs for eight values at once, 32 pairs an instruction.
//!
//! Values are cut into nibbles. A byte shuffle maps each nibble of a nim-sum to the set of sought values that have
//! it, and a pair is a hit when these sets meet. Each heap seeks its eight lowest holes, and takes the next when one
//! is filled. It goes round the tiles until its lowest hole has lasted a whole lap. Heaps go round together, so a
//! tile is cut into nibbles once and stays in the cache.

use std::ops::Range;

use super::cell::{Cell, Isa};
use super::dense::Plan;
use super::moves::Moves;
use super::rows::Rows;

/// Marking pays while more holes than this, over the number of digits that split, lie below a heap's value.
pub const WORTH: usize = 44;

const SLOTS: usize = 8;

/// The pairs that are tested between two branches.
const STEP: usize = 64;

const MOST_NIBBLES: usize = 4;

/// Whether sieving a heap of this size beats marking all of its pairs, which serves every digit at once. With a
/// mask, few heaps go a whole lap.
pub fn pays(moves: &Moves, heap: usize, masked: bool) -> bool {
    moves.isa.has_avx2() && moves.splits.len() <= if masked { 8 } else { 3 } && heap >= 4096
}

/// The smaller parts of a block's pairs, cut into stretches of one length.
pub struct Tiles {
    /// Their first parts, in a scattered order, since a value's witnesses tend to lie together.
    starts: Vec<usize>,
    len: usize,
    /// How many, from the first, are marked.
    marked: usize,
    end: usize,
}

impl Tiles {
    /// Covers a start of `parts`, with about the share `marked` left to marking.
    pub fn new(parts: Range<usize>, marked: f64) -> Tiles {
        if marked >= 1.0 {
            return Tiles { starts: Vec::new(), len: 0, marked: 0, end: parts.start };
        }
        let len = (parts.len() / 48).clamp(2 * STEP, 2048) / STEP * STEP;
        let mut order: Vec<usize> = (0..parts.len() / len).collect();
        order.sort_by_key(|tile| tile.reverse_bits());
        let end = parts.start + order.len() * len;
        let starts: Vec<usize> = order.iter().map(|tile| parts.start + tile * len).collect();
        Tiles { marked: (marked * starts.len() as f64) as usize, starts, len, end }
    }

    /// The tiles to mark.
    pub fn marked(&self) -> impl Iterator<Item = Range<usize>> {
        self.starts[..self.marked].iter().map(|&start| start..start + self.len)
    }

    /// The first part after the tiles.
    pub fn end(&self) -> usize {
        self.end
    }
}

/// The holes that one heap seeks.
struct Search {
    heap: usize,
    /// A slot that holds the bound is idle.
    values: [usize; SLOTS],
    /// For each slot, the first step that sought its value through a whole tile.
    since: [usize; SLOTS],
    /// The slot with the least value.
    lowest: usize,
    /// Where the next hole is looked for.
    next: usize,
    /// The first common hole, or else the bound. No larger one is sought.
    last: usize,
    /// For each place and each nibble, the slots whose values have it there.
    tables: [[u8; 16]; MOST_NIBBLES],
}

impl Search {
    fn refill(&mut self, slot: usize, plan: &Plan, rows: &Rows, step: usize) {
        let (old, bound) = (self.values[slot], plan.bound);
        let mut new = if self.last < bound { bound } else { rows.hole(plan.moves, self.heap, self.next, &[]) };
        if new < bound && plan.is_common(self.heap, new) {
            (self.last, new) = (new, bound);
        }
        for (place, table) in self.tables.iter_mut().enumerate() {
            table[old >> (4 * place) & 15] &= !(1 << slot);
            table[new >> (4 * place) & 15] |= u8::from(new < bound) << slot;
        }
        (self.values[slot], self.since[slot], self.next) = (new, step, new + 1);
        self.lowest = (0..SLOTS).fold(usize::MAX, |least, slot| least.min(self.values[slot] * SLOTS + slot)) % SLOTS;
    }
}

/// Fills holes of `heaps` in `rows` from the tiles that are not marked. Returns, for each heap, a value up to which
/// its remaining holes are in no tile, and the number of holes filled.
pub fn run<T: Cell>(plan: &Plan, g: &[T], heaps: Range<usize>, rows: &mut Rows) -> (Vec<usize>, usize) {
    let (moves, bound, tiles) = (plan.moves, plan.bound, &plan.tiles);
    let (lap, len) = (&tiles.starts[tiles.marked..], tiles.len);
    let (mut settled, mut filled) = (vec![bound; heaps.len()], 0);
    if lap.is_empty() {
        return (settled, filled);
    }
    let start = |heap| {
        let (values, since, tables) = ([bound; SLOTS], [0; SLOTS], [[0; 16]; MOST_NIBBLES]);
        let mut search = Search { heap, values, since, lowest: 0, next: 0, last: bound, tables };
        (0..SLOTS).for_each(|slot| search.refill(slot, plan, rows, 0));
        search
    };
    let mut searches: Vec<Search> = heaps.clone().map(start).collect();
    let rests = heaps.start - moves.most_split()..heaps.end - moves.least_split();
    let places = (bound.ilog2().div_ceil(4) as usize).clamp(2, MOST_NIBBLES);
    let (mut small, mut large) = (Nibbles::new(places, len), Nibbles::new(places, len + rests.len()));
    let mut reversed = vec![T::default(); len];
    for (step, &first) in lap.iter().cycle().enumerate() {
        searches.retain(|search| {
            settled[search.heap - heaps.start] = search.values[search.lowest].min(search.last);
            search.values[search.lowest] < bound && step < search.since[search.lowest] + lap.len()
        });
        if searches.is_empty() {
            break;
        }
        // Pair `i` of the tile is `last - i` and `rest - last + i`.
        let last = first + len - 1;
        moves.isa.run(
            #[inline(always)]
            || {
                reversed.iter_mut().zip(g[first..=last].iter().rev()).for_each(|(to, from)| *to = *from);
                small.cut(&reversed);
                large.cut(&g[rests.start - last..rests.end - first]);
            },
        );
        for search in &mut searches {
            for k in &moves.splits {
                let (rest, mut at) = (search.heap - k, 0);
                while let Some((pair, mut hits)) =
                    scan(moves.isa, &search.tables, &small, &large, rest - rests.start, at..len)
                {
                    while hits != 0 {
                        let i = pair + hits.trailing_zeros() as usize;
                        hits &= hits - 1;
                        let value = (g[last - i] ^ g[rest - last + i]).index();
                        if let Some(slot) = search.values.iter().position(|&sought| sought == value) {
                            rows.row(rest)[value] = 1;
                            search.refill(slot, plan, rows, step + 1);
                            filled += 1;
                        }
                    }
                    at = pair + STEP;
                }
            }
        }
    }
    (settled, filled)
}

/// Some values, as one array of nibbles for each place. Places past the fourth are left out, so a hit may be false.
struct Nibbles {
    blocks: Vec<Block>,
    places: usize,
    stride: usize,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Block([u8; 64]);

impl Nibbles {
    fn new(places: usize, len: usize) -> Nibbles {
        let stride = len.next_multiple_of(64);
        Nibbles { blocks: vec![Block([0; 64]); places * stride / 64], places, stride }
    }

    #[inline(always)]
    fn cut<T: Cell>(&mut self, values: &[T]) {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.blocks);
        for (place, nibbles) in bytes.chunks_mut(self.stride).enumerate() {
            let shift = 4 * (place % MOST_NIBBLES);
            nibbles.iter_mut().zip(values).for_each(|(to, value)| *to = (value.index() as u16 >> shift) as u8 & 15);
        }
    }

    #[inline(always)]
    fn steps(&self, place: usize, range: Range<usize>) -> &[[u8; STEP]] {
        bytemuck::cast_slice::<_, u8>(&self.blocks)[place * self.stride..][range].as_chunks().0
    }
}

/// The first step of `pairs` with a hit, and a bit for each of its hits. `large` is read `offset` further on.
#[inline(always)]
fn scan(
    isa: Isa,
    tables: &[[u8; 16]; MOST_NIBBLES],
    small: &Nibbles,
    large: &Nibbles,
    offset: usize,
    pairs: Range<usize>,
) -> Option<(usize, u64)> {
    assert!(isa.has_avx2(), "without AVX2 every tile is marked");
    #[cfg(target_arch = "x86_64")]
    // SAFETY: the assertion shows that the processor has AVX2.
    return unsafe {
        match small.places {
            2 => scan_avx2::<2>(tables, small, large, offset, pairs),
            3 => scan_avx2::<3>(tables, small, large, offset, pairs),
            _ => scan_avx2::<4>(tables, small, large, offset, pairs),
        }
    };
    #[cfg(not(target_arch = "x86_64"))]
    unreachable!()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn scan_avx2<const PLACES: usize>(
    tables: &[[u8; 16]; MOST_NIBBLES],
    small: &Nibbles,
    large: &Nibbles,
    offset: usize,
    pairs: Range<usize>,
) -> Option<(usize, u64)> {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    let count = pairs.len() / STEP;
    let mut places = [(_mm256_setzero_si256(), &[][..], &[][..]); PLACES];
    for (place, entry) in places.iter_mut().enumerate() {
        let (small, large) =
            (small.steps(place, pairs.clone()), large.steps(place, pairs.start + offset..pairs.end + offset));
        *entry = (cast([tables[place]; 2]), &small[..count], &large[..count]);
    }
    for step in 0..count {
        let mut slots = [_mm256_set1_epi8(-1); 2];
        for (table, small, large) in places {
            let (small, large): ([__m256i; 2], [__m256i; 2]) = (cast(small[step]), cast(large[step]));
            for half in 0..2 {
                let sums = _mm256_xor_si256(small[half], large[half]);
                slots[half] = _mm256_and_si256(slots[half], _mm256_shuffle_epi8(table, sums));
            }
        }
        let misses = |slots| _mm256_movemask_epi8(_mm256_cmpeq_epi8(slots, _mm256_setzero_si256())) as u32;
        if misses(_mm256_or_si256(slots[0], slots[1])) != u32::MAX {
            return Some((
                pairs.start + step * STEP,
                !(u64::from(misses(slots[1])) << 32 | u64::from(misses(slots[0]))),
            ));
        }
    }
    None
}
