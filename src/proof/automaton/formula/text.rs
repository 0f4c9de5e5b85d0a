//! A formula in the notation of mathematics.

use super::Formula;
use super::base::Rule;
use super::exceptions::Family;

/// The longest formula that serves as its own summary, in characters: about what a spreadsheet's cell shows.
const MAX_SUMMARY: usize = 300;

/// A summary lists up to this many single exceptions. With more, it starts after the last of them.
const MAX_SUMMARY_EXCEPTIONS: usize = 6;

/// How many single exceptions fit a line of a terminal.
const EXCEPTIONS_A_LINE: usize = 6;

/// How mathematics is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `3·2^(k+1)`.
    Plain,
    /// `3 \cdot 2^{k+1}`.
    Tex,
}

/// An equation in `k`.
#[derive(Clone, Debug)]
pub struct Case {
    /// Such as `G(5k + 8) = 2k + 1`.
    pub equation: String,
    /// It holds from this `k` on.
    pub least_k: i128,
    /// Whether it speaks of `2^m`, the largest power of two that divides `k`.
    pub has_ruler: bool,
}

impl Case {
    fn plain(&self) -> String {
        match self.has_ruler {
            true => format!("{} for k ≥ {}, where 2^m exactly divides k", self.equation, self.least_k),
            false => format!("{} for k ≥ {}", self.equation, self.least_k),
        }
    }
}

impl Formula {
    /// The families of exceptional heaps.
    pub fn families(&self, notation: Notation) -> Vec<Case> {
        self.families.iter().map(|family| family.case(notation)).collect()
    }

    /// The residues that have a rule of their own, which holds for their heaps that are not exceptional.
    pub fn rules(&self, notation: Notation) -> Vec<Case> {
        self.rules.iter().map(|rule| rule.case(self.modulus, notation)).collect()
    }

    /// The rule for all other heaps, in either notation. It speaks of `c(r)` unless the period is 1.
    pub fn main_rule(&self) -> String {
        if let [Some(constant)] = self.constants[..] {
            return format!("G(n) = {}", linear(self.saltus, "n", constant));
        }
        let climb = if self.saltus == 0 { String::new() } else { linear(self.saltus, "k", 0) + " + " };
        format!("G({} + r) = {climb}c(r)", linear(self.period() as i128, "k", 0))
    }

    fn main_rule_with_constants(&self) -> String {
        if self.period() == 1 {
            return self.main_rule();
        }
        let constants = Vec::from_iter(self.constants.iter().map(|c| c.map_or("*".into(), |c| c.to_string())));
        format!("{} with c = ({})", self.main_rule(), constants.join(", "))
    }

    fn single_values(&self) -> Vec<String> {
        self.exceptions.iter().map(|[heap, value]| format!("G({heap}) = {value}")).collect()
    }

    /// The whole formula for a reader, in lines: the exceptional heaps first, and then what holds at the others.
    pub fn lines(&self) -> Vec<String> {
        let mut exceptional =
            Vec::from_iter(self.single_values().chunks(EXCEPTIONS_A_LINE).map(|some| some.join(", ")));
        exceptional.extend(self.families(Notation::Plain).iter().map(Case::plain));
        let rules = self.rules(Notation::Plain).iter().map(Case::plain).collect();
        let mut lines = Vec::new();
        for (lead, group) in [
            ("", exceptional),
            ("at other heaps of these forms:", rules),
            ("at every other heap:", vec![self.main_rule_with_constants()]),
        ] {
            lines.extend((!lines.is_empty() && !group.is_empty()).then(|| lead.to_owned()));
            lines.extend(group.into_iter().map(|line| format!("  {line}")));
        }
        lines
    }

    /// The whole formula for a program: the main rule, and then clauses of which a later one overrides an earlier.
    pub fn clauses(&self) -> Vec<String> {
        let rules = self.rules(Notation::Plain).into_iter();
        let rules = rules.map(|case| if case.has_ruler { case.plain() } else { case.equation });
        let families = self.families(Notation::Plain).into_iter().map(|case| case.plain());
        [self.main_rule_with_constants()].into_iter().chain(rules).chain(families).chain(self.single_values()).collect()
    }

    /// Its clauses on one line, or if they are long, what kinds there are.
    pub fn summary(&self) -> String {
        let mut clauses = self.clauses();
        if let Some([last, _]) = self.exceptions.last().filter(|_| self.exceptions.len() > MAX_SUMMARY_EXCEPTIONS) {
            clauses.truncate(clauses.len() - self.exceptions.len());
            clauses[0] = format!("from heap {}, {}", last + 1, clauses[0]);
        }
        let whole = format!("{}, except {}", clauses[0], clauses[1..].join("; "));
        if whole.chars().count() <= MAX_SUMMARY {
            return whole;
        }
        let rulers = self.rules.iter().filter(|rule| rule.ruler != 0).count();
        let kinds = [
            (self.rules.len() - rulers, "residue of its own", "residues of their own"),
            (rulers, "ruler term", "ruler terms"),
            (self.families.len(), "family of exceptions", "families of exceptions"),
            (self.exceptions.len(), "early exception", "early exceptions"),
        ];
        let counted =
            |(count, one, many)| (count > 0).then(|| format!("{count} {}", if count == 1 { one } else { many }));
        let kinds = Vec::from_iter(kinds.into_iter().filter_map(counted));
        format!("{}, but for {}", self.main_rule(), kinds.join(", "))
    }
}

impl Rule {
    fn case(&self, modulus: i128, notation: Notation) -> Case {
        let mut equation =
            format!("G({}) = {}", linear(modulus, "k", self.offset), linear(self.rise, "k", self.constant));
        if self.ruler == 0 {
            return Case { equation, least_k: 0, has_ruler: false };
        }
        equation += if self.ruler > 0 { " - " } else { " + " };
        equation += &power(self.ruler.abs(), "m", 0, notation);
        Case { equation, least_k: (-self.offset.div_euclid(modulus)).max(1), has_ruler: true }
    }
}

impl Family {
    /// Counts `k` so that the heap has as few spare factors of two as it can.
    fn case(&self, notation: Notation) -> Case {
        let least_k = i128::from(self.step[0].trailing_zeros() / self.bits);
        let divisor = (1 << self.bits) - 1;
        let exponent = linear(self.bits.into(), "k", 0);
        let term = |factor| power(factor, &exponent, -least_k * i128::from(self.bits), notation);
        let side = |first: i128, step: i128| match step {
            0 => first.to_string(),
            _ if step % divisor == 0 => plus(term(step / divisor), first - step / divisor),
            _ => format!("({})/{divisor}", plus(term(step), first * divisor - step)),
        };
        let [heap, value] = [0, 1].map(|axis| side(self.first[axis], self.step[axis]));
        Case { equation: format!("G({heap}) = {value}"), least_k, has_ruler: false }
    }
}

/// `factor·2^(exponent + shift)`, with an odd factor.
fn power(factor: i128, exponent: &str, shift: i128, notation: Notation) -> String {
    let twos = factor.trailing_zeros();
    let exponent = plus(exponent.into(), shift + i128::from(twos)).replace(' ', "");
    let power = match notation {
        _ if exponent.len() == 1 => format!("2^{exponent}"),
        Notation::Plain => format!("2^({exponent})"),
        Notation::Tex => format!("2^{{{exponent}}}"),
    };
    match (factor >> twos, notation) {
        (1, _) => power,
        (odd, Notation::Plain) => format!("{odd}·{power}"),
        (odd, Notation::Tex) => format!(r"{odd} \cdot {power}"),
    }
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
