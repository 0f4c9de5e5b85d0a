//! `saltus prove`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use saltus::ask::{self, ProveRequest};
use saltus::internal::render::markup::Markup;
use saltus::internal::render::theorem::theorem;
use saltus::internal::render::{graphviz, json};
use saltus::{Budget, Error, Game, Pattern, Result};

use super::follow::follow;
use super::resources::LimitFlags;
use super::sink::Sink;
use super::source::SlidingSource;
use super::{Status, args, tell};

/// Decide whether G(n + P) = G(n) + S for every n >= E, or find a pattern, a chain or an automaton and prove that
///
/// The first word of the answer is proved (exit status 0), refuted (3) or undecided (4).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus prove 0.3f 6/3/0
  saltus prove 0.83c --format latex
  saltus prove 0.3c8 --certificate 0.3c8.json --graphviz 0.3c8.dot")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = super::games::game)]
    code: Game,
    /// The pattern, as period/saltus/preperiod [default: look for a pattern, a chain or an automaton]
    #[arg(value_name = "P/S/E", value_parser = pattern, conflicts_with_all = ["period", "saltus", "preperiod"])]
    pattern: Option<Pattern>,
    /// How many heaps one repetition takes
    #[arg(long, value_name = "P", value_parser = args::count)]
    period: Option<u64>,
    /// What each repetition adds
    #[arg(long, value_name = "S", default_value = "0", value_parser = args::count, requires = "period")]
    saltus: u64,
    /// The first heap from which the pattern holds
    #[arg(long, value_name = "E", default_value = "0", value_parser = args::count, requires = "period")]
    preperiod: u64,
    /// With no pattern given, look for one in heaps 0 to N. Past 2^24, and up to 2^44, a sparse game is followed
    /// this far for a given pattern too, whatever the budget
    #[arg(long, value_name = "N", default_value = "16384", value_parser = args::sliding_heaps)]
    heaps: usize,
    /// The most work to do, in steps of about one machine-word operation
    #[arg(long, value_name = "STEPS", default_value_t = Budget::default().0, value_parser = args::count)]
    budget: u64,
    /// Write the proof as JSON, for `saltus check`
    #[arg(long, value_name = "FILE")]
    certificate: Option<PathBuf>,
    /// Write the automaton of the proof for Graphviz
    #[arg(long, value_name = "FILE")]
    graphviz: Option<PathBuf>,
    /// With latex or markdown, write what is proved as a theorem for a paper
    #[arg(long, default_value = "text", ignore_case = true)]
    format: AnswerFormat,
    /// Where to write the answer; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: SlidingSource,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum AnswerFormat {
    Text,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "md")]
    Markdown,
}

fn pattern(text: &str) -> Result<Pattern, String> {
    match text.split('/').collect::<Vec<_>>()[..] {
        [p, s, e] => Ok(Pattern { period: args::count(p)?, saltus: args::count(s)?, preperiod: args::count(e)? }),
        _ => Err("expected period/saltus/preperiod, such as 53/16/1".into()),
    }
}

pub fn run(args: Args) -> Result<Status> {
    let (out, [certificate_sink, graph_sink]) = open_sinks(&args)?;
    let Args { saltus, preperiod, .. } = args;
    let mut request = ProveRequest::new(args.code.clone());
    request.pattern = args.pattern.or(args.period.map(|period| Pattern { period, saltus, preperiod }));
    request.heaps = args.heaps;
    request.budget = Budget(args.budget);
    request.needs_certificate = certificate_sink.is_some();
    request.resources = args.source.added_to(args.limits.resources(), out.as_ref().unwrap_or(&Sink::Stdout))?;
    let proof = follow(Some(&args.code), &request.resources, |on_progress| ask::prove(&request, on_progress))?;
    let certificate = proof.certificate();
    match (certificate_sink, &certificate) {
        (Some(sink), Some(certificate)) => sink.write(|out| Ok(json::write_line(out, certificate)?))?,
        (Some(_), None) => tell("No certificate is written, as nothing is proved."),
        (None, _) => {}
    }
    match (graph_sink, certificate.as_ref().and_then(graphviz::automaton_of)) {
        (Some(sink), Some(automaton)) => sink.write(|out| Ok(graphviz::write_dot(out, &args.code, automaton)?))?,
        (Some(_), None) => tell("No graph is written, as no automaton is proved."),
        (None, _) => {}
    }
    let status = match (proof.theorem(), proof.refutation()) {
        (Some(_), _) => Status::Done,
        (None, Some(_)) => Status::Refuted,
        (None, None) => Status::Undecided,
    };
    let answer = match args.format {
        AnswerFormat::Text => Some(proof.to_string()),
        AnswerFormat::Latex => theorem(&proof, Markup::Latex),
        AnswerFormat::Markdown => theorem(&proof, Markup::Markdown),
    };
    match (answer, out) {
        (Some(answer), Some(out)) => return status.after(out.write(|out| Ok(writeln!(out, "{answer}")?))),
        (Some(answer), None) => tell(answer),
        (None, _) => tell(format_args!("{proof}\nNo theorem is written.")),
    }
    Ok(status)
}

/// The sinks of the answer, the certificate and the graph. The answer leaves stdout to either of the others.
fn open_sinks(args: &Args) -> Result<(Option<Sink>, [Option<Sink>; 2])> {
    let is_stdout = |path: &Path| path == Path::new("-");
    let (certificate, graph) = (args.certificate.as_deref(), args.graphviz.as_deref());
    let on_stdout = [certificate, graph].into_iter().flatten().filter(|path| is_stdout(path)).count();
    if on_stdout > 1 {
        return Err(Error::Input("--certificate and --graphviz cannot both go to stdout".into()));
    }
    let answer = Some(&*args.out).filter(|path| on_stdout == 0 || !is_stdout(path));
    let paths = [(answer, "the --out file"), (certificate, "the certificate"), (graph, "the --graphviz file")];
    let open = |index: usize| {
        let Some(sink) = paths[index].0.map(Sink::open).transpose()? else { return Ok(None) };
        let mut later = paths[index + 1..].iter().filter_map(|&(path, role)| Some((path?, role)));
        later.try_for_each(|(path, role)| sink.apart_from(path, role)).map(|()| Some(sink))
    };
    Ok((open(0)?, [open(1)?, open(2)?]))
}
