//! Games that are named by a set: `S(2,5,7)`, `{2,5,7}`, `S(squares)`, `allbut(3,5,8)` and `cut(1,4)`.

use std::sync::Arc;

use super::digit::{MAX_LISTED_PARTS, listed_bits};
use super::{Digit, Form, Game, MAX_DIGITS, Mark, MoveRange, MoveSet, Rules};
use crate::Error;

/// The most moves of a subtraction game, where a range counts as one. They take 80 MB.
const MAX_MOVES: usize = 10_000_000;

/// The most counters that a move of a finite set takes. A period needs a window of twice as many heaps, and that is
/// about the longest.
const MAX_TAKE: u64 = 1_000_000_000;

/// The digit for a move that leaves one heap or none.
pub(super) const SUBTRACT: u8 = 3;

/// What the numbers of a set stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SetKind {
    Subtraction,
    AllBut,
    Cut,
}

impl SetKind {
    /// The kind of set that `text`, in lower case, begins with, and all that follows its opening bracket.
    pub fn of(text: &str) -> Option<(SetKind, &str)> {
        let (word, rest) = text.split_once(['(', '{'])?;
        // `{2,5}.0` is a code whose first digit is a list.
        let is_code = || rest.split_once('}').is_some_and(|(_, after)| after.contains(super::parse::POINTS));
        match word.replace([' ', '-', '_', '='], "").as_str() {
            "" | "s" if !is_code() => Some((SetKind::Subtraction, rest)),
            "allbut" => Some((SetKind::AllBut, rest)),
            "cut" => Some((SetKind::Cut, rest)),
            _ => None,
        }
    }
}

/// The game that `text`, in lower case, names by a set. `None` if it has another form.
pub(super) fn parse(text: &str) -> Option<Result<Game, String>> {
    if let Some(list) = text.strip_prefix("gs_") {
        return Some(subtraction(&list.replace('_', ",").replace("to", "..").replace("pow", "^")));
    }
    let (kind, rest) = SetKind::of(text)?;
    let Some(list) = rest.strip_suffix([')', '}']) else {
        return Some(Err("the set does not end with its closing bracket".into()));
    };
    Some(match kind {
        SetKind::Subtraction => subtraction(list),
        SetKind::AllBut => Moves::parse(list).and_then(|banned| all_but(&MoveSet::union(banned.0))),
        SetKind::Cut => cut(list),
    })
}

impl Game {
    /// The subtraction game in which a move takes one of these numbers of counters.
    ///
    /// There may be ten million of them, in any order, each from 1 to 10^9. Numbers that follow each other count as one.
    ///
    /// ```
    /// let game = saltus::Game::subtraction((1..=100).chain([5000]))?;
    /// assert_eq!(game.to_string(), "S(1..100,5000)");
    /// # Ok::<(), saltus::Error>(())
    /// ```
    pub fn subtraction(moves: impl IntoIterator<Item = u64>) -> crate::Result<Game> {
        let mut all = Moves::default();
        let game = moves.into_iter().try_for_each(|take| all.add(range(take, take)?)).and_then(|()| all.into_game());
        game.map_err(|cause| Error::Input(format!("these moves make no subtraction game: {cause}")))
    }

    /// The subtraction games whose sets have names, and the powers of two.
    pub(crate) fn infinite_sets() -> impl Iterator<Item = Game> {
        let sets = MoveSet::NAMED.into_iter().map(|(_, set)| set).chain([MoveSet::Powers(2)]);
        sets.map(|set| Game(Form::Subtraction(Arc::new(set))))
    }

    /// The game as `S(2,5,7)`, `allbut(3,5)` or `cut(1,4)`, if it is a code that a finite set names.
    pub(crate) fn as_set(&self) -> Option<String> {
        let rules = Rules::of(self);
        let lead = rules.digit(0);
        if rules.length() == 0 && lead.mark() == Mark::None && (2..usize::MAX).contains(&lead.most_parts()) {
            let cuts = (1..lead.most_parts()).filter(|&cuts| lead.allows(cuts + 1)).map(|cuts| cuts.to_string());
            return Some(format!("cut({})", Vec::from_iter(cuts).join(",")));
        }
        let (word, head, listed) = match rules {
            Rules::Finite(head) => ("S", head, SUBTRACT),
            Rules::Repeating { head, tail: [SUBTRACT] } => ("allbut", head, 0),
            _ => return None,
        };
        let members = Vec::from_iter((1..head.len()).filter(|&take| head[take] == listed).map(|take| take.to_string()));
        let only_subtracts = head.iter().all(|&digit| digit == 0 || digit == SUBTRACT);
        (only_subtracts && !members.is_empty()).then(|| format!("{word}({})", members.join(",")))
    }
}

fn subtraction(list: &str) -> Result<Game, String> {
    let infinite = |set| Ok(Game(Form::Subtraction(Arc::new(set))));
    if let Some((_, set)) = MoveSet::NAMED.into_iter().find(|(name, _)| *name == list.trim()) {
        return infinite(set);
    }
    match list.trim().strip_suffix("^n").map(str::parse) {
        Some(Ok(base @ 2..)) => infinite(MoveSet::Powers(base)),
        _ => Moves::parse(list)?.into_game(),
    }
}

/// The moves of a subtraction game, as they are gathered.
#[derive(Default)]
pub struct Moves(Vec<MoveRange>);

impl Moves {
    fn parse(list: &str) -> Result<Moves, String> {
        let mut moves = Moves::default();
        list.split([',', ';']).try_for_each(|item| moves.add(MoveRange::parse(item)?))?;
        Ok(moves)
    }

    /// A range that follows the last one at once is joined to it, and does not count against the limit.
    pub fn add(&mut self, range: MoveRange) -> Result<(), String> {
        match self.0.last_mut() {
            Some(before) if before.last + 1 == range.first => before.last = range.last,
            _ => self.0.push(range),
        }
        if self.0.len() > MAX_MOVES { Err(format!("it has more than the limit of {MAX_MOVES} moves")) } else { Ok(()) }
    }

    /// A game that has a code is that code, so that equal rules stay one game.
    pub fn into_game(self) -> Result<Game, String> {
        let set = MoveSet::union(self.0);
        match set.largest().ok_or("it has no moves")? {
            largest if largest <= MAX_DIGITS as u64 => Ok(Game::new(digits(&set, SUBTRACT, 0), Vec::new())),
            _ => Ok(Game(Form::Subtraction(Arc::new(set)))),
        }
    }
}

impl MoveRange {
    /// A number, or a range such as `1..100`, in lower case.
    pub(crate) fn parse(item: &str) -> Result<MoveRange, String> {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        range(number(first)?, number(last)?)
    }
}

fn range(first: u64, last: u64) -> Result<MoveRange, String> {
    if first.max(last) > MAX_TAKE {
        Err(format!("one of its moves takes more than the limit of {MAX_TAKE} counters"))
    } else if first == 0 {
        Err("a move takes at least 1 counter".into())
    } else if first > last {
        Err(format!("the range {first}..{last} runs backwards"))
    } else {
        Ok(MoveRange { first: first as u32, last: last as u32 })
    }
}

/// A number as `1000`, `1e3` or `10^3`. Saturates.
fn number(text: &str) -> Result<u64, String> {
    let plain = |text: &str| {
        let is_plain = !text.is_empty() && text.bytes().all(|digit| digit.is_ascii_digit());
        is_plain.then(|| text.parse().unwrap_or(u64::MAX))
    };
    let power = |base: u64, exponent| Some(base.saturating_pow(plain(exponent)?.min(u64::BITS.into()) as u32));
    let text = text.trim();
    let number = match (text.split_once('^'), text.split_once('e')) {
        (Some((base, exponent)), _) => plain(base).and_then(|base| power(base, exponent)),
        (_, Some((factor, exponent))) => plain(factor).zip(power(10, exponent)).map(|(a, b)| a.saturating_mul(b)),
        _ => plain(text),
    };
    number.ok_or_else(|| {
        let names = MoveSet::NAMED.map(|(name, _)| name).join(", ");
        format!("write its moves in plain digits with commas, as in S(2,5,7) or S(1..9,20), or as one of {names}, 2^n")
    })
}

fn all_but(banned: &MoveSet) -> Result<Game, String> {
    match banned.largest() {
        Some(most) if most >= MAX_DIGITS as u64 => {
            Err(format!("it bans a move of {most}, and the limit for an all-but game is {}", MAX_DIGITS - 1))
        }
        _ => Ok(Game::new(digits(banned, 0, SUBTRACT), vec![SUBTRACT])),
    }
}

/// The digits from `d0` to the largest member of `set`.
fn digits(set: &MoveSet, listed: u8, others: u8) -> Vec<u8> {
    let digit = |take| if set.contains(take) { listed } else { others };
    [0].into_iter().chain((1..=set.largest().unwrap_or(0)).map(digit)).collect()
}

/// The game in which a move makes one of these numbers of cuts in a heap, and so leaves one heap more.
fn cut(list: &str) -> Result<Game, String> {
    let most = MAX_LISTED_PARTS - 1;
    match listed_bits(&list.replace(';', ",")).map(|cuts| Digit::new(cuts, Mark::None)) {
        Ok(cuts) if !cuts.allows(0) && cuts.open_from().unwrap_or(cuts.most_parts()) <= most => {
            Game::of_digits(vec![Digit::new(cuts.bits() << 1, Mark::None)], Vec::new())
        }
        _ => Err(format!("list the numbers of cuts, from 1 to the limit of {most}, as in cut(1,4) or cut(2+)")),
    }
}
