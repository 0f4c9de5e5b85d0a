//! Checks the three conditions of the automaton theorem in `docs/automaton-theorem.md`, column by column.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::meter::{Interruption, MAX_WORDS, Meter};
use super::options::{ColumnOptions, Needs, SplitTerms};
use super::profile::RowCounts;
use super::splits::{SplitId, StateSplits};
use crate::pattern::automaton::{Automaton, StateId};

/// Keeps heaps and values within 128 bits.
const MAX_COLUMN: u128 = 1 << 80;

/// What the search finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Discovery {
    /// Every heap has one value, and obeys the mex rule.
    Holds { types: usize, last_column: u128 },
    /// The automaton is right before this column, and wrong in it.
    Fails { column: u128 },
}

/// The heap's state, and whether the option's row is below the heap's.
type Kind = (StateId, bool);

/// What is to be looked at in one column.
#[derive(Default)]
struct Waiting {
    profile: Option<RowCounts>,
    /// The heap's state, and a split whose options lie in the heap's own row.
    pairs: Vec<(StateId, SplitId)>,
    types: Vec<(Kind, Vec<SplitId>)>,
}

pub(super) struct ColumnSearch<'a, 'm> {
    automaton: &'a Automaton,
    options: &'a mut ColumnOptions,
    meter: &'a mut Meter<'m>,
    splits: StateSplits,
    terms: SplitTerms,
    waiting: BTreeMap<u128, Waiting>,
    profiles: FxHashSet<RowCounts>,
    pairs: FxHashSet<(StateId, SplitId)>,
    types: FxHashMap<Kind, Vec<Vec<SplitId>>>,
    marks: Vec<bool>,
    /// Bounds the memory of all that was ever listed or waiting.
    words: u64,
    last_column: u128,
}

impl<'a, 'm> ColumnSearch<'a, 'm> {
    /// The blocks must have at least as many heaps as any move takes.
    pub fn run(
        automaton: &'a Automaton,
        options: &'a mut ColumnOptions,
        meter: &'a mut Meter<'m>,
    ) -> Result<Discovery, Interruption> {
        let contents = options.terms.pieces.cut(automaton, meter)?;
        let mut search = ColumnSearch {
            automaton,
            options,
            meter,
            splits: StateSplits::new(automaton.states().iter().map(|state| state.next).collect(), 0),
            terms: SplitTerms::new(contents, 0),
            waiting: BTreeMap::new(),
            profiles: FxHashSet::default(),
            pairs: FxHashSet::default(),
            types: FxHashMap::default(),
            marks: Vec::new(),
            words: 0,
            last_column: 0,
        };
        let first = Waiting {
            profile: Some(RowCounts::first(automaton, search.meter)?),
            pairs: vec![(0, StateSplits::FIRST)],
            types: vec![((0, false), search.first_splits()?)],
        };
        search.waiting.insert(0, first);
        // Column 0 is its own child, so it comes up again until it has nothing new.
        while let Some((column, waiting)) = search.waiting.pop_first() {
            if column >= MAX_COLUMN || search.words > MAX_WORDS {
                return Err(Interruption::Crowded);
            }
            if !(search.one_value_each(column, waiting.profile)?
                && search.smaller_values_are_options(column, waiting.types)?
                && search.own_value_is_no_option(column, waiting.pairs)?)
            {
                return Ok(Discovery::Fails { column });
            }
        }
        Ok(Discovery::Holds { types: search.types.values().map(Vec::len).sum(), last_column: search.last_column })
    }

    /// `S(0, 0)`. The rows of the parts are allowed one bit after another, until that adds nothing.
    fn first_splits(&mut self) -> Result<Vec<SplitId>, Interruption> {
        let mut set = vec![StateSplits::FIRST];
        loop {
            let longer = self.splits.step(&set, 0, 0, self.meter)?;
            if longer.len() == set.len() {
                return Ok(set);
            }
            set = longer;
        }
    }

    fn one_value_each(&mut self, column: u128, profile: Option<RowCounts>) -> Result<bool, Interruption> {
        let Some(profile) = profile.filter(|profile| !self.profiles.contains(profile)) else { return Ok(true) };
        let passes = profile.first_fault(self.automaton, self.meter)?.is_none();
        for heap_bit in 0..2 {
            let child = profile.step(self.automaton, heap_bit, self.meter)?;
            self.words += child.words();
            self.waiting.entry(2 * column + u128::from(heap_bit)).or_default().profile = Some(child);
        }
        self.profiles.insert(profile);
        Ok(passes)
    }

    fn own_value_is_no_option(&mut self, column: u128, pairs: Vec<(StateId, SplitId)>) -> Result<bool, Interruption> {
        self.meter.spend(20 * pairs.len())?;
        for (state, split) in pairs {
            if !self.pairs.insert((state, split)) {
                continue;
            }
            self.last_column = column;
            for term in self.terms.of(&[split], &self.splits, self.options, self.meter)? {
                for &piece in &self.terms.contents[state as usize].pieces {
                    if self.options.repeats(piece, term, self.meter)? {
                        return Ok(false);
                    }
                }
            }
            for (heap_bit, value_bit) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let Some(next) = self.automaton.step(state, heap_bit, value_bit) else { continue };
                let mut splits = self.splits.step(&[split], heap_bit, value_bit, self.meter)?;
                splits.retain(|&split| !self.pairs.contains(&(next, split)));
                self.words += 2 * splits.len() as u64;
                for split in splits {
                    self.waiting.entry(2 * column + u128::from(heap_bit)).or_default().pairs.push((next, split));
                }
            }
        }
        Ok(true)
    }

    fn smaller_values_are_options(
        &mut self,
        column: u128,
        mut types: Vec<(Kind, Vec<SplitId>)>,
    ) -> Result<bool, Interruption> {
        types.sort_by_key(|(_, set)| set.len());
        for ((state, below), mut set) in types {
            if self.is_stood_for((state, below), &set)? {
                continue;
            }
            self.last_column = column;
            if let Some(whole) = self.terms.contents[state as usize].whole {
                let needs = if below { Needs::AllValues(whole) } else { Needs::SmallerValues(whole) };
                let terms = self.terms.of(&set, &self.splits, self.options, self.meter)?;
                if !self.options.missing(needs, terms, self.meter)?.is_empty() {
                    return Ok(false);
                }
            }
            for (heap_bit, option_bit) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let kind = |value_bit| {
                    Some((self.automaton.step(state, heap_bit, value_bit)?, below || option_bit < value_bit))
                };
                let kinds: Vec<Kind> =
                    (0..2).filter(|&value_bit| below || option_bit <= value_bit).filter_map(kind).collect();
                if kinds.is_empty() {
                    continue;
                }
                let child = self.splits.step(&set, heap_bit, option_bit, self.meter)?;
                self.words += kinds.len() as u64 * (20 + child.len() as u64 / 2);
                let waiting = self.waiting.entry(2 * column + u128::from(heap_bit)).or_default();
                waiting.types.extend(kinds.into_iter().map(|kind| (kind, child.clone())));
            }
            // Splits that were met late are rare, so they end a comparison soonest.
            set.sort_unstable_by(|a, b| b.cmp(a));
            self.words += 4 + set.len() as u64 / 2;
            self.types.entry((state, below)).or_default().push(set);
        }
        Ok(true)
    }

    /// Whether a listed type of this kind has only splits of `set`.
    fn is_stood_for(&mut self, kind: Kind, set: &[SplitId]) -> Result<bool, Interruption> {
        self.words -= self.words.min(set.len() as u64 / 2);
        let Some(listed) = self.types.get_mut(&kind) else { return Ok(false) };
        self.marks.resize(self.splits.len(), false);
        set.iter().for_each(|&id| self.marks[id as usize] = true);
        let mut steps = 50 + 2 * set.len();
        let found = listed.iter().position(|fewer| {
            let shared = fewer.iter().take_while(|&&id| self.marks[id as usize]).count();
            steps += 8 + shared;
            shared == fewer.len()
        });
        // A type that stood for one will stand for more.
        found.inspect(|&found| listed.swap(found, found / 2));
        set.iter().for_each(|&id| self.marks[id as usize] = false);
        self.meter.spend(steps)?;
        Ok(found.is_some())
    }
}
