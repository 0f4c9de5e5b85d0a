//! Who wins a position, and how.

use std::time::Duration;

use super::values::search;
use super::{OnProgress, Solution};
use crate::{Board, Game, Resources, Result, study};

/// The position that [`solve`] is to solve.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolveRequest {
    /// The game.
    pub game: Game,
    /// The size of each heap, up to [`super::MAX_HEAP`].
    pub heaps: Vec<u64>,
    /// With a board, the sizes are its own and not heaps of the code, both here and in the moves.
    pub board: Option<Board>,
    /// The most winning moves to list. The default is 1,000, and one is always listed if there is any.
    pub limit: usize,
    /// How long to compute values. The default is 10 seconds, or up to 300 while the largest heap is within reach.
    pub time: Option<Duration>,
    /// What the run may use.
    pub resources: Resources,
}

impl SolveRequest {
    /// The position with these heaps.
    pub fn new(game: Game, heaps: impl IntoIterator<Item = u64>) -> SolveRequest {
        let heaps = Vec::from_iter(heaps);
        SolveRequest { game, heaps, board: None, limit: 1000, time: None, resources: Resources::default() }
    }
}

/// The value of a position, and its winning moves.
///
/// It fails with [`crate::Error::Undecided`] if the value of the largest heap is not found in time.
pub fn solve(request: &SolveRequest, on_progress: impl OnProgress) -> Result<Solution> {
    let SolveRequest { game, heaps: sizes, board, limit, time, resources } = request;
    let heaps = Vec::from_iter(sizes.iter().map(|&size| board.map_or(size, |board| board.heap(size))));
    let largest = heaps.iter().copied().max().unwrap_or(0);
    let sequence = search(game, largest, *time, resources, on_progress)?;
    let mut solution = study::solve::solve(game, &sequence, &heaps, *limit)?;
    if let Some(board) = board {
        for found in &mut solution.moves {
            found.to = board.sizes(&found.to);
            found.take = sizes[found.heap].saturating_sub(found.to.iter().sum());
        }
        solution.moves.sort_by_cached_key(|found| (found.heap, found.take, found.to.len(), found.to.clone()));
        solution.moves.dedup();
    }
    Ok(solution)
}
