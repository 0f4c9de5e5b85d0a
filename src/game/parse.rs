//! Codes as people type them.

use std::str::FromStr;

use super::{Form, Game, MAX_DIGITS, Rules, family, hints, sets};
use crate::Error;

const NAMES: [(&str, &str); 8] = [
    ("nim", "0.[3]"),
    ("lasker", "4.[3]"),
    ("kayles", "0.77"),
    ("dawsons-chess", "0.137"),
    ("dawsons-kayles", "0.07"),
    ("officers", "0.6"),
    ("treblecross", "0.007"),
    ("grundy", "4!.0"),
];

pub(super) const POINTS: [char; 4] = ['.', '·', '•', ','];

impl Game {
    /// The games that have names, each with its code as output writes it.
    pub(crate) fn names() -> [(&'static str, String); NAMES.len()] {
        NAMES.map(|(name, code)| (name, parse(code).expect("the names' codes are well formed").to_string()))
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Game, Error> {
        let text = text.trim();
        let lower = text.to_lowercase();
        parse(&lower).map_err(|cause| {
            let cause = match family::first_member(text) {
                Some(_) => "an x makes it a family, which only census, classify and stats take".into(),
                None => hints::likely_mistake(&lower).unwrap_or(cause),
            };
            let shown: String = text.chars().take(MAX_DIGITS + 8).collect();
            let more = if shown.len() < text.len() { "…" } else { "" };
            Error::Input(format!("{shown:?}{more} is not a game: {cause}"))
        })
    }
}

pub(super) fn parse(text: &str) -> Result<Game, String> {
    if let Some((_, code)) = NAMES.iter().find(|(name, _)| *name == text) {
        return parse(code);
    }
    if let Some(game) = sets::parse(text) {
        return game;
    }
    if let Some((lead, rest)) = text.strip_prefix('g').and_then(|id| id.split_once('_')) {
        let (head, tail) = rest.split_once('r').map_or((rest, None), |(h, t)| (h, Some(t)));
        return assemble(lead, head, tail);
    }
    let Some((lead, rest)) = text.split_once(POINTS) else {
        let names = NAMES.map(|(name, _)| name).join(", ");
        return Err(format!("give a code such as 0.77, a set such as S(2,5,7) or allbut(3,5), or one of {names}"));
    };
    if lead == "4!" && rest.bytes().all(|digit| digit == b'0') {
        return Ok(Game(Form::Grundy));
    }
    match rest.split_once('[') {
        None => assemble(lead, rest, None),
        Some((head, tail)) => {
            let tail = tail.strip_suffix(']').ok_or("a repeating tail ends the code, as in 0.1[3]")?;
            assemble(lead, head, Some(tail))
        }
    }
}

fn assemble(lead: &str, head: &str, tail: Option<&str>) -> Result<Game, String> {
    let mut all = match lead {
        "" | "0" => vec![0],
        "4" | "8" | "c" => digits(lead)?,
        _ => {
            return Err(
                "the leading digit must be 0, 4, 8 or c, since a move that removes nothing must split the heap".into(),
            );
        }
    };
    if tail == Some("") {
        return Err("the repeating tail is empty".into());
    }
    if head.is_empty() && tail.is_none() && all == [0] {
        return Err("it has no digits after the point".into());
    }
    all.extend(digits(head)?);
    let tail = digits(tail.unwrap_or_default())?;
    let too_long = |count| format!("it has {count} digits, and the limit is {MAX_DIGITS}");
    if tail.len() > MAX_DIGITS {
        return Err(too_long(all.len() - 1 + tail.len()));
    }
    let game = Game::new(all, tail);
    match Rules::of(&game).length() {
        count if count > MAX_DIGITS => Err(too_long(count)),
        _ => Ok(game),
    }
}

fn digits(text: &str) -> Result<Vec<u8>, String> {
    let digit = |c: char| match c.to_digit(16) {
        Some(digit) => Ok(digit as u8),
        None => Err(format!("{c:?} is not a digit; use 0 to 9 and a to f")),
    };
    text.chars().map(digit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(text: &str) -> Game {
        text.parse().unwrap()
    }

    #[test]
    fn spellings_agree() {
        for text in ["0.77", ".77", "·77", "•77", "0·77", "0,77", "0.770", " Kayles\t", "G0_77", "0.77[0]"] {
            assert_eq!(game(text).to_string(), "0.77", "{text}");
        }
        for (text, code, id) in [
            ("0.1E9", "0.1e9", "g0_1e9"),
            ("C.", "c.0", "gc_0"),
            ("0.000", "0.0", "g0_0"),
            ("0.33[33]", "0.[3]", "g0_r3"),
            ("0.12[3232]", "0.1[23]", "g0_1r23"),
            ("4.[4]", "4.[4]", "g4_r4"),
            ("lasker", "4.[3]", "g4_r3"),
            ("4!.0", "grundy", "grundy"),
            ("S(2,5,7)", "0.0300303", "g0_0300303"),
            ("{7, 5, 2, 2}", "0.0300303", "g0_0300303"),
            ("S = {1..3; 65}", "S(1,2,3,65)", "gs_1_2_3_65"),
            ("All-but(3,5,8)", "0.33030330[3]", "g0_33030330r3"),
        ] {
            assert_eq!((game(text).to_string().as_str(), game(text).id().as_str()), (code, id));
            assert_eq!(game(id), game(code));
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        let long = format!("0.{}", "1".repeat(65));
        for (text, cause) in [
            ("77", "did you mean 0.77?"),
            ("0.7g", "'g' is not a digit"),
            ("2.7", "leading digit"),
            ("4", "4.0 or 0.4, which are different"),
            ("2", "'{2,5,7}' needs quotes"),
            ("2,5,7", "'S(2,5,7)'"),
            ("4!.7", "Grundy's game"),
            ("8!.0", "Grundy's game"),
            ("0.61111...", "did you mean '0.6[1]'?"),
            (".123232…", "did you mean '0.1[23]'?"),
            ("0.121121...", "did you mean '0.[121]'?"),
            ("4.3...", "did you mean '4.[3]'?"),
            ("0.6(1)", "did you mean '0.6[1]'?"),
            ("0.1x", "makes it a family"),
            ("S(1,1000001)", "limit of 1000000 counters"),
            ("S(1..10001)", "limit of 10000 moves"),
            ("S(0,1)", "at least 1"),
            ("S(5..2)", "backwards"),
            ("S()", "plain digits"),
            ("S(2,5", "closing bracket"),
            ("allbut(64)", "all-but game is 63"),
            ("", "give a code"),
            (".", "no digits"),
            ("0.[]", "tail is empty"),
            ("0.[3]1", "ends the code"),
            (&long, "65 digits"),
        ] {
            let message = text.parse::<Game>().unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }

    #[test]
    fn every_code_comes_in_digit_order() {
        let games = Game::hexadecimal(3).unwrap();
        assert_eq!((games.len(), Game::octal(3).unwrap().len()), (4095, 511));
        assert!(games.is_sorted_by(|a, b| a < b));
        assert_eq!([&games[0], &games[15], &games[4094]].map(Game::to_string), ["0.001", "0.01", "0.fff"]);
        assert!(game("0.33") < game("nim") && game("nim") < game("0.334"));
    }

    #[test]
    fn every_form_sorts_by_its_digits() {
        let texts =
            "0.0 0.3 0.33 0.3[03] 0.[3] 0.[30] 0.[01] 0.31 4.0 grundy 4.[1] S(1,70) S(1,71) S(1,70,80) S(70) S(1..99)";
        let games = Vec::from_iter(texts.split(' ').map(game));
        let key = |game: &Game| (Vec::from_iter((0..200).map(|take| game.digit(take))), game.id() == "grundy");
        for (a, b) in games.iter().flat_map(|a| games.iter().map(move |b| (a, b))) {
            assert_eq!(a.cmp(b), key(a).cmp(&key(b)), "{a} {b}");
        }
    }
}
