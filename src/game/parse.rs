//! Codes as people type them.

use std::str::FromStr;

use super::names::NAMES;
use super::{Digit, Game, MAX_DIGITS, family, hints, sets};
use crate::Error;

pub(super) const POINTS: [char; 4] = ['.', '·', '•', ','];

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Game, Error> {
        let text = text.trim();
        let lower = text.to_lowercase();
        parse(&lower).map_err(|cause| {
            let cause = match family::is_family(text) {
                true => {
                    "an x makes it a family, which only census, classify, stats, misere and find --among take".into()
                }
                false => hints::likely_mistake(&lower).unwrap_or(cause),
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
    if let Some(words) = text.strip_prefix("gm_") {
        let (head, tail) = words.split_once("_r_").map_or((words, None), |(head, tail)| (head, Some(tail)));
        let digits = |words: &str| words.split('_').map(Digit::from_id).collect::<Result<Vec<_>, _>>();
        return checked(digits(head)?, tail.map_or(Ok(Vec::new()), digits)?);
    }
    if let Some((lead, rest)) = text.strip_prefix('g').and_then(|id| id.split_once('_')) {
        let (head, tail) = rest.split_once('r').map_or((rest, None), |(head, tail)| (head, Some(tail)));
        return assemble(lead, head, tail);
    }
    // A list before the point has commas of its own.
    let list_end = text.find('}').filter(|_| text.starts_with('{')).unwrap_or(0);
    let Some((marks, rest)) = text[list_end..].split_once(POINTS) else {
        let names = NAMES.map(|(name, _)| name).join(", ");
        return Err(format!("give a code such as 0.77, a set such as S(2,5,7) or cut(1,4), or one of {names}"));
    };
    let (lead, point) = text.split_at(list_end + marks.len());
    // A spreadsheet puts a comma for the point in a number. Before a name, as in `0,nim`, it parts two cells.
    if point.starts_with(',') && rest.contains(|c: char| c.is_alphabetic() && !c.is_ascii_hexdigit()) {
        return Err("a code with a digit past f needs a point, and not a comma".into());
    }
    match rest.split_once('[') {
        None => assemble(lead, rest, None),
        Some((head, tail)) => {
            let tail = tail.strip_suffix(']').ok_or("a repeating tail ends the code, as in 0.1[3]")?;
            assemble(lead, head, Some(tail))
        }
    }
}

const BAD_LEAD: &str = "the leading digit must be 0, 4, 8, c or another that leaves two heaps or more, since a move \
                        that removes nothing must split the heap";

fn assemble(lead: &str, head: &str, tail: Option<&str>) -> Result<Game, String> {
    let mut all = match Digit::parse_all(if lead.is_empty() { "0" } else { lead }) {
        Ok(digits) if digits.len() == 1 => digits,
        Err(cause) if lead.starts_with('{') => return Err(cause),
        _ => return Err(BAD_LEAD.into()),
    };
    if tail == Some("") {
        return Err("the repeating tail is empty".into());
    }
    if head.is_empty() && tail.is_none() && all == [Digit::default()] {
        return Err("it has no digits after the point".into());
    }
    all.extend(Digit::parse_all(head)?);
    checked(all, Digit::parse_all(tail.unwrap_or_default())?)
}

fn checked(head: Vec<Digit>, tail: Vec<Digit>) -> Result<Game, String> {
    if head[0].allows(0) || head[0].allows(1) { Err(BAD_LEAD.into()) } else { Game::of_digits(head, tail) }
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
            ("0.{2,3}", "0.c", "g0_c"),
            ("4?.0", "grundy", "grundy"),
            ("0.3!1=", "0.31", "g0_31"),
            ("0.G", "0.g", "gm_z_4"),
            ("0.{0,5}", "0.{0,5}", "gm_z_0n5"),
            ("cut(1,4)", "{2,5}.0", "gm_2n5"),
            ("CUT{1..3}", "s.0", "gm_2n3n4"),
            ("cut(1,2)", "c.0", "gc_0"),
            ("cut(1+)", "{2+}.0", "gm_2p"),
            ("{2, 3, 4+}!.", "{2+}!.0", "gm_2pd"),
            ("4!.3", "4!.3", "gm_2d_0n1"),
            ("8=.r8?[r8?]", "8=.[r8?]", "gm_3e_r_0n1n3n4_3u"),
            ("S(1..10000)", "S(1..10000)", "gs_1to10000"),
            ("S(5..1e9,1..2^2)", "S(1..1000000000)", "gs_1to1000000000"),
            ("gs_70_71_72_73_74_75_76_77_78_79", "S(70..79)", "gs_70to79"),
            ("S( Squares )", "S(squares)", "gs_squares"),
            ("{2^n}", "S(2^n)", "gs_2pown"),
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
            ("0.7%", "'%' is not a digit"),
            ("0,nim", "needs a point"),
            ("{1,5}.0", "leading digit"),
            ("gm_1", "leading digit"),
            ("{2,63}.0", "limit of 62 heaps"),
            ("0.{2", "closing brace"),
            ("0.{3..2}", "backwards"),
            ("0.4!!", "'!' is not a digit"),
            ("cut(0,1)", "from 1 to the limit of 61"),
            ("cut(62)", "from 1 to the limit of 61"),
            ("S(x,x)", "makes it a family"),
            ("S(evens)", "one of squares"),
            ("2.7", "leading digit"),
            ("4", "4.0 or 0.4, which are different"),
            ("2", "'{2,5,7}' needs quotes"),
            ("2,5,7", "'S(2,5,7)'"),
            ("0.61111...", "did you mean '0.6[1]'?"),
            (".123232…", "did you mean '0.1[23]'?"),
            ("0.121121...", "did you mean '0.[121]'?"),
            ("4.3...", "did you mean '4.[3]'?"),
            ("0.6(1)", "did you mean '0.6[1]'?"),
            ("0.1x", "makes it a family"),
            ("S(1,1000000001)", "limit of 1000000000 counters"),
            ("S(9^99)", "limit of 1000000000 counters"),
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
    fn a_very_long_set_is_whole_in_its_id_alone() {
        let odd = Game::subtraction((0..20_000).rev().map(|half| 2 * half + 1)).unwrap();
        assert_eq!(odd.to_string(), "S(1,3,5,7,9,…,39999; 20000 moves)");
        assert!(game(&odd.id()) == odd && game(&odd.whole_code()) == odd);
        assert!(game("nim") != game("S(1..1e9)") && game("nim").cmp(&game("S(1..1e9)")).is_ne());
        assert!(Game::subtraction([]).is_err() && Game::subtraction([0]).is_err());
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
        let texts = "0.0 0.3 0.33 0.3[03] 0.[3] 0.[30] 0.[01] 0.31 4.0 grundy 4.[1] S(1,70) S(1,71) S(1,70,80) S(70) S(1..99) \
             0.g 0.f 4.g 0.3[g] S(squares) S(primes) S(2^n)";
        let games = Vec::from_iter(texts.split(' ').map(game));
        let key = |game: &Game| (Vec::from_iter((0..200).map(|take| game.digit(take))), game.id() == "grundy");
        for (a, b) in games.iter().flat_map(|a| games.iter().map(move |b| (a, b))) {
            assert_eq!(a.cmp(b), key(a).cmp(&key(b)), "{a} {b}");
        }
    }
}
