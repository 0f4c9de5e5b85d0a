//! The pictures of a census, and the values that they are drawn from.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::picture::Picture;
use crate::census::{Aim, Job, check_loaded};
use crate::engine::MAX_HEAPS;
use crate::pattern::near;
use crate::store::row::Row;
use crate::store::{CensusFile, checkpoint, read_values};
use crate::{Error, Game, GameClass, Outcome, Progress, Resources, Result};

/// The room for all outlines, which keeps the page of a three-digit census under 10 MB.
const OUTLINE_BYTES: usize = 8_500_000;

/// The least and the most room for one share of it: some 70 and 6,000 points.
const SHARE_BYTES: (usize, usize) = (400, 30_000);

/// The part of the time by which games with a pattern must be done, and then the nearly regular ones. Both are few.
const PATTERN_TIME: f64 = 0.5;
const REGULAR_TIME: f64 = 0.85;

/// A game is nearly regular if at most this share of the heaps break its nearest rule.
const REGULAR: f64 = 0.01;

/// The window in which that rule is looked for, if the census has none.
const RANKING_WINDOW: u64 = 2048;

/// The most heaps that are written out from a proof.
const MOST_WRITTEN: u64 = 1 << 22;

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
            let verdict = (row.first_of_sequence(), row.pattern, row.refuted);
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
        let offers: HashMap<_, _> = saved.filter_map(|offer| Some((self.picture_of(offer.0)?, offer))).collect();
        self.pictures.par_iter_mut().enumerate().try_for_each(|(index, picture)| match offers.get(&index) {
            Some((game, values)) if picture.wants_values() => {
                check_loaded(game, values, path).map(|()| picture.offer(values, self.share_bytes))
            }
            _ => Ok(()),
        })?;
        if offers.is_empty() { Err(unrelated(path)) } else { Ok(()) }
    }

    /// Takes values from a file of `census --values`.
    pub fn add_values_file(&mut self, path: &Path) -> Result<()> {
        let mut is_related = false;
        read_values(path, |game, values| {
            let index = self.picture_of(game);
            is_related |= index.is_some();
            if let Some(picture) = index.map(|index| &mut self.pictures[index]).filter(|it| it.wants_values()) {
                let values = values()?;
                check_loaded(game, &values, path)?;
                picture.offer(&values, self.share_bytes);
            }
            Ok(())
        })?;
        if is_related { Ok(()) } else { Err(unrelated(path)) }
    }

    /// Computes the values that are still wanted, on these `resources`, for about `time` at most. `show` is told
    /// the share of the time that is spent, and the heap reached.
    pub fn compute(&mut self, resources: &Resources, time: Duration, mut show: impl FnMut(f64, usize)) -> Result<()> {
        let began = Instant::now();
        let spent = || began.elapsed().as_secs_f64() / time.as_secs_f64();
        let mut run = |gallery: &mut Self, batch: &[usize], job: Job, allowed: f64| {
            if batch.is_empty() || time.is_zero() || spent() >= allowed {
                return Ok(None);
            }
            let games = Job::new(batch.iter().map(|&index| gallery.pictures[index].row.game.clone())).games;
            let outcome = Job { games, ..job }.run(|progress: Progress| {
                show(spent().min(1.0), progress.reached);
                if spent() < allowed { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            gallery.offer_outcome(&outcome).map(|()| Some(outcome))
        };
        let proving = |heaps: u64| Job::of(Aim::Search, [], heaps.min(MAX_HEAPS as u64) as usize, resources);
        let plain = |heaps: u64| Job { budget: None, ..proving(heaps) };
        let window = self.rows[0].0.heaps;

        // Each pattern wants its own depth. The other games all want the window, and go there side by side.
        let mut patterned = self.wanting(|picture| picture.claim.is_some());
        patterned.sort_by_key(|&index| self.pictures[index].wanted());
        let allowed = if self.wanting(|picture| picture.claim.is_none()).is_empty() { 1.0 } else { PATTERN_TIME };
        for index in patterned {
            run(self, &[index], plain(self.pictures[index].wanted()), allowed)?;
        }

        // A short plot misleads most where the game is nearly regular. An older census does not say which those are.
        let unranked =
            self.wanting(|picture| picture.row.game_class() == GameClass::Unsettled && picture.row.near.is_none());
        let ranked = run(self, &unranked, plain(window.min(RANKING_WINDOW)), REGULAR_TIME)?;
        let rule = |row: &Row| row.near.or_else(|| near(ranked.as_ref()?.values(&row.game)?));
        let is_regular =
            |row: &Row| row.game_class() == GameClass::Automatic || rule(row).is_some_and(|it| it.share() <= REGULAR);
        let regular = self.wanting(|picture| picture.claim.is_none() && is_regular(picture.row));
        let with_proofs = proving(window.min(MOST_WRITTEN));
        let allowed = if self.wanting(|_| true).len() == regular.len() { 1.0 } else { REGULAR_TIME };
        run(self, &regular, with_proofs, allowed)?;

        let others = self.wanting(|picture| picture.claim.is_none());
        run(self, &others, plain(window), 1.0).map(drop)
    }

    /// The indices of the pictures that want values, among those that `keep` picks.
    fn wanting(&self, keep: impl Fn(&Picture) -> bool) -> Vec<usize> {
        let wants = |&index: &usize| self.pictures[index].wants_values() && keep(&self.pictures[index]);
        (0..self.pictures.len()).filter(wants).collect()
    }

    fn offer_outcome(&mut self, outcome: &Outcome) -> Result<()> {
        let computed = |picture: &&mut Picture| outcome.row(&picture.row.game).is_some();
        self.pictures.par_iter_mut().filter(computed).try_for_each(|picture| {
            let sequence = outcome.entry(&picture.row.game).sequence;
            sequence.written_out(sequence.heaps()).map(|values| picture.offer(&values, self.share_bytes))
        })
    }

    /// How many pictures end before their verdict can be seen, and how many there are.
    pub fn shortfall(&self) -> (usize, usize) {
        (self.pictures.iter().filter(|picture| picture.falls_short()).count(), self.pictures.len())
    }

    fn picture_of(&self, game: &Game) -> Option<usize> {
        Some(self.rows[self.rows.binary_search_by(|(row, _)| row.game.cmp(game)).ok()?].1)
    }
}

fn unrelated(path: &Path) -> Error {
    Error::Input(format!("{} holds no game of this census", path.display()))
}
