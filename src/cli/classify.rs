//! `saltus classify`.

use std::path::PathBuf;

use saltus::internal::census::{Aim, Automata, Job};
use saltus::internal::render::words::describe;
use saltus::{Game, Result};

use super::Status;
use super::resources::{Resources, watcher};
use super::sink::Sink;
use super::source::Source;
use super::window::WindowFlags;

/// Say in words whether a game is periodic, arithmetic-periodic, automatic or unsettled, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus classify kayles 0.3f 0.f6")]
pub struct Args {
    /// Codes such as 0.77, ids such as g0_77, or names such as kayles
    #[arg(value_name = "CODE", required = true)]
    games: Vec<Game>,
    #[command(flatten)]
    window: WindowFlags,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let outcome = Job {
        aim: Aim::Findings,
        automata: Automata::Sparingly,
        ..args.source.of(args.window.job(args.games.clone(), &args.resources), &sink)?
    }
    .run(watcher())?;
    sink.write(|out| {
        for (index, game) in args.games.iter().enumerate() {
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            describe(outcome.entry(game), out)?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}
