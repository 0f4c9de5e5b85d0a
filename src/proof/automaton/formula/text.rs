//! A formula in the notation of mathematics.

use std::collections::BTreeMap;

use super::Formula;
use super::base::Rule;
use super::exceptions::Progression;

/// The longest formula that serves as its own summary, in characters.
const MAX_SUMMARY: usize = 300;

/// Up to this many single exceptions are listed. More are left to the lower bound on `n`.
const MAX_SINGLE: usize = 6;

/// A rule of its own takes about as much room as this many constants.
const RULE_WIDTH: usize = 5;

/// `G(period·k + r) = rise·k + constants[r]`, and the rules that it does not cover.
struct Main {
    rise: i128,
    /// `None` for a residue that other rules cover whole.
    constants: Vec<Option<i128>>,
    others: Vec<Rule>,
}

impl Formula {
    /// Its clauses, of which a later one overrides an earlier. The first says from which heap they all hold.
    pub fn clauses(&self) -> Vec<String> {
        let (Main { rise, constants, others }, single) = (self.main(), &self.exceptions.single);
        let (listed, from) = match single.last() {
            Some(last) if single.len() > MAX_SINGLE => (&[][..], last[0] + 1),
            _ => (&single[..], 0),
        };
        let mut main = match constants[..] {
            [Some(constant)] => format!("G(n) = {}", linear(rise, "n", constant)),
            _ => {
                let listed: Vec<_> = constants.iter().map(|c| c.map_or("*".into(), |c| c.to_string())).collect();
                let (heap, climb) = (linear(constants.len() as i128, "k", 0), linear(rise, "k", 0) + " + ");
                format!("G({heap} + r) = {}c(r) with c = ({})", if rise == 0 { "" } else { &climb }, listed.join(", "))
            }
        };
        if from > 0 {
            main = format!("from heap {from}, {main}");
        }
        let rules = others.iter().map(|rule| {
            let line = format!(
                "G({}) = {}",
                linear(self.base.period(), "k", rule.offset),
                linear(rule.rise, "k", rule.constant)
            );
            match rule.ruler {
                0 => line,
                ruler => format!(
                    "{line} {} {} where 2^m exactly divides k",
                    if ruler > 0 { '-' } else { '+' },
                    power(ruler.abs(), "m", 0)
                ),
            }
        });
        let families = self.exceptions.families.iter().map(Progression::text);
        let single = listed.iter().map(|[heap, value]| format!("G({heap}) = {value}"));
        std::iter::once(main).chain(rules).chain(families).chain(single).collect()
    }

    /// Its clauses on one line, or if they are long, what kinds there are.
    pub fn summary(&self) -> String {
        let clauses = self.clauses();
        let whole = format!("{}, except {}", clauses[0], clauses[1..].join("; "));
        if whole.chars().count() <= MAX_SUMMARY {
            return whole;
        }
        let Main { rise, constants, others } = self.main();
        let count = |wanted: fn(&Rule) -> bool| others.iter().filter(|rule| wanted(rule)).count();
        let kinds = [
            (count(|rule| rule.ruler == 0 && rule.rise == 0), "constant residue", "constant residues"),
            (count(|rule| rule.ruler == 0 && rule.rise != 0), "residue of its own", "residues of their own"),
            (count(|rule| rule.ruler != 0), "ruler term", "ruler terms"),
            (self.exceptions.families.len(), "family of exceptions", "families of exceptions"),
            (self.exceptions.single.len(), "early exception", "early exceptions"),
        ];
        let counted =
            |(count, one, many)| (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }));
        let kinds: Vec<String> = kinds.into_iter().filter_map(counted).collect();
        format!("period {} with saltus {rise}, but for {}", constants.len(), kinds.join(", "))
    }

    /// The shortest way to write the base.
    fn main(&self) -> Main {
        let rules = &self.base.rules;
        let rise = commonest(rules.iter().map(|rule| rule.rise)).unwrap_or(0);
        let with_period = |period: usize| {
            let laps = (rules.len() / period) as i128;
            let constant = |residue: usize| {
                let rule = rules[residue];
                (rule.ruler == 0 && rule.rise == rise)
                    .then_some(rule.constant - rise / laps * (residue / period) as i128)
            };
            let constants: Vec<_> =
                (0..period).map(|r| commonest((r..rules.len()).step_by(period).filter_map(constant))).collect();
            let others = (0..rules.len()).filter(|&r| constant(r).is_none() || constant(r) != constants[r % period]);
            let others = others.map(|r| rules[r]).collect();
            Main { rise: rise / laps, constants, others }
        };
        let divides =
            |&period: &usize| rules.len().is_multiple_of(period) && rise % (rules.len() / period) as i128 == 0;
        let shortest = (1..rules.len()).filter(divides).chain([rules.len()]).map(with_period);
        shortest.min_by_key(|main| main.constants.len() + RULE_WIDTH * main.others.len()).expect("the period is tried")
    }
}

impl Progression {
    /// Counts `k` so that the heap has as few spare factors of two as it can.
    fn text(&self) -> String {
        let first_k = self.step[0].trailing_zeros() / self.bits;
        let (ratio, exponent) = ((1 << self.bits) - 1, linear(self.bits.into(), "k", 0));
        let side = |axis: usize| {
            let (first, step, shift) = (self.first[axis], self.step[axis], -i128::from(self.bits * first_k));
            match step {
                0 => first.to_string(),
                _ if step % ratio == 0 => plus(power(step / ratio, &exponent, shift), first - step / ratio),
                _ => format!("({})/{ratio}", plus(power(step, &exponent, shift), first * ratio - step)),
            }
        };
        format!("G({}) = {} for k ≥ {first_k}", side(0), side(1))
    }
}

/// The least of the commonest.
fn commonest(numbers: impl Iterator<Item = i128>) -> Option<i128> {
    let mut counts = BTreeMap::<i128, usize>::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(number, _)| number)
}

/// `factor·2^(exponent + shift)`, with an odd factor.
fn power(factor: i128, exponent: &str, shift: i128) -> String {
    let twos = factor.trailing_zeros();
    let exponent = plus(exponent.into(), shift + i128::from(twos)).replace(' ', "");
    let power = if exponent.len() == 1 { format!("2^{exponent}") } else { format!("2^({exponent})") };
    if factor >> twos == 1 { power } else { format!("{}·{power}", factor >> twos) }
}

fn linear(factor: i128, variable: &str, constant: i128) -> String {
    match factor {
        0 => constant.to_string(),
        1 => plus(variable.into(), constant),
        _ => plus(format!("{factor}{variable}"), constant),
    }
}

fn plus(term: String, constant: i128) -> String {
    match constant {
        0 => term,
        1.. => format!("{term} + {constant}"),
        _ => format!("{term} - {}", -constant),
    }
}
