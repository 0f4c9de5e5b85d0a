//! `saltus stats`.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use saltus::internal::engine::Class;
use saltus::internal::engine::two_heap::Mask;
use saltus::internal::store::checkpoint::Checkpoint;
use saltus::internal::study::stats::{COLUMNS, Request, Run, Stats};
use saltus::{Error, Game, Result, Values};

use super::pace::Pace;
use super::resources::{Limits, Saving};
use super::sink::Sink;
use super::{Status, args, interrupt, tell};

/// Flammenkamp's columns as CSV: sparse heaps, the largest value, the depth and the period
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus stats 0.16 0.56 --heaps 1e6\n  \
                        saltus stats officers --mask 01110111111 --heaps 2^20 --checkpoint officers.ckpt")]
pub struct Args {
    /// Codes, ids or names
    #[arg(value_name = "CODE", required = true)]
    games: Vec<Game>,
    /// The last heap
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    heaps: usize,
    /// Count sparse heaps by this mask: bits from the lowest with the last repeating, or a number such as 0x1ee;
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
    let mut saver = None;
    if let Some(path) = &args.saving.checkpoint {
        sink.apart_from(path, "the checkpoint")?;
        saver = Some(Saver { file: Checkpoint::open(path)?, games: &args.games, every: args.saving.save_every });
        interrupt::catch();
    }
    let memory = args.limits.memory();
    let row = |game: &Game| {
        compute(
            &Request { game: game.clone(), heaps: args.heaps, mask: args.mask, depth: true },
            memory,
            saver.as_ref(),
        )
    };
    let rows = args.limits.install(|| args.games.iter().map(row).collect::<Result<Vec<_>>>());
    if let (Err(Error::Cancelled), Some(path)) = (&rows, &args.saving.checkpoint) {
        tell(format_args!("The same command resumes from {}.", path.display()));
    }
    let lines = rows?.into_iter().map(|row| row.cells().join(","));
    sink.write(|out| Ok([COLUMNS.join(",")].into_iter().chain(lines).try_for_each(|line| writeln!(out, "{line}"))?))?;
    Ok(Status::Done)
}

/// One row, with a progress bar.
pub fn compute(request: &Request, memory: u64, saver: Option<&Saver>) -> Result<Stats> {
    let (mut run, pace) = (Run::new(request, memory), Pace::new(&request.game, "heap", request.heaps));
    let values = match saver {
        Some(saver) => saver.compute(&request.game, &mut run, &pace)?,
        None => {
            let mut values = Values::default();
            run.compute(&mut values, &|heap| goes_on(&pace, heap))?;
            values
        }
    };
    drop(pace);
    let pace = Pace::new(&request.game, "finding the depth, heap", run.heaps_scanned());
    run.finish(values, &|done| goes_on(&pace, done))
}

fn goes_on(pace: &Pace, heap: usize) -> bool {
    pace.show(heap);
    !interrupt::requested()
}

/// The checkpoint of all the games of one command.
pub struct Saver<'a> {
    file: Checkpoint,
    games: &'a [Game],
    every: Duration,
}

impl Saver<'_> {
    /// Computes `game` from its saved values, and saves them now and then, at the end, and on any failure.
    fn compute(&self, game: &Game, run: &mut Run, pace: &Pace) -> Result<Values> {
        let all =
            || vec![Class::new(Vec::from_iter(std::collections::BTreeSet::from_iter(self.games.iter().cloned())))];
        let mut others = self.file.load(self.games)?.unwrap_or_else(all);
        let home = others.iter().position(|class| class.games.contains(game)).expect("the file holds every game");
        others[home].games.retain(|other| other != game);
        let values =
            if others[home].games.is_empty() { others.remove(home).values } else { others[home].values.clone() };
        let mut own = Class { games: vec![game.clone()], values };
        loop {
            let (began, saved, set_up) = (Instant::now(), own.values.len(), OnceLock::new());
            let reached = std::sync::atomic::AtomicUsize::new(saved);
            let outcome = run.compute(&mut own.values, &|heap| {
                // A pause loses the engine's tables, so it waits for a new heap and for them to earn their cost.
                let new = reached.fetch_max(heap + 1, std::sync::atomic::Ordering::Relaxed) <= heap;
                let due = new && began.elapsed() > self.every.max(8 * *set_up.get_or_init(|| began.elapsed()));
                goes_on(pace, heap) && !due
            });
            if own.values.len() > saved {
                self.file.save(others.iter().chain([&own]))?;
            }
            match outcome {
                Err(Error::Cancelled) if !interrupt::requested() => {}
                outcome => return outcome.map(|()| own.values),
            }
        }
    }
}
