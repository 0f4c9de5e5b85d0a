//! `saltus solve`.

use std::path::PathBuf;

use saltus::internal::render::solution::{write_json, write_words};
use saltus::internal::study::reach::reach;
use saltus::internal::study::solve::solve;
use saltus::{Game, Result};

use super::progress::heap_bar;
use super::resources::Allowances;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args, tell};

const MAX_LIMIT: u64 = 1_000_000;

/// Say who wins a position, and list the winning moves
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus solve nim 4 7 10\n  saltus solve 0.28 1e18 12345 --json")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = super::games::game)]
    code: Game,
    /// The size of each heap, up to 1e18
    #[arg(value_name = "HEAP", required = true, value_parser = args::heap, allow_negative_numbers = true)]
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
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: Allowances,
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
    let job = args.source.of(args.limits.job([args.code.clone()], 0), &sink)?;
    let sequence = match reach(job, largest, args.seconds, heap_bar())? {
        Ok(sequence) => sequence,
        Err(unreached) => {
            tell(format_args!("undecided: {unreached}"));
            return Ok(Status::Undecided);
        }
    };
    let limit = args.limit.unwrap_or(if args.json { 1000 } else { 50 });
    let solution = solve(&args.code, &sequence, &args.heaps, limit)?;
    if args.json {
        sink.write(|out| Ok(write_json(out, &args.heaps, &solution)?))?;
        if solution.truncated {
            tell(format_args!("The list of winning moves is cut at {limit}; --limit lists more."));
        }
    } else {
        sink.write(|out| Ok(write_words(out, &args.code, &sequence, &args.heaps, &solution)?))?;
    }
    Ok(Status::Done)
}
