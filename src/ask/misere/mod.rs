//! The questions of misère play.

mod census;
mod row;
mod solve;

use std::sync::Mutex;

use serde::{Serialize, Serializer};

use super::{Certificate, OnProgress};
use crate::census::supervise;
use crate::game::Rules;
use crate::misere::{self, Found, Genus, Goal, Growth, Presentation, Work};
use crate::{Budget, Error, Game, Progress, Resources, Result};
pub use census::{MisereCensusRequest, misere_census};
pub use row::{MisereRow, MisereStatus};
pub use solve::{MisereMethod, MisereSolution, solve_misere};

/// A few seconds for one game. It is forty times that of a census, and solves no more codes of three digits.
const DEFAULT_BUDGET: Budget = Budget(1_000_000_000);

/// Unless heaps are asked for, the genus gets the budget divided by this, so that it never takes most of the time.
const GENUS_SHARE: u64 = 100;

/// The game that [`misere`] is to analyse.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereRequest {
    /// The game.
    pub game: Game,
    /// The heap whose partial quotient is wanted, up to 100,000. The default is to go on until the game is solved.
    pub heaps: Option<usize>,
    /// The most work to do. The default is 10^9 steps.
    pub budget: Budget,
    /// What the run may use.
    pub resources: Resources,
}

impl MisereRequest {
    /// A search for the solution of `game`.
    pub fn new(game: Game) -> MisereRequest {
        MisereRequest { game, heaps: None, budget: DEFAULT_BUDGET, resources: Resources::default() }
    }
}

/// What is known of a game in misère play. With serde it is the object of `saltus misere --json`.
///
/// An element of the quotient is named by a word in the generators, such as `ab^2`, and `1` is the identity.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Misere {
    /// The verdict, as in a census.
    #[serde(flatten)]
    pub row: MisereRow,
    /// Each generator's name, and the first heap that has it for its element.
    pub generators: Vec<(String, usize)>,
    /// Pairs of equal words. Rewriting the first of each to the second takes any word to the name of its element.
    pub relations: Vec<(String, String)>,
    /// The elements of the P-portion.
    pub losing: Vec<String>,
    /// The element of each heap, from 0 to the last.
    pub pretending: Vec<String>,
    /// The genus of each heap from 0, as far as the budget reached.
    #[serde(serialize_with = "as_texts")]
    pub genus: Vec<Genus>,
    /// The heaps at which the quotient grew.
    pub growth: Vec<Growth>,
    #[serde(skip)]
    certificate: Certificate,
}

impl Misere {
    /// The proof of the quotient, and of its period and its tail if it has them.
    pub fn certificate(&self) -> &Certificate {
        &self.certificate
    }
}

fn as_texts<S: Serializer>(genera: &[Genus], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(genera.iter().map(Genus::to_string))
}

/// The misère quotient of a game, and whether it solves the game. Reaching a limit is an answer, and not an error.
///
/// ```
/// use saltus::ask::{self, MisereRequest, MisereStatus, unwatched};
///
/// let kayles = ask::misere(&MisereRequest::new("kayles".parse()?), unwatched)?;
/// assert_eq!((kayles.row.status, kayles.row.order, kayles.row.period), (MisereStatus::Wild, 40, Some(12)));
/// assert_eq!(kayles.genus[5].to_string(), "4^146");
/// # Ok::<(), saltus::Error>(())
/// ```
pub fn misere(request: &MisereRequest, mut on_progress: impl OnProgress) -> Result<Misere> {
    let MisereRequest { game, heaps, budget, resources } = request;
    let goal = goal(*heaps)?;
    let rules = Rules::of(game);
    let bytes = resources.allowance().bytes();
    let (found, genus) = with_share(resources, &mut on_progress, |goes_on| {
        let found = misere::search(rules, goal, &mut Work::new(budget.0, bytes, goes_on));
        let steps = if heaps.is_some() { budget.0 } else { budget.0 / GENUS_SHARE };
        let last = heaps.unwrap_or(found.quotient.last_heap());
        let genus = misere::genera(rules, &found.quotient, last, &mut Work::new(steps, bytes, goes_on));
        (found, genus)
    })?;
    let mut rows = [MisereRow::new(game, &found)];
    row::add_normal_classes(&mut rows, true, resources, on_progress)?;
    let [row] = rows;
    Ok(describe(row, genus, found))
}

fn describe(row: MisereRow, genus: Vec<Genus>, found: Found) -> Misere {
    let presentation = Presentation::of(&found.quotient);
    let spell = |word: &Vec<usize>| presentation.spell(word);
    let generators = presentation.generating_heaps.iter().enumerate();
    Misere {
        generators: generators.map(|(letter, &heap)| (presentation.spell(&[letter]), heap)).collect(),
        relations: presentation.relations.iter().map(|(word, name)| (spell(word), spell(name))).collect(),
        losing: presentation.losing.iter().map(spell).collect(),
        pretending: found.quotient.heaps.iter().map(|&x| spell(&presentation.names[usize::from(x)])).collect(),
        certificate: Certificate::misere(misere::Certificate::new(&row.game, &found)),
        growth: found.growth,
        genus,
        row,
    }
}

fn goal(heaps: Option<usize>) -> Result<Goal> {
    match heaps {
        None => Ok(Goal::Solution),
        Some(last @ ..=misere::MAX_HEAP) => Ok(Goal::Quotient(last)),
        Some(last) => Err(Error::Input(format!("a quotient goes up to heap {}, not {last}", misere::MAX_HEAP))),
    }
}

/// Runs `work` with a function that takes the share of it that is done, and says whether it is to go on.
fn with_share<T: Send>(
    resources: &Resources,
    mut on_progress: impl OnProgress,
    work: impl FnOnce(&(dyn Fn(f64) -> bool + Sync)) -> T + Send,
) -> Result<T> {
    let share = Mutex::new(0.0);
    let share = || share.lock().expect("nothing panics under this lock");
    let report = |progress: Progress| {
        let done = *share();
        on_progress(Progress { done, ..progress })
    };
    supervise(resources, 0, report, |tracker| {
        let answer = work(&|done| {
            *share() = done;
            tracker.go_on().is_ok()
        });
        tracker.go_on().map(|()| answer)
    })
}
