//! One digit of a code, in CGSuite's notation.
//!
//! A digit is the set of the numbers of heaps that a move may leave. It is written as the number that has those bits,
//! from `0` to `z`, or as a list: `c` and `{2,3}` are one digit, and `{2+}` allows two heaps or more. A mark after it
//! restricts the sizes of the heaps, so `4!` splits a heap into two that differ.

use std::fmt::{self, Write};

/// The largest number of heaps that a list can name. The bit after it stands for all larger numbers.
pub const MAX_LISTED_PARTS: usize = 62;

/// The digits go on from `g`, which is 16, to `z`.
const RADIX: u32 = 36;

/// What a digit asks of the heaps that a move leaves, if it leaves two or more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mark {
    /// Nothing.
    #[default]
    None,
    /// `!`: no two are equal.
    Distinct,
    /// `?`: they are not all equal.
    Unequal,
    /// `=`: they are all equal.
    Equal,
}

/// Each mark with its sign in a code and its letter in an id.
const MARKS: [(Mark, char, char); 3] = [(Mark::Distinct, '!', 'd'), (Mark::Unequal, '?', 'u'), (Mark::Equal, '=', 'e')];

impl Mark {
    /// Whether the heaps `left`, smallest first, are as the mark asks.
    pub fn admits(self, left: &[u64]) -> bool {
        match (self, left) {
            (Mark::None, _) | (_, [] | [_]) => true,
            (Mark::Distinct, _) => left.is_sorted_by(|smaller, larger| smaller < larger),
            (Mark::Unequal, [first, .., last]) => first != last,
            (Mark::Equal, [first, .., last]) => first == last,
        }
    }
}

/// The moves that take one number of counters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit {
    /// Bit `j` allows `j` heaps.
    bits: u64,
    mark: Mark,
}

impl From<u8> for Digit {
    #[inline]
    fn from(bits: u8) -> Digit {
        Digit { bits: bits.into(), mark: Mark::None }
    }
}

impl Digit {
    /// The one digit of Grundy's game, `4!`.
    pub(super) const GRUNDY: Digit = Digit { bits: 4, mark: Mark::Distinct };

    /// Two marks that allow the same moves become one mark, so that equal rules stay one game.
    pub(super) fn new(bits: u64, mark: Mark) -> Digit {
        let mark = match (bits, mark) {
            (0..4, _) => Mark::None,
            (4..8, Mark::Unequal) => Mark::Distinct,
            _ => mark,
        };
        Digit { bits, mark }
    }

    /// Whether a move may leave `parts` heaps.
    #[inline]
    pub fn allows(self, parts: usize) -> bool {
        self.bits >> parts.min(MAX_LISTED_PARTS + 1) & 1 != 0
    }

    /// What it asks of their sizes.
    pub fn mark(self) -> Mark {
        self.mark
    }

    /// The most heaps that a move leaves, or `usize::MAX` for a list such as `{2+}`.
    pub fn most_parts(self) -> usize {
        if self.open_from().is_some() { usize::MAX } else { (self.bits | 1).ilog2() as usize }
    }

    /// The least `k` such that every number of heaps from `k` on is allowed, if there is one.
    pub fn open_from(self) -> Option<usize> {
        Some(self.bits.leading_ones()).filter(|&ones| ones > 0).map(|ones| (u64::BITS - ones) as usize)
    }

    /// The least `k` such that the digit treats all numbers of heaps from `k` on alike.
    pub fn alike_from(self) -> usize {
        self.open_from().unwrap_or_else(|| self.most_parts() + 1)
    }

    /// The fewest counters that a move leaves. The digit must not be 0.
    pub(super) fn least_rest(self) -> u64 {
        let parts = u64::from(self.bits.trailing_zeros());
        match self.mark {
            Mark::Distinct => parts * (parts + 1) / 2,
            Mark::Unequal if parts > 1 => parts + 1,
            _ => parts,
        }
    }

    pub(super) fn bits(self) -> u64 {
        self.bits
    }

    /// The digit as a number, if it is one of `0` to `f` with no mark.
    pub(super) fn hexadecimal(self) -> Option<u8> {
        (self.bits < 16 && self.mark == Mark::None).then_some(self.bits as u8)
    }

    /// The digits of `text`, which is in lower case.
    pub(super) fn parse_all(mut text: &str) -> Result<Vec<Digit>, String> {
        let mut digits = Vec::with_capacity(text.len());
        while let Some(first) = text.chars().next() {
            let (bits, rest) = match first.to_digit(RADIX).filter(|_| first != 'x') {
                Some(bits) => (bits.into(), &text[1..]),
                None if first == '{' => {
                    let (list, rest) = text[1..].split_once('}').ok_or("a list of heaps has no closing brace")?;
                    (listed_bits(list)?, rest)
                }
                None => {
                    return Err(format!(
                        "{first:?} is not a digit; use 0 to 9, a letter but x, or a list such as {{2,5}}"
                    ));
                }
            };
            let marked = MARKS.iter().find_map(|&(mark, sign, _)| Some((mark, rest.strip_prefix(sign)?)));
            let (mark, rest) = marked.unwrap_or((Mark::None, rest));
            digits.push(Digit::new(bits, mark));
            text = rest;
        }
        Ok(digits)
    }

    /// Writes the digit as one character if it has one, and else as a list.
    pub(super) fn write(self, out: &mut impl Write) -> fmt::Result {
        match u32::try_from(self.bits).ok().and_then(|bits| char::from_digit(bits, RADIX)) {
            Some(letter) if letter != 'x' => out.write_char(letter)?,
            _ => write!(out, "{{{}}}", self.list())?,
        }
        MARKS.iter().filter(|(mark, ..)| *mark == self.mark).try_for_each(|&(_, sign, _)| out.write_char(sign))
    }

    /// The digit as a word of an id: `{2,5+}!` is `2n5pd`, and `0` is `z`.
    pub(super) fn id(self) -> String {
        let mut word = if self.bits == 0 { "z".into() } else { self.list().replace(',', "n").replace('+', "p") };
        word.extend(MARKS.iter().find(|(mark, ..)| *mark == self.mark).map(|&(.., letter)| letter));
        word
    }

    /// The inverse of [`Digit::id`].
    pub(super) fn from_id(word: &str) -> Result<Digit, String> {
        let marked = MARKS.iter().find_map(|&(mark, _, letter)| Some((mark, word.strip_suffix(letter)?)));
        let (mark, list) = marked.unwrap_or((Mark::None, word));
        Ok(Digit::new(if list == "z" { 0 } else { listed_bits(&list.replace('n', ",").replace('p', "+"))? }, mark))
    }

    /// The numbers of heaps, as they stand between braces.
    fn list(self) -> String {
        let listed = (0..self.alike_from()).filter(|&parts| self.allows(parts)).map(|parts| parts.to_string());
        Vec::from_iter(listed.chain(self.open_from().map(|parts| format!("{parts}+")))).join(",")
    }
}

/// The bits of a list such as `0,2..4,7+`.
pub(super) fn listed_bits(list: &str) -> Result<u64, String> {
    let from = |parts: usize| u64::MAX << parts;
    let number = |text: &str| match text.trim().parse() {
        Ok(parts @ ..=MAX_LISTED_PARTS) => Ok(parts),
        Ok(_) => Err(format!("it lists more than the limit of {MAX_LISTED_PARTS} heaps; {{2+}} allows any number")),
        Err(_) => Err("a list gives the numbers of heaps that a move may leave, as in {2,5} or {2+}".to_owned()),
    };
    list.split(',').try_fold(0, |bits, item| {
        if let Some(least) = item.trim().strip_suffix('+') {
            return Ok(bits | from(number(least)?));
        }
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        match from(number(first)?) & !from(number(last)? + 1) {
            0 => Err(format!("the range {item} runs backwards")),
            range => Ok(bits | range),
        }
    })
}
