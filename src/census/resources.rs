//! What a run may use: threads, memory, cards and a checkpoint. None of it changes an answer.

use std::path::PathBuf;
use std::time::Duration;

use super::Allowance;
use crate::engine::{Backend, Hardware};

/// What a run may use. It decides how soon an answer comes, and never what the answer is.
///
/// ```
/// let mut resources = saltus::Resources::default();
/// resources.threads = 4;
/// resources.memory = Some(8 << 30);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resources {
    /// How many threads to use. The default, 0, is as many as rayon has: one for each core.
    pub threads: usize,
    /// The most bytes to plan for. The default is half of what the machine, its container or `ulimit` allows.
    pub memory: Option<u64>,
    /// What computes the values.
    pub backend: Backend,
    /// The adapters to use, by their index in `saltus devices`, their PCI id or part of their name. With none, the
    /// back end chooses.
    pub adapters: Vec<String>,
    /// The most bytes to use on each adapter. The default suits the adapter.
    pub gpu_memory: Option<u64>,
    /// A file of values to start from.
    pub checkpoint: Option<PathBuf>,
    /// What is written back to that file.
    pub saving: Saving,
    /// The time between two saves. The default is a minute.
    pub save_every: Duration,
    /// Called with each warning, such as that a card failed and the cores took over. The default drops them.
    pub warn: fn(&str),
}

/// What a run writes to its checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Saving {
    /// The file is only read. The games that it lacks start from heap 0.
    #[default]
    Nothing,
    /// A sparse game's sliding window is saved, and the file need not exist yet.
    SlidingWindow,
    /// All that the run computes is saved. If the file exists, it must hold every game of the run.
    Everything,
}

impl Default for Resources {
    fn default() -> Resources {
        Resources {
            threads: 0,
            memory: None,
            backend: Backend::Auto,
            adapters: Vec::new(),
            gpu_memory: None,
            checkpoint: None,
            saving: Saving::Nothing,
            save_every: Duration::from_secs(60),
            warn: |_| {},
        }
    }
}

impl Resources {
    /// The bytes that a run may plan for. Not part of the API.
    #[doc(hidden)]
    pub fn allowance(&self) -> Allowance {
        Allowance::new(self.memory)
    }

    /// The part that the engine reads. Not part of the API.
    #[doc(hidden)]
    pub fn hardware(&self) -> Hardware {
        let mut hardware = Hardware::from(self.backend);
        hardware.adapters = self.adapters.clone();
        hardware.gpu_memory = self.gpu_memory;
        hardware.warn = self.warn;
        hardware
    }
}
