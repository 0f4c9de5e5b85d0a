//! The pictures of a census, and the values that they are drawn from.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::picture::Picture;
use crate::census::{Aim, Job};
use crate::engine::MAX_HEAPS;
use crate::store::row::Row;
use crate::store::{CensusFile, checkpoint, read_values};
use crate::{Error, Game, Result, Values};

/// The room for all outlines, which keeps the page of a three-digit census under 10 MB.
const OUTLINE_BYTES: usize = 8_500_000;

/// The least and the most room for one share of it: some 70 and 6,000 points.
const SHARE_BYTES: (usize, usize) = (400, 30_000);

/// The part of the time that games with a pattern may take. They are few, and go first.
const PATTERN_TIME: f64 = 0.7;

/// A census with one picture for each distinct sequence and verdict.
pub struct Gallery<'a> {
    /// In digit order, each with the index of its picture.
    pub(super) rows: Vec<(&'a Row, usize)>,
    pub(super) pictures: Vec<Picture<'a>>,
    share_bytes: usize,
}

impl<'a> Gallery<'a> {
    /// At first, each picture has only the values that the page can compute.
    pub fn new(census: &'a CensusFile) -> Result<Self> {
        if census.rows.is_empty() {
            return Err(Error::Input(format!("{}: it has a header but no rows", census.name)));
        }
        let mut rows = Vec::from_iter(census.rows.iter().map(|row| (row, 0)));
        rows.sort_by(|a, b| a.0.game.cmp(&b.0.game));
        let (mut pictures, mut known) = (Vec::new(), HashMap::new());
        for (row, index) in &mut rows {
            let verdict = (row.same_as.as_ref().unwrap_or(&row.game), row.pattern, row.refutation().map(|_| &row.note));
            *index = *known.entry(verdict).or_insert_with(|| {
                pictures.push(Picture::new(row));
                pictures.len() - 1
            });
            pictures[*index].include(&row.game);
        }
        let share_bytes = OUTLINE_BYTES / pictures.iter().map(Picture::shares).sum::<usize>().max(1);
        Ok(Gallery { rows, pictures, share_bytes: share_bytes.clamp(SHARE_BYTES.0, SHARE_BYTES.1) })
    }

    /// Takes values from a checkpoint, which a run may be using meanwhile.
    pub fn add_checkpoint(&mut self, path: &Path) -> Result<()> {
        let classes = checkpoint::read_classes(path)?;
        let saved = classes.iter().flat_map(|class| class.games.iter().map(|game| (game, &class.values)));
        let offers: HashMap<_, _> = saved.filter_map(|(game, values)| Some((self.picture_of(game)?, values))).collect();
        self.offer(&offers);
        if offers.is_empty() { Err(unrelated(path)) } else { Ok(()) }
    }

    /// Takes values from a file of `census --values`.
    pub fn add_values_file(&mut self, path: &Path) -> Result<()> {
        let mut is_related = false;
        read_values(path, |game, values| {
            let index = self.picture_of(game);
            is_related |= index.is_some();
            if let Some(picture) = index.map(|index| &mut self.pictures[index]).filter(|it| it.wants_values()) {
                picture.offer(&values()?, self.share_bytes);
            }
            Ok(())
        })?;
        if is_related { Ok(()) } else { Err(unrelated(path)) }
    }

    /// Computes the values that are still wanted, on the resources of `job`, for about `time` at most. `show` is told
    /// the share of the time that is spent, and the heap reached.
    pub fn compute(&mut self, job: &Job, time: Duration, mut show: impl FnMut(f64, usize)) -> Result<()> {
        let mut wanting = Vec::from_iter((0..self.pictures.len()).filter(|&index| self.pictures[index].wants_values()));
        wanting.sort_by_key(|&index| self.pictures[index].wanted());
        let (patterned, others): (Vec<_>, Vec<_>) = wanting.iter().partition(|&&at| self.pictures[at].claim.is_some());
        // Each pattern wants its own depth. The other games all want the window, and go there side by side.
        let pattern_time = if others.is_empty() { 1.0 } else { PATTERN_TIME };
        let batches = patterned.chunks(1).map(|one| (one, pattern_time)).chain([(&others[..], 1.0)]);
        let began = Instant::now();
        let spent = || began.elapsed().as_secs_f64() / time.as_secs_f64();
        for (batch, allowed) in batches.filter(|&(batch, allowed)| !batch.is_empty() && spent() < allowed) {
            let game = |&index: &usize| &self.pictures[index].row.game;
            let (games, heaps) = (Job::new(batch.iter().map(game).cloned()).games, self.pictures[batch[0]].wanted());
            let heaps = heaps.min(MAX_HEAPS as u64) as usize;
            let job = Job { games, heaps, aim: Aim::Values, open_ended: true, budget: None, ..job.clone() };
            let outcome = job.run(|progress: crate::Progress| {
                show(spent().min(1.0), progress.reached);
                if spent() < allowed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            self.offer(&batch.iter().map(|index| (*index, outcome.entry(game(index)).sequence.computed())).collect());
        }
        Ok(())
    }

    /// How many pictures end before their verdict can be seen, and how many there are.
    pub fn shortfall(&self) -> (usize, usize) {
        (self.pictures.iter().filter(|picture| picture.falls_short()).count(), self.pictures.len())
    }

    fn picture_of(&self, game: &Game) -> Option<usize> {
        Some(self.rows[self.rows.binary_search_by(|(row, _)| row.game.cmp(game)).ok()?].1)
    }

    /// Gives values to the pictures with these indices.
    fn offer(&mut self, offers: &HashMap<usize, &Values>) {
        self.pictures.par_iter_mut().enumerate().for_each(|(index, picture)| {
            if let Some(values) = offers.get(&index) {
                picture.offer(values, self.share_bytes);
            }
        });
    }
}

fn unrelated(path: &Path) -> Error {
    Error::Input(format!("{} holds no game of this census", path.display()))
}
