//! Splits, and how one more bit changes them: "Splits" in `docs/automaton-theorem.md`.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::meter::{Interruption, Meter};
use crate::pattern::automaton::StateId;

/// The largest carry that a move can have.
const MAX_CARRY: u32 = 3;

/// Bounds the memory of the splits, to about 256 MiB.
const MAX_SPLITS: usize = 1 << 20;

/// The states of three blocks that hold the parts of a move, and the heap's column less theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct StateSplit {
    pub carry: u32,
    /// In rising order.
    pub parts: [StateId; 3],
}

pub(super) type SplitId = u32;

/// Numbers the splits as they are met.
pub(super) struct StateSplits {
    next: Vec<[Option<StateId>; 4]>,
    list: IndexSet<StateSplit, FxBuildHasher>,
    /// For each split, what it becomes on the input `2 × heap bit + option bit`.
    successors: Vec<Option<Box<[Vec<SplitId>; 4]>>>,
    marks: Vec<bool>,
}

impl StateSplits {
    /// The split before any bit is read.
    pub const FIRST: SplitId = 0;

    pub fn new(next: Vec<[Option<StateId>; 4]>, start: StateId) -> StateSplits {
        let list = IndexSet::from_iter([StateSplit { carry: 0, parts: [start; 3] }]);
        StateSplits { next, list, successors: vec![None], marks: vec![false] }
    }

    pub fn get(&self, id: SplitId) -> StateSplit {
        self.list[id as usize]
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// What a set of splits becomes on one more bit of the heap's column and of the option's row. Not sorted.
    pub fn step(
        &mut self,
        set: &[SplitId],
        heap_bit: u32,
        option_bit: u32,
        meter: &mut Meter,
    ) -> Result<Vec<SplitId>, Interruption> {
        let mut stepped = Vec::new();
        let mut steps = 100;
        for &id in set {
            if self.successors[id as usize].is_none() {
                self.successors[id as usize] = Some(self.follow(self.get(id))?);
                steps += 1000;
            }
            let successors =
                self.successors[id as usize].iter().flat_map(|all| &all[(2 * heap_bit + option_bit) as usize]);
            for &next in successors {
                if !std::mem::replace(&mut self.marks[next as usize], true) {
                    stepped.push(next);
                }
                steps += 6;
            }
            steps += 12;
        }
        stepped.iter().for_each(|&id| self.marks[id as usize] = false);
        meter.spend(steps)?;
        Ok(stepped)
    }

    fn follow(&mut self, split: StateSplit) -> Result<Box<[Vec<SplitId>; 4]>, Interruption> {
        let mut successors: [Vec<SplitId>; 4] = Default::default();
        for (input, next) in successors_of(&self.next, split) {
            let id = self.list.insert_full(next).0 as SplitId;
            let known = &mut successors[input];
            if !known.contains(&id) {
                known.push(id);
            }
        }
        self.successors.resize(self.list.len(), None);
        self.marks.resize(self.list.len(), false);
        if self.list.len() > MAX_SPLITS { Err(Interruption::Crowded) } else { Ok(Box::new(successors)) }
    }
}

/// Every way to read one more bit, as the input `2 × heap bit + option bit` and the split that comes of it.
fn successors_of(next: &[[Option<StateId>; 4]], StateSplit { carry, parts }: StateSplit) -> Vec<(usize, StateSplit)> {
    let moves = |part: usize| (0u32..).zip(next[parts[part] as usize]).filter_map(|(input, to)| Some((input, to?)));
    let mut all = Vec::new();
    for (i, a) in moves(0) {
        for (j, b) in moves(1) {
            for ((k, c), heap_bit) in moves(2).flat_map(|third| [(third, 0), (third, 1)]) {
                let carry = (2 * carry + heap_bit).checked_sub(i / 2 + j / 2 + k / 2);
                if let Some(carry) = carry.filter(|&carry| carry <= MAX_CARRY) {
                    let mut parts = [a, b, c];
                    parts.sort_unstable();
                    all.push(((2 * heap_bit + (i ^ j ^ k) % 2) as usize, StateSplit { carry, parts }));
                }
            }
        }
    }
    all
}
