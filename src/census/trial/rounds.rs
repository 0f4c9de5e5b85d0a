//! The trial's rounds, each twice as deep as the last.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::sample::{self, Specimen};
use super::{first_stage, sequences};
use crate::census::stages::FIRST_STAGE;
use crate::census::{Job, Outcome};
use crate::engine::{Class, measured_memory};
use crate::{Error, Result};

/// A round is to take this share of the trial's time, unless that would leave too few specimens.
const ROUND: f64 = 1.0 / 12.0;
const FEWEST_SPECIMENS: usize = 10;

/// About how much dearer a sequence is at twice the depth.
const DOUBLING: f64 = 4.0;

/// What some work took, in seconds.
#[derive(Clone, Copy)]
pub struct Took {
    /// On all threads together.
    pub processor: f64,
    wall: f64,
}

impl Took {
    /// The time without the waits for a busy machine, which would swamp a run of milliseconds.
    pub fn alone(self) -> f64 {
        self.processor.min(self.wall)
    }
}

struct Stopwatch(ProcessTime, Instant);

impl Stopwatch {
    fn start() -> Stopwatch {
        Stopwatch(ProcessTime::now(), Instant::now())
    }

    fn read(&self) -> Took {
        Took { processor: self.0.elapsed().as_secs_f64(), wall: self.1.elapsed().as_secs_f64() }
    }
}

pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(Took, T)> {
    let watch = Stopwatch::start();
    work().map(|result| (watch.read(), result))
}

/// Specimens run one at a time, so that the process's clock is theirs.
pub struct Rehearsal {
    /// The settings for one specimen.
    job: Job,
    /// Those that were sampled get their deeper values.
    classes: Vec<Class>,
    sample: Vec<Specimen>,
    /// The specimens that ended in a proof.
    settled: Vec<Specimen>,
    pub depth: usize,
}

impl Rehearsal {
    /// Of `classes` whose first stage took `seconds` in all.
    pub fn new(job: Job, classes: Vec<Class>, seconds: f64) -> Rehearsal {
        let (sample, depth) = (Specimen::all(&classes, seconds), FIRST_STAGE.min(job.heaps));
        Rehearsal { job, classes, sample, settled: Vec::new(), depth }
    }

    /// Doubles the depth while there is time.
    pub fn deepen(&mut self, patience: Duration) -> Result<()> {
        let (watch, heaps, patience) = (Stopwatch::start(), self.job.heaps, patience.as_secs_f64());
        let halvings = (1..).map(|times| heaps >> times).take_while(|&depth| depth > FIRST_STAGE * 3 / 2);
        let depths = Vec::from_iter([heaps].into_iter().filter(|&heaps| heaps > FIRST_STAGE).chain(halvings));
        for (round, depth) in depths.into_iter().rev().enumerate() {
            let cost = |sample: &[Specimen]| DOUBLING * sample.iter().map(Specimen::last_run).sum::<f64>();
            let affordable = self.sample.len() as f64 * ROUND * patience / cost(&self.sample);
            let sample = sample::thinned(&self.sample, (affordable as usize).max(FEWEST_SPECIMENS));
            if sample.is_empty() || round > 0 && watch.read().alone() + cost(&sample) > patience {
                break;
            }
            // The first round is seen through. A later one may meet a hard proof, or outgrow the memory.
            let is_overdue = || round > 0 && watch.read().alone() > 2.0 * patience;
            let runs: Vec<_> = match sample.into_iter().map(|one| self.measure(one, depth, &is_overdue)).collect() {
                Err(Error::Cancelled | Error::Input(_)) if round > 0 => break,
                runs => runs?,
            };
            (self.sample, self.depth) = (Vec::new(), depth);
            for (specimen, deeper) in runs {
                match deeper {
                    Some(deeper) => {
                        self.classes[specimen.index].values = deeper.values;
                        self.sample.push(specimen);
                    }
                    None => self.settled.push(specimen),
                }
            }
        }
        Ok(())
    }

    /// The seconds that all the classes take to reach `heaps`, one after the other; and the most that one takes.
    pub fn seconds_to(&self, heaps: usize) -> (f64, f64) {
        let costs = self.sample.iter().map(|specimen| (specimen.weight, specimen.seconds_to(heaps)));
        let costs = costs.chain(self.settled.iter().map(|specimen| (specimen.weight, specimen.seconds_to(0))));
        costs.fold((0.0, 0.0), |(total, longest), (weight, cost)| (total + weight * cost, cost.max(longest)))
    }

    /// How many times as long a class takes when `workers` run at once, as they share caches and halves of cores.
    pub fn crowding(&self, workers: usize) -> f64 {
        let Some(specimen) = self.sample.get(self.sample.len() / 2).filter(|_| workers > 1) else { return 1.0 };
        let memory = self.job.resources.memory.map(|bytes| bytes / workers as u64);
        let mut job = self.job_of(specimen, self.depth);
        job.resources.memory = memory;
        let each_of = |count: usize| {
            let together = || {
                std::thread::scope(|scope| {
                    let runs = Vec::from_iter((0..count).map(|_| scope.spawn(|| run(&job, &|| false).map(drop))));
                    runs.into_iter().try_for_each(|run| run.join().expect("a job does not panic"))
                })
            };
            Some(timed(together).ok()?.0.processor / count as f64)
        };
        // If they do not fit the memory together, the job will not run them so either.
        each_of(1).zip(each_of(workers)).map_or(1.0, |(alone, crowded)| (crowded / alone.max(1e-9)).clamp(1.0, 3.0))
    }

    /// The bytes that the largest tables of the sample should come to at the job's last heap, if it has any.
    pub fn largest_tables(&self) -> Option<u64> {
        let tabled = self.sample.iter().filter(|specimen| specimen.has_tables() && !specimen.is_new());
        let mut classes = Vec::from_iter(tabled.map(|specimen| &self.classes[specimen.index]));
        classes.sort_by_cached_key(|class| class.values.peak().0);
        classes.iter().rev().take(FEWEST_SPECIMENS).map(|class| measured_memory(class, self.job.heaps)).max()
    }

    /// The classes that are taken to stay open, and those that were proved.
    pub fn into_live_and_settled(self) -> (Vec<Class>, Vec<Class>) {
        let mut classes = Vec::from_iter(self.classes.into_iter().map(Some));
        let settled = self.settled.iter().filter_map(|specimen| classes[specimen.index].take()).collect();
        (classes.into_iter().flatten().collect(), settled)
    }

    /// Times `specimen` to `depth`, and gives one of the classes that it leaves open.
    fn measure(
        &self,
        mut specimen: Specimen,
        depth: usize,
        is_overdue: &dyn Fn() -> bool,
    ) -> Result<(Specimen, Option<Class>)> {
        let job = self.job_of(&specimen, depth);
        if specimen.is_new() {
            specimen.overhead = timed(|| run(&first_stage(job.clone()), is_overdue))?.0.alone();
        }
        let (took, outcome) = timed(|| run(&job, is_overdue))?;
        specimen.record(depth, took.alone());
        Ok((specimen, sequences(&outcome).0.pop()))
    }

    fn job_of(&self, specimen: &Specimen, heaps: usize) -> Job {
        Job { games: self.classes[specimen.index].games.clone(), heaps, ..self.job.clone() }
    }
}

fn run(job: &Job, is_overdue: &dyn Fn() -> bool) -> Result<Outcome> {
    job.run(|_| if is_overdue() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
}
