//! Everything that defines a run.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::time::Duration;

use super::lockstep::Lockstep;
use super::watch::supervise;
use super::{Automata, Finding, Milestone, Outcome, Shard, Watcher};
use crate::engine::{Backend, Crew, Hardware, MAX_HEAPS};
use crate::proof::Prover;
use crate::{Budget, Error, Game, Pattern, Result, Values};

/// What a job is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The values alone. Patterns are proved only where that saves computing.
    Values,
    /// Census rows: the finding on the whole window, with periods up to a quarter of it by default.
    Rows,
    /// All that can be said of a few games: periods up to half the window, and long patterns that broke inside it.
    Findings,
}

/// A run with all its settings in the open. [`super::Census`] documents most of them.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "documented on the builder")]
pub struct Job {
    /// In digit order, each once.
    pub games: Vec<Game>,
    pub heaps: usize,
    pub aim: Aim,
    /// The run hopes for a proof long before `heaps`. It plans its memory a stage at a time, and when that runs out
    /// or it is told to stop, it gives what it has.
    pub open_ended: bool,
    /// The run stops more often to look for patterns, so as not to go far past a deep proof.
    pub short_strides: bool,
    pub max_period: Option<usize>,
    pub budget: Option<Budget>,
    pub automata: Automata,
    pub hardware: Hardware,
    pub threads: usize,
    pub memory: Option<u64>,
    pub checkpoint: Option<PathBuf>,
    /// A checkpoint that is only read, in place of the other. The games that it lacks start from heap 0.
    pub source: Option<PathBuf>,
    /// Told of each save, and of a stop.
    pub log: Option<Sender<Milestone>>,
    /// The time between two saves.
    pub save_every: Duration,
    /// The part of the games to run.
    pub shard: Option<Shard>,
}

impl Job {
    /// The default census of these games.
    pub fn new(games: impl IntoIterator<Item = Game>) -> Job {
        let mut games = Vec::from_iter(games);
        games.sort();
        games.dedup();
        Job {
            games,
            heaps: 1600,
            aim: Aim::Rows,
            open_ended: false,
            short_strides: false,
            max_period: None,
            budget: Some(Budget::default()),
            automata: Automata::Never,
            hardware: Backend::Auto.into(),
            threads: 0,
            memory: None,
            checkpoint: None,
            source: None,
            log: None,
            save_every: Duration::from_secs(60),
            shard: None,
        }
    }

    pub(super) fn max_period(&self) -> usize {
        self.max_period.unwrap_or(self.heaps / if self.aim == Aim::Rows { 4 } else { 2 })
    }

    /// Gives each game's values and finding.
    pub fn run(&self, watcher: impl Watcher) -> Result<Outcome> {
        self.run_on(&mut self.hardware.crew(&self.games)?, watcher)
    }

    /// The same on a given crew, whatever `hardware` says.
    pub fn run_on(&self, crew: &mut Crew, watcher: impl Watcher) -> Result<Outcome> {
        if self.heaps > MAX_HEAPS {
            return Err(Error::Input(format!("the limit is {MAX_HEAPS} heaps, not {}", self.heaps)));
        }
        supervise(self, watcher, |gauge| Lockstep::start(self, crew, gauge)?.finish())
    }

    /// Each game's finding on a `pattern` that the caller supplies. The budget alone says how far to compute.
    pub fn decide(&self, pattern: Pattern, watcher: impl Watcher) -> Result<Vec<Finding>> {
        let (prover, games) = (Prover::new(self.budget.unwrap_or(Budget(0))), Vec::from_iter(&self.games));
        let verdicts = supervise(self, watcher, |gauge| {
            prover.decide(&games, pattern, &Values::default(), &|heap| {
                gauge.announce(heap, 1, [heap].into_iter());
                !gauge.monitor.is_cancelled()
            })
        })?;
        Ok(verdicts.into_iter().map(|verdict| Finding::of(pattern, verdict)).collect())
    }
}
