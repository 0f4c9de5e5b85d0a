//! The pictures of a census's report, and the values that they are drawn from.
//!
//! The values of 65,535 games would not fit a page. So the page computes a game's first values when the reader opens
//! it, and carries an *outline* of a sequence, a few thousand of its points, only where the verdict lies further on.

mod compute;
mod outline;
mod picture;
mod saved;

use std::collections::HashMap;
use std::path::Path;

pub use picture::{Picture, page_knows};
use rayon::prelude::*;

use crate::census::check_loaded;
use crate::store::{CensusFile, checkpoint, read_values};
use crate::{Error, Game, Result, Row};

/// The room for all outlines, which keeps the page of a three-digit census under 10 MB.
const OUTLINE_BYTES: usize = 8_500_000;

/// The least and the most room for one share of it: some 70 and 6,000 points.
const SHARE_BYTES: (usize, usize) = (400, 30_000);

/// A census with one picture for each distinct sequence and verdict.
pub struct Gallery<'a> {
    /// In digit order, each with the index of its picture.
    pub(crate) rows: Vec<(&'a Row, usize)>,
    pub(crate) pictures: Vec<Picture<'a>>,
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
        let mut pictures = Vec::new();
        let mut known = HashMap::new();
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
