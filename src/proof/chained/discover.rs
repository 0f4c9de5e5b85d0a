//! From a guess to a proof: the search for the figures that the theorems need.

use super::chain::{Chain, REACH};
use super::follow::Follower;
use super::form::{MAX_HORIZON, Setting};
use super::learn::Guess;
use super::moves::Moves;
use super::{Basis, Chained, Decision, Evidence, Proof, Refusal, states};
use crate::Game;

/// The chain theorem is tried on this many sizes of block, from the least on which the chain can be followed.
const BLOCK_SIZES: usize = 3;

/// It is tried with these multiples of the least horizon. A longer one knows more, but has more states.
const HORIZONS: [i64; 3] = [1, 2, 6];

/// What the theorems make of `guess`, whose values must be those of `game`. The work is bounded by fixed limits.
///
/// `None` if they do not cover the game, or if its chain cannot be followed to heap 10^18.
pub fn discover(game: &Game, guess: &Guess) -> Option<Decision> {
    let search = Search { moves: Moves::of(game).ok()?, guess };
    let (block, followed) = search.follow_all()?;
    Some(match followed {
        Decision::Followed(chain) => match search.any_proof(&chain, block) {
            Some(proof) => Decision::Chained(Chained { chain, proof: proof.into() }),
            None => Decision::Followed(chain),
        },
        ended => {
            let mut shorter = search.shorter_counts().filter_map(|count| search.follow(count, block).ok());
            shorter.find(|shorter| shorter.chain() == ended.chain()).unwrap_or(ended)
        }
    })
}

pub(super) struct Search<'a> {
    pub moves: Moves,
    pub guess: &'a Guess,
}

impl Search<'_> {
    /// Follows the chain from all the values, on the least block that meets the conditions, and gives that block too.
    pub fn follow_all(&self) -> Option<(i64, Decision)> {
        // Larger blocks can meet a condition that smaller ones fail, but they have the same links.
        let mut tries = self.guess.blocks().map(|block| (block, self.follow(self.guess.values.len(), block)));
        let (block, followed) = tries.find(|(_, tried)| !matches!(tried, Err(Refusal::Unmet(_))))?;
        Some((block, followed.ok()?))
    }

    fn least_horizon(&self) -> i64 {
        self.moves.most_taken + 2
    }

    /// A certificate should hold few values, so each proof is made again from the first of these counts that serves.
    fn shorter_counts(&self) -> impl Iterator<Item = usize> {
        (0..).map(|bit| 1 << bit).take_while(|&count| count < self.guess.values.len())
    }

    /// Follows the chain from the first `count` values.
    fn follow(&self, count: usize, block: i64) -> Result<Decision, Refusal> {
        let evidence = self.guess.evidence(count, block, self.least_horizon());
        let setting = Setting::new(&self.moves, &evidence.form, &evidence.values)?;
        let followed = Follower::new(&setting)?.run(usize::MAX)?;
        Ok(Decision::of_followed(&setting, followed, evidence))
    }

    /// A proof by the chain theorem, on blocks of at least `least_block` values, of the form that `chain` has.
    fn any_proof(&self, chain: &Chain, least_block: i64) -> Option<Proof> {
        let horizons = HORIZONS.map(|multiple| (multiple * self.least_horizon()).min(MAX_HORIZON));
        let blocks = self.guess.blocks().skip_while(|&block| block < least_block).take(BLOCK_SIZES);
        let strength = |proof: &Proof| match proof.basis {
            Basis::Chain { most_pending, .. } => (proof.is_aperiodic, most_pending),
            Basis::ChainEnd { .. } => (proof.is_aperiodic, 0),
        };
        blocks.flat_map(|block| horizons.map(|horizon| (block, horizon))).find_map(|(block, horizon)| {
            let whole = self.prove(chain, self.guess.values.len(), block, horizon).ok()?;
            let mut shorter = self.shorter_counts().filter_map(|count| self.prove(chain, count, block, horizon).ok());
            Some(shorter.find(|shorter| strength(shorter) == strength(&whole)).unwrap_or(whole))
        })
    }

    /// Tries the chain theorem on the first `count` values, with all the steady residues that there can be.
    fn prove(&self, chain: &Chain, count: usize, block: i64, horizon: i64) -> Result<Proof, Refusal> {
        let mut evidence: Evidence = self.guess.evidence(count, block, horizon);
        let setting = Setting::new(&self.moves, &evidence.form, &evidence.values)?;
        // The closed form gives the twists of the chain and the rule of the proof, so those must agree.
        if chain.extended_twist(&setting, setting.twist.clone(), REACH + 1) != chain.twist {
            return Err(Refusal::Unmet("the later twists are not those of the chain".into()));
        }
        let steady = states::steady_residues(&setting)?;
        evidence.form.steady =
            (0..).zip(steady).filter_map(|(residue, is_steady)| is_steady.then_some(residue)).collect();
        Proof::by_states(&self.moves, evidence)
    }
}
