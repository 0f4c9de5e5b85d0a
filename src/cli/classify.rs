//! `saltus classify`.

use std::io::Write;
use std::path::PathBuf;

use saltus::{Game, Outcome, Pattern, Result, Row};

use super::Status;
use super::resources::{Resources, watcher};
use super::sink::Sink;
use super::window::Window;

/// The most values of a period that are shown.
const SHOWN: usize = 200;

/// Say in words whether a game is periodic, arithmetic-periodic or unsettled, and why
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus classify kayles 0.3f 0.f6")]
pub struct Args {
    /// Codes such as 0.77, ids such as g0_77, or names such as kayles
    #[arg(value_name = "CODE", required = true)]
    games: Vec<Game>,
    #[command(flatten)]
    window: Window,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let outcome = args.window.job(args.games.clone(), &args.resources).run(watcher())?;
    sink.write(|out| {
        for (index, row) in args.games.iter().filter_map(|game| outcome.row(game)).enumerate() {
            write!(out, "{}", if index > 0 { "\n" } else { "" })?;
            describe(&outcome, row, out)?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}

fn describe(outcome: &Outcome, row: &Row, out: &mut dyn Write) -> std::io::Result<()> {
    let Row { game, heaps, max_value, max_heap, note, .. } = row;
    let Some(pattern @ Pattern { period, saltus, preperiod }) = row.pattern else {
        match note.as_str() {
            "" => writeln!(out, "{game} is unsettled: heaps 0 to {heaps} show no pattern.")?,
            _ => writeln!(out, "{game} is unsettled at {heaps} heaps. The {note}.")?,
        }
        return writeln!(out, "Its largest value so far is {max_value}, first at heap {max_heap}.");
    };
    let proved = outcome.proved(game);
    let verb = if proved.is_some() { "is" } else { "looks" };
    match saltus {
        0 => write!(out, "{game} {verb} periodic, with period {period}")?,
        _ => write!(out, "{game} {verb} arithmetic-periodic, with period {period}, saltus {saltus}")?,
    }
    writeln!(out, " and preperiod {preperiod} ({pattern}).")?;
    match (proved, note.as_str()) {
        (Some(proved), _) => writeln!(out, "This is proved by the {} theorem. {}", proved.theorem(), proved.reason())?,
        (None, "") => writeln!(out, "This is only observed up to heap {heaps}: no proof was tried.")?,
        (None, _) => writeln!(out, "This is only observed up to heap {heaps}, and {note}.")?,
    }
    write!(out, "One period, from heap {preperiod}:")?;
    let values = outcome.values(game).into_iter().flat_map(|values| values.iter().skip(preperiod as usize));
    values.take(SHOWN.min(period as usize)).try_for_each(|value| write!(out, " {value}"))?;
    match (period as usize).saturating_sub(SHOWN) {
        0 => writeln!(out),
        more => writeln!(out, " and {more} more, which `saltus values` lists"),
    }
}
