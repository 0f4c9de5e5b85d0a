//! A job's checkpoint: what it starts from, the doubt of that, and what it writes back.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::stages::FIRST_STAGE;
use super::{Resources, Saving};
use crate::engine::two_heap::SlidingWindow;
use crate::engine::{self, Class};
use crate::store::checkpoint::{self, Checkpoint};
use crate::{Error, Game, Result, Values};

/// The checkpoint of one run, which may have none.
pub(super) struct Saved<'a> {
    resources: &'a Resources,
    /// The file, open and locked, if the run writes to it.
    file: Option<Checkpoint>,
}

impl<'a> Saved<'a> {
    /// Locks the file if the run will write to it.
    pub fn open(resources: &'a Resources, may_slide: bool) -> Result<Self> {
        let writes = match resources.saving {
            Saving::Nothing => false,
            Saving::SlidingWindow => may_slide,
            Saving::Everything => true,
        };
        let file = resources.checkpoint.as_deref().filter(|_| writes).map(Checkpoint::open).transpose()?;
        Ok(Saved { resources, file })
    }

    /// The file that the run writes to.
    pub fn destination(&self) -> Option<&Path> {
        self.file.as_ref().and(self.resources.checkpoint.as_deref())
    }

    /// The classes of `games`, if the file has values for any of them.
    pub fn classes(&mut self, games: &[Game]) -> Result<Option<Vec<Class>>> {
        match (&mut self.file, &self.resources.checkpoint, self.resources.saving) {
            (Some(file), _, Saving::Everything) => file.load(games),
            (_, Some(path), Saving::SlidingWindow) if !path.exists() => Ok(None),
            (_, Some(path), _) => read_classes(path, games, self.resources.warn),
            (_, None, _) => Ok(None),
        }
    }

    /// The sliding window of `game`. Each later save must be given it, or the window that takes its place.
    pub fn window(&mut self, game: &Game) -> Result<Option<SlidingWindow>> {
        match (&mut self.file, &self.resources.checkpoint) {
            (Some(file), _) => file.load_window(game),
            (None, Some(path)) => checkpoint::read_window(path, game),
            (None, None) => Ok(None),
        }
    }

    /// Writes as much of this as the run is to save.
    pub fn save<'c>(&self, classes: impl Iterator<Item = &'c Class>, window: Option<&SlidingWindow>) -> Result<()> {
        match (&self.file, self.resources.saving) {
            (Some(file), Saving::Everything) => file.save_with(classes, window),
            (Some(file), _) if window.is_some() => file.save_with([], window),
            _ => Ok(()),
        }
    }
}

/// One class of all the games, with no values yet.
pub(super) fn together(games: Vec<Game>) -> Vec<Class> {
    Vec::from_iter((!games.is_empty()).then(|| Class::new(games)))
}

/// The classes of `games`, with what values the checkpoint at `path` has for them, if it has any.
fn read_classes(path: &Path, games: &[Game], warn: fn(&str)) -> Result<Option<Vec<Class>>> {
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

/// The `saved` classes, if each game begins as it does in `fresh`.
pub(super) fn check_start(saved: Vec<Class>, fresh: &[Class]) -> Result<Vec<Class>> {
    let starts: HashMap<&Game, &Class> =
        fresh.iter().flat_map(|class| class.games.iter().map(move |game| (game, class))).collect();
    let is_wrong = |class: &Class, game| differ(&class.values, &starts[game].values);
    match saved.iter().find_map(|class| class.games.iter().find(|&game| is_wrong(class, game))) {
        Some(game) => Err(mismatch(game)),
        None => Ok(saved),
    }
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

/// Fails unless the processor computes all of `values` for `game` again.
pub(super) fn recompute(game: &Game, values: &Values, goes_on: &(dyn Fn() -> bool + Sync)) -> Result<()> {
    let mut again = Values::default();
    engine::extend(game, &mut again, values.len() - 1, &|_| goes_on())?;
    if again.len() < values.len() {
        return Err(Error::Cancelled);
    }
    if again == *values { Ok(()) } else { Err(mismatch(game)) }
}

/// Whether they differ at a heap that both have.
fn differ(one: &Values, other: &Values) -> bool {
    one.iter().zip(other.iter()).any(|(a, b)| a != b)
}

/// The error for values from a card or a checkpoint that are wrong.
pub(super) fn mismatch(game: &Game) -> Error {
    Error::Failed(format!(
        "the values of {game} from the GPU or the checkpoint differ from those computed afresh; start again with \
         --backend cpu and no old checkpoint"
    ))
}
