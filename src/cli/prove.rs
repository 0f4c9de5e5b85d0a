//! `saltus prove`.

use std::path::PathBuf;

use saltus::internal::engine::thread_pool;
use saltus::internal::game::Rules;
use saltus::internal::proof::Prover;
use saltus::{Budget, Game, Pattern, Result, Values, Verdict};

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
    let verdict = thread_pool(args.threads.unwrap_or(0))?.install(|| decide(game, pattern, Budget(args.budget)))?;
    let (status, answer) = match verdict {
        Verdict::Proved(proved) => (
            Status::Done,
            format!("proved {pattern} for {game} by the {} theorem. {}", proved.theorem(), proved.reason()),
        ),
        Verdict::Refuted(at) => (
            Status::Refuted,
            format!(
                "refuted {pattern} for {game}: it first fails at heap {}, whose value is {}, not {}.",
                at.heap, at.actual, at.predicted
            ),
        ),
        Verdict::Undecided(cause) => (Status::Undecided, format!("undecided {pattern} for {game}: {cause}.")),
    };
    sink.write(|out| Ok(writeln!(out, "{answer}")?))?;
    Ok(status)
}

fn decide(game: &Game, pattern: Pattern, budget: Budget) -> Result<Verdict> {
    // Only for an exact period is the last heap known beforehand: a preperiod and a period for each part.
    let bar = (pattern.saltus == 0).then(Bar::new);
    let last_heap = Rules::of(game).most_parts().max(1) as f64 * (pattern.preperiod as f64 + pattern.period as f64);
    let watch = |heap: usize| {
        bar.iter().for_each(|bar| bar.show((heap as f64 / last_heap).min(1.0), || format!("heap {heap}")));
        true
    };
    Ok(Prover::new(budget).decide(&[game], pattern, &Values::default(), &watch)?.remove(0))
}
