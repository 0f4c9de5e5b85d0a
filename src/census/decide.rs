//! From values to findings.
//!
//! A finding depends on the whole window's values alone, however they were found. That is why retiring early,
//! resuming and sharding cannot change it.

use super::automata::AutomatonSearch;
use super::chains::ChainSearch;
use super::late::LateSearch;
use super::memo::Memo;
use super::saved::{mismatch, recompute};
use super::{Aim, Finding, Job};
use crate::engine::{Class, Monitor};
use crate::pattern::{detect, detect_broken};
use crate::proof::automaton::{Automatic, Decision};
use crate::proof::{Prover, chained};
use crate::{Budget, Error, Game, Pattern, Proved, Result, Values, Verdict};

/// Short windows suggest many false patterns, and computing on is cheaper than a hard decision.
const SHORT_WINDOW: usize = 2048;
const QUICK_BUDGET: u64 = 100_000_000;

/// Where a run's values came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provenance {
    /// This run computed them all on the processor.
    Processor,
    /// Some are a GPU's, which are only spot-checked, or were read from a checkpoint. No verdict rests on them alone.
    Elsewhere,
}

/// What a class shows short of the window's end.
pub(super) enum Standing {
    /// Each member's proof: all of one pattern, one automaton or one chain.
    Proved(Vec<Finding>),
    /// A pattern that is neither proved for all members nor refuted for all.
    Undecided(Pattern),
    Open,
}

/// What the searches make of a game whose window has no proved pattern.
struct Regularity {
    chain: Option<chained::Decision>,
    automaton: Option<Decision>,
    /// A period that only computing past the window shows.
    late: Option<Proved>,
}

impl Regularity {
    fn may_be_late(&self) -> bool {
        self.chain.is_none() && !matches!(self.automaton, Some(Decision::Automatic(_)))
    }
}

/// Finds the patterns of classes and decides them.
pub(super) struct Decider<'a> {
    job: &'a Job,
    monitor: &'a Monitor,
    pub provenance: Provenance,
    quick: Prover,
    full: Prover,
    automata: AutomatonSearch<'a>,
    chains: ChainSearch<'a>,
    late: LateSearch<'a>,
    /// The latest verdict on each game that is still being computed.
    earlier: Memo<(Pattern, Verdict)>,
}

impl<'a> Decider<'a> {
    pub fn new(job: &'a Job, monitor: &'a Monitor, provenance: Provenance) -> Self {
        let budget = job.budget.map_or(0, |budget| budget.0);
        let [quick, full] = [budget.min(QUICK_BUDGET), budget].map(|steps| Prover::new(Budget(steps)));
        let automata = AutomatonSearch::new(job, monitor);
        let chains = ChainSearch::new(job, monitor);
        let late = LateSearch::new(job, monitor);
        Decider { job, monitor, provenance, quick, full, automata, chains, late, earlier: Memo::new() }
    }

    /// Whether `class`, which is short of the window's end, needs no more computing.
    pub fn standing(&self, class: &Class) -> Result<Standing> {
        let by_pattern = self.standing_by_pattern(class)?;
        if matches!(by_pattern, Standing::Proved(_)) {
            return Ok(by_pattern);
        }
        if !self.job.aim.tries_automata() {
            return Ok(by_pattern);
        }
        let mut findings = Vec::new();
        for regularity in self.beyond_patterns(&class.games, &class.values)? {
            findings.push(match regularity {
                Regularity { automaton: Some(Decision::Automatic(automatic)), chain, .. } => {
                    with_form(automatic, chain)
                }
                Regularity { late: Some(proved), .. } => Finding::Proved(proved),
                Regularity { chain: Some(chain), .. } if self.chains.spares_computing(&chain, class) => {
                    self.of_chain(chain, Finding::Nothing)
                }
                _ => return Ok(by_pattern),
            });
        }
        // Two automata or chains that agree so far may part later in the window.
        let is_one_sequence = |finding: &Finding| match (finding, &findings[0]) {
            (Finding::Automatic(ours), Finding::Automatic(first)) => ours.automaton() == first.automaton(),
            (Finding::Proved(ours), Finding::Proved(first)) => ours.matches(first),
            (ours, first) => ours.chain().is_some() && ours.chain() == first.chain(),
        };
        Ok(if findings.iter().all(is_one_sequence) { Standing::Proved(findings) } else { by_pattern })
    }

    /// For each of `games`, which share `values`, what the searches find.
    fn beyond_patterns(&self, games: &[Game], values: &Values) -> Result<Vec<Regularity>> {
        let chains = self.chains.decide(games, values, self.provenance)?;
        // An automaton says more than a chain does, but it is far dearer to look for.
        let wants_automaton = |chain: &Option<chained::Decision>| match chain {
            None => true,
            Some(chained::Decision::Chained(chained)) => self.job.aim.wants_findings() && chained.may_be_automatic(),
            Some(chained::Decision::Followed(_)) => self.job.aim.wants_findings(),
            Some(chained::Decision::Periodic(_)) => false,
        };
        let wanting = games.iter().zip(&chains).filter(|(_, chain)| wants_automaton(chain));
        let wanting = Vec::from_iter(wanting.map(|(game, _)| game.clone()));
        let mut automata = self.automata.decide(&wanting, values)?.into_iter();
        let with_automaton = |chain| {
            let automaton = if wants_automaton(&chain) { automata.next().flatten() } else { None };
            Regularity { chain, automaton, late: None }
        };
        let mut found = Vec::from_iter(chains.into_iter().map(with_automaton));

        let candidates = games.iter().zip(&mut found).filter(|(_, regularity)| regularity.may_be_late());
        let (games, candidates): (Vec<_>, Vec<_>) = candidates.unzip();
        for (regularity, late) in candidates.into_iter().zip(self.late.decide(&games, values, &self.full)?) {
            regularity.late = late.filter(|proved| self.allows(proved.pattern()));
        }
        Ok(found)
    }

    /// `finding`, unless the decision on a `chain` tells more.
    fn of_chain(&self, chain: chained::Decision, finding: Finding) -> Finding {
        // What became of a pattern that fills the window is the verdict of a census, so it stands here too.
        let is_of_whole_window = finding.pattern().is_some()
            || finding.refutation().is_some_and(|refuted| refuted.heap > self.job.heaps as u64);
        match chain {
            chained::Decision::Followed(_) if is_of_whole_window => finding,
            chained::Decision::Chained(chained) => Finding::Chained(chained),
            chained::Decision::Periodic(proved) if self.allows(proved.pattern()) => Finding::Proved(proved),
            chained::Decision::Followed(chain) if !self.job.aim.is_census() && self.job.aim != Aim::Prove => {
                Finding::Chain(chain)
            }
            _ => finding,
        }
    }

    /// Whether the caller has set no limit that the period of `pattern` passes.
    fn allows(&self, pattern: Pattern) -> bool {
        self.job.max_period.is_none_or(|most| pattern.period <= most as u64)
    }

    fn standing_by_pattern(&self, class: &Class) -> Result<Standing> {
        let job = self.job;
        let has_findings = job.aim.wants_findings();
        // Half of a window that holds four periods cannot show a shorter one, so the whole window would agree.
        let longest = if has_findings { job.max_period().min(job.heaps / 4) } else { job.max_period() };
        let Some(pattern) = job.budget.and_then(|_| detect(&class.values, longest)) else { return Ok(Standing::Open) };
        let hurried = !class.reaches(SHORT_WINDOW) && !job.is_open_ended();
        let was_hard = matches!(self.recall(&class.games[0], pattern), Some(Verdict::Undecided(_)));
        let prover = if hurried || was_hard { &self.quick } else { &self.full };
        // Where only values are wanted, a proof that has to compute past the window saves nothing.
        let verdicts = match self.decide(prover, class, pattern, if has_findings { usize::MAX } else { job.heaps }) {
            Err(Error::Cancelled) if !self.monitor.is_cancelled() => return Ok(Standing::Undecided(pattern)),
            verdicts => verdicts?,
        };
        let proof =
            |verdict: &Verdict| matches!(verdict, Verdict::Proved(_)).then(|| Finding::of(pattern, verdict.clone()));
        if let Some(proofs) = verdicts.iter().map(proof).collect() {
            return Ok(Standing::Proved(proofs));
        }
        let refuted = verdicts.iter().all(|verdict| matches!(verdict, Verdict::Refuted(_)));
        let kept = |(_, verdict): &(&Game, Verdict)| !hurried || !matches!(verdict, Verdict::Undecided(_));
        for (game, verdict) in class.games.iter().zip(verdicts).filter(kept) {
            self.earlier.set(game, (pattern, verdict));
        }
        Ok(if refuted { Standing::Open } else { Standing::Undecided(pattern) })
    }

    /// A finding for each member of `class`, whose values are those of the window.
    pub fn findings(&self, class: &Class) -> Result<Vec<Finding>> {
        let mut findings = self.findings_by_pattern(class)?;
        if !self.job.aim.tries_automata() {
            return Ok(findings);
        }
        let open = class.games.iter().zip(&mut findings).filter(|(_, finding)| finding.proved().is_none());
        let (games, open): (Vec<Game>, Vec<_>) = open.map(|(game, finding)| (game.clone(), finding)).unzip();
        for ((game, finding), regularity) in games.iter().zip(open).zip(self.beyond_patterns(&games, &class.values)?) {
            *finding = match regularity {
                Regularity { automaton: Some(Decision::Automatic(automatic)), chain, .. } => {
                    with_form(automatic, chain)
                }
                Regularity { late: Some(proved), .. } => Finding::Proved(proved),
                Regularity { chain, automaton, .. } => {
                    match (self.improved(finding.clone(), game, automaton)?, chain) {
                        (finding, Some(chain)) if finding.proved().is_none() => self.of_chain(chain, finding),
                        (finding, _) => finding,
                    }
                }
            };
        }
        Ok(findings)
    }

    /// `finding`, unless the `decision` on an automaton that is false or merely a period tells more.
    fn improved(&self, finding: Finding, game: &Game, decision: Option<Decision>) -> Result<Finding> {
        Ok(match (decision, finding) {
            (Some(Decision::Periodic(proved)), _) if self.allows(proved.pattern()) => {
                // A theorem on patterns gives the plainer proof, where the budget allows one.
                let watch = |_| !self.monitor.is_cancelled();
                match self.full.decide(&[game], proved.pattern(), &Values::default(), &watch)?.remove(0) {
                    Verdict::Proved(plainer) => Finding::Proved(plainer),
                    Verdict::Undecided(_) => Finding::Proved(proved),
                    Verdict::Refuted(_) => {
                        return Err(Error::Failed(format!(
                            "two theorems disagree about {game}; this is a bug in saltus"
                        )));
                    }
                }
            }
            (Some(Decision::Refuted(mistake)), Finding::Nothing) => Finding::FalseAutomaton(mistake),
            (Some(Decision::Undecided(cause)), Finding::Nothing) => Finding::NoAutomaton(cause),
            (_, finding) => finding,
        })
    }

    fn findings_by_pattern(&self, class: &Class) -> Result<Vec<Finding>> {
        if self.monitor.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let all = |finding| Ok(vec![finding; class.games.len()]);
        let decided = |pattern| {
            let verdicts = self.decide(&self.full, class, pattern, usize::MAX)?;
            Ok(verdicts.into_iter().map(|verdict| Finding::of(pattern, verdict)).collect())
        };
        match detect(&class.values, usize::MAX) {
            Some(pattern) if pattern.period > self.job.max_period() as u64 => all(Finding::Overlong(pattern)),
            Some(pattern) if self.job.budget.is_none() => all(Finding::Observed { pattern, undecided: None }),
            Some(pattern) => decided(pattern),
            None if self.job.aim.is_census() => all(Finding::Nothing),
            None => detect_broken(&class.values, self.job.max_period()).map_or_else(|| all(Finding::Nothing), decided),
        }
    }

    /// What the stages have found out about `game`, with no further work.
    pub fn so_far(&self, game: &Game, values: &Values) -> Finding {
        match self.earlier.get(game) {
            Some((pattern, verdict @ Verdict::Refuted(_))) => Finding::of(pattern, verdict),
            Some((pattern, verdict)) if detect(values, usize::MAX) == Some(pattern) => Finding::of(pattern, verdict),
            _ => Finding::Nothing,
        }
    }

    /// One verdict for each member. It fails as cancelled if that means computing past heap `furthest`.
    fn decide(&self, prover: &Prover, class: &Class, pattern: Pattern, furthest: usize) -> Result<Vec<Verdict>> {
        let settled = |game| self.recall(game, pattern).filter(|verdict| !matches!(verdict, Verdict::Undecided(_)));
        let recalled: Vec<_> = class.games.iter().map(settled).collect();
        let new: Vec<_> =
            class.games.iter().zip(&recalled).filter(|(_, old)| old.is_none()).map(|pair| pair.0).collect();
        let watch = |heap| heap <= furthest && !self.monitor.is_cancelled();
        let verdicts = prover.decide(&new, pattern, &class.values, &watch)?;
        if self.provenance == Provenance::Elsewhere {
            let afresh = prover.decide(&new, pattern, &Values::default(), &watch)?;
            for ((game, ours), afresh) in new.iter().zip(&verdicts).zip(&afresh) {
                self.confirm(game, &class.values, ours, afresh)?;
            }
        }
        let mut verdicts = verdicts.into_iter();
        Ok(recalled.into_iter().filter_map(|old| old.or_else(|| verdicts.next())).collect())
    }

    /// Fails unless our verdict on `values` is borne out by one made from scratch, or by computing them again.
    fn confirm(&self, game: &Game, values: &Values, ours: &Verdict, afresh: &Verdict) -> Result<()> {
        let agree = match (ours, afresh) {
            (Verdict::Proved(ours), Verdict::Proved(afresh)) => ours.matches(afresh),
            (Verdict::Refuted(ours), Verdict::Refuted(afresh)) => ours == afresh,
            (Verdict::Undecided(_), Verdict::Undecided(_)) => true,
            (_, Verdict::Undecided(_)) => return recompute(game, values, &|| !self.monitor.is_cancelled()),
            _ => false,
        };
        if agree { Ok(()) } else { Err(mismatch(game)) }
    }

    fn recall(&self, game: &Game, pattern: Pattern) -> Option<Verdict> {
        self.earlier.get(game).filter(|(earlier, _)| *earlier == pattern).map(|(_, verdict)| verdict)
    }
}

/// The finding of an automatic game, with the closed form that its `chain` gives, if any.
fn with_form(automatic: Automatic, chain: Option<chained::Decision>) -> Finding {
    Finding::Automatic(match chain {
        Some(chained::Decision::Chained(form)) => automatic.with_twisted_form(&form),
        _ => automatic,
    })
}
