//! Whether an automaton gives each heap one value: "One value for each heap" in `docs/automaton-theorem.md`.

use std::collections::BTreeMap;

use super::meter::{Interruption, Meter};
use crate::pattern::automaton::{Automaton, StateId};

/// How many rows of a column lead to each state: 1, or 2 for more.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct RowCounts(BTreeMap<StateId, u8>);

impl RowCounts {
    /// That of column 0. Its rows are allowed one bit after another, until that adds nothing.
    pub fn first(automaton: &Automaton, meter: &mut Meter) -> Result<RowCounts, Interruption> {
        let mut profile = RowCounts(BTreeMap::from([(0, 1)]));
        loop {
            let longer = profile.step(automaton, 0, meter)?;
            if longer == profile {
                return Ok(profile);
            }
            profile = longer;
        }
    }

    pub fn of(automaton: &Automaton, column: u128, meter: &mut Meter) -> Result<RowCounts, Interruption> {
        let mut bits = (0..u128::BITS - column.leading_zeros()).rev().map(|bit| (column >> bit & 1) as u32);
        bits.try_fold(RowCounts::first(automaton, meter)?, |profile, bit| profile.step(automaton, bit, meter))
    }

    pub fn step(&self, automaton: &Automaton, heap_bit: u32, meter: &mut Meter) -> Result<RowCounts, Interruption> {
        meter.spend(100 * (1 + self.0.len()))?;
        let mut stepped = BTreeMap::<StateId, u8>::new();
        for (&state, &rows) in &self.0 {
            for next in (0..2).filter_map(|value_bit| automaton.step(state, heap_bit, value_bit)) {
                let count = stepped.entry(next).or_default();
                *count = (*count + rows).min(2);
            }
        }
        Ok(RowCounts(stepped))
    }

    /// The first heap of a block that has no value, or several.
    pub fn first_fault(&self, automaton: &Automaton, meter: &mut Meter) -> Result<Option<usize>, Interruption> {
        meter.spend(automaton.block().heaps as usize)?;
        let mut values = vec![0u8; automaton.block().heaps as usize];
        for (&state, &rows) in &self.0 {
            let points = &automaton.state(state).points;
            meter.spend(points.len())?;
            points.iter().for_each(|point| values[point.0 as usize] = values[point.0 as usize].saturating_add(rows));
        }
        Ok(values.iter().position(|&count| count != 1))
    }

    /// About how much memory it takes.
    pub fn words(&self) -> u64 {
        40 + 4 * self.0.len() as u64
    }
}
