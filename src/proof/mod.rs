//! Deciding a pattern. `docs/proofs.md` states and proves the theorems.

pub mod automaton;
mod blocks;
mod budget;
mod case;
mod certificate;
pub mod chained;
mod evidence;
mod exact;
mod grid;
mod no_split;
mod partitions;
mod sparse_period;
mod splits;
mod table;
#[cfg(test)]
mod tests;
mod theorem;
mod types;
mod verdict;

pub use budget::Budget;
pub use certificate::{Certificate, Checked};
pub use chained::Chain;
pub use partitions::Partitions;
pub use sparse_period::SparsePeriod;
pub use verdict::{Break, Proved, Verdict};

use self::case::Case;
use self::evidence::{Evidence, Halt};
use self::theorem::PatternTheorem;
use self::types::Catalogue;
use crate::engine::{Together, Values, Watch};
use crate::{Error, Game, Pattern, Result};

/// Keeps every predicted value within 64 bits.
const MAX_SALTUS: u64 = 1_000_000_000_000_000_000;

/// Called often during long work. Fails when the caller asks to stop.
type Pulse<'a> = &'a dyn Fn() -> Result<()>;

/// Decides whether `pattern` holds for ever in `game`.
///
/// Fails with [`Error::Input`] if the period is 0 or the saltus exceeds 10^18.
///
/// ```
/// use saltus::{Budget, Pattern, Verdict};
///
/// let pattern = Pattern { period: 6, saltus: 3, preperiod: 0 };
/// let Verdict::Proved(proved) = saltus::prove(&"0.3f".parse()?, pattern, Budget::default())? else { panic!() };
/// assert_eq!(proved.value(6 * 10u64.pow(17)), Some(3 * 10u64.pow(17)));
///
/// let pattern = Pattern { period: 43, saltus: 32, preperiod: 604 };
/// let Verdict::Refuted(at) = saltus::prove(&"0.f6".parse()?, pattern, Budget::default())? else { panic!() };
/// assert_eq!((at.heap, at.actual, at.predicted), (1929, 326, 1253));
/// # Ok::<(), saltus::Error>(())
/// ```
pub fn prove(game: &Game, pattern: Pattern, budget: Budget) -> Result<Verdict> {
    Ok(Prover::new(budget).decide(&[game], pattern, &Values::default(), &|_| true)?.remove(0))
}

/// What `game` lacks, if no theorem on patterns covers it.
pub(crate) fn unmet_need(game: &Game) -> Option<&'static str> {
    theorem::Dimensions::of(game).err()
}

/// Decides patterns, and keeps the tables that decisions share.
#[derive(Default)]
pub struct Prover {
    budget: Budget,
    catalogue: Catalogue,
    /// The only one to use, as a certificate names its own.
    theorem: Option<PatternTheorem>,
}

impl Prover {
    /// A prover that gives each pattern this budget.
    pub fn new(budget: Budget) -> Self {
        Prover { budget, ..Prover::default() }
    }

    /// One verdict for each of `games`, which all begin with the exact values `known` (perhaps none).
    ///
    /// A verdict depends on the game, the pattern and the budget. Knowing more values can only settle an undecided one.
    /// Fails with [`crate::Error::Cancelled`] when `watch` says to stop.
    pub fn decide(&self, games: &[&Game], pattern: Pattern, known: &Values, watch: Watch) -> Result<Vec<Verdict>> {
        if pattern.period == 0 {
            return Err(Error::Input("the period must be at least 1".into()));
        }
        if pattern.saltus > MAX_SALTUS {
            return Err(Error::Input(format!("the saltus must be at most {MAX_SALTUS}")));
        }
        let stopped = |stop| match stop {
            Halt::Broken(found) => Ok(Verdict::Refuted(found)),
            Halt::Error(error) => Err(error),
        };
        let shared = match Evidence::new(pattern, known) {
            Ok(evidence) => evidence,
            Err(stop) => return Ok(vec![stopped(stop)?; games.len()]),
        };
        let mut table = None;
        let mut class = Together::new(games);
        let decide = |&game| {
            let case = Case { prover: self, game, pattern, evidence: shared.clone(), class: &mut class, watch };
            case.decide(&mut table).or_else(stopped)
        };
        games.iter().map(decide).collect()
    }
}
