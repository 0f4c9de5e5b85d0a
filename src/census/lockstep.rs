//! The census loop: all live classes advance to a common heap, the proved ones retire, and so on to the end.

use std::sync::Mutex;
use std::time::Instant;

use rayon::prelude::*;

use super::classify::Referee;
use super::{Job, memory};
use crate::engine::{Class, Crew, Goal, Monitor, regroup};
use crate::store::checkpoint::Checkpoint;
use crate::{Error, Proved, Result};

/// The first common heap. By then nearly all classes have split off, and show how fast their values grow.
pub(super) const FIRST_STAGE: usize = 256;

/// How far a census has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// An estimate of the share of the work that is done, from 0 to 1.
    pub done: f64,
    /// The heap that the games are being advanced to.
    pub heap: usize,
    /// How many distinct sequences are still being computed.
    pub sequences: usize,
}

/// What the loop shares with the thread that watches it.
#[derive(Default)]
pub(super) struct Board {
    pub monitor: Monitor,
    stage: Mutex<Stage>,
}

#[derive(Clone, Copy, Default)]
struct Stage {
    /// The progress when the monitor's area was `area`, and the area that the whole census has.
    progress: Progress,
    area: f64,
    total: f64,
    save_at: Option<Instant>,
}

impl Board {
    fn stage(&self) -> std::sync::MutexGuard<'_, Stage> {
        self.stage.lock().expect("nothing panics under this lock")
    }

    pub fn progress(&self) -> Progress {
        let Stage { progress, area, total, .. } = *self.stage();
        Progress { done: (progress.done + (self.monitor.area() - area) / total.max(1.0)).clamp(0.0, 1.0), ..progress }
    }

    /// Asks the engine to pause if it is time to save.
    pub fn ring_if_due(&self) {
        let stage = self.stage();
        self.monitor.set_pausing(stage.save_at.is_some_and(|at| at <= Instant::now()));
    }
}

pub(super) struct Lockstep<'a> {
    job: &'a Job,
    crew: &'a mut Crew,
    board: &'a Board,
    checkpoint: Option<Checkpoint>,
    live: Vec<Class>,
    /// Classes whose members are all proved to follow one pattern. They keep only their computed values.
    retired: Vec<(Class, Proved)>,
    pub referee: Referee,
}

impl<'a> Lockstep<'a> {
    /// From the checkpoint if there is one, else from nothing.
    pub fn start(job: &'a Job, crew: &'a mut Crew, board: &'a Board) -> Result<Self> {
        let checkpoint = job.checkpoint.as_deref().map(Checkpoint::open).transpose()?;
        let games = match job.shard {
            Some(shard) => shard.games(job)?,
            None => job.games.clone(),
        };
        let saved = checkpoint.as_ref().map(|file| file.load(&games)).transpose()?.flatten();
        let referee = Referee::new(job, crew.is_sampled() || saved.is_some());
        let live = saved.unwrap_or_else(|| Vec::from_iter((!games.is_empty()).then(|| Class::new(games))));
        let lockstep = Lockstep { job, crew, board, checkpoint, live, retired: Vec::new(), referee };
        lockstep.schedule_save();
        Ok(lockstep)
    }

    /// The classes of the window, each with all its values.
    pub fn finish(&mut self) -> Result<Vec<Class>> {
        let outcome = self.run_stages();
        if matches!(outcome, Err(Error::Input(_) | Error::Io { .. })) {
            return outcome.map(|()| Vec::new());
        }
        // After an interruption or a lost device too.
        self.save()?;
        outcome?;
        let heaps = self.job.heaps;
        let fill = |(mut class, proved): (Class, Proved)| {
            for heap in class.values.len()..=heaps {
                let value = proved.value(heap as u64).and_then(|value| u32::try_from(value).ok());
                class.values.push(value.ok_or_else(|| Error::Failed(format!("the value of heap {heap} overflows")))?);
            }
            Ok(class)
        };
        let mut classes = std::mem::take(&mut self.retired).into_par_iter().map(fill).collect::<Result<Vec<_>>>()?;
        classes.append(&mut self.live);
        // A checkpoint may reach further than this window.
        classes.iter_mut().for_each(|class| class.values.truncate(heaps + 1));
        Ok(regroup(classes))
    }

    fn run_stages(&mut self) -> Result<()> {
        let (heaps, allowance) = (self.job.heaps, self.job.allowance());
        let mut stage = FIRST_STAGE.min(heaps);
        self.advance(stage, allowance)?;
        self.retire()?;
        let retired = self.retired.iter().map(|(class, _)| class);
        let spare = memory::spare(self.crew, &self.live, retired, heaps, allowance)?;
        while stage < heaps && !self.live.is_empty() {
            // A stage may rebuild the tables of three-heap games, so those take longer strides.
            let stride = if self.live.iter().any(|class| class.most_parts() == 3) { 4 } else { 2 };
            stage = if self.job.budget.is_some() && stage * stride <= heaps / 3 * 2 { stage * stride } else { heaps };
            self.advance(stage, spare)?;
            self.retire()?;
        }
        Ok(())
    }

    fn advance(&mut self, stage: usize, memory: u64) -> Result<()> {
        let monitor = &self.board.monitor;
        while self.live.iter().any(|class| !class.reaches(stage)) {
            self.announce(stage);
            self.crew.advance(&mut self.live, Goal { stage, last: self.job.heaps }, memory, monitor)?;
            self.referee.wary |= self.crew.is_sampled();
            if monitor.is_cancelled() {
                return Err(Error::Cancelled);
            }
            if monitor.is_pausing() {
                self.save()?;
                self.schedule_save();
            }
        }
        Ok(())
    }

    fn announce(&self, heap: usize) {
        let area = |len: usize| (len.min(self.job.heaps + 1) as f64).powi(2);
        // Until the classes have split, only the games give a fair count of the work ahead.
        let split = self.live.iter().all(|class| class.reaches(FIRST_STAGE.min(self.job.heaps)));
        let count = self.live.iter().map(|class| if split { 1 } else { class.games.len() }).sum::<usize>();
        let total = count as f64 * area(usize::MAX);
        let done = self.live.iter().map(|class| area(class.values.len())).sum::<f64>() / total;
        let mut stage = self.board.stage();
        let progress = Progress { done, heap, sequences: count };
        *stage = Stage { progress, area: self.board.monitor.area(), total, ..*stage };
    }

    fn retire(&mut self) -> Result<()> {
        let (heaps, referee, monitor) = (self.job.heaps, &self.referee, &self.board.monitor);
        let settle = |class: &Class| if class.reaches(heaps) { Ok(None) } else { referee.settle(class, monitor) };
        let proofs = self.live.par_iter().map(settle).collect::<Result<Vec<_>>>()?;
        for (class, proof) in std::mem::take(&mut self.live).into_iter().zip(proofs) {
            match proof {
                Some(proved) => self.retired.push((class, proved)),
                None => self.live.push(class),
            }
        }
        Ok(())
    }

    fn save(&self) -> Result<()> {
        let classes = self.live.iter().chain(self.retired.iter().map(|(class, _)| class));
        self.checkpoint.as_ref().map_or(Ok(()), |file| file.save(classes))
    }

    fn schedule_save(&self) {
        let mut stage = self.board.stage();
        stage.save_at = self.checkpoint.as_ref().and_then(|_| Instant::now().checked_add(self.job.save_every));
        self.board.monitor.set_pausing(false);
    }
}
