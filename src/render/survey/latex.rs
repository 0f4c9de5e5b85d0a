//! A survey in LaTeX, with only the base packages and fonts.

use std::io::{self, Write};

use super::{Cell, Column, Content, LEGEND, Markup, Style, Survey, Table, summary, title};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[a4paper,margin=15mm]{geometry}
\usepackage{array,longtable}
\begin{document}";

/// The space on each side of a column, in points.
const PADDING: u32 = 3;

/// A row cannot cross a page, so a cell goes on in the next row after about this many bytes for each share of the width.
const BYTES_A_SHARE: usize = 48;

/// A whole document, with at most `limit` values in a list.
pub fn write_latex(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{PREAMBLE}\n\\section*{{{}}}\n{}\n", title(survey), summary(survey))?;
    LEGEND.iter().try_for_each(|paragraph| writeln!(out, "{}\n", Markup::Latex.text(paragraph)))?;
    write_tables(survey, limit, out)?;
    writeln!(out, "\\end{{document}}")
}

/// The tables alone, for `\input`. They take the width of the text around them.
pub fn write_latex_tables(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "% {}. The preamble needs \\usepackage{{array,longtable}}.", title(survey))?;
    LEGEND.iter().try_for_each(|paragraph| writeln!(out, "% {paragraph}"))?;
    write_tables(survey, limit, out)
}

fn write_tables(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    for Table { title, columns, rows } in (Style { markup: Markup::Latex, limit }).tables(survey) {
        let headings = Vec::from_iter(columns.iter().map(|&Column(_, heading, _)| heading)).join(" & ");
        writeln!(out, "\\begingroup\\footnotesize\\setlength{{\\tabcolsep}}{{{PADDING}pt}}")?;
        // Without this, the dots over a period run into the rule above them.
        writeln!(out, "\\setlength{{\\extrarowheight}}{{3pt}}")?;
        writeln!(out, "\\begin{{longtable}}{{{}}}", column_types(columns))?;
        // A longtable starts a new page unless its first head and its first row both fit, so the title goes in the head.
        writeln!(out, "\\caption{{{title}}} \\\\\n{headings} \\\\ \\hline \\endfirsthead")?;
        writeln!(out, "{headings} \\\\ \\hline \\endhead")?;
        for cells in &rows {
            let cells = Vec::from_iter(cells.iter().zip(columns).map(|(cell, column)| pieces(cell, column)));
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let piece = |cell: &Vec<String>| cell.get(line).cloned().unwrap_or_default();
                writeln!(out, "{} \\\\", Vec::from_iter(cells.iter().map(piece)).join(" & "))?;
            }
            writeln!(out, "\\hline")?;
        }
        writeln!(out, "\\end{{longtable}}\\endgroup")?;
    }
    Ok(())
}

/// Every width is fixed, so one run of LaTeX aligns the table.
fn column_types(columns: &[Column]) -> String {
    let mut fixed = 0;
    let mut all_shares = 0;
    for &Column(.., content) in columns {
        fixed += 2 * PADDING;
        match content {
            Content::Number(points) | Content::Word(points) => fixed += points,
            Content::Lines(shares) => all_shares += shares,
        }
    }
    let column_type = |&Column(.., content): &Column| {
        let (side, width) = match content {
            Content::Number(points) => ("left", format!("{points}pt")),
            Content::Word(points) => ("right", format!("{points}pt")),
            Content::Lines(shares) => {
                ("right", format!(r"\dimexpr(\linewidth-{}pt)*{shares}/{all_shares}\relax", fixed + 1))
            }
        };
        format!("\n  >{{\\ragged{side}\\arraybackslash}}p{{{width}}}")
    };
    columns.iter().map(column_type).collect()
}

/// What `cell` has in each of the rows that it takes.
fn pieces(cell: &Cell, &Column(.., content): &Column) -> Vec<String> {
    let most = if let Content::Lines(shares) = content { shares as usize * BYTES_A_SHARE } else { usize::MAX };
    let mut pieces: Vec<String> = Vec::new();
    for phrase in cell {
        match pieces.last_mut().filter(|piece| piece.len() < most) {
            Some(piece) => piece.extend([" ", phrase]),
            None => pieces.push(phrase.clone()),
        }
    }
    pieces
}
