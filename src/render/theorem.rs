//! What is proved of a game, as a theorem to paste into a paper.

use super::markup::Markup;
use crate::Pattern;
use crate::ask::Proof;
use crate::census::Finding;
use crate::proof::automaton::{Automatic, Case, Formula, Notation};
use crate::proof::chained::Chained;

/// A pattern's values are stated if its preperiod and period together are no longer than this, which fills some pages.
const MOST_VALUES: u64 = 2000;

/// How many digits fit across a table in a column of 12 cm, where the gap between two numbers counts as two.
const TABLE_WIDTH: usize = 52;

const AUTOMATIC: &str = "Then $G$ is neither eventually periodic nor eventually arithmetic-periodic, and a finite \
                         automaton that reads $n$ and $v$ side by side in binary decides whether $v = G(n)$.";

/// A part of a statement. Both languages write mathematics within a sentence between dollar signs.
enum Block {
    Sentence(String),
    Equations(Vec<Case>),
    /// Pairs of numbers, and the names of the first and the second of each.
    Table([&'static str; 2], Vec<[i128; 2]>),
}

/// The statement, and a sentence on how it was proved. `None` if nothing is proved.
pub fn theorem(proof: &Proof, markup: Markup) -> Option<String> {
    let Proof { game, finding, .. } = proof;
    let twisted = finding.automatic().and_then(Automatic::twisted_form);
    let method = twisted.map(Chained::theorem).or(proof.theorem())?;
    let (claim, formula) = match finding {
        _ if let Some(twisted) = twisted => (twisted.statement(), None),
        Finding::Automatic(automatic) => (AUTOMATIC.into(), automatic.formula().cloned()),
        Finding::Chained(chained) => (chained.statement(), None),
        _ => {
            let pattern = finding.pattern()?;
            let is_short = pattern.preperiod.saturating_add(pattern.period) <= MOST_VALUES;
            (recurrence(pattern), finding.proved().filter(|_| is_short).map(Formula::of_pattern))
        }
    };
    let name = markup.text(&game.to_string());
    let opening =
        format!("Let $G(n)$ be the Sprague–Grundy value of a heap of $n$ counters in the game {name}.\n{claim}");
    let cases = formula.as_ref().map_or(Vec::new(), cases);
    let mut proof = format!(
        "This was proved by computer: saltus {} checked the conditions of its {method} theorem.",
        env!("CARGO_PKG_VERSION")
    );
    // The certificate of a chain that goes on does not hold its links, so they stand outside the theorem.
    if let Some(chained) = finding.chained().filter(|chained| !chained.has_ended()) {
        let links = format!("Following the exceptions one by one gives {}.", chained.closed_form_tex(usize::MAX));
        proof += &match markup {
            Markup::Markdown => format!("\n\n{links}"),
            Markup::Latex => format!("\n\n{{\\raggedright {links}\\par}}"),
        };
    }
    Some(match markup {
        Markup::Markdown => markdown(&opening, &cases, &proof),
        Markup::Latex => latex(&opening, &cases, &proof).replace('–', "--"),
    })
}

fn recurrence(Pattern { period, saltus, preperiod }: Pattern) -> String {
    let climb = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
    format!(r"Then $G(n + {period}) = G(n){climb}$ for every $n \ge {preperiod}$.")
}

/// Cases of which each heap is in exactly one.
fn cases(formula: &Formula) -> Vec<Vec<Block>> {
    let mut cases = Vec::new();
    if !formula.exceptions().is_empty() {
        let lead = "The exceptions in this table:".into();
        cases.push(vec![Block::Sentence(lead), Block::Table(["n", "G(n)"], formula.exceptions().to_vec())]);
    }
    let families = formula.families(Notation::Tex);
    if !families.is_empty() {
        cases.push(vec![Block::Sentence("The heaps in these families:".into()), Block::Equations(families)]);
    }
    let rules = formula.rules(Notation::Tex);
    if !rules.is_empty() {
        let has_ruler = rules.iter().any(|rule| rule.has_ruler);
        let lead = format!(
            "The heaps of these forms{}{}:",
            if cases.is_empty() { "" } else { " that are in no earlier case" },
            if has_ruler { ", with $2^m$ the largest power of $2$ that divides $k$" } else { "" }
        );
        cases.push(vec![Block::Sentence(lead), Block::Equations(rules)]);
    }
    let heap = if cases.is_empty() { "every heap" } else { "every other heap" };
    let rule = formula.main_rule();
    cases.push(match formula.period() {
        1 => vec![Block::Sentence(format!("For {heap}, ${rule}$."))],
        period => vec![
            Block::Sentence(format!(r"For {heap}, ${rule}$, where $k \ge 0$, $0 \le r < {period}$, and $c$ is this:")),
            Block::Table(["r", "c(r)"], formula.constants()),
        ],
    });
    cases
}

const CASES: &str = r"Each heap $n \ge 0$ is in exactly one of these cases, where $k$ is an integer.";

/// The pairs of a table as several pairs of lines, each narrow enough for the page.
fn stripes(names: [&str; 2], pairs: &[[i128; 2]]) -> Vec<[Vec<String>; 2]> {
    let widest = pairs.iter().flatten().map(|number| number.to_string().len()).max().unwrap_or(0);
    let stripe = |some: &[[i128; 2]]| {
        [0, 1].map(|line| {
            [names[line].into()].into_iter().chain(some.iter().map(|pair| pair[line].to_string())).collect()
        })
    };
    pairs.chunks((TABLE_WIDTH / (widest + 2)).max(1)).map(stripe).collect()
}

fn latex(opening: &str, cases: &[Vec<Block>], proof: &str) -> String {
    let block = |block: &Block| match block {
        Block::Sentence(sentence) => format!("{sentence}\n"),
        Block::Equations(cases) => {
            let line = |case: &Case| format!(r"{} && (k \ge {})", case.equation.replace(" = ", " &= "), case.least_k);
            let lines = Vec::from_iter(cases.iter().map(line)).join(" \\\\\n");
            format!("\\begingroup\\allowdisplaybreaks\n\\begin{{align*}}\n{lines}\n\\end{{align*}}\n\\endgroup\n")
        }
        Block::Table(names, pairs) => {
            let array = |[above, below]: [Vec<String>; 2]| {
                let columns = above.len() - 1;
                let [above, below] = [above, below].map(|line| line.join(" & "));
                format!(
                    "\\par\\smallskip\n$\\begin{{array}}{{r|*{{{columns}}}{{r}}}}\n{above} \\\\ \\hline\n{below}\n\\end{{array}}$\n"
                )
            };
            String::from("\\nopagebreak") + &String::from_iter(stripes(*names, pairs).into_iter().map(array))
        }
    };
    let blocks = |case: &Vec<Block>| String::from_iter(case.iter().map(block));
    let body = match cases {
        [] => String::new(),
        [only] => blocks(only),
        _ => {
            let items = String::from_iter(cases.iter().map(|case| format!("\\item {}", blocks(case))));
            format!("{CASES}\n\\begin{{enumerate}}\n{items}\\end{{enumerate}}\n")
        }
    };
    format!(
        "% The preamble needs \\usepackage{{amsmath}} and \\newtheorem{{theorem}}{{Theorem}}.\n\
         \\begin{{theorem}}\\sloppy\n{opening}\n{body}\\end{{theorem}}\n{proof}"
    )
}

fn markdown(opening: &str, cases: &[Vec<Block>], proof: &str) -> String {
    let block = |block: &Block| match block {
        Block::Sentence(sentence) => format!("{sentence}\n\n"),
        Block::Equations(cases) => {
            let line = |case: &Case| format!("- ${}$ for $k \\ge {}$\n", case.equation, case.least_k);
            String::from_iter(cases.iter().map(line)) + "\n"
        }
        Block::Table(names, pairs) => {
            let table = |[above, below]: [Vec<String>; 2]| {
                let rule = "|--:".repeat(above.len());
                format!("| ${}$ |\n{rule}|\n| ${}$ |\n\n", above.join("$ | $"), below.join("$ | $"))
            };
            stripes(*names, pairs).into_iter().map(table).collect()
        }
    };
    let mut text = format!("**Theorem.** {opening}\n\n");
    if cases.len() > 1 {
        text += &format!("{CASES}\n\n");
    }
    for (number, case) in (1..).zip(cases) {
        if cases.len() > 1 {
            text += &format!("**Case {number}.** ");
        }
        text.extend(case.iter().map(block));
    }
    text + proof
}
