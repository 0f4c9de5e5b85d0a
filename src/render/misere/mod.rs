//! A game in misère play: in words, as LaTeX, and as a row of a census.

mod latex;

use std::io::{self, Write};

use crate::ask::{Limit, Misere, MisereRow, MisereStatus};
use crate::game::Rules;
use crate::misere::Scope;
use crate::{GameClass, Result};
pub use latex::write_latex;

/// The columns of a line of text.
const WIDTH: usize = 100;

/// A table has a period to a row if that is at most this long, and otherwise ten heaps.
const LONGEST_ROW: usize = 16;

/// The verdict, the presentation, and the tables of the heaps.
pub fn write_words(out: &mut dyn Write, misere: &Misere) -> io::Result<()> {
    writeln!(out, "{} {}\n", misere.row.game, verdict(&misere.row).join("\n"))?;
    write_list(out, "Generators:", misere.generators.iter().map(|(name, heap)| format!("{name} (heap {heap})")))?;
    write_list(out, "Relations: ", misere.relations.iter().map(|(word, name)| format!("{word} = {name}")))?;
    write_list(out, "P-portion: ", misere.losing.iter().cloned())?;
    let growth = misere.growth.iter().map(|grown| format!("heap {} ({}/{})", grown.heap, grown.order, grown.p_portion));
    write_list(out, "It grew at:", growth)?;
    for (title, cells) in tables(misere) {
        writeln!(out, "\n{title}:")?;
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        let length = row_length(&misere.row, WIDTH / (width + 1));
        for (at, row) in cells.chunks(length).enumerate() {
            let row = String::from_iter(row.iter().map(|cell| format!(" {cell:width$}")));
            writeln!(out, "{:>1$}:{2}", 1 + at * length, cells.len().ilog10() as usize + 3, row.trim_end())?;
        }
    }
    Ok(())
}

/// Sentences of which the first follows the game's code.
fn verdict(row: &MisereRow) -> Vec<String> {
    let MisereRow { order, p_portion, last_heap, .. } = row;
    let mut sentences = vec![match (row.status, row.first_wild) {
        (MisereStatus::Open, Some(heap)) => {
            format!("is open at heap {last_heap} in misère play. It is wild, first at heap {heap}.")
        }
        (MisereStatus::Open, None) => format!("is open at heap {last_heap} in misère play. It is tame that far."),
        (_, Some(heap)) => format!("is solved in misère play. It is wild, first at heap {heap}."),
        (_, None) => "is solved in misère play. It is tame.".into(),
    }];
    let size = format!("has order {order}, and a P-portion of size {p_portion}");
    match row.period.zip(row.preperiod) {
        Some((period, preperiod)) => sentences.extend([
            format!("Its quotient {size}."),
            format!("The pretending function has period {period} from heap {preperiod} (proved at heap {last_heap})."),
        ]),
        None => sentences.push(format!("Its quotient to heap {last_heap} {size}.")),
    }
    let tail = |small| format!("A position with a heap above {small} has the same winner as in normal play (proved).");
    sentences.extend(row.tail.map(tail));
    sentences.extend(row.normal.map(|class| match class {
        GameClass::Unsettled => "Normal play is unsettled, so this goes only as far as its values are known.".into(),
        class => format!("Normal play is proved {}.", class.name()),
    }));
    if let Err(kind) = Scope::of(Rules::of(&row.game)) {
        sentences.push(format!("The theorems on periods and tails do not cover {kind}."));
    }
    if let Some(limit) = row.limit.filter(|&limit| limit != Limit::Heaps) {
        sentences.push(format!("The search ended at heap {}, because {limit}.", last_heap + 1));
        sentences.push("That does not show that any quotient is infinite.".into());
    }
    sentences
}

/// The title and the cells, from heap 1, of the pretending function and of the genus.
fn tables(misere: &Misere) -> impl Iterator<Item = (String, Vec<String>)> {
    let row = &misere.row;
    let (title, end) = match row.period.zip(row.preperiod) {
        Some((period, preperiod)) => (format!("of which the last {period} repeat"), preperiod + period),
        None => (format!("to heap {}", row.last_heap), row.last_heap + 1),
    };
    let last_genus = misere.genus.len().saturating_sub(1);
    let cut = if last_genus < row.last_heap { " (the budget reached no further)" } else { "" };
    let genus = misere.genus.iter().skip(1).map(ToString::to_string).collect();
    let tables = [
        (format!("The elements of the heaps, {title}"), misere.pretending[1..end].to_vec()),
        (format!("The genus of the heaps, to heap {last_genus}{cut}"), genus),
    ];
    tables.into_iter().filter(|(_, cells): &(_, Vec<String>)| !cells.is_empty())
}

/// How many heaps a row of a table has, where `room` of them would fit.
fn row_length(row: &MisereRow, room: usize) -> usize {
    let periods = row.period.map(|period| period * (10 / period).max(1)).filter(|&length| length <= LONGEST_ROW);
    periods.into_iter().chain([10, 5]).find(|&length| length <= room).unwrap_or(room.max(1))
}

/// Writes `items` with commas after `label`, on as many lines as they need.
fn write_list(out: &mut dyn Write, label: &str, items: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if label.len() + line.len() + item.len() + 4 <= WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    let list = if lines.is_empty() { "none".into() } else { lines.join(&format!(",\n{:1$} ", "", label.len())) };
    writeln!(out, "{label} {list}")
}

/// Writes a census, with a header.
pub fn write_csv(out: &mut dyn Write, rows: &[MisereRow]) -> Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    rows.iter().try_for_each(|row| writer.serialize(row))?;
    Ok(writer.flush()?)
}

/// How many rows have each status, as a sentence.
pub fn summary(rows: &[MisereRow]) -> String {
    let count =
        |status: MisereStatus| format!("{} {}", rows.iter().filter(|row| row.status == status).count(), status.name());
    let counts = [MisereStatus::Tame, MisereStatus::Wild, MisereStatus::Open].map(count).join(", ");
    match rows.iter().filter(|row| row.normal == Some(GameClass::Unsettled)).count() {
        0 => format!("{counts}."),
        unsettled => format!("{counts}. Of those solved, {unsettled} have a tail whose normal values are unsettled."),
    }
}
