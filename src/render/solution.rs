//! A solved position, in words or as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::json;
use crate::ask::{MisereMethod, MisereSolution};
use crate::census::Continuation;
use crate::study::solve::{Move, Solution};
use crate::{Game, Pattern};

/// The largest `--limit`, which keeps the list within some hundred megabytes.
pub const MAX_MOVES: usize = 1_000_000;

/// Up to this many binary columns are spaced out under their place values.
const LABELLED_BITS: u32 = 10;

#[derive(Serialize)]
struct JsonSolution<'a> {
    /// A position has none in misère play.
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<u64>,
    winner: &'a str,
    moves: Vec<JsonMove<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    truncated: bool,
}

#[derive(Serialize)]
struct JsonMove<'a> {
    heap: usize,
    from: u64,
    to: &'a [u64],
}

/// Writes the solution of the position `heaps` as one line of JSON.
pub fn write_json(out: &mut dyn Write, heaps: &[u64], solution: &Solution) -> io::Result<()> {
    let Solution { value, truncated, .. } = *solution;
    let moves = json_moves(heaps, &solution.moves);
    json::write_line(out, &JsonSolution { value: Some(value), winner: winner(value != 0), moves, truncated })
}

/// Writes the misère solution of the position `heaps` as one line of JSON.
pub fn write_misere_json(out: &mut dyn Write, heaps: &[u64], solution: &MisereSolution) -> io::Result<()> {
    let MisereSolution { first_player_wins, truncated, .. } = *solution;
    let moves = json_moves(heaps, &solution.moves);
    json::write_line(out, &JsonSolution { value: None, winner: winner(first_player_wins), moves, truncated })
}

fn winner(is_first: bool) -> &'static str {
    if is_first { "first" } else { "second" }
}

fn json_moves<'a>(heaps: &[u64], moves: &'a [Move]) -> Vec<JsonMove<'a>> {
    moves.iter().map(|Move { heap, to, .. }| JsonMove { heap: *heap, from: heaps[*heap], to }).collect()
}

/// Writes the working and the moves, after the proof that the values rest on, if any.
pub fn write_words(out: &mut dyn Write, game: &Game, heaps: &[u64], solution: &Solution) -> io::Result<()> {
    match &solution.basis {
        Some(Continuation::Automaton(automatic)) => {
            writeln!(out, "{game} is given by {} (proved: automaton).\n", automatic.automaton().description())
        }
        Some(Continuation::Chain(chain)) => {
            let count = chain.exceptions().len();
            writeln!(out, "Up to heap 10^18, {game} follows a closed form with a chain of {count} exceptions.\n")
        }
        Some(Continuation::Pattern(proved)) => {
            let Pattern { period, saltus, preperiod } = proved.pattern();
            let pattern = format!("period {period}, saltus {saltus} and preperiod {preperiod}");
            writeln!(out, "{game} has {pattern} (proved: {}).\n", proved.theorem())
        }
        None => Ok(()),
    }?;
    write_columns(out, heaps, solution)?;
    if solution.value == 0 {
        return writeln!(out, "\nThe second player wins: the nim-sum is 0, so there is no winning move.");
    }
    write!(out, "\nThe first player wins. ")?;
    write_moves(out, heaps, &solution.moves, solution.truncated)
}

/// Writes what a misère solution rests on, the winner and the moves.
pub fn write_misere_words(
    out: &mut dyn Write,
    game: &Game,
    heaps: &[u64],
    solution: &MisereSolution,
) -> io::Result<()> {
    match solution.method {
        MisereMethod::Quotient(heap) => writeln!(out, "This is by the misère quotient of {game} to heap {heap}."),
        MisereMethod::Period(period) => writeln!(out, "The misère quotient of {game} has period {period} (proved)."),
        MisereMethod::Tail(small) => {
            writeln!(out, "Misère {game} is like normal play while a heap above {small} is left (proved).")
        }
        MisereMethod::Search => writeln!(out, "This is by a search of the game tree of {game}."),
    }?;
    if !solution.first_player_wins {
        return writeln!(out, "\nThe second player wins in misère play: there is no winning move.");
    }
    if solution.moves.is_empty() {
        return writeln!(out, "\nThe first player wins in misère play, by having no move.");
    }
    write!(out, "\nThe first player wins in misère play. ")?;
    write_moves(out, heaps, &solution.moves, solution.truncated)
}

fn write_moves(out: &mut dyn Write, heaps: &[u64], moves: &[Move], truncated: bool) -> io::Result<()> {
    match moves.len() {
        count if truncated => writeln!(out, "{}:", cut_at(count)),
        1 => writeln!(out, "There is one winning move:"),
        count => writeln!(out, "There are {count} winning moves:"),
    }?;
    moves.iter().try_for_each(|found| writeln!(out, "  {}", in_words(found, heaps[found.heap])))
}

/// Says that the list ends after `count` moves, and whether it could be longer.
pub fn cut_at(count: usize) -> String {
    let advice = if count < MAX_MOVES { "; --limit lists more" } else { ", the most that --limit allows" };
    format!("The list of winning moves is cut at {count}{advice}")
}

/// The heaps and their values, and the nim-sum worked in binary columns.
fn write_columns(out: &mut dyn Write, heaps: &[u64], solution: &Solution) -> io::Result<()> {
    let bits = solution.values.iter().fold(1, |all, value| all | value).ilog2() + 1;
    let places = || (0..bits).rev().map(|bit| 1u64 << bit);
    let binary = |value: u64| match bits {
        ..=LABELLED_BITS => {
            let column = |place: u64| format!("{:>1$}", u8::from(value & place != 0), place.ilog10() as usize + 1);
            places().map(column).collect::<Vec<_>>().join(" ")
        }
        _ => format!("{value:00$b}", bits as usize),
    };
    let heading = match bits {
        ..=LABELLED_BITS => places().map(|place| place.to_string()).collect::<Vec<_>>().join(" "),
        _ => "binary".into(),
    };
    let width = |numbers: &[u64]| numbers.iter().map(|number| number.to_string().len()).fold(5, usize::max);
    let (sizes, values) = (width(heaps), width(&solution.values).max(width(&[solution.value])));
    writeln!(out, "heap     {:>sizes$}  {:>values$}  {heading}", "size", "value")?;
    for (index, (size, &value)) in heaps.iter().zip(&solution.values).enumerate() {
        writeln!(out, "{:<7}  {size:>sizes$}  {value:>values$}  {}", label(index), binary(value))?;
    }
    let sum = format!("nim-sum  {:>sizes$}  {:>values$}  {}", "", solution.value, binary(solution.value));
    writeln!(out, "{}\n{sum}", "-".repeat(sum.len()))
}

/// A to Z, then AA, AB and so on.
fn label(index: usize) -> String {
    let letter = char::from(b'A' + (index % 26) as u8);
    if index < 26 { letter.into() } else { format!("{}{letter}", label(index / 26 - 1)) }
}

fn in_words(Move { heap, take, to }: &Move, from: u64) -> String {
    let heap = label(*heap);
    let parts = match &to[..] {
        [] => return format!("take {take} from heap {heap}, {from} down to 0"),
        [left] => return format!("take {take} from heap {heap}, {from} down to {left}"),
        [others @ .., last] => {
            format!("{} and {last}", others.iter().map(u64::to_string).collect::<Vec<_>>().join(", "))
        }
    };
    match take {
        0 => format!("split heap {heap}, {from} into {parts}"),
        _ => format!("take {take} from heap {heap} and split the rest, {from} down to {parts}"),
    }
}
