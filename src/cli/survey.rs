//! `saltus survey`.

use std::path::PathBuf;

use clap::ValueEnum;
use saltus::internal::render::survey::{
    summary, write_csv, write_json, write_latex, write_latex_tables, write_markdown,
};
use saltus::internal::store::read_census;
use saltus::internal::study::survey::survey;
use saltus::{Error, Result};

use super::follow::with_bar;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::{Status, tell};

/// Write the tables of a survey paper: a census's games, by sequence and by cousins
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus survey census.csv --out survey.tex")]
pub struct Args {
    /// A census, also as a spreadsheet has saved it; - is stdin
    #[arg(value_name = "CSV")]
    census: PathBuf,
    /// [default: by the extension of --out, else markdown]
    #[arg(long)]
    format: Option<SurveyFormat>,
    /// Write only the LaTeX tables, for \input in a document of your own
    #[arg(long)]
    fragment: bool,
    /// Give the unsettled games records in CSV and JSON too. Markdown and LaTeX always list them
    #[arg(long)]
    open: bool,
    /// The most values in a cell of Markdown or LaTeX
    #[arg(long, value_name = "N", default_value = "60", value_parser = clap::value_parser!(u32).range(2..))]
    limit: u32,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum SurveyFormat {
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Csv,
    Json,
}

pub fn run(args: Args) -> Result<Status> {
    let by_extension = || SurveyFormat::from_str(args.out.extension()?.to_str()?, true).ok();
    let usual = if args.fragment { SurveyFormat::Latex } else { SurveyFormat::Markdown };
    let format = args.format.or_else(by_extension).unwrap_or(usual);
    if args.fragment && format != SurveyFormat::Latex {
        return Err(Error::Input("--fragment is only for LaTeX".into()));
    }
    let sink = Sink::open(&args.out)?;
    sink.apart_from(&args.census, "the census")?;
    sink.not_a_census()?;
    let census = read_census(&args.census)?;
    let survey = survey(&census, &args.limits.resources(), |job| job.run(with_bar()))?;
    sink.write(|out| match format {
        SurveyFormat::Markdown => Ok(write_markdown(&survey, args.limit as usize, out)?),
        SurveyFormat::Latex if args.fragment => Ok(write_latex_tables(&survey, args.limit as usize, out)?),
        SurveyFormat::Latex => Ok(write_latex(&survey, args.limit as usize, out)?),
        SurveyFormat::Csv => write_csv(&survey, args.open, out),
        SurveyFormat::Json => write_json(&survey, args.open, out),
    })?;
    tell(summary(&survey));
    Ok(Status::Done)
}
