//! `saltus prove`.

use std::ops::ControlFlow;
use std::path::PathBuf;

use saltus::internal::census::{Finding, Job};
use saltus::internal::game::Rules;
use saltus::internal::render::words::verdict;
use saltus::{Budget, Game, Pattern, Progress, Result};

use super::progress::Bar;
use super::sink::Sink;
use super::{Status, args, resources};

/// Decide whether G(n + P) = G(n) + S for every n >= E
///
/// The first word of the answer is proved (exit status 0), refuted (3) or undecided (4).
#[derive(clap::Args)]
#[command(after_help = "Example:\n  saltus prove 0.3f --period 6 --saltus 3 --preperiod 0")]
pub struct Args {
    /// A code such as 0.77, an id such as g0_77, or a name such as kayles
    code: Game,
    /// How many heaps one repetition takes
    #[arg(long, value_name = "P", value_parser = args::count)]
    period: u64,
    /// What each repetition adds
    #[arg(long, value_name = "S", default_value = "0", value_parser = args::count)]
    saltus: u64,
    /// The first heap from which the pattern holds
    #[arg(long, value_name = "E", default_value = "0", value_parser = args::count)]
    preperiod: u64,
    /// The most work to do, in steps of about one machine-word operation
    #[arg(long, value_name = "STEPS", default_value_t = Budget::default().0, value_parser = args::count)]
    budget: u64,
    /// Where to write; - is stdout
    #[arg(long, value_name = "FILE", default_value = "-")]
    out: PathBuf,
    /// How many threads compute values [default: one a core]
    #[arg(long, value_name = "T", value_parser = resources::threads)]
    threads: Option<usize>,
}

pub fn run(args: Args) -> Result<Status> {
    let sink = Sink::open(&args.out)?;
    let (game, pattern) = (&args.code, Pattern { period: args.period, saltus: args.saltus, preperiod: args.preperiod });
    let job = Job { budget: Some(Budget(args.budget)), threads: args.threads.unwrap_or(0), ..Job::new([game.clone()]) };
    // Only for an exact period is the last heap known beforehand: a preperiod and a period for each part.
    let bar = (pattern.saltus == 0).then(Bar::new);
    let last_heap = Rules::of(game).most_parts().max(1) as f64 * (pattern.preperiod as f64 + pattern.period as f64);
    let show = move |Progress { heap, .. }| {
        bar.iter().for_each(|bar| bar.show((heap as f64 / last_heap).min(1.0), || format!("heap {heap}")));
        ControlFlow::Continue(())
    };
    let finding = job.decide(pattern, show)?.remove(0);
    let status = match finding {
        Finding::Proved(_) => Status::Done,
        Finding::Refuted { .. } => Status::Refuted,
        _ => Status::Undecided,
    };
    status.after(sink.write(|out| Ok(writeln!(out, "{}", verdict(game, pattern, &finding))?)))
}
