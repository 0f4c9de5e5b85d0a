//! What a text that is no game, or a doubtful one, was probably meant to be.

use super::MAX_DIGITS;

/// A better cause than the parser's for refusing `text`, which is in lower case.
pub(super) fn likely_mistake(text: &str) -> Option<String> {
    let is_digits = |text: &str| (1..=MAX_DIGITS).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_hexdigit());
    let is_number = |text: &str| is_digits(text) && text.bytes().all(|c| c.is_ascii_digit());
    if is_digits(text) {
        let meant = match text {
            "4" | "8" | "c" => format!("{text}.0 or 0.{text}, which are different games"),
            _ => format!("0.{text}"),
        };
        // The shell turns {2,5,7} into three words.
        let quote = if is_number(text) { " A set such as '{2,5,7}' needs quotes in a shell." } else { "" };
        return Some(format!("it has no point; did you mean {meant}?{quote}"));
    }
    if text.contains(',') && text.split(',').all(|part| is_number(part.trim()) && !part.trim().starts_with('0')) {
        return Some("a subtraction game is written 'S(2,5,7)', and a code starts with 0, 4, 8 or c".into());
    }
    let (lead, rest) = text.split_once(super::parse::POINTS)?;
    let (head, tail) = match rest.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        Some(bracketed) => bracketed,
        None => repetition(rest.strip_suffix("...").or(rest.strip_suffix('…')).filter(|rest| is_digits(rest))?),
    };
    let code = format!("{lead:0<1}.{head}[{tail}]");
    super::parse::parse(&code).ok().map(|game| format!("a repeating tail goes in brackets; did you mean '{game}'?"))
}

/// The shortest head and tail that give `digits` with the tail twice at least, or else with the last digit as the tail.
fn repetition(digits: &str) -> (&str, &str) {
    let bytes = digits.as_bytes();
    let len = bytes.len();
    let readings = (1..len).flat_map(|end| (0..end).map(move |start| (start, end)));
    let mut fitting = readings
        .filter(|&(start, end)| 2 * end - start <= len && (end..len).all(|at| bytes[at] == bytes[at - (end - start)]));
    // 0.61111 is 0.6[1], but 0.1211211 is 0.[121] and not 0.12112[1].
    let (start, end) = fitting.next().unwrap_or((len - 1, len));
    (&digits[..start], &digits[start..end])
}

/// A warning, if `text` is a short code as a spreadsheet writes it with every digit of its binary approximation.
pub fn spreadsheet_warning(text: &str) -> Option<String> {
    let code = text.trim().replace(',', ".");
    let (_, decimals) = code.split_once('.')?;
    let number = code.parse::<f64>().ok()?;
    let short = number.to_string();
    let count = decimals.trim_end_matches('0').len();
    // A double holds about 15 decimal digits, and those after them are noise.
    let is_noise = short.len() <= 14 && count >= 15 && format!("{number:.0$}", decimals.len()) == code;
    let game: super::Game = code.parse().ok().filter(|_| is_noise)?;
    Some(format!(
        "{code} is run as a game of {count} digits, but it is how a spreadsheet saves {short}; if you meant the long \
         code, write its id, {}",
        game.id()
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_noise_of_a_binary_fraction_is_doubted() {
        for (text, short) in
            [("0.77000000000000002", "0.77"), ("0,59999999999999998", "0.6"), ("4.7000000000000002", "4.7")]
        {
            assert!(spreadsheet_warning(text).unwrap().contains(&format!("saves {short};")), "{text}");
        }
        for text in ["0.77", "0.7700000000000000", "0.3000000000000003", "0.33333333333333331", "g0_77000000000000002"]
        {
            assert_eq!(spreadsheet_warning(text), None, "{text}");
        }
    }
}
