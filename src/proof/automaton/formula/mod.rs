//! An automatic sequence in closed form: rules by residue, and families of exceptions.
//!
//! The rules are a fit, but the exceptions are all that the automaton has to them, so the whole is exact.

mod base;
mod exceptions;
mod text;

use self::base::Base;
use self::exceptions::Exceptions;
use crate::pattern::automaton::Automaton;

/// The stretches that are fitted, in columns. The odd factors allow for periods that are out of step with the blocks.
const STRETCHES: [usize; 4] = [128, 128 * 3, 128 * 5, 128 * 7];

/// The longest stretch, in heaps.
const MAX_STRETCH: usize = 1 << 21;

/// How many of the periods that fit a stretch are tried.
const TRIES: usize = 3;

/// Gives the same value as its automaton at every heap.
#[derive(Clone, Debug)]
pub struct Formula {
    base: Base,
    exceptions: Exceptions,
}

impl Formula {
    /// The formula of an automaton that gives each heap one value, if one is found.
    pub(super) fn of(automaton: &Automaton) -> Option<Formula> {
        let lengths = STRETCHES.into_iter().map(|columns| columns * automaton.block().heaps as usize);
        let bases = lengths
            .filter(|&length| length <= MAX_STRETCH)
            .flat_map(|length| Base::fitted(automaton, length).take(TRIES));
        bases.into_iter().find_map(|base| {
            let offset = base
                .rules
                .iter()
                .filter(|rule| rule.ruler != 0)
                .map(|rule| rule.offset.abs().max(base.period() - 1))
                .max();
            let mut wider = std::iter::successors(Some(automaton.clone()), Automaton::coarsened);
            let automaton = wider.find(|wider| {
                let heaps = i128::from(wider.block().heaps);
                offset.is_none_or(|offset| offset < heaps) && heaps.trailing_zeros() >= base.period().trailing_zeros()
            })?;
            Some(Formula { exceptions: Exceptions::of(&automaton, &base)?, base })
        })
    }
}
