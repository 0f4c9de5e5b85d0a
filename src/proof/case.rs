//! One game and one pattern: picks the theorem, and the cheaper way to check its conditions.
//!
//! Every choice here rests on a cost given by formula. Values already known and tables already built save time, but
//! never change what the budget allows.

use super::blocks::Blocks;
use super::budget::{cost, reach};
use super::chained::LatePattern;
use super::evidence::{Evidence, Halt};
use super::table::BlockSums;
use super::theorem::{Dimensions, PatternTheorem};
use super::verdict::Theorem;
use super::{Budget, Proved, Prover, Verdict, exact, no_split};
use crate::engine::{MAX_HEAPS, Together, Watch};
use crate::game::Rules;
use crate::{Error, Game, Pattern};

/// One step in this many may go on looking for an early break, and as many on listing types.
const SHARE: u64 = 16;

pub(super) struct Case<'a, 'c> {
    pub prover: &'a Prover,
    pub game: &'a Game,
    pub pattern: Pattern,
    pub evidence: Evidence<'a>,
    /// The games that are being decided with this one.
    pub class: &'a mut Together<'c>,
    pub watch: Watch<'a>,
}

impl Case<'_, '_> {
    /// `table` is the last one that another game used.
    pub fn decide(mut self, table: &mut Option<BlockSums>) -> Result<Verdict, Halt> {
        let theorem = self.prover.theorem.unwrap_or_else(|| PatternTheorem::best(self.game, self.pattern));
        let dimensions = match theorem.covers(self.game, self.pattern) {
            Ok(dimensions) => dimensions,
            Err(need) => {
                let cause = format!("no theorem covers this game, since the {} theorem needs {need}", theorem.name());
                return self.give_up(cause, self.prover.budget);
            }
        };
        // The theorems on a saltus work from the values of the first period.
        let first_claim = self.evidence.first_claim();
        if theorem != PatternTheorem::ExactPeriod && !self.holds_to(first_claim)? {
            return self.fall_short("reaching the end of the first period", self.price(first_claim));
        }
        match theorem {
            PatternTheorem::ExactPeriod => {
                let last_heap = exact::last_heap(dimensions, self.pattern);
                self.by_values(last_heap, Theorem::ExactPeriod { last_heap })
            }
            PatternTheorem::NoSplit => {
                let last_heap = no_split::last_heap(dimensions, self.pattern, &self.evidence.start());
                let last_heap = last_heap.try_into().unwrap_or(u64::MAX);
                self.by_values(last_heap, Theorem::NoSplit { last_heap })
            }
            PatternTheorem::CarryTypes => self.by_types(dimensions, table),
        }
    }

    /// For a theorem whose one condition is that the pattern holds up to `last_heap`.
    fn by_values(mut self, last_heap: u64, theorem: Theorem) -> Result<Verdict, Halt> {
        if !self.holds_to(last_heap)? {
            return self.fall_short("a proof", self.price(last_heap));
        }
        Ok(self.proved(theorem))
    }

    fn by_types(mut self, dimensions: Dimensions, table: &mut Option<BlockSums>) -> Result<Verdict, Halt> {
        let budget = self.prover.budget.0;
        let first_claim = self.evidence.first_claim();
        let watch = self.watch;
        let pulse = || if watch(first_claim as usize) { Ok(()) } else { Err(Error::Cancelled) };
        // Most false patterns fail within a few periods.
        let early = first_claim + self.pattern.period;
        let is_paid = self.price(early).is_some_and(|steps| steps <= budget / SHARE);
        self.search(if is_paid { early } else { reach(self.game, budget / SHARE) })?;

        let blocks = Blocks::new(dimensions, self.pattern, self.evidence.start());
        let Some(types) = self.prover.catalogue.get(blocks.family, budget / SHARE, &pulse)? else {
            let (within, search) = match blocks.family.is_too_large() {
                true => ("any budget", self.in_vain()),
                false => ("the budget", self.prover.budget),
            };
            let types = match blocks.family.modulus {
                1 if dimensions.parts > 3 => format!("for {} parts", dimensions.parts),
                modulus => format!("modulo {modulus}"),
            };
            return self.give_up(format!("the types of carry {types} cannot be listed within {within}"), search);
        };
        let bound = blocks.bound(types.last_block());
        let theorem = Theorem::CarryTypes { types: types.list.len(), height: blocks.height, last_heap: bound };
        let last_heap = blocks.last_heap(types.last_block());
        let by_values = self.price(last_heap);
        let by_table = BlockSums::cost(self.game, dimensions, &blocks, &types);
        let is_dear = by_values.into_iter().chain(by_table).all(|steps| steps > Budget::default().0);
        if is_dear
            && self.prover.theorem.is_none()
            && let Some(late) = LatePattern::new(self.game, self.pattern, self.evidence.start())
            && self.holds_to(late.last_heap)?
            && let Some(proof) = late.prove()
        {
            return Ok(self.proved(proof));
        }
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
            return self.fall_short("a proof", by_values.into_iter().chain(by_table).min());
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
            self.evidence.extend(self.game, heap, self.class, self.watch)?;
        }
        Ok(self.evidence.covers(heap))
    }

    /// Looks for a break up to `heap`, if the pattern claims anything by then.
    fn search(&mut self, heap: u64) -> Result<(), Halt> {
        if self.evidence.first_claim() <= heap {
            self.evidence.extend(self.game, heap, self.class, self.watch)?;
        }
        Ok(())
    }

    fn proved(mut self, theorem: Theorem) -> Verdict {
        Verdict::Proved(Proved { pattern: self.pattern, theorem, start: self.evidence.start() })
    }

    /// The budget for a pattern that no budget would prove. A large one was meant for the proof, and not for a long
    /// search that can only refute.
    fn in_vain(&self) -> Budget {
        Budget(self.prover.budget.0.min(Budget::default().0))
    }

    /// Gives up on a `task` that takes these `steps`, which the budget lacks.
    fn fall_short(&mut self, task: &str, steps: Option<u64>) -> Result<Verdict, Halt> {
        match steps {
            Some(steps) => self.give_up(format!("{task} needs a budget of {steps}"), self.prover.budget),
            None => self.give_up(format!("{task} is beyond any budget"), self.in_vain()),
        }
    }

    /// The pattern stays undecided for this `cause`, unless a share of `budget` finds a break.
    fn give_up(&mut self, cause: String, budget: Budget) -> Result<Verdict, Halt> {
        self.search(reach(self.game, budget.0 / SHARE))?;
        let is_bounded = matches!(Rules::of(self.game), Rules::Subtraction(set) if set.largest().is_some());
        let cause = match is_bounded && self.pattern.saltus > 0 {
            true => "it must fail in the end, since no value exceeds the number of moves".into(),
            false => cause,
        };
        Ok(Verdict::Undecided(match self.evidence.last_tested() {
            Some(heap) => format!("it holds up to heap {heap}, but {cause}"),
            None => cause,
        }))
    }
}
