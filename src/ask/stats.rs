//! The columns of Flammenkamp's tables, for any game.

use super::{OnProgress, Stats};
use crate::census::{Aim, DEFAULT_HEAPS, Job, supervise};
use crate::study::stats::Request;
use crate::{Error, Game, Outcome, Progress, Resources, Result, Saving};

/// What [`stats`] is to compute.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StatsRequest {
    /// The games, in the order of the answers.
    pub games: Vec<Game>,
    /// The last heap: by default 1,600, and up to 2^31 − 1, or 2^44 in a sparse game.
    pub heaps: usize,
    /// The mask to count rare heaps by, as `saltus stats --mask` reads it. The default is the one with the fewest.
    pub mask: Option<String>,
    /// Whether to find the depth, which takes a second pass. The default is to find it.
    pub depth: bool,
    /// What the run may use.
    pub resources: Resources,
}

impl StatsRequest {
    /// These games in the default window.
    pub fn new(games: impl IntoIterator<Item = Game>) -> StatsRequest {
        let games = Vec::from_iter(games);
        StatsRequest { games, heaps: DEFAULT_HEAPS, mask: None, depth: true, resources: Resources::default() }
    }
}

/// The rare heaps, the largest value, the depth and the period of each game.
pub fn stats(request: &StatsRequest, mut on_progress: impl OnProgress) -> Result<Vec<Stats>> {
    let StatsRequest { games, heaps, mask, depth, resources } = request;
    let mask = mask.as_deref().map(str::parse).transpose().map_err(Error::Input)?;
    let job = |games: &[Game]| Job::of(Aim::Stats, games.to_vec(), *heaps, resources);
    let alone = |game: &Game| job(std::slice::from_ref(game));
    games.iter().try_for_each(|game| alone(game).check_heaps())?;
    // A checkpoint holds all the games, so they run together if they can. Otherwise one at a time takes less memory.
    let mut together = None;
    if resources.checkpoint.is_some() && resources.saving == Saving::Everything {
        if games.iter().any(|game| alone(game).may_slide()) {
            // This run only enters each game in the file.
            Job { heaps: 0, ..job(games) }.run(&mut on_progress)?;
        } else {
            together = Some(job(games).run(&mut on_progress)?);
        }
    }
    let row = |game: &Game| {
        let request = Request { game: game.clone(), heaps: *heaps, mask, depth: *depth };
        match &together {
            Some(outcome) => second_pass(&request, outcome, resources, &mut on_progress),
            None => second_pass(&request, &alone(game).run(&mut on_progress)?, resources, &mut on_progress),
        }
    };
    games.iter().map(row).collect()
}

fn second_pass(
    request: &Request,
    outcome: &Outcome,
    resources: &Resources,
    mut on_progress: impl OnProgress,
) -> Result<Stats> {
    let on_progress = |progress| on_progress(Progress { second_pass: true, ..progress });
    supervise(resources, request.heaps_scanned(outcome), on_progress, |tracker| {
        request.stats(outcome, &|heap| tracker.reach(heap))
    })
}
