//! `saltus bench`.

use std::path::PathBuf;
use std::time::Duration;

use saltus::internal::render::bench::chart;
use saltus::internal::study::bench::{Bench, KernelRow, Series, Trial, processor, write_csv, write_trials};
use saltus::{Error, Result};

use super::progress::Bar;
use super::resources::Resources;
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
    /// Also try other tuning constants on each adapter, which adds a few minutes
    #[arg(long)]
    sweep: bool,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<Status> {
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
    let bench = Bench { job: args.resources.job([], args.heaps), time: Duration::from_secs(args.seconds.into()) };
    let bar = Bar::new();
    // First, so that a card that goes wrong is told which kernel does.
    let trials = bench.trials(args.sweep, |running| bar.show(0.0, || running.into()))?;
    kernels.map_or(Ok(()), |sink| sink.write(|out| write_trials(&trials, out)))?;
    let all = bench.run(|done, running| bar.show(done, || running.into()))?;
    drop(bar);
    svg.write(|out| chart(&all).write_svg(out))?;
    out.write(|out| write_csv(&all, out))?;
    tell(format_args!("On {}:", processor()));
    all.iter().for_each(describe);
    judge_essay(&all);
    trials.iter().for_each(describe_trial);
    Ok(Status::Done)
}

fn describe(series: &Series) {
    tell(format_args!("  {}", series.label()));
    let (Some(first), Some(last)) = (series.fitted().first(), series.fitted().last()) else { return };
    tell(format_args!("    {} heaps in {:.2} s and {:.2e} steps", last.heaps, last.seconds, last.steps as f64));
    if let Some([seconds, steps]) = series.exponents() {
        tell(format_args!(
            "    from {} heaps, the seconds grow as N^{seconds:.2} and the steps as N^{steps:.2}",
            first.heaps
        ));
    }
    match last.agrees_to {
        Some(heap) => tell(format_args!("    its values equal another back end's up to heap {heap}")),
        None => tell("    no other back end ran to compare with"),
    }
    if series.software {
        tell("    a software adapter: this says nothing about a GPU's speed");
    }
}

fn describe_trial(trial: &Trial) {
    let Trial { hardware, classes, heaps, setting, kept, .. } = trial;
    let seconds = trial.kernel_seconds();
    if !setting.is_empty() {
        return tell(format_args!("  with {setting:16} {seconds:8.3} s{}", if *kept { ", kept" } else { "" }));
    }
    tell(format_args!(
        "The kernels on {hardware}: {classes} classes to heap {heaps} in {seconds:.3} s, with the CPU's values"
    ));
    tell(format_args!("  {:8} {:>9} {:>12} {:>11} {:>9}", "kernel", "seconds", "tiles read", "workgroups", "idle"));
    for KernelRow { name, seconds, tiles, launched, idle } in &trial.kernels {
        let seconds = seconds.map_or("untimed".into(), |seconds| format!("{seconds:.3}"));
        tell(format_args!("  {name:8} {seconds:>9} {tiles:12} {launched:11} {idle:9}"));
    }
}

fn judge_essay(all: &[Series]) {
    let pairs = all
        .iter()
        .filter(|series| !series.software)
        .filter_map(|series| Some((series, series.at(600)?, series.at(1600)?)));
    for (index, (series, small, large)) in pairs.enumerate() {
        if index == 0 {
            tell("The essay says that direct enumeration costs 19 times as much at 1,600 heaps as at 600. Here:");
        }
        let (seconds, steps) = (large.seconds / small.seconds, large.steps as f64 / small.steps as f64);
        tell(format_args!("  {}: {seconds:.1} times the seconds, {steps:.1} times the steps", series.label()));
    }
    let census =
        |backend| all.iter().find(|series| (series.backend, series.threads) == (backend, 1))?.at(1600)?.census_seconds;
    if let Some((direct, cpu)) = census("direct").zip(census("cpu")) {
        tell(format_args!(
            "At 1,600 heaps on one thread, cpu is {:.0} times as fast as direct, scaled from its sample.",
            direct / cpu
        ));
    }
}
