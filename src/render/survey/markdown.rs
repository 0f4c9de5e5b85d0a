//! A survey in Markdown.

use std::io::{self, Write};

use super::{HEADINGS, LEGEND, Survey, SurveySection, sections, summary, title};

/// A table for each class, with at most `limit` values in a cell.
pub fn write_markdown(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "# {}\n\n{}\n\n{}", title(survey), summary(survey), LEGEND.join("\n\n"))?;
    for SurveySection { title, lines } in sections(survey, limit) {
        writeln!(out, "\n## {title}\n\n| {} |\n|--:|---|---|---|--:|--:|--:|---|---|", HEADINGS.join(" | "))?;
        lines.into_iter().try_for_each(|cells| writeln!(out, "| {} |", cells.map(|cell| escape(&cell)).join(" | ")))?;
    }
    Ok(())
}

/// `text` as the content of a cell.
fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            // Not every dialect lets a backslash escape these.
            '<' => escaped += "&lt;",
            '&' => escaped += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '^' | '@' => escaped.extend(['\\', c]),
            _ => escaped.push(if c.is_control() { ' ' } else { c }),
        }
    }
    escaped
}
