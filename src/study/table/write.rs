//! A table as Markdown for people, or as CSV for scripts.

use std::io::Write;

use super::{Comparison, Figure, Mark};
use crate::{Game, Result};

impl Comparison {
    /// How many figures have each mark, in a sentence.
    pub fn summary(&self) -> String {
        let [agree, differ, open] = [Mark::Agrees, Mark::Differs, Mark::NotReached].map(|mark| self.count(mark));
        format!("Of {} published figures: {agree} agree, {differ} differ, {open} not reached.", agree + differ + open)
    }

    /// A grid for each section.
    pub fn write_markdown(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "# {}\n\n{}\n", self.title, self.summary())?;
        writeln!(out, "Each cell gives our figure, then the published one in brackets unless they agree.")?;
        writeln!(out, "✓ agrees, ✗ differs, … is not reached. A cell with no sign is not compared.")?;
        for section in &self.sections {
            let Some(first) = section.lines.first() else { continue };
            let columns: Vec<&str> = first.cells.iter().map(|cell| cell.column).collect();
            writeln!(out, "\n## {}\n\n{}\n", section.title, section.note)?;
            writeln!(out, "| | heaps | {} |\n|---|---:|{}", columns.join(" | "), "---:|".repeat(columns.len()))?;
            for line in &section.lines {
                let cells: Vec<String> = line.cells.iter().map(markdown).collect();
                writeln!(out, "| {} | {} | {} |", line.name, line.heaps, cells.join(" | "))?;
            }
        }
        Ok(())
    }

    /// A record for each cell that holds anything.
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(["section", "row", "id", "heaps", "column", "published", "computed", "mark"])?;
        for section in &self.sections {
            for line in &section.lines {
                let (id, heaps) = (line.game.as_ref().map(Game::id).unwrap_or_default(), line.heaps.to_string());
                for cell in line.cells.iter().filter(|cell| !(cell.published.is_empty() && cell.computed.is_empty())) {
                    let Figure { column, published, computed, mark } = cell;
                    csv.write_record([
                        section.title,
                        &line.name,
                        &id,
                        &heaps,
                        column,
                        published,
                        computed,
                        mark.name(),
                    ])?;
                }
            }
        }
        Ok(csv.flush()?)
    }
}

fn markdown(cell: &Figure) -> String {
    let Figure { published, computed, .. } = cell;
    let text = match cell.mark {
        Mark::Agrees => format!("{computed} ✓"),
        Mark::Differs => format!("{computed} **✗** ({published})"),
        Mark::NotReached => format!("{computed} … ({published})"),
        Mark::Unpublished => computed.clone(),
    };
    text.trim_start().into()
}
