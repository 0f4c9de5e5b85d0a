//! A chained form in sentences and formulas.

use std::convert::identity;

use super::chain::Chain;
use super::{Basis, Chained};

/// So many numbers of a long list go on one line. Those near 10^18 then fill about 100 columns.
const PER_LINE: usize = 5;

/// Plain values with a longer period than this are named, and not listed, in a summary.
const LONGEST_SUMMARY_PERIOD: usize = 40;

impl Chain {
    /// The closed form up to heap 10^18, a line each. A line that starts with spaces goes on from the one before.
    pub fn clauses(&self) -> Vec<String> {
        self.clauses_with("Up to heap 10^18", &self.twisted_bits(false, identity))
    }

    /// The plain values as a formula.
    pub(super) fn plain_rule(&self) -> String {
        match &self.plain.constants[..] {
            [0] => "P(n) = n".into(),
            &[constant] => format!("P(n) = n {} {}", if constant < 0 { '-' } else { '+' }, constant.abs()),
            constants => format!("{} with c = ({})", self.plain_equation(), joined(constants, ", ")),
        }
    }

    /// The plain values in terms of their constants.
    pub(super) fn plain_equation(&self) -> String {
        let climb = if self.plain.saltus == 1 { String::new() } else { self.plain.saltus.to_string() };
        format!("P({}k + r) = {climb}k + c(r)", self.period())
    }

    /// Heap 0 and its value, if that is not plain. It is never among the exceptions that are kept.
    pub(super) fn zero_exception(&self) -> Option<[u64; 2]> {
        (self.plain.at(0) != 0).then_some([0, 0])
    }

    /// Which bits have which twist. With `goes_on`, every later bit has the twist of the last. `math` sets each formula.
    pub(super) fn twisted_bits(&self, goes_on: bool, math: impl Fn(String) -> String) -> String {
        let twists = &self.twist.0;
        let mut lows = Vec::from_iter(twists.iter().copied().filter(|&low| low != 0));
        lows.sort_unstable();
        lows.dedup();
        let bits = Vec::from_iter(0..twists.len());
        let with = |low: i64| {
            let runs = bits.chunk_by(|&a, &b| twists[a] == twists[b]).filter(|run| twists[run[0]] == low);
            let name = |(index, run): (usize, &[usize])| {
                let first = math(format!("{}{}", if index == 0 { "k = " } else { "" }, run[0]));
                match *run {
                    [first, ..] if goes_on && run.ends_with(&[twists.len() - 1]) => math(format!("k ≥ {first}")),
                    [_, .., last] => format!("{first} to {}", math(last.to_string())),
                    _ => first,
                }
            };
            format!("{} for {}", math(format!("t(k) = {low}")), joined(runs.enumerate().map(name), ", "))
        };
        joined(lows.into_iter().map(with), "; ")
    }

    /// `scope` says which heaps the list of exceptions covers.
    fn clauses_with(&self, scope: &str, twisted_bits: &str) -> Vec<String> {
        let mut lines = vec![format!("{}.", self.plain_rule())];
        let value_of =
            |heap: &str| if twisted_bits.is_empty() { format!("P({heap})") } else { format!("L(P({heap}))") };
        if !twisted_bits.is_empty() {
            lines.push("L(v) is the nim-sum of v and of t(k) for each bit 2^k of v.".into());
            lines.push(format!("{twisted_bits}, and otherwise 0."));
        }
        let all = &self.exceptions;
        let follows_on = |index: &usize| all[*index].value == self.plain.at(all[index - 1].heap);
        let listed = (1..all.len()).rev().take_while(follows_on).last().unwrap_or(all.len());
        let single = self.zero_exception().into_iter().chain(self.links_from(1).take(listed));
        let single = Vec::from_iter(single.map(|[heap, value]| format!("G({heap}) = {value}")));
        lines.push(format!(
            "{scope}, G(n) = {}{}",
            value_of("n"),
            if single.is_empty() { "." } else { ", except that" }
        ));
        lines.extend(single.chunks(PER_LINE).map(|line| format!("  {}", line.join(", "))));
        let links = Vec::from_iter(self.exceptions().skip(listed));
        if !links.is_empty() {
            lines.push(format!(
                "and that each of these links has the value {} of the exception m before it:",
                value_of("m")
            ));
            lines.extend(links.chunks(PER_LINE).map(|line| format!("  {}", joined(line, " "))));
        }
        lines
    }
}

impl Chained {
    /// The whole closed form, in lines as those of [`Chain::clauses`].
    pub fn clauses(&self) -> Vec<String> {
        let Basis::Chain { most_pending, .. } = self.proof.basis else {
            return self.chain.clauses_with("For every heap", &self.chain.twisted_bits(true, identity));
        };
        let mut lines = self.chain.clauses();
        lines.push(format!(
            "Every later exception takes the plain value of an earlier one, as soon as that is lower and no option. {}",
            match most_pending {
                1 => "At most one value is pending at a time.".into(),
                most => format!("At most {most} values are pending at a time."),
            }
        ));
        if let [_, twists @ ..] = &self.evidence().form.group[..]
            && !twists.is_empty()
        {
            lines.push(format!(
                "For a later bit, t(k) = P(n) - 2^k if that is {}, and otherwise 0, where n is the first heap of value 2^k.",
                joined(twists, " or ")
            ));
        }
        lines
    }

    /// Whether a period is ruled out, in a few words.
    pub fn periodicity(&self) -> &'static str {
        if self.is_aperiodic() { "no period of either kind" } else { "a period still possible" }
    }

    /// The form on one line, without its links.
    pub fn summary(&self) -> String {
        let Chain { plain, exceptions, .. } = &*self.chain;
        let rule = match plain.constants.len() {
            ..=LONGEST_SUMMARY_PERIOD => self.chain.plain_rule(),
            period => format!("period {period} with saltus {}", plain.saltus),
        };
        let twisted = if self.chain.is_twisted() { ", twisted" } else { "" };
        let scope = if self.has_ended() { "in all" } else { "up to heap 10^18" };
        format!("{}: {rule}{twisted}; exceptions {scope}: {}", self.periodicity(), exceptions.len())
    }

    /// Why the form holds, in sentences.
    pub fn reason(&self) -> String {
        match self.proof.basis {
            Basis::Chain { states, .. } => format!(
                "Wherever its links fall, the mex rule at every heap past {} reduces to {states} states, and the form \
                 obeys it in each.",
                self.last_heap()
            ),
            Basis::ChainEnd { last_heap } => format!(
                "Past heap {}, each exception follows from the earlier ones. There is none after heap {} up to heap \
                 {last_heap}, which implies that there is none at all.",
                self.evidence().values.len() - 1,
                self.chain.exceptions().next_back().unwrap_or(0)
            ),
        }
    }
}

pub(super) fn joined(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}
