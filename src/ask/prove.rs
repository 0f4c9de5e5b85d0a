//! Deciding a pattern, or finding a regularity and proving it.

use super::{Automaton, Certificate, OnProgress};
use crate::census::{Aim, Finding, Job};
use crate::engine::MAX_HEAPS;
use crate::{Break, Budget, Error, Game, Pattern, Resources, Result};

/// The window in which most automata are found, and which takes well under a second to compute.
const DEFAULT_HEAPS: usize = 16_384;

/// What [`prove`] is to decide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProveRequest {
    /// The game.
    pub game: Game,
    /// The pattern to decide. The default is to look for a pattern or an automaton.
    pub pattern: Option<Pattern>,
    /// The last heap to look in, by default 16,384. Past 2^24, and up to 2^44, a sparse game goes on in a sliding
    /// window, and then for a given pattern too.
    pub heaps: usize,
    /// The most work to do.
    pub budget: Budget,
    /// Whether a proof must have a certificate. A sliding window's has none, so this rules the window out.
    pub needs_certificate: bool,
    /// What the run may use.
    pub resources: Resources,
}

impl ProveRequest {
    /// A search for a pattern or an automaton of `game`.
    pub fn new(game: Game) -> ProveRequest {
        ProveRequest {
            game,
            pattern: None,
            heaps: DEFAULT_HEAPS,
            budget: Budget::default(),
            needs_certificate: false,
            resources: Resources::default(),
        }
    }
}

/// What [`prove`] found. It displays as sentences whose first word is `proved`, `refuted` or `undecided`.
#[derive(Clone, Debug)]
pub struct Proof {
    pub(crate) game: Game,
    pub(crate) heaps: usize,
    pub(crate) given: Option<Pattern>,
    pub(crate) finding: Finding,
    pub(crate) has_slid: bool,
}

impl Proof {
    /// The name of the theorem, if anything is proved.
    pub fn theorem(&self) -> Option<&'static str> {
        self.finding.theorem()
    }

    /// The pattern that was given, or else the one that was found and stands, proved or not.
    pub fn pattern(&self) -> Option<Pattern> {
        self.given.or(self.finding.pattern())
    }

    /// Where the given pattern first fails, if it is false.
    pub fn refutation(&self) -> Option<Break> {
        match self.finding {
            Finding::Refuted { at, .. } if self.given.is_some() => Some(at),
            _ => None,
        }
    }

    /// The automaton, if the game is proved automatic.
    pub fn automaton(&self) -> Option<Automaton> {
        Automaton::of(&self.finding)
    }

    /// The proof as a referee gets it, unless there is none or a sliding window made it.
    pub fn certificate(&self) -> Option<Certificate> {
        self.finding.certificate(&self.game).map(Certificate::normal)
    }
}

/// Decides the pattern of the request, or without one looks for a pattern or an automaton and decides that.
pub fn prove(request: &ProveRequest, mut on_progress: impl OnProgress) -> Result<Proof> {
    let ProveRequest { ref game, pattern: given, heaps, budget, needs_certificate, ref resources } = *request;
    let mut job = Job::of(given.map_or(Aim::Prove, Aim::Decide), [game.clone()], heaps, resources);
    job.budget = Some(budget);
    if needs_certificate && heaps > MAX_HEAPS {
        return Err(Error::Input(format!("a certificate lists values, so with one the limit is {MAX_HEAPS} heaps")));
    }
    if needs_certificate {
        job.narrowest_window = None;
    }
    let answer = |finding, has_slid| Ok(Proof { game: game.clone(), heaps, given, finding, has_slid });
    let Some(pattern) = given else {
        let outcome = job.run(on_progress)?;
        return answer(outcome.entry(game).finding.clone(), outcome.window.is_some());
    };
    if resources.checkpoint.is_some() && !job.may_slide() {
        let cause = "with a pattern, --checkpoint serves only a sparse game, --heaps past 2^24 and no --certificate";
        return Err(Error::Input(cause.into()));
    }
    if job.may_slide() && suits_window(pattern) {
        let outcome = job.run(&mut on_progress)?;
        if outcome.window.is_some() {
            return answer(outcome.entry(game).finding.clone(), true);
        }
    }
    answer(job.decide(pattern, on_progress)?, false)
}

/// A sliding window decides exact periods, if the heaps that it compares cannot overflow.
fn suits_window(Pattern { period, saltus, preperiod }: Pattern) -> bool {
    saltus == 0 && period > 0 && preperiod.saturating_add(period) < u64::MAX / 2
}
