//! The splits of a huge heap into many parts that have a given nim-sum, in a game whose pattern has a saltus.
//!
//! The blocks of the parts are chosen first, a bit of each at a time from the highest, so that they have the right
//! nim-sum and the right sum. Only the residues of the blocks and their distance from that sum decide whether the choice
//! can be completed, so no choice is made in vain twice. The table of [`BlockSums`] then gives the heaps in those blocks.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use super::blocks::Blocks;
use super::splits::{SplitFamily, with_one_more_bit};
use super::table::BlockSums;
use super::theorem::PatternTheorem;
use super::{Budget, Proved};
use crate::Game;

/// Told the parts of a split, smallest first, perhaps more than once.
type OnSplit<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// Finds splits in a time that grows only with the number of the heap's bits.
pub struct Partitions {
    table: BlockSums,
    family: SplitFamily,
}

/// The search for the splits whose blocks have one sum.
struct Search<'a> {
    partitions: &'a Partitions,
    total: u64,
    block_sum: u64,
    /// The nim-sum of the blocks, and that of the low parts.
    high: u64,
    low: usize,
    /// Whether a choice can be completed, by the bits that are left, its shortfall and its residues.
    can_complete: HashMap<(u32, u64, Vec<u64>), bool>,
}

impl Partitions {
    /// `None` unless the carry-type theorem covers the pattern, and the default budget pays for its table.
    pub fn new(game: &Game, proved: &Proved) -> Option<Partitions> {
        let dimensions = PatternTheorem::CarryTypes.covers(game, proved.pattern).ok()?;
        let blocks = Blocks::new(dimensions, proved.pattern, proved.start.clone());
        let family = blocks.family;
        BlockSums::cost_to_build(&blocks, 0).filter(|&steps| steps <= Budget::default().0)?;
        Some(Partitions { table: BlockSums::new(blocks, &|| Ok(())).ok()?, family })
    }

    /// Finds each list of `count` non-empty heaps that add up to `total` and whose values have the nim-sum `target`.
    pub fn each(&self, total: u64, count: usize, target: u64, found: OnSplit) -> ControlFlow<()> {
        let blocks = &self.table.blocks;
        let height = blocks.height as u64;
        let stride = blocks.stride() as u64;
        let modulus = self.family.modulus;
        let (high, low) = (target / height, (target % height) as usize);
        // Each part is a heap of the first blocks and some strides, and each stride adds the modulus to its block.
        let fewest_strides = total.saturating_sub(count as u64 * blocks.last_heap(modulus)) / stride;
        for block_sum in (fewest_strides * modulus).max(high)..=(total / stride + count as u64) * modulus {
            let mut search = Search { partitions: self, total, block_sum, high, low, can_complete: HashMap::new() };
            search.choose_blocks(u64::BITS - block_sum.leading_zeros(), &vec![0; count], found)?;
        }
        Continue(())
    }

    fn residues(&self, blocks: &[u64]) -> Vec<u64> {
        let mut residues = Vec::from_iter(blocks.iter().map(|&block| self.family.residue(block) as u64));
        residues.sort_unstable();
        residues
    }

    /// Chooses a heap in each of `blocks`, from the last. Their originals add up to `total`, and their low parts to `low`.
    fn choose_heaps(
        &self,
        blocks: &[u64],
        total: i64,
        low: usize,
        chosen: &mut Vec<u64>,
        found: OnSplit,
    ) -> ControlFlow<()> {
        let Some((&block, others)) = blocks.split_last() else {
            let mut split = chosen.clone();
            split.sort_unstable();
            return found(&split);
        };
        let residue = self.family.residue(block);
        let strides = (block - residue as u64) / self.family.modulus * self.table.blocks.stride() as u64;
        let sums = self.table.sums(&self.residues(others));
        for member in
            self.table.members(residue).iter().filter(|member| sums.contains(total - member.heap, low ^ member.low))
        {
            let heap = member.heap as u64 + strides;
            // The parts in one block come largest first, so that each split comes once.
            let is_in_order = |&before: &u64| heap <= before || self.table.blocks.block_of(before) != block;
            if chosen.last().is_none_or(is_in_order) {
                chosen.push(heap);
                self.choose_heaps(others, total - member.heap, low ^ member.low, chosen, found)?;
                chosen.pop();
            }
        }
        Continue(())
    }
}

impl Search<'_> {
    /// Goes on from `blocks`, which are in rising order and still lack their lowest `bits`.
    fn choose_blocks(&mut self, bits: u32, blocks: &[u64], found: OnSplit) -> ControlFlow<()> {
        let residues = self.partitions.residues(blocks);
        let Some(shortfall) = (self.block_sum >> bits).checked_sub(blocks.iter().sum()) else { return Continue(()) };
        if !self.can_complete(bits, shortfall, residues.clone()) {
            return Continue(());
        }
        let Some(bit) = bits.checked_sub(1) else {
            return self.partitions.choose_heaps(blocks, self.originals(&residues), self.low, &mut Vec::new(), found);
        };
        let wanted = self.high >> bit & 1;
        let mut longer = with_one_more_bit(blocks).filter(|(ones, _)| ones % 2 == wanted);
        longer.try_for_each(|(_, longer)| self.choose_blocks(bit, &longer, found))
    }

    /// Whether blocks with these `residues`, whose sum is `shortfall` too small, can get their lowest `bits`.
    fn can_complete(&mut self, bits: u32, shortfall: u64, residues: Vec<u64>) -> bool {
        let Some(bit) = bits.checked_sub(1) else {
            return shortfall == 0
                && self.partitions.table.sums(&residues).contains(self.originals(&residues), self.low);
        };
        // The lower bits of all the blocks together carry less than one for each.
        if shortfall >= residues.len() as u64 {
            return false;
        }
        let key = (bits, shortfall, residues);
        if let Some(&known) = self.can_complete.get(&key) {
            return known;
        }
        let owed = 2 * shortfall + (self.block_sum >> bit & 1);
        let wanted = self.high >> bit & 1;
        let can = with_one_more_bit(&key.2)
            .filter(|&(ones, _)| ones % 2 == wanted && ones <= owed)
            .any(|(ones, longer)| self.can_complete(bit, owed - ones, self.partitions.residues(&longer)));
        self.can_complete.insert(key, can);
        can
    }

    /// What the originals of the parts must add up to, if their blocks have these `residues`.
    fn originals(&self, residues: &[u64]) -> i64 {
        let strides = (self.block_sum - residues.iter().sum::<u64>()) / self.partitions.family.modulus;
        self.total as i64 - strides as i64 * self.partitions.table.blocks.stride() as i64
    }
}
