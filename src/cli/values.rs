//! `saltus values`.

use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use saltus::ask::{self, ValuesRequest};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::store::npy::write_npy;
use saltus::{Board, Error, Result, Sequence};

use super::follow::{with_bar, with_plain_bar};
use super::resources::ResourceFlags;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args, games};

/// Print `n G(n)`, one heap a line: an OEIS b-file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  saltus values kayles --from 70 --heaps 100\n  saltus values 0.137 --equal 0")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = games::typed)]
    code: games::TypedGame,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heap)]
    from: u64,
    /// The last heap: up to 2^31 − 1, or 1e18 in a game with a proved pattern, an automaton or a chain
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heap)]
    heaps: u64,
    /// Count by the sizes on the named game's own board, such as the cells of a strip in treblecross
    #[arg(long)]
    board: bool,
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
    let board = args.code.board(args.board)?;
    games::note(args.code.board_note(args.board));
    let heap = |size| board.map_or(size, |board| board.heap(size));
    if let Some(smallest) = board.map(|board| board.size(0)).filter(|&smallest| args.heaps < smallest) {
        return Err(Error::Input(format!("the sizes of this board start at {smallest}, past --heaps {}", args.heaps)));
    }
    let heaps = heap(args.from)..=heap(args.heaps);
    let mut request = ValuesRequest::new(args.code.game.clone(), *heaps.end());
    request.prove = !args.no_prove;
    request.time = args.seconds.map(Duration::from_secs);
    request.resources = args.source.added_to(args.resources.resources(), &sink)?;
    if let Some(losing) = (args.equal == Some(0)).then(|| request.sieved_losing_heaps(with_bar())).flatten() {
        let losing = losing?;
        let found = || Ok(losing.iter().map(|&heap| u64::from(heap)).filter(|heap| heaps.contains(heap)));
        return sink.write(|out| write_heaps(&args, found, out)).map(|()| Status::Done);
    }
    let is_search = request.heaps > MAX_HEAPS as u64;
    let sequence = if is_search { ask::values(&request, with_plain_bar()) } else { ask::values(&request, with_bar()) }?;
    sink.write(|out| write(&args, board, heaps, &sequence, out))?;
    Ok(Status::Done)
}

impl Args {
    fn is_array(&self) -> bool {
        self.out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"))
    }

    /// Whether an array needs 64 bits.
    fn is_wide(&self) -> bool {
        self.heaps > MAX_HEAPS as u64
    }
}

/// An array begins with its length, so it asks for the heaps twice.
fn write_heaps<I: Iterator<Item = u64>>(args: &Args, found: impl Fn() -> Result<I>, out: &mut dyn Write) -> Result<()> {
    match args.is_array() {
        true => write_npy(&[found()?.count() as u64], args.is_wide(), found()?, out),
        false => found()?.try_for_each(|heap| Ok(writeln!(out, "{heap}")?)),
    }
}

fn write(
    args: &Args,
    board: Option<Board>,
    heaps: RangeInclusive<u64>,
    sequence: &Sequence,
    out: &mut dyn Write,
) -> Result<()> {
    let is_array = args.is_array();
    let wide = args.is_wide();
    let size = |heap| board.map_or(heap, |board| board.size(heap));
    if let Some(value) = args.equal {
        return write_heaps(args, || Ok(sequence.heaps_with(value, heaps.clone())?.map(size)), out);
    }
    if args.histogram {
        let mut counts = sequence.histogram(heaps)?;
        return match is_array {
            true => write_npy(&[counts.clone().count() as u64, 2], wide, counts.flat_map(<[u64; 2]>::from), out),
            false => counts.try_for_each(|(value, count)| Ok(writeln!(out, "{value} {count}")?)),
        };
    }
    let mut values = sequence.values_from(*heaps.start());
    if is_array {
        return write_npy(&[heaps.end() - heaps.start() + 1], wide, heaps.map_while(|_| values.next()), out);
    }
    heaps.into_iter().try_for_each(|heap| {
        let value = values.next().ok_or_else(|| Error::Failed(format!("heap {heap} has no known value")))?;
        Ok(writeln!(out, "{} {value}", size(heap))?)
    })
}
