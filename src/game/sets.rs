//! Games that are named by a set of moves: `S(2,5,7)`, `{2,5,7}` and `allbut(3,5,8)`.

use std::collections::BTreeSet;

use super::{Form, Game, MAX_DIGITS};

/// The most moves of a subtraction game, and the most counters that one takes.
const MAX_MOVES: usize = 10_000;
const MAX_TAKE: u32 = 1_000_000;

/// The digit for a move that leaves one heap or none.
pub(super) const SUBTRACT: u8 = 3;

/// The game that `text`, in lower case, names by a set. `None` if it has another form.
pub(super) fn parse(text: &str) -> Option<Result<Game, String>> {
    if let Some(list) = text.strip_prefix("gs_") {
        return Some(numbers(list.split('_')).map(subtraction));
    }
    let (word, set) = text.split_at(text.find(['(', '{'])?);
    let members = || {
        let list = set[1..].strip_suffix([')', '}']).ok_or("the set does not end with its closing bracket")?;
        numbers(list.split([',', ';']))
    };
    match word.replace([' ', '-', '_', '='], "").as_str() {
        "" | "s" => Some(members().map(subtraction)),
        "allbut" => Some(members().and_then(all_but)),
        _ => None,
    }
}

/// Each item is a number, or a range such as `1..100`.
fn numbers<'a>(items: impl Iterator<Item = &'a str>) -> Result<Vec<u32>, String> {
    let mut all = BTreeSet::new();
    for item in items {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let (first, last) = (number(first)?, number(last)?);
        if first > last {
            return Err(format!("the range {first}..{last} runs backwards"));
        }
        all.extend((first..=last).take(MAX_MOVES + 1));
        if all.len() > MAX_MOVES {
            return Err(format!("it has more than the limit of {MAX_MOVES} moves"));
        }
    }
    Ok(Vec::from_iter(all))
}

fn number(text: &str) -> Result<u32, String> {
    let text = text.trim();
    if text.is_empty() || !text.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err("write its moves in plain digits with commas between them, as in S(2,5,7) or S(1..9,20)".into());
    }
    match text.parse() {
        Ok(0) => Err("a move takes at least 1 counter".into()),
        Ok(take @ ..=MAX_TAKE) => Ok(take),
        _ => Err(format!("one of its moves takes more than the limit of {MAX_TAKE} counters")),
    }
}

/// A game that has a code is that code, so that equal rules stay one game.
fn subtraction(takes: Vec<u32>) -> Game {
    match takes.last() {
        Some(&most) if most as usize > MAX_DIGITS => Game(Form::Subtraction(takes.into())),
        _ => Game::new(digits(&takes, SUBTRACT, 0), Vec::new()),
    }
}

fn all_but(banned: Vec<u32>) -> Result<Game, String> {
    match banned.last() {
        Some(&most) if most as usize >= MAX_DIGITS => {
            Err(format!("it bans a move of {most}, and the limit for an all-but game is {}", MAX_DIGITS - 1))
        }
        _ => Ok(Game::new(digits(&banned, 0, SUBTRACT), vec![SUBTRACT])),
    }
}

/// The digits from `d0` to the last of `takes`.
fn digits(takes: &[u32], listed: u8, others: u8) -> Vec<u8> {
    let digit = |take| if takes.contains(&take) { listed } else { others };
    [0].into_iter().chain((1..=takes.last().copied().unwrap_or(0)).map(digit)).collect()
}
