//! Choosing an engine.

#[cfg(feature = "gpu")]
use super::gpu::choose;
use super::{Cpu, Direct, Engine};
use crate::{Error, Game, Result};

/// What computes the values. All give the same ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// A hardware GPU where it should pay, else [`Backend::Cpu`]. Never a software adapter.
    #[default]
    Auto,
    /// Compute shaders on any adapter, a software one too. It runs finite codes only, and needs the `gpu` feature.
    Gpu,
    /// The fastest method for each game, on the processor.
    Cpu,
    /// The textbook enumeration: cubic, and short enough to trust at a glance.
    Direct,
}

impl Backend {
    /// The engine for a job, or the reason why this back end cannot run it.
    pub(crate) fn open(self, games: &[Game], heaps: usize, adapter: Option<&str>) -> Result<Box<dyn Engine>> {
        match (self, adapter) {
            (Backend::Cpu | Backend::Direct, Some(_)) => {
                Err(Error::Input("--adapter applies only to the gpu and auto back ends".into()))
            }
            (Backend::Cpu, None) => Ok(Box::new(Cpu)),
            (Backend::Direct, None) => Ok(Box::new(Direct)),
            (Backend::Gpu, _) => choose::open(games, adapter),
            (Backend::Auto, _) => choose::open_if_it_pays(games, heaps, adapter),
        }
    }
}

#[cfg(not(feature = "gpu"))]
mod choose {
    use super::{Cpu, Engine, Error, Game, Result};

    pub fn open(_: &[Game], _: Option<&str>) -> Result<Box<dyn Engine>> {
        Err(Error::Input("this saltus was built without the gpu feature; use --backend cpu".into()))
    }

    pub fn open_if_it_pays(games: &[Game], _: usize, adapter: Option<&str>) -> Result<Box<dyn Engine>> {
        if adapter.is_some() { open(games, adapter) } else { Ok(Box::new(Cpu)) }
    }
}
