//! `saltus report`.

use std::path::PathBuf;

use saltus::internal::render::report;
use saltus::internal::store::read_census;
use saltus::{Error, Result};

use super::Status;
use super::sink::Sink;

/// Turn a census into one HTML page that works offline
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus report census.csv --out census.html")]
pub struct Args {
    /// A census, also as a spreadsheet has saved it; - is stdin
    #[arg(value_name = "CSV")]
    census: PathBuf,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    sink.apart_from(&args.census, "the census")?;
    // A pipe hides where its bytes came from.
    if args.out.is_file() && matches!(sink, Sink::File(_)) && read_census(&args.out).is_ok() {
        return Err(Error::Input(format!("the output would overwrite the census {}", args.out.display())));
    }
    let census = read_census(&args.census)?;
    sink.write(|out| report::write(&census, out))?;
    Ok(Status::Done)
}
