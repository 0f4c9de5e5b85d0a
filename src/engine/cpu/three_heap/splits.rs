//! Finds which values of a group are nim-sums of splits into two heaps, or into three, for a tile of sizes.
//!
//! A split is its largest part and the rest: one heap, or a pair. So each part costs one read of the table of
//! rests. Parts are filed by group, and a group is skipped when even its smallest part and the smallest matching
//! rest are too large together. In a climbing game that leaves only the groups that add up with hardly a carry.

use std::ops::Range;

use super::table::{NEVER, RestTable};
use super::tile::{GROUP, GroupBits, Sum, Tile, flip, group_of, merge, tile_at};
use crate::engine::Counts;

/// How many parts are read between two looks at the result. A look costs about as much as twenty parts.
const ROUND: usize = 40;

/// The [`SplitSearch::density`] of rests that are worth reading at once. It falls by a sixteenth with each group passed over.
const DENSE: u32 = 40;

#[derive(Clone, Copy)]
struct Part {
    heap: u32,
    value: u32,
}

/// The heaps of one group of values, ascending.
struct Parts {
    all: Vec<Part>,
    /// How many at the front have become too small to be a largest part.
    outgrown: usize,
}

pub struct SplitSearch<const L: usize> {
    rests: RestTable<L>,
    /// By value: the rests below `L` whose nim-sum with that value is in group 0, after a tile of empty cells.
    small_rests: Vec<[Tile<L>; 2]>,
    parts: Vec<Parts>,
    /// Each group's least part, or [`NEVER`].
    first_part: Vec<usize>,
    /// The heaps that are parts.
    filed: Range<usize>,
    /// The groups by their number of bits: the fewer that a nim-sum has, the more sizes it occurs at.
    order: Vec<usize>,
    sum: Box<Sum<L>>,
    postponed: Vec<usize>,
    pub counts: Counts,
}

impl<const L: usize> SplitSearch<L> {
    pub fn new() -> Self {
        SplitSearch {
            rests: RestTable::new(),
            small_rests: Vec::new(),
            parts: Vec::new(),
            first_part: Vec::new(),
            filed: 1..1,
            order: Vec::new(),
            sum: Box::new(Sum::new()),
            postponed: Vec::new(),
            counts: Counts::default(),
        }
    }

    /// Makes room for rests of up to `limit` counters.
    pub fn allow_rests(&mut self, limit: usize) {
        self.rests.lengthen(limit);
    }

    /// Makes the heaps of `g` from `least` the largest parts. All values lie in `groups`, a power of two.
    pub fn file_parts(&mut self, g: &[u32], groups: usize, least: usize) {
        if groups > self.order.len() {
            self.rests.grow(groups);
            self.parts.resize_with(groups, || Parts { all: Vec::with_capacity(2 * GROUP), outgrown: 0 });
            self.first_part.resize(groups, NEVER);
            self.order = (0..groups).collect();
            self.order.sort_by_key(|group| group.count_ones());
        }
        for &value in &g[self.filed.start..least.clamp(self.filed.start, self.filed.end)] {
            let parts = &mut self.parts[group_of(value)];
            parts.outgrown += 1;
            self.first_part[group_of(value)] = parts.all.get(parts.outgrown).map_or(NEVER, |part| part.heap as usize);
        }
        for (heap, &value) in g.iter().enumerate().skip(least.max(self.filed.end)) {
            self.parts[group_of(value)].all.push(Part { heap: heap as u32, value });
            self.first_part[group_of(value)] = self.first_part[group_of(value)].min(heap);
        }
        self.filed = least.max(self.filed.start)..g.len();
    }

    /// Records the values in `group` of the rests of `size` counters. `size` never decreases.
    #[inline(always)]
    pub fn mark_rests(&mut self, group: usize, size: usize, values: GroupBits) {
        self.rests.mark(group, size, values);
        if size < L {
            self.mark_small_rests(group, size, values);
        }
    }

    fn mark_small_rests(&mut self, group: usize, size: usize, values: GroupBits) {
        self.small_rests.resize(self.small_rests.len().max(GROUP * (group + 1)), [[0; L]; 2]);
        let mut flipped = [values; GROUP];
        for low in 1..GROUP {
            flipped[low] = flip(flipped[low & (low - 1)], low.trailing_zeros() as usize);
        }
        self.small_rests[GROUP * group..].iter_mut().zip(flipped).for_each(|(rests, cell)| rests[1][size] = cell);
    }

    /// Adds to `found` the values in `group` of the splits of the sizes from `base` whose largest part is filed.
    /// Stops early, and returns true, once `enough` accepts what is found.
    #[inline(always)]
    pub fn search(
        &mut self,
        group: usize,
        base: usize,
        found: &mut Tile<L>,
        enough: impl Fn(&Tile<L>) -> bool,
    ) -> bool {
        if group >= self.order.len() {
            return false;
        }
        let (mut unseen, mut wanted) = (0, 16 * DENSE);
        self.postponed.clear();
        // Dense rests first. The others are read only if those were not enough.
        for index in 0..self.order.len() {
            let rests = self.order[index];
            let part = self.first_part[rests ^ group];
            if self.rests.first[rests] + part >= base + L {
                continue;
            }
            if 16 * self.density(rests, base, part) < wanted {
                wanted -= wanted / 16;
                self.postponed.push(rests);
                continue;
            }
            unseen += self.read(rests, group, base);
            if unseen >= ROUND {
                unseen = 0;
                self.sum.drain(found);
                if enough(found) {
                    return true;
                }
            }
        }
        for index in 0..self.postponed.len() {
            unseen += self.read(self.postponed[index], group, base);
            if unseen >= 2 * ROUND + 4 * index {
                unseen = 0;
                self.sum.drain(found);
                if enough(found) {
                    return true;
                }
            }
        }
        unseen > 0 && {
            self.sum.drain(found);
            enough(found)
        }
    }

    /// How many values a sample of eight sizes has, of the tile that `part` would read.
    #[inline(always)]
    fn density(&mut self, rests: usize, base: usize, part: usize) -> u32 {
        let column = &self.rests.columns[rests];
        if part + column.last < base {
            return 0;
        }
        let tile = column.tile(base, part);
        self.counts.table_bytes += 16;
        let count =
            |at: usize| bytemuck::pod_read_unaligned::<u64>(bytemuck::cast_slice(&tile[at..at + 4])).count_ones();
        count(L / 8) + count(5 * L / 8)
    }

    /// Adds the splits with a rest in the group `rests` and a value in `group`. Returns how many parts that took.
    #[inline(always)]
    fn read(&mut self, rests: usize, group: usize, base: usize) -> usize {
        let (column, parts) = (&self.rests.columns[rests], &self.parts[rests ^ group]);
        let (least, beyond) = (base.saturating_sub(column.last), base + L - self.rests.first[rests]);
        let (sum, mut count) = (&mut *self.sum, 0);
        for part in parts.all[parts.outgrown..].iter().take_while(|part| (part.heap as usize) < beyond) {
            if part.heap as usize >= least {
                sum.add(column.tile(base, part.heap as usize), part.value);
                count += 1;
            }
        }
        self.counts.steps += count as u64;
        self.counts.table_bytes += (count * size_of::<Tile<L>>()) as u64;
        count
    }

    /// Adds to `found` the values in `group` of the splits whose largest part, of value `value`, is the tile's own
    /// size `index`. Their rests are smaller than a tile.
    #[inline(always)]
    pub fn add_fresh(&mut self, group: usize, value: u32, index: usize, found: &mut Tile<L>) {
        if let Some(rests) = self.small_rests.get(value as usize ^ (GROUP * group)) {
            merge(found, tile_at(rests.as_flattened(), L - index));
            self.counts.steps += 1;
        }
    }
}
