//! The rules of a game: codes, names and moves. No I/O.

mod digit;
mod family;
mod hints;
mod move_set;
mod names;
mod options;
mod order;
mod parse;
mod rules;
mod sets;
mod spelling;

use std::sync::Arc;

pub use digit::{Digit, MAX_LISTED_PARTS, Mark};
pub use family::{Family, Roster, is_family_of_sets};
pub use hints::spreadsheet_warning;
pub use move_set::{MoveRange, MoveSet};
pub use names::Board;
pub use rules::{GeneralCode, MAX_PARTS, Rules};
pub use sets::Moves;

use crate::{Error, Result};

/// The most digits after the point, a repeating tail counted once.
pub const MAX_DIGITS: usize = 64;

/// The most digits of a census of every code: 1,048,575 hexadecimal codes.
pub const MAX_CENSUS_DIGITS: usize = 5;

/// A take-and-break game: a code `d0.d1d2…`, perhaps with a repeating tail, or a subtraction game.
///
/// Bit `2^j` of digit `dk` allows a move that removes `k` counters from a heap and leaves exactly `j` non-empty
/// heaps. The digits are CGSuite's, so they go on past `f`, and may be lists and have marks. Two spellings of the same
/// rules compare equal, and games sort in digit order.
///
/// ```
/// let kayles: saltus::Game = "kayles".parse()?;
/// assert_eq!(kayles, "·770".parse()?);
/// assert_eq!(kayles.to_string(), "0.77");
/// assert_eq!(kayles.id(), "g0_77");
/// assert_eq!("S(2,5,7)".parse::<saltus::Game>()?.to_string(), "0.0300303");
/// assert_eq!("cut(1,4)".parse::<saltus::Game>()?.to_string(), "{2,5}.0");
/// # Ok::<(), saltus::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Game(Form);

/// Each game has one form, the first that fits it. Forms are compared only where digits cannot decide the order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Form {
    /// A finite hexadecimal code of few digits. It takes no allocation, since a census has a million of them.
    Short {
        len: u8,
        digits: [u8; SHORT],
    },
    Code(Arc<HexadecimalCode>),
    Subtraction(Arc<MoveSet>),
    /// `4!.0`.
    Grundy,
    General(Arc<GeneralCode>),
}

/// So many digits, `d0` included, fit beside their count in the space of a pointer.
const SHORT: usize = 7;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct HexadecimalCode {
    /// `d0` and the digits before the tail, as few as possible.
    head: Vec<u8>,
    /// The shortest repeating block; empty for a finite code.
    tail: Vec<u8>,
}

/// Shortens `head`, from `d0`, and `tail` as far as they can be without a change to the endless row of digits.
fn shorten<D: Copy + Default + PartialEq>(head: &mut Vec<D>, tail: &mut Vec<D>) {
    if tail.iter().all(|&digit| digit == D::default()) {
        tail.clear();
    }
    let repeats = |n: &usize| tail.chunks(*n).all(|chunk| chunk == &tail[..*n]);
    tail.truncate((1..tail.len()).find(repeats).unwrap_or(tail.len()));
    while head.len() > 1 && head.last() == Some(&tail.last().copied().unwrap_or_default()) {
        head.pop();
        let turn = tail.len().min(1);
        tail.rotate_right(turn);
    }
}

impl Game {
    /// The hexadecimal code with `head`, from `d0`, followed by `tail` for ever.
    fn new(mut head: Vec<u8>, mut tail: Vec<u8>) -> Game {
        shorten(&mut head, &mut tail);
        if tail.is_empty() && head.len() <= SHORT {
            let digits = std::array::from_fn(|index| head.get(index).copied().unwrap_or(0));
            return Game(Form::Short { len: head.len() as u8, digits });
        }
        Game(Form::Code(Arc::new(HexadecimalCode { head, tail })))
    }

    /// The code with any digits, unless it has too many.
    fn of_digits(mut head: Vec<Digit>, mut tail: Vec<Digit>) -> Result<Game, String> {
        // Shortening a tail takes quadratic time, so a long one is refused as it stands.
        if tail.len() <= MAX_DIGITS {
            shorten(&mut head, &mut tail);
        }
        let count = head.len() - 1 + tail.len();
        if count > MAX_DIGITS {
            return Err(format!("it has {count} digits, and the limit is {MAX_DIGITS}"));
        }
        let hexadecimal = |digits: &[Digit]| digits.iter().map(|digit| digit.hexadecimal()).collect::<Option<_>>();
        Ok(match hexadecimal(&head).zip(hexadecimal(&tail)) {
            Some((head, tail)) => Game::new(head, tail),
            None if head == [Digit::GRUNDY] && tail.is_empty() => Game(Form::Grundy),
            None => Game(Form::General(Arc::new(GeneralCode { head, tail }))),
        })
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

    /// The digit for moves that remove `take` counters, without its mark. Bit 7 stands for seven heaps or more.
    pub fn digit(&self, take: u64) -> u8 {
        let bits = Rules::of(self).digit(take).bits();
        bits as u8 | u8::from(bits > u8::MAX.into()) << 7
    }
}
