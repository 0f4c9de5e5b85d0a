//! `saltus report`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use saltus::internal::engine::thread_pool;
use saltus::internal::render::report;
use saltus::internal::store::read_census;
use saltus::internal::study::gallery::Gallery;
use saltus::{Error, Result};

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
    /// Take the deep plots themselves from this file of --save-outlines
    #[arg(long, value_name = "FILE")]
    outlines: Option<PathBuf>,
    /// Also write the deep plots to this file, which is far smaller than the values and can be published with the census
    #[arg(long, value_name = "FILE")]
    save_outlines: Option<PathBuf>,
    /// The most time for computing the values that deep plots still lack
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = args::count)]
    seconds: u64,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = open(&args.out, &args)?;
    args.outlines.iter().try_for_each(|path| sink.apart_from(path, "the --outlines file"))?;
    let outlines_sink = args.save_outlines.as_deref().map(|path| open(path, &args)).transpose()?;
    if let Some(path) = &args.save_outlines {
        if *path == args.out {
            return Err(Error::Input("--out and --save-outlines must differ".into()));
        }
        sink.apart_from(path, "the --save-outlines file")?;
    }
    let census = read_census(&args.census)?;
    let mut gallery = Gallery::new(&census)?;
    args.outlines.iter().try_for_each(|path| gallery.add_outlines(path))?;
    let resources = args.limits.resources();
    thread_pool(resources.threads)?.install(|| {
        args.checkpoint.iter().try_for_each(|path| gallery.add_checkpoint(path))?;
        args.values.iter().try_for_each(|path| gallery.add_values_file(path))?;
        gallery.compute(&resources, Duration::from_secs(args.seconds), heap_bar())
    })?;
    outlines_sink.map_or(Ok(()), |sink| sink.write(|out| gallery.write_outlines(out)))?;
    sink.write(|out| report::write(&gallery, out))?;
    if let (short @ 1.., all) = gallery.shortfall() {
        let advice = "Give the census's --outlines, --checkpoint or --values, or more --seconds.";
        tell(format_args!("Plots that stop short of their verdict, and say so: {short} of {all}. {advice}"));
    }
    Ok(Status::Done)
}

/// An output that replaces neither a census nor any values.
fn open(path: &Path, args: &Args) -> Result<Sink> {
    let sink = Sink::open(path)?;
    sink.apart_from(&args.census, "the census")?;
    args.checkpoint.iter().try_for_each(|path| sink.apart_from(path, "the checkpoint"))?;
    args.values.iter().try_for_each(|path| sink.apart_from(path, "the --values file"))?;
    sink.not_a_census()?;
    Ok(sink)
}
