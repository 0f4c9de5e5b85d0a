//! A sequence in closed form: a rule for each residue, and the heaps that are exceptions.
//!
//! In `0.13dd`, for example, `G(7k + r) = 4k + c(r)` with `c = (-1, 0, 0, 1, 1, 2, 2)`, but for a few small heaps and
//! the *family* `G(7·2^k + 5) = 2^(k+2)`.
//!
//! `base` fits the rules to an automaton's values far out, and `exceptions` lists the heaps that they miss. Neither is
//! trusted: `verify` decides whether the result is the automaton's sequence at every heap.

mod base;
mod exceptions;
#[cfg(test)]
mod tests;
mod text;
mod verify;

use serde::{Deserialize, Serialize};

use self::base::{Base, Rule};
use self::exceptions::{Exceptions, Family, Place};
pub use self::text::{Case, Notation};
pub use self::verify::Fault;
use crate::pattern::automaton::Automaton;
use crate::{Pattern, Proved};

/// The stretches that are fitted, in columns. The odd factors allow for periods that are out of step with the blocks.
const STRETCHES: [usize; 4] = [128, 128 * 3, 128 * 5, 128 * 7];

/// The longest stretch, in heaps, which bounds the time and the memory of a fit.
const MAX_STRETCH: usize = 1 << 21;

/// How many of the periods that fit a stretch are tried. The later ones are multiples of the first, and seldom help.
const TRIES: usize = 3;

/// A value for every heap, as it is printed and as a certificate holds it.
///
/// A heap takes its value from `exceptions` or `families` if it is there, else from the one of `rules` that has its
/// residue, and else from the main rule, `G(period·k + r) = saltus·k + constants[r]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Formula {
    saltus: i128,
    /// One for each residue of the period. `None` where `rules` cover the whole residue.
    constants: Vec<Option<i128>>,
    /// The period of `rules`, a multiple of that of the main rule.
    modulus: i128,
    rules: Vec<Rule>,
    families: Vec<Family>,
    exceptions: Vec<Place>,
}

impl Formula {
    /// The formula of an automaton that gives each heap one value, if one is found.
    pub(super) fn of(automaton: &Automaton) -> Option<Formula> {
        let lengths = STRETCHES.into_iter().map(|columns| columns * automaton.block().heaps as usize);
        let mut bases = lengths
            .filter(|&length| length <= MAX_STRETCH)
            .flat_map(|length| Base::fitted(automaton, length).take(TRIES));
        bases.find_map(|base| {
            let Exceptions { families, single } = Exceptions::of(&base.widened(automaton)?, &base)?;
            let formula = Formula { families, exceptions: single, ..base.shortest() };
            formula.verify(automaton).is_ok().then_some(formula)
        })
    }

    /// The formula of a proved pattern, whose exceptions all lie before the preperiod.
    pub fn of_pattern(proved: &Proved) -> Formula {
        let Pattern { period, saltus, preperiod } = proved.pattern();
        let constant = |heap: u64| {
            let value = proved.value(heap).expect("the first values fit 64 bits");
            i128::from(value) - i128::from(saltus) * i128::from(heap / period)
        };
        let mut constants = Vec::from_iter((preperiod..preperiod + period).map(constant));
        constants.rotate_right((preperiod % period) as usize);
        let early = (0..preperiod).filter(|&heap| constant(heap) != constants[(heap % period) as usize]);
        Formula {
            saltus: saltus.into(),
            modulus: period.into(),
            rules: Vec::new(),
            families: Vec::new(),
            exceptions: early.filter_map(|heap| Some([heap.into(), proved.value(heap)?.into()])).collect(),
            constants: constants.into_iter().map(Some).collect(),
        }
    }

    /// The period of the main rule.
    pub fn period(&self) -> usize {
        self.constants.len()
    }

    /// Each residue that the main rule serves, with its constant.
    pub fn constants(&self) -> Vec<[i128; 2]> {
        (0..).zip(&self.constants).filter_map(|(residue, &constant)| Some([residue, constant?])).collect()
    }

    /// Each exceptional heap that is in no family, with its value, by rising heap.
    pub fn exceptions(&self) -> &[[i128; 2]] {
        &self.exceptions
    }
}
