//! The splits of a pair of blocks, found a bit at a time: "Splits" in `docs/proofs.md`. No game enters here.

use std::collections::HashMap;

/// The carries that a move within the head of a code can have. Lower ones are far: only a tail has them.
pub(super) const MIN_CARRY: i64 = -3;
pub(super) const MAX_CARRY: i64 = 1;

/// All that the splits depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct SplitFamily {
    /// `o`.
    pub modulus: u64,
    /// Whether the code has a repeating tail.
    pub tail: bool,
}

impl SplitFamily {
    /// The first block of which `block` is a copy.
    pub fn residue(self, block: u64) -> usize {
        block.checked_sub(1).map_or(0, |past| 1 + past % self.modulus) as usize
    }

    /// The carry as a split records it, or `None` if no move has it.
    fn reduce(self, carry: i64) -> Option<i64> {
        let far = MIN_CARRY - 1;
        match carry {
            MIN_CARRY..=MAX_CARRY => Some(carry),
            _ if carry <= far && self.tail => Some(far - (far - carry) % self.modulus as i64),
            _ => None,
        }
    }

    /// How many sorted triples of residues there are. Saturates.
    pub fn triples(self) -> u64 {
        (1..=3).fold(1u64, |all, i| all.saturating_mul(self.modulus + i)) / 6
    }

    /// About how many splits there are, over all residues. Saturates.
    pub fn splits(self) -> u64 {
        self.triples().saturating_mul(6 + if self.tail { self.modulus + 1 } else { 0 })
    }
}

/// What matters about parts from blocks `X, Y, Z` that make up a move from block `H`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Split {
    /// `X + Y + Z − H`, reduced.
    pub carry: i64,
    /// The residues of `X, Y, Z`, sorted.
    pub residues: [usize; 3],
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

/// One for each way of writing a bit as the nim-sum of three, unless its carry is out of range.
type Successors = [Option<u16>; 4];

/// Every split of every residue of `H`, and what each becomes when `H` and `V` gain a bit.
pub(super) struct Splits {
    pub family: SplitFamily,
    of_residue: Vec<Vec<Split>>,
    /// By residue, split, bit of `H` and bit of `V`.
    successors: Vec<Vec<[[Successors; 2]; 2]>>,
}

impl Splits {
    pub fn new(family: SplitFamily) -> Splits {
        let o = family.modulus as usize;
        let carries = (MIN_CARRY - o as i64..=MAX_CARRY).filter(|&carry| family.reduce(carry) == Some(carry));
        let triples = (0..=o).flat_map(|x| (x..=o).flat_map(move |y| (y..=o).map(move |z| [x, y, z])));
        let all: Vec<_> =
            triples.flat_map(|residues| carries.clone().map(move |carry| Split { carry, residues })).collect();
        let fits = |split: &Split, residue: usize| {
            (split.residues.iter().sum::<usize>() as i64 - residue as i64 - split.carry) % o as i64 == 0
        };
        let of_residue: Vec<Vec<_>> =
            (0..=o).map(|residue| all.iter().copied().filter(|split| fits(split, residue)).collect()).collect();
        let index: Vec<HashMap<_, _>> = of_residue.iter().map(|splits| splits.iter().zip(0u16..).collect()).collect();

        let append = |residue: usize, bit: usize| family.residue((2 * residue + bit) as u64);
        let successors = |residue: usize, split: &Split, h: usize, v: usize| {
            let bits = [[0, 0], [0, 1], [1, 0], [1, 1]].map(|[x, y]| [x, y, x ^ y ^ v]);
            bits.map(|bits| {
                let carry = family.reduce(2 * split.carry + bits.iter().sum::<usize>() as i64 - h as i64)?;
                let mut residues = [0, 1, 2].map(|part| append(split.residues[part], bits[part]));
                residues.sort_unstable();
                Some(index[append(residue, h)][&Split { carry, residues }])
            })
        };
        let by_bits = |residue, split| [0, 1].map(|h| [0, 1].map(|v| successors(residue, split, h, v)));
        let successors =
            (0..=o).map(|residue| of_residue[residue].iter().map(|split| by_bits(residue, split)).collect());
        Splits { family, successors: successors.collect(), of_residue }
    }

    pub fn of_residue(&self, residue: usize) -> &[Split] {
        &self.of_residue[residue]
    }

    /// `S(0, 0)`.
    pub fn origin(&self) -> SplitSet {
        let mut set = SplitSet::empty(self.of_residue[0].len());
        let nothing = Split { carry: 0, residues: [0; 3] };
        self.of_residue[0]
            .iter()
            .enumerate()
            .filter(|(_, split)| **split == nothing)
            .for_each(|(at, _)| set.insert(at));
        set
    }

    /// `S(2H + h, 2V + v)` from `set = S(H, V)`, where `H` is `block`.
    pub fn step(&self, block: u64, set: &SplitSet, h: u64, v: u64) -> SplitSet {
        let successors = &self.successors[self.family.residue(block)];
        let mut next = SplitSet::empty(self.of_residue[self.family.residue(2 * block + h)].len());
        set.iter().for_each(|at| {
            successors[at][h as usize][v as usize].into_iter().flatten().for_each(|at| next.insert(at.into()));
        });
        next
    }

    /// Pairs `(V, S(block, V))` by rising `V`, without those whose set contains an earlier one.
    /// Some `V` has no split at all, since `V <= X + Y + Z <= block + MAX_CARRY`.
    pub fn sets_of(&self, block: u64) -> Vec<(u64, SplitSet)> {
        let mut sets = vec![(0, self.origin())];
        for bit in (0..=(block + MAX_CARRY as u64 + 1).ilog2()).rev() {
            let (above, h, mut seen) = (block >> bit >> 1, block >> bit & 1, Subsets::default());
            let longer =
                sets.iter().flat_map(|(high, set)| [0, 1].map(|v| (2 * high + v, self.step(above, set, h, v))));
            sets = longer.filter(|(_, set)| seen.admit(set, &mut 0)).collect();
        }
        sets
    }
}
