//! When the GPU is used: always for `gpu`, and for `auto` only where it should pay.

use super::{Adapter, Gpu};
use crate::engine::{Class, Cpu, Engine, Monitor};
use crate::game::Rules;
use crate::{Error, Game, Result};

/// Three-heap games times heaps squared: the 4,095 three-digit codes at about 8,400 heaps, some seconds of work for
/// a workstation's cores. Below it, opening a device and compiling the kernels could not pay.
pub const PAYING_WORK: f64 = 2.5e11;

/// The early heaps, where classes split all the time, stay on the processor.
const FIRST_GPU_HEAP: usize = 2048;

/// The adapter that `auto` uses for a large enough job.
pub fn automatic(adapters: &[Adapter]) -> Option<&Adapter> {
    adapters.iter().find(|adapter| adapter.is_discrete() && !adapter.is_software())
}

pub fn open(games: &[Game], adapter: Option<&str>) -> Result<Box<dyn Engine>> {
    ensure_finite(games)?;
    Ok(Box::new(Gpu::open(&Adapter::find(adapter)?)?))
}

pub fn open_if_it_pays(games: &[Game], heaps: usize, adapter: Option<&str>) -> Result<Box<dyn Engine>> {
    let named = adapter.map(|name| Adapter::find(Some(name))).transpose()?;
    if let Some(adapter) = named.as_ref().filter(|adapter| adapter.is_software()) {
        return Err(Error::Input(format!("auto never uses a software adapter; add --backend gpu to run on {adapter}")));
    }
    let count = games.iter().map(Rules::of).filter(|rules| rules.is_finite() && rules.most_parts() == 3).count();
    if count as f64 * (heaps as f64).powi(2) < PAYING_WORK {
        return Ok(Box::new(Cpu));
    }
    let gpu = match named {
        Some(adapter) => Some(Gpu::open(&adapter)?),
        // A card that will not open is no reason to fail, and the summary names the back end that ran.
        None => automatic(&Adapter::all()).and_then(|adapter| Gpu::open(adapter).ok()),
    };
    Ok(gpu.map_or(Box::new(Cpu), |gpu| Box::new(Hybrid(gpu))))
}

pub fn ensure_finite(games: &[Game]) -> Result<()> {
    match games.iter().find(|game| !Rules::of(game).is_finite()) {
        Some(game) => {
            Err(Error::Input(format!("the gpu back end runs only finite codes, not {game}; use --backend auto")))
        }
        None => Ok(()),
    }
}

/// Deep three-heap classes on the GPU, and the rest on the processor, whose two-heap methods are better.
pub struct Hybrid(pub Gpu);

impl Engine for Hybrid {
    fn name(&self) -> String {
        format!("cpu and {}", self.0.name())
    }

    fn needs(&self, class: &Class, heaps: usize) -> u64 {
        Cpu.needs(class, heaps)
    }

    fn is_sampled(&self) -> bool {
        true
    }

    fn advance(&self, classes: &mut Vec<Class>, heaps: usize, memory: u64, monitor: &Monitor) -> Result<()> {
        if classes.iter().any(|class| !class.reaches(heaps.min(FIRST_GPU_HEAP))) {
            Cpu.advance(classes, heaps.min(FIRST_GPU_HEAP), memory, monitor)?;
            if monitor.is_stopping() {
                return Ok(());
            }
        }
        let room = memory.min(self.0.ceiling());
        let suits = |class: &mut Class| {
            let deep = class.most_parts() == 3 && !class.reaches(heaps);
            deep && ensure_finite(&class.games).is_ok() && self.0.needs(class, heaps) <= room
        };
        let mut deep: Vec<Class> = classes.extract_if(.., suits).collect();
        let outcome = self.0.advance(&mut deep, heaps, memory, monitor);
        let outgrown = deep.iter().any(|class| self.0.needs(class, heaps) > self.0.ceiling());
        let paused = monitor.is_stopping() && !deep.is_empty();
        classes.append(&mut deep);
        if paused || outcome.is_err() && !outgrown {
            return outcome;
        }
        Cpu.advance(classes, heaps, memory, monitor)
    }
}
