//! `saltus stats`.

use std::path::PathBuf;

use saltus::Result;
use saltus::ask::{self, Stats, StatsRequest};
use saltus::internal::study::stats::write_csv;

use super::follow::follow;
use super::games::Games;
use super::resources::{LimitFlags, SavingFlags};
use super::sink::Sink;
use super::{Status, args, interrupt};

/// Flammenkamp's columns as CSV: rare (his "sparse") heaps, the largest value, the depth and the period
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus stats 0.16 0.56 --heaps 1e6\n  \
                        saltus stats officers --mask 01110111111 --heaps 2^20 --checkpoint officers.ckpt")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// The last heap: up to 2^31 − 1, or 2^44 in a sparse game
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::sliding_heaps)]
    heaps: usize,
    /// Count rare heaps by this mask: bits from the lowest with the last repeating, or a number such as 0x1ee;
    /// +n or +n+1 after it adds the heap's parity [default: the one with the fewest]
    #[arg(long)]
    mask: Option<String>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    saving: SavingFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    if let Some(path) = &args.saving.checkpoint {
        sink.apart_from(path, "the checkpoint")?;
        interrupt::catch();
    }
    let mut request = StatsRequest::new(args.games.list()?);
    request.heaps = args.heaps;
    request.mask = args.mask;
    request.resources = args.saving.added_to(args.limits.resources());
    let rows = rows(&request).inspect_err(|error| args.saving.advise(error))?;
    sink.write(|out| write_csv(&rows, out))?;
    Ok(Status::Done)
}

/// Computes the rows, and shows the progress.
pub fn rows(request: &StatsRequest) -> Result<Vec<Stats>> {
    let only_game = request.games.first().filter(|_| request.games.len() == 1);
    follow(only_game, &request.resources, |on_progress| ask::stats(request, on_progress))
}
