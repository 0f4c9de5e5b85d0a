//! `saltus plot`.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::ValueEnum;
use saltus::ask::{self, ClassifyRequest, ValuesRequest};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::render::plot::{COLUMN_WIDTH, Figure, Format, PIXELS_AN_INCH, Subject, View, WIDTH, chart};
use saltus::{Error, Game, Result};

use super::follow::with_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args};

/// More games than this are better browsed in a report.
const MOST_GAMES: usize = 32;

/// A picture's sides, in pixels. A shorter one has no room for labels, and a longer one makes a huge PNG.
const SHORTEST: f64 = 151.0;
const LONGEST: f64 = 3780.0;

/// No value is larger, with or without its trend.
const LARGEST_ORDINATE: u64 = 1 << 32;

/// Draw value against heap, as SVG, PNG or PDF
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus plot kayles --heaps 200 --out kayles.svg
  saltus plot 0.28 --heaps 320 --width 12cm --title '' --out figure.pdf
  saltus plot 0.28 0.7f --view detrended --out climbers.png
  saltus plot 0.83c --from 4000 --heaps 12000 --view drops --out ruler.png")]
pub struct Args {
    /// Codes, ids or names; each gets a row of the picture
    #[arg(value_name = "CODE", required = true, value_parser = super::games::game)]
    codes: Vec<Game>,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heap)]
    from: u64,
    /// The last heap; up to 1e18 for a game with a proved pattern or a chain
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heap)]
    heaps: u64,
    /// Which panels to draw
    #[arg(long, default_value = "auto")]
    view: View,
    /// The bottom of the vertical axis [default: the lowest point]
    #[arg(long, value_name = "V", allow_negative_numbers = true, value_parser = ordinate)]
    y_min: Option<i64>,
    /// The top of the vertical axis [default: the highest point]
    #[arg(long, value_name = "V", allow_negative_numbers = true, value_parser = ordinate)]
    y_max: Option<i64>,
    /// The picture's width, in mm, cm, in, pt or px [default: 85mm for a PDF, else 960px]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    width: Option<usize>,
    /// The picture's height [default: as its panels need]
    #[arg(long, value_name = "LENGTH", value_parser = length)]
    height: Option<usize>,
    /// A title, perhaps empty. For one game it replaces the code and the verdict
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// The file format [default: from the extension of --out, or svg]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitFlags,
}

/// A length with its unit, in pixels.
fn length(text: &str) -> Result<usize, String> {
    let units = [("mm", 25.4), ("cm", 2.54), ("in", 1.0), ("pt", 72.27), ("px", PIXELS_AN_INCH)];
    let inches = units
        .into_iter()
        .find_map(|(unit, to_an_inch)| Some(text.trim().strip_suffix(unit)?.trim().parse::<f64>().ok()? / to_an_inch));
    let pixels =
        (inches.ok_or("expected a length such as 85mm, 8.5cm, 3.3in, 240pt or 960px")? * PIXELS_AN_INCH).round();
    match pixels {
        SHORTEST..=LONGEST => Ok(pixels as usize),
        _ => Err("a side must be from 4cm to 100cm long, or 151px to 3780px".into()),
    }
}

/// A count with an optional minus sign.
fn ordinate(text: &str) -> Result<i64, String> {
    let (sign, size) = text.strip_prefix('-').map_or((1, text), |size| (-1, size));
    Ok(sign * args::count_in(size, 0..=LARGEST_ORDINATE, || "the limit is 2^32 either way".into())? as i64)
}

pub fn run(args: Args) -> Result<Status> {
    let format = format(&args)?;
    let sink = Sink::open(&args.out)?;
    let count = args.codes.len();
    if args.y_min.zip(args.y_max).is_some_and(|(bottom, top)| bottom >= top) {
        return Err(Error::Input("--y-min must be less than --y-max".into()));
    }
    if args.from > args.heaps {
        return Err(Error::Input(format!("--from {} lies past the last heap, --heaps {}", args.from, args.heaps)));
    }
    if count > MOST_GAMES {
        return Err(Error::Input(format!("a picture holds up to {MOST_GAMES} games, not {count}; try saltus report")));
    }
    if format != Format::Svg && matches!(sink, Sink::Stdout) && std::io::stdout().is_terminal() {
        return Err(Error::Input("a terminal cannot show a PNG or a PDF; give --out FILE".into()));
    }
    let mut request = ClassifyRequest::new(args.codes.clone());
    request.heaps = args.heaps.min(MAX_HEAPS as u64) as usize;
    request.resources = args.source.added_to(args.limits.resources(), &sink)?;
    // Past the heaps that can be computed, this gives up in seconds where `classify` would compute them all.
    for game in args.codes.iter().filter(|_| args.heaps > MAX_HEAPS as u64) {
        let mut search = ValuesRequest::new(game.clone(), args.heaps);
        search.resources = args.limits.resources();
        ask::values(&search, with_bar())?;
    }
    let outcome = ask::classify(&request, with_bar())?;
    let subjects = args.codes.iter().map(|game| Subject::new(outcome.entry(game), args.from..=args.heaps));
    let subjects = subjects.collect::<Result<Vec<_>>>()?;
    let width = args.width.unwrap_or(if format == Format::Pdf { COLUMN_WIDTH } else { WIDTH });
    let Args { view, height, title, y_min, y_max, .. } = args;
    let scene = chart(&subjects, &Figure { view, width, height, title, y_min, y_max })?;
    sink.write(|out| scene.write(format, out))?;
    Ok(Status::Done)
}

fn format(args: &Args) -> Result<Format> {
    let extension = args.out.extension().map(|extension| Format::from_str(&extension.to_string_lossy(), true));
    let path = args.out.display();
    match (args.format, extension) {
        (Some(asked), Some(Ok(named))) if asked != named => {
            Err(Error::Input(format!("--format and the extension of {path} disagree")))
        }
        (Some(format), _) | (None, Some(Ok(format))) => Ok(format),
        (None, None) => Ok(Format::Svg),
        (None, Some(Err(_))) => {
            Err(Error::Input(format!("{path} does not end in .svg, .png or .pdf; rename it, or give --format")))
        }
    }
}
