//! A survey as a table for people, in Markdown or LaTeX, or as records for programs.

mod latex;
mod markdown;
mod records;

pub use latex::write_latex;
pub use markdown::write_markdown;
pub use records::{write_csv, write_json};

use super::markup::{cut, grouped};
use crate::game::Family;
use crate::study::survey::{Group, Repetition, Survey};
use crate::{GameClass, Row};

/// Combines with the digit before it.
const DOT_ABOVE: char = '\u{307}';

/// The most characters of a name or a set that a table shows. No code is longer.
const LONGEST_NAME: usize = 68;

const HEADINGS: [&str; 9] =
    ["No.", "Games", "Equality", "Cousin", "Period", "Saltus", "Preperiod", "Exceptional values", "Periodic part"];

const LEGEND: [&str; 3] = [
    "The games of a row have the same values. Where the row says “theorem”, that holds at every heap, since each \
     has a proved pattern and they agree to the end of its first period. “Observed” marks a row where some equality is \
     known only within the census’s heaps. A game with an asterisk has an unproved pattern; the others of its row are \
     equal by theorem, unless they are automatic.",
    "Cousins have the same values after a different number of zeros: “12 + 2” is the sequence of row 12 with two more \
     zeros before it. Between games with no asterisk, that too is a theorem.",
    "The periodic part starts at the heap in the column Preperiod, and has a dot over its first and last values. Each \
     repetition adds the saltus. Continued backwards, it gives every earlier value but the exceptional ones.",
];

/// The rows of one class, as plain text.
struct SurveySection {
    title: String,
    lines: Vec<[String; HEADINGS.len()]>,
}

fn title(survey: &Survey) -> String {
    format!("The settled games of a census to heap {}", grouped(survey.heaps))
}

/// What the table holds, in a sentence.
pub fn summary(survey: &Survey) -> String {
    format!(
        "{}. Left out as unsettled: {}.",
        counts(survey.groups.iter().enumerate()),
        grouped(survey.unsettled as u64)
    )
}

fn counts<'a>(groups: impl Iterator<Item = (usize, &'a Group<'a>)>) -> String {
    let tally = |[games, all, firsts]: [usize; 3], (index, group): (usize, &Group)| {
        [games + group.rows.len(), all + 1, firsts + usize::from(group.first_cousin == index)]
    };
    let counted =
        |count: usize, noun: &str| format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" });
    let [games, all, firsts] = groups.fold([0; 3], tally);
    format!("{} in {}, or {} up to a shift", counted(games, "game"), counted(all, "sequence"), grouped(firsts as u64))
}

/// With at most `limit` values in a cell.
fn sections(survey: &Survey, limit: usize) -> impl Iterator<Item = SurveySection> {
    let section = move |&class: &GameClass| {
        let groups = || survey.groups.iter().enumerate().filter(|(_, group)| group.rows[0].game_class() == class);
        let lines = groups().map(|(index, group)| line(index, group, limit)).collect();
        let (initial, rest) = class.adjective().split_at(1);
        SurveySection { title: format!("{}{rest}: {}", initial.to_uppercase(), counts(groups())), lines }
    };
    GameClass::ALL.iter().map(section).filter(|section| !section.lines.is_empty())
}

fn line(index: usize, group: &Group, limit: usize) -> [String; HEADINGS.len()] {
    let games = group.rows.iter().map(|row| game(row)).collect::<Vec<_>>().join(", ");
    let cousin = if group.first_cousin == index {
        String::new()
    } else {
        format!("{} + {}", group.first_cousin + 1, group.shift)
    };
    let [period, saltus, preperiod, exceptions, part] = match &group.sequence {
        Some(sequence @ Repetition { pattern, .. }) => [
            pattern.period.to_string(),
            pattern.saltus.to_string(),
            pattern.preperiod.to_string(),
            exceptions(sequence, limit),
            periodic_part(sequence, limit),
        ],
        None => ["", "", "", "", &group.rows[0].note].map(String::from),
    };
    [(index + 1).to_string(), games, equality(group).into(), cousin, period, saltus, preperiod, exceptions, part]
}

fn equality(group: &Group) -> &'static str {
    if group.is_theorem() { "theorem" } else { "observed" }
}

fn game(row: &Row) -> String {
    let code = cut(&row.game.to_string(), LONGEST_NAME) + if row.proof.is_some() { "" } else { "*" };
    // Another spelling of the code, or its family, would only repeat it.
    let is_spelling =
        !row.name.starts_with(|c: char| c.is_alphabetic() || c == '{') && row.name.parse::<Family>().is_ok();
    if row.name.is_empty() || is_spelling { code } else { format!("{code} ({})", cut(&row.name, LONGEST_NAME)) }
}

/// The last ones, if there are more than `limit`: the very last is the one that tables quote.
fn exceptions(sequence: &Repetition, limit: usize) -> String {
    let all = sequence.exceptions();
    let hidden = all.len().saturating_sub(limit);
    let shown = all[hidden..].iter().map(|(heap, value)| format!("G({heap})={value}"));
    let others = (hidden > 0).then(|| format!("{} earlier ones", grouped(hidden as u64)));
    others.into_iter().chain(shown).collect::<Vec<_>>().join(", ")
}

/// As in *Winning Ways*: dots over the first and last values, and then the saltus in brackets. Single digits run
/// together, in tens if they are many. More than `limit` values, at least 2, lose their middle.
fn periodic_part(sequence: &Repetition, limit: usize) -> String {
    let (values, saltus) = (sequence.periodic_part(), sequence.pattern.saltus);
    let (last, is_digits) = (values.len() - 1, values.iter().all(|&value| value < 10));
    let mut text = String::new();
    for at in (0..last.min(limit - 1)).chain([last]) {
        text += match at {
            0 => "",
            _ if at == last && last >= limit => " … ",
            _ if !is_digits => ", ",
            _ if last >= 20 && at % 10 == 0 => " ",
            _ => "",
        };
        text += &values[at].to_string();
        text.extend((at == 0 || at == last).then_some(DOT_ABOVE));
    }
    if saltus > 0 { format!("{text} (+{saltus})") } else { text }
}
