//! `saltus report`.

use std::path::PathBuf;
use std::time::Duration;

use saltus::Result;
use saltus::internal::engine::thread_pool;
use saltus::internal::render::report::{self, Gallery};
use saltus::internal::store::read_census;

use super::progress::heap_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::{Status, args, tell};

/// Turn a census into one HTML page that works offline
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus report census.csv --out census.html
  saltus report deep.csv --checkpoint deep.checkpoint --out deep.html")]
pub struct Args {
    /// A census, also as a spreadsheet has saved it; - is stdin
    #[arg(value_name = "CSV")]
    census: PathBuf,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// Take the values for deep plots from this checkpoint, which is only read; may be repeated
    #[arg(long, value_name = "FILE")]
    checkpoint: Vec<PathBuf>,
    /// Take them from this file of `saltus census --values`; may be repeated
    #[arg(long, value_name = "FILE")]
    values: Vec<PathBuf>,
    /// The most time for computing the values that deep plots still lack
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = args::count)]
    seconds: u64,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    sink.apart_from(&args.census, "the census")?;
    args.checkpoint.iter().try_for_each(|path| sink.apart_from(path, "the checkpoint"))?;
    args.values.iter().try_for_each(|path| sink.apart_from(path, "the --values file"))?;
    sink.not_a_census()?;
    let census = read_census(&args.census)?;
    let mut gallery = Gallery::new(&census)?;
    let resources = args.limits.resources();
    thread_pool(resources.threads)?.install(|| {
        args.checkpoint.iter().try_for_each(|path| gallery.add_checkpoint(path))?;
        args.values.iter().try_for_each(|path| gallery.add_values_file(path))?;
        gallery.compute(&resources, Duration::from_secs(args.seconds), heap_bar())
    })?;
    sink.write(|out| report::write(&gallery, out))?;
    if let (short @ 1.., all) = gallery.shortfall() {
        let advice = "Give the census's --checkpoint or --values, or more --seconds.";
        tell(format_args!("Plots that stop short of their verdict, and say so: {short} of {all}. {advice}"));
    }
    Ok(Status::Done)
}
