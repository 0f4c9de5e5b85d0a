//! A run of the driver: a plan that says what to find out, and the resources to do it with.

use super::lockstep::Lockstep;
use super::progress::supervise;
use super::sliding::{self, NARROWEST_WINDOW};
use super::{Finding, OnProgress, Outcome, Resources, Shard};
use crate::engine::{Crew, MAX_HEAPS};
use crate::proof::Prover;
use crate::{Budget, Game, Pattern, Result, Values};

/// The window of a job that names none, which is that of the default census.
pub const DEFAULT_HEAPS: usize = 1600;

/// What a job is run for. Every choice that the driver makes follows from this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Census rows: the finding on the whole window, with periods up to a quarter of it by default.
    Census {
        /// Whether to look for automata too.
        automatic: bool,
    },
    /// All that can be said of a few games: periods up to half the window, automata, and long patterns that broke.
    Classify,
    /// As [`Aim::Classify`], with the whole budget spent on an automaton if nothing else is proved.
    Prove,
    /// The least pattern, with no automata. The run stops often, so as not to go far past a deep proof.
    Stats,
    /// The values of the window. Proofs are made only where they save computing.
    Values,
    /// As [`Aim::Values`], in the hope of a proof long before the window's end.
    Search,
    /// Whether this pattern holds, as far as a sliding window can tell.
    Decide(Pattern),
}

impl Aim {
    /// Whether the finding on the whole window is wanted, and not only its values.
    pub(super) fn wants_findings(self) -> bool {
        matches!(self, Aim::Census { .. } | Aim::Classify | Aim::Prove | Aim::Stats)
    }

    pub(super) fn is_census(self) -> bool {
        matches!(self, Aim::Census { .. })
    }

    pub(super) fn tries_automata(self) -> bool {
        matches!(self, Aim::Census { automatic: true } | Aim::Classify | Aim::Prove | Aim::Values | Aim::Search)
    }
}

/// One run of the driver.
#[derive(Clone, Debug)]
pub struct Job {
    /// The games, in digit order and each once.
    pub games: Vec<Game>,
    /// The window is heaps `0..=heaps`.
    pub heaps: usize,
    /// What the run is for.
    pub aim: Aim,
    /// The longest period to look for, if not the aim's own.
    pub max_period: Option<usize>,
    /// The work allowed for deciding each pattern. With `None` no proof is tried.
    pub budget: Option<Budget>,
    /// The part of the games to run.
    pub shard: Option<Shard>,
    /// The width of the narrowest sliding window to try, a power of two. With `None` every value is kept.
    pub narrowest_window: Option<usize>,
    /// What the run may use.
    pub resources: Resources,
}

impl Job {
    /// The default census of these games.
    pub fn new(games: impl IntoIterator<Item = Game>) -> Job {
        Job::of(Aim::Census { automatic: false }, games, DEFAULT_HEAPS, &Resources::default())
    }

    /// A job with the defaults of its aim. Only proofs and statistics can do without most of the values, so only
    /// those may slide.
    pub fn of(aim: Aim, games: impl IntoIterator<Item = Game>, heaps: usize, resources: &Resources) -> Job {
        let mut games = Vec::from_iter(games);
        games.sort();
        games.dedup();
        Job {
            games,
            heaps,
            aim,
            max_period: None,
            budget: Some(Budget::default()),
            shard: None,
            narrowest_window: matches!(aim, Aim::Prove | Aim::Stats | Aim::Decide(_)).then_some(NARROWEST_WINDOW),
            resources: resources.clone(),
        }
    }

    pub(super) fn max_period(&self) -> usize {
        self.max_period.unwrap_or(self.heaps / if self.aim.is_census() { 4 } else { 2 })
    }

    /// Whether the run hopes for a proof long before its last heap. It then plans its memory a stage at a time, and
    /// when that runs out or it is told to stop, it gives what it has.
    pub(super) fn is_open_ended(&self) -> bool {
        // For statistics, the largest window means "until it is proved".
        self.aim == Aim::Search || self.aim == Aim::Stats && self.heaps == MAX_HEAPS
    }

    /// Whether the job is of one game that may go on in a sliding window.
    pub fn may_slide(&self) -> bool {
        sliding::suits(self)
    }

    /// Refuses at once a last heap that the games cannot reach.
    pub fn check_heaps(&self) -> Result<()> {
        sliding::check_heaps(self)
    }

    /// Gives each game's values and finding.
    pub fn run(&self, on_progress: impl OnProgress) -> Result<Outcome> {
        self.run_on(&mut self.resources.hardware().crew(&self.games)?, on_progress)
    }

    /// Runs the job on a given crew, whatever its resources say of back ends.
    pub fn run_on(&self, crew: &mut Crew, on_progress: impl OnProgress) -> Result<Outcome> {
        self.check_heaps()?;
        supervise(&self.resources, self.heaps, on_progress, |tracker| Lockstep::start(self, crew, tracker)?.finish())
    }

    /// The finding on a `pattern` that the caller supplies for the first game. The budget alone says how far to compute.
    pub fn decide(&self, pattern: Pattern, on_progress: impl OnProgress) -> Result<Finding> {
        let prover = Prover::new(self.budget.unwrap_or(Budget(0)));
        let game = &self.games[0];
        let mut verdicts = supervise(&self.resources, pattern.last_heap_to_expect(game), on_progress, |tracker| {
            prover.decide(&[game], pattern, &Values::default(), &|heap| tracker.reach(heap))
        })?;
        Ok(Finding::of(pattern, verdicts.remove(0)))
    }
}

impl Pattern {
    /// About the heap that a proof computes to: a preperiod and a period for each heap that a move leaves.
    fn last_heap_to_expect(self, game: &Game) -> usize {
        let parts = crate::game::Rules::of(game).most_parts().max(1) as u64;
        self.preperiod.saturating_add(self.period).saturating_mul(parts).min(MAX_HEAPS as u64) as usize
    }
}
