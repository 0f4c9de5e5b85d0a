//! The compute-shader back end. `docs/gpu.md` has the method, and `shaders/` the kernels.

mod adapter;
mod device;
pub(super) mod enlist;
mod layout;
mod pieces;
mod run;
mod shared;
mod wave;

use std::sync::Mutex;

pub use adapter::Adapter;
pub use pieces::Pieces;

use super::moves::reach;
use super::{Class, Goal, Monitor, Refusal, Worker, regroup};
use crate::{Error, Result};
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
    classes: Vec<Class>,
    stage: usize,
    memory: u64,
}

/// What one wave leaves for the next.
struct Session {
    pieces: Pieces,
    /// Of one wave.
    most_classes: usize,
    reports: usize,
}

impl Gpu {
    /// Opens the adapter and compiles the kernels.
    pub fn open(adapter: &Adapter, memory: Option<u64>) -> Result<Gpu> {
        Ok(Gpu { memory: memory.unwrap_or(u64::MAX), ..Gpu::with_pieces(adapter, Pieces::of(adapter))? })
    }

    /// The same, with the work cut up as given.
    pub fn with_pieces(adapter: &Adapter, pieces: Pieces) -> Result<Gpu> {
        let device = Device::open(adapter, pieces.row_threads)?;
        let session = Mutex::new(Session { pieces, most_classes: pieces::MAX_GROUPS, reports: 0 });
        Ok(Gpu {
            adapter: adapter.clone(),
            device,
            session,
            fault: None,
            classes: Vec::new(),
            stage: 0,
            memory: u64::MAX,
        })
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

    fn ceiling(&self) -> u64 {
        self.adapter.binding_limit()
    }

    fn too_large(&self, bytes: u64) -> String {
        let (bytes, limit) = (bytesize::ByteSize(bytes), bytesize::ByteSize(self.ceiling()));
        format!("one game needs {bytes}, and {} binds at most {limit}; use --backend cpu", self.adapter)
    }
}

impl Worker for Gpu {
    fn name(&self) -> String {
        format!("gpu: {}", self.adapter)
    }

    fn needs(&self, _: &Class, heaps: usize) -> u64 {
        4 * heaps as u64
    }

    fn keeps(&self, _: &Class) -> bool {
        false
    }

    fn open(&mut self, class: Class, goal: Goal, _: u64) -> Result<(), (Class, Refusal)> {
        let bytes = in_chunks(class.clone()).iter().map(|chunk| Shape::of(chunk, goal.stage).bytes()).max();
        if let Some(bytes) = bytes.filter(|&bytes| bytes > self.ceiling()) {
            return Err((class, Refusal::Unfit(self.too_large(bytes))));
        }
        self.stage = goal.stage;
        self.classes.push(class);
        Ok(())
    }

    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        let mut classes = self.classes.clone();
        let known = classes.iter().map(|class| class.values.len()).min().unwrap_or(0);
        let heaps = self.stage.min(16.max(4 * known));
        self.pass(&mut classes, &mut Run { gpu: self, session: &mut self.session(), monitor, heaps }, self.memory)?;
        self.classes.clear();
        Ok(classes)
    }

    fn in_hand(&self) -> &[Class] {
        &self.classes
    }

    fn close(&mut self, count: usize) -> Vec<Class> {
        self.classes.split_off(self.classes.len() - count)
    }

    fn retire(&mut self, _: &dyn Fn(&crate::Game) -> bool) {}
}

fn in_chunks(class: Class) -> Vec<Class> {
    let members = CLASS_MOVES / (4 * (reach(&class.games) + 1));
    if class.games.len() <= members {
        return vec![class];
    }
    class.games.chunks(members).map(|games| Class { games: games.to_vec(), values: class.values.clone() }).collect()
}
