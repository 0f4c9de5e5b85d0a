//! `saltus solve`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::study::solve::{self, MAX_HEAP, Move, Reach, Sequence, Solution};
use saltus::{Game, Pattern, Result};

use super::progress::Bar;
use super::sink::Sink;
use super::{Status, args, tell};

/// Without `--seconds`, how long a proof is looked for.
const SEARCH_SECONDS: f64 = 10.0;

/// Without `--seconds`, the longest computation of every value that is seen through.
const FINISH_SECONDS: f64 = 300.0;

const MAX_LIMIT: u64 = 1_000_000;

/// Up to this many binary columns are spaced out under their place values.
const LABELLED_BITS: u32 = 10;

/// Say who wins a position, and list the winning moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus solve nim 4 7 10\n  saltus solve 0.28 1e18 12345 --json")]
pub struct Args {
    /// A code such as 0.77, an id such as g0_77, or a name such as kayles
    code: Game,
    /// The size of each heap, up to 1e18
    #[arg(value_name = "HEAP", required = true, value_parser = heap, allow_negative_numbers = true)]
    heaps: Vec<u64>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The most moves to list [default: 50, or 1000 with --json]
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<usize>,
    /// How long to compute values [default: 10, or up to 300 while the largest heap is within reach]
    #[arg(long, value_name = "S", value_parser = args::count)]
    seconds: Option<u64>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

fn heap(text: &str) -> Result<u64, String> {
    match args::count(text)? {
        heap @ ..=MAX_HEAP => Ok(heap),
        _ => Err("the limit is 1e18 counters".into()),
    }
}

fn limit(text: &str) -> Result<usize, String> {
    match args::count(text)? {
        limit @ 1..=MAX_LIMIT => Ok(limit as usize),
        _ => Err(format!("expected 1 to {MAX_LIMIT}")),
    }
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let largest = args.heaps.iter().copied().max().unwrap_or(0);
    let sequence = match reach(&args, largest)? {
        Reach::Whole(sequence) => sequence,
        Reach::Short { heaps, observed } => {
            tell(excuse(&args.code, largest, heaps, observed));
            return Ok(Status::Undecided);
        }
    };
    let limit = args.limit.unwrap_or(if args.json { 1000 } else { 50 });
    let solution = solve::solve(&args.code, &sequence, &args.heaps, limit)?;
    if args.json {
        sink.write(|out| Ok(write_json(out, &args.heaps, &solution)?))?;
        if solution.truncated {
            tell(format_args!("The list of winning moves is cut at {limit}; --limit lists more."));
        }
    } else {
        sink.write(|out| Ok(write_words(out, &args, &sequence, &solution)?))?;
    }
    Ok(Status::Done)
}

fn reach(args: &Args, largest: u64) -> Result<Reach> {
    let (bar, started) = (Bar::new(), Instant::now());
    Sequence::up_to(&args.code, largest, &|heap| {
        let spent = started.elapsed().as_secs_f64();
        // The engines take about quadratic time.
        let share = (heap as f64 / largest.max(1) as f64).powi(2);
        let allowed = args.seconds.map_or(SEARCH_SECONDS.max(FINISH_SECONDS * share), |seconds| seconds as f64);
        bar.show(share.max(spent / allowed).min(1.0), || format!("heap {heap}"));
        spent < allowed
    })
}

fn excuse(game: &Game, largest: u64, heaps: usize, observed: Option<Pattern>) -> String {
    let found = match observed {
        Some(pattern) => format!("shows the pattern {pattern}, but it is not proved, so it is not used"),
        None => "has no proved pattern".into(),
    };
    let way = if largest > MAX_HEAPS as u64 {
        format!("Values are computed one by one only up to heap {MAX_HEAPS}; --seconds looks longer for a proof.")
    } else {
        "That needs every value below it; --seconds allows more time.".into()
    };
    format!("undecided: up to heap {heaps}, {game} {found}. The value of heap {largest} is not known. {way}")
}

fn write_json(out: &mut dyn Write, heaps: &[u64], solution: &Solution) -> io::Result<()> {
    let winner = if solution.value == 0 { "second" } else { "first" };
    let object =
        |Move { heap, to, .. }: &Move| format!(r#"{{"heap": {heap}, "from": {}, "to": {to:?}}}"#, heaps[*heap]);
    let moves = solution.moves.iter().map(object).collect::<Vec<_>>().join(", ");
    let truncated = if solution.truncated { r#", "truncated": true"# } else { "" };
    writeln!(out, r#"{{"value": {}, "winner": "{winner}", "moves": [{moves}]{truncated}}}"#, solution.value)
}

fn write_words(out: &mut dyn Write, args: &Args, sequence: &Sequence, solution: &Solution) -> io::Result<()> {
    if let Some(proved) = sequence.proved() {
        let Pattern { period, saltus, preperiod } = proved.pattern();
        let pattern = format!("period {period}, saltus {saltus} and preperiod {preperiod}");
        writeln!(out, "{} has {pattern} (proved: {}).\n", args.code, proved.theorem())?;
    }
    write_columns(out, &args.heaps, solution)?;
    if solution.value == 0 {
        return writeln!(out, "\nThe second player wins: the nim-sum is 0, so there is no winning move.");
    }
    write!(out, "\nThe first player wins. ")?;
    match solution.moves.len() {
        count if solution.truncated => {
            writeln!(out, "The list of winning moves is cut at {count}; --limit lists more:")
        }
        1 => writeln!(out, "There is one winning move:"),
        count => writeln!(out, "There are {count} winning moves:"),
    }?;
    solution.moves.iter().try_for_each(|found| writeln!(out, "  {}", in_words(found, args.heaps[found.heap])))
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
