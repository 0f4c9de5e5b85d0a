//! `saltus stats`.

use std::path::PathBuf;

use saltus::internal::census::{Course, Job, Slider};
use saltus::internal::engine::two_heap::Mask;
use saltus::internal::study::stats::{self, Request, Stats};
use saltus::{Game, Outcome, Result};

use super::follow::{follow, follow_slider};
use super::forecast::Forecast;
use super::games::Games;
use super::resources::{Allowances, Saving, unless_interrupted};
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
    mask: Option<Mask>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    limits: Allowances,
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
    let job = |games: &[Game]| stats::job(args.saving.of(args.limits.job(games.to_vec(), args.heaps)));
    let slider = |game: &Game| Slider::new(job(std::slice::from_ref(game)));
    let request = |game: &Game| Request { game: game.clone(), heaps: args.heaps, mask: args.mask, depth: true };
    let all = args.games.list()?;
    all.iter().try_for_each(|game| slider(game).check())?;
    // A checkpoint holds all the games. Without one, a game at a time takes less memory.
    if args.saving.checkpoint.is_some() {
        if !all.iter().any(|game| slider(game).may_slide()) {
            let outcome = follow(job(&all))?;
            return all.iter().map(|game| figures(&request(game), &outcome, &args.limits)).collect();
        }
        follow(Job { heaps: 0, ..job(&all) })?;
    }
    all.iter().map(|game| row(&request(game), &slider(game), &args.limits)).collect()
}

/// Computes one row, with progress bars.
pub fn row(request: &Request, slider: &Slider, limits: &Allowances) -> Result<Stats> {
    match follow_slider(slider, |slider, watcher| slider.run(watcher))? {
        Course::Whole(job) => figures(request, &follow(*job)?, limits),
        Course::Sliding(slid) => {
            let watch = depth_bar(request, request.heaps_replayed(&slid).unwrap_or(slid.window.len()));
            limits.install(|| request.sliding_stats(&slid, &watch))
        }
    }
}

fn figures(request: &Request, outcome: &Outcome, limits: &Allowances) -> Result<Stats> {
    let watch = depth_bar(request, request.heaps_scanned(outcome));
    limits.install(|| request.stats(outcome, &watch))
}

fn depth_bar(request: &Request, heaps: usize) -> impl Fn(usize) -> bool + Sync + use<> {
    let forecast = Forecast::new(format!("{}: finding the depth, heap", request.game), heaps);
    move |done| {
        forecast.show(done);
        unless_interrupted().is_continue()
    }
}
