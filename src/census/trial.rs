//! A dry run: what a job would take, judged from a short trial.
//!
//! The trial times the driver itself, so it needs to know nothing of how fast the methods are. All the games go through
//! the first stage. Then an even sample of each method's open sequences goes twice as deep, again and again, while
//! there is time. If 32 of 640 sequences take 1 s to heap 4,000 and 5 s to heap 8,000, then all of them should take
//! 20 × 5 × 5 s to heap 16,000.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::memory::MemoryPlan;
use super::stages::{self, FIRST_STAGE};
use super::{Aim, Entry, Job, Outcome, Resources, Shortage};
use crate::engine::{Backend, Class, Crew, Method, machine, measured_memory};
use crate::store::checkpoint;
use crate::{Error, Game, Result};

/// How many sequences of each method are timed, unless the threads need more. Fewer would miss the dear ones.
const SAMPLE: usize = 32;

/// About how much dearer a sample is at twice the depth.
const DOUBLING: f64 = 4.0;

/// The cost of a two-heap game grows steeply up to about this heap, where the search for witnesses starts to pay. A
/// trial that ends sooner takes a typical power for what follows.
const STEADY_FROM: usize = 40_000;
const TYPICAL_POWER: f64 = 1.25;

/// Building a class's tables again, after a checkpoint, takes up to this share of the time that its values took.
const REBUILDING: f64 = 1.0 / 3.0;

/// What a job would take on this machine's cores.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    /// The time, less what a checkpoint already holds.
    pub seconds: f64,
    /// The peak of the process's memory.
    pub bytes: u64,
    /// Why the job would be refused, if it would.
    pub shortage: Option<Shortage>,
    /// How many games it has.
    pub games: usize,
    /// How many threads it would use.
    pub threads: usize,
    /// The last heap of the trial; or of the job, if the trial proved all its sequences.
    pub depth: usize,
}

/// Estimates `job` from a trial of about `patience` past the first stage. It writes no file.
///
/// It goes by the processor time of the whole process, so nothing else in that may be at work.
pub fn estimate(job: &Job, patience: Duration) -> Result<Estimate> {
    let backend = match job.resources.backend {
        Backend::Gpu => return Err(Error::Input("a dry run times the cores; `saltus bench` measures a GPU".into())),
        Backend::Direct => Backend::Direct,
        _ => Backend::Cpu,
    };
    let threads = if job.resources.threads > 0 { job.resources.threads } else { rayon::current_num_threads() };
    let cores = threads.min(std::thread::available_parallelism().map_or(threads, usize::from));
    let bare = machine::resident().unwrap_or(0);
    let resources = Resources { backend, threads, memory: job.resources.memory, ..Resources::default() };
    let plain = Job { resources, ..job.clone() };

    let first = Run::of(&plain, FIRST_STAGE.min(job.heaps), cores, Duration::MAX)?;
    let left = share_left(job, &first)?;
    let mut by_method = BTreeMap::<Method, Vec<&Class>>::new();
    first.open.iter().for_each(|class| by_method.entry(class.method()).or_default().push(class));
    let plain = Job { games: Vec::new(), shard: None, ..plain };
    let sample = |(method, classes)| Sample::new(&plain, method, classes, SAMPLE.max(2 * cores));
    let mut samples = Vec::from_iter(by_method.into_iter().map(sample));
    let depth = deepen(&mut samples, job.heaps, cores, patience)?;

    let peak = Peak::new(job, &plain.resources.hardware().crew(&[])?, &first, &samples, threads);
    let seconds: f64 = samples.iter().map(|sample| sample.seconds_to(job.heaps)).sum();
    Ok(Estimate {
        seconds: first.seconds + left * seconds * peak.slowdown,
        bytes: first.resident.max(bare + peak.bytes),
        shortage: peak.shortage,
        games: first.open.iter().chain(&first.proved).map(|class| class.games.len()).sum(),
        threads,
        depth: if samples.iter().all(Sample::is_proved) { job.heaps } else { depth },
    })
}

/// One timed run of the driver.
struct Run {
    depth: usize,
    seconds: f64,
    /// The most memory that the process was seen to hold.
    resident: u64,
    open: Vec<Class>,
    proved: Vec<Class>,
}

impl Run {
    /// Takes the games of `job` to heap `depth` on so many `cores`. It is cancelled if it takes longer than `limit`.
    fn of(job: &Job, depth: usize, cores: usize, limit: Duration) -> Result<Run> {
        // The job itself looks for no automaton so early.
        let aim = if depth <= FIRST_STAGE && depth < job.heaps { Aim::Census { automatic: false } } else { job.aim };
        let job = Job { heaps: depth, aim, ..job.clone() };
        let processor = ProcessTime::now();
        let wall = Instant::now();
        let mut resident = 0;
        let outcome = job.run(|_| {
            resident = resident.max(machine::resident().unwrap_or(0));
            if wall.elapsed().min(processor.elapsed()) > limit {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        let resident = resident.max(machine::resident().unwrap_or(0));
        let [processor, wall] = [processor.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64());
        let (open, proved) = sequences(&outcome);
        // Where every core had work, the processor's time leaves out the waits for a busy machine.
        let seconds =
            if depth > FIRST_STAGE && open.len() >= 2 * cores { processor / cores as f64 } else { processor.min(wall) };
        Ok(Run { depth, seconds, resident, open, proved })
    }
}

/// The classes that are still open, and those that are proved.
fn sequences(outcome: &Outcome) -> (Vec<Class>, Vec<Class>) {
    let mut classes = BTreeMap::<&Game, (Class, bool)>::new();
    for Entry { row, finding, sequence } in outcome.entries() {
        let start = || (Class { games: Vec::new(), values: sequence.computed().clone() }, false);
        let (class, is_open) = classes.entry(row.same_as.as_ref().unwrap_or(&row.game)).or_insert_with(start);
        class.games.push(row.game.clone());
        *is_open |= finding.theorem().is_none();
    }
    let (open, proved): (Vec<_>, Vec<_>) = classes.into_values().partition(|(_, is_open)| *is_open);
    let classes = |pairs: Vec<(Class, bool)>| pairs.into_iter().map(|(class, _)| class).collect();
    (classes(open), classes(proved))
}

/// Sequences that are timed in the place of all those of one method.
struct Sample {
    job: Job,
    method: Method,
    /// How many sequences each stands for.
    weight: f64,
    runs: Vec<Run>,
}

impl Sample {
    /// At most `size` of the `classes`, at even steps from the cheapest to the dearest.
    fn new(job: &Job, method: Method, mut classes: Vec<&Class>, size: usize) -> Sample {
        classes.sort_by_cached_key(|class| class.values.peak());
        let size = size.min(classes.len());
        let chosen = (0..size).map(|index| classes[(2 * index + 1) * classes.len() / (2 * size)]);
        let mut games = Vec::from_iter(chosen.flat_map(|class| class.games.iter().cloned()));
        games.sort();
        Sample {
            job: Job { games, ..job.clone() },
            method,
            weight: classes.len() as f64 / size as f64,
            runs: Vec::new(),
        }
    }

    fn is_proved(&self) -> bool {
        self.runs.last().is_some_and(|run| run.open.is_empty())
    }

    /// The seconds that all the method's sequences take to reach `heaps`, if their cost goes on growing as it did.
    fn seconds_to(&self, heaps: usize) -> f64 {
        let Some(last) = self.runs.last() else { return 0.0 };
        let earlier = &self.runs[self.runs.len().saturating_sub(2)];
        let measured = (last.seconds / earlier.seconds).ln() / (last.depth as f64 / earlier.depth as f64).ln();
        let (least, most) = self.method.powers().into_inner();
        let is_steep = self.method.has_few_options() && last.depth < STEADY_FROM;
        // With a single run nothing is measured, and `min` passes over the NaN.
        let power = measured.min(if is_steep { TYPICAL_POWER } else { most }).clamp(least, most);
        let growth = if self.is_proved() { 1.0 } else { (heaps as f64 / last.depth as f64).powf(power) };
        self.weight * last.seconds * growth
    }
}

/// Runs the samples ever deeper while there is time, and gives the depth that all have reached.
fn deepen(samples: &mut [Sample], heaps: usize, cores: usize, patience: Duration) -> Result<usize> {
    /// These rounds are seen through whatever the patience, since it takes two to measure a growth.
    const SURE_ROUNDS: usize = 2;
    let halves = std::iter::successors(Some(heaps), |depth| Some(depth / 2).filter(|&half| half > FIRST_STAGE * 3 / 2));
    let depths = Vec::from_iter(halves.filter(|&depth| depth > FIRST_STAGE));
    let mut reached = FIRST_STAGE.min(heaps);
    let mut spent = 0.0;
    for (round, &depth) in depths.iter().rev().enumerate() {
        // A later round may meet a hard proof, or outgrow the memory.
        let limit = if round < SURE_ROUNDS { Duration::MAX } else { patience };
        let mut took = 0.0;
        for sample in samples.iter_mut().filter(|sample| !sample.is_proved()) {
            match Run::of(&sample.job, depth, cores, limit) {
                Err(Error::Cancelled | Error::Input(_)) if round > 0 => return Ok(reached),
                run => sample.runs.push(run.inspect(|run| took += run.seconds)?),
            }
        }
        reached = depth;
        spent += took;
        if round + 1 >= SURE_ROUNDS && spent + DOUBLING * took > patience.as_secs_f64() {
            break;
        }
    }
    Ok(reached)
}

/// The start of the last stage, when the dearest classes are at work and the others still have their tables.
struct Peak {
    bytes: u64,
    /// How many times as long the job takes because too few classes fit side by side.
    slowdown: f64,
    shortage: Option<Shortage>,
}

impl Peak {
    fn new(job: &Job, crew: &Crew, first: &Run, samples: &[Sample], threads: usize) -> Peak {
        // The sampled classes are judged by their deeper values, as the job's own second look would.
        let deepest = || samples.iter().filter_map(|sample| sample.runs.last());
        let sampled = HashSet::<&Game>::from_iter(samples.iter().flat_map(|sample| &sample.job.games));
        let others = first.open.iter().filter(|class| !sampled.contains(&class.games[0]));
        let live = Vec::from_iter(others.chain(deepest().flat_map(|run| &run.open)).cloned());
        let plan = MemoryPlan::new(crew, &live, first.proved.iter(), job.heaps);
        let room = plan.room(job.resources.allowance(), live.len() > 1);

        // The plan allows for the fullest tables. The neediest classes of the sample show how full they really are.
        let tabled = deepest().flat_map(|run| &run.open).filter(|class| class.method() == Method::ThreeHeap);
        let neediest = tabled.max_by_key(|class| crew.needs(class, job.heaps));
        let fullness = neediest
            .map_or(1.0, |class| measured_memory(class, job.heaps) as f64 / crew.needs(class, job.heaps) as f64);

        let mut needs = Vec::from_iter(live.iter().map(|class| crew.needs(class, job.heaps) as f64));
        needs.sort_by(|a, b| b.total_cmp(a));
        let limit = room.map_or(f64::INFINITY, |room| room as f64);
        let working = needs.iter().take(threads).sum::<f64>().min(limit);
        let stages = std::iter::successors(Some(FIRST_STAGE), |&stage| Some(stages::next(job, stage, &live, &[])));
        let before = stages.take_while(|&stage| stage < job.heaps).last().unwrap_or(0);
        let waiting = live.iter().skip(threads).filter(|class| class.method().keeps_tables());
        let kept =
            waiting.map(|class| crew.needs(class, before) as f64).sum::<f64>().min(limit / 2.0).min(limit - working);
        let typical = needs.get(needs.len() / 4).map_or(0.0, |bytes| bytes * threads.min(needs.len()) as f64);
        Peak {
            bytes: plan.stored.saturating_add(((working + kept) * fullness) as u64),
            slowdown: (typical / limit).max(1.0),
            shortage: room.err(),
        }
    }
}

/// The share of the work on the open classes of the `first` stage that the job's checkpoint leaves to do.
fn share_left(job: &Job, first: &Run) -> Result<f64> {
    let Some(path) = job.resources.checkpoint.as_deref().filter(|path| path.exists()) else { return Ok(1.0) };
    let mut games = Vec::from_iter(first.open.iter().chain(&first.proved).flat_map(|class| class.games.clone()));
    games.sort();
    let saved = checkpoint::read_games(path, &games)?;
    let found = HashSet::<&Game>::from_iter(saved.iter().flat_map(|class| &class.games));
    if let Some(game) = games.iter().find(|game| !found.contains(game)) {
        return Err(Error::Input(format!("the run could not resume from {}, which lacks {game}", path.display())));
    }
    // A class that ended early in a proof is no part of the work, and only its length tells it from the others.
    let longest = saved.iter().map(|class| class.values.len()).max().unwrap_or(0).min(job.heaps);
    let left = |class: &Class| {
        let method = class.method();
        let share = method.work(class.values.len(), job.heaps) / method.work(0, job.heaps);
        if share > 0.0 && method.keeps_tables() { share + REBUILDING * (1.0 - share) } else { share }
    };
    let shares = Vec::from_iter(saved.iter().filter(|class| class.reaches(FIRST_STAGE.max(longest / 8) + 1)).map(left));
    Ok(if shares.is_empty() { 1.0 } else { shares.iter().sum::<f64>() / shares.len() as f64 })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Goal, Monitor};

    /// The classes of `games` at heap `heaps`, and the steps that the engine counted on the way.
    fn counted(games: &[Game], heaps: usize) -> (Vec<Class>, f64) {
        let monitor = Monitor::default();
        let mut classes = vec![Class::new(games.to_vec())];
        Crew::cpu().advance(&mut classes, Goal::only(heaps), u64::MAX, &monitor).unwrap();
        (classes, monitor.counts().steps as f64)
    }

    /// Steps stand in for seconds, so that the test is the same on every machine.
    #[test]
    fn a_sample_at_a_quarter_of_the_depth_foretells_the_work() {
        let (first, _) = counted(&Game::hexadecimal(2).unwrap(), FIRST_STAGE);
        let is_open = |class: &&Class| crate::pattern::detect(&class.values, FIRST_STAGE / 4).is_none();
        let open = Vec::from_iter(first.iter().filter(|class| class.method() == Method::ThreeHeap).filter(is_open));
        let all = Vec::from_iter(open.iter().flat_map(|class| class.games.clone()));
        let mut sample = Sample::new(&Job::new([]), Method::ThreeHeap, open, SAMPLE);
        assert!(sample.weight > 2.0, "{}", sample.weight);
        for depth in [1000, 2000] {
            let (open, seconds) = counted(&sample.job.games, depth);
            sample.runs.push(Run { depth, seconds, resident: 0, open, proved: Vec::new() });
        }
        let ratio = sample.seconds_to(8000) / counted(&all, 8000).1;
        assert!((0.67..1.5).contains(&ratio), "{ratio}");
    }
}
