//! A misère solution as a referee gets it. `docs/misere-certificates.md` gives the format and the checks.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::monoid::Monoid;
use super::normal::Normal;
use super::options::OptionSets;
use super::period::Period;
use super::quotient::Quotient;
use super::scope::Scope;
use super::search::Found;
use super::set::{Element, IDENTITY, Set};
use super::tail::Tails;
use super::verifier::Verifier;
use super::work::{Limit, MAX_HEAP, MAX_ORDER, Work};
use crate::game::Rules;
use crate::proof::Checked;
use crate::{Error, Game, Result};

const FORMAT: u64 = 1;

const THEOREM: &str = "misere-quotient";

/// It proves nothing until it is checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    format: u64,
    version: String,
    code: String,
    claim: Claim,
    theorem: String,
    last_heap: u64,
    evidence: Evidence,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Claim {
    Misere {
        #[serde(skip_serializing_if = "Option::is_none")]
        period: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        preperiod: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tail: Option<u64>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Evidence {
    order: u64,
    actions: Vec<Vec<u64>>,
    losing: Vec<u64>,
    heaps: Vec<u64>,
}

/// Why a well-formed certificate is not found true.
enum Failure {
    False(String),
    Limit(Limit),
}

impl From<Limit> for Failure {
    fn from(limit: Limit) -> Failure {
        Failure::Limit(limit)
    }
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::False(otherwise())) }
}

impl Certificate {
    pub fn new(game: &Game, found: &Found) -> Certificate {
        let Quotient { monoid, losing, heaps } = &found.quotient;
        let action = |generator| monoid.elements().map(|element| monoid.times(generator, element).into()).collect();
        Certificate {
            format: FORMAT,
            version: env!("CARGO_PKG_VERSION").into(),
            code: game.whole_code(),
            claim: Claim::Misere {
                period: found.period.map(|period| period.period as u64),
                preperiod: found.period.map(|period| period.preperiod as u64),
                tail: found.tail.map(|small| small as u64),
            },
            theorem: THEOREM.into(),
            last_heap: found.quotient.last_heap() as u64,
            evidence: Evidence {
                order: monoid.order() as u64,
                actions: found.quotient.generators().into_iter().map(action).collect(),
                losing: losing.iter().map(u64::from).collect(),
                heaps: heaps.iter().map(|&element| element.into()).collect(),
            },
        }
    }

    /// Fails with [`Error::Input`] if it is malformed, and with [`Error::Cancelled`] once `goes_on` says no.
    pub fn check(&self, budget: u64, goes_on: &dyn Fn() -> bool) -> Result<Checked> {
        let game: Game = self.code.parse()?;
        if let Some(fault) = self.fault(&game) {
            return Err(Error::Input(fault));
        }
        // The limit on the order bounds the tables of a check.
        match self.verify(&game, &mut Work::new(budget, u64::MAX, &|_| goes_on())) {
            Ok(claim) => Ok(Checked::True(claim)),
            Err(Failure::False(cause)) => Ok(Checked::False(cause)),
            Err(Failure::Limit(Limit::Stopped)) => Err(Error::Cancelled),
            Err(Failure::Limit(Limit::Heaps)) => {
                Ok(Checked::Undecided(format!("it goes past the limit of heap {MAX_HEAP}")))
            }
            Err(Failure::Limit(limit)) => Ok(Checked::Undecided(limit.to_string())),
        }
    }

    /// The first rule of the format that it breaks.
    fn fault(&self, game: &Game) -> Option<String> {
        let Evidence { order, actions, losing, heaps } = &self.evidence;
        let Claim::Misere { period, preperiod, tail } = self.claim;
        if self.format != FORMAT {
            return Some(format!("it has format {}, and this saltus reads format {FORMAT}", self.format));
        }
        let rules = [
            (game.is_written_as(&self.code), "its code is not in its shortest form"),
            (self.theorem == THEOREM, "a misère claim needs the theorem misere-quotient"),
            (period.is_some() == preperiod.is_some(), "a period and a preperiod go together"),
            (![period, preperiod, tail].contains(&Some(0)), "a period, a preperiod and a tail are at least 1"),
            (actions.iter().chain([losing, heaps]).flatten().all(|x| x < order), "an element is not below the order"),
            (
                actions.iter().all(|action| action.len() as u64 == *order),
                "an action has not one entry for each element",
            ),
            (losing.is_sorted_by(|a, b| a < b), "the losing elements do not rise"),
            (heaps.len().checked_sub(1) == Some(self.last_heap as usize), "there is not one element for each heap"),
            (heaps.first() == Some(&0), "heap 0 does not have the element 0"),
        ];
        rules.into_iter().find(|(holds, _)| !holds).map(|(_, fault)| fault.into())
    }

    /// The claim, as a sentence, if the evidence proves it.
    fn verify(&self, game: &Game, work: &mut Work) -> Result<String, Failure> {
        let rules = Rules::of(game);
        let quotient = self.quotient(work)?;
        verify_quotient(rules, &quotient, work)?;
        let last = quotient.last_heap();
        let Claim::Misere { period, preperiod, tail } = self.claim;
        let size = format!("order {} with {} losing elements", quotient.monoid.order(), quotient.losing.len());
        let mut claim = format!("the misère quotient of {game} to heap {last} has {size}");
        let scope = || Scope::of(rules).map_err(|kind| Failure::False(format!("the theorems do not cover {kind}")));
        // A number past the last heap fails its bound in any case, and one near 2^64 would overflow it.
        let capped = |number: u64| number.min(last as u64 + 1) as usize;
        if let Some((period, preperiod)) = period.zip(preperiod) {
            let claimed = Period { period: capped(period), preperiod: capped(preperiod) };
            let is_reached = scope()?.period_bound(claimed).is_some_and(|bound| bound <= last);
            require(is_reached, || format!("the period theorem does not apply to that period at heap {last}"))?;
            let repeats = (1..=last).all(|heap| quotient.heaps[heap] == quotient.heaps[claimed.reduce(heap as u64)]);
            require(repeats, || "the heaps' elements do not have that period".into())?;
            claim = format!("the misère quotient of {game} has {size}, period {period} and preperiod {preperiod}");
        }
        if let Some(tail) = tail {
            let scope = scope()?;
            require(scope.tail_bound(capped(tail)) <= last, || {
                format!("the tail theorem needs more than {last} heaps")
            })?;
            let mut normal = Normal::new(rules);
            let tails = Tails { rules, scope, quotient: &quotient, values: normal.values(last, work)? };
            require(tails.holds(capped(tail), work)?, || format!("the conditions of a tail above {tail} do not hold"))?;
            claim += &format!(", and heaps above {tail} play normally");
        }
        Ok(claim)
    }

    /// The monoid of the evidence, if it is one.
    fn quotient(&self, work: &mut Work) -> Result<Quotient, Failure> {
        let Evidence { order, actions, losing, heaps } = &self.evidence;
        if *order > MAX_ORDER as u64 || self.last_heap > MAX_HEAP as u64 {
            return Err(if *order > MAX_ORDER as u64 { Limit::Order { most: MAX_ORDER } } else { Limit::Heaps }.into());
        }
        let order = *order as usize;
        let elements = |numbers: &Vec<u64>| Vec::from_iter(numbers.iter().map(|&number| number as Element));
        let actions = Vec::from_iter(actions.iter().map(elements));
        for (at, f) in actions.iter().enumerate() {
            work.spend(4 * at * order)?;
            let commutes = |g: &Vec<Element>| (0..order).all(|x| f[usize::from(g[x])] == g[usize::from(f[x])]);
            require(actions[..at].iter().all(commutes), || "two of its actions do not commute".into())?;
        }
        let monoid = Monoid::from_actions(order, &actions, work)?;
        let monoid = monoid.ok_or_else(|| Failure::False("its actions do not reach every element".into()))?;
        let losing = Set::from_fn(order, |element| losing.binary_search(&(element as u64)).is_ok());
        Ok(Quotient { monoid: Arc::new(monoid), losing, heaps: elements(heaps) })
    }
}

/// Whether `quotient` is the game's partial quotient, with every option taken from the plain list.
fn verify_quotient(rules: Rules, quotient: &Quotient, work: &mut Work) -> Result<(), Failure> {
    let Quotient { monoid, losing, heaps } = quotient;
    let is_generated = monoid.words(&quotient.generators()).len() == monoid.order();
    require(is_generated, || "some element is not that of any position".into())?;
    require(!losing.contains(IDENTITY), || "it has the empty position lost".into())?;
    let mut verifier = Verifier::new(monoid, losing, work)?;
    require(verifier.is_reduced(), || "no position tells two of its elements apart".into())?;
    let mut option_sets = OptionSets::listed(rules, monoid.order());
    for heap in 1..heaps.len() {
        let options = option_sets.next(&heaps[..heap], |x, y| monoid.times(x, y), work)?;
        let admitted = verifier.admit(monoid, &options, [heaps[heap]].into_iter(), work)?;
        require(admitted.is_some(), || {
            format!("it names the wrong winner of a position with heap {heap} or an option of one")
        })?;
    }
    Ok(())
}
