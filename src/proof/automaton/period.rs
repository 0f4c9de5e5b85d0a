//! Decides whether a proved automaton's sequence has a pattern: the period test of `docs/automaton-theorem.md`.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::meter::{Interruption, MAX_WORDS, Meter};
use crate::Pattern;
use crate::pattern::automaton::{Automaton, StateId};

/// The most values that are written out to find the least pattern.
const MAX_VALUES: u128 = 1 << 25;

/// The states of two blocks that lie a fixed shift apart. The second may be rejected.
type Pair = (StateId, Option<StateId>);

/// A pattern that holds, but is seldom the least.
#[derive(Clone, Copy, Debug)]
struct Multiple {
    period: u128,
    saltus: u128,
    preperiod: u128,
}

/// The least pattern of an automaton that gives each heap one value, or `None` if it has no pattern at all.
pub(super) fn least_pattern(automaton: &Automaton, meter: &mut Meter) -> Result<Option<Pattern>, Interruption> {
    let Some(Multiple { period, saltus, preperiod }) = multiple(automaton, meter)? else { return Ok(None) };
    let count = preperiod + 2 * period;
    if count > MAX_VALUES {
        return Err(Interruption::TooLarge);
    }
    meter.spend(100 * count as usize)?;
    let g: Option<Vec<u64>> = automaton.values(0).take(count as usize).map(|value| value?.try_into().ok()).collect();
    let g = g.ok_or(Interruption::TooLarge)?;
    let long = period as usize;
    let start = preperiod as usize;
    let holds = |n: usize, p: usize| u128::from(g[n + p]) * period == u128::from(g[n]) * period + saltus * p as u128;
    // The least period divides every other.
    let p = (1..long).find(|&p| long.is_multiple_of(p) && (start..start + long).all(|n| holds(n, p))).unwrap_or(long);
    let e = (0..start).rfind(|&n| !holds(n, p)).map_or(0, |n| n + 1);
    Ok(Some(Pattern { period: p as u64, saltus: g[e + p] - g[e], preperiod: e as u64 }))
}

fn multiple(automaton: &Automaton, meter: &mut Meter) -> Result<Option<Multiple>, Interruption> {
    let mut seen = FxHashMap::default();
    let mut later = 0;
    let (columns, rows) = loop {
        later += 1;
        let mut blocks = automaton.column(later);
        meter.spend(1000 * blocks.len())?;
        blocks.sort_unstable();
        let (states, rows): (Vec<StateId>, Vec<u128>) = blocks.into_iter().unzip();
        if let Some((earlier, lower)) = seen.insert(states, (later, rows.clone())) {
            let rises = rows.into_iter().zip(lower).filter_map(|(row, lower)| row.checked_sub(lower));
            break (later - earlier, rises.collect::<BTreeSet<u128>>());
        }
    };
    for rows in rows {
        if let Some(depth) = depth_of_repetition(automaton, shifted_pairs(automaton, [columns, rows], meter)?, meter)? {
            let scale =
                Some(depth).filter(|&depth| depth < 32).map(|depth| 1u128 << depth).ok_or(Interruption::TooLarge)?;
            let [heaps, values] =
                [automaton.block().heaps, automaton.block().values].map(|side| u128::from(side) * scale);
            return Ok(Some(Multiple { period: columns * heaps, saltus: rows * values, preperiod: heaps }));
        }
    }
    Ok(None)
}

/// The states of the blocks `(X, U)` and `(X, U) + shift`, for every `X ≥ 1` and `U` that is not rejected.
fn shifted_pairs(automaton: &Automaton, shift: [u128; 2], meter: &mut Meter) -> Result<BTreeSet<Pair>, Interruption> {
    // Numbers that differ by `d` have leading bits that differ by those of `d`, or by one more.
    let gap = |axis: usize, gap: u128, ours: u32, theirs: u32| {
        let gap = (2 * gap + u128::from(theirs)).checked_sub(ours.into())?;
        (0..u128::BITS).any(|cut| gap.wrapping_sub(shift[axis] >> cut) <= 1).then_some(gap)
    };
    let mut open = vec![((0, Some(0)), [0, 0], false)];
    let mut seen = FxHashSet::from_iter(open.clone());
    while let Some(((first, second), gaps, past_column_0)) = open.pop() {
        meter.spend(2000)?;
        for (ours, theirs) in (0..16).map(|inputs| (inputs / 4, inputs % 4)) {
            let Some(first) = automaton.step(first, ours / 2, ours % 2) else { continue };
            let Some(gaps) = gap(0, gaps[0], ours / 2, theirs / 2).zip(gap(1, gaps[1], ours % 2, theirs % 2)) else {
                continue;
            };
            let second = second.and_then(|second| automaton.step(second, theirs / 2, theirs % 2));
            let next = ((first, second), [gaps.0, gaps.1], past_column_0 || ours / 2 == 1);
            if seen.insert(next) {
                open.push(next);
            }
        }
        if 16 * seen.len() as u64 > MAX_WORDS {
            return Err(Interruption::Crowded);
        }
    }
    Ok(seen
        .into_iter()
        .filter(|&(_, gaps, past_column_0)| gaps == shift && past_column_0)
        .map(|found| found.0)
        .collect())
}

/// The least depth at which, for all `pairs`, the second state's future holds every point of the first's.
fn depth_of_repetition(
    automaton: &Automaton,
    mut pairs: BTreeSet<Pair>,
    meter: &mut Meter,
) -> Result<Option<usize>, Interruption> {
    let holds = |&(first, second): &Pair| {
        let theirs = second.map_or(&[][..], |second| &automaton.state(second).points);
        automaton.state(first).points.iter().all(|point| theirs.binary_search(point).is_ok())
    };
    let deeper = |&(first, second): &Pair| {
        (0..4).filter_map(move |input| {
            Some((automaton.state(first).next[input]?, second.and_then(|second| automaton.state(second).next[input])))
        })
    };
    let mut earlier = FxHashSet::default();
    let mut words = 0;
    while !pairs.iter().all(holds) {
        meter.spend(pairs.len() * (200 + automaton.block().heaps as usize))?;
        words += 4 * pairs.len() as u64;
        if words > MAX_WORDS {
            return Err(Interruption::Crowded);
        }
        let next = pairs.iter().flat_map(deeper).collect();
        if !earlier.insert(std::mem::replace(&mut pairs, next)) {
            return Ok(None);
        }
    }
    Ok(Some(earlier.len()))
}
