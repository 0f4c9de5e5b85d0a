//! The two back ends that run on the processor: one task a class, on the current thread pool.

pub mod direct;
pub mod repeating;
pub mod three_heap;
pub mod two_heap;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use super::class::regroup;
use super::monitor::Lease;
use super::{Class, Engine, Monitor, Values, Watch, extend};
use crate::game::Rules;
use crate::{Error, Result};

/// Up to this heap, sharing one computation among a class of two-heap games beats the better method for each.
const SHARED_TWO_HEAP: usize = 4096;

/// The textbook enumeration for each game on its own.
pub struct Direct;

impl Engine for Direct {
    fn name(&self) -> String {
        "direct".into()
    }

    fn needs(&self, _: &Class, heaps: usize) -> u64 {
        4 * heaps as u64
    }

    fn advance(&self, classes: &mut Vec<Class>, heaps: usize, _: u64, monitor: &Monitor) -> Result<()> {
        run_tasks(classes, heaps, monitor, &|mut class, watch| {
            if class.games.len() > 1 {
                return Ok(class.apart());
            }
            let (game, mut g) = (&class.games[0], class.values.to_vec());
            while g.len() <= heaps {
                monitor.count(direct::options(game, g.len()));
                g.push(direct::next(game, &g));
                if !watch(g.len() - 1) {
                    break;
                }
            }
            class.values = Values::from_iter(g);
            Ok(vec![class])
        })
    }
}

/// The fastest method for each class.
pub struct Cpu;

impl Engine for Cpu {
    fn name(&self) -> String {
        "cpu".into()
    }

    fn needs(&self, class: &Class, heaps: usize) -> u64 {
        if class.most_parts() == 3 { three_heap::memory(&class.values, heaps) } else { 3 * heaps as u64 }
    }

    fn advance(&self, classes: &mut Vec<Class>, heaps: usize, memory: u64, monitor: &Monitor) -> Result<()> {
        let step = |mut class: Class, watch: Watch| {
            let finite = class.games.iter().all(|game| Rules::of(game).is_finite());
            if finite && (class.most_parts() == 3 || heaps <= SHARED_TWO_HEAP) {
                let (classes, steps) = three_heap::advance(class, heaps, watch);
                monitor.count(steps);
                return Ok(classes);
            }
            if class.games.len() == 1 {
                extend(&class.games[0], &mut class.values, heaps, watch)?;
                return Ok(vec![class]);
            }
            Ok(if finite { class.apart() } else { class.apart_unless_finite() })
        };
        let mut needs: Vec<u64> = classes.iter().map(|class| self.needs(class, heaps)).collect();
        needs.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = 0u64;
        let fitting = needs.iter().take_while(|&&need| {
            total = total.saturating_add(need);
            total <= memory
        });
        match fitting.count() {
            count if count >= rayon::current_num_threads().min(needs.len()) => {
                run_tasks(classes, heaps, monitor, &step)
            }
            count => thread_pool(count.max(1))?.install(|| run_tasks(classes, heaps, monitor, &step)),
        }
    }
}

/// A pool of `threads` threads; 0 means one for each core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::Failed(format!("cannot start the threads: {error}")))
}

/// Advances a class some way, or parts it.
type Step<'a> = &'a (dyn Fn(Class, Watch) -> Result<Vec<Class>> + Sync);

struct Tasks<'a> {
    heaps: usize,
    monitor: &'a Monitor,
    step: Step<'a>,
    progressed: AtomicBool,
    done: Mutex<Vec<Class>>,
    failure: OnceLock<Error>,
}

fn run_tasks(classes: &mut Vec<Class>, heaps: usize, monitor: &Monitor, step: Step) -> Result<()> {
    let tasks =
        Tasks { heaps, monitor, step, progressed: false.into(), done: Mutex::default(), failure: OnceLock::new() };
    rayon::scope(|scope| tasks.spawn(scope, std::mem::take(classes)));
    *classes = regroup(tasks.done.into_inner().expect("a panic has already ended the scope"));
    tasks.failure.into_inner().map_or(Ok(()), Err)
}

impl Tasks<'_> {
    fn spawn<'scope>(&'scope self, scope: &rayon::Scope<'scope>, classes: Vec<Class>) {
        for class in classes {
            scope.spawn(move |scope| {
                let paused = self.monitor.is_pausing() && self.progressed.load(Relaxed);
                if class.reaches(self.heaps) || paused || self.monitor.is_cancelled() || self.failure.get().is_some() {
                    return self.keep(class);
                }
                let before = class.clone();
                match self.watched(class) {
                    Ok(classes) => self.spawn(scope, classes),
                    Err(error) => {
                        let _ = self.failure.set(error);
                        self.keep(before);
                    }
                }
            });
        }
    }

    fn keep(&self, class: Class) {
        self.done.lock().expect("pushing does not panic").push(class);
    }

    fn watched(&self, class: Class) -> Result<Vec<Class>> {
        let (lease, known) = (Lease::new(self.monitor), AtomicUsize::new(class.values.len()));
        (self.step)(class, &|heap| {
            let before = known.fetch_max(heap + 1, Relaxed);
            if before <= heap {
                self.monitor.advanced(before, heap + 1);
                self.progressed.store(true, Relaxed);
            }
            lease.goes_on(before <= heap)
        })
    }
}
