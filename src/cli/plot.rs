//! `saltus plot`.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::ValueEnum;
use saltus::ask::{self, ClassifyRequest};
use saltus::internal::render::plot::{Subject, View, chart};
use saltus::{Error, Game, Result};

use super::follow::with_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::source::Source;
use super::{Status, args};

const MOST_GAMES: usize = 32;

/// Draw value against heap, as SVG or PNG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus plot kayles --heaps 200 --out kayles.svg
  saltus plot 0.28 0.7f --view detrended --out climbers.png
  saltus plot 0.83c --from 4000 --heaps 12000 --view drops --out ruler.png")]
pub struct Args {
    /// Codes, ids or names; each gets a row of the picture
    #[arg(value_name = "CODE", required = true, value_parser = super::games::game)]
    codes: Vec<Game>,
    /// The first heap
    #[arg(long, value_name = "N", default_value = "0", value_parser = args::heaps)]
    from: usize,
    /// The last heap
    #[arg(long, value_name = "N", default_value = "1600", value_parser = args::heaps)]
    heaps: usize,
    /// Which panels to draw
    #[arg(long, default_value = "auto")]
    view: View,
    /// The file format [default: from the extension of --out, or svg]
    #[arg(long, ignore_case = true)]
    format: Option<PlotFormat>,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum PlotFormat {
    Svg,
    Png,
}

pub fn run(args: Args) -> Result<Status> {
    let (format, sink, count) = (format(&args)?, Sink::open(&args.out)?, args.codes.len());
    if args.from > args.heaps {
        return Err(Error::Input(format!("--from {} lies past the last heap, --heaps {}", args.from, args.heaps)));
    }
    if count > MOST_GAMES {
        return Err(Error::Input(format!("a picture holds up to {MOST_GAMES} games, not {count}; try saltus report")));
    }
    if format == PlotFormat::Png && matches!(sink, Sink::Stdout) && std::io::stdout().is_terminal() {
        return Err(Error::Input("a terminal cannot show a PNG; give --out FILE.png".into()));
    }
    let mut request = ClassifyRequest::new(args.codes.clone());
    request.heaps = args.heaps;
    request.resources = args.source.added_to(args.limits.resources(), &sink)?;
    let outcome = ask::classify(&request, with_bar())?;
    let subjects = Vec::from_iter(args.codes.iter().map(|game| Subject::new(outcome.entry(game), args.from)));
    let scene = chart(&subjects, args.view);
    sink.write(|out| match format {
        PlotFormat::Svg => scene.write_svg(out),
        PlotFormat::Png => scene.write_png(out),
    })?;
    Ok(Status::Done)
}

fn format(args: &Args) -> Result<PlotFormat> {
    let extension = args.out.extension().map(|extension| PlotFormat::from_str(&extension.to_string_lossy(), true));
    let path = args.out.display();
    match (args.format, extension) {
        (Some(asked), Some(Ok(named))) if asked != named => {
            Err(Error::Input(format!("--format and the extension of {path} disagree")))
        }
        (Some(format), _) | (None, Some(Ok(format))) => Ok(format),
        (None, None) => Ok(PlotFormat::Svg),
        (None, Some(Err(_))) => {
            Err(Error::Input(format!("{path} ends in neither .svg nor .png; rename it, or give --format")))
        }
    }
}
