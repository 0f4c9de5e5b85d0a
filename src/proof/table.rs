//! Checks the mex rule type by type, which settles a pattern without computing the game: condition 2 of the carry-type
//! theorem in `docs/proofs.md`.

use std::collections::HashMap;

use super::blocks::{Blocks, Member};
use super::grid::Grid;
use super::splits::{Split, SplitSet};
use super::theorem::Dimensions;
use super::types::Types;
use super::{Break, Pulse};
use crate::game::{MAX_PARTS, Rules};
use crate::{Game, Result};

/// The most words of grids, 1 GiB. Past that, computing values is the only way.
const MAX_WORDS: u64 = 1 << 27;

/// A grid of the table is on average about so many times as long as a block, if there are three parts.
const SPANS_PER_GRID: u64 = 6;

/// The passes over a grid that nim-add the low bits of a block's members.
const NIM_ADD_PASSES: u64 = 500;

/// What a pass costs besides its words.
const STEPS_PER_PASS: u64 = 16;

/// The sums of parts from the first blocks. They depend on the claimed sequence alone, so games can share them.
pub(super) struct BlockSums {
    pub blocks: Blocks,
    members: Vec<Vec<Member>>,
    /// For each sorted list of residues, up to one for each part, every sum of one member of each.
    sums: HashMap<Vec<u64>, Grid>,
}

impl BlockSums {
    /// The steps charged for building a table and checking `game`, or `None` if it would not fit in memory.
    pub fn cost(game: &Game, dimensions: Dimensions, blocks: &Blocks, types: &Types) -> Option<u64> {
        let family = blocks.family;
        let building = BlockSums::cost_to_build(blocks, types.splits.of_residue(1).len() as u64)?;
        // In a tail, every take counts that brings some sum of parts into the block.
        let spans = family.parts as u64 + 1;
        let takes = if family.tail { spans * blocks.span() } else { Rules::of(game).most_taken(u64::MAX) + 1 };
        let passes = family.splits().saturating_mul(takes * dimensions.parts.max(1)).saturating_add(types.size);
        Some(building.saturating_add(passes.saturating_mul(grid_words(blocks)? + STEPS_PER_PASS)) / 2)
    }

    /// The words that building a table passes over, or `None` if it and `spare` grids would not fit in memory.
    pub fn cost_to_build(blocks: &Blocks, spare: u64) -> Option<u64> {
        // With more parts there are more shorter lists, and longer grids.
        let scale = blocks.family.parts.pow(2).div_ceil(MAX_PARTS.pow(2)) as u64;
        let lists = blocks.family.residue_lists().checked_mul(scale)?;
        let grid = grid_words(blocks)?;
        grid.checked_mul(lists.checked_mul(SPANS_PER_GRID)? + spare).filter(|&words| words <= MAX_WORDS)?;
        Some((lists * (2 * blocks.span() + NIM_ADD_PASSES)).saturating_mul(grid + STEPS_PER_PASS))
    }

    pub fn new(blocks: Blocks, pulse: Pulse) -> Result<BlockSums> {
        let members = blocks.members();
        let mut sums = HashMap::new();
        let mut pending = vec![(Vec::new(), Grid::nothing(blocks.height as usize))];
        while let Some((residues, grid)) = pending.pop() {
            if residues.len() < blocks.family.parts {
                for (residue, members) in (0..).zip(&members).skip(residues.last().map_or(0, |&last| last as usize)) {
                    pending.push(([&residues[..], &[residue]].concat(), grid.plus(members, pulse)?));
                }
            }
            sums.insert(residues, grid);
        }
        Ok(BlockSums { blocks, members, sums })
    }

    /// The heaps of block `residue`.
    pub fn members(&self, residue: usize) -> &[Member] {
        &self.members[residue]
    }

    /// Every sum of one member of each of these sorted `residues`.
    pub fn sums(&self, residues: &[u64]) -> &Grid {
        &self.sums[residues]
    }

    /// The first heap at which the claimed sequence breaks the mex rule of `game`; just the heap, as an error, if
    /// the break does not fit 64 bits.
    pub fn first_break(&self, game: &Game, types: &Types, pulse: Pulse) -> Result<Option<Result<Break, i128>>> {
        let family = types.splits.family;
        let mut first: Option<(i128, u64, Member)> = None;
        for (residue, members) in self.members.iter().enumerate() {
            let mut options = self.options(game, types, residue, pulse)?;
            for kind in types.list.iter().filter(|kind| family.residue(kind.block) == residue) {
                pulse()?;
                let found = options.through(&kind.splits);
                let wanted = |member: &Member| (!kind.below).then_some(member.low);
                if let Some(&member) = members.iter().find(|member| found.mex(member.heap) != wanted(member)) {
                    let copies = (kind.block - residue as u64) / family.modulus;
                    let heap = i128::from(member.heap) + i128::from(copies) * self.blocks.stride();
                    if first.is_none_or(|(earliest, ..)| heap < earliest) {
                        first = Some((heap, kind.block, member));
                    }
                }
            }
        }
        let Some((heap, block, member)) = first else { return Ok(None) };

        // All smaller heaps have their claimed values, so the mex of the claimed options is the true value.
        let mut options = self.options(game, types, family.residue(block), pulse)?;
        let value = |high: u64, low: usize| i128::from(high) * self.blocks.height + low as i128;
        let mut sets = types.splits.sets_of(block).into_iter();
        let actual = sets.find_map(|(high, set)| Some(value(high, options.through(&set).mex(member.heap)?)));
        let actual = actual.expect("the last set is empty");
        match [heap, actual, value(block, member.low)].map(u64::try_from) {
            [Ok(heap), Ok(actual), Ok(predicted)] => Ok(Some(Ok(Break { heap, actual, predicted }))),
            _ => Ok(Some(Err(heap))),
        }
    }

    /// The options of the heaps of block `residue`, split by split.
    pub fn options(&self, game: &Game, types: &Types, residue: usize, pulse: Pulse) -> Result<BlockOptions> {
        let union = Grid::empty(Grid::extent(&self.members[residue]), self.blocks.height as usize);
        let by_split = types.splits.of_residue(residue).iter().map(|split| {
            pulse()?;
            Ok(self.options_by(game, residue, split, union.clone()))
        });
        Ok(BlockOptions { by_split: by_split.collect::<Result<_>>()?, union })
    }

    /// Fills `grid` with `O(n, split)` for each heap `n` of block `residue`.
    fn options_by(&self, game: &Game, residue: usize, split: &Split, mut grid: Grid) -> Grid {
        let rules = Rules::of(game);
        let excess = split.carry + residue as i64 - split.residues.iter().sum::<u64>() as i64;
        let shift = excess / self.blocks.family.modulus as i64 * self.blocks.stride() as i64;
        // A missing part counts as one of residue 0, and those come first.
        for missing in 0..=split.residues.partition_point(|&residue| residue == 0) {
            let parts = &split.residues[missing..];
            let sums = self.sums(parts);
            let least = (grid.heaps.start - shift - sums.heaps.end).max(0);
            let Ok(most) = u64::try_from(grid.heaps.end - shift - sums.heaps.start) else { continue };
            for take in least as u64..=rules.most_taken(most) {
                if rules.allows(take, parts.len()) {
                    grid.absorb(sums, shift + take as i64);
                }
            }
        }
        grid
    }
}

/// The words of a grid that is as long as a block.
fn grid_words(blocks: &Blocks) -> Option<u64> {
    blocks.span().checked_mul(u64::try_from(blocks.height).ok()?.div_ceil(64))
}

/// The low parts of the options of one block's heaps.
pub(super) struct BlockOptions {
    by_split: Vec<Grid>,
    union: Grid,
}

impl BlockOptions {
    /// Those that come through any of `splits`.
    pub fn through(&mut self, splits: &SplitSet) -> &Grid {
        self.union.clear();
        splits.iter().for_each(|split| self.union.absorb(&self.by_split[split], 0));
        &self.union
    }
}
