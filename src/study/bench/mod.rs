//! Every benchmark, as `saltus bench` runs it.
//!
//! `growth` times the three-digit census on each back end over growing windows. `kernels` checks, times and tunes the
//! shaders on one adapter. `targets` holds the bounds that a change must keep.

mod growth;
#[cfg(feature = "gpu")]
mod kernels;
mod process;
mod series;
pub mod targets;
mod trial;

use std::time::Duration;

pub use series::{Series, Timing, exponent, processor, write_csv};
pub use trial::{CardStudy, KernelRow, Trial, write_trials};

use crate::engine::Hardware;
#[cfg(feature = "gpu")]
use crate::engine::gpu::Adapter;
use crate::{Game, Result};

/// What to measure, and on what.
pub struct Bench {
    /// Its `backend` is the only one to time beside `cpu`, or `auto` for all.
    pub hardware: Hardware,
    /// The most threads, or 0 for one a core.
    pub threads: usize,
    /// The most bytes to plan for, if not the default.
    pub memory: Option<u64>,
    /// The deepest window.
    pub heaps: usize,
    /// The time for all the censuses together.
    pub time: Duration,
    /// Whether to try other settings on each adapter, and save the best.
    pub sweep: bool,
}

#[cfg(feature = "gpu")]
impl Bench {
    /// Checks and times the kernels on each adapter. A sweep also tunes them.
    pub fn study_cards(&self, mut progress: impl FnMut(&str) + Send) -> Result<Vec<CardStudy>> {
        let adapters = self.adapters()?;
        let study = |adapter| kernels::study(adapter, self, &mut progress);
        crate::engine::thread_pool(self.threads)?.install(|| adapters.iter().map(study).collect())
    }

    /// The adapters that are named, or else all. A sweep is long, so it takes only those that a census would.
    fn adapters(&self) -> Result<Vec<Adapter>> {
        use crate::Backend;

        let named = &self.hardware.adapters;
        if matches!(self.hardware.backend, Backend::Cpu | Backend::Direct) {
            // Asking for a crew refuses any flag that is meant for a card.
            return self.hardware.crew(&[]).map(|_| Vec::new());
        }
        let all = Adapter::all();
        if !named.is_empty() || all.is_empty() && self.hardware.backend == Backend::Gpu {
            return Adapter::chosen(named);
        }
        let cards = Adapter::automatic(&all)?;
        Ok(match self.sweep {
            true if cards.is_empty() => all.into_iter().take(1).collect(),
            true => cards,
            false => all,
        })
    }
}

#[cfg(not(feature = "gpu"))]
impl Bench {
    /// This build has no cards, and refuses the flags that ask for one.
    pub fn study_cards(&self, _: impl FnMut(&str) + Send) -> Result<Vec<CardStudy>> {
        self.hardware.crew(&[]).map(|_| Vec::new())
    }
}

/// Sixteen three-digit codes that have each digit in each place, for back ends too slow for all 4,095.
fn sample() -> Vec<Game> {
    let code = |i: usize| format!("0.{i:x}{:x}{:x}", (5 * i + 3) % 16, (11 * i + 9) % 16);
    (0..16).map(|i| code(i).parse().expect("three hexadecimal digits are a code")).collect()
}
