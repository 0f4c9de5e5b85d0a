//! Games whose values follow a period with a saltus, but for a twist and a chain of exceptions.
//! `docs/chained-theorem.md` states and proves the theorems.
//!
//! In `0.bf9` nearly every heap has its *plain* value, `G(n) = n`. But heap 53 has the value 19, so the value 53 is left
//! *pending*. It is an option of the next 99 heaps, and not of heap 153, which therefore takes it and leaves 153
//! pending. Such heaps are the *links* of a chain. In other games the low bits of each plain value are also changed by
//! a linear *twist* of its high bits.
//!
//! Two things can be proved of such a form. [`states`] shows that it holds for ever, wherever the links may fall.
//! [`follow`] finds where they do fall, up to heap 10^18, and may show that the chain ends.

mod aperiodic;
mod chain;
mod check;
mod discover;
mod exclusion;
mod follow;
mod form;
mod late;
mod learn;
mod moves;
mod plain;
mod states;
mod sums;
#[cfg(test)]
mod tests;
mod tex;
mod text;
mod twist;
mod witnesses;

use std::sync::Arc;

pub use chain::Chain;
pub(super) use check::check;
pub use discover::discover;
pub(super) use form::Form;
pub(super) use late::LatePattern;
pub use learn::Guess;

use self::follow::Followed;
use self::form::Setting;
use self::moves::Moves;
use super::verdict::Theorem;
use crate::Proved;

/// The names of the two theorems, as in the census's `proof` column.
pub const CHAIN_THEOREM: &str = "chain";
/// The theorem that shows a chain to have no more links.
pub const CHAIN_END_THEOREM: &str = "chain-end";

/// What the theorems make of a form.
#[derive(Clone, Debug)]
pub enum Decision {
    /// It holds for ever, and has not turned out to be a pattern.
    Chained(Chained),
    /// Its chain ends, and leaves this least pattern.
    Periodic(Proved),
    /// It holds up to heap 10^18, and nothing is proved of the later heaps.
    Followed(Arc<Chain>),
}

/// Why a theorem says nothing of a form.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Refusal {
    /// One of its conditions fails.
    Unmet(String),
    /// The check would pass a fixed limit.
    TooLarge(&'static str),
}

/// A form and the first values of its game: all that a proof needs.
#[derive(Clone, Debug)]
pub(super) struct Evidence {
    pub form: Form,
    pub values: Vec<u64>,
}

/// A form whose conditions were checked, with the figures that show how.
#[derive(Debug)]
struct Proof {
    evidence: Evidence,
    basis: Basis,
    is_aperiodic: bool,
}

#[derive(Clone, Copy, Debug)]
enum Basis {
    Chain { states: usize, most_pending: usize },
    ChainEnd { last_heap: u64 },
}

/// A closed form that is proved to give every value of a game, with its links up to heap 10^18.
#[derive(Clone, Debug)]
pub struct Chained {
    chain: Arc<Chain>,
    proof: Arc<Proof>,
}

impl Chained {
    /// The values up to heap 10^18.
    pub fn chain(&self) -> &Arc<Chain> {
        &self.chain
    }

    /// Whether the game is proved to have no period, with or without a saltus. If not, one is still possible.
    pub fn is_aperiodic(&self) -> bool {
        self.proof.is_aperiodic
    }

    /// Whether there is no link past those of [`Self::chain`].
    pub fn has_ended(&self) -> bool {
        matches!(self.proof.basis, Basis::ChainEnd { .. })
    }

    /// Whether the sequence may be automatic too: its chain has ended, or its last links fall in a doubling rhythm.
    pub fn may_be_automatic(&self) -> bool {
        let last = Vec::from_iter(self.chain.exceptions().rev());
        let doubles = |apart: usize| {
            let links = Vec::from_iter(last.iter().step_by(apart).take(3));
            matches!(links[..], [c, b, a] if (c - b) % (b - a) == 0 && ((c - b) / (b - a)).is_power_of_two())
        };
        self.has_ended() || (1..last.len() / 4).any(doubles)
    }

    /// The theorem's name, as in the census's `proof` column.
    pub fn theorem(&self) -> &'static str {
        if self.has_ended() { CHAIN_END_THEOREM } else { CHAIN_THEOREM }
    }

    /// The theorem's bound: a form that is right up to this heap is right for ever.
    pub fn last_heap(&self) -> u64 {
        self.proof.last_heap()
    }

    /// The first values and the form.
    pub(super) fn evidence(&self) -> &Evidence {
        &self.proof.evidence
    }

    /// For a chain that has ended, each link past the first values, with its value.
    pub(super) fn all_links(&self) -> Option<Vec<[u64; 2]>> {
        self.has_ended().then(|| self.chain.links_from(self.evidence().values.len() as u64).collect())
    }
}

impl Proof {
    /// Checks the conditions of the chain theorem.
    fn by_states(moves: &Moves, evidence: Evidence) -> Result<Proof, Refusal> {
        let setting = Setting::new(moves, &evidence.form, &evidence.values)?;
        let mut steady = vec![false; setting.blocks.heaps as usize];
        evidence.form.steady.iter().for_each(|&residue| steady[residue as usize] = true);
        let graph = states::check(&setting, &steady)?;
        let is_aperiodic = aperiodic::is_aperiodic(&setting, &steady, &graph)?;
        Ok(Proof {
            evidence,
            basis: Basis::Chain { states: graph.states, most_pending: graph.most_pending },
            is_aperiodic,
        })
    }

    fn last_heap(&self) -> u64 {
        match self.basis {
            Basis::Chain { .. } => self.evidence.values.len() as u64 - 1,
            Basis::ChainEnd { last_heap } => last_heap,
        }
    }
}

impl Decision {
    /// The values up to heap 10^18.
    pub fn chain(&self) -> &Arc<Chain> {
        match self {
            Decision::Chained(chained) => &chained.chain,
            Decision::Periodic(proved) => proved.chain().expect("the chain-end theorem proved it"),
            Decision::Followed(chain) => chain,
        }
    }

    /// What the chain-end theorem makes of a chain that was followed from `evidence`.
    fn of_followed(setting: &Setting, followed: Followed, evidence: Evidence) -> Decision {
        let chain = Arc::new(followed.chain);
        let Some(last_heap) = followed.end else { return Decision::Followed(chain) };
        let is_aperiodic = aperiodic::usual_twist(setting) != 0;
        let chained =
            Chained { chain, proof: Arc::new(Proof { evidence, basis: Basis::ChainEnd { last_heap }, is_aperiodic }) };
        if is_aperiodic {
            return Decision::Chained(chained);
        }
        let pattern = chained.chain.pattern();
        Decision::Periodic(Proved { pattern, theorem: Theorem::ChainEnd(chained), start: Arc::default() })
    }
}
