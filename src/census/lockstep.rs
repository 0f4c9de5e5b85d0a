//! The driver's loop: all live classes advance to a common heap, the proved ones retire, and so on to the end.

use rayon::prelude::*;

use super::decide::{Decider, Provenance, Standing};
use super::memory::MemoryPlan;
use super::outcome::Group;
use super::progress::Tracker;
use super::saved::{Saved, check_start, together};
use super::sliding::{Next, Sliding};
use super::stages::{self, FIRST_STAGE, SECOND_LOOK};
use super::{Aim, Allowance, Cutoff, Finding, Job, Milestone, Outcome, Sequence, Shortage};
use crate::engine::two_heap::SlidingWindow;
use crate::engine::{Class, Crew, Goal};
use crate::pattern::near;
use crate::{Error, Game, Pattern, Result};

pub(super) struct Lockstep<'a> {
    job: &'a Job,
    crew: &'a mut Crew,
    tracker: &'a Tracker,
    allowance: Allowance,
    saved: Saved<'a>,
    decider: Decider<'a>,
    live: Vec<Class>,
    /// The classes that need no more computing, with a finding for each member.
    retired: Vec<(Class, Vec<Finding>)>,
    /// The window of a job that may slide.
    sliding: Option<Sliding<'a>>,
}

impl<'a> Lockstep<'a> {
    /// Starts from the checkpoint if there is one, and else from heap 0.
    pub fn start(job: &'a Job, crew: &'a mut Crew, tracker: &'a Tracker) -> Result<Self> {
        let allowance = job.resources.allowance();
        allowance.admit(job.shard.map_or(job.games.len(), |shard| shard.listed(job.games.len())))?;
        let mut saved = Saved::open(&job.resources, job.may_slide())?;
        let first_stage = |games: &[Game]| {
            let mut classes = together(games.to_vec());
            let goal = Goal::only(FIRST_STAGE.min(job.heaps));
            Crew::cpu().advance(&mut classes, goal, allowance.bytes(), &tracker.monitor)?;
            tracker.go_on().map(|()| classes)
        };
        let games = match job.shard {
            Some(shard) => shard.deal(first_stage(&job.games)?, job),
            None => job.games.clone(),
        };
        let (live, provenance) = match saved.classes(&games)? {
            Some(classes) => (check_start(classes, &first_stage(&games)?)?, Provenance::Elsewhere),
            None => (together(games), Provenance::Processor),
        };
        let sliding =
            if job.may_slide() { Some(Sliding::new(job, tracker, saved.window(&job.games[0])?)) } else { None };
        let decider = Decider::new(job, &tracker.monitor, provenance);
        let lockstep = Lockstep { job, crew, tracker, allowance, saved, decider, live, retired: Vec::new(), sliding };
        lockstep.schedule_save();
        Ok(lockstep)
    }

    /// Runs the job to its end.
    pub fn finish(mut self) -> Result<Outcome> {
        let cutoff = self.run_and_save()?;
        let Lockstep { job, crew, tracker, decider, live, retired, mut saved, sliding, .. } = self;
        let unproved = |mut class: Class| {
            // A checkpoint may reach further than this window.
            class.values.truncate(job.heaps + 1);
            let findings: Vec<Finding> = match job.aim.wants_findings() && cutoff.is_none() {
                true => decider.findings(&class)?,
                false => class.games.iter().map(|game| decider.so_far(game, &class.values)).collect(),
            };
            let is_unsettled = job.aim.wants_findings() && findings.iter().any(|finding| finding.pattern().is_none());
            let near = is_unsettled.then(|| near(&class.values)).flatten();
            Ok(Group::new(class.games, findings, Sequence::new(class.values, None, job.heaps), near))
        };
        let mut all = live.into_par_iter().with_max_len(1).map(unproved).collect::<Result<Vec<_>>>()?;
        all.extend(retired.into_iter().map(|(class, findings)| {
            let sequence = Sequence::new(class.values, findings.first(), job.heaps);
            Group::new(class.games, findings, sequence, None)
        }));
        if crew.has_wrong_values() {
            // The checkpoint has those values too.
            let games: Vec<Game> = all.into_iter().flat_map(|group| group.games).collect();
            let classes = if saved.destination().is_some() { saved.classes(&games)? } else { None };
            let mut classes = classes.unwrap_or_default();
            let error = crew.disown_wrong_values(&mut classes).expect_err("a verdict is never taken back");
            return saved.save(classes.iter(), None).and(Err(error));
        }
        let mut outcome = Outcome::new(job, all, cutoff, crew.name(), tracker.monitor.counts().steps);
        outcome.window = sliding.and_then(Sliding::finished_window);
        Ok(outcome)
    }

    /// Runs the stages and saves what they computed. It gives the reason why an open-ended job ended early, if it did.
    fn run_and_save(&mut self) -> Result<Option<Cutoff>> {
        let ended = match self.run_stages() {
            Ok(Some(shortage)) if !self.job.is_open_ended() => return Err(shortage.into()),
            Err(error @ (Error::Input(_) | Error::Io { .. })) => return Err(error),
            ended => ended,
        };
        // The values are saved after an interruption or a lost card too.
        self.save()?;
        match ended {
            Err(Error::Cancelled) => {
                self.report(true);
                if self.job.is_open_ended() { Ok(Some(Cutoff::Stopped)) } else { Err(Error::Cancelled) }
            }
            ended => Ok(ended?.map(Cutoff::Memory)),
        }
    }

    /// Computes until every class is proved or fills the window, or gives the shortage that prevents it.
    fn run_stages(&mut self) -> Result<Option<Shortage>> {
        let heaps = self.job.heaps;
        let mut room = self.allowance.bytes();
        // No plan says yet that tables for the whole window would fit.
        self.advance(Goal { stage: FIRST_STAGE.min(heaps), last: heaps.min(SECOND_LOOK) }, room)?;
        let mut patterns = self.retire(|_| true)?;
        let mut planned = 0;
        // The classes of a checkpoint may all be further on.
        while let Some(reached) = self.live.iter().map(|class| class.values.len() - 1).min().filter(|&n| n < heaps) {
            let stage = stages::next(self.job, reached, &self.live, &patterns);
            let goal = match self.slide()? {
                Next::Compute(most) => Goal::only(stage.min(most)),
                Next::KeepAll if matches!(self.job.aim, Aim::Decide(_)) => break,
                Next::KeepAll => Goal { stage, last: if self.job.is_open_ended() { stage } else { heaps } },
                Next::Pause => {
                    self.pause()?;
                    continue;
                }
                Next::Finish(finding) => {
                    self.retired.push((self.live.remove(0), vec![finding]));
                    break;
                }
            };
            if planned < goal.last {
                planned = goal.last;
                room = match self.plan(goal.last)? {
                    Ok(room) => room,
                    Err(shortage) => return Ok(Some(shortage)),
                };
            }
            self.advance(goal, room)?;
            patterns = self.retire(|class| class.values.len() == goal.stage + 1)?;
        }
        Ok(None)
    }

    /// Lets a sliding window take the job's one game as far as it can.
    fn slide(&mut self) -> Result<Next> {
        match &mut self.sliding {
            Some(sliding) => sliding.advance(&self.live[0].values, self.decider.provenance),
            None => Ok(Next::KeepAll),
        }
    }

    /// The bytes left for tables on the way to heap `last`. Nothing here depends on the allowance but when it stops,
    /// so the need that a refusal names is enough.
    fn plan(&mut self, last: usize) -> Result<Result<u64, Shortage>> {
        loop {
            let plan = MemoryPlan::new(self.crew, &self.live, self.retired.iter().map(|(class, _)| class), last);
            let room = plan.room(self.allowance, self.job.aim.is_census() && self.live.len() > 1);
            let Some(neediest) = plan.neediest.filter(|_| room.is_err()) else { return Ok(room) };
            let Some(stage) = stages::second_look(&self.live[neediest], last) else { return Ok(room) };
            let mut looked = vec![self.live.remove(neediest)];
            // A save now would lack the class that is being looked at.
            self.tracker.save_after(None);
            let monitor = &self.tracker.monitor;
            let advanced = Crew::cpu().advance(&mut looked, Goal::only(stage), self.allowance.bytes(), monitor);
            self.schedule_save();
            let games: Vec<Game> = looked.iter().map(|class| class.games[0].clone()).collect();
            self.live.append(&mut looked);
            advanced.and_then(|()| self.tracker.go_on())?;
            self.retire(|class| games.contains(&class.games[0]))?;
        }
    }

    fn advance(&mut self, goal: Goal, memory: u64) -> Result<()> {
        while self.live.iter().any(|class| !class.reaches(goal.stage)) {
            self.tracker.go_on()?;
            // Until the classes have split, only the games give a fair count of the work ahead.
            let split = self.live.iter().all(|class| class.reaches(FIRST_STAGE.min(self.job.heaps)));
            let count = self.live.iter().map(|class| if split { 1 } else { class.games.len() }).sum();
            self.tracker.announce(goal.stage, count, self.live.iter().map(|class| class.values.len()));
            self.crew.advance(&mut self.live, goal, memory, &self.tracker.monitor).map_err(|e| self.resumable(e))?;
            if self.crew.is_sampled() {
                self.decider.provenance = Provenance::Elsewhere;
            }
            self.pause()?;
        }
        Ok(())
    }

    /// Stops or saves, if the tracker asks for that.
    fn pause(&self) -> Result<()> {
        self.tracker.go_on()?;
        if self.tracker.monitor.is_pausing() {
            self.save()?;
            self.report(false);
            self.schedule_save();
        }
        Ok(())
    }

    /// Retires the proved classes among those that have `grown`, and gives the undecided patterns of the others.
    fn retire(&mut self, grown: impl Fn(&Class) -> bool + Sync) -> Result<Vec<Pattern>> {
        let standing = |class: &Class| match grown(class) && !class.reaches(self.job.heaps) {
            true => self.decider.standing(class),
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

    /// Adds to an engine's failure that the work so far is not lost.
    fn resumable(&self, error: Error) -> Error {
        match (error, self.saved.destination()) {
            (Error::Failed(cause), Some(path)) => {
                Error::Failed(format!("{cause}\nThe same command resumes from {}.", path.display()))
            }
            (error, _) => error,
        }
    }

    fn window(&self) -> Option<&SlidingWindow> {
        self.sliding.as_ref()?.window.as_ref()
    }

    fn save(&self) -> Result<()> {
        self.saved.save(self.live.iter().chain(self.retired.iter().map(|(class, _)| class)), self.window())
    }

    /// Tells the caller where the run stands, after a save or once it has `stopped`.
    fn report(&self, stopped: bool) {
        let slid = self.window().map_or(0, SlidingWindow::len);
        let heaps = self.live.iter().map(|class| class.values.len().max(slid).saturating_sub(1).min(self.job.heaps));
        if let Some(heaps) = heaps.clone().min().zip(heaps.max()) {
            self.tracker.pass(Milestone { stopped, sequences: self.live.len(), heaps });
        }
    }

    fn schedule_save(&self) {
        self.tracker.save_after(self.saved.destination().map(|_| self.job.resources.save_every));
    }
}
