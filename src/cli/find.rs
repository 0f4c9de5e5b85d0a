//! `saltus find`.

use std::path::PathBuf;

use saltus::ask::{self, FindRequest};
use saltus::internal::game::Family;
use saltus::internal::render::matches::write_csv;
use saltus::{Error, Result};

use super::follow::with_plain_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::{Status, games, tell};

/// List the games whose values begin so, exactly or after more or fewer zeros, simplest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus find 0,1,1,2,0,3,1,1,0,3")]
pub struct Args {
    /// G(0), G(1), and so on, with commas or spaces between them
    #[arg(value_name = "VALUES", required = true)]
    values: Vec<String>,
    /// Search every code of up to this many digits, at most 5; a leading 4, 8 or c counts as one
    #[arg(long, value_name = "D", default_value = "4")]
    digits: usize,
    /// Only the digits 0 to 7
    #[arg(long)]
    octal: bool,
    /// Search only this game or family, such as 'S(x,x,x)' or '4!.xx'; it may be repeated
    #[arg(long, value_name = "CODE", value_parser = games::family, conflicts_with = "digits")]
    among: Vec<Family>,
    #[command(flatten)]
    moves: games::MovesFlag,
    /// Where to write the CSV; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let mut request = FindRequest::new(values(&args.values.join(" "))?);
    request.digits = args.digits;
    request.octal = args.octal;
    request.among = games::roster(&args.moves.applied_to(&args.among, false)?, args.octal, true)?.games();
    request.resources = args.limits.resources();
    let matches = ask::find(&request, with_plain_bar())?;
    sink.write(|out| write_csv(&matches.list, out))?;
    tell(format_args!("Found {} among {} games.", matches.list.len(), matches.searched));
    Ok(Status::Done)
}

/// A list as people paste it, perhaps in brackets or with dots at its end.
fn values(text: &str) -> Result<Vec<u64>> {
    let list = text.trim_start_matches(['[', '(', '{', ' ']).trim_end_matches([']', ')', '}', ' ', '.', '…']);
    let words = list.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty());
    let value = |word: &str| match word.parse() {
        Ok(value) if word == "0" || !word.starts_with('0') => Ok(value),
        _ => Err(Error::Input(format!("\"{word:.40}\" is not a value; give whole numbers with commas, as in 0,1,1,2"))),
    };
    words.map(value).collect()
}
