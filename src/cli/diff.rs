//! `saltus diff`.

use std::path::{Path, PathBuf};

use saltus::internal::render::diff::{summary, write};
use saltus::internal::store::read_census;
use saltus::internal::study::diff::diff;
use saltus::{Error, Result};

use super::sink::Sink;
use super::{Status, tell};

/// Compare two censuses: what the second has settled, refuted, or parted from its twin
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus diff census.csv deeper.csv")]
pub struct Args {
    /// The earlier census; - is stdin
    #[arg(value_name = "A.CSV")]
    first: PathBuf,
    /// The later one, usually of more heaps
    #[arg(value_name = "B.CSV")]
    second: PathBuf,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let paths = [&args.first, &args.second];
    if paths.iter().all(|path| *path == Path::new("-")) {
        return Err(Error::Input("only one of the two can come from stdin".into()));
    }
    paths.iter().try_for_each(|path| sink.apart_from(path, "the census"))?;
    sink.not_a_census()?;
    let first = read_census(&args.first)?;
    let second = read_census(&args.second)?;
    let diff = diff(&first.rows, &second.rows);
    if diff.shared == 0 {
        return Err(Error::Input(format!("{} and {} have no code in common", first.name, second.name)));
    }
    sink.write(|out| Ok(write(&diff, out)?))?;
    let from = first.rows[0].heaps;
    let to = second.rows[0].heaps;
    tell(format_args!("Codes in both: {}. From heap {from} to heap {to}: {}.", diff.shared, summary(&diff)));
    for file in [&first, &second].into_iter().filter(|file| file.rows.len() > diff.shared) {
        tell(format_args!("Codes only in {}: {}.", file.name, file.rows.len() - diff.shared));
    }
    Ok(Status::Done)
}
