//! The splits of a pair of blocks, found a bit at a time: "Splits" in `docs/proofs.md`. No game enters here.
//!
//! With `o = 3`, parts from the blocks 0, 2 and 4 make up a move from block 7. Their sum falls short by 1, and block 4 is
//! a copy of block 1. So their split has the carry −1 and the residues 0, 1 and 2.

use std::collections::HashMap;

/// No move has a larger carry.
pub(super) const MAX_CARRY: i64 = 1;

/// Bounds the memory of the splits and their successors.
const MAX_SPLITS: u64 = 1 << 19;

/// All that the splits depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SplitFamily {
    /// `o`, which is odd.
    pub modulus: u64,
    /// `g`, at least 3.
    pub parts: usize,
    /// Whether the code has a repeating tail.
    pub tail: bool,
}

impl SplitFamily {
    /// The first block of which `block` is a copy.
    pub fn residue(self, block: u64) -> usize {
        block.checked_sub(1).map_or(0, |past| 1 + past % self.modulus) as usize
    }

    /// The least carry of a move within the head of a code. Lower ones are *far*: only a tail has them.
    pub fn min_carry(self) -> i64 {
        -(self.parts as i64)
    }

    /// The carry as a split records it, or `None` if no move has it.
    fn reduce(self, carry: i64) -> Option<i64> {
        let far = self.min_carry() - 1;
        if carry > far {
            (carry <= MAX_CARRY).then_some(carry)
        } else {
            self.tail.then(|| far - (far - carry) % self.modulus as i64)
        }
    }

    /// How many sorted lists of a residue for each part there are. Saturates.
    pub fn residue_lists(self) -> u64 {
        let lists = (1..=self.parts as u64).try_fold(1u64, |lists, i| Some(lists.checked_mul(self.modulus + i)? / i));
        lists.unwrap_or(u64::MAX)
    }

    /// About how many splits there are, over all residues. Saturates.
    pub fn splits(self) -> u64 {
        self.residue_lists().saturating_mul(self.parts as u64 + 3 + if self.tail { self.modulus + 1 } else { 0 })
    }

    /// How many times as many successors a split may have as one of three parts, which has eight. Saturates.
    pub fn branching(self) -> u64 {
        // Parts with one residue differ only in how many of them get the bit 1.
        let residues = (self.modulus + 1).min(self.parts as u64);
        let by_residue = (self.parts as u64 / residues + 2).saturating_pow(residues as u32);
        by_residue.min(1 << self.parts) / 8
    }

    /// Whether its splits would take too much memory, whatever the budget.
    pub fn is_too_large(self) -> bool {
        self.splits().saturating_mul(self.branching()) > MAX_SPLITS
    }
}

/// Each sorted list that comes of appending a bit to each of the sorted `numbers`, with how many of those bits are 1.
pub(super) fn with_one_more_bit(numbers: &[u64]) -> impl Iterator<Item = (u64, Vec<u64>)> + use<> {
    // Among equal numbers the ones come last, so each run of them is a place of a counter.
    let next = |last: &Vec<u64>| {
        let raised = last.iter().rposition(|number| number % 2 == 0)?;
        let mut next = last.clone();
        next[raised] += 1;
        next[raised..].iter_mut().filter(|later| **later / 2 != last[raised] / 2).for_each(|later| *later &= !1);
        Some(next)
    };
    let lists = std::iter::successors(Some(numbers.iter().map(|number| 2 * number).collect()), next);
    lists.map(|list| (list.iter().map(|number| number % 2).sum(), list))
}

/// What matters about the blocks of the parts of a move from block `H`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Split {
    /// The sum of the blocks less `H`, reduced.
    pub carry: i64,
    /// The residues of the blocks, sorted.
    pub residues: Vec<u64>,
}

/// Some of the splits of one residue, as bits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SplitSet(Box<[u64]>);

impl SplitSet {
    fn empty(splits: usize) -> SplitSet {
        SplitSet(vec![0; splits.div_ceil(64)].into())
    }

    fn insert(&mut self, index: usize) {
        self.0[index / 64] |= 1 << (index % 64);
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Indices into [`Splits::of_residue`].
    pub fn iter(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            let rests = std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| at * 64 + rest.trailing_zeros() as usize)
        })
    }
}

/// Sets of one residue, laid out for asking whether any of them lies within another set.
#[derive(Clone, Default)]
pub(super) struct Subsets(Vec<u64>);

impl Subsets {
    /// Adds `set` unless it contains an earlier one. Adds the words read to `steps`.
    pub fn admit(&mut self, set: &SplitSet, steps: &mut u64) -> bool {
        let within = |earlier: &[u64]| earlier.iter().zip(&set.0).all(|(earlier, word)| earlier & !word == 0);
        let found = self.0.chunks_exact(set.0.len()).position(within);
        *steps += found.map_or(self.0.len(), |at| at * set.0.len()) as u64;
        if found.is_none() {
            self.0.extend(&set.0);
        }
        found.is_none()
    }
}

/// What the splits of one residue become when `H` and `V` gain a bit.
#[derive(Default)]
struct Successors {
    /// Indices of splits.
    all: Vec<u32>,
    /// Where those of each split, bit of `H` and bit of `V` end.
    ends: Vec<u32>,
}

/// Every split of every residue of `H`, with its successors.
pub(super) struct Splits {
    pub family: SplitFamily,
    of_residue: Vec<Vec<Split>>,
    successors: Vec<Successors>,
}

impl Splits {
    pub fn new(family: SplitFamily) -> Splits {
        let o = family.modulus;
        let mut lists = vec![Vec::new()];
        for _ in 0..family.parts {
            let longer =
                |list: Vec<u64>| (*list.last().unwrap_or(&0)..=o).map(move |last| [&list[..], &[last]].concat());
            lists = lists.into_iter().flat_map(longer).collect();
        }
        let carries = (family.min_carry() - o as i64..=MAX_CARRY).filter(|&carry| family.reduce(carry) == Some(carry));
        let splits_of = |residue: u64| {
            let all = lists.iter().flat_map(|list| carries.clone().map(move |carry| (carry, list)));
            let fitting =
                all.filter(|(carry, list)| (list.iter().sum::<u64>() as i64 - residue as i64 - carry) % o as i64 == 0);
            Vec::from_iter(fitting.map(|(carry, list)| Split { carry, residues: list.clone() }))
        };
        let of_residue = Vec::from_iter((0..=o).map(splits_of));
        let index: Vec<HashMap<_, _>> = of_residue.iter().map(|splits| splits.iter().zip(0u32..).collect()).collect();

        let successors_of = |residue: u64| {
            let mut successors = Successors::default();
            for split in &of_residue[residue as usize] {
                let mut longer = Vec::from_iter(with_one_more_bit(&split.residues));
                for (_, residues) in &mut longer {
                    residues.iter_mut().for_each(|block| *block = family.residue(*block) as u64);
                    residues.sort_unstable();
                }
                for (h, v) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                    for (ones, residues) in longer.iter().filter(|(ones, _)| ones % 2 == v) {
                        let Some(carry) = family.reduce(2 * split.carry + *ones as i64 - h as i64) else { continue };
                        let split = Split { carry, residues: residues.clone() };
                        successors.all.push(index[family.residue(2 * residue + h)][&split]);
                    }
                    successors.ends.push(successors.all.len() as u32);
                }
            }
            successors
        };
        Splits { family, successors: (0..=o).map(successors_of).collect(), of_residue }
    }

    pub fn of_residue(&self, residue: usize) -> &[Split] {
        &self.of_residue[residue]
    }

    /// `S(0, 0)`.
    pub fn origin(&self) -> SplitSet {
        let mut set = SplitSet::empty(self.of_residue[0].len());
        let is_nothing = |split: &Split| split.carry == 0 && split.residues.iter().all(|&residue| residue == 0);
        set.insert(self.of_residue[0].iter().position(is_nothing).expect("no parts at all are a split of block 0"));
        set
    }

    /// `S(2H + h, 2V + v)` from `set = S(H, V)`, where `H` is `block`.
    pub fn step(&self, block: u64, set: &SplitSet, h: u64, v: u64) -> SplitSet {
        let Successors { all, ends } = &self.successors[self.family.residue(block)];
        let mut next = SplitSet::empty(self.of_residue[self.family.residue(2 * block + h)].len());
        set.iter().for_each(|at| {
            let place = 4 * at + (2 * h + v) as usize;
            let start = place.checked_sub(1).map_or(0, |before| ends[before]);
            all[start as usize..ends[place] as usize].iter().for_each(|&at| next.insert(at as usize));
        });
        next
    }

    /// Pairs `(V, S(block, V))` by rising `V`, without those whose set contains an earlier one.
    /// Some `V` has no split at all, since `V` is at most the sum of the blocks, and that at most `block + MAX_CARRY`.
    pub fn sets_of(&self, block: u64) -> Vec<(u64, SplitSet)> {
        let mut sets = vec![(0, self.origin())];
        for bit in (0..=(block + MAX_CARRY as u64 + 1).ilog2()).rev() {
            let (above, h) = (block >> bit >> 1, block >> bit & 1);
            let mut seen = Subsets::default();
            let longer =
                sets.iter().flat_map(|(high, set)| [0, 1].map(|v| (2 * high + v, self.step(above, set, h, v))));
            sets = longer.filter(|(_, set)| seen.admit(set, &mut 0)).collect();
        }
        sets
    }
}
