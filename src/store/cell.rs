//! Single cells, and what spreadsheets do to them.

use std::ops::RangeInclusive;

use crate::Game;
use crate::game::Family;

/// A spreadsheet's default format shows at least this many digits before it rounds.
const SHOWN_DIGITS: usize = 9;

/// What stands for a byte that is not UTF-8. Excel's plain CSV has such bytes for the `·` of `·77` and for the
/// no-break space of `1 600`, where nothing else could stand.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// White space, and the invisible characters that pasting and joining files leave.
pub fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}' | '\u{feff}')
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_space)
}

/// Whether `text` starts with a spreadsheet's error value, which is no comment.
pub fn is_error(text: &str) -> bool {
    ["#NUM!", "#VALUE!", "#REF!", "#N/A", "#NAME?", "#DIV/0!"].iter().any(|error| text.starts_with(error))
}

/// A cell in a message: quoted, and cut if it is long.
pub fn shown(cell: &str) -> String {
    match cell.char_indices().nth(72) {
        Some((end, _)) => format!("{:?}…", &cell[..end]),
        None => format!("{cell:?}"),
    }
}

/// A code without the `'…` or `="…"` that keeps it text in a spreadsheet.
pub fn unguarded(cell: &str) -> &str {
    cell.trim_start_matches(['=', '\'', '"']).trim_end_matches(['\'', '"'])
}

/// A user's `text` as a cell that no spreadsheet takes for a formula, a number or a date.
pub fn guarded(text: &str) -> String {
    let is_family = || text.parse::<Family>().is_ok_and(|family| family.is_wild());
    let is_plain = text.chars().next().is_none_or(|first| first.is_alphabetic() || "{·•".contains(first));
    if is_plain && !is_worded_value(text) || is_family() { text.into() } else { format!("'{text}") }
}

/// Whether `text` is a truth value or a date to a spreadsheet in English, although it starts with a letter.
fn is_worded_value(text: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october november december";
    let text = text.to_lowercase();
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(text.len()));
    let is_month = word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(word));
    matches!(&*text, "true" | "false") || is_month && rest.contains(|c: char| c.is_ascii_digit())
}

/// The inverse of [`guarded`], on one line.
pub fn name(cell: &str) -> String {
    let formula = || cell.strip_prefix("=\"")?.strip_suffix('"');
    let words = cell.strip_prefix('\'').or_else(formula).unwrap_or(cell).split(|c: char| is_space(c) || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The number that a spreadsheet takes `text` for.
pub fn as_number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}

/// Whether `cell` looks like `1.00E+08`. No code has a sign.
pub fn is_scientific(cell: &str) -> bool {
    cell.get(1..).is_some_and(|rest| rest.contains(['+', '-'])) && as_number(cell).is_some()
}

/// The numbers that a spreadsheet might have saved as `cell`.
pub fn numbers_shown_as(cell: &str) -> Option<RangeInclusive<f64>> {
    let number = as_number(cell)?;
    let (mantissa, exponent) = cell.split_once(['e', 'E']).unwrap_or((cell, "0"));
    let decimals = mantissa.split_once(['.', ',']).map_or(0, |(_, decimals)| decimals.len());
    let rounded = number != 0.0 && (is_scientific(cell) || mantissa.len() > SHOWN_DIGITS);
    let last_place = 10f64.powf(exponent.parse::<f64>().ok()? - decimals as f64);
    let slack = number.abs() * 1e-14 + if rounded { last_place / 2.0 } else { 0.0 };
    Some(number - slack..=number + slack)
}

/// The game in a cell that has no id beside it.
pub fn code(cell: &str) -> Result<Game, String> {
    let cell = unguarded(cell);
    let parsed = cell.parse().or_else(|error| cell.replacen(UNREADABLE, ".", 1).parse().map_err(|_| error));
    parsed.map_err(|error: crate::Error| match cell {
        "4" | "8" => {
            format!("{cell:?} is ambiguous: did you mean 0.{cell}, or {cell}.0, which a spreadsheet shortens?")
        }
        _ if cell.contains(UNREADABLE) => format!("{} is not UTF-8 text; save the file as UTF-8", shown(cell)),
        _ if is_scientific(cell) => format!(
            "{} is a code that a spreadsheet has turned into a number, as it turns 0.1e9 into 1.00E+08; \
             write its id, such as g0_1e9, which stays text",
            shown(cell)
        ),
        _ => format!("{error}"),
    })
}

/// The game of a row, from its `code` and `id` cells, of which either may be empty.
pub fn game(code_cell: &str, id_cell: &str) -> Result<Game, String> {
    let code_cell = unguarded(code_cell);
    if code_cell.is_empty() {
        return if id_cell.is_empty() { Err("this row has no code".into()) } else { code(id_cell) };
    }
    // Someone else's table may have an `id` column that numbers its rows.
    if !matches!(id_cell.as_bytes(), [b'g' | b'G', _, b'_', ..]) {
        return code(code_cell);
    }
    let game = code(id_cell)?;
    let same_number = || Some(numbers_shown_as(code_cell)?.contains(&as_number(&game.to_string())?));
    // The code of a very long set is cut short, and names no game by itself.
    let same_game = code_cell.parse::<Game>().is_ok_and(|other| other == game) || code_cell == game.to_string();
    if same_game || is_scientific(code_cell) || is_error(code_cell) || same_number() == Some(true) {
        return Ok(game);
    }
    Err(format!("the code {} and the id {id_cell} disagree; mend one, or empty it", shown(code_cell)))
}

/// A cell that holds a whole number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// `1600`, `1600.0`, `1 600` or `1e+05`.
    Plain(u64),
    /// `1,600` or `1.600`, which shows that this mark groups thousands.
    Grouped(u64, char),
    /// `2,000` or `2.000`: this many if the mark groups thousands, and a thousandth of it otherwise.
    Doubtful(u64, char),
}

pub fn count(cell: &str) -> Option<Count> {
    let whole = |digits: &str| digits.bytes().all(|digit| digit.is_ascii_digit()).then(|| digits.parse().ok())?;
    if let Some(count) = whole(cell) {
        return Some(Count::Plain(count));
    }
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E']) {
        let (units, decimals) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
        let exponent: u32 = exponent.parse().ok()?;
        let digits = whole(&format!("{units}{decimals}"))
            .and_then(|digits: u64| digits.checked_mul(10u64.checked_pow(exponent)?))?;
        let decimals = decimals.len() as u32;
        let scale = 10u64.checked_pow(decimals)?;
        // `1.23E+05` has lost digits, whereas `1e+05` is how R writes exactly that number.
        let exact = (decimals == 0 || decimals >= exponent) && digits % scale == 0;
        return exact.then_some(Count::Plain(digits / scale));
    }
    let mark = cell.chars().find(|c| !c.is_ascii_digit())?;
    let is_point = matches!(mark, '.' | ',');
    let groups: Vec<&str> = cell.split(mark).collect();
    let leads = (1..=3).contains(&groups[0].len()) && !cell.starts_with('0');
    let zeros = is_point && groups.len() == 2 && groups[1].bytes().all(|digit| digit == b'0');
    if leads && groups[1..].iter().all(|group| group.len() == 3) {
        let count = whole(&groups.concat())?;
        return match mark {
            _ if zeros => Some(Count::Doubtful(count, mark)),
            '.' | ',' => Some(Count::Grouped(count, mark)),
            _ => (mark.is_whitespace() || mark == UNREADABLE || "'’_".contains(mark)).then_some(Count::Plain(count)),
        };
    }
    // Decimals that are all zero, perhaps after grouped thousands.
    let (units, decimals) = cell.rsplit_once(['.', ','])?;
    let point = cell[units.len()..].chars().next()?;
    if units.contains(point) || decimals.is_empty() || decimals.bytes().any(|digit| digit != b'0') {
        return None;
    }
    match count(units)? {
        Count::Doubtful(count, mark) => Some(Count::Grouped(count, mark)),
        count => Some(count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_spreadsheets_format_them() {
        for cell in
            ["1600", "1600.0", "1600,000", "1 600", "1\u{a0}600,0", "1'600", "1\u{fffd}600", "16e2", "1.600E+03"]
        {
            assert_eq!(count(cell), Some(Count::Plain(1600)), "{cell}");
        }
        assert_eq!(count("1.600"), Some(Count::Grouped(1600, '.')));
        assert_eq!(count("2,000.00"), Some(Count::Grouped(2000, ',')));
        assert_eq!(count("2,000,000"), Some(Count::Grouped(2_000_000, ',')));
        assert_eq!(count("2,000"), Some(Count::Doubtful(2000, ',')));
        for cell in ["", "-1", "+1", "1.5", "0.600", "1,60", "1.23E+05", "1e30", "1.0.0", "1x600", "n/a", "1e-1"] {
            assert_eq!(count(cell), None, "{cell}");
        }
    }

    #[test]
    fn an_id_mends_only_what_a_spreadsheet_did() {
        for (code, id) in [
            ("1.00E+08", "g0_1e9"),
            ("100000000", "g0_1e9"),
            ("0.1", "g0_01e1"),
            ("4", "g4_0"),
            ("0,123456789", "g0_1234567891234"),
            ("#NUM!", "g0_1e999"),
            ("", "g0_77"),
        ] {
            assert_eq!(game(code, id).unwrap().id(), id);
        }
        for code in ["0.8", "0.37", "37", "0.7g"] {
            assert!(game(code, "g0_77").unwrap_err().contains("disagree"), "{code}");
        }
        assert_eq!(game("=\"0.77\"", "12").unwrap().id(), "g0_77");
    }
}
