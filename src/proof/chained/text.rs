//! A chained form in sentences and formulas.

use super::chain::Chain;
use super::{Basis, Chained, Evidence};

/// So many numbers of a long list go on one line. Those near 10^18 then fill about 100 columns.
const PER_LINE: usize = 5;

/// Plain values with a longer period than this are named, and not listed, in a summary.
const LONGEST_SUMMARY_PERIOD: usize = 40;

impl Chain {
    /// The closed form up to heap 10^18, a line each. A line that starts with spaces goes on from the one before.
    pub fn clauses(&self) -> Vec<String> {
        self.clauses_with("Up to heap 10^18", &self.twisted_bits(false))
    }

    /// The plain values as a formula.
    fn plain_rule(&self) -> String {
        match (self.plain.saltus, &self.plain.constants[..]) {
            (_, [0]) => "P(n) = n".into(),
            (_, &[constant]) => format!("P(n) = n {} {}", if constant < 0 { '-' } else { '+' }, constant.abs()),
            (saltus, constants) => {
                let climb = if saltus == 1 { String::new() } else { saltus.to_string() };
                format!("P({}k + r) = {climb}k + c(r) with c = ({})", constants.len(), joined(constants, ", "))
            }
        }
    }

    /// Which bits have which twist. With `goes_on`, every later bit has the twist of the last.
    fn twisted_bits(&self, goes_on: bool) -> String {
        let twists = &self.twist.0;
        let mut lows = Vec::from_iter(twists.iter().copied().filter(|&low| low != 0));
        lows.sort_unstable();
        lows.dedup();
        let bits = Vec::from_iter(0..twists.len());
        let with = |low: i64| {
            let runs = bits.chunk_by(|&a, &b| twists[a] == twists[b]).filter(|run| twists[run[0]] == low);
            let name = |run: &[usize]| match *run {
                [first, ..] if goes_on && run.ends_with(&[twists.len() - 1]) => format!("k ≥ {first}"),
                [first, .., last] => format!("k = {first} to {last}"),
                _ => format!("k = {}", run[0]),
            };
            format!("t(k) = {low} for {}", joined(runs.map(name), ", ").replace(", k = ", ", "))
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
        // Heap 0 is never among the exceptions that are kept.
        let zero = (self.plain.at(0) != 0).then_some(0);
        let single = zero.into_iter().chain(self.exceptions().take(listed));
        let single = Vec::from_iter(single.filter_map(|heap| Some(format!("G({heap}) = {}", self.value(heap)?))));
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
            return self.chain.clauses_with("For every heap", &self.chain.twisted_bits(true));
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
        let Chain { plain, twist, exceptions, .. } = &*self.chain;
        let rule = match plain.constants.len() {
            ..=LONGEST_SUMMARY_PERIOD => self.chain.plain_rule(),
            period => format!("period {period} with saltus {}", plain.saltus),
        };
        let twisted = if twist.top_bit().is_some() { ", twisted" } else { "" };
        let scope = if self.has_ended() { "in all" } else { "up to heap 10^18" };
        format!("{}: {rule}{twisted}; exceptions {scope}: {}", self.periodicity(), exceptions.len())
    }

    /// What is proved, in sentences for a paper, with the mathematics in TeX between dollar signs.
    pub fn statement(&self) -> String {
        let Evidence { form, values } = self.evidence();
        let listed = |numbers: &[u64]| format!("${}$", joined(numbers, "$, $"));
        let mut sentences = vec![format!(
            r"For all integers $k$ and $0 \le r < {period}$, put $P({period}k + r) = {}k + c(r)$, where $c(0), c(1), \dots$ are ${}$.",
            form.saltus,
            joined(&form.constants, "$, $"),
            period = form.constants.len(),
        )];
        let is_twisted = self.chain.twist.top_bit().is_some() || form.group.len() > 1;
        if is_twisted {
            sentences.push(format!(
                r"Let $L(v)$ be the nim-sum of $v$ and of $t_i$ for each bit $2^i$ of $v$. Here $t_0, t_1, \dots$ begin {}. A later $t_i$ is $P(n) - 2^i$ if that is among {}, and otherwise $0$, where $n$ is the first heap of value $2^i$.",
                listed(&form.twists),
                listed(&form.group),
            ));
        }
        let value_of = |heap: &str| if is_twisted { format!("L(P({heap}))") } else { format!("P({heap})") };
        sentences.push(format!(r"Then $G(0), \dots, G({})$ are {}.", values.len() - 1, listed(values)));
        let exceptions = match self.all_links() {
            Some(links) if links.is_empty() => String::new(),
            Some(links) => {
                format!(
                    ", except that {}",
                    joined(links.iter().map(|[heap, value]| format!("$G({heap}) = {value}$")), ", ")
                )
            }
            None => format!(
                r", or else $G(n) = {0}$ for an integer $m < n$ that is not a non-empty heap of value ${0}$",
                value_of("m")
            ),
        };
        sentences.push(format!("Every later heap has $G(n) = {}${exceptions}.", value_of("n")));
        if self.is_aperiodic() {
            sentences.push("The sequence is neither eventually periodic nor eventually arithmetic-periodic.".into());
        }
        sentences.join("\n")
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

fn joined(items: impl IntoIterator<Item: ToString>, separator: &str) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(separator)
}
