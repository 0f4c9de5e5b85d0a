//! `saltus misere`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use saltus::ask::{self, Limit, MisereCensusRequest, MisereRequest, OnProgress};
use saltus::internal::game::{Family, Roster, is_family_of_sets};
use saltus::internal::render::{json, misere};
use saltus::{Budget, Error, Game, Progress, Result};

use super::progress::Bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::{Status, args, games, tell};

/// Solve a game in misère play, where the last to move loses, or take a census of many
///
/// For one game, the exit status is 4 if a limit came before its solution, or before the heap that --heaps names.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus misere kayles
  saltus misere 0.07 --heaps 33 --format latex
  saltus misere --digits 3 --out misere.csv")]
pub struct Args {
    /// A code such as 0.77, a set, an id or a name. Several, or a family such as 0.1x, make a census
    #[arg(value_name = "CODE", value_parser = games::family, required_unless_present = "digits")]
    games: Vec<Family>,
    /// A census of every non-zero code of up to this many digits, at most 5
    #[arg(long, value_name = "D", conflicts_with_all = ["games", "moves"])]
    digits: Option<usize>,
    /// Only the digits 0 to 7, in every code of --digits or for the x of a family
    #[arg(long)]
    octal: bool,
    #[command(flatten)]
    moves: games::MovesFlag,
    /// Give the partial quotient of the heaps up to N, at most 100,000 [default: go on until the game is solved]
    #[arg(long, value_name = "N", value_parser = args::count)]
    heaps: Option<u64>,
    /// The most work for a game, in steps of about one machine-word operation [default: 1e9, or 2.5e7 in a census]
    #[arg(long, value_name = "STEPS", value_parser = args::count)]
    budget: Option<u64>,
    /// The form of the answer [default: text, or csv in a census]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Print a JSON object for each game, one a line
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write the proof as JSON, for `saltus check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Latex,
    Csv,
}

impl Args {
    fn heaps(&self) -> Option<usize> {
        self.heaps.map(|heaps| heaps.try_into().unwrap_or(usize::MAX))
    }
}

pub fn run(args: Args) -> Result<Status> {
    let allowance = args.limits.resources().allowance();
    let mut roster = Roster::new(args.octal);
    let games = match args.digits {
        Some(digits) => {
            allowance.admit(Game::count(digits, args.octal)?)?;
            if args.octal { Game::octal(digits)? } else { Game::hexadecimal(digits)? }
        }
        None => {
            let families = args.moves.applied_to(&args.games, false)?;
            allowance.admit(families.iter().map(|family| family.count(args.octal)).sum::<Result<_>>()?)?;
            roster = games::roster(&families, args.octal, false)?;
            roster.games()
        }
    };
    match &games[..] {
        [game] => one_game(game, &args),
        _ => census(games, &roster, &args),
    }
}

fn one_game(game: &Game, args: &Args) -> Result<Status> {
    let out = Sink::open(&args.out)?;
    let certificate_sink = args.certificate.as_deref().map(Sink::open).transpose()?;
    if let Some(path) = &args.certificate {
        if path == Path::new("-") && matches!(out, Sink::Stdout) {
            return Err(Error::Input("--out and --certificate cannot both go to stdout".into()));
        }
        out.apart_from(path, "the certificate")?;
    }
    let mut request = MisereRequest::new(game.clone());
    request.heaps = args.heaps();
    request.budget = args.budget.map_or(request.budget, Budget);
    request.resources = args.limits.resources();
    let found = ask::misere(&request, with_bar("of the budget"))?;
    if let Some(sink) = certificate_sink {
        sink.write(|out| Ok(json::write_line(out, found.certificate())?))?;
    }
    let is_complete = found.row.limit.is_none_or(|limit| limit == Limit::Heaps && args.heaps.is_some());
    let status = if is_complete { Status::Done } else { Status::Undecided };
    status.after(out.write(|out| match args.format {
        _ if args.json => Ok(json::write_line(out, &found)?),
        None | Some(Format::Text) => Ok(misere::write_words(out, &found)?),
        Some(Format::Latex) => Ok(misere::write_latex(out, &found)?),
        Some(Format::Csv) => misere::write_csv(out, std::slice::from_ref(&found.row)),
    }))
}

fn census(games: Vec<Game>, roster: &Roster, args: &Args) -> Result<Status> {
    if args.certificate.is_some() || args.format.is_some_and(|format| format != Format::Csv) {
        let cause = "--certificate, --format text and --format latex are for one game, and a census is CSV or --json";
        return Err(Error::Input(cause.into()));
    }
    let out = Sink::open(&args.out)?;
    let mut request = MisereCensusRequest::new(games);
    request.heaps = args.heaps();
    request.budget = args.budget.map_or(request.budget, Budget);
    request.resources = args.limits.resources();
    let began = Instant::now();
    let mut rows = ask::misere_census(&request, with_bar("of the codes"))?;
    rows.iter_mut().for_each(|row| row.shows_set = is_family_of_sets(roster.name(&row.game)));
    out.write(|out| match args.json {
        true => Ok(rows.iter().try_for_each(|row| json::write_line(out, row))?),
        false => misere::write_csv(out, &rows),
    })?;
    tell(format_args!("{} codes in {:.1} s: {}", rows.len(), began.elapsed().as_secs_f64(), misere::summary(&rows)));
    if let Sink::File(file) = out {
        tell(format_args!("Wrote {}", file.name.display()));
    }
    Ok(Status::Done)
}

/// Draws the share `of` something that is done.
fn with_bar(of: &'static str) -> impl OnProgress {
    let bar = Bar::new();
    move |progress: Progress| {
        bar.show(progress.done, || format!("{:.0}% {of}", 100.0 * progress.done));
        ControlFlow::Continue(())
    }
}
