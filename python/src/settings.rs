//! The arguments that the functions share.

use std::path::PathBuf;

use pyo3::prelude::*;
use saltus::{Backend, Budget, Error, Progress, Resources, Result, Saving};

/// Read from `saltus._arguments.Settings`.
#[derive(FromPyObject)]
pub struct Settings {
    backend: String,
    threads: Option<usize>,
    memory: Option<u64>,
    checkpoint: Option<PathBuf>,
    /// Whether the checkpoint is written, and not only read.
    saves: bool,
    progress: Option<Py<PyAny>>,
}

impl Settings {
    pub fn resources(&self) -> Result<Resources> {
        let mut resources = Resources::default();
        resources.backend = match &*self.backend {
            "auto" => Backend::Auto,
            "cpu" => Backend::Cpu,
            "gpu" => Backend::Gpu,
            "direct" => Backend::Direct,
            other => return Err(Error::Input(format!("backend is {other:?}, and not auto, cpu, gpu or direct"))),
        };
        // A count gives the job a pool of its own. Rayon's global one would not survive the fork of `multiprocessing`.
        resources.threads = self.threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        resources.memory = self.memory;
        resources.checkpoint = self.checkpoint.clone();
        resources.saving = if self.saves { Saving::Everything } else { Saving::Nothing };
        Ok(resources)
    }

    /// Calls the progress function, if there is one, with the fields of `saltus.Progress`.
    pub fn tell(&self, py: Python, Progress { done, heap, sequences, reached, .. }: Progress) -> PyResult<()> {
        self.progress.iter().try_for_each(|function| function.call1(py, (done, heap, sequences, reached)).map(drop))
    }
}

/// Read from `saltus._arguments.Window`.
#[derive(FromPyObject)]
pub struct Window {
    pub heaps: usize,
    pub max_period: Option<usize>,
    prove: bool,
    budget: Option<u64>,
}

impl Window {
    pub fn budget(&self) -> Option<Budget> {
        self.prove.then(|| self.budget.map_or(Budget::default(), Budget))
    }
}
