//! `saltus census`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use saltus::internal::census::Shard;
use saltus::internal::game::Family;
use saltus::internal::render::words;
use saltus::internal::store::{Rows, read_codes};
use saltus::{Census, Error, Game, Outcome, Result};

use super::follow::follow;
use super::resources::{ResourceFlags, SavingFlags, seconds};
use super::sink::Sink;
use super::window::WindowFlags;
use super::{Status, dry_run, games, interrupt, tell};

/// Classify many codes and write a CSV: by default all 4,095 of three digits
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  saltus census\n  saltus census --heaps 2^15 --checkpoint deep.checkpoint --out deep.csv"
)]
pub struct Args {
    /// Codes, families such as 0.1x, sets such as 'S(2,5,7)', ids or names [default: every non-zero code of --digits]
    #[arg(value_name = "CODE", value_parser = games::family)]
    games: Vec<Family>,
    /// Read the codes from a list, or from a CSV with a code or id column
    #[arg(long, value_name = "FILE")]
    codes: Option<PathBuf>,
    /// Take only the rows of --codes whose status is open
    #[arg(long, requires = "codes", conflicts_with = "digits")]
    open: bool,
    /// Every non-zero code of up to this many digits, at most 5
    #[arg(long, value_name = "D", default_value = "3", conflicts_with_all = ["games", "codes"])]
    digits: usize,
    /// Only the digits 0 to 7, in every code of --digits or for the x of a family
    #[arg(long)]
    octal: bool,
    #[command(flatten)]
    moves: games::MovesFlag,
    #[command(flatten)]
    window: WindowFlags,
    /// Also look for a chain, an automaton or a late period of each unsettled game, and prove it
    #[arg(long, conflicts_with = "no_prove")]
    automatic: bool,
    /// Where to write the CSV; - is stdout [default: census.csv, and an older one is kept beside it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Also write a line a code: the code, then its values
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    #[command(flatten)]
    saving: SavingFlags,
    /// Run part I of N, from 1; `saltus merge` joins the parts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Estimate the time and the peak memory from a trial of about so many seconds, and write nothing [default: 10]
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, require_equals = true, default_missing_value = "10", value_parser = seconds)]
    dry_run: Option<Duration>,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let resources = args.saving.added_to(args.resources.resources());
    // A list that is too long for the memory is refused before it is made.
    let admit = |count| resources.allowance().admit(args.shard.map_or(count, |shard| shard.listed(count)));
    let families = args.moves.applied_to(&args.games, args.codes.is_some())?;
    admit(families.iter().try_fold(0, |count, family| family.count(args.octal).map(|more| count + more))?)?;
    let mut roster =
        games::roster(&families, args.octal, families.is_empty() || args.codes.is_some())?.with_moves(args.moves.moves);
    let games = match &args.codes {
        Some(path) => {
            games::warn(read_codes(path, if args.open { Rows::Open } else { Rows::All }, &mut roster)?);
            roster.games()
        }
        None if !args.games.is_empty() => roster.games(),
        None => {
            admit(Game::count(args.digits, args.octal)?)?;
            if args.octal { Game::octal(args.digits)? } else { Game::hexadecimal(args.digits)? }
        }
    };
    let (out, values) = open_sinks(&args)?;
    let only_game = games.first().filter(|_| games.len() == 1).cloned();
    let mut census = Census::new(games).heaps(args.window.heaps).prove(args.window.budget()).automatic(args.automatic);
    census = census.resources(resources.clone()).shard(args.shard);
    if let Some(max_period) = args.window.max_period {
        census = census.max_period(max_period);
    }
    if let Some(patience) = args.dry_run {
        return dry_run::run(census.job(), patience);
    }
    interrupt::catch();
    let began = Instant::now();
    let outcome = follow(only_game.as_ref(), &resources, |on_progress| census.run_with(on_progress));
    let outcome = outcome.inspect_err(|error| args.saving.advise(error))?.named(&roster);
    let seconds = began.elapsed().as_secs_f64();
    // A closed pipe on one output must not cost the other.
    let written = out.write(|out| outcome.write_csv(out));
    values.map_or(Ok(()), |sink| sink.write(|out| write_values(&outcome, out)))?;
    written?;
    let codes = match outcome.rows().len() {
        1 => "1 code".into(),
        count => format!("{count} codes"),
    };
    tell(format_args!("{codes} to heap {} in {seconds:.1} s on {}", args.window.heaps, outcome.backend()));
    tell(words::summary(&outcome));
    if let Sink::File(file) = out {
        tell(format_args!("Wrote {}", file.name.display()));
    }
    Ok(Status::Done)
}

/// A proved game can have billions of values, so a signal must be able to stop this too.
fn write_values(outcome: &Outcome, out: &mut dyn Write) -> Result<()> {
    struct UntilInterrupted<'a>(&'a mut dyn Write);
    impl Write for UntilInterrupted<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if interrupt::requested() { Err(io::ErrorKind::Other.into()) } else { self.0.write(bytes) }
        }
        fn flush(&mut self) -> io::Result<()> {
            self.0.flush()
        }
    }
    let written = outcome.write_values(UntilInterrupted(out));
    written.map_err(|error| if interrupt::requested() { Error::Cancelled } else { error })
}

/// The two outputs, checked against each other and against the files that the run depends on.
fn open_sinks(args: &Args) -> Result<(Sink, Option<Sink>)> {
    let out = Sink::open_or(args.out.as_deref(), "census.csv")?;
    let values = args.values.as_deref().map(Sink::open).transpose()?;
    if let Some(path) = &args.values {
        if path == Path::new("-") && matches!(out, Sink::Stdout) {
            return Err(Error::Input("--out and --values cannot both go to stdout".into()));
        }
        out.apart_from(path, "the --values file")?;
    }
    for sink in std::iter::once(&out).chain(&values) {
        for (path, role) in [(&args.saving.checkpoint, "the checkpoint"), (&args.codes, "the --codes file")] {
            path.as_ref().map_or(Ok(()), |path| sink.apart_from(path, role))?;
        }
    }
    Ok((out, values))
}
