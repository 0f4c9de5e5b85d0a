//! The finitely many pairs of blocks that stand for all others: "Types" in `docs/proofs.md`.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

use super::Pulse;
use super::splits::{SplitFamily, SplitSet, Splits, Subsets};
use crate::Result;

/// The steps charged for finding the successors of a split of three parts.
const STEPS_PER_SPLIT: u64 = 1000;

/// The steps charged for a child, and for each split of its parent.
const STEPS_PER_CHILD: u64 = 300;
const STEPS_PER_PARENT_SPLIT: u64 = 40;

/// Bounds the memory of the list, to about 1 GiB.
const MAX_WORDS: usize = 1 << 27;

/// Keeps block numbers far from overflow.
const MAX_BLOCK: u64 = 1 << 60;

/// Stands for a pair `(H, V)` with `V <= H`.
pub(super) struct Type {
    /// `H`.
    pub block: u64,
    /// Whether `V < H`.
    pub below: bool,
    /// `S(H, V)`.
    pub splits: SplitSet,
}

/// Types such that, if the mex rule fails at some `(H, V)`, it fails at one of them with no larger `H`.
pub(super) struct Types {
    pub splits: Splits,
    /// By rising block.
    pub list: Vec<Type>,
    /// The sum over the list of one more than the number of splits.
    pub size: u64,
}

impl Types {
    /// `None` if that takes more than `allowance` steps, or too much memory.
    pub fn list(family: SplitFamily, allowance: u64, pulse: Pulse) -> Result<Option<Types>> {
        let branching = family.branching();
        let mut steps = family.splits().saturating_mul(branching).saturating_mul(STEPS_PER_SPLIT);
        if family.is_too_large() || steps > allowance {
            return Ok(None);
        }
        let splits = Splits::new(family);
        let mut level = HashSet::from([(0, splits.origin())]);
        let mut below = vec![Subsets::default(); family.modulus as usize + 1];
        let mut list = vec![Type { block: 0, below: false, splits: splits.origin() }];
        let mut done = 0;
        while done < list.len() {
            pulse()?;
            // The types of one block are extended together, so that the list stays in order.
            let parent = list[done].block;
            let parents = done..done + list[done..].partition_point(|kind| kind.block == parent);
            done = parents.end;
            for h in [0, 1] {
                let block = 2 * parent + h;
                let mut children = Vec::new();
                for kind in &list[parents.clone()] {
                    for v in (0..2).filter(|&v| kind.below || v <= h) {
                        let set = splits.step(parent, &kind.splits, h, v);
                        children.push(Type { block, below: kind.below || v < h, splits: set });
                        steps += STEPS_PER_CHILD + STEPS_PER_PARENT_SPLIT * branching * kind.splits.len() as u64;
                    }
                }
                children.sort_by_cached_key(|kind| kind.splits.len());
                let residue = family.residue(block);
                list.extend(children.into_iter().filter(|kind| match kind.below {
                    // Below H every value is wanted, so more splits cannot hurt.
                    true => below[residue].admit(&kind.splits, &mut steps),
                    false => level.insert((residue, kind.splits.clone())),
                }));
                // A type takes about 16 words, and its bits are kept twice.
                let words = list.len() * (16 + splits.of_residue(1).len() / 32);
                if steps > allowance || block > MAX_BLOCK || words > MAX_WORDS {
                    return Ok(None);
                }
            }
        }
        let size = list.iter().map(|kind| 1 + kind.splits.len() as u64).sum();
        Ok(Some(Types { splits, list, size }))
    }

    /// The largest block of any type.
    pub fn last_block(&self) -> u64 {
        self.list.last().map_or(0, |kind| kind.block)
    }
}

/// A finished listing, which may have run out of steps.
type Listing = Option<Arc<Types>>;

/// Lists each family's types once. It must always be asked with the same allowance.
#[derive(Default)]
pub(super) struct Catalogue(Mutex<HashMap<SplitFamily, Arc<Mutex<Option<Listing>>>>>);

impl Catalogue {
    pub fn get(&self, family: SplitFamily, allowance: u64, pulse: Pulse) -> Result<Listing> {
        let slot = self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(family).or_default().clone();
        // The listing starts no rayon work, so a thread that holds this lock never waits for another.
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        if slot.is_none() {
            *slot = Some(Types::list(family, allowance, pulse)?.map(Arc::new));
        }
        Ok(slot.clone().flatten())
    }
}
