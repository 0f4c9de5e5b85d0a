//! `saltus prove`.

use std::path::{Path, PathBuf};

use saltus::internal::census::{Aim, Automata, Course, Finding, Job, Ruling, Slider};
use saltus::internal::engine::MAX_HEAPS;
use saltus::internal::game::Rules;
use saltus::internal::proof::Certificate;
use saltus::internal::render::words::{found, no_sparse_period, sparse_proof, verdict};
use saltus::internal::render::{graphviz, json};
use saltus::{Budget, Error, Game, Pattern, Progress, Result};

use super::follow::follow_slider;
use super::progress::Bar;
use super::resources::{Allowances, unless_interrupted, watcher};
use super::sink::Sink;
use super::source::SlidingSource;
use super::{Status, args, tell};

/// Decide whether G(n + P) = G(n) + S for every n >= E, or find a pattern or an automaton and prove that
///
/// The first word of the answer is proved (exit status 0), refuted (3) or undecided (4).
#[derive(clap::Args)]
#[command(after_help = "Examples:
  saltus prove 0.3f 6/3/0
  saltus prove 0.3c8 --certificate 0.3c8.json --graphviz 0.3c8.dot")]
pub struct Args {
    /// A code such as 0.77, a set such as 'S(2,5,7)', an id such as g0_77, or a name such as kayles
    #[arg(value_parser = super::games::game)]
    code: Game,
    /// The pattern, as period/saltus/preperiod [default: look for a pattern or an automaton]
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
    /// Where to write the answer; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    #[command(flatten)]
    source: SlidingSource,
    #[command(flatten)]
    limits: Allowances,
}

fn pattern(text: &str) -> Result<Pattern, String> {
    match text.split('/').collect::<Vec<_>>()[..] {
        [p, s, e] => Ok(Pattern { period: args::count(p)?, saltus: args::count(s)?, preperiod: args::count(e)? }),
        _ => Err("expected period/saltus/preperiod, such as 53/16/1".into()),
    }
}

pub fn run(args: Args) -> Result<Status> {
    let (out, [certificate_sink, graph_sink]) = open_sinks(&args)?;
    let (game, Args { saltus, preperiod, .. }) = (&args.code, &args);
    let given = args.pattern.or(args.period.map(|period| Pattern { period, saltus: *saltus, preperiod: *preperiod }));
    let job = Job { budget: Some(Budget(args.budget)), ..args.limits.job([game.clone()], args.heaps) };
    let job = Job { aim: Aim::Findings, automata: Automata::Thoroughly, ..job };
    let mut slider = args.source.of(job, out.as_ref().unwrap_or(&Sink::Stdout))?;
    if certificate_sink.is_some() {
        if args.heaps > MAX_HEAPS {
            return Err(Error::Input(format!(
                "a certificate lists values, so with one the limit is {MAX_HEAPS} heaps"
            )));
        }
        // No window is then narrow enough.
        slider.width = MAX_HEAPS / 8 + 1;
    }
    let Answer { status, text: answer, certificate } = match given {
        Some(pattern) => of_pattern(&slider, pattern)?,
        None => of_game(&slider)?,
    };
    match (certificate_sink, &certificate) {
        (Some(sink), Some(certificate)) => sink.write(|out| Ok(json::write_line(out, certificate)?))?,
        (Some(_), None) => tell("No certificate is written, as nothing is proved."),
        (None, _) => {}
    }
    match (graph_sink, certificate.as_ref().and_then(Certificate::automaton)) {
        (Some(sink), Some(automaton)) => sink.write(|out| Ok(graphviz::write_dot(out, game, automaton)?))?,
        (Some(_), None) => tell("No graph is written, as no automaton is proved."),
        (None, _) => {}
    }
    let Some(out) = out else {
        tell(answer);
        return Ok(status);
    };
    status.after(out.write(|out| Ok(writeln!(out, "{answer}")?)))
}

struct Answer {
    status: Status,
    text: String,
    certificate: Option<Certificate>,
}

impl Answer {
    fn of(game: &Game, finding: &Finding, text: String) -> Answer {
        let certificate = finding.certificate(game);
        Answer { status: if certificate.is_some() { Status::Done } else { Status::Undecided }, text, certificate }
    }

    fn bare(status: Status, text: String) -> Answer {
        Answer { status, text, certificate: None }
    }
}

fn of_pattern(slider: &Slider, pattern: Pattern) -> Result<Answer> {
    let game = &slider.job.games[0];
    if !slider.may_slide() && slider.job.source.as_ref().or(slider.keep.as_ref()).is_some() {
        let cause = "with a pattern, --checkpoint serves only a sparse game, --heaps past 2^24 and no --certificate";
        return Err(Error::Input(cause.into()));
    }
    let finding = match follow_slider(slider, |slider, watcher| slider.decide(pattern, watcher))? {
        Some(Ruling::Proved(least)) => return Ok(Answer::bare(Status::Done, sparse_proof(game, pattern, least))),
        Some(Ruling::Unproved(finding)) => finding,
        None => decide(&slider.job, pattern)?,
    };
    let answer = Answer::of(game, &finding, verdict(game, pattern, &finding));
    Ok(if matches!(finding, Finding::Refuted { .. }) { Answer { status: Status::Refuted, ..answer } } else { answer })
}

fn of_game(slider: &Slider) -> Result<Answer> {
    let game = &slider.job.games[0];
    Ok(match follow_slider(slider, |slider, watcher| slider.run(watcher))? {
        Course::Sliding(slid) => match slid.period {
            Some(least) => Answer::bare(Status::Done, sparse_proof(game, least.pattern, least)),
            None => Answer::bare(Status::Undecided, no_sparse_period(game, slider.job.heaps)),
        },
        Course::Whole(job) => {
            let outcome = job.run(watcher())?;
            // An open-ended job gives what it has when it is stopped.
            if unless_interrupted().is_break() {
                return Err(Error::Cancelled);
            }
            Answer::of(game, outcome.entry(game).finding, found(outcome.entry(game)))
        }
    })
}

/// Those of the answer, the certificate and the graph. The answer leaves stdout to either of the others.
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

fn decide(job: &Job, pattern: Pattern) -> Result<Finding> {
    // Only for an exact period is the last heap known beforehand: a preperiod and a period for each part.
    let bar = (pattern.saltus == 0).then(Bar::new);
    let parts = Rules::of(&job.games[0]).most_parts().max(1);
    let last_heap = parts as f64 * (pattern.preperiod as f64 + pattern.period as f64);
    let show = move |Progress { heap, .. }| {
        bar.iter().for_each(|bar| bar.show((heap as f64 / last_heap).min(1.0), || format!("heap {heap}")));
        unless_interrupted()
    };
    Ok(job.decide(pattern, show)?.remove(0))
}
