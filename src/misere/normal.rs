//! The heaps' normal values, and whether they are tame.
//!
//! Every position of Nim is *fickle*, with no heap above 1, or *firm*. A firm position has the same value in both kinds
//! of play, and a fickle one has 0 in one and 1 in the other. A position is *tame* if it and all that can come of it
//! are firm or fickle in that sense. A sum of tame positions is tame, and is fickle if all its parts are.
//! So tame heaps need no search: one number for each, twice its value plus 1 if it is firm, gives that of a sum.

use super::options::OptionSets;
use super::set::{Element, Set, mex};
use super::work::{Limit, Limited, MAX_ORDER, Work};
use crate::game::Rules;

const FIRM: Element = 1;

/// The normal values of the heaps from 0, as far as they have been asked for.
pub struct Normal<'a> {
    rules: Rules<'a>,
    /// For each heap, twice its value, plus [`FIRM`] if it is firm or follows a wild heap.
    kinds: Vec<Element>,
    values: Vec<u16>,
    /// A power of two above every kind.
    bound: usize,
    option_sets: OptionSets<'a>,
    first_wild: Option<usize>,
}

impl<'a> Normal<'a> {
    pub fn new(rules: Rules<'a>) -> Normal<'a> {
        let bound = 64;
        Normal {
            rules,
            kinds: vec![0],
            values: vec![0],
            bound,
            option_sets: OptionSets::new(rules, bound),
            first_wild: None,
        }
    }

    /// The values of heaps 0 to `last`.
    pub fn values(&mut self, last: usize, work: &mut Work) -> Limited<&[u16]> {
        while self.values.len() <= last {
            let options = self.option_sets.next(&self.kinds, |x, y| (x ^ y) | (x & y & FIRM), work)?;
            work.spend(100 + 8 * options.len())?;
            self.push(&options)?;
        }
        Ok(&self.values[..=last])
    }

    fn push(&mut self, options: &Set) -> Limited<()> {
        let value = mex(options.iter().map(|kind| kind / 2));
        if 2 * usize::from(value) == self.bound {
            if usize::from(value) >= MAX_ORDER {
                return Err(Limit::Order { most: MAX_ORDER });
            }
            self.bound *= 2;
            self.option_sets = OptionSets::new(self.rules, self.bound);
        }
        let mut is_firm = true;
        if self.first_wild.is_none() {
            let misere_value = if options.is_empty() { 1 } else { mex(options.iter().map(misere_value)) };
            is_firm = misere_value == value;
            if !is_firm && misere_value + value != 1 {
                self.first_wild = Some(self.values.len());
            }
        }
        self.values.push(value);
        self.kinds.push(2 * value + Element::from(is_firm));
        Ok(())
    }

    /// The first heap that is not tame, among those whose values have been asked for.
    pub fn first_wild(&self) -> Option<usize> {
        self.first_wild
    }

    /// Whether `heap` is firm, if it is known to be tame.
    pub fn is_firm(&self, heap: usize) -> Option<bool> {
        let kind = self.kinds.get(heap).filter(|_| self.first_wild.is_none_or(|wild| heap < wild));
        kind.map(|kind| kind & FIRM != 0)
    }
}

fn misere_value(kind: Element) -> u16 {
    (kind / 2) ^ u16::from(kind & FIRM == 0)
}
