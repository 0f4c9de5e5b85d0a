//! A claim with its evidence, as a referee gets it. `docs/certificates.md` gives the format.

use serde::{Deserialize, Serialize};

use super::automaton::{self, Automatic, Decision, Fault, Formula, ProvedAutomaton};
use super::chained::{self, CHAIN_END_THEOREM, CHAIN_THEOREM, Chained, Evidence, Form};
use super::theorem::{Dimensions, PatternTheorem};
use super::verdict::Theorem;
use super::{Prover, Verdict};
use crate::pattern::automaton::Automaton;
use crate::{Budget, Error, Game, Pattern, Proved, Result, Values, engine};

const FORMAT: u64 = 1;

/// So many values are compared before any proof is tried, so that a false certificate seldom costs one.
const FIRST_LOOK: usize = 256;

/// It proves nothing until it is checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    format: u64,
    version: String,
    code: String,
    claim: Claim,
    theorem: String,
    last_heap: u128,
    evidence: Grounds,
    /// A further claim, that this gives the values of the automaton.
    #[serde(skip_serializing_if = "Option::is_none")]
    formula: Option<Box<Formula>>,
    /// The certificate of a twisted period, for an automaton that has no formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    twisted: Option<Box<Certificate>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Claim {
    Pattern { period: u64, saltus: u64, preperiod: u64 },
    Automatic {},
    Chained { aperiodic: bool },
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Grounds {
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    automaton: Option<Automaton>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<Form>,
    #[serde(skip_serializing_if = "Option::is_none")]
    links: Option<Vec<[u64; 2]>>,
}

/// What the check of a well-formed certificate finds. Each text is a sentence without its full stop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checked {
    /// Its evidence proves this claim.
    True(String),
    /// Why it does not.
    False(String),
    /// Why the check could not be finished.
    Undecided(String),
}

impl Certificate {
    /// Of a proved pattern.
    pub fn of_pattern(game: &Game, proved: &Proved) -> Certificate {
        let Pattern { period, saltus, preperiod } = proved.pattern();
        let evidence = match &proved.theorem {
            Theorem::Automaton(proof) => Grounds::of(proof),
            Theorem::ChainEnd(chained) => Grounds::of_chain(chained),
            _ => Grounds { values: Some(proved.start.iter().map(u64::from).collect()), ..Grounds::default() },
        };
        Certificate::new(
            game,
            Claim::Pattern { period, saltus, preperiod },
            proved.theorem(),
            proved.last_heap(),
            evidence,
        )
    }

    /// Of an automatic sequence.
    pub fn of_automatic(game: &Game, automatic: &Automatic) -> Certificate {
        let proof = automatic.proof();
        let bare =
            Certificate::new(game, Claim::Automatic {}, automaton::THEOREM, proof.last_heap(), Grounds::of(proof));
        let twisted = automatic.twisted_form().map(|form| Box::new(Certificate::of_chained(game, form)));
        Certificate { formula: automatic.formula().cloned().map(Box::new), twisted, ..bare }
    }

    /// Of a chained sequence.
    pub fn of_chained(game: &Game, chained: &Chained) -> Certificate {
        let claim = Claim::Chained { aperiodic: chained.is_aperiodic() };
        Certificate::new(game, claim, chained.theorem(), chained.last_heap().into(), Grounds::of_chain(chained))
    }

    fn new(game: &Game, claim: Claim, theorem: &str, last_heap: u128, evidence: Grounds) -> Certificate {
        let version = env!("CARGO_PKG_VERSION").into();
        Certificate {
            format: FORMAT,
            version,
            code: game.whole_code(),
            claim,
            theorem: theorem.into(),
            last_heap,
            evidence,
            formula: None,
            twisted: None,
        }
    }

    /// Its automaton, if it has one.
    pub fn automaton(&self) -> Option<&Automaton> {
        self.evidence.automaton.as_ref()
    }

    /// Fails with [`Error::Input`] if it is malformed, and with [`Error::Cancelled`] once `goes_on` says no.
    pub fn check(&self, budget: Budget, goes_on: &(dyn Fn() -> bool + Sync)) -> Result<Checked> {
        let malformed = |cause: String| Err(Error::Input(cause));
        if self.format != FORMAT {
            return malformed(format!("it has format {}, and this saltus reads format {FORMAT}", self.format));
        }
        let game: Game = self.code.parse()?;
        if let Err(need) = Dimensions::of(&game) {
            return malformed(format!("no theorem covers {game}, since each needs {need}"));
        }
        if !game.is_written_as(&self.code) {
            return malformed(format!("{:?} is not a code in its shortest form", self.code));
        }
        let pattern = match self.claim {
            Claim::Pattern { period: 0, .. } => return malformed("the period must be at least 1".into()),
            Claim::Pattern { period, saltus, preperiod } => Some(Pattern { period, saltus, preperiod }),
            Claim::Automatic {} | Claim::Chained { .. } => None,
        };
        if self.formula.is_some() && self.theorem != automaton::THEOREM {
            return malformed("a formula needs an automaton".into());
        }
        if let Some(twisted) = &self.twisted
            && (self.theorem != automaton::THEOREM || twisted.theorem != CHAIN_END_THEOREM || twisted.code != self.code)
        {
            return malformed(
                "`twisted` needs an automaton, and must be of the same code by the chain-end theorem".into(),
            );
        }
        if matches!(self.claim, Claim::Chained { .. }) || [CHAIN_THEOREM, CHAIN_END_THEOREM].contains(&&*self.theorem) {
            return self.check_chain(&game, pattern, goes_on);
        }
        let on_values = PatternTheorem::ALL.into_iter().find(|theorem| theorem.name() == self.theorem);
        match (&self.evidence, pattern, on_values) {
            (Grounds { automaton: Some(automaton), .. }, ..) if self.theorem == automaton::THEOREM => {
                let checked = self.check_automaton(&game, pattern, automaton, budget, goes_on)?;
                let checked = match (checked, &self.formula) {
                    (Checked::True(claim), Some(formula)) => check_formula(formula, automaton, claim)?,
                    (checked, _) => checked,
                };
                let (Checked::True(claim), Some(twisted)) = (&checked, &self.twisted) else { return Ok(checked) };
                Ok(match twisted.check(budget, goes_on)? {
                    Checked::True(_) => Checked::True(format!("{claim}. Its twisted form is true as well")),
                    Checked::False(cause) => Checked::False(format!("in its twisted form, {cause}")),
                    undecided => undecided,
                })
            }
            (Grounds { values: Some(values), .. }, Some(pattern), Some(theorem)) => {
                if pattern.preperiod.checked_add(pattern.period) != Some(values.len() as u64) {
                    return malformed(format!(
                        "it has {} values, not the preperiod and one period of {pattern}",
                        values.len()
                    ));
                }
                self.check_values(&game, theorem, pattern, values, budget, goes_on)
            }
            _ => malformed(format!("no theorem {:?} goes with its claim and its evidence", self.theorem)),
        }
    }

    fn check_values(
        &self,
        game: &Game,
        theorem: PatternTheorem,
        pattern: Pattern,
        claimed: &[u64],
        budget: Budget,
        goes_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<Checked> {
        if let Err(need) = theorem.covers(game, pattern) {
            let name = theorem.name();
            return Ok(Checked::False(format!(
                "the {name} theorem does not apply to {pattern} in {game}: it needs {need}"
            )));
        }
        if pattern.saltus > 2 * pattern.period {
            return Ok(Checked::False(format!("{pattern} climbs too fast, as no value exceeds twice its heap")));
        }
        let wrong_value = |actual: &Values| {
            let (heap, (actual, claimed)) =
                actual.iter().zip(claimed).enumerate().find(|(_, (a, c))| u64::from(*a) != **c)?;
            Some(Checked::False(format!("in {game}, heap {heap} has the value {actual}, not {claimed}")))
        };
        let mut first = Values::default();
        engine::extend(game, &mut first, FIRST_LOOK, &|_| true)?;
        if let Some(wrong) = wrong_value(&first) {
            return Ok(wrong);
        }
        let prover = Prover { theorem: Some(theorem), ..Prover::new(budget) };
        let verdict = match prover.decide(&[game], pattern, &first, &|_| goes_on()) {
            // The pattern is in range, so it is the memory that falls short, and no fault of the certificate.
            Err(Error::Input(cause)) => Verdict::Undecided(cause),
            verdicts => verdicts?.remove(0),
        };
        Ok(match verdict {
            Verdict::Undecided(cause) => Checked::Undecided(cause),
            Verdict::Refuted(at) => Checked::False(format!(
                "in {game}, {pattern} first fails at heap {}, whose value is {}, not {}",
                at.heap, at.actual, at.predicted
            )),
            Verdict::Proved(proved) => {
                wrong_value(&proved.start).unwrap_or_else(|| self.with_bound(game, proved.last_heap()))
            }
        })
    }

    fn check_automaton(
        &self,
        game: &Game,
        claimed: Option<Pattern>,
        automaton: &Automaton,
        budget: Budget,
        goes_on: &dyn Fn() -> bool,
    ) -> Result<Checked> {
        let Some(decision) = automaton::decide(game, automaton, budget, goes_on)? else {
            return Ok(Checked::False(format!("{game} is no finite code with as few digits as a block has heaps")));
        };
        Ok(match (decision, claimed) {
            (Decision::Undecided(cause), _) => Checked::Undecided(cause),
            (Decision::Refuted(mistake), _) => Checked::False(format!("in {game}, the automaton {mistake}")),
            (Decision::Automatic(automatic), None) => self.with_bound(game, automatic.proof().last_heap()),
            (Decision::Automatic(_), Some(_)) => Checked::False(format!("{game} has no pattern")),
            (Decision::Periodic(least), Some(pattern)) if implies(least.pattern(), pattern) => {
                self.with_bound(game, least.last_heap())
            }
            (Decision::Periodic(least), _) => {
                Checked::False(format!("the least pattern of {game} is {}", least.pattern()))
            }
        })
    }

    fn check_chain(
        &self,
        game: &Game,
        pattern: Option<Pattern>,
        goes_on: &(dyn Fn() -> bool + Sync),
    ) -> Result<Checked> {
        let Grounds { values, form, links, .. } = &self.evidence;
        let suits_theorem = match self.claim {
            Claim::Chained { .. } if self.theorem == CHAIN_THEOREM => links.is_none(),
            Claim::Chained { .. } | Claim::Pattern { .. } => self.theorem == CHAIN_END_THEOREM && links.is_some(),
            Claim::Automatic {} => false,
        };
        let (Some(values), Some(form), true) = (values.clone(), form.clone(), suits_theorem) else {
            return Err(Error::Input(format!("no theorem {:?} goes with its claim and its evidence", self.theorem)));
        };
        let proved = match chained::check(game, Evidence { form, values }, links.as_deref(), goes_on)? {
            Ok(proved) => proved,
            Err(verdict) => return Ok(verdict),
        };
        Ok(match (self.claim, pattern, proved.pattern) {
            (Claim::Chained { aperiodic: true }, ..) if !proved.is_aperiodic => {
                Checked::False(format!("the form does not rule out a period of {game}"))
            }
            (_, Some(_), None) => Checked::False(format!("{game} has no pattern")),
            (_, Some(claimed), Some(least)) if !implies(least, claimed) => {
                Checked::False(format!("the least pattern of {game} is {least}"))
            }
            _ => self.with_bound(game, proved.last_heap.into()),
        })
    }

    /// The claim is proved, and the theorem's bound is `last_heap`.
    fn with_bound(&self, game: &Game, last_heap: u128) -> Checked {
        if last_heap != self.last_heap {
            return Checked::False(format!("the bound of the theorem is heap {last_heap}, not {}", self.last_heap));
        }
        let claim = match self.claim {
            Claim::Pattern { period, saltus, preperiod } => {
                format!("has the pattern {}", Pattern { period, saltus, preperiod })
            }
            Claim::Automatic {} => "is automatic, with no period of either kind".into(),
            Claim::Chained { aperiodic: true } => "is chained, with no period of either kind".into(),
            Claim::Chained { aperiodic: false } => "is chained".into(),
        };
        Checked::True(format!(
            "{game} {claim}, by the {} theorem. Agreement up to heap {last_heap} implies it for ever",
            self.theorem
        ))
    }
}

impl Grounds {
    fn of(proof: &ProvedAutomaton) -> Grounds {
        Grounds { automaton: Some(proof.automaton().clone()), ..Grounds::default() }
    }

    fn of_chain(chained: &Chained) -> Grounds {
        let Evidence { form, values } = chained.evidence().clone();
        Grounds { values: Some(values), automaton: None, form: Some(form), links: chained.all_links() }
    }
}

/// Adds the verdict on `formula` to the `claim` that `automaton` has proved.
fn check_formula(formula: &Formula, automaton: &Automaton, claim: String) -> Result<Checked> {
    Ok(match formula.verify(automaton) {
        Ok(()) => Checked::True(format!("{claim}. Its formula gives the same value at every heap")),
        Err(Fault::Wrong) => Checked::False("the formula does not give every heap the automaton's value".into()),
        Err(Fault::TooLarge) => Checked::Undecided("the formula is beyond the method that checks it".into()),
        Err(Fault::Malformed(rule)) => return Err(Error::Input(format!("its formula {rule}"))),
    })
}

/// Whether a sequence whose least pattern is `least` has the pattern `other`.
pub(super) fn implies(least: Pattern, other: Pattern) -> bool {
    other.period.is_multiple_of(least.period)
        && (other.period / least.period).checked_mul(least.saltus) == Some(other.saltus)
        && other.preperiod >= least.preperiod
}
