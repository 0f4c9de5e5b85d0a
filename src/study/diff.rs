//! What changed from one census to another, judged by their rows alone.

use std::collections::HashMap;

use crate::{Game, Pattern, Row};

/// One thing that the second census says and the first does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    /// The two cannot both be right: they prove different things, or give one window different largest values.
    Conflict,
    /// A pattern or an automaton that the first lacks, or has only observed.
    Settled,
    /// A false pattern, with the heap where it breaks if the second names that.
    Refuted(Pattern, Option<u64>),
    /// The second no longer shows what the first does, and does not show it to be false.
    Lost,
    /// The game had the values of this one, and has them no more.
    Parted(&'a Game),
}

/// A change, with the game's row in each census.
#[derive(Clone, Debug)]
pub struct Difference<'a> {
    /// What changed.
    pub change: Change<'a>,
    /// The row of the first census.
    pub before: &'a Row,
    /// The row of the second.
    pub after: &'a Row,
}

/// The changes in the games that two censuses share.
#[derive(Clone, Debug)]
pub struct Diff<'a> {
    /// In digit order.
    pub differences: Vec<Difference<'a>>,
    /// How many games are in both.
    pub shared: usize,
}

/// Compares two censuses, whose rows may be in any order.
pub fn diff<'a>(first: &'a [Row], second: &'a [Row]) -> Diff<'a> {
    let by_game: HashMap<&Game, &Row> = second.iter().map(|row| (&row.game, row)).collect();
    let mut pairs = Vec::from_iter(first.iter().filter_map(|row| Some((row, *by_game.get(&row.game)?))));
    pairs.sort_by_key(|(row, _)| &row.game);
    // A file does not say what its --max-period was, but this much shows.
    let periods = second.iter().filter_map(|row| row.pattern.or(row.refuted.map(|refuted| refuted.pattern)));
    let longest = periods.map(|pattern| pattern.period).max().unwrap_or(0);
    let sequence = Row::first_of_sequence;
    let mut first_twins = HashMap::<&Game, &Row>::new();
    let mut differences = Vec::new();
    for &(before, after) in &pairs {
        let twin = *first_twins.entry(sequence(before)).or_insert(after);
        let parted = (sequence(twin) != sequence(after)).then_some(Change::Parted(&twin.game));
        let changes = verdicts(before, after, longest).into_iter().chain(parted);
        differences.extend(changes.map(|change| Difference { change, before, after }));
    }
    Diff { differences, shared: pairs.len() }
}

/// `longest` is a period up to which the second census is known to have looked.
fn verdicts(before: &Row, after: &Row, longest: u64) -> Vec<Change<'static>> {
    if conflict(before, after) {
        return vec![Change::Conflict];
    }
    let is_proved = |row: &Row| row.proof.is_some();
    let named = after.refuted.filter(|_| after.refuted != before.refuted);
    let gone =
        before.pattern.filter(|&old| after.pattern != Some(old) && named.is_none_or(|named| named.pattern != old));
    let is_false = |&old: &Pattern| {
        let would_show = after.heaps >= before.heaps && (old.period <= longest || outgrows(before, old, after));
        !is_proved(before) && (is_proved(after) && after.pattern.is_none() || would_show)
    };
    let mut changes = Vec::from_iter(gone.filter(is_false).map(|old| Change::Refuted(old, None)));
    let is_lost = gone.is_some() && changes.is_empty() || is_proved(before) && !is_proved(after);
    changes.extend(named.map(|named| Change::Refuted(named.pattern, Some(named.heap))));
    changes.extend(is_lost.then_some(Change::Lost));
    let is_new = after.pattern.is_some() && after.pattern != before.pattern;
    changes.extend((!is_proved(before) && (is_proved(after) || is_new)).then_some(Change::Settled));
    changes
}

fn conflict(one: &Row, other: &Row) -> bool {
    let refutes = |a: &Row, b: &Row| a.refuted.is_some_and(|refuted| b.pattern == Some(refuted.pattern));
    one.heaps == other.heaps && (one.max_value, one.max_heap) != (other.max_value, other.max_heap)
        || one.proof.is_some() && other.proof.is_some() && one.pattern != other.pattern
        || one.proof.is_some() && refutes(other, one)
        || other.proof.is_some() && refutes(one, other)
}

/// Whether the largest value of the longer window `after` is not what `pattern` would make of that of `before`.
fn outgrows(before: &Row, Pattern { period, saltus, preperiod }: Pattern, after: &Row) -> bool {
    let more = after.heaps - before.heaps;
    let least = before.max_value + if before.max_heap >= preperiod { more / period * saltus } else { 0 };
    !(least..=before.max_value + more.div_ceil(period) * saltus).contains(&after.max_value)
}
