//! `saltus stats`.

use std::path::PathBuf;

use saltus::internal::census::Job;
use saltus::internal::engine::two_heap::Mask;
use saltus::internal::study::stats::{self, Request, Stats};
use saltus::{Outcome, Result};

use super::follow::follow;
use super::forecast::Forecast;
use super::games::Games;
use super::resources::{Limits, Saving, unless_interrupted};
use super::sink::Sink;
use super::{Status, args, interrupt};

/// Flammenkamp's columns as CSV: rare (his "sparse") heaps, the largest value, the depth and the period
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus stats 0.16 0.56 --heaps 1e6\n  \
                        saltus stats officers --mask 01110111111 --heaps 2^20 --checkpoint officers.ckpt")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// The last heap
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    heaps: usize,
    /// Count rare heaps by this mask: bits from the lowest with the last repeating, or a number such as 0x1ee;
    /// +n or +n+1 after it adds the heap's parity [default: the one with the fewest]
    #[arg(long)]
    mask: Option<Mask>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    limits: Limits,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    if let Some(path) = &args.saving.checkpoint {
        sink.apart_from(path, "the checkpoint")?;
        interrupt::catch();
    }
    let rows = rows(&args).inspect_err(|error| args.saving.advise(error))?;
    sink.write(|out| stats::write_csv(&rows, out))?;
    Ok(Status::Done)
}

fn rows(args: &Args) -> Result<Vec<Stats>> {
    // A checkpoint holds all the games. Without one, a game at a time takes less memory.
    let all = args.games.list()?;
    let together = if args.saving.checkpoint.is_some() { all.len() } else { 1 };
    let mut rows = Vec::new();
    for games in all.chunks(together) {
        let outcome = compute(args.saving.of(args.limits.job(games.to_vec(), args.heaps)))?;
        for game in games {
            let request = Request { game: game.clone(), heaps: args.heaps, mask: args.mask, depth: true };
            rows.push(figures(&request, &outcome, &args.limits)?);
        }
    }
    Ok(rows)
}

/// The values and findings that statistics are taken from, with a progress bar.
pub fn compute(job: Job) -> Result<Outcome> {
    follow(stats::job(job))
}

/// One row, with a progress bar.
pub fn figures(request: &Request, outcome: &Outcome, limits: &Limits) -> Result<Stats> {
    let forecast = Forecast::new(format!("{}: finding the depth, heap", request.game), request.heaps_scanned(outcome));
    let watch = |done| {
        forecast.show(done);
        unless_interrupted().is_continue()
    };
    limits.install(|| request.stats(outcome, &watch))
}
