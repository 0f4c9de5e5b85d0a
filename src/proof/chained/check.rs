//! Checking the evidence of a certificate by the theorem that it names.

use super::follow::Follower;
use super::form::Setting;
use super::moves::Moves;
use super::{Decision, Evidence, Proof, Refusal};
use crate::proof::Checked;
use crate::{Error, Game, Pattern, Result, Values, engine};

/// What true evidence proves.
pub(in crate::proof) struct Conclusion {
    /// The least pattern, if the chain ends and leaves one.
    pub pattern: Option<Pattern>,
    pub is_aperiodic: bool,
    pub last_heap: u64,
}

/// Checks `evidence` by the chain-end theorem if it lists `links`, and else by the chain theorem.
///
/// The inner error is never [`Checked::True`]. The outer one is [`Error::Input`] if the evidence is malformed, and
/// [`Error::Cancelled`] once `goes_on` says no.
pub(in crate::proof) fn check(
    game: &Game,
    evidence: Evidence,
    links: Option<&[[u64; 2]]>,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> Result<Result<Conclusion, Checked>> {
    if let Some(rule) = evidence.form.malformation(&evidence.values) {
        return Err(Error::Input(format!("its form breaks a rule: {rule}")));
    }
    let refused = |refusal| match refusal {
        Refusal::Unmet(cause) => Checked::False(format!("in {game}, {cause}")),
        Refusal::TooLarge(cause) => Checked::Undecided(cause.into()),
    };
    let moves = match Moves::of(game) {
        Ok(moves) => moves,
        Err(cause) => return Ok(Err(Checked::False(cause))),
    };
    if let Err(refusal) = evidence.form.ensure_small(&evidence.values) {
        return Ok(Err(refused(refusal)));
    }
    let mut actual = Values::default();
    engine::extend(game, &mut actual, evidence.values.len().saturating_sub(1), &|_| goes_on())?;
    if actual.len() < evidence.values.len() {
        return Err(Error::Cancelled);
    }
    let mut pairs = actual.iter().zip(&evidence.values).enumerate();
    if let Some((heap, (actual, claimed))) = pairs.find(|(_, (actual, claimed))| u64::from(*actual) != **claimed) {
        return Ok(Err(Checked::False(format!("in {game}, heap {heap} has the value {actual}, not {claimed}"))));
    }
    let conclusion = match links {
        Some(links) => by_chain_end(&moves, evidence, links),
        None => Proof::by_states(&moves, evidence).map(|proof| Conclusion::of(&proof)),
    };
    Ok(conclusion.map_err(refused))
}

impl Conclusion {
    fn of(proof: &Proof) -> Conclusion {
        Conclusion { pattern: None, is_aperiodic: proof.is_aperiodic, last_heap: proof.last_heap() }
    }
}

fn by_chain_end(moves: &Moves, evidence: Evidence, links: &[[u64; 2]]) -> Result<Conclusion, Refusal> {
    let setting = Setting::new(moves, &evidence.form, &evidence.values)?;
    let followed = Follower::new(&setting)?.run(links.len())?;
    if !followed.chain.links_from(evidence.values.len() as u64).eq(links.iter().copied()) {
        return Err(Refusal::Unmet("the links are not those that are listed".into()));
    }
    match Decision::of_followed(&setting, followed, evidence) {
        Decision::Chained(chained) => Ok(Conclusion::of(&chained.proof)),
        Decision::Periodic(proved) => Ok(Conclusion {
            pattern: Some(proved.pattern()),
            is_aperiodic: false,
            last_heap: proved.last_heap() as u64,
        }),
        Decision::Followed(_) => Err(Refusal::TooLarge("the bound of the theorem lies past heap 10^18")),
    }
}
