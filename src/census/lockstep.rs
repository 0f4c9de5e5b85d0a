//! The driver's loop: all live classes advance to a common heap, the proved ones retire, and so on to the end.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use rayon::prelude::*;

use super::decide::{Decider, Provenance, Standing, mismatch};
use super::memory::MemoryPlan;
use super::outcome::Finished;
use super::stages::{self, FIRST_STAGE, SECOND_LOOK};
use super::watch::Gauge;
use super::{Aim, Allowance, Cutoff, Finding, Job, Milestone, Outcome, Sequence, Shortage};
use crate::engine::{self, Class, Crew, Goal};
use crate::pattern::near;
use crate::store::checkpoint::{self, Checkpoint};
use crate::{Error, Game, Pattern, Result, Values};

pub(super) struct Lockstep<'a> {
    job: &'a Job,
    crew: &'a mut Crew,
    gauge: &'a Gauge,
    allowance: Allowance,
    checkpoint: Option<Checkpoint>,
    decider: Decider<'a>,
    live: Vec<Class>,
    /// Classes with a proof for each member. They keep only their computed values.
    retired: Vec<(Class, Vec<Finding>)>,
}

impl<'a> Lockstep<'a> {
    /// From the checkpoint if there is one, else from nothing.
    pub fn start(job: &'a Job, crew: &'a mut Crew, gauge: &'a Gauge) -> Result<Self> {
        let allowance = Allowance::new(job.memory);
        allowance.admit(job.shard.map_or(job.games.len(), |shard| shard.listed(job.games.len())))?;
        let mut checkpoint = job.checkpoint.as_deref().map(Checkpoint::open).transpose()?;
        let first_stage = |games: &[Game]| {
            let (mut classes, stage) = (together(games.to_vec()), FIRST_STAGE.min(job.heaps));
            Crew::cpu().advance(&mut classes, Goal::only(stage), allowance.bytes(), &gauge.monitor)?;
            if gauge.monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(classes) }
        };
        let games = match job.shard {
            Some(shard) => shard.deal(first_stage(&job.games)?, job),
            None => job.games.clone(),
        };
        let saved = match (&mut checkpoint, &job.source) {
            (Some(file), _) => file.load(&games)?,
            (None, Some(path)) => borrow(path, &games, job.hardware.warn)?,
            (None, None) => None,
        };
        let (live, provenance) = match saved {
            Some(saved) => (check_start(saved, &first_stage(&games)?)?, Provenance::Elsewhere),
            None => (together(games), Provenance::Processor),
        };
        let decider = Decider::new(job, &gauge.monitor, provenance);
        let lockstep = Lockstep { job, crew, gauge, allowance, checkpoint, decider, live, retired: Vec::new() };
        lockstep.schedule_save();
        Ok(lockstep)
    }

    pub fn finish(mut self) -> Result<Outcome> {
        let ended = self.run_stages();
        let refused = matches!(ended, Ok(Some(_))) && !self.job.open_ended;
        if !refused && !matches!(ended, Err(Error::Input(_) | Error::Io { .. })) {
            // After an interruption or a lost device too.
            self.save()?;
        }
        if matches!(ended, Err(Error::Cancelled)) {
            self.log(true);
        }
        let cutoff = match ended {
            Ok(Some(shortage)) if refused => return Err(shortage.into()),
            Err(Error::Cancelled) if self.job.open_ended => Some(Cutoff::Stopped),
            ended => ended?.map(Cutoff::Memory),
        };
        let Lockstep { job, crew, gauge, decider, live, retired, mut checkpoint, .. } = self;
        let unproved = |mut class: Class| {
            // A checkpoint may reach further than this window.
            class.values.truncate(job.heaps + 1);
            let findings: Vec<Finding> = match job.aim == Aim::Values || cutoff.is_some() {
                true => class.games.iter().map(|game| decider.so_far(game, &class.values)).collect(),
                false => decider.findings(&class)?,
            };
            let unsettled = job.aim != Aim::Values && findings.iter().any(|finding| finding.pattern().is_none());
            let near = unsettled.then(|| near(&class.values)).flatten();
            Ok(Finished { games: class.games, findings, sequence: Sequence::new(class.values, None, job.heaps), near })
        };
        let mut all = live.into_par_iter().with_max_len(1).map(unproved).collect::<Result<Vec<_>>>()?;
        all.extend(retired.into_iter().map(|(class, findings)| Finished {
            games: class.games,
            sequence: Sequence::new(class.values, findings.first(), job.heaps),
            findings,
            near: None,
        }));
        if crew.has_wrong_values() {
            // The checkpoint has those values too.
            let games: Vec<Game> = all.into_iter().flat_map(|finished| finished.games).collect();
            let mut saved = checkpoint.as_mut().map_or(Ok(None), |file| file.load(&games))?.unwrap_or_default();
            let error = crew.disown_wrong_values(&mut saved).expect_err("a verdict is never taken back");
            return checkpoint.map_or(Ok(()), |file| file.save(saved.iter())).and(Err(error));
        }
        Ok(Outcome::new(job, all, cutoff, crew.name(), gauge.monitor.counts().steps))
    }

    /// Computes until every class is proved or fills the window, or gives the shortage that prevents it.
    fn run_stages(&mut self) -> Result<Option<Shortage>> {
        let Job { heaps, open_ended, .. } = *self.job;
        let (mut stage, mut room) = (FIRST_STAGE.min(heaps), self.allowance.bytes());
        // No plan says yet that tables for the whole window would fit.
        self.advance(Goal { stage, last: heaps.min(SECOND_LOOK) }, room)?;
        let mut patterns = self.retire(|_| true)?;
        let mut planned = 0;
        // The classes of a checkpoint may all be further on.
        while let Some(reached) = self.live.iter().map(|class| class.values.len() - 1).min().filter(|&n| n < heaps) {
            stage = stages::next(self.job, reached, &self.live, &patterns);
            let last = if open_ended { stage } else { heaps };
            if planned < last {
                (room, planned) = match self.plan(last)? {
                    Ok(room) => (room, last),
                    Err(shortage) => return Ok(Some(shortage)),
                };
            }
            self.advance(Goal { stage, last }, room)?;
            patterns = self.retire(|class| class.values.len() == stage + 1)?;
        }
        Ok(None)
    }

    /// The bytes left for tables on the way to heap `last`. Nothing here depends on the allowance but when it stops,
    /// so the need that a refusal names is enough.
    fn plan(&mut self, last: usize) -> Result<Result<u64, Shortage>> {
        loop {
            let plan = MemoryPlan::new(self.crew, &self.live, self.retired.iter().map(|(class, _)| class), last);
            let room = plan.room(self.allowance, self.job.aim == Aim::Rows && self.live.len() > 1);
            let Some(neediest) = plan.neediest.filter(|_| room.is_err()) else { return Ok(room) };
            let Some(stage) = stages::second_look(&self.live[neediest], last) else { return Ok(room) };
            let (mut looked, goal) = (vec![self.live.remove(neediest)], Goal::only(stage));
            self.gauge.save_after(None);
            let advanced = Crew::cpu().advance(&mut looked, goal, self.allowance.bytes(), &self.gauge.monitor);
            self.schedule_save();
            let games: Vec<Game> = looked.iter().map(|class| class.games[0].clone()).collect();
            self.live.append(&mut looked);
            advanced.and_then(|()| self.go_on())?;
            self.retire(|class| games.contains(&class.games[0]))?;
        }
    }

    fn advance(&mut self, goal: Goal, memory: u64) -> Result<()> {
        while self.live.iter().any(|class| !class.reaches(goal.stage)) {
            self.go_on()?;
            // Until the classes have split, only the games give a fair count of the work ahead.
            let split = self.live.iter().all(|class| class.reaches(FIRST_STAGE.min(self.job.heaps)));
            let count = self.live.iter().map(|class| if split { 1 } else { class.games.len() }).sum();
            self.gauge.announce(goal.stage, count, self.live.iter().map(|class| class.values.len()));
            self.crew.advance(&mut self.live, goal, memory, &self.gauge.monitor).map_err(|e| self.resumable(e))?;
            if self.crew.is_sampled() {
                self.decider.provenance = Provenance::Elsewhere;
            }
            self.go_on()?;
            if self.gauge.monitor.is_pausing() {
                self.save()?;
                self.log(false);
                self.schedule_save();
            }
        }
        Ok(())
    }

    /// Retires the proved classes among those that have `grown`, and gives the undecided patterns of the others.
    fn retire(&mut self, grown: impl Fn(&Class) -> bool + Sync) -> Result<Vec<Pattern>> {
        let (decider, heaps) = (&self.decider, self.job.heaps);
        let standing = |class: &Class| match grown(class) && !class.reaches(heaps) {
            true => decider.standing(class),
            false => Ok(Standing::Open),
        };
        let standings = self.live.par_iter().map(standing).collect::<Result<Vec<_>>>()?;
        let mut patterns = Vec::new();
        for (class, standing) in std::mem::take(&mut self.live).into_iter().zip(standings) {
            match standing {
                Standing::Proved(proofs) => self.retired.push((class, proofs)),
                Standing::Open => self.live.push(class),
                Standing::Undecided(pattern) => {
                    patterns.push(pattern);
                    self.live.push(class);
                }
            }
        }
        Ok(patterns)
    }

    fn go_on(&self) -> Result<()> {
        if self.gauge.monitor.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Adds to an engine's failure that the work so far is not lost.
    fn resumable(&self, error: Error) -> Error {
        match (error, &self.job.checkpoint) {
            (Error::Failed(cause), Some(path)) => {
                Error::Failed(format!("{cause}\nThe same command resumes from {}.", path.display()))
            }
            (error, _) => error,
        }
    }

    fn save(&self) -> Result<()> {
        let classes = self.live.iter().chain(self.retired.iter().map(|(class, _)| class));
        self.checkpoint.as_ref().map_or(Ok(()), |file| file.save(classes))
    }

    fn log(&self, stopped: bool) {
        let heaps = self.live.iter().map(|class| class.values.len().saturating_sub(1).min(self.job.heaps));
        if let (Some(log), Some(heaps)) = (&self.job.log, heaps.clone().min().zip(heaps.max())) {
            let _ = log.send(Milestone { stopped, sequences: self.live.len(), heaps });
        }
    }

    fn schedule_save(&self) {
        self.gauge.save_after(self.checkpoint.as_ref().map(|_| self.job.save_every));
    }
}

/// One class of all the games, with no values yet.
fn together(games: Vec<Game>) -> Vec<Class> {
    Vec::from_iter((!games.is_empty()).then(|| Class::new(games)))
}

/// The classes of `games`, with what values the checkpoint at `path` has for them, if it has any.
fn borrow(path: &Path, games: &[Game], warn: fn(&str)) -> Result<Option<Vec<Class>>> {
    let mut classes = checkpoint::read_games(path, games)?;
    let found: HashSet<&Game> = classes.iter().flat_map(|class| &class.games).collect();
    let lacked: Vec<Game> = games.iter().filter(|game| !found.contains(game)).cloned().collect();
    for game in &lacked {
        warn(&format!("{} does not hold {game}, so it starts from heap 0", path.display()));
    }
    let has_any = !classes.is_empty();
    classes.extend(together(lacked));
    Ok(has_any.then_some(classes))
}

/// Fails unless `values` from the file `path`, which no job will see, begin as those of `game` do.
pub(crate) fn check_loaded(game: &Game, values: &Values, path: &Path) -> Result<()> {
    let mut fresh = Values::default();
    engine::extend(game, &mut fresh, FIRST_STAGE, &|_| true)?;
    if differ(values, &fresh) {
        let path = path.display();
        return Err(Error::Failed(format!("the values of {game} in {path} differ from those computed afresh")));
    }
    Ok(())
}

/// Whether they differ at a heap that both have.
fn differ(one: &Values, other: &Values) -> bool {
    one.iter().zip(other.iter()).any(|(a, b)| a != b)
}

/// The `saved` classes, if each game begins as it does in `fresh`.
fn check_start(saved: Vec<Class>, fresh: &[Class]) -> Result<Vec<Class>> {
    let starts: HashMap<&Game, &Class> =
        fresh.iter().flat_map(|class| class.games.iter().map(move |game| (game, class))).collect();
    let is_wrong = |class: &Class, game| differ(&class.values, &starts[game].values);
    match saved.iter().find_map(|class| class.games.iter().find(|&game| is_wrong(class, game))) {
        Some(game) => Err(mismatch(game)),
        None => Ok(saved),
    }
}
