//! The rules of a game: codes, names and moves. No I/O.

mod family;
mod hints;
mod options;
mod parse;
mod rules;
mod sets;

use std::cmp::{Ordering, Reverse};
use std::fmt;
use std::sync::Arc;

pub use family::{Family, Roster};
pub use hints::spreadsheet_warning;
pub use rules::{MAX_PARTS, Rules};

use crate::{Error, Result};

/// The most digits after the point, a repeating tail counted once.
pub const MAX_DIGITS: usize = 64;

/// The most digits of a census of every code: 1,048,575 hexadecimal codes.
pub const MAX_CENSUS_DIGITS: usize = 5;

/// A take-and-break game: a code `d0.d1d2…`, perhaps with a repeating tail; a subtraction game; or Grundy's game.
///
/// Bit `2^j` of digit `dk` allows a move that removes `k` counters from a heap and leaves exactly `j` non-empty
/// heaps. Two spellings of the same rules compare equal, and games sort in digit order.
///
/// ```
/// let kayles: saltus::Game = "kayles".parse()?;
/// assert_eq!(kayles, "·770".parse()?);
/// assert_eq!(kayles.to_string(), "0.77");
/// assert_eq!(kayles.id(), "g0_77");
/// assert_eq!("S(2,5,7)".parse::<saltus::Game>()?.to_string(), "0.0300303");
/// # Ok::<(), saltus::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Game(Form);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Form {
    Code {
        /// `d0` and the digits before the tail, as few as possible.
        head: Vec<u8>,
        /// The shortest repeating block; empty for a finite code.
        tail: Vec<u8>,
    },
    /// The moves, ascending. The last is too large for a code.
    Subtraction(Arc<[u32]>),
    /// `4.0` with parts that must differ.
    Grundy,
}

impl Game {
    /// The canonical form of `head` (from `d0`) followed by `tail` for ever.
    fn new(mut head: Vec<u8>, mut tail: Vec<u8>) -> Game {
        if tail.is_empty() {
            tail.push(0);
        }
        let repeats = |n: &usize| tail.chunks(*n).all(|chunk| chunk == &tail[..*n]);
        tail.truncate((1..tail.len()).find(repeats).unwrap_or(tail.len()));
        while head.len() > 1 && head.last() == tail.last() {
            head.pop();
            tail.rotate_right(1);
        }
        if tail == [0] {
            tail.clear();
        }
        Game(Form::Code { head, tail })
    }

    /// Every non-zero code `0.d1…` of at most `digits` hexadecimal digits, in digit order.
    pub fn hexadecimal(digits: usize) -> Result<Vec<Game>> {
        Game::every(digits, 4)
    }

    /// Every non-zero code `0.d1…` of at most `digits` octal digits, in digit order.
    pub fn octal(digits: usize) -> Result<Vec<Game>> {
        Game::every(digits, 3)
    }

    /// How many games [`Game::octal`] or [`Game::hexadecimal`] would give. Not part of the API.
    #[doc(hidden)]
    pub fn count(digits: usize, octal: bool) -> Result<usize> {
        if !(1..=MAX_CENSUS_DIGITS).contains(&digits) {
            return Err(Error::Input(format!(
                "a census of every code takes 1 to {MAX_CENSUS_DIGITS} digits, not {digits}"
            )));
        }
        Ok(if octal { 8usize } else { 16 }.pow(digits as u32) - 1)
    }

    fn every(digits: usize, bits: usize) -> Result<Vec<Game>> {
        let count = Game::count(digits, bits == 3)?;
        let code = |index: usize| {
            let digit = |k: usize| (index >> (bits * (digits - k)) & ((1 << bits) - 1)) as u8;
            Game::new((0..=digits).map(digit).collect(), Vec::new())
        };
        Ok((1..=count).map(code).collect())
    }

    /// A spelling that stays text in a spreadsheet and is safe in a file name, such as `g0_1e9`.
    pub fn id(&self) -> String {
        match &self.0 {
            Form::Code { .. } => format!("g{self}").replace('.', "_").replace('[', "r").replace(']', ""),
            Form::Subtraction(takes) => format!("gs_{}", joined(takes, "_")),
            Form::Grundy => self.to_string(),
        }
    }

    /// The digit for moves that remove `take` counters.
    pub fn digit(&self, take: u64) -> u8 {
        Rules::of(self).digit(take)
    }
}

impl Ord for Game {
    fn cmp(&self, other: &Self) -> Ordering {
        let (ours, theirs) = (Rules::of(self), Rules::of(other));
        let by_digits = match (ours, theirs) {
            (Rules::Finite(ours), Rules::Finite(theirs)) => ours.cmp(theirs),
            (Rules::Subtraction(ours), Rules::Subtraction(theirs)) => {
                ours.iter().map(Reverse).cmp(theirs.iter().map(Reverse))
            }
            // Equal tails would be compared for ever.
            _ if self == other => Ordering::Equal,
            _ => {
                // A digit that comes sooner stands against a 0.
                let soonest = |(take, digit)| (Reverse(take), digit);
                ours.nonzero_digits().map(soonest).cmp(theirs.nonzero_digits().map(soonest))
            }
        };
        by_digits.then((ours == Rules::Grundy).cmp(&(theirs == Rules::Grundy)))
    }
}

impl PartialOrd for Game {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hex = |digits: &[u8]| digits.iter().map(|d| format!("{d:x}")).collect::<String>();
        f.pad(&match Rules::of(self) {
            Rules::Grundy => "grundy".to_owned(),
            Rules::Subtraction(takes) => format!("S({})", joined(takes, ",")),
            Rules::Repeating { head, tail } => format!("{:x}.{}[{}]", head[0], hex(&head[1..]), hex(tail)),
            Rules::Finite(digits) => format!("{:x}.{:0<1}", digits[0], hex(&digits[1..])),
        })
    }
}

fn joined(takes: &[u32], separator: &str) -> String {
    takes.iter().map(u32::to_string).collect::<Vec<_>>().join(separator)
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
