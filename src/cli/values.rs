//! `saltus values`.

use std::path::PathBuf;

use saltus::internal::census::Job;
use saltus::{Error, Game, Result};

use super::resources::{Resources, watcher};
use super::sink::Sink;
use super::{Status, args};

/// Print `n G(n)`, one heap a line: an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus values kayles --from 70 --heaps 100")]
pub struct Args {
    /// A code such as 0.77, an id such as g0_77, or a name such as kayles
    code: Game,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heaps)]
    from: usize,
    /// The last heap
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    heaps: usize,
    /// Compute every heap, instead of reading the later ones off a proved pattern
    #[arg(long)]
    no_prove: bool,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    resources: Resources,
}

pub fn run(args: Args) -> Result<Status> {
    if args.from > args.heaps {
        return Err(Error::Input(format!("--from {} lies past the last heap, --heaps {}", args.from, args.heaps)));
    }
    let sink = Sink::open(&args.out)?;
    let job = args.resources.job([args.code], args.heaps);
    let classes = Job { budget: job.budget.filter(|_| !args.no_prove), ..job }.values(watcher())?;
    let lines = classes[0].values.iter().enumerate().skip(args.from);
    sink.write(|out| Ok({ lines }.try_for_each(|(heap, value)| writeln!(out, "{heap} {value}"))?))?;
    Ok(Status::Done)
}
