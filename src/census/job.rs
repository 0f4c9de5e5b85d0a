//! Everything that defines a run, and the thread that watches it.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use super::lockstep::{Board, Lockstep};
use super::{Outcome, Progress, Shard, classify, memory};
use crate::engine::{Backend, Class, Crew, Hardware, MAX_HEAPS, thread_pool};
use crate::{Budget, Error, Game, Result};

/// A census with all its settings in the open. [`super::Census`] documents most of them.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "documented on the builder")]
pub struct Job {
    /// In digit order, each once.
    pub games: Vec<Game>,
    pub heaps: usize,
    pub max_period: Option<usize>,
    pub budget: Option<Budget>,
    pub hardware: Hardware,
    pub threads: usize,
    pub memory: Option<u64>,
    pub checkpoint: Option<PathBuf>,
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
            max_period: None,
            budget: Some(Budget::default()),
            hardware: Backend::Auto.into(),
            threads: 0,
            memory: None,
            checkpoint: None,
            save_every: Duration::from_secs(60),
            shard: None,
        }
    }

    pub(super) fn max_period(&self) -> usize {
        self.max_period.unwrap_or(self.heaps / 4)
    }

    /// Computes and classifies.
    pub fn run(&self, progress: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Outcome> {
        self.run_on(&mut self.hardware.crew(&self.games)?, progress)
    }

    /// The same on a given crew, whatever `hardware` says.
    pub fn run_on(&self, crew: &mut Crew, progress: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Outcome> {
        self.supervise(progress, |board| {
            let mut lockstep = Lockstep::start(self, crew, board)?;
            let classes = lockstep.finish()?;
            let (rows, proofs) = classify::rows(self, &classes, &lockstep.referee, board)?;
            let shard = self.shard.map(|shard| shard.tag(self));
            Ok(Outcome { rows, proofs, classes, shard, backend: crew.name(), steps: board.monitor.counts().steps })
        })
    }

    /// Computes the values alone. Proofs still save the work on games that settle early.
    pub fn values(&self, progress: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Vec<Class>> {
        let mut crew = self.hardware.crew(&self.games)?;
        self.supervise(progress, |board| Lockstep::start(self, &mut crew, board)?.finish())
    }

    pub(super) fn allowance(&self) -> u64 {
        self.memory.unwrap_or_else(memory::default_allowance)
    }

    /// Runs `work` on other threads, so that `progress` keeps time and need not be shareable.
    fn supervise<T: Send>(
        &self,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
        work: impl FnOnce(&Board) -> Result<T> + Send,
    ) -> Result<T> {
        if self.heaps > MAX_HEAPS {
            return Err(Error::Input(format!("the limit is {MAX_HEAPS} heaps, not {}", self.heaps)));
        }
        // Waiting on a thread of the pool that does the work could starve it, so that case gets a pool of its own.
        let nested = rayon::current_thread_index().map(|_| rayon::current_num_threads());
        let pool = Some(self.threads).filter(|&threads| threads > 0).or(nested).map(thread_pool).transpose()?;
        let board = Board::default();
        if progress(board.progress()).is_break() {
            return Err(Error::Cancelled);
        }
        std::thread::scope(|scope| {
            let (running, ended) = channel::<()>();
            let worker = scope.spawn(|| {
                let _running = running;
                match &pool {
                    Some(pool) => pool.install(|| work(&board)),
                    None => work(&board),
                }
            });
            while ended.recv_timeout(self.save_every.clamp(MIN_TICK, TICK)) == Err(RecvTimeoutError::Timeout) {
                board.ring_if_due();
                if !board.monitor.is_cancelled() && progress(board.progress()).is_break() {
                    board.monitor.cancel();
                }
            }
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

const TICK: Duration = Duration::from_millis(100);
const MIN_TICK: Duration = Duration::from_millis(1);
