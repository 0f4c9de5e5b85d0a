//! All that can be said of a few games.

use super::{Certificate, OnProgress};
use crate::census::{Aim, DEFAULT_HEAPS, Finding, Job};
use crate::proof::automaton::Automatic;
use crate::{Budget, Entry, Game, Outcome, Resources, Result};

/// What [`classify`] is to look at.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClassifyRequest {
    /// The games. Their order and any repeats make no difference.
    pub games: Vec<Game>,
    /// The window is heaps `0..=heaps`. The default is 1,600, and the limit 2^31 − 1.
    pub heaps: usize,
    /// The longest period to look for. The default is half of the heaps.
    pub max_period: Option<usize>,
    /// The work allowed for deciding each pattern. With `None`, patterns stay observed and every heap is computed.
    pub budget: Option<Budget>,
    /// What the run may use.
    pub resources: Resources,
}

impl ClassifyRequest {
    /// These games in the default window.
    pub fn new(games: impl IntoIterator<Item = Game>) -> ClassifyRequest {
        ClassifyRequest {
            games: Vec::from_iter(games),
            heaps: DEFAULT_HEAPS,
            max_period: None,
            budget: Some(Budget::default()),
            resources: Resources::default(),
        }
    }
}

/// Finds the class of each game. Unlike a [`crate::Census`], it also names a long pattern that broke inside the window.
///
/// ```
/// use saltus::ask::{self, ClassifyRequest, unwatched};
///
/// let game: saltus::Game = "0.205200c".parse()?;
/// let outcome = ask::classify(&ClassifyRequest::new([game.clone()]), unwatched)?;
/// let entry = outcome.get(&game).unwrap();
/// assert_eq!(entry.row.class(), "automatic");
/// assert_eq!(entry.automaton().unwrap().value(40 * 10u64.pow(15) + 19), Some(6));
/// # Ok::<(), saltus::Error>(())
/// ```
pub fn classify(request: &ClassifyRequest, on_progress: impl OnProgress) -> Result<Outcome> {
    let ClassifyRequest { games, heaps, max_period, budget, resources } = request;
    let job = Job::of(Aim::Classify, games.iter().cloned(), *heaps, resources);
    Job { max_period: *max_period, budget: *budget, ..job }.run(on_progress)
}

impl Entry<'_> {
    /// The game's automaton, if it is proved automatic.
    pub fn automaton(&self) -> Option<Automaton> {
        Automaton::of(self.finding)
    }

    /// The proof as a referee gets it, if anything is proved.
    pub fn certificate(&self) -> Option<Certificate> {
        self.finding.certificate(&self.row.game).map(Certificate::normal)
    }
}

/// A finite automaton that is proved to give every value of a game with no period.
#[derive(Clone, Debug)]
pub struct Automaton(Automatic);

impl Automaton {
    pub(super) fn of(finding: &Finding) -> Option<Automaton> {
        finding.automatic().cloned().map(Automaton)
    }

    /// `G(heap)`, for any heap up to 10^18. It is `None` only where the value would not fit 64 bits.
    pub fn value(&self, heap: u64) -> Option<u64> {
        self.0.value(heap)
    }

    /// How many states it has.
    pub fn states(&self) -> usize {
        self.0.automaton().states().len()
    }

    /// The lines of the sequence's closed form, if it has one of the kinds that saltus knows.
    pub fn formula(&self) -> Option<Vec<String>> {
        self.0.clauses()
    }
}
