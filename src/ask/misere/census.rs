//! A census of misère play.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::row::add_normal_classes;
use super::{MisereRow, goal, with_share};
use crate::ask::OnProgress;
use crate::game::Rules;
use crate::misere::{Work, search};
use crate::{Budget, Game, Progress, Resources, Result};

/// A quarter more than the hardest solved code of three digits needs. Most of a census goes on the codes that stay open.
pub(super) const DEFAULT_BUDGET: Budget = Budget(25_000_000);

/// The games of a [`misere_census`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereCensusRequest {
    /// The games.
    pub games: Vec<Game>,
    /// The heap whose partial quotients are wanted, up to 100,000. The default is to go on until each game is solved.
    pub heaps: Option<usize>,
    /// The most work to do for each game. The default is 2.5 × 10^7 steps.
    pub budget: Budget,
    /// What the run may use.
    pub resources: Resources,
}

impl MisereCensusRequest {
    /// A search for the solution of each of `games`.
    pub fn new(games: impl IntoIterator<Item = Game>) -> MisereCensusRequest {
        let games = Vec::from_iter(games);
        MisereCensusRequest { games, heaps: None, budget: DEFAULT_BUDGET, resources: Resources::default() }
    }
}

/// A row for each game, in the order given. The games are shared among the threads.
pub fn misere_census(request: &MisereCensusRequest, mut on_progress: impl OnProgress) -> Result<Vec<MisereRow>> {
    let MisereCensusRequest { games, heaps, budget, resources } = request;
    let goal = goal(*heaps)?;
    resources.allowance().admit(games.len())?;
    let finished = AtomicUsize::new(0);
    let rows = with_share(resources, &mut on_progress, |goes_on| {
        let bytes = resources.allowance().bytes() / rayon::current_num_threads() as u64;
        let goes_on = |_| goes_on(finished.load(Relaxed) as f64 / games.len() as f64);
        let row = |game| {
            let found =
                goes_on(0.0).then(|| search(Rules::of(game), goal, &mut Work::new(budget.0, bytes, &goes_on)))?;
            finished.fetch_add(1, Relaxed);
            Some(MisereRow::new(game, &found))
        };
        games.par_iter().with_max_len(1).map(row).collect::<Option<Vec<_>>>()
    })?;
    let mut rows = rows.expect("a run that was stopped has failed");
    add_normal_classes(&mut rows, false, resources, |progress| on_progress(Progress { done: 1.0, ..progress }))?;
    Ok(rows)
}
