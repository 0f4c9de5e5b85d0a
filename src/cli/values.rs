//! `saltus values`.

use std::path::PathBuf;

use saltus::internal::engine;
use saltus::{Game, Result, Values};

use super::sink::Sink;
use super::{Status, args};

/// Print `n G(n)`, one heap a line: an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus values kayles --heaps 100")]
pub struct Args {
    /// A code such as 0.77, an id such as g0_77, or a name such as kayles
    code: Game,
    /// The last heap
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    heaps: usize,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let mut values = Values::default();
    engine::extend(&args.code, &mut values, args.heaps, &|_| true)?;
    sink.write(|out| Ok(values.iter().enumerate().try_for_each(|(n, g)| writeln!(out, "{n} {g}"))?))?;
    Ok(Status::Done)
}
