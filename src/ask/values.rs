//! A game's values, up to a heap that may be too large to compute.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::OnProgress;
use crate::census::{Aim, Cutoff, Job, MAX_HEAP};
use crate::engine::MAX_HEAPS;
use crate::engine::subtraction::{has_few_losing_heaps, losing_heaps};
use crate::game::Rules;
use crate::proof::unmet_need;
use crate::{Backend, Budget, Entry, Error, Game, Progress, Resources, Result, Sequence};

/// Up to this heap, computing every value is quicker than looking for a proof.
const SHORT: u64 = 1024;

/// With no time given, a proof is looked for about as long as a person waits at a prompt.
const SEARCH_SECONDS: f64 = 10.0;

/// With no time given, a computation of every value is seen through if it promises to end within this.
const FINISH_SECONDS: f64 = 300.0;

/// What [`values`] is to compute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ValuesRequest {
    /// The game.
    pub game: Game,
    /// The last heap. Past 2^31 − 1, and up to [`MAX_HEAP`], only a proof can give it.
    pub heaps: u64,
    /// Whether the later values may be read off a proof, once there is one. The default is that they may.
    pub prove: bool,
    /// How long to look for a proof, if the last heap is too large to compute. The default is 10 seconds.
    pub time: Option<Duration>,
    /// What the run may use.
    pub resources: Resources,
}

impl ValuesRequest {
    /// The values of the heaps `0..=heaps`.
    pub fn new(game: Game, heaps: u64) -> ValuesRequest {
        ValuesRequest { game, heaps, prove: true, time: None, resources: Resources::default() }
    }

    /// The heaps of value 0, if the game is one where a sieve finds them far sooner than the values. Not part of the API.
    #[doc(hidden)]
    pub fn sieved_losing_heaps(&self, mut on_progress: impl OnProgress) -> Option<Result<Vec<u32>>> {
        let Rules::Subtraction(set) = Rules::of(&self.game) else { return None };
        let applies =
            has_few_losing_heaps(set) && self.heaps <= MAX_HEAPS as u64 && self.resources.backend != Backend::Direct;
        let heap = self.heaps as usize;
        let progress = |reached| Progress {
            done: (reached as f64 / heap as f64).powi(2),
            heap,
            sequences: 1,
            reached,
            ..Progress::default()
        };
        applies.then(|| losing_heaps(set, heap as u32, |reached| on_progress(progress(reached)).is_continue()))
    }
}

/// The values of a game. It fails with [`Error::Undecided`] if the last heap needs a proof and none is found in time.
///
/// ```
/// use saltus::ask::{self, ValuesRequest, unwatched};
///
/// let kayles = ask::values(&ValuesRequest::new("0.77".parse()?, 10u64.pow(12)), unwatched)?;
/// assert_eq!(Vec::from_iter(kayles.values_from(0).take(5)), [0, 1, 2, 3, 1]);
/// assert_eq!(kayles.value(10u64.pow(12)), Some(1));
/// # Ok::<(), saltus::Error>(())
/// ```
pub fn values(request: &ValuesRequest, on_progress: impl OnProgress) -> Result<Sequence> {
    let ValuesRequest { game, heaps, prove, time, resources } = request;
    if *heaps <= MAX_HEAPS as u64 {
        let job = Job::of(Aim::Values, [game.clone()], *heaps as usize, resources);
        Ok(Job { budget: prove.then(Budget::default), ..job }.run(on_progress)?.into_sequence(game))
    } else if *prove {
        search(game, *heaps, *time, resources, on_progress)
    } else {
        Err(Error::Input(format!("with --no-prove the limit is {MAX_HEAPS} heaps")))
    }
}

/// Computes the values until they get to `heap` or a proof gives it, for as long as `time` and the memory allow.
pub(super) fn search(
    game: &Game,
    heap: u64,
    time: Option<Duration>,
    resources: &Resources,
    mut on_progress: impl OnProgress,
) -> Result<Sequence> {
    if heap > MAX_HEAP {
        return Err(Error::Input(format!("the limit is 1e18 counters, not {heap}")));
    }
    if let Some(need) = unmet_need(game).filter(|_| heap > MAX_HEAPS as u64) {
        return Err(Error::Undecided(format!(
            "the limit for {game} is heap {MAX_HEAPS}. Only a proof gives later values, and each theorem needs {need}."
        )));
    }
    let job = Job::of(Aim::Search, [game.clone()], heap.min(MAX_HEAPS as u64) as usize, resources);
    let began = Instant::now();
    let mut is_cancelled = false;
    let outcome = Job { budget: (heap > SHORT).then(Budget::default), ..job }.run(|progress: Progress| {
        let spent = began.elapsed().as_secs_f64();
        // The engines take about quadratic time.
        let share = (progress.reached as f64 / heap.max(1) as f64).powi(2);
        let allowed = time.map_or(SEARCH_SECONDS.max(FINISH_SECONDS * share), |time| time.as_secs_f64());
        is_cancelled |= on_progress(Progress { done: share.max(spent / allowed).min(1.0), ..progress }).is_break();
        if is_cancelled || spent >= allowed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    match outcome.entry(game) {
        entry if entry.sequence.value(heap).is_some() => Ok(outcome.into_sequence(game)),
        _ if is_cancelled => Err(Error::Cancelled),
        entry => Err(unreached(entry, heap, outcome.cutoff)),
    }
}

/// Says how far a search for the value of `heap` got, and what would take it further.
fn unreached(entry: Entry, heap: u64, cutoff: Option<Cutoff>) -> Error {
    let seen = match entry.finding.pattern() {
        Some(pattern) => format!("shows the pattern {pattern}, but it is not proved, so it is not used"),
        None => "has no proved pattern".into(),
    };
    let advice = match cutoff {
        Some(Cutoff::Memory(shortage)) => format!("Going further {shortage}."),
        _ if heap > MAX_HEAPS as u64 => {
            format!("Values are computed one by one only up to heap {MAX_HEAPS}; --seconds looks longer for a proof.")
        }
        _ => "That needs every value below it; --seconds allows more time.".into(),
    };
    let game = &entry.row.game;
    let computed = entry.sequence.heaps();
    Error::Undecided(format!("up to heap {computed}, {game} {seen}. The value of heap {heap} is not known. {advice}"))
}
