//! `saltus values`.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use saltus::ask::{self, ValuesRequest};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::store::npy::write_npy;
use saltus::{Error, Game, Result, Sequence};

use super::follow::{with_bar, with_plain_bar};
use super::resources::ResourceFlags;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args};

/// Print `n G(n)`, one heap a line: an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus values kayles --from 70 --heaps 100\n  saltus values 0.137 --equal 0")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = super::games::game)]
    code: Game,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heap)]
    from: u64,
    /// The last heap: up to 2^31 − 1, or 1e18 in a game with a proved pattern or automaton
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heap)]
    heaps: u64,
    /// Compute every heap, instead of reading the later ones off a proof
    #[arg(long)]
    no_prove: bool,
    /// How long to look for a proof, if the last heap is too large to compute [default: 10]
    #[arg(long, value_name = "S", value_parser = args::count)]
    seconds: Option<u64>,
    /// List only the heaps that have this value; those of 0 are the P-positions
    #[arg(long, value_name = "V", value_parser = args::count)]
    equal: Option<u64>,
    /// List each value with the number of its heaps
    #[arg(long, conflicts_with = "equal")]
    histogram: bool,
    /// Where to write; - is stdout, and a name that ends in .npy gets a NumPy array
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    resources: ResourceFlags,
}

pub fn run(args: Args) -> Result<Status> {
    if args.from > args.heaps {
        return Err(Error::Input(format!("--from {} lies past the last heap, --heaps {}", args.from, args.heaps)));
    }
    let sink = Sink::open(&args.out)?;
    let mut request = ValuesRequest::new(args.code.clone(), args.heaps);
    request.prove = !args.no_prove;
    request.time = args.seconds.map(Duration::from_secs);
    request.resources = args.source.added_to(args.resources.resources(), &sink)?;
    let is_search = args.heaps > MAX_HEAPS as u64;
    let sequence = if is_search { ask::values(&request, with_plain_bar()) } else { ask::values(&request, with_bar()) }?;
    sink.write(|out| write(&args, &sequence, out))?;
    Ok(Status::Done)
}

fn write(args: &Args, sequence: &Sequence, out: &mut dyn Write) -> Result<()> {
    let is_array = args.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
    let heaps = args.from..=args.heaps;
    let wide = args.heaps > MAX_HEAPS as u64;
    if let Some(value) = args.equal {
        let found = || sequence.heaps_with(value, heaps.clone());
        return match is_array {
            true => write_npy(&[found()?.count() as u64], wide, found()?, out),
            false => found()?.try_for_each(|heap| Ok(writeln!(out, "{heap}")?)),
        };
    }
    if args.histogram {
        let mut counts = sequence.histogram(heaps)?;
        return match is_array {
            true => write_npy(&[counts.clone().count() as u64, 2], wide, counts.flat_map(<[u64; 2]>::from), out),
            false => counts.try_for_each(|(value, count)| Ok(writeln!(out, "{value} {count}")?)),
        };
    }
    let mut values = sequence.values_from(args.from);
    if is_array {
        return write_npy(&[args.heaps - args.from + 1], wide, heaps.map_while(|_| values.next()), out);
    }
    heaps.into_iter().try_for_each(|heap| {
        let value = values.next().ok_or_else(|| Error::Failed(format!("heap {heap} has no known value")))?;
        Ok(writeln!(out, "{heap} {value}")?)
    })
}
