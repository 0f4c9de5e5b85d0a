//! From values to verdicts and rows.
//!
//! A row is made from the whole window's values alone, however they were found. That is why retiring early,
//! resuming and sharding cannot change it.

use std::collections::HashMap;
use std::sync::Mutex;

use rayon::prelude::*;

use super::Job;
use super::lockstep::Board;
use crate::engine::{Class, Monitor};
use crate::pattern::detect;
use crate::proof::Prover;
use crate::store::row::Row;
use crate::{Budget, Error, Game, Pattern, Proved, Result, Values, Verdict};

/// Short windows suggest many false patterns, and computing on is cheaper than a hard decision.
const SHORT_WINDOW: usize = 2048;
const SHORT_BUDGET: u64 = 100_000_000;

/// Decides the patterns of classes, and remembers the proofs.
pub(super) struct Referee {
    /// For short windows, and for all others.
    provers: Option<[Prover; 2]>,
    max_period: usize,
    /// The values come from a GPU or a file, so proofs are repeated without them.
    pub wary: bool,
    proofs: Mutex<HashMap<Game, Proved>>,
}

impl Referee {
    pub fn new(job: &Job, wary: bool) -> Referee {
        let provers = job.budget.map(|budget| [Budget(budget.0.min(SHORT_BUDGET)), budget].map(Prover::new));
        Referee { provers, max_period: job.max_period(), wary, proofs: Mutex::default() }
    }

    /// A proof that stands for the whole class, if every member has one.
    pub fn settle(&self, class: &Class, monitor: &Monitor) -> Result<Option<Proved>> {
        let Some(provers) = &self.provers else { return Ok(None) };
        let Some(pattern) = detect(&class.values, self.max_period) else { return Ok(None) };
        let verdicts = self.decide(&provers[usize::from(class.reaches(SHORT_WINDOW))], class, pattern, monitor)?;
        let proofs: Option<Vec<_>> = verdicts.into_iter().map(proof).collect();
        Ok(proofs.and_then(|mut proofs| proofs.pop()))
    }

    /// One verdict for each member.
    fn decide(&self, prover: &Prover, class: &Class, pattern: Pattern, monitor: &Monitor) -> Result<Vec<Verdict>> {
        let proofs = || self.proofs.lock().expect("nothing panics under this lock");
        let recall = |game| proofs().get(game).filter(|proved| proved.pattern() == pattern).cloned();
        let recalled: Vec<_> = class.games.iter().map(recall).collect();
        let new: Vec<_> =
            class.games.iter().zip(&recalled).filter(|(_, old)| old.is_none()).map(|pair| pair.0).collect();
        let watch = |_| !monitor.is_cancelled();
        let verdicts = prover.decide(&new, pattern, &class.values, &watch)?;
        if self.wary {
            let afresh = prover.decide(&new, pattern, &Values::default(), &watch)?;
            new.iter()
                .zip(&verdicts)
                .zip(&afresh)
                .try_for_each(|((game, ours), afresh)| confirm(game, ours, afresh))?;
        }
        let proved =
            new.into_iter().zip(&verdicts).filter_map(|(game, found)| Some((game.clone(), proof(found.clone())?)));
        proofs().extend(proved);
        let mut verdicts = verdicts.into_iter();
        Ok(recalled.into_iter().filter_map(|old| old.map(Verdict::Proved).or_else(|| verdicts.next())).collect())
    }
}

/// Fails if a verdict on the census's values contradicts one made from scratch.
fn confirm(game: &Game, ours: &Verdict, afresh: &Verdict) -> Result<()> {
    let agree = match (ours, afresh) {
        (Verdict::Proved(ours), Verdict::Proved(afresh)) => ours.matches(afresh),
        (Verdict::Refuted(ours), Verdict::Refuted(afresh)) => ours == afresh,
        (_, afresh) => matches!(afresh, Verdict::Undecided(_)),
    };
    let cause = || {
        format!(
            "the values of {game} from the GPU or the checkpoint differ from those computed afresh; start again with --backend cpu and no old checkpoint"
        )
    };
    if agree { Ok(()) } else { Err(Error::Failed(cause())) }
}

fn proof(verdict: Verdict) -> Option<Proved> {
    match verdict {
        Verdict::Proved(proved) => Some(proved),
        _ => None,
    }
}

/// Every game's row and proof, in digit order.
pub(super) fn rows(
    job: &Job,
    classes: &[Class],
    referee: &Referee,
    board: &Board,
) -> Result<(Vec<Row>, Vec<Option<Proved>>)> {
    let rows_of = |class: &Class| {
        if board.monitor.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let (pattern, (max_value, max_heap)) = (detect(&class.values, job.max_period()), class.values.peak());
        let mut verdicts = match (pattern, &referee.provers) {
            (Some(pattern), Some([_, prover])) => referee.decide(prover, class, pattern, &board.monitor)?,
            _ => Vec::new(),
        }
        .into_iter();
        let row = |(index, game): (usize, &Game)| {
            let observed = Row {
                game: game.clone(),
                pattern,
                proof: None,
                heaps: job.heaps as u64,
                max_value: max_value.into(),
                max_heap: max_heap as u64,
                same_as: (index > 0).then(|| class.games[0].clone()),
                note: String::new(),
            };
            match pattern.zip(verdicts.next()) {
                None => (observed, None),
                Some((_, Verdict::Proved(proved))) => {
                    (Row { proof: Some(proved.theorem().into()), ..observed }, Some(proved))
                }
                Some((_, Verdict::Undecided(cause))) => (Row { note: format!("undecided: {cause}"), ..observed }, None),
                Some((pattern, Verdict::Refuted(at))) => {
                    let note = format!(
                        "pattern {pattern} fills the window but breaks at heap {}: the value is {} and not {}",
                        at.heap, at.actual, at.predicted
                    );
                    (Row { pattern: None, note, ..observed }, None)
                }
            }
        };
        Ok(class.games.iter().enumerate().map(row).collect::<Vec<_>>())
    };
    let by_class = classes.par_iter().with_max_len(1).map(rows_of).collect::<Result<Vec<_>>>()?;
    let mut rows: Vec<_> = by_class.into_iter().flatten().collect();
    rows.sort_by(|a, b| a.0.game.cmp(&b.0.game));
    Ok(rows.into_iter().unzip())
}
