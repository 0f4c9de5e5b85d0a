//! A survey as a LaTeX document that needs only the base packages and fonts.

use std::io::{self, Write};

use super::{DOT_ABOVE, HEADINGS, LEGEND, Survey, SurveySection, sections, summary, title};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{array,longtable}
\newcolumntype{P}[1]{>{\raggedright\arraybackslash}p{#1}}
\begin{document}";

const COLUMNS: &str = "rP{60mm}llrrrP{46mm}P{50mm}";

/// A row cannot cross a page, so a cell goes on in the next row after about this many bytes.
const CELL_BYTES: usize = 400;

/// A table for each class, with at most `limit` values in a cell.
pub fn write_latex(survey: &Survey, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{PREAMBLE}\n\\section*{{{}}}\n{}", title(survey), summary(survey))?;
    LEGEND.iter().try_for_each(|paragraph| writeln!(out, "\n{}", escape(paragraph)))?;
    for SurveySection { title, lines } in sections(survey, limit) {
        writeln!(out, "\n\\subsection*{{{title}}}\n{{\\footnotesize\\begin{{longtable}}{{{COLUMNS}}}")?;
        writeln!(out, "{} \\\\ \\hline \\endhead", HEADINGS.join(" & "))?;
        for cells in &lines {
            let cells = cells.each_ref().map(|cell| pieces(cell));
            for row in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                let piece = |cell: &Vec<&str>| escape(cell.get(row).unwrap_or(&""));
                writeln!(out, "{} \\\\", cells.each_ref().map(piece).join(" & "))?;
            }
            writeln!(out, "\\hline")?;
        }
        writeln!(out, "\\end{{longtable}}}}")?;
    }
    writeln!(out, "\\end{{document}}")
}

/// `text`, cut at the first space after each [`CELL_BYTES`].
fn pieces(text: &str) -> Vec<&str> {
    let mut bytes = 0;
    let is_cut = |c: char| {
        bytes = if c == ' ' && bytes >= CELL_BYTES { 0 } else { bytes + c.len_utf8() };
        bytes == 0
    };
    text.split(is_cut).collect()
}

/// `text` as text. A character that the base fonts lack is given by its number.
fn escape(text: &str) -> String {
    let (mut escaped, mut chars) = (String::new(), text.chars().peekable());
    while let Some(c) = chars.next() {
        escaped += &match c {
            '0'..='9' if chars.next_if_eq(&DOT_ABOVE).is_some() => format!(r"\.{{{c}}}"),
            ',' if chars.peek().is_some_and(|&next| next != ' ') => r",\allowbreak{}".into(),
            '#' | '%' | '&' | '_' => format!(r"\{c}"),
            '{' | '}' => format!(r"$\{c}$"),
            '<' | '>' | '|' => format!("${c}$"),
            '\\' | '^' | '~' | '"' | '$' | '`' => format!(r"\texttt{{\symbol{{{}}}}}", c as u32),
            '-' if chars.peek() == Some(&'-') => "-{}".into(),
            '·' => r"$\cdot$".into(),
            '•' => r"$\bullet$".into(),
            '≥' => r"$\ge$".into(),
            '−' => "$-$".into(),
            '…' => r"\dots{}".into(),
            ' '..='~' | '‘' | '’' | '“' | '”' | '–' | '—' => c.into(),
            'À'..='ÿ' if !"ÐÞðþ×÷".contains(c) => c.into(),
            _ if c.is_whitespace() => " ".into(),
            _ => format!(r"\allowbreak{{}}[U+{:04X}]", c as u32),
        };
    }
    escaped
}
