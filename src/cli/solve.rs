//! `saltus solve`.

use std::path::PathBuf;
use std::time::Duration;

use saltus::ask::{self, SolveRequest};
use saltus::internal::render::solution::{
    MAX_MOVES, cut_at, write_json, write_misere_json, write_misere_words, write_words,
};
use saltus::{Error, Result};

use super::follow::with_plain_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args, games, tell};

/// Say who wins a position, and list the winning moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus solve nim 4 7 10
  saltus solve 0.28 1e18 12345 --json
  saltus solve kayles 5 9 1e18 --misere")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = games::typed)]
    code: games::TypedGame,
    /// The size of each heap, up to 1e18
    #[arg(value_name = "HEAP", required = true, value_parser = args::heap, allow_negative_numbers = true)]
    heaps: Vec<u64>,
    /// The sizes are those on the named game's own board, such as the cells of a strip in treblecross
    #[arg(long)]
    board: bool,
    /// The last player to move loses
    #[arg(long)]
    misere: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The most moves to list [default: 50, or 1000 with --json]
    #[arg(long, value_name = "N", value_parser = limit)]
    limit: Option<usize>,
    /// How long to compute values or to search [default: 10, or in normal play up to 300 while the largest heap is within reach]
    #[arg(long, value_name = "S", value_parser = args::count)]
    seconds: Option<u64>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitFlags,
}

fn limit(text: &str) -> Result<usize, String> {
    Ok(args::count_in(text, 1..=MAX_MOVES as u64, || format!("expected 1 to {MAX_MOVES}"))? as usize)
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let mut request = SolveRequest::new(args.code.game.clone(), args.heaps.clone());
    request.board = args.code.board(args.board)?;
    request.limit = args.limit.unwrap_or(if args.json { request.limit } else { 50 });
    request.time = args.seconds.map(Duration::from_secs);
    request.resources = args.source.added_to(args.limits.resources(), &sink)?;
    // The answer is written out once it is whole, so that both kinds of play share what follows.
    let mut answer = Vec::new();
    let is_cut = match solve(&args, &request, &mut answer) {
        Err(Error::Undecided(cause)) => {
            tell(format_args!("undecided: {cause}"));
            return Ok(Status::Undecided);
        }
        is_cut => is_cut?,
    };
    let mut board_note = args.code.board_note(args.board);
    games::note(board_note.take_if(|_| args.json));
    sink.write(|out| {
        board_note.iter().try_for_each(|note| writeln!(out, "{note}\n"))?;
        Ok(out.write_all(&answer)?)
    })?;
    if is_cut && args.json {
        tell(format_args!("{}.", cut_at(request.limit)));
    }
    Ok(Status::Done)
}

/// Writes the answer, and says whether its list of moves is cut.
fn solve(args: &Args, request: &SolveRequest, out: &mut Vec<u8>) -> Result<bool> {
    let SolveRequest { game, heaps, .. } = request;
    if args.misere {
        let solution = ask::solve_misere(request, with_plain_bar())?;
        if args.json {
            write_misere_json(out, heaps, &solution)
        } else {
            write_misere_words(out, game, heaps, &solution)
        }?;
        return Ok(solution.truncated);
    }
    let solution = ask::solve(request, with_plain_bar())?;
    if args.json { write_json(out, heaps, &solution) } else { write_words(out, game, heaps, &solution) }?;
    Ok(solution.truncated)
}
