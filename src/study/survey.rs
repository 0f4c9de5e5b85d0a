//! The games of a census, grouped as a survey paper would: by sequence, and sequences by cousins.

use std::collections::{BTreeMap, HashMap};

use crate::census::{Aim, Job};
use crate::proof::automaton::{Automatic, Formula};
use crate::proof::chained::Chained;
use crate::store::CensusFile;
use crate::{Error, GameClass, Outcome, Pattern, Resources, Result, Row, Values};

/// Up to this heap, games of about the same depth are computed together. A deeper one goes only as far as it must.
const SHALLOW: usize = 2048;

/// An automaton is looked for again within this window. Computing further would take hours if it were not found.
const LONGEST_WINDOW: u64 = 1 << 17;

/// The tables of a survey.
pub struct Survey<'a> {
    /// The census's window.
    pub heaps: u64,
    /// By class, period and saltus, with cousins together. The unsettled come last.
    pub groups: Vec<Group<'a>>,
}

/// Games with one sequence.
pub struct Group<'a> {
    /// In digit order.
    pub rows: Vec<&'a Row>,
    /// The index of the first of its cousins, perhaps its own. That one begins with the fewest zeros.
    pub first_cousin: usize,
    /// How many more zeros this one begins with.
    pub shift: u64,
    /// `None` if it has no pattern within the window.
    pub sequence: Option<Repetition>,
    /// The closed form of its first game, if that is automatic and has one.
    pub formula: Option<Formula>,
    /// The closed form of its first game, if that is chained or twisted.
    pub chained: Option<Chained>,
}

/// A sequence with a pattern.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Repetition {
    /// The least one.
    pub pattern: Pattern,
    /// `G(0..preperiod + period)`.
    start: Vec<u64>,
}

impl Repetition {
    /// `None` unless `values`, which cover the first period, obey `pattern`.
    fn of(pattern: Pattern, values: &Values) -> Option<Repetition> {
        let start = values.iter().take((pattern.preperiod + pattern.period) as usize).map(u64::from).collect();
        let sequence = Repetition { pattern, start };
        values.follow(|heap| Some(sequence.value(heap))).then_some(sequence)
    }

    fn value(&self, heap: u64) -> u64 {
        let Pattern { period, saltus, preperiod } = self.pattern;
        let laps = heap.saturating_sub(preperiod) / period;
        self.start[(heap - laps * period) as usize] + laps * saltus
    }

    /// One period, from the preperiod on.
    pub fn periodic_part(&self) -> &[u64] {
        &self.start[self.pattern.preperiod as usize..]
    }

    /// Each heap, with its value, that the pattern would get wrong if it were continued backwards.
    pub fn exceptions(&self) -> Vec<(u64, u64)> {
        let Pattern { period, saltus, preperiod } = self.pattern;
        let is_exception = |&(heap, value): &(u64, u64)| {
            let laps = (preperiod - heap).div_ceil(period);
            value + laps * saltus != self.value(heap + laps * period)
        };
        (0..preperiod).map(|heap| (heap, self.value(heap))).filter(is_exception).collect()
    }

    /// How many zeros it begins with, and what follows them, which cousins share.
    fn after_zeros(&self) -> (u64, Repetition) {
        let zeros = (0..=self.start.len() as u64).find(|&heap| self.value(heap) > 0).unwrap_or(0);
        let pattern = Pattern { preperiod: self.pattern.preperiod.saturating_sub(zeros), ..self.pattern };
        let start = (0..pattern.preperiod + pattern.period).map(|heap| self.value(zeros + heap)).collect();
        (zeros, Repetition { pattern, start })
    }
}

impl<'a> Group<'a> {
    fn new(mut rows: Vec<&'a Row>, sequence: Option<Repetition>) -> Self {
        rows.sort_by_key(|row| &row.game);
        Group { rows, first_cousin: 0, shift: 0, sequence, formula: None, chained: None }
    }

    /// The class of all its games.
    pub fn class(&self) -> GameClass {
        self.rows[0].game_class()
    }

    /// Whether its games have a known regularity.
    pub fn is_settled(&self) -> bool {
        self.class() != GameClass::Unsettled
    }

    /// Whether it is a theorem that its games agree at every heap: each has the pattern by proof, and so its first
    /// period decides all. A census does not say whether two automata are the same.
    pub fn is_theorem(&self) -> bool {
        self.rows.iter().all(|row| row.proof.is_some()) && (self.sequence.is_some() || self.rows.len() == 1)
    }
}

/// Groups the rows of `census`. `run` is given the jobs that compute their first values and their formulas again.
pub fn survey<'a>(
    census: &'a CensusFile,
    resources: &Resources,
    run: impl Fn(Job) -> Result<Outcome>,
) -> Result<Survey<'a>> {
    let no_rows = || Error::Input(format!("{}: it has a header but no rows", census.name));
    let heaps = census.rows.first().ok_or_else(no_rows)?.heaps;
    let mut groups = Vec::new();
    for cousins in cousins(sequences(census, resources, &run)?) {
        let first_cousin = groups.len();
        groups.extend(cousins.into_iter().map(|group| Group { first_cousin, ..group }));
    }
    let mut others = BTreeMap::<_, Vec<&Row>>::new();
    for row in census.rows.iter().filter(|row| row.pattern_in_window().is_none()) {
        let claim = row.pattern.or(row.refuted.map(|refuted| refuted.pattern));
        let figures = claim.map(|claim| [claim.period, claim.saltus, claim.preperiod]);
        let break_heap = row.refuted.map(|refuted| refuted.heap);
        others.entry((row.game_class(), row.first_of_sequence(), figures, break_heap)).or_default().push(row);
    }
    for rows in others.into_values() {
        groups.push(Group { first_cousin: groups.len(), ..Group::new(rows, None) });
    }
    let with_form =
        Vec::from_iter(groups.iter_mut().filter(|group| group.is_settled() && group.rows[0].pattern.is_none()));
    if !with_form.is_empty() {
        let games = with_form.iter().map(|group| group.rows[0].game.clone());
        let window = heaps.min(LONGEST_WINDOW) as usize;
        let outcome = run(Job::of(Aim::Census { automatic: true }, games, window, resources))?;
        for group in with_form {
            let finding = outcome.entry(&group.rows[0].game).finding;
            group.formula = finding.automatic().and_then(Automatic::formula).cloned();
            group.chained = finding.chained().or(finding.automatic().and_then(Automatic::twisted_form)).cloned();
        }
    }
    Ok(Survey { heaps, groups })
}

/// The rows that have a pattern, by their values. `same_as` plays no part.
fn sequences<'a>(
    census: &'a CensusFile,
    resources: &Resources,
    run: impl Fn(Job) -> Result<Outcome>,
) -> Result<HashMap<Repetition, Vec<&'a Row>>> {
    let mut by_depth = BTreeMap::<usize, Vec<(usize, Pattern)>>::new();
    for (index, row) in census.rows.iter().enumerate() {
        let Some(pattern) = row.pattern_in_window() else { continue };
        // A second period shows whether the row fits its game.
        let needed = (pattern.preperiod + 2 * pattern.period) as usize;
        let depth = if needed <= SHALLOW { needed.next_power_of_two() } else { needed };
        by_depth.entry(depth.min(row.heaps as usize)).or_default().push((index, pattern));
    }
    let mut sequences = HashMap::<_, Vec<_>>::new();
    for (heaps, batch) in by_depth {
        let games = batch.iter().map(|&(index, _)| census.rows[index].game.clone());
        let outcome = run(Job { budget: None, ..Job::of(Aim::Values, games, heaps, resources) })?;
        for (index, pattern) in batch {
            let row = &census.rows[index];
            let line = census.origins[index].line;
            let wrong =
                || Error::Input(format!("{}, line {line}: {} lacks the pattern {pattern}", census.name, row.game));
            let sequence = Repetition::of(pattern, outcome.entry(&row.game).sequence.computed()).ok_or_else(wrong)?;
            sequences.entry(sequence).or_default().push(row);
        }
    }
    Ok(sequences)
}

/// The sets of sequences that differ only in how many zeros they begin with.
fn cousins(sequences: HashMap<Repetition, Vec<&Row>>) -> Vec<Vec<Group<'_>>> {
    let mut all_cousins = HashMap::<_, Vec<_>>::new();
    for (sequence, rows) in sequences {
        let (zeros, rest) = sequence.after_zeros();
        all_cousins.entry(rest).or_default().push(Group { shift: zeros, ..Group::new(rows, Some(sequence)) });
    }
    let first_game = |group: &Group| group.rows[0].game.clone();
    let mut all_cousins = Vec::from_iter(all_cousins);
    for (_, cousins) in &mut all_cousins {
        cousins.sort_by_cached_key(|group| (group.shift, first_game(group)));
        let fewest = cousins[0].shift;
        cousins.iter_mut().for_each(|group| group.shift -= fewest);
    }
    all_cousins.sort_by_cached_key(|(Repetition { pattern, .. }, cousins)| {
        (pattern.saltus > 0, pattern.period, pattern.saltus, first_game(&cousins[0]))
    });
    all_cousins.into_iter().map(|(_, cousins)| cousins).collect()
}
