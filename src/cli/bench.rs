//! `saltus bench`.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use saltus::internal::render::bench::{chart, summary};
use saltus::internal::study::bench::{Bench, targets, write_csv, write_trials};
use saltus::{Error, Result};

use super::progress::Bar;
use super::resources::ResourceFlags;
use super::sink::Sink;
use super::{Status, args, tell};

/// Time the three-digit census on each back end over growing windows, and fit the cost's exponent
///
/// With --backend, only that back end is timed beside cpu, whose values are the reference.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus bench --out bench.csv --svg bench.svg --kernels kernels.csv --sweep")]
pub struct Args {
    /// The deepest window to try
    #[arg(long, value_name = "N", default_value = "100_000", value_parser = args::heaps)]
    heaps: usize,
    /// The time to spend; each back end goes as deep as its share allows
    #[arg(long, value_name = "SECONDS", default_value = "240", value_parser = clap::value_parser!(u32).range(1..))]
    seconds: u32,
    /// Where to write the CSV; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// Where to write the log-log chart [default: bench.svg, and an older one is kept beside it]
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also write a CSV of each kernel's time and counts
    #[arg(long, value_name = "FILE")]
    kernels: Option<PathBuf>,
    /// Also tune the cards, which adds a few minutes, and save the settings for later runs
    #[arg(long)]
    sweep: bool,
    /// Instead, check the speeds and sizes that a change to saltus must keep: those named, or all
    #[arg(long, value_name = "NAME", num_args = 0.., value_parser = PossibleValuesParser::new(targets::names()))]
    #[arg(conflicts_with_all = ["heaps", "seconds", "out", "svg", "kernels", "sweep"])]
    #[arg(conflicts_with_all = ["backend", "threads", "memory", "gpu_memory"])]
    targets: Option<Vec<String>>,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let resources = args.resources.resources();
    let time = Duration::from_secs(args.seconds.into());
    let bench = Bench {
        hardware: resources.hardware(),
        threads: resources.threads,
        memory: resources.memory,
        heaps: args.heaps,
        time,
        sweep: args.sweep,
    };
    if let Some(named) = &args.targets {
        return Sink::Stdout.write(|out| targets::run(&bench, named, out)).map(|()| Status::Done);
    }
    let (out, svg) = (Sink::open(&args.out)?, Sink::open_or(args.svg.as_deref(), "bench.svg")?);
    svg.apart_from(&args.out, "the CSV")?;
    if let (Sink::Stdout, Sink::Stdout) = (&out, &svg) {
        return Err(Error::Input("--out and --svg cannot both go to stdout".into()));
    }
    let kernels = args.kernels.as_deref().map(Sink::open).transpose()?;
    if let Some(path) = &args.kernels {
        if matches!(kernels, Some(Sink::Stdout)) && [&out, &svg].iter().any(|sink| matches!(sink, Sink::Stdout)) {
            return Err(Error::Input("only one of --out, --svg and --kernels can go to stdout".into()));
        }
        [&out, &svg].iter().try_for_each(|sink| sink.apart_from(path, "the --kernels file"))?;
    }
    let bar = Bar::new();
    // The kernels come first, so that a card that goes wrong is told which one does, and the censuses run tuned.
    let studies = bench.study_cards(|running| bar.show(0.0, || running.into()))?;
    kernels.map_or(Ok(()), |sink| sink.write(|out| write_trials(&studies, out)))?;
    let all = bench.time_censuses(|done, running| bar.show(done, || running.into()))?;
    drop(bar);
    svg.write(|out| chart(&all).write_svg(out))?;
    out.write(|out| write_csv(&all, out))?;
    summary(&all, &studies).iter().for_each(tell);
    Ok(Status::Done)
}
