//! `saltus values`.

use std::path::PathBuf;

use saltus::internal::census::{Aim, Automata, Job};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::study::reach::reach;
use saltus::{Error, Game, Result};

use super::progress::heap_bar;
use super::resources::{Resources, watcher};
use super::sink::Sink;
use super::source::Source;
use super::{Status, args};

/// Print `n G(n)`, one heap a line: an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus values kayles --from 70 --heaps 100")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = super::games::game)]
    code: Game,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heap)]
    from: u64,
    /// The last heap: up to 2^31 − 1, or 1e18 in a game with a proved pattern or automaton
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heap)]
    heaps: u64,
    /// Compute every heap, instead of reading the later ones off a proof
    #[arg(long)]
    no_prove: bool,
    /// How long to look for a proof, if the last heap is too large to compute [default: 10]
    #[arg(long, value_name = "S", value_parser = args::count)]
    seconds: Option<u64>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<Status> {
    if args.from > args.heaps {
        return Err(Error::Input(format!("--from {} lies past the last heap, --heaps {}", args.from, args.heaps)));
    }
    let sink = Sink::open(&args.out)?;
    let job =
        args.source.of(args.resources.job([args.code.clone()], args.heaps.min(MAX_HEAPS as u64) as usize), &sink)?;
    let job =
        Job { aim: Aim::Values, automata: Automata::Sparingly, budget: job.budget.filter(|_| !args.no_prove), ..job };
    let (outcome, reached);
    let sequence = if args.heaps <= MAX_HEAPS as u64 {
        outcome = job.run(watcher())?;
        outcome.entry(&args.code).sequence
    } else if args.no_prove {
        return Err(Error::Input(format!("with --no-prove the limit is {MAX_HEAPS} heaps")));
    } else {
        reached = reach(job, args.heaps, args.seconds, heap_bar())?.map_err(|why| Error::Input(why.to_string()))?;
        &reached
    };
    sink.write(|out| {
        let mut values = sequence.values_from(args.from);
        (args.from..=args.heaps).try_for_each(|heap| {
            let value = values.next().ok_or_else(|| Error::Failed(format!("heap {heap} has no known value")))?;
            Ok(writeln!(out, "{heap} {value}")?)
        })
    })?;
    Ok(Status::Done)
}
