//! Who wins a position in misère play, and how.

use std::time::{Duration, Instant};

use super::{DEFAULT_BUDGET, census, with_share};
use crate::ask::{self, MAX_HEAP, Move, OnProgress, SolveRequest};
use crate::game::Rules;
use crate::misere::{Answer, Found, Goal, LAST_SEARCHED, Limit, Question, Scope, Work, search};
use crate::{Error, Result};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// The steps for a quotient and for the game tree, in each of two rounds. Neither is always the quicker, so each has
/// a short turn before either has a long one.
const ROUNDS: [(u64, u64); 2] = [(census::DEFAULT_BUDGET.0, 300_000_000), (DEFAULT_BUDGET.0, u64::MAX)];

/// A position that is solved in misère play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereSolution {
    /// Whether the player to move wins. One who has no move has won.
    pub first_player_wins: bool,
    /// Winning moves, in order.
    pub moves: Vec<Move>,
    /// Whether there are more winning moves than these.
    pub truncated: bool,
    /// What the answer rests on.
    pub method: MisereMethod,
}

/// How a position was solved in misère play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MisereMethod {
    /// By the partial quotient to this heap.
    Quotient(usize),
    /// By the whole quotient, whose pretending function has this period.
    Period(usize),
    /// By normal play, which has the same winner while some heap is above this one.
    Tail(usize),
    /// By a search of the game tree.
    Search,
}

/// Who wins a position if the last player to move loses, and the winning moves.
///
/// It fails with [`Error::Undecided`] if no proved solution reaches the position, and it is too large to search in
/// the request's time, by default 10 seconds.
///
/// ```
/// use saltus::ask::{self, SolveRequest, unwatched};
///
/// let solution = ask::solve_misere(&SolveRequest::new("nim".parse()?, [1, 1, 10u64.pow(18)]), unwatched)?;
/// assert_eq!((solution.moves[0].heap, &solution.moves[0].to[..]), (2, &[1][..]));
/// # Ok::<(), saltus::Error>(())
/// ```
pub fn solve_misere(request: &SolveRequest, mut on_progress: impl OnProgress) -> Result<MisereSolution> {
    let SolveRequest { game, heaps, resources, .. } = request;
    if let Some(heap) = heaps.iter().find(|&&heap| heap > MAX_HEAP) {
        return Err(Error::Input(format!("a heap has at most 10^18 counters, not {heap}")));
    }
    if request.board.is_some() {
        let cause = "a board is known to match the heaps of its code in normal play only; give the heaps themselves";
        return Err(Error::Input(cause.into()));
    }
    let limit = request.limit.clamp(1, usize::MAX / 2);
    // One move more than is wanted shows that the list is cut.
    let question = Question { rules: Rules::of(game), heaps, most: limit + 1 };
    let (found, answer) = with_share(resources, &mut on_progress, |goes_on| attempt(request, question, goes_on))?;
    let (method, answer) = match (answer, found.tail) {
        (Ok(answered), _) => answered,
        (Err(_), Some(small)) if found.quotient.is_lost(heaps).is_none() => {
            let normal = |limit| {
                let solution = ask::solve(&SolveRequest { limit, ..request.clone() }, on_progress)?;
                let moves = solution.moves.into_iter().map(|found| (found.heap, found.to)).collect();
                Ok(Answer { is_lost: solution.value == 0, moves })
            };
            (MisereMethod::Tail(small), question.by_tail(&found.quotient, small, normal)?)
        }
        (Err(limit), _) => return Err(too_large(request, &found, limit)),
    };
    let truncated = answer.moves.len() > limit;
    let with_take = |(heap, to): (usize, Vec<u64>)| Move { heap, take: heaps[heap] - to.iter().sum::<u64>(), to };
    let mut moves = Vec::from_iter(answer.moves.into_iter().take(limit).map(with_take));
    moves.sort_unstable();
    moves.sort_by_key(|found| (found.heap, found.take, found.to.len()));
    Ok(MisereSolution { first_player_wins: !answer.is_lost, moves, truncated, method })
}

/// The last quotient that was found, and the answer, unless it needs a tail or a limit came first.
fn attempt(
    request: &SolveRequest,
    question: Question,
    goes_on: &dyn Fn(f64) -> bool,
) -> (Found, Result<(MisereMethod, Answer), Limit>) {
    let began = Instant::now();
    let time = request.time.unwrap_or(DEFAULT_TIME);
    let in_time = |_| goes_on(began.elapsed().div_duration_f64(time).min(1.0)) && began.elapsed() < time;
    let always = |_| goes_on(0.0);
    let bytes = request.resources.allowance().bytes();
    let goal = Goal::Reach(request.heaps.iter().copied().max().unwrap_or(0));
    let round = |(for_quotient, for_tree), clock: &dyn Fn(f64) -> bool| {
        let found = search(question.rules, goal, &mut Work::new(for_quotient, bytes, clock));
        let last_heap = found.quotient.last_heap();
        let period = found.period.map(|period| period.least(&found.quotient.heaps).period);
        let method = period.map_or(MisereMethod::Quotient(last_heap), MisereMethod::Period);
        let answer =
            question.by_quotient(&found, &mut Work::new(for_tree, bytes, clock)).and_then(|answer| match answer {
                Some(answer) => Ok((method, answer)),
                None if found.tail.is_some() => Err(Limit::Heaps),
                None => Ok((
                    MisereMethod::Search,
                    question.by_search(&found.quotient, &mut Work::new(for_tree, bytes, clock))?,
                )),
            });
        (found, answer)
    };
    // The first round is short and is not timed, so that an easy question has an answer on a busy machine too.
    match round(ROUNDS[0], &always) {
        (found, Err(_)) if found.tail.is_none() || found.quotient.is_lost(question.heaps).is_some() => {
            let (further, answer) = round(ROUNDS[1], &in_time);
            let is_further = answer.is_ok() || further.quotient.last_heap() >= found.quotient.last_heap();
            (if is_further { further } else { found }, answer)
        }
        answered => answered,
    }
}

fn too_large(request: &SolveRequest, found: &Found, limit: Limit) -> Error {
    let SolveRequest { game, time, .. } = request;
    let unsolved = match Scope::of(Rules::of(game)) {
        Ok(_) if found.is_solved() => format!("{game} is solved in misère play"),
        Ok(_) => format!("no misère solution of {game} was found"),
        Err(kind) => format!("the misère theorems do not cover {kind}"),
    };
    let spent = match limit {
        Limit::Memory => "it needs more than --memory allows".into(),
        Limit::Heaps => format!("the limit for that is heap {LAST_SEARCHED}"),
        _ => format!("it was not done in {} seconds, which --seconds raises", time.unwrap_or(DEFAULT_TIME).as_secs()),
    };
    let last = found.quotient.last_heap();
    Error::Undecided(format!(
        "{unsolved}, its quotient reaches heap {last}, and the position is too large to search: {spent}"
    ))
}
