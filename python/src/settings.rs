//! The arguments that the functions share, as a job.

use std::path::PathBuf;

use pyo3::prelude::*;
use saltus::internal::census::Job;
use saltus::{Backend, Budget, Error, Game, Result};

/// Read from `saltus._arguments.Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    heaps: usize,
    max_period: Option<usize>,
    prove: bool,
    budget: Option<u64>,
    backend: String,
    threads: Option<usize>,
    pub memory: Option<u64>,
    pub checkpoint: Option<PathBuf>,
}

impl Settings {
    /// A census of `games`, with no checkpoint.
    pub fn job(&self, games: Vec<Game>) -> Result<Job> {
        let backend = match &*self.backend {
            "auto" => Backend::Auto,
            "cpu" => Backend::Cpu,
            "gpu" => Backend::Gpu,
            "direct" => Backend::Direct,
            other => return Err(Error::Input(format!("backend is {other:?}, and not auto, cpu, gpu or direct"))),
        };
        // A count gives the job a pool of its own. Rayon's global one would not survive the fork of `multiprocessing`.
        let threads = self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(Job {
            heaps: self.heaps,
            max_period: self.max_period,
            budget: self.prove.then(|| self.budget.map_or(Budget::default(), Budget)),
            hardware: backend.into(),
            threads,
            memory: self.memory,
            ..Job::new(games)
        })
    }

    /// A job of one game, which only reads the checkpoint.
    pub fn reading(&self, game: &Game) -> Result<Job> {
        Ok(Job { source: self.checkpoint.clone(), ..self.job(vec![game.clone()])? })
    }
}
