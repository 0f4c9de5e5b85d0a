//! A dry run: what a job would take, judged from a short trial.
//!
//! The trial times the driver itself, so it needs to know nothing of how fast the engines are. All the games go through
//! the first stage. Then ever fewer of the open sequences go ever deeper, each standing for others of like cost.

mod peak;
mod rounds;
mod sample;

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use super::stages::FIRST_STAGE;
use super::{Aim, Entry, Job, Outcome, Resources, Shortage};
use crate::engine::{Backend, Class, machine};
use crate::store::checkpoint;
use crate::{Error, Game, Result};
use peak::Peak;
use rounds::{Rehearsal, timed};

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
    let busy = threads.min(std::thread::available_parallelism().map_or(threads, usize::from));
    let held = || machine::resident().unwrap_or(0);
    let (bare, allowance) = (held(), job.resources.allowance());
    let resources = Resources { backend, threads, memory: Some(allowance.bytes()), ..Resources::default() };
    let plain = Job { resources, ..job.clone() };

    let mut resident = 0;
    let (opening, outcome) = timed(|| {
        first_stage(plain.clone()).run(|_| {
            resident = resident.max(held());
            ControlFlow::Continue(())
        })
    })?;
    let (games, resident) = (outcome.rows().len(), resident.max(held()));
    let (open, proved) = sequences(&outcome);
    let left = share_left(job, &outcome, &open)?;
    drop(outcome);

    let workers = busy.min(open.len()).max(1);
    let mut each = Job { games: Vec::new(), shard: None, ..plain };
    each.resources.threads = busy / workers;
    let (crew, mut trial) = (each.resources.hardware().crew(&[])?, Rehearsal::new(each, open, opening.processor));
    trial.deepen(patience)?;
    let (total, longest) = trial.seconds_to(job.heaps);
    let (crowding, tables, depth) = (trial.crowding(workers), trial.largest_tables(), trial.depth);
    let (live, mut retired) = trial.into_live_and_settled();
    retired.extend(proved);
    let depth = if live.is_empty() { job.heaps } else { depth };
    let peak = Peak::new(job, &crew, live, &retired, threads, tables);
    let side_by_side = total * crowding / peak.at_once.min(workers) as f64;
    Ok(Estimate {
        seconds: opening.alone() + left * longest.max(side_by_side),
        bytes: resident.max(bare + peak.bytes),
        shortage: peak.shortage,
        games,
        threads,
        depth,
    })
}

fn first_stage(job: Job) -> Job {
    let aim = if job.heaps > FIRST_STAGE { Aim::Census { automatic: false } } else { job.aim };
    Job { heaps: FIRST_STAGE.min(job.heaps), aim, ..job }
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

/// The share of the work on the `open` classes that the job's checkpoint leaves to do.
fn share_left(job: &Job, first_stage: &Outcome, open: &[Class]) -> Result<f64> {
    let Some(path) = job.resources.checkpoint.as_deref().filter(|path| path.exists()) else { return Ok(1.0) };
    let games = Vec::from_iter(first_stage.rows().iter().map(|row| row.game.clone()));
    let mut saved = checkpoint::read_games(path, &games)?;
    let found = HashSet::<&Game>::from_iter(saved.iter().flat_map(|class| &class.games));
    if let Some(game) = games.iter().find(|game| !found.contains(game)) {
        return Err(Error::Input(format!("the run could not resume from {}, which lacks {game}", path.display())));
    }
    let firsts = HashSet::<&Game>::from_iter(open.iter().map(|class| &class.games[0]));
    saved.retain(|class| class.games.iter().any(|game| firsts.contains(game)));
    // One that ended early in a proof is no part of the work, and only its length tells it from the others.
    let longest = saved.iter().map(|class| class.values.len()).max().unwrap_or(0).min(job.heaps);
    let left = |class: &Class| {
        let done = (class.values.len() as f64 / (job.heaps + 1) as f64).powi(2);
        // Building the tables again takes up to a third of what they first did.
        if done >= 1.0 { 0.0 } else { 1.0 - done * if class.method().keeps_tables() { 2.0 / 3.0 } else { 1.0 } }
    };
    let shares = Vec::from_iter(saved.iter().filter(|class| class.reaches(longest / 8)).map(left));
    Ok(if shares.is_empty() { 1.0 } else { shares.iter().sum::<f64>() / shares.len() as f64 })
}
