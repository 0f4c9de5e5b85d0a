//! A survey in Markdown.

use std::io::{self, Write};

use super::{Column, Content, LEGEND, Markup, Style, Survey, Table, summary, title};

/// A table for each class, with at most `limit` values in a list.
pub fn write_markdown(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {}\n\n{}\n\n{}", title(survey), summary(survey), LEGEND.join("\n\n"))?;
    for Table { title, columns, rows } in (Style { markup: Markup::Markdown, limit }).tables(survey) {
        let headings = Vec::from_iter(columns.iter().map(|&Column(heading, ..)| heading));
        let rule = |column: &Column| if matches!(column, Column(.., Content::Number(_))) { "|--:" } else { "|---" };
        writeln!(
            out,
            "\n## {title}\n\n| {} |\n{}|",
            headings.join(" | "),
            String::from_iter(columns.iter().map(rule))
        )?;
        for cells in rows {
            writeln!(out, "| {} |", Vec::from_iter(cells.iter().map(|cell| cell.join(" "))).join(" | "))?;
        }
    }
    Ok(())
}
