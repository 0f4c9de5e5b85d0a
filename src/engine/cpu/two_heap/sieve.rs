//! Searches the tiles that are not marked, for each heap's lowest holes only.
//!
//! A heap seeks eight holes at once, and takes the next when one is filled. It goes round the tiles until its lowest
//! hole has lasted a whole lap. Heaps go round together, so a tile is cut into nibbles once and stays in the cache.

use std::ops::Range;

use super::cell::Cell;
use super::dense::Plan;
use super::moves::Moves;
use super::nibbles::{Nibbles, Pairs, STEP, Sought};
use super::rows::Rows;

/// Marking pays while more holes than this, over the number of digits that split, lie below a heap's value.
pub const WORTH: usize = 44;

const SLOTS: usize = 8;

/// Whether sieving a heap of this size beats marking all of its pairs, which serves every digit at once. With a
/// mask, few heaps go a whole lap.
pub fn pays(moves: &Moves, heap: usize, masked: bool) -> bool {
    moves.simd.has_avx2() && moves.splits.len() <= if masked { 8 } else { 3 } && heap >= 4096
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
    sought: Sought,
}

impl Search {
    fn refill(&mut self, slot: usize, plan: &Plan, rows: &Rows, step: usize) {
        let (old, bound) = (self.values[slot], plan.bound);
        let mut new = if self.last < bound { bound } else { rows.hole(plan.moves, self.heap, self.next, &[]) };
        if new < bound && plan.is_common(self.heap, new) {
            (self.last, new) = (new, bound);
        }
        self.sought.replace(slot, old, (new < bound).then_some(new));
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
        let (values, since, sought) = ([bound; SLOTS], [0; SLOTS], Sought::default());
        let mut search = Search { heap, values, since, lowest: 0, next: 0, last: bound, sought };
        (0..SLOTS).for_each(|slot| search.refill(slot, plan, rows, 0));
        search
    };
    let mut searches: Vec<Search> = heaps.clone().map(start).collect();
    let rests = heaps.start - moves.most_split()..heaps.end - moves.least_split();
    let (mut small, mut large) = (Nibbles::new(bound, len), Nibbles::new(bound, len + rests.len()));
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
        moves.simd.run(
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
                let pairs = Pairs { small: &small, large: &large, offset: rest - rests.start };
                while let Some((pair, mut hits)) = pairs.scan(moves.simd, &search.sought, at..len) {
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
