//! The two kinds of worker that run on a core.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};

use super::table_cache::TableCache;
use super::three_heap::{self, Tables};
use super::{direct, extend, wide};
use crate::engine::monitor::PauseRule;
use crate::engine::{Class, Counts, FIRST_STAGE, Goal, Method, Monitor, Refusal, Values, Worker};
use crate::{Game, Result};

/// Up to this heap, sharing one computation among a class of two-heap games beats the better method for each.
const SHARED_TWO_HEAP: usize = 4096;

/// Reports the progress of `class` towards `stage` to `monitor`, and says whether to go on.
fn watch<'a>(monitor: &'a Monitor, class: &Class, stage: usize) -> impl Fn(usize) -> bool + Sync + use<'a> {
    let rule = PauseRule::new(monitor);
    let known = AtomicUsize::new(class.values.len());
    let count = if stage <= FIRST_STAGE { class.games.len() } else { 1 };
    move |heap| {
        let before = known.fetch_max(heap + 1, Relaxed);
        if before <= heap {
            monitor.advanced_by(count, before, heap + 1);
        }
        rule.goes_on(before <= heap)
    }
}

/// How the cores of a run compute.
#[derive(Clone, Copy)]
pub enum CoreKind {
    Fastest,
    Direct,
}

impl CoreKind {
    /// So many workers, which share their tables.
    pub fn workers(self, count: usize) -> Vec<Box<dyn Worker>> {
        let cache = Arc::<Mutex<TableCache>>::default();
        let worker = |_| -> Box<dyn Worker> {
            match self {
                CoreKind::Fastest => Box::new(Core::new(cache.clone())),
                CoreKind::Direct => Box::new(DirectCore::default()),
            }
        };
        (0..count).map(worker).collect()
    }
}

/// The fastest method for each class.
struct Core {
    cache: Arc<Mutex<TableCache>>,
    class: Option<Class>,
    tables: Option<Tables>,
    goal: Goal,
    reserved: u64,
    memory: u64,
}

impl Core {
    fn new(cache: Arc<Mutex<TableCache>>) -> Core {
        Core { cache, class: None, tables: None, goal: Goal::only(0), reserved: 0, memory: 0 }
    }

    fn cache(&self) -> MutexGuard<'_, TableCache> {
        self.cache.lock().expect("nothing panics under this lock")
    }

    /// Ends the work on the class in hand, which has become `classes`.
    fn put_down(&mut self, classes: Vec<Class>) -> Vec<Class> {
        let tables = self.tables.take();
        let reserved = std::mem::take(&mut self.reserved);
        let mut cache = self.cache();
        let kept = match &classes[..] {
            [class] if !class.reaches(self.goal.stage) || cache.can_spare(reserved, self.memory, self.goal.stage) => {
                tables.filter(|tables| tables.reaches(class.values.len())).map(|kept| (class.games[0].clone(), kept))
            }
            _ => None,
        };
        cache.release(reserved, kept);
        classes
    }
}

impl Worker for Core {
    fn name(&self) -> String {
        "cpu".into()
    }

    fn needs(&self, class: &Class, heaps: usize) -> u64 {
        class.method().working_bytes(class, heaps)
    }

    fn keeps(&self, class: &Class) -> bool {
        self.cache().has(class)
    }

    fn open(&mut self, class: Class, goal: Goal, memory: u64) -> Result<(), (Class, Refusal)> {
        let bytes = self.needs(&class, goal.stage);
        let reserved = if self.class.is_none() { self.cache().reserve(&class, bytes, memory) } else { None };
        let Some(tables) = reserved else { return Err((class, Refusal::Busy)) };
        // Tables that will not be kept can leave out what only later stages need.
        let kept = class.method().keeps_tables() && self.cache().can_spare(bytes, memory, goal.stage);
        self.goal = if kept { goal } else { Goal::only(goal.stage) };
        self.class = Some(class);
        self.reserved = bytes;
        self.memory = memory;
        self.tables = tables.filter(|tables| tables.reaches(goal.stage));
        Ok(())
    }

    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        // The class stays in hand until nothing can fail.
        let Some(class) = &mut self.class else { return Ok(Vec::new()) };
        let watch = watch(monitor, class, self.goal.stage);
        let masked = class.has_move_masks();
        let classes = if masked && wide::suits(class) {
            self.class.take().map(|class| wide::advance(class, self.goal.stage, monitor))
        } else if masked && (class.method() == Method::ThreeHeap || self.goal.stage <= SHARED_TWO_HEAP) {
            let (next, counts) = three_heap::advance(class, &mut self.tables, self.goal, &watch)?;
            monitor.count(counts);
            self.class.take().map(|class| match next {
                Some(next) => class.split(next),
                None => vec![class],
            })
        } else if class.games.len() == 1 || masked && class.never_parts() {
            extend(&class.games[0], &mut class.values, self.goal.stage, &watch)?;
            self.class.take().map(|class| vec![class])
        } else {
            self.class.take().map(if masked { Class::apart_by_moves } else { Class::apart_unless_masked })
        };
        Ok(self.put_down(classes.unwrap_or_default()))
    }

    fn in_hand(&self) -> &[Class] {
        self.class.as_slice()
    }

    fn close(&mut self, count: usize) -> Vec<Class> {
        self.class.take_if(|_| count > 0).map_or(Vec::new(), |class| self.put_down(vec![class]))
    }

    fn retire(&mut self, live: &dyn Fn(&Game) -> bool) {
        self.cache().retain(live);
    }
}

/// The textbook enumeration, for each game on its own.
#[derive(Default)]
struct DirectCore {
    class: Option<Class>,
    stage: usize,
}

impl Worker for DirectCore {
    fn name(&self) -> String {
        "direct".into()
    }

    fn needs(&self, _: &Class, heaps: usize) -> u64 {
        4 * heaps as u64
    }

    fn keeps(&self, _: &Class) -> bool {
        false
    }

    fn open(&mut self, class: Class, goal: Goal, _: u64) -> Result<(), (Class, Refusal)> {
        if self.class.is_some() {
            return Err((class, Refusal::Busy));
        }
        self.class = Some(class);
        self.stage = goal.stage;
        Ok(())
    }

    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        let Some(mut class) = self.class.take() else { return Ok(Vec::new()) };
        if class.games.len() > 1 {
            return Ok(class.apart());
        }
        let game = &class.games[0];
        let watch = watch(monitor, &class, self.stage);
        let mut g = class.values.to_vec();
        while g.len() <= self.stage {
            monitor.count(Counts { steps: direct::options(game, g.len()), table_bytes: 0 });
            g.push(direct::next(game, &g));
            if !watch(g.len() - 1) {
                break;
            }
        }
        class.values = Values::from_iter(g);
        Ok(vec![class])
    }

    fn in_hand(&self) -> &[Class] {
        self.class.as_slice()
    }

    fn close(&mut self, count: usize) -> Vec<Class> {
        Vec::from_iter(self.class.take_if(|_| count > 0))
    }

    fn retire(&mut self, _: &dyn Fn(&Game) -> bool) {}
}
