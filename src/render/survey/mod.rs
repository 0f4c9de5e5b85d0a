//! A survey as tables for people, in Markdown or LaTeX, or as records for programs.

mod latex;
mod markdown;
mod records;

pub use latex::{write_latex, write_latex_tables};
pub use markdown::write_markdown;
pub use records::{write_csv, write_json};

use super::markup::{DOT_ABOVE, Markup, counted, cut, grouped};
use crate::game::{Family, is_family_of_sets};
use crate::proof::automaton::{Case, Formula, Notation};
use crate::proof::chained::Chained;
use crate::study::survey::{Group, Repetition, Survey};
use crate::{GameClass, Row};

/// The most characters of a name or a set that a table shows. No code is longer.
const LONGEST_NAME: usize = 68;

/// A period of single digits is written in groups of this many, once it is longer than a column is wide.
const DIGITS_A_GROUP: usize = 10;
const UNBROKEN_DIGITS: usize = 12;

/// The links of a chain soon have many digits, and `saltus classify` lists them all.
const MOST_LINKS: usize = 12;

const LEGEND: [&str; 4] = [
    "The games of a row have the same values. Where the row says “theorem”, that holds at every heap, since each \
     has a proved pattern and they agree to the end of its first period. “Observed” marks a row where some equality is \
     known only within the census’s heaps. A game with an asterisk has an unproved pattern; the others of its row are \
     equal by theorem, if it gives a periodic part.",
    "Cousins have the same values after a different number of zeros: “12 + 2” is the sequence of row 12 with two more \
     zeros before it. Between games with no asterisk, that too is a theorem.",
    "The periodic part starts at the preperiod. Single digits run together, with a dot over the first and the last. \
     If some value is larger, the values stand in square brackets, with commas between them. Each repetition adds the \
     saltus. Continued backwards, the periodic part gives every earlier value but the exceptional ones.",
    "The unsettled games of a row agree within the census’s heaps. A refuted pattern is written period/saltus/preperiod.",
];

/// A column's heading, in full and for a narrow page, and what it holds.
#[derive(Clone, Copy)]
struct Column(&'static str, &'static str, Content);

#[derive(Clone, Copy, PartialEq)]
enum Content {
    /// A number that fits this many of TeX's points.
    Number(u32),
    /// A word that fits this many points.
    Word(u32),
    /// Text that is broken into lines. It gets this many shares of the width that the other columns leave.
    Lines(u32),
}

const NUMBER: Column = Column("No.", "No.", Content::Number(18));
const GAMES: Column = Column("Games", "Games", Content::Lines(5));
const EQUALITY: Column = Column("Equality", "Equality", Content::Word(33));

const WITH_PATTERN: &[Column] = &[
    NUMBER,
    GAMES,
    EQUALITY,
    Column("Cousin", "Cousin", Content::Word(28)),
    Column("Period", "Per.", Content::Number(22)),
    Column("Saltus", "Sal.", Content::Number(18)),
    Column("Preperiod", "Pre.", Content::Number(26)),
    Column("Exceptional values", "Exceptional values", Content::Lines(5)),
    Column("Periodic part", "Periodic part", Content::Lines(6)),
];
const WITH_FORMULA: &[Column] = &[NUMBER, GAMES, EQUALITY, Column("Values", "Values", Content::Lines(17))];
const UNSETTLED: &[Column] = &[
    NUMBER,
    GAMES,
    Column("Largest value", "Largest value", Content::Lines(3)),
    Column("Refuted pattern", "Refuted pattern", Content::Lines(3)),
];

/// A cell, already in its markup, as phrases with spaces between them. A long cell can be cut between any two.
type Cell = Vec<String>;

/// The sequences of one class.
struct Table {
    title: String,
    columns: &'static [Column],
    rows: Vec<Vec<Cell>>,
}

fn title(survey: &Survey) -> String {
    format!("The games of a census to heap {}", grouped(survey.heaps))
}

/// What the tables hold, in a sentence or two.
pub fn summary(survey: &Survey) -> String {
    let [settled, unsettled] = [true, false]
        .map(|wanted| Vec::from_iter(survey.groups.iter().enumerate().filter(|(_, it)| it.is_settled() == wanted)));
    format!("Settled: {}. Unsettled: {}.", counts(&settled), counts(&unsettled))
}

fn counts(groups: &[(usize, &Group)]) -> String {
    let games = groups.iter().map(|(_, group)| group.rows.len()).sum();
    let counts = format!("{} in {}", counted(games, "game"), counted(groups.len(), "sequence"));
    match groups.iter().filter(|(index, group)| group.first_cousin == *index).count() {
        unshifted if unshifted < groups.len() => format!("{counts}, or {} up to a shift", grouped(unshifted as u64)),
        _ => counts,
    }
}

/// How cells are written.
#[derive(Clone, Copy)]
struct Style {
    markup: Markup,
    /// The most values in a list, at least 2.
    limit: usize,
}

impl Style {
    fn tables(self, survey: &Survey) -> impl Iterator<Item = Table> {
        GameClass::ALL.iter().filter_map(move |&class| {
            let groups = Vec::from_iter(survey.groups.iter().enumerate().filter(|(_, it)| it.class() == class));
            let columns = match groups.first()?.1 {
                group if group.rows[0].pattern.is_some() => WITH_PATTERN,
                group if group.is_settled() => WITH_FORMULA,
                _ => UNSETTLED,
            };
            let (initial, rest) = class.adjective().split_at(1);
            Some(Table {
                title: format!("{}{rest}: {}", initial.to_uppercase(), counts(&groups)),
                columns,
                rows: groups.iter().map(|&(index, group)| self.row(index, group)).collect(),
            })
        })
    }

    fn row(self, index: usize, group: &Group) -> Vec<Cell> {
        let first = group.rows[0];
        let games = Vec::from_iter(group.rows.iter().map(|row| game(row))).join(", ");
        let mut cells = vec![self.words(index + 1), self.words(games)];
        cells.extend(group.is_settled().then(|| self.words(equality(group))));
        if let Some(pattern) = first.pattern {
            let cousin = (group.first_cousin != index).then(|| format!("{} + {}", group.first_cousin + 1, group.shift));
            cells.push(self.words(cousin.unwrap_or_default()));
            cells.extend([pattern.period, pattern.saltus, pattern.preperiod].map(|figure| self.words(figure)));
            cells.extend(match &group.sequence {
                Some(sequence) => [self.values(&sequence.exceptions()), self.periodic_part(sequence)],
                None => [self.words("not listed"), self.words("past the census’s heaps")],
            });
        } else if group.is_settled() {
            cells.push(match (&group.formula, &group.chained) {
                (Some(formula), _) => self.formula(formula),
                (_, Some(chained)) => self.chained(chained),
                _ => self.words(&first.note),
            });
        } else {
            let refuted = first.refuted.map(|it| format!("{} breaks at heap {}", it.pattern, it.heap));
            cells.push(self.values(&[(first.max_heap, first.max_value)]));
            cells.push(self.words(refuted.unwrap_or_default()));
        }
        cells
    }

    fn words(self, text: impl ToString) -> Cell {
        let word = |word: &str| match self.markup {
            // TeX finds no place to break a long code.
            Markup::Latex
                if word.len() > UNBROKEN_DIGITS
                    && word.bytes().all(|c| c.is_ascii_hexdigit() || b".,*".contains(&c)) =>
            {
                Vec::from_iter(word.as_bytes().chunks(DIGITS_A_GROUP).map(String::from_utf8_lossy))
                    .join(r"\allowbreak{}")
            }
            _ => self.markup.text(word),
        };
        text.to_string().split(' ').map(word).collect()
    }

    /// The last of these heaps with their values, since the very last is the one that tables quote.
    fn values<T: std::fmt::Display>(self, all: &[(T, T)]) -> Cell {
        let hidden = all.len().saturating_sub(self.limit);
        let shown = all[hidden..].iter().map(|(heap, value)| match self.markup {
            Markup::Markdown => format!("G({heap})={value}"),
            Markup::Latex => format!(r"$G({heap}){{=}}\allowbreak{value}$"),
        });
        joined((hidden > 0).then(|| format!("{} earlier ones", grouped(hidden as u64))).into_iter().chain(shown), ",")
    }

    /// A dot over a number of two digits would seem to mark one of them, so a period that has such a number is bracketed.
    fn periodic_part(self, sequence: &Repetition) -> Cell {
        let values = sequence.periodic_part();
        let part = match values.iter().all(|&value| value < 10) {
            true => dotted(values, self.limit, UNBROKEN_DIGITS),
            false => format!("[{}]", shortened(values.iter().map(u64::to_string).collect(), self.limit).join(", ")),
        };
        self.words(with_saltus(part, sequence))
    }

    /// Both languages write mathematics between dollar signs.
    fn formula(self, formula: &Formula) -> Cell {
        let case = |case: Case| {
            let ruler = if case.has_ruler { " where $2^m$ exactly divides $k$" } else { "" };
            format!(r"${}$ for $k \ge {}${ruler}", case.equation, case.least_k)
        };
        let mut clauses: Vec<Cell> = Vec::new();
        let single = Vec::from_iter(formula.exceptions().iter().map(|&[heap, value]| (heap, value)));
        clauses.extend((!single.is_empty()).then(|| self.values(&single)));
        clauses.extend(formula.families(Notation::Tex).into_iter().map(|family| vec![case(family)]));
        let otherwise = |clauses: &[Cell]| Vec::from_iter((!clauses.is_empty()).then(|| "otherwise".to_owned()));
        for rule in shortened(formula.rules(Notation::Tex).into_iter().map(case).collect(), self.limit) {
            clauses.push([otherwise(&clauses), vec![rule]].concat());
        }
        let mut main = [otherwise(&clauses), vec![format!("${}$", formula.main_rule())]].concat();
        if formula.period() > 1 {
            let constants = formula.constants().into_iter().map(|[r, constant]| format!("$c({r}) = {constant}$"));
            let constants = shortened(constants.collect(), self.limit).into_iter();
            main.push("with".into());
            main.extend(joined(constants, ","));
        }
        clauses.push(main);
        let others = clauses.len() - 1;
        clauses[..others].iter_mut().filter_map(|clause| clause.last_mut()).for_each(|end| end.push(';'));
        clauses.concat()
    }

    fn chained(self, chained: &Chained) -> Cell {
        let form = chained.closed_form_tex(self.limit.min(MOST_LINKS));
        let text = format!("With {}: {form}.", chained.periodicity());
        // A cell may be cut between two phrases, so a formula has to be a single one.
        let mut is_math = false;
        let is_gap = |c: char| {
            is_math ^= c == '$';
            c == ' ' && !is_math
        };
        text.split(is_gap).map(String::from).collect()
    }
}

/// `items` with `mark` after each but the last.
fn joined(items: impl Iterator<Item = String>, mark: &str) -> Cell {
    let mut items = Vec::from_iter(items);
    items.iter_mut().rev().skip(1).for_each(|item| *item += mark);
    items
}

/// More than `limit` items lose their middle to an ellipsis.
fn shortened(mut items: Vec<String>, limit: usize) -> Vec<String> {
    if items.len() > limit {
        items.splice(limit - 1..items.len() - 1, ["…".into()]);
    }
    items
}

fn equality(group: &Group) -> &'static str {
    if group.is_theorem() { "theorem" } else { "observed" }
}

fn game(row: &Row) -> String {
    let mark = if row.pattern.is_some() && row.proof.is_none() { "*" } else { "" };
    let code = cut(&row.code(), LONGEST_NAME) + mark;
    // Another spelling of the code, or its family, would only repeat it.
    let is_spelling =
        !row.name.starts_with(|c: char| c.is_alphabetic() || c == '{') && row.name.parse::<Family>().is_ok();
    if row.name.is_empty() || is_spelling || is_family_of_sets(&row.name) {
        code
    } else {
        format!("{code} ({})", cut(&row.name, LONGEST_NAME))
    }
}

/// As in *Winning Ways*, with dots over the first and last values. Single digits run together, and more than
/// `unbroken` of them are set in groups.
fn dotted(values: &[u64], limit: usize, unbroken: usize) -> String {
    let last = values.len() - 1;
    let is_digits = values.iter().all(|&value| value < 10);
    let mut text = String::new();
    for at in (0..last.min(limit - 1)).chain([last]) {
        text += match at {
            0 => "",
            _ if at == last && last >= limit => " … ",
            _ if !is_digits => ", ",
            _ if last >= unbroken && at % DIGITS_A_GROUP == 0 => " ",
            _ => "",
        };
        text += &values[at].to_string();
        text.extend((at == 0 || at == last).then_some(DOT_ABOVE));
    }
    text
}

fn with_saltus(part: String, sequence: &Repetition) -> String {
    match sequence.pattern.saltus {
        0 => part,
        saltus => format!("{part} (+{saltus})"),
    }
}
