//! Computing what the pictures still lack, the most telling first, until the time is up.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::{Gallery, Picture};
use crate::census::{Aim, Job};
use crate::engine::MAX_HEAPS;
use crate::pattern::near;
use crate::{Error, GameClass, Outcome, Progress, Resources, Result, Row};

/// The share of the time by which games with a pattern must be done, and then the nearly regular ones. Both are few.
const PATTERN_TIME: f64 = 0.5;
const REGULAR_TIME: f64 = 0.85;

/// A game is nearly regular if at most this share of the heaps break its nearest rule.
const REGULAR: f64 = 0.01;

/// The window in which that rule is looked for, if the census has none. It is short, as every sequence goes through it.
const RANKING_WINDOW: u64 = 2048;

/// The most heaps that are written out from a proof, which is 16 MB of values.
const MOST_WRITTEN: u64 = 1 << 22;

/// Runs jobs against one clock.
struct Timed<'a, Show> {
    resources: &'a Resources,
    began: Instant,
    time: Duration,
    show: Show,
}

impl<Show: FnMut(f64, usize)> Timed<'_, Show> {
    /// A job for the pictures at `indices`.
    fn job(&self, gallery: &Gallery, aim: Aim, indices: &[usize], heaps: u64) -> Job {
        let games = indices.iter().map(|&index| gallery.pictures[index].row.game.clone());
        Job::of(aim, games, heaps.min(MAX_HEAPS as u64) as usize, self.resources)
    }

    fn unproved(&self, gallery: &Gallery, indices: &[usize], heaps: u64) -> Job {
        Job { budget: None, ..self.job(gallery, Aim::Search, indices, heaps) }
    }

    /// Runs `job` until the share `allowed` of the time is spent, and offers what it finds to the pictures.
    fn run(&mut self, job: Job, allowed: f64, gallery: &mut Gallery) -> Result<Option<Outcome>> {
        let Timed { began, time, ref mut show, .. } = *self;
        let spent = || began.elapsed().as_secs_f64() / time.as_secs_f64();
        if job.games.is_empty() || time.is_zero() || spent() >= allowed {
            return Ok(None);
        }
        let outcome = match job.run(|progress: Progress| {
            show(spent().min(1.0), progress.reached);
            if spent() < allowed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        }) {
            // Only a search gives what it has when the time or the memory runs out.
            Err(Error::Cancelled | Error::Input(_)) if job.aim != Aim::Search => return Ok(None),
            outcome => outcome?,
        };
        let share_bytes = gallery.share_bytes;
        gallery.pictures.par_iter_mut().try_for_each(|picture| -> Result<()> {
            let Some(entry) = outcome.get(&picture.row.game) else { return Ok(()) };
            if picture.wants_formula() {
                let of_automaton = entry.finding.automatic().and_then(|automatic| Some(automatic.formula()?.lines()));
                picture.formula = of_automaton.or_else(|| Some(entry.finding.chained()?.clauses()));
            }
            picture.offer(&*entry.sequence.written_out(entry.sequence.heaps())?, share_bytes);
            Ok(())
        })?;
        Ok(Some(outcome))
    }
}

impl Gallery<'_> {
    /// Computes the values and formulas that are still wanted, for about `time` at most. `show` is told the share of
    /// the time that is spent, and the heap reached.
    pub fn compute(&mut self, resources: &Resources, time: Duration, show: impl FnMut(f64, usize)) -> Result<()> {
        let mut timed = Timed { resources, began: Instant::now(), time, show };
        let window = self.rows[0].0.heaps;

        // Each pattern wants its own depth. The other games all want the window, and go there side by side.
        let mut patterned = self.wanting(|picture| picture.claim.is_some());
        patterned.sort_by_key(|&index| self.pictures[index].wanted());
        let allowed = if self.wanting(|picture| picture.claim.is_none()).is_empty() { 1.0 } else { PATTERN_TIME };
        for index in patterned {
            timed.run(timed.unproved(self, &[index], self.pictures[index].wanted()), allowed, self)?;
        }

        // A census holds no automata and no chains, so each is found again as the census found it.
        for index in Vec::from_iter((0..self.pictures.len()).filter(|&index| self.pictures[index].wants_formula())) {
            let job = timed.job(self, Aim::Census { automatic: true }, &[index], window.min(MOST_WRITTEN));
            timed.run(job, REGULAR_TIME, self)?;
        }

        // A short plot misleads most where the game is nearly regular. An older census does not say which those are.
        let is_unsettled = |picture: &Picture| picture.row.game_class() == GameClass::Unsettled;
        let unranked = self.wanting(|picture| is_unsettled(picture) && picture.row.near.is_none());
        let ranked = timed.run(timed.unproved(self, &unranked, window.min(RANKING_WINDOW)), REGULAR_TIME, self)?;
        let rule = |row: &Row| row.near.or_else(|| near(ranked.as_ref()?.values(&row.game)?));
        let is_regular =
            |picture: &Picture| !is_unsettled(picture) || rule(picture.row).is_some_and(|it| it.share() <= REGULAR);
        let regular = self.wanting(|picture| picture.claim.is_none() && is_regular(picture));
        let allowed = if self.wanting(|_| true).len() == regular.len() { 1.0 } else { REGULAR_TIME };
        timed.run(timed.job(self, Aim::Search, &regular, window.min(MOST_WRITTEN)), allowed, self)?;

        let others = self.wanting(|picture| picture.claim.is_none());
        timed.run(timed.unproved(self, &others, window), 1.0, self).map(drop)
    }

    /// The indices of the pictures that want values, among those that `keep` picks.
    fn wanting(&self, keep: impl Fn(&Picture) -> bool) -> Vec<usize> {
        let wants = |&index: &usize| self.pictures[index].wants_values() && keep(&self.pictures[index]);
        (0..self.pictures.len()).filter(wants).collect()
    }
}
