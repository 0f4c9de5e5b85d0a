//! How output writes a game: its code, and its id.

use std::fmt::{self, Write};

use super::{Digit, Game, MoveRange, MoveSet, Rules};

/// Fewer moves in a row than this are listed one by one.
const SHORTEST_RANGE: u32 = 10;

/// A set of more ranges than this is cut short in its code, since that stands in sentences. Its id is always whole.
const LONGEST_SET: usize = 10_000;

/// How many ranges such a set shows.
const SHOWN_RANGES: usize = 5;

/// What stands between the pieces of a spelling.
struct Signs {
    point: char,
    tail: [&'static str; 2],
    comma: char,
    range: &'static str,
    power: &'static str,
}

const IN_CODE: Signs = Signs { point: '.', tail: ["[", "]"], comma: ',', range: "..", power: "^" };
const IN_ID: Signs = Signs { point: '_', tail: ["r", ""], comma: '_', range: "to", power: "pow" };

impl Game {
    /// A spelling that stays text in a spreadsheet and is safe in a file name, such as `g0_1e9`.
    pub fn id(&self) -> String {
        let mut id = String::with_capacity(16);
        self.write_id(&mut id).expect("a string takes any text");
        id
    }

    /// The code, with even a very long set in full.
    pub(crate) fn whole_code(&self) -> String {
        let Rules::Subtraction(set) = Rules::of(self) else { return self.to_string() };
        let mut code = String::from("S(");
        write_set(set, &IN_CODE, &mut code).expect("a string takes any text");
        code + ")"
    }

    /// Whether a certificate may name the game by `text`. A set may list the members of its ranges, as every set did
    /// before ranges were written.
    pub(crate) fn is_written_as(&self, text: &str) -> bool {
        let listed = text.strip_prefix("S(").and_then(|list| list.strip_suffix(')'));
        let is_listed = match (Rules::of(self), listed) {
            (Rules::Subtraction(set), Some(list)) => {
                list.split(',').eq(set.up_to(u64::MAX).map(|take| take.to_string()))
            }
            _ => false,
        };
        is_listed || self.whole_code() == text
    }

    fn write_id(&self, out: &mut String) -> fmt::Result {
        out.push('g');
        match Rules::of(self) {
            Rules::Finite(head) => write_digits(head, &[], &IN_ID, out),
            Rules::Repeating { head, tail } => write_digits(head, tail, &IN_ID, out),
            Rules::Subtraction(set) => out.write_str("s_").and_then(|()| write_set(set, &IN_ID, out)),
            Rules::Grundy => out.write_str("rundy"),
            Rules::General(code) => {
                out.push('m');
                code.head.iter().try_for_each(|digit| write!(out, "_{}", digit.id()))?;
                out.push_str(if code.tail.is_empty() { "" } else { "_r" });
                code.tail.iter().try_for_each(|digit| write!(out, "_{}", digit.id()))
            }
        }
    }

    fn write_code(&self, out: &mut impl Write) -> fmt::Result {
        match Rules::of(self) {
            Rules::Finite(head) => write_digits(head, &[], &IN_CODE, out),
            Rules::Repeating { head, tail } => write_digits(head, tail, &IN_CODE, out),
            Rules::General(code) => write_digits(&code.head, &code.tail, &IN_CODE, out),
            Rules::Grundy => out.write_str("grundy"),
            Rules::Subtraction(MoveSet::Finite(ranges)) if ranges.len() > LONGEST_SET => {
                out.write_str("S(")?;
                write_ranges(&ranges[..SHOWN_RANGES], &IN_CODE, out)?;
                let moves: u32 = ranges.iter().map(|range| range.count()).sum();
                write!(out, ",…,{}; {moves} moves)", ranges[ranges.len() - 1].last)
            }
            Rules::Subtraction(_) => out.write_str(&self.whole_code()),
        }
    }
}

fn write_digits<D: Copy + Into<Digit>>(head: &[D], tail: &[D], signs: &Signs, out: &mut impl Write) -> fmt::Result {
    write_each(&head[..1], out)?;
    out.write_char(signs.point)?;
    write_each(&head[1..], out)?;
    match (head, tail) {
        ([_], []) => out.write_char('0'),
        (_, []) => Ok(()),
        _ => {
            out.write_str(signs.tail[0])?;
            write_each(tail, out)?;
            out.write_str(signs.tail[1])
        }
    }
}

fn write_each<D: Copy + Into<Digit>>(digits: &[D], out: &mut impl Write) -> fmt::Result {
    digits.iter().try_for_each(|&digit| digit.into().write(out))
}

fn write_set(set: &MoveSet, signs: &Signs, out: &mut impl Write) -> fmt::Result {
    match set {
        MoveSet::Finite(ranges) => write_ranges(ranges, signs, out),
        MoveSet::Powers(base) => write!(out, "{base}{}n", signs.power),
        _ => MoveSet::NAMED.iter().filter(|(_, named)| named == set).try_for_each(|(name, _)| out.write_str(name)),
    }
}

fn write_ranges(ranges: &[MoveRange], signs: &Signs, out: &mut impl Write) -> fmt::Result {
    for (at, range) in ranges.iter().enumerate() {
        if at > 0 {
            out.write_char(signs.comma)?;
        }
        write!(out, "{}", range.first)?;
        if range.count() >= SHORTEST_RANGE {
            write!(out, "{}{}", signs.range, range.last)?;
        } else {
            (range.first + 1..=range.last).try_for_each(|take| write!(out, "{}{take}", signs.comma))?;
        }
    }
    Ok(())
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Padding needs the whole text first, and a wide census should not pay for that.
        if f.width().is_none() && f.precision().is_none() {
            return self.write_code(f);
        }
        let mut code = String::new();
        self.write_code(&mut code)?;
        f.pad(&code)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
