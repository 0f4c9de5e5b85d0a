//! The public face of a census.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::{Aim, Job, Outcome, Progress, Resources, Saving, Shard};
use crate::{Backend, Budget, Game, Result};

/// Computes and classifies many games together. The defaults are those of `saltus census`.
///
/// ```
/// use std::ops::ControlFlow;
/// use saltus::{Census, Game};
///
/// let outcome = Census::new(Game::hexadecimal(2)?).heaps(600).run_with(|progress| {
///     eprintln!("{:.0}%", 100.0 * progress.done);
///     ControlFlow::Continue(()) // `Break` cancels
/// })?;
/// let row = outcome.row(&"0.3f".parse()?).unwrap();
/// assert_eq!((row.class(), row.status()), ("arithmetic", "proved"));
/// assert_eq!(row.pattern.unwrap().to_string(), "6/3/0");
/// outcome.write_csv(std::io::sink())?;
/// # Ok::<(), saltus::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Census(Job);

impl Census {
    /// A census of these games. Their order and any repeats make no difference.
    pub fn new(games: impl IntoIterator<Item = Game>) -> Census {
        Census(Job::new(games))
    }

    /// The window is heaps `0..=heaps`. The default is 1,600, and the limit 2^31 − 1.
    pub fn heaps(self, heaps: usize) -> Census {
        Census(Job { heaps, ..self.0 })
    }

    /// The longest period to look for. The default is a quarter of the heaps.
    pub fn max_period(self, max_period: usize) -> Census {
        Census(Job { max_period: Some(max_period), ..self.0 })
    }

    /// The work allowed for deciding each pattern. With `None`, patterns stay observed and every heap is computed.
    pub fn prove(self, budget: Option<Budget>) -> Census {
        Census(Job { budget, ..self.0 })
    }

    /// Whether to look for an automaton of each game that has no proved pattern. The default is not to.
    ///
    /// Only then can a row have the class `automatic`. [`Outcome::value`] gives such a game's value at any heap.
    pub fn automatic(self, automatic: bool) -> Census {
        Census(Job { aim: Aim::Census { automatic }, ..self.0 })
    }

    /// What computes the values. The result is the same on each.
    pub fn backend(mut self, backend: Backend) -> Census {
        self.0.resources.backend = backend;
        self
    }

    /// Restricts the GPU back end to one adapter: by its index in `saltus devices`, its PCI id, or part of its name.
    pub fn adapter(self, name: impl Into<String>) -> Census {
        self.adapters([name])
    }

    /// Restricts the GPU back end to several adapters, which share the work.
    pub fn adapters(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Census {
        self.0.resources.adapters = names.into_iter().map(Into::into).collect();
        self
    }

    /// The most bytes to use on each adapter. The default suits the adapter.
    pub fn gpu_memory(mut self, bytes: u64) -> Census {
        self.0.resources.gpu_memory = Some(bytes);
        self
    }

    /// How many threads to use. The default, and 0, is as many as rayon has: one for each core.
    pub fn threads(mut self, threads: usize) -> Census {
        self.0.resources.threads = threads;
        self
    }

    /// The most bytes to plan for. The default is half of what the machine, its container or `ulimit` allows.
    pub fn memory(mut self, bytes: u64) -> Census {
        self.0.resources.memory = Some(bytes);
        self
    }

    /// Saves to this file as it goes, and resumes from it if it exists.
    pub fn checkpoint(mut self, path: impl Into<PathBuf>) -> Census {
        self.0.resources.checkpoint = Some(path.into());
        self.0.resources.saving = Saving::Everything;
        self
    }

    /// Sets the back end, the threads, the memory and the checkpoint all at once.
    pub fn resources(self, resources: Resources) -> Census {
        Census(Job { resources, ..self.0 })
    }

    /// Runs only this part of the games. Not part of the API.
    #[doc(hidden)]
    pub fn shard(self, shard: Option<Shard>) -> Census {
        Census(Job { shard, ..self.0 })
    }

    /// The job that [`Census::run`] runs. Not part of the API.
    #[doc(hidden)]
    pub fn job(&self) -> &Job {
        &self.0
    }

    /// Runs the census to its end.
    pub fn run(&self) -> Result<Outcome> {
        self.run_with(|_| ControlFlow::Continue(()))
    }

    /// Runs the census, calling `progress` on this thread at the start and then about ten times a second.
    ///
    /// If that returns `Break`, the census saves its checkpoint and fails with [`crate::Error::Cancelled`].
    pub fn run_with(&self, progress: impl FnMut(Progress) -> ControlFlow<()>) -> Result<Outcome> {
        self.0.run(progress)
    }
}
