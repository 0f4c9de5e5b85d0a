//! `saltus classify`.

use std::path::PathBuf;

use saltus::Result;
use saltus::ask::{self, ClassifyRequest};
use saltus::internal::render::words::{describe, introduce};
use saltus::internal::render::{finding, json};

use super::Status;
use super::follow::with_bar;
use super::games::Games;
use super::resources::ResourceFlags;
use super::sink::Sink;
use super::source::Source;
use super::window::WindowFlags;

/// Say in words whether a game is periodic, arithmetic-periodic, automatic, chained or unsettled, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus classify kayles 0.3f 0.f6 'S(2,5,7)'")]
pub struct Args {
    #[command(flatten)]
    games: Games,
    #[command(flatten)]
    window: WindowFlags,
    /// Write a line of JSON for each game, instead of sentences
    #[arg(long)]
    json: bool,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let named = args.games.named()?;
    let mut request = ClassifyRequest::new(named.iter().map(|(game, _)| game.clone()));
    request.heaps = args.window.heaps;
    request.max_period = args.window.max_period;
    request.budget = args.window.budget();
    request.resources = args.source.added_to(args.resources.resources(), &sink)?;
    let outcome = ask::classify(&request, with_bar())?;
    sink.write(|out| {
        for (index, (game, name)) in named.iter().enumerate() {
            if args.json {
                json::write_line(out, &finding::json(outcome.entry(game), name))?;
            } else {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                introduce(game, name, out)?;
                describe(outcome.entry(game), out)?;
            }
        }
        Ok(())
    })?;
    Ok(Status::Done)
}
