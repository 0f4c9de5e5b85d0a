//! The most memory that a job would hold at one time.

use crate::census::memory::MemoryPlan;
use crate::census::stages::{self, FIRST_STAGE};
use crate::census::{Allowance, Job, Shortage};
use crate::engine::{Class, Crew};

/// Values are judged from at most this part of the window, since the job too plans from its early ones.
const JUDGED_FROM: usize = 64;

/// The start of the last stage: the dearest classes are at work, and the others still have the tables of the one before.
pub struct Peak {
    pub bytes: u64,
    /// How many classes fit side by side.
    pub at_once: usize,
    pub shortage: Option<Shortage>,
}

impl Peak {
    /// For up to `workers` of the `live` classes at a time. The plan allows for the fullest tables, so the `largest`
    /// that were measured stand for those that are at work.
    pub fn new(
        job: &Job,
        crew: &Crew,
        mut live: Vec<Class>,
        retired: &[Class],
        workers: usize,
        largest: Option<u64>,
    ) -> Peak {
        live.iter_mut().for_each(|class| class.values.truncate(FIRST_STAGE.max(job.heaps / JUDGED_FROM) + 1));
        let live = &live[..];
        let plan = MemoryPlan::new(crew, live, retired.iter(), job.heaps);
        let room = plan.room(Allowance::new(job.resources.memory), live.len() > 1);
        let mut needs = Vec::from_iter(live.iter().map(|class| crew.needs(class, job.heaps)));
        needs.sort_unstable_by(|a, b| b.cmp(a));
        let working = needs.iter().take(workers).fold(0, |sum: u64, &bytes| sum.saturating_add(bytes));
        let fullness = largest.zip(needs.first()).map_or(1.0, |(measured, &planned)| measured as f64 / planned as f64);
        let filled = |bytes: u64| (bytes as f64 * fullness) as u64;
        let Ok(room) = room else {
            return Peak { bytes: plan.stored.saturating_add(filled(working)), at_once: workers, shortage: room.err() };
        };
        let stages = std::iter::successors(Some(FIRST_STAGE), |&stage| Some(stages::next(job, stage, live, &[])));
        let before = stages.take_while(|&stage| stage < job.heaps).last().unwrap_or(0);
        let kept = live.iter().filter(|class| class.method().keeps_tables()).map(|class| crew.needs(class, before));
        let kept = if live.len() > workers { kept.fold(0, u64::saturating_add).min(room / 2) } else { 0 };
        let typical = needs.get(needs.len() / 4).map_or(1, |&bytes| bytes.max(1));
        let at_once = (room / typical).clamp(1, workers as u64) as usize;
        let working = working.min(room);
        Peak { bytes: plan.stored + filled(working) + kept.min(room - working), at_once, shortage: None }
    }
}
