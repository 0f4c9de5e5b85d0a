//! The command line: one file a command, and the exit statuses.

mod args;
mod bench;
mod census;
mod check;
mod classify;
mod completions;
mod devices;
mod diff;
mod dry_run;
mod find;
mod follow;
mod forecast;
mod games;
mod interrupt;
mod merge;
mod misere;
mod plot;
mod progress;
mod prove;
mod report;
mod resources;
mod sink;
mod solve;
mod source;
mod stats;
mod survey;
mod table;
mod values;
mod window;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use saltus::{Error, Result};

/// Sprague–Grundy values, periods and proofs for take-and-break games.
#[derive(Parser)]
#[command(name = "saltus", version, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Census(census::Args),
    Classify(classify::Args),
    Values(values::Args),
    Prove(prove::Args),
    Check(check::Args),
    Solve(solve::Args),
    Misere(misere::Args),
    Stats(stats::Args),
    Table(table::Args),
    Survey(survey::Args),
    Find(find::Args),
    Plot(plot::Args),
    Report(report::Args),
    Merge(merge::Args),
    Diff(diff::Args),
    Bench(bench::Args),
    Devices(devices::Args),
    Completions(completions::Args),
}

/// How a command that ran to its end exits.
#[derive(Clone, Copy)]
enum Status {
    Done = 0,
    Refuted = 3,
    Undecided = 4,
}

impl Status {
    /// This status once the answer is `written`. A reader that closes the pipe does not change a verdict.
    fn after(self, written: Result<()>) -> Result<Status> {
        match written {
            Err(error) if !is_closed_pipe(&error) => Err(error),
            _ => Ok(self),
        }
    }
}

/// Whether the reader, such as `head`, has all that it wants.
fn is_closed_pipe(error: &Error) -> bool {
    matches!(error, Error::Io { source, .. } if source.kind() == ErrorKind::BrokenPipe)
}

pub fn main() -> ExitCode {
    interrupt::survive_file_limit();
    let outcome = match Cli::parse().command {
        Command::Census(args) => census::run(args),
        Command::Classify(args) => classify::run(args),
        Command::Values(args) => values::run(args),
        Command::Prove(args) => prove::run(args),
        Command::Check(args) => check::run(args),
        Command::Solve(args) => solve::run(args),
        Command::Misere(args) => misere::run(args),
        Command::Stats(args) => stats::run(args),
        Command::Table(args) => table::run(args),
        Command::Survey(args) => survey::run(args),
        Command::Find(args) => find::run(args),
        Command::Plot(args) => plot::run(args),
        Command::Report(args) => report::run(args),
        Command::Merge(args) => merge::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Bench(args) => bench::run(args),
        Command::Devices(args) => devices::run(args),
        Command::Completions(args) => completions::run(args),
    };
    ExitCode::from(match outcome {
        Ok(status) => status as u8,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            tell(format_args!("error: {error}"));
            match error {
                Error::Input(_) | Error::Undecided(_) => 2,
                Error::Cancelled => 130,
                _ => 1,
            }
        }
    })
}

/// A line on stderr. Unlike `eprintln!`, it does not panic on a closed pipe.
fn tell(line: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{line}");
}
