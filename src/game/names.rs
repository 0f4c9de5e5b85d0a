//! The games that have names, and how their boards map to heaps.

use super::Game;
use crate::{Error, Result};

/// Each name with its code. Of two names for one code, the first is the one that output uses.
pub(super) const NAMES: [(&str, &str); 10] = [
    ("nim", "0.[3]"),
    ("lasker", "4.[3]"),
    ("kayles", "0.77"),
    ("dawsons-chess", "0.137"),
    ("dawsons-kayles", "0.07"),
    ("officers", "0.6"),
    ("treblecross", "0.007"),
    ("grundy", "4!.0"),
    ("couples-are-forever", "0.6"),
    ("guiles", "0.15"),
];

impl Game {
    /// The games that have names, each with its code as output writes it.
    pub(crate) fn names() -> [(&'static str, String); NAMES.len()] {
        NAMES.map(|(name, code)| (name, code.parse::<Game>().expect("the names' codes are well formed").to_string()))
    }
}

/// How the sizes on a named game's own board differ from the heaps of its code.
///
/// A name always means its code. For most names a heap is the row of pins or the pile of counters itself, and there is
/// no `Board`.
///
/// ```
/// let strip = saltus::Board::of("treblecross").unwrap();
/// assert_eq!(strip.heap(6), 8);
/// assert!(saltus::Board::of("kayles").is_none());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    /// A heap less its size on the board.
    offset: i64,
    note: &'static str,
}

impl Board {
    /// The board of the game that is called `name`, if its sizes are not the heaps.
    pub fn of(name: &str) -> Option<Board> {
        match name.trim().to_lowercase().as_str() {
            "treblecross" => Some(Board {
                offset: 2,
                note: "treblecross is the code 0.007, in which a heap of n + 2 is an empty strip of n cells",
            }),
            "couples-are-forever" => Some(Board {
                offset: -1,
                note: "couples-are-forever is the code 0.6, in which a heap of n - 1 is a pile of n counters",
            }),
            _ => None,
        }
    }

    /// [`Board::of`] for a user who asked for the board's sizes, which only a name has. Not part of the API.
    #[doc(hidden)]
    pub fn required(name: &str) -> Result<Option<Board>> {
        match NAMES.iter().any(|(known, _)| known.eq_ignore_ascii_case(name.trim())) {
            true => Ok(Board::of(name)),
            false => {
                Err(Error::Input("--board needs the name of a game, such as treblecross, and not its code".into()))
            }
        }
    }

    /// What the heaps `left` by a move are on the board, smallest first.
    pub(crate) fn sizes(self, left: &[u64]) -> Vec<u64> {
        // A move of these games leaves two parts, of which the code drops any that is a heap of 0.
        let dropped = std::iter::repeat_n(0, 2usize.saturating_sub(left.len()));
        dropped.chain(left.iter().copied()).map(|heap| self.size(heap)).filter(|&size| size > 0).collect()
    }

    /// The heap that stands for `size` on the board.
    pub fn heap(self, size: u64) -> u64 {
        size.saturating_add_signed(self.offset)
    }

    /// The size on the board that `heap` stands for. It is 0 where nothing is left to play on.
    pub fn size(self, heap: u64) -> u64 {
        heap.saturating_add_signed(-self.offset)
    }

    /// A sentence, without its full stop, that says what a heap is.
    pub fn note(self) -> &'static str {
        self.note
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::game::Rules;

    type Cells = Vec<u8>;

    /// The value of a whole board, by a search of its game tree that knows nothing of heaps.
    fn value(board: Cells, moves: &dyn Fn(&Cells) -> Vec<Cells>, known: &mut HashMap<Cells, u32>) -> u32 {
        if let Some(&value) = known.get(&board) {
            return value;
        }
        let options = Vec::from_iter(moves(&board).into_iter().map(|next| value(next, moves, known)));
        *known.entry(board).or_insert((0..).find(|value| !options.contains(value)).unwrap())
    }

    fn assert_board(name: &str, start: impl Fn(usize) -> Cells, moves: impl Fn(&Cells) -> Vec<Cells>) {
        let game: Game = name.parse().unwrap();
        let heap_moves = |heaps: &Cells| {
            let options = |heap: u8| Rules::of(&game).options(heap.into());
            in_one_pile(heaps, |heap| options(heap).map(|left| left.iter().map(|&part| part as u8).collect()).collect())
        };
        for size in 1..=10 {
            let heap = Board::of(name).map_or(size, |board| board.heap(size));
            let by_code = value(vec![heap as u8], &heap_moves, &mut HashMap::new());
            assert_eq!(value(start(size as usize), &moves, &mut HashMap::new()), by_code, "{name} {size}");
        }
    }

    /// The positions in which one pile has become one of its `options`.
    fn in_one_pile(piles: &Cells, options: impl Fn(u8) -> Vec<Cells>) -> Vec<Cells> {
        let replaced = |at: usize, left: Cells| {
            let mut next = [&piles[..at], &piles[at + 1..], &left].concat();
            next.sort_unstable();
            next
        };
        (0..piles.len()).flat_map(|at| options(piles[at]).into_iter().map(move |left| replaced(at, left))).collect()
    }

    /// The rows in which `width` neighbouring free cells have been filled.
    fn filled(row: &Cells, width: usize) -> Vec<Cells> {
        let free = row.windows(width).enumerate().filter(|(_, cells)| !cells.contains(&1));
        free.map(|(at, _)| [&row[..at], &vec![1; width], &row[at + width..]].concat()).collect()
    }

    /// The rows with one more mark, where no two marks are within `distance` cells.
    fn marked_apart(row: &Cells, distance: usize) -> Vec<Cells> {
        let is_apart = |row: &Cells| {
            (0..row.len()).all(|at| row[at..].iter().take(distance + 1).filter(|&&cell| cell == 1).count() < 2)
        };
        filled(row, 1).into_iter().filter(is_apart).collect()
    }

    #[test]
    fn each_name_agrees_with_its_board() {
        let row = |size| vec![0; size];
        assert_board("kayles", row, |row| [filled(row, 1), filled(row, 2)].concat());
        assert_board("dawsons-kayles", row, |row| filled(row, 2));
        // A pawn that advances is exchanged, with those beside it, so no pawn advances next to another.
        assert_board("dawsons-chess", row, |row| marked_apart(row, 1));
        // A cross within two cells of another lets the opponent make three in a row.
        assert_board("treblecross", row, |row| marked_apart(row, 2));

        let splits = |pile: u8| (1..pile).map(move |part| vec![part, pile - part]);
        let smaller = |pile: u8| (0..pile).map(|rest| vec![rest]);
        let assert_piles = |name, options: &dyn Fn(u8) -> Vec<Cells>| {
            assert_board(name, |size| vec![size as u8], |piles| in_one_pile(piles, options));
        };
        assert_piles("nim", &|pile| smaller(pile).collect());
        assert_piles("lasker", &|pile| smaller(pile).chain(splits(pile)).collect());
        assert_piles("grundy", &|pile| splits(pile).filter(|parts| parts[0] != parts[1]).collect());
        assert_piles("couples-are-forever", &|pile| splits(pile).filter(|_| pile > 2).collect());
        assert_piles("officers", &|pile| {
            if pile > 1 { splits(pile - 1).chain([vec![pile - 1]]).collect() } else { vec![] }
        });
        assert_piles("guiles", &|pile| match pile {
            0 => vec![],
            1 | 2 => vec![vec![]],
            _ => splits(pile - 2).collect(),
        });
    }
}
