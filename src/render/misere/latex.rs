//! A game's misère quotient as a LaTeX document, whose body can be pasted into a paper.

use std::io::{self, Write};

use super::{row_length, tables, verdict};
use crate::ask::Misere;

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[a4paper,margin=20mm]{geometry}
\usepackage{longtable}
\begin{document}";

/// About how many characters of the text form fit across the page.
const ROOM: usize = 120;

/// Writes the verdict, the presentation, and the tables of the heaps.
pub fn write_latex(out: &mut dyn Write, misere: &Misere) -> io::Result<()> {
    // A code holds only letters, digits and punctuation, and never this delimiter.
    writeln!(out, "{PREAMBLE}\n\\begin{{flushleft}}\nThe game \\verb|{}|", misere.row.game)?;
    writeln!(out, "{}\n\\end{{flushleft}}", verdict(&misere.row).join("\n").replace('è', r"\`e"))?;
    let generators = list(misere.generators.iter().map(|(name, _)| math(name)));
    let relations = list(misere.relations.iter().map(|(word, name)| format!("{{{} = {}}}", math(word), math(name))));
    let losing = list(misere.losing.iter().map(|word| math(word)));
    writeln!(out, "\\begin{{flushleft}}\n$\\mathcal{{Q}} = \\langle {generators} \\mid\n{relations} \\rangle$\n")?;
    writeln!(out, "\\medskip\n$\\mathcal{{P}} = \\{{{losing}\\}}$\n\\end{{flushleft}}")?;
    for (title, cells) in tables(misere) {
        let length = row_length(&misere.row, ROOM / (cells.iter().map(String::len).max().unwrap_or(0) + 3));
        writeln!(out, "\\noindent {title}:\n\\begin{{longtable}}{{r|*{{{length}}}{{l}}}}")?;
        let heading = String::from_iter((1..=length).map(|column| format!(" & {column}")));
        writeln!(out, "{heading} \\\\ \\hline \\endhead")?;
        for (at, row) in cells.chunks(length).enumerate() {
            let row = String::from_iter(row.iter().map(|cell| format!(" & ${}$", math(cell))));
            writeln!(out, "${}+${row} \\\\", at * length)?;
        }
        writeln!(out, "\\end{{longtable}}")?;
    }
    writeln!(out, "\\end{{document}}")
}

/// `items` with commas, after each of which a line may break.
fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(",\\allowbreak\\,\n")
}

/// A word or a genus in mathematical mode: `x12^10` becomes `x_{12}^{10}`.
fn math(text: &str) -> String {
    let mut math = String::new();
    let mut chars = text.chars().filter(|c| !"()".contains(*c)).peekable();
    while let Some(c) = chars.next() {
        let number =
            String::from_iter(std::iter::from_fn(|| chars.next_if(|next| next.is_ascii_digit() || *next == ',')));
        math += &match c {
            '^' => format!("^{{{number}}}"),
            'x' if !number.is_empty() => format!("x_{{{number}}}"),
            _ => format!("{c}{number}"),
        };
    }
    math
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_raised_and_lowered_whole() {
        let shown = ["1", "ab^12c", "x1 x12^10", "wx^2", "4^146", "10^(8,10)"].map(super::math);
        assert_eq!(shown, ["1", "ab^{12}c", "x_{1} x_{12}^{10}", "wx^{2}", "4^{146}", "10^{8,10}"]);
    }
}
