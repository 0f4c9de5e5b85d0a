//! The part of a formula that goes by residues, fitted far out where exceptions are scarce.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Formula;
use crate::pattern::automaton::Automaton;

/// The stretch that is fitted starts at this multiple of its length. Its bits follow no rule, so no family of
/// exceptions is likely to meet the stretch.
const FAR: u128 = 0xb7_e151_628b;

/// A rule of its own takes about as much room on the page as this many constants.
const RULE_WIDTH: usize = 5;

/// `G(period·k + offset) = rise·k + constant − ruler·2^ν(k)`, where `2^ν(k)` is the largest power of two that divides `k`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Rule {
    pub offset: i128,
    pub rise: i128,
    pub constant: i128,
    pub ruler: i128,
}

/// A rule for each residue of the period.
#[derive(Clone, Debug)]
pub(super) struct Base {
    pub rules: Vec<Rule>,
}

impl Base {
    pub fn period(&self) -> i128 {
        self.rules.len() as i128
    }

    /// `None` where a ruler term has no positive `k`.
    pub fn value(&self, heap: i128) -> Option<i128> {
        let rule = self.rules[(heap % self.period()) as usize];
        let k = (heap - rule.offset) / self.period();
        (rule.ruler == 0 || k > 0).then(|| rule.rise * k + rule.constant - rule.ruler * lowest_bit(k))
    }

    /// Those that fit a far stretch of `length` heaps, by rising period.
    pub fn fitted(automaton: &Automaton, length: usize) -> impl Iterator<Item = Base> {
        let values = automaton.values(FAR * length as u128).take(length);
        let stretch: Vec<i128> = values.map_while(|value| value?.try_into().ok()).collect();
        let periods = (1..=stretch.len() / 8).filter(move |&period| length.is_multiple_of(8 * period));
        periods.filter_map(move |period| {
            let rules = (0..period).map(|residue| Rule::fit(&stretch, period, residue));
            Some(Base { rules: rules.collect::<Option<_>>()? })
        })
    }

    /// `automaton` on blocks that are wide enough for its exceptions to this base to be listed.
    pub fn widened(&self, automaton: &Automaton) -> Option<Automaton> {
        let rulers = self.rules.iter().filter(|rule| rule.ruler != 0);
        let reach = rulers.map(|rule| rule.offset.abs().max(self.period() - 1)).max();
        std::iter::successors(Some(automaton.clone()), Automaton::coarsened).find(|wider| {
            let heaps = i128::from(wider.block().heaps);
            reach.is_none_or(|reach| reach < heaps) && heaps.trailing_zeros() >= self.period().trailing_zeros()
        })
    }

    /// The shortest way to write it: a main rule whose period divides its own, and the rules that differ from that.
    pub fn shortest(&self) -> Formula {
        let count = self.rules.len();
        let rise = commonest(self.rules.iter().map(|rule| rule.rise)).unwrap_or(0);
        let with_period = |period: usize| {
            let saltus = rise / (count / period) as i128;
            let constant = |residue: usize| {
                let rule = self.rules[residue];
                (rule.ruler == 0 && rule.rise == rise).then_some(rule.constant - saltus * (residue / period) as i128)
            };
            let constants =
                Vec::from_iter((0..period).map(|r| commonest((r..count).step_by(period).filter_map(constant))));
            let others = (0..count).filter(|&r| constant(r).is_none() || constant(r) != constants[r % period]);
            let rules = others.map(|r| self.rules[r]).collect();
            Formula { saltus, constants, modulus: self.period(), rules, families: Vec::new(), exceptions: Vec::new() }
        };
        let divides = |&period: &usize| count.is_multiple_of(period) && rise % (count / period) as i128 == 0;
        let ways = (1..=count).filter(divides).map(with_period);
        ways.min_by_key(|way| way.constants.len() + RULE_WIDTH * way.rules.len()).expect("its own period divides it")
    }
}

impl Rule {
    fn fit(stretch: &[i128], period: usize, residue: usize) -> Option<Rule> {
        let laps = (stretch.len() / period) as i128;
        let at = |lap: i128| stretch[lap as usize * period + residue];
        let first = FAR as i128 * laps;
        let fits = |rule: &Rule, shift: i128| {
            let value = |k: i128| rule.rise * k + rule.constant - rule.ruler * lowest_bit(k);
            rule.rise >= 0 && (0..laps).all(|lap| at(lap) == value(first + lap + shift))
        };
        let rise = at(1) - at(0);
        let line = Rule { offset: residue as i128, rise, constant: at(0) - rise.checked_mul(first)?, ruler: 0 };
        if fits(&line, 0) {
            return Some(line);
        }
        // Under a ruler term, every other lap lies on a line, and the deepest drop shows where `k` is roundest.
        (0..2).find_map(|odd| {
            let rise = (at(odd + 2) - at(odd)) / 2;
            let deepest = (0..laps).min_by_key(|&lap| at(lap) - rise * lap)?;
            let shift = if 2 * deepest < laps { -deepest } else { laps - deepest };
            let twice_odd = (2 - shift).rem_euclid(4);
            let ruler = at(odd) + rise * (twice_odd - odd) - at(twice_odd);
            let constant = at(odd) - rise.checked_mul(first + odd + shift)? + ruler;
            let rule = Rule { offset: residue as i128 - shift * period as i128, rise, constant, ruler };
            fits(&rule, shift).then_some(rule)
        })
    }
}

/// The least of the commonest.
fn commonest(numbers: impl Iterator<Item = i128>) -> Option<i128> {
    let mut counts = BTreeMap::<i128, usize>::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(number, _)| number)
}

pub(super) fn lowest_bit(k: i128) -> i128 {
    k & -k
}
