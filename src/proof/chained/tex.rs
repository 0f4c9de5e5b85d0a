//! A chained form for a paper: sentences, with the mathematics in TeX between dollar signs.

use super::chain::Chain;
use super::text::joined;
use super::{Chained, Evidence};

/// A longer list of the residues that are never links would only clutter a theorem.
const MOST_STEADY: usize = 32;

const TWIST: &str = "$L(v)$ is the nim-sum of $v$ and of $t(k)$ for each bit $2^k$ of $v$";

impl Chain {
    /// The definition of the plain values.
    fn plain_tex(&self) -> String {
        match &self.plain.constants[..] {
            [_] => format!("${}$", self.plain_rule()),
            constants => format!(
                r"${}$ for $0 \le r < {}$, with $c(0), c(1), \dots = {}$",
                self.plain_equation(),
                constants.len(),
                joined(constants, "$, $")
            ),
        }
    }

    /// The definition of the twist, if there is one. With `goes_on`, every later bit has the twist of the last.
    fn twist_tex(&self, goes_on: bool) -> Option<String> {
        let bits = self.twisted_bits(goes_on, |math| format!("${}$", math.replace('≥', r"\ge")));
        (!bits.is_empty()).then(|| format!("{TWIST}, with {bits}, and otherwise $0$"))
    }
}

impl Chained {
    /// The values in one sentence without its full stop: all of them if the chain has ended, and else those up to
    /// heap 10^18. It lists at most `limit` exceptions.
    pub fn closed_form_tex(&self, limit: usize) -> String {
        let chain = &self.chain;
        let scope = if self.has_ended() { r"for every $n \ge 0$" } else { r"for $0 \le n \le 10^{18}$" };
        let twist = chain.twist_tex(self.has_ended());
        let value = if twist.is_some() { "L(P(n))" } else { "P(n)" };
        let definitions = joined([chain.plain_tex()].into_iter().chain(twist), ", and ");
        let all = Vec::from_iter(chain.zero_exception().into_iter().chain(chain.links_from(1)));
        let listed = joined(all.iter().take(limit).map(|[heap, value]| format!("$G({heap}) = {value}$")), ", ");
        let exceptions = match all.len().saturating_sub(limit) {
            _ if all.is_empty() => String::new(),
            0 => format!(", except that {listed}"),
            more => format!(", except that {listed}, and at {more} later heaps"),
        };
        format!("$G(n) = {value}$ {scope}{exceptions}. Here {definitions}")
    }

    /// What the certificate proves.
    pub fn statement(&self) -> String {
        let form = match self.has_ended() {
            true => format!("Then {}.", self.closed_form_tex(usize::MAX)),
            false => self.rule_of_links(),
        };
        let period = "\nThe sequence is neither eventually periodic nor eventually arithmetic-periodic.";
        form + if self.is_aperiodic() { period } else { "" }
    }

    /// The conclusion of the chain theorem, which gives each value from the earlier ones.
    fn rule_of_links(&self) -> String {
        let Evidence { form, values } = self.evidence();
        let listed = |numbers: &[u64]| format!("${}$", joined(numbers, "$, $"));
        let mut sentences = vec![format!("Define $P$ on all integers by {}.", self.chain.plain_tex())];
        let is_twisted = self.chain.is_twisted() || form.group.len() > 1;
        if is_twisted {
            sentences.push(format!(
                r"The twist {TWIST}, where $t(0), t(1), \dots$ begin {}. A later $t(k)$ is $P(n) - 2^k$ if that is among {}, and otherwise $0$, where $n$ is the first heap of value $2^k$.",
                listed(&form.twists),
                listed(&form.group),
            ));
        }
        let [own, earlier] =
            ["P(n)", "P(m)"].map(|plain| if is_twisted { format!("L({plain})") } else { plain.into() });
        sentences.push(format!(r"Call an integer $n$ regular if $n \ge 1$ and $G(n) = {own}$."));
        sentences.push(format!(r"Then $G(0), \dots, G({})$ are {}.", values.len() - 1, listed(values)));
        sentences.push(format!(
            r"Every later $G(n)$ is the least value that no move from $n$ reaches, among ${own}$ and the ${earlier}$ of the integers $m < n$ that are not regular and have $P(m) \ge 0$."
        ));
        if (1..=MOST_STEADY).contains(&form.steady.len()) {
            let modulus = form.constants.len() as u64 * form.block / form.saltus;
            let residues = listed(&form.steady);
            sentences.push(format!("A later heap is regular if its residue modulo ${modulus}$ is among {residues}."));
        }
        sentences.join("\n")
    }
}
