//! Text and numbers for pictures, pages and documents.

/// Puts a dot over the digit before it.
pub const DOT_ABOVE: char = '\u{307}';

/// A language that papers are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// With mathematics between dollar signs, as GitHub and Pandoc read it.
    Markdown,
    /// With only the base fonts.
    Latex,
}

impl Markup {
    /// `text` as text, whatever characters it has.
    pub fn text(self, text: &str) -> String {
        match self {
            Markup::Markdown => markdown_text(text),
            Markup::Latex => latex_text(text),
        }
    }
}

fn markdown_text(text: &str) -> String {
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

/// A character that the base fonts lack is given by its number.
fn latex_text(text: &str) -> String {
    let mut escaped = String::new();
    let mut chars = text.chars().peekable();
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

/// `text` as the content of an HTML or SVG element, or of a quoted attribute. XML has no control characters.
pub fn escape(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `text`, with an ellipsis for all past its first `most` characters.
pub fn cut(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A number with commas between its thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// Such as `1 game` or `1,200 games`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}
