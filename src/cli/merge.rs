//! `saltus merge`.

use std::path::PathBuf;

use saltus::Result;
use saltus::internal::census::merge;
use saltus::internal::store::read_census;
use saltus::internal::store::row;

use super::sink::Sink;
use super::{Status, tell};

/// Join the shards of a census into the CSV that one run would have written
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus merge shard-*.csv --out census.csv")]
pub struct Args {
    /// The files that `saltus census --shard` wrote, in any order
    #[arg(value_name = "CSV", required = true)]
    shards: Vec<PathBuf>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    args.shards.iter().try_for_each(|path| sink.apart_from(path, "the shard"))?;
    let files = args.shards.iter().map(|path| read_census(path)).collect::<Result<Vec<_>>>()?;
    let rows = merge(&files)?;
    sink.write(|out| row::write_csv(&rows, None, out))?;
    tell(format_args!("Merged {} codes.", rows.len()));
    Ok(Status::Done)
}
