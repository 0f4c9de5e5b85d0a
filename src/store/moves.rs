//! A file of the moves of a subtraction game: numbers and ranges, or an OEIS b-file.

use std::path::Path;

use super::cell;
use super::text::Text;
use crate::game::{MoveRange, Moves};
use crate::{Game, Result};

/// Fewer numbered lines than this may as well be pairs of moves.
const SHORTEST_B_FILE: usize = 3;

/// The subtraction game whose moves `path` lists. `-` is stdin.
pub fn read_moves(path: &Path) -> Result<Game> {
    parse(Text::open_large(path)?)
}

fn parse(mut text: Text) -> Result<Game> {
    // Only the end of the file tells which of the two readings holds, so each keeps its first fault until then.
    let mut as_list = Ok(Moves::default());
    let mut as_b_file = Some(Ok(Moves::default()));
    let mut next_index = None;
    let mut lines = 0;
    let mut grouped = None;
    let mut is_under_header = false;
    let mut has_title = false;
    let mut are_pairs = true;
    while let Some(line) = text.next_line()? {
        let whole = cell::trim(&line.content);
        let content =
            if cell::is_error(whole) { whole } else { cell::trim(whole.split('#').next().unwrap_or_default()) };
        let mut words = content.split(is_gap).filter(|word| !word.is_empty());
        let Some(first) = words.clone().next().filter(|_| !line.is_skipped()) else {
            is_under_header = false;
            continue;
        };
        // Titles and a header stand before the first number. Right under a column's name, a word is a spoilt number.
        if lines == 0 && first.starts_with(char::is_alphabetic) && !is_under_header {
            if is_labelled_list(content) {
                let cause = "it could be a title or some moves; remove its first word, or begin it with #";
                return Err(text.name.refuse_line(line.number, cause));
            }
            has_title = true;
            is_under_header = first == content.trim_matches(is_gap);
            continue;
        }
        lines += 1;
        are_pairs &= words.clone().count() == 2;
        let add = |moves: Result<Moves>, word: &str| {
            let mut moves = moves?;
            let added = range(word).and_then(|range| moves.add(range));
            added.map_err(|cause| {
                text.name.refuse_line(line.number, format!("{} is no move: {cause}", cell::shown(word)))
            })?;
            Ok(moves)
        };
        as_list = words.clone().fold(as_list, add);
        let index = first.parse::<u32>().ok().filter(|&index| next_index.unwrap_or(index) == index);
        next_index = index.map(|index| index.wrapping_add(1));
        as_b_file = match (index, words.nth(1), words.next()) {
            (Some(_), Some(term), None) => as_b_file.map(|moves| add(moves, term)),
            _ => None,
        };
        if grouped.is_none()
            && content.trim_matches('"').contains(is_gap)
            && cell::count(content.trim_matches('"')).is_some()
        {
            let cause = format!("{} could be one number or several; write it in plain digits", cell::shown(content));
            grouped = Some(text.name.refuse_line(line.number, cause));
        }
        if as_b_file.is_none() && as_list.is_err() {
            break;
        }
    }
    let moves = match (as_b_file, grouped) {
        (Some(moves), _) if lines >= SHORTEST_B_FILE => moves,
        (_, Some(doubt)) if lines > 1 => Err(doubt),
        _ if are_pairs && as_list.is_ok() && lines > 1 && lines + usize::from(has_title) >= SHORTEST_B_FILE => {
            Err(text
                .name
                .refuse("the first of each line's two numbers could be a move or an index; put one move on a line"))
        }
        _ => as_list,
    };
    moves?.into_game().map_err(|cause| text.name.refuse(cause))
}

/// Whether `line` is a word and then only moves, such as `moves: 2` or `S(2,5)`. A title such as `Table 1` is not.
fn is_labelled_list(line: &str) -> bool {
    let words = Vec::from_iter(line.split(|c| is_gap(c) || ":=".contains(c)).filter(|word| !word.is_empty()));
    let is_list = words.len() > 2 || words.len() == 2 && line.contains([':', '=', '(']);
    is_list && words[1..].iter().all(|word| range(word).is_ok())
}

/// A spreadsheet may write a whole number as `70.0` or `7.0E+01`.
fn range(word: &str) -> Result<MoveRange, String> {
    MoveRange::parse(&word.to_lowercase()).or_else(|cause| match cell::count(word) {
        Some(cell::Count::Plain(take)) => MoveRange::parse(&take.to_string()),
        _ => Err(cause),
    })
}

fn is_gap(c: char) -> bool {
    cell::is_space(c) || ",;|\"'[]{}()".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(content: &'static str) -> Result<String, String> {
        parse(Text::new("f", content.as_bytes())).map(|game| game.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn lists_tables_and_b_files_agree() {
        for content in [
            "2\n3\n100\n",
            "\u{feff}Some moves, up to 100\r\n\r\nmove\r\n100\r\n\"2\"\r\n3 # odd\r\n3",
            "[2, 3, 100]",
            "Table 1\n2, 3\n100",
            "2,3,100",
            "2.0\n3.0\n1e+02\n",
            "2..3;1E2",
            "# A000000\n1 2\n2 3\n3 100\n",
            "n,move\n0,2\n1,3\n2,100\n",
            "| move |\n|---|\n| 2 |\n| 3 |\n| 100 |\n",
        ] {
            assert_eq!(read(content).as_deref(), Ok("S(2,3,100)"), "{content:?}");
        }
    }

    #[test]
    fn refusals_name_the_line_and_the_cause() {
        for (content, message) in [
            ("1\n2\nthree\n", "line 3: \"three\" is no move"),
            ("0 0\n1 1\n2 4\n", "line 1: \"0\" is no move: a move takes at least 1"),
            ("5\n1,234\n", "line 2: \"1,234\" could be one number or several"),
            ("5\n1 234 567\n", "could be one number or several"),
            ("move\nNaN\n5\n", "line 2: \"NaN\" is no move"),
            ("5\n#N/A\n", "line 2"),
            ("5\n-7\n", "line 2"),
            ("2000000000\n", "limit of 1000000000 counters"),
            ("moves: 2, 5, 70\n80, 90\n", "line 1: it could be a title or some moves"),
            ("S(70)\n80\n", "line 1: it could be a title or some moves"),
            ("1 2\n2 3\n4 5\n5 70\n", "a move or an index"),
            ("n,a(n)\n1,2\n2,70\n", "a move or an index"),
            ("move\n", "it has no moves"),
        ] {
            let refusal = read(content).unwrap_err();
            assert!(refusal.contains(message), "{refusal}");
        }
    }
}
