//! Choosing the workers of a run.

use super::Crew;
#[cfg(feature = "gpu")]
use super::gpu::choice;
use crate::{Error, Game, Result};

/// What computes the values. All give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The cores, joined in a long job by every hardware GPU, or else by the adapters that are named.
    #[default]
    Auto,
    /// Compute shaders on any adapter, a software one too. It needs the `gpu` feature, and runs finite codes only: a
    /// subtraction game that is too large for a code stays on the processor.
    Gpu,
    /// The fastest method for each game, on the processor.
    Cpu,
    /// The textbook enumeration: cubic, and short enough to trust at a glance.
    Direct,
}

/// What a run may compute on.
#[derive(Clone, Debug)]
pub struct Hardware {
    /// The kind of worker.
    pub backend: Backend,
    /// Adapters by index, PCI id or part of their name. With none, the back end chooses.
    pub adapters: Vec<String>,
    /// The most bytes to use on each adapter, if not the default that suits it.
    pub gpu_memory: Option<u64>,
    /// Told of an adapter that fails while the run goes on.
    pub warn: fn(&str),
}

impl From<Backend> for Hardware {
    fn from(backend: Backend) -> Hardware {
        Hardware { backend, adapters: Vec::new(), gpu_memory: None, warn: |_| {} }
    }
}

impl Hardware {
    /// The workers for `games`, or the reason why this back end cannot run them.
    pub fn crew(&self, games: &[Game]) -> Result<Crew> {
        let misplaced = |flag: &str| Err(Error::Input(format!("{flag} applies only to the gpu and auto back ends")));
        match self.backend {
            Backend::Gpu => choice::cards_alone(self, games),
            Backend::Auto => choice::cards_and_cores(self),
            _ if !self.adapters.is_empty() => misplaced("--adapter"),
            _ if self.gpu_memory.is_some() => misplaced("--gpu-memory"),
            Backend::Cpu => Ok(Crew::cpu()),
            Backend::Direct => Ok(Crew::direct()),
        }
    }
}

#[cfg(not(feature = "gpu"))]
mod choice {
    use super::{Crew, Error, Game, Hardware, Result};

    pub fn cards_alone(_: &Hardware, _: &[Game]) -> Result<Crew> {
        Err(Error::Input("this saltus was built without the gpu feature; use --backend cpu".into()))
    }

    pub fn cards_and_cores(hardware: &Hardware) -> Result<Crew> {
        if hardware.adapters.is_empty() { Ok(Crew::cpu()) } else { cards_alone(hardware, &[]) }
    }
}
