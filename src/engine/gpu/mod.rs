//! The compute-shader back end. `docs/gpu.md` has the method, and `shaders/` the kernels.

mod adapter;
mod audit;
pub(super) mod choose;
mod device;
mod layout;
mod pieces;
mod run;
mod shared;
mod wave;

use std::sync::Mutex;

pub use adapter::Adapter;
pub use choose::{Hybrid, PAYING_WORK, automatic};
pub use pieces::Pieces;

use super::moves::reach;
use super::{Class, Engine, Monitor, regroup};
use crate::{Error, Result};
use audit::Audit;
use device::Device;
use layout::Shape;
use run::Run;

/// wgpu cannot say how much memory a card has, so a wave of several classes stays within what any card can spare.
const WAVE_BYTES: u64 = 1 << 30;

/// Classes times heaps. It keeps one step of a wave far below a watchdog's patience.
const WAVE_WORK: usize = 1 << 23;

/// Members times moves. It bounds the loops of the `mex` kernel; a larger class runs as several.
const CLASS_MOVES: usize = 8192;

/// A failure that tests bring about on purpose.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    /// The device is destroyed.
    Destroy,
    /// A step does not run, and nothing says so.
    Skip,
    /// The values read back are wrong.
    Corrupt,
}

/// An open adapter.
pub struct Gpu {
    adapter: Adapter,
    device: Device,
    session: Mutex<Session>,
    fault: Option<(usize, Fault)>,
}

/// What one wave leaves for the next.
struct Session {
    pieces: Pieces,
    /// Of one wave.
    most_classes: usize,
    audit: Audit,
    reports: usize,
    /// The device has given a wrong answer.
    suspect: bool,
}

impl Session {
    fn distrust(&mut self, error: Error) -> Error {
        self.suspect = true;
        error
    }
}

impl Gpu {
    /// Opens the adapter and compiles the kernels.
    pub fn open(adapter: &Adapter) -> Result<Gpu> {
        Gpu::with_pieces(adapter, Pieces::of(adapter))
    }

    /// The same, with the work cut up as given.
    pub fn with_pieces(adapter: &Adapter, pieces: Pieces) -> Result<Gpu> {
        let device = Device::open(adapter, pieces.row_threads)?;
        let session = Mutex::new(Session {
            pieces,
            most_classes: pieces::MAX_GROUPS,
            audit: Audit::new(),
            reports: 0,
            suspect: false,
        });
        Ok(Gpu { adapter: adapter.clone(), device, session, fault: None })
    }

    /// The same, failing after `reports` good read-backs.
    pub fn with_fault(self, reports: usize, fault: Fault) -> Gpu {
        Gpu { fault: Some((reports, fault)), ..self }
    }

    /// The pieces in use: smaller than at the start if the adapter's loop cap was hit.
    pub fn pieces(&self) -> Pieces {
        self.session().pieces
    }

    fn session(&self) -> std::sync::MutexGuard<'_, Session> {
        self.session.lock().expect("panics are caught under this lock")
    }

    /// Gives each class short of `run.heaps` one wave. It ends for a class early if that splits or outgrows its room.
    fn pass(&self, classes: &mut Vec<Class>, run: &mut Run, memory: u64) -> Result<()> {
        let heaps = run.heaps;
        let short = classes.extract_if(.., |class| !class.reaches(heaps));
        let mut waiting: Vec<_> = short.flat_map(in_chunks).map(|class| (Shape::of(&class, heaps), class)).collect();
        // A dispatch is as large as its largest class needs, so like goes with like.
        waiting.sort_by_key(|(shape, _)| (shape.sizes, shape.words));
        let mut outcome = Ok(());
        while let Some((largest, _)) = waiting.last().filter(|_| outcome.is_ok()) {
            if largest.bytes() > self.ceiling() {
                outcome = Err(Error::Failed(self.too_large(largest.bytes())));
                break;
            }
            let (room, mut bytes) = (memory.min(self.ceiling()).min(WAVE_BYTES), 0);
            let fitting = waiting.iter().rev().take_while(|(shape, _)| {
                bytes += shape.bytes();
                bytes <= room && 4 * shape.words.max(32) > largest.words
            });
            let count = fitting.take((WAVE_WORK / heaps.max(1)).min(run.session.most_classes)).count().max(1);
            let mut wave: Vec<Class> = waiting.drain(waiting.len() - count..).map(|(_, class)| class).collect();
            let mut splits = self.device.guarded(|| run.wave(&mut wave)).unwrap_or_else(|error| {
                outcome = Err(error);
                Vec::new()
            });
            splits.resize(count, None);
            for (class, split) in wave.into_iter().zip(splits) {
                classes.extend(if let Some(next) = split { class.split(next) } else { vec![class] });
            }
            if run.monitor.is_stopping() {
                break;
            }
        }
        classes.extend(waiting.into_iter().map(|(_, class)| class));
        *classes = regroup(std::mem::take(classes));
        outcome
    }

    fn too_large(&self, bytes: u64) -> String {
        let (bytes, limit) = (bytesize::ByteSize(bytes), bytesize::ByteSize(self.ceiling()));
        format!("one game needs {bytes}, and {} binds at most {limit}; use --backend cpu", self.adapter)
    }
}

impl Engine for Gpu {
    fn name(&self) -> String {
        format!("gpu: {}", self.adapter)
    }

    fn needs(&self, class: &Class, heaps: usize) -> u64 {
        in_chunks(class.clone()).iter().map(|chunk| Shape::of(chunk, heaps).bytes()).max().unwrap_or(0)
    }

    fn is_sampled(&self) -> bool {
        true
    }

    fn ceiling(&self) -> u64 {
        self.adapter.binding_limit()
    }

    fn advance(&self, classes: &mut Vec<Class>, heaps: usize, memory: u64, monitor: &Monitor) -> Result<()> {
        classes.iter().try_for_each(|class| choose::ensure_finite(&class.games))?;
        let (before, session) = (classes.clone(), &mut *self.session());
        while let Some(known) =
            classes.iter().filter(|class| !class.reaches(heaps)).map(|class| class.values.len()).min()
        {
            // In stages, so that a class's room is estimated from a fair part of its values, and so that the many
            // early splits cost short waves.
            let stage = (2..).map(|power| 4usize.pow(power)).find(|&stage| stage >= known).unwrap_or(heaps);
            let stage = if stage <= heaps / 3 * 2 { stage } else { heaps };
            let outcome = self.pass(classes, &mut Run { gpu: self, session, monitor, heaps: stage }, memory);
            if session.suspect {
                *classes = before;
                return outcome;
            }
            if outcome.is_err() || monitor.is_stopping() {
                return outcome;
            }
        }
        Ok(())
    }
}

fn in_chunks(class: Class) -> Vec<Class> {
    let members = CLASS_MOVES / (4 * (reach(&class.games) + 1));
    if class.games.len() <= members {
        return vec![class];
    }
    class.games.chunks(members).map(|games| Class { games: games.to_vec(), values: class.values.clone() }).collect()
}
