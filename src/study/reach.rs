//! Reaching a heap that may be too large to compute: the values go on until they get there or show a proved pattern
//! or automaton.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Instant;

use crate::census::{Aim, Automata, Cutoff, Job, Sequence};
use crate::engine::MAX_HEAPS;
use crate::{Game, Pattern, Progress, Result};

/// The largest heap that can be asked about.
pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// Up to this heap, computing every value is quicker than looking for a proof.
const SHORT: u64 = 1024;

/// With no time given, how long a proof is looked for.
const SEARCH_SECONDS: f64 = 10.0;

/// With no time given, the longest computation of every value that is seen through.
const FINISH_SECONDS: f64 = 300.0;

/// A heap whose value was not found, and why.
#[derive(Clone, Debug)]
pub struct Unreached {
    game: Game,
    heap: u64,
    /// The last heap computed.
    computed: usize,
    observed: Option<Pattern>,
    cutoff: Option<Cutoff>,
}

/// The values of the one game of `job` as far as `heap`, if `seconds` and the memory allow. `show` is told the share
/// of the work or of the time that is spent, and the heap reached.
pub fn reach(
    job: Job,
    heap: u64,
    seconds: Option<u64>,
    mut show: impl FnMut(f64, usize),
) -> Result<Result<Sequence, Box<Unreached>>> {
    reach_until(job, heap, seconds, |share, reached| {
        show(share, reached);
        ControlFlow::Continue(())
    })
}

/// The same, where `show` may give up early.
pub fn reach_until(
    job: Job,
    heap: u64,
    seconds: Option<u64>,
    mut show: impl FnMut(f64, usize) -> ControlFlow<()>,
) -> Result<Result<Sequence, Box<Unreached>>> {
    let (heaps, budget) = (heap.min(MAX_HEAPS as u64) as usize, job.budget.filter(|_| heap > SHORT));
    let (job, began) = (
        Job { heaps, budget, aim: Aim::Values, automata: Automata::Sparingly, open_ended: true, ..job },
        Instant::now(),
    );
    let outcome = job.run(|Progress { reached, .. }| {
        let spent = began.elapsed().as_secs_f64();
        // The engines take about quadratic time.
        let share = (reached as f64 / heap.max(1) as f64).powi(2);
        let allowed = seconds.map_or(SEARCH_SECONDS.max(FINISH_SECONDS * share), |seconds| seconds as f64);
        show(share.max(spent / allowed).min(1.0), reached)?;
        if spent < allowed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    let (game, entry) = (job.games[0].clone(), outcome.entry(&job.games[0]));
    let (computed, observed) = (entry.sequence.heaps(), entry.finding.pattern());
    Ok(match entry.sequence.value(heap) {
        Some(_) => Ok(entry.sequence.clone()),
        None => Err(Box::new(Unreached { game, heap, computed, observed, cutoff: outcome.cutoff })),
    })
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Unreached { game, heap, computed, observed, cutoff } = self;
        write!(f, "up to heap {computed}, {game} ")?;
        match observed {
            Some(pattern) => write!(f, "shows the pattern {pattern}, but it is not proved, so it is not used")?,
            None => write!(f, "has no proved pattern")?,
        }
        write!(f, ". The value of heap {heap} is not known. ")?;
        match cutoff {
            Some(Cutoff::Memory(shortage)) => write!(f, "Going further {shortage}."),
            _ if *heap > MAX_HEAPS as u64 => write!(
                f,
                "Values are computed one by one only up to heap {MAX_HEAPS}; --seconds looks longer for a proof."
            ),
            _ => write!(f, "That needs every value below it; --seconds allows more time."),
        }
    }
}
