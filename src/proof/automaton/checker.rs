//! The checker: the only maker of a [`ProvedAutomaton`]. It trusts no computed value.

use std::sync::Arc;

use super::column::{Column, SmallParts};
use super::formula::Formula;
use super::meter::{Interruption, Meter};
use super::options::ColumnOptions;
use super::period::least_pattern;
use super::profile::RowCounts;
use super::search::{ColumnSearch, Discovery};
use super::{Automatic, Decision, Mistake, ProvedAutomaton};
use crate::engine;
use crate::game::Rules;
use crate::pattern::automaton::{Automaton, BlockSize};
use crate::proof::budget::cost;
use crate::proof::verdict::Theorem;
use crate::{Budget, Game, Proved, Result, Values};

/// Decides whether `automaton` gives the values of `game`, and if so whether they have a pattern.
///
/// `None` if the theorem does not apply: the code has no last digit, or a move takes more than a block.
/// Fails with [`crate::Error::Cancelled`] once `goes_on` says no.
pub fn decide(
    game: &Game,
    automaton: &Automaton,
    budget: Budget,
    goes_on: &dyn Fn() -> bool,
) -> Result<Option<Decision>> {
    if !covers(game, automaton.block()) {
        return Ok(None);
    }
    let meter = &mut Meter::new(budget.0, goes_on);
    let mut run = || {
        let mut checker = Checker::new(game, automaton.block())?;
        match checker.check(automaton, meter)? {
            Ok(proof) => conclude(proof, meter),
            Err(column) => checker.mistake(automaton, column, meter).map(Decision::Refuted),
        }
    };
    run().or_else(|halt| Ok(Decision::Undecided(halt.cause()?.into()))).map(Some)
}

/// Whether the automaton theorem applies.
pub(super) fn covers(game: &Game, block: BlockSize) -> bool {
    let rules = Rules::of(game);
    rules.is_finite() && rules.most_taken(u64::MAX) <= block.heaps.into()
}

/// Checks the automata of one game and one size of block.
pub(super) struct Checker<'a> {
    game: &'a Game,
    options: ColumnOptions,
    small_parts: Option<SmallParts>,
}

impl<'a> Checker<'a> {
    pub fn new(game: &'a Game, block: BlockSize) -> Result<Self, Interruption> {
        assert!(covers(game, block), "the theorem does not apply");
        Ok(Checker { game, options: ColumnOptions::new(Rules::of(game), block)?, small_parts: None })
    }

    /// A proof, or the first column in which the automaton is wrong.
    pub fn check(
        &mut self,
        automaton: &Automaton,
        meter: &mut Meter,
    ) -> Result<Result<ProvedAutomaton, u128>, Interruption> {
        assert_eq!(automaton.block(), self.options.terms.block);
        Ok(match ColumnSearch::run(automaton, &mut self.options, meter)? {
            Discovery::Fails { column } => Err(column),
            Discovery::Holds { types, last_column } => Ok(ProvedAutomaton {
                automaton: Arc::new(automaton.clone()),
                types,
                last_heap: (last_column + 1) * u128::from(automaton.block().heaps) - 1,
            }),
        })
    }

    /// The true values of a column other than 0, from an automaton that is right before it.
    pub fn column(
        &mut self,
        automaton: &Automaton,
        column: u128,
        meter: &mut Meter,
    ) -> Result<Vec<u128>, Interruption> {
        let block = automaton.block();
        let small_parts = match &mut self.small_parts {
            Some(small_parts) => small_parts,
            none => {
                let first = automaton.values(0).take(block.heaps as usize).map(|value| value?.try_into().ok());
                let first = first.collect::<Option<Vec<u32>>>().ok_or(Interruption::TooLarge)?;
                none.insert(SmallParts::new(&first, block, &self.options, meter)?)
            }
        };
        Column::compute(automaton, column, small_parts, &mut self.options, meter)
    }

    /// Looks for the heap in the first `column` that is wrong.
    pub fn mistake(&mut self, automaton: &Automaton, column: u128, meter: &mut Meter) -> Result<Mistake, Interruption> {
        let truth =
            if column == 0 { self.first_column(automaton, meter) } else { self.column(automaton, column, meter) };
        match truth {
            Err(Interruption::Cancelled) => Err(Interruption::Cancelled),
            truth => first_mistake(automaton, column, &truth.unwrap_or_default()),
        }
    }

    /// The true values of column 0, as far as a heap that the automaton has wrong.
    fn first_column(&self, automaton: &Automaton, meter: &mut Meter) -> Result<Vec<u128>, Interruption> {
        let mut values = Values::default();
        let heaps = automaton.block().heaps as usize;
        let agree =
            |values: &Values| values.iter().zip(automaton.values(0)).all(|(ours, its)| its == Some(ours.into()));
        while values.len() < heaps && agree(&values) {
            let last = (2 * values.len()).min(heaps - 1);
            meter.spend(cost(self.game, last as u64).try_into().unwrap_or(usize::MAX))?;
            engine::extend(self.game, &mut values, last, &|_| true).map_err(|_| Interruption::TooLarge)?;
        }
        Ok(values.iter().map(u128::from).collect())
    }
}

/// Compares the first wrong `column` of an automaton with as much of its `truth` as is known.
pub(super) fn first_mistake(automaton: &Automaton, column: u128, truth: &[u128]) -> Result<Mistake, Interruption> {
    let width = u128::from(automaton.block().heaps);
    let start = column * width;
    // `values` overlooks a second value that no game could have. The search has paid for this profile already.
    let unmetered = &mut Meter::new(u64::MAX, &|| true);
    let fault = RowCounts::of(automaton, column, unmetered)?.first_fault(automaton, unmetered)?;
    let mut claims = truth.iter().zip(automaton.values(start)).enumerate();
    Ok(match claims.find(|&(heap, (&actual, claimed))| claimed != Some(actual) || fault == Some(heap)) {
        Some((heap, (&actual, _))) => Mistake::At { heap: start + heap as u128, actual },
        None => Mistake::Within(start..=start + width - 1),
    })
}

/// Decides whether a proved automaton is a period.
pub(super) fn conclude(proof: ProvedAutomaton, meter: &mut Meter) -> Result<Decision, Interruption> {
    let Some(pattern) = least_pattern(&proof.automaton, meter)? else {
        let formula = Formula::of(&proof.automaton).map(Arc::new);
        return Ok(Decision::Automatic(Automatic { proof, formula, twisted: None }));
    };
    let start = proof.automaton.values(0).take((pattern.preperiod + pattern.period) as usize);
    let start: Values =
        start.map(|value| u32::try_from(value?).ok()).collect::<Option<_>>().ok_or(Interruption::TooLarge)?;
    Ok(Decision::Periodic(Proved { pattern, theorem: Theorem::Automaton(proof), start: Arc::new(start) }))
}
