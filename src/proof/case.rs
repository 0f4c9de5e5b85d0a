//! One game and one pattern: picks the theorem, and the cheaper way to check its conditions.
//!
//! Every choice here rests on a cost given by formula. Values already known and tables already built save time, but
//! never change what the budget allows.

use super::blocks::Blocks;
use super::budget::{cost, reach};
use super::dimensions::Dimensions;
use super::evidence::{Evidence, Halt};
use super::splits::SplitFamily;
use super::table::BlockSums;
use super::types::MAX_SPLITS;
use super::verdict::Theorem;
use super::{Proved, Prover, Verdict, exact, no_split};
use crate::engine::{MAX_HEAPS, Watch};
use crate::{Error, Game, Pattern};

/// One step in this many may go on looking for an early break, and as many on listing types.
const SHARE: u64 = 16;

/// The theorems on patterns with a saltus.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Argument {
    CarryTypes,
    NoSplit,
}

impl Argument {
    /// The choice must not depend on the budget, or a row's `proof` would depend on the stage that found it.
    fn best(dimensions: Dimensions, pattern: Pattern) -> Argument {
        // With no odd part the types are few, and Nim keeps the proof that released censuses give it.
        let few_types = pattern.saltus.is_power_of_two() && dimensions.laps(pattern.period).is_power_of_two();
        if dimensions.parts > 1 || few_types { Argument::CarryTypes } else { Argument::NoSplit }
    }
}

pub(super) struct Case<'a> {
    pub prover: &'a Prover,
    pub game: &'a Game,
    pub pattern: Pattern,
    pub evidence: Evidence<'a>,
    pub watch: Watch<'a>,
}

impl Case<'_> {
    /// `table` is the last one that another game used.
    pub fn decide(mut self, table: &mut Option<BlockSums>) -> Result<Verdict, Halt> {
        let Some(dimensions) = Dimensions::of(self.game) else {
            return self.give_up("no theorem covers this game".into());
        };
        if self.pattern.saltus > 0 {
            return self.arithmetic(dimensions, table);
        }
        let last_heap = exact::last_heap(dimensions, self.pattern);
        self.by_values(last_heap, Theorem::ExactPeriod { last_heap })
    }

    /// For a theorem whose one condition is that the pattern holds up to `last_heap`.
    fn by_values(mut self, last_heap: u64, theorem: Theorem) -> Result<Verdict, Halt> {
        if !self.holds_to(last_heap)? {
            return self.give_up(needs("a proof", self.price(last_heap)));
        }
        Ok(self.proved(theorem))
    }

    fn arithmetic(mut self, dimensions: Dimensions, table: &mut Option<BlockSums>) -> Result<Verdict, Halt> {
        let (budget, first_claim, watch) = (self.prover.budget.0, self.evidence.first_claim(), self.watch);
        if !self.holds_to(first_claim)? {
            return self.give_up(needs("reaching the end of the first period", self.price(first_claim)));
        }
        if self.prover.argument.unwrap_or(Argument::best(dimensions, self.pattern)) == Argument::NoSplit {
            assert!(dimensions.parts <= 1, "{} splits heaps", self.game);
            let last_heap = no_split::last_heap(dimensions, self.pattern, &self.evidence.start());
            let last_heap = last_heap.try_into().unwrap_or(u64::MAX);
            return self.by_values(last_heap, Theorem::NoSplit { last_heap });
        }
        let pulse = || if watch(first_claim as usize) { Ok(()) } else { Err(Error::Cancelled) };
        // Most false patterns fail within a few periods.
        self.search((first_claim + self.pattern.period).min(reach(self.game, budget / SHARE)))?;

        let blocks = Blocks::new(dimensions, self.pattern, self.evidence.start());
        let family = SplitFamily { modulus: blocks.modulus, tail: dimensions.tail.is_some() };
        let Some(types) = self.prover.catalogue.get(family, budget / SHARE, &pulse)? else {
            let within = if family.splits() > MAX_SPLITS { "any budget" } else { "the budget" };
            return self
                .give_up(format!("the types of carry modulo {} cannot be listed within {within}", family.modulus));
        };
        let bound = blocks.bound(types.last_block());
        let theorem = Theorem::CarryTypes { types: types.list.len(), height: blocks.height, last_heap: bound };
        let last_heap = blocks.last_heap(types.last_block());
        let by_values = self.price(last_heap);
        let by_table = BlockSums::cost(self.game, dimensions, &blocks, &types);
        let cheaper = |&steps: &u64| steps <= budget && by_values.is_none_or(|by_values| steps < by_values);

        if let Some(steps) = by_table.filter(cheaper).filter(|_| !self.evidence.covers(last_heap)) {
            self.search(reach(self.game, steps / SHARE))?;
            let table = match table.take_if(|table| table.blocks == blocks) {
                Some(same) => table.insert(same),
                None => table.insert(BlockSums::new(blocks, &pulse)?),
            };
            if let Some(found) = table.first_break(self.game, &types, &pulse)? {
                let too_far =
                    |heap| Verdict::Undecided(format!("it fails at heap {heap}, which is too large to report"));
                return Ok(found.map_or_else(too_far, Verdict::Refuted));
            }
        } else if !self.holds_to(last_heap)? {
            return self.give_up(needs("a proof", by_values.into_iter().chain(by_table).min()));
        }
        Ok(self.proved(theorem))
    }

    /// The steps to compute up to `heap`, unless no engine goes so far.
    fn price(&self, heap: u64) -> Option<u64> {
        (heap <= MAX_HEAPS as u64).then(|| cost(self.game, heap)).filter(|&steps| steps < u64::MAX)
    }

    /// Checks the pattern up to `heap`, or answers `false` at once if the budget does not go so far.
    fn holds_to(&mut self, heap: u64) -> Result<bool, Halt> {
        if self.price(heap).is_some_and(|steps| steps <= self.prover.budget.0) {
            self.evidence.extend(self.game, heap, self.watch)?;
        }
        Ok(self.evidence.covers(heap))
    }

    /// Looks for a break up to `heap`, if the pattern claims anything by then.
    fn search(&mut self, heap: u64) -> Result<(), Halt> {
        if self.evidence.first_claim() <= heap {
            self.evidence.extend(self.game, heap, self.watch)?;
        }
        Ok(())
    }

    fn proved(mut self, theorem: Theorem) -> Verdict {
        Verdict::Proved(Proved { pattern: self.pattern, theorem, start: self.evidence.start() })
    }

    fn give_up(&mut self, cause: String) -> Result<Verdict, Halt> {
        self.search(reach(self.game, self.prover.budget.0 / SHARE))?;
        Ok(Verdict::Undecided(match self.evidence.last_tested() {
            Some(heap) => format!("it holds up to heap {heap}, but {cause}"),
            None => cause,
        }))
    }
}

fn needs(task: &str, steps: Option<u64>) -> String {
    match steps {
        Some(steps) => format!("{task} needs a budget of {steps}"),
        None => format!("{task} is beyond any budget"),
    }
}
