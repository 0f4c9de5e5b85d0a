//! `saltus table`.

use std::path::PathBuf;

use clap::ValueEnum;
use saltus::ask::StatsRequest;
use saltus::internal::census::Job;
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::study::stats::{Kept, Request};
use saltus::internal::study::table::{self, Mark, Scope};
use saltus::{Error, Game, Result};

use super::follow::with_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::source::SlidingSource;
use super::{Status, args, stats, tell};

/// Recompute a published table beside its published figures
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus table\n  saltus table solved --heaps 1e6\n  \
                        saltus table flammenkamp --heaps 2^16 --full 0.16 0.376 --keep rows.csv --out table.csv")]
pub struct Args {
    /// The table; with no name, the tables are listed
    name: Option<TableName>,
    /// The last heap; a figure that needs more is marked as not reached
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::sliding_heaps)]
    heaps: usize,
    /// Take these games as far as the publication did, or to their proof, whatever --heaps says
    #[arg(long, value_name = "CODE", num_args = 1..)]
    full: Vec<Game>,
    /// Show only these games
    #[arg(long, value_name = "CODE", num_args = 1..)]
    only: Vec<Game>,
    /// Save each finished row of `flammenkamp` or `solved` here, and compute no row that is here already
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    /// [default: csv if --out ends in .csv, else markdown]
    #[arg(long)]
    format: Option<TableFormat>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: SlidingSource,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableName {
    /// Flammenkamp's 47 games of 2000: sparse heaps, largest values and periods
    Flammenkamp,
    /// The periods of the 20 non-trivial solved octal games
    Solved,
    /// "A period with a constant added": eleven named codes, its counts of codes, and Lasker's Nim
    Essay,
    /// All 255 two-digit hexadecimal codes, and Nowakowski's claims
    Hexadecimal,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableFormat {
    #[value(alias = "md")]
    Markdown,
    Csv,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let Some(name) = args.name else {
        return list(&sink);
    };
    if matches!(name, TableName::Essay | TableName::Hexadecimal) && args.heaps > MAX_HEAPS {
        return Err(Error::Input(format!("the limit is {MAX_HEAPS} heaps in this table")));
    }
    if let Some(path) = &args.keep {
        if matches!(name, TableName::Essay | TableName::Hexadecimal) {
            return Err(Error::Input("--keep works only with the tables flammenkamp and solved".into()));
        }
        sink.apart_from(path, "the kept rows")?;
    }
    let kept = args.keep.as_deref().map(Kept::open).transpose()?;
    let mut resources = args.source.added_to(args.limits.resources(), &sink)?;
    // A table has games that the checkpoint lacks, so there is no warning of those.
    resources.warn = |_| {};
    let compute = &mut |row: &Request| {
        if let Some(found) = kept.as_ref().map(|kept| kept.find(row)).transpose()?.flatten() {
            return Ok(found);
        }
        let mut request = StatsRequest::new([row.game.clone()]);
        request.heaps = row.heaps;
        request.mask = row.mask.map(|mask| mask.to_string());
        request.depth = row.depth;
        request.resources = resources.clone();
        let stats = stats::rows(&request)?.remove(0);
        kept.iter().try_for_each(|kept| kept.add(&stats))?;
        Ok(stats)
    };
    let classify = &mut |job: Job| Job { resources: resources.clone(), ..job }.run(with_bar());
    let scope = Scope { heaps: args.heaps, full: args.full, only: args.only };
    let table = match name {
        TableName::Flammenkamp => table::flammenkamp(&scope, compute)?,
        TableName::Solved => table::solved(&scope, compute)?,
        TableName::Essay => table::essay(&scope, classify)?,
        TableName::Hexadecimal => table::hexadecimal(&scope, classify)?,
    };
    let is_csv = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    sink.write(|out| match args.format.unwrap_or(if is_csv { TableFormat::Csv } else { TableFormat::Markdown }) {
        TableFormat::Markdown => table.write_markdown(out),
        TableFormat::Csv => table.write_csv(out),
    })?;
    tell(table.summary());
    if table.count(Mark::NotReached) > 0 {
        tell("A larger --heaps, or --full with some codes, reaches more.");
    }
    Ok(Status::Done)
}

fn list(sink: &Sink) -> Result<Status> {
    sink.write(|out| {
        for name in TableName::value_variants().iter().filter_map(TableName::to_possible_value) {
            writeln!(out, "{:<12} {}", name.get_name(), name.get_help().unwrap_or_default())?;
        }
        Ok(())
    })?;
    Ok(Status::Done)
}
