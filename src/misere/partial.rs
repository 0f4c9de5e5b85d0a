//! The partial quotients of a game, heap by heap.
//!
//! Most heaps fit into the quotient of the smaller ones, and the [verifier](super::verifier) finds their element.
//! When one does not, the quotient grows, and the [exact solver](super::exact) finds the new one. That would be slow
//! with hundreds of kinds of heap. So it gets only the *basic* heaps, those that did not fit when they came, and each
//! other heap is replaced by a sum of smaller basic heaps with the same element, its *stand-in*.
//!
//! In Kayles heap 3 has the stand-in 1 + 2. The new heap might tell the two apart, so every heap is then fitted into
//! the solver's answer with its true options. One that differs from its stand-in gets another, or becomes basic, and
//! the solver runs again. No answer is kept until the verifier has admitted every heap.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::exact::{self, Exact, Kind};
use super::monoid::Word;
use super::options::{OptionSets, for_each_option};
use super::quotient::Quotient;
use super::set::{Element, IDENTITY, Set};
use super::verifier::Verifier;
use super::work::{Limited, Work};
use crate::game::Rules;

/// The basic heaps that stand in for a heap, smallest first. A basic heap stands for itself.
type StandIn = Vec<usize>;

/// A heap at which the quotient grew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Growth {
    /// The heap.
    pub heap: u64,
    /// The order of the quotient with that heap.
    pub order: usize,
    /// How many of its elements are in the P-portion.
    pub p_portion: usize,
}

/// A partial quotient that can take more heaps.
pub struct Partial<'a> {
    rules: Rules<'a>,
    fitted: Fitted<'a>,
    /// The stand-in of each heap.
    stand_ins: Vec<StandIn>,
    growth: Vec<Growth>,
}

/// A monoid, and the heaps that have been fitted into it.
struct Fitted<'a> {
    quotient: Quotient,
    verifier: Verifier,
    option_sets: OptionSets<'a>,
    /// For each element, the least sum of basic heaps that has it.
    sums: Vec<StandIn>,
    /// The element of each basic heap.
    basic: FxHashMap<usize, Element>,
}

impl<'a> Partial<'a> {
    pub fn new(rules: Rules<'a>, work: &mut Work) -> Limited<Partial<'a>> {
        let fitted = Fitted::new(rules, &[], exact::solve(&[], work)?, work)?;
        Ok(Partial { rules, fitted, stand_ins: vec![StandIn::new()], growth: Vec::new() })
    }

    pub fn quotient(&self) -> &Quotient {
        &self.fitted.quotient
    }

    pub fn growth(&self) -> &[Growth] {
        &self.growth
    }

    /// Takes the next heap if it fits into the present quotient.
    pub fn fit(&mut self, work: &mut Work) -> Limited<bool> {
        let element = self.fitted.fit(work)?;
        self.stand_ins.extend(element.map(|element| self.fitted.sums[usize::from(element)].clone()));
        Ok(element.is_some())
    }

    /// Takes the next heap, which does not fit. At a limit nothing changes.
    pub fn grow(&mut self, work: &mut Work) -> Limited<()> {
        let heap = self.stand_ins.len();
        let mut stand_ins = self.stand_ins.clone();
        stand_ins.push(vec![heap]);
        let mut replaced = FxHashSet::default();
        let fitted = loop {
            let kinds = kinds(self.rules, &stand_ins, work)?;
            let mut fitted = Fitted::new(self.rules, &kinds, exact::solve(&kinds, work)?, work)?;
            if fitted.fit_all(&mut stand_ins, &mut replaced, work)? {
                break fitted;
            }
        };
        let order = fitted.quotient.monoid.order();
        if order > self.quotient().monoid.order() {
            self.growth.push(Growth { heap: heap as u64, order, p_portion: fitted.quotient.losing.len() });
        }
        self.fitted = fitted;
        self.stand_ins = stand_ins;
        Ok(())
    }
}

/// The basic heaps, with every heap in their options replaced by its stand-in.
fn kinds(rules: Rules, stand_ins: &[StandIn], work: &mut Work) -> Limited<Vec<Kind>> {
    let basic = Vec::from_iter((0..stand_ins.len()).filter(|&heap| stand_ins[heap] == [heap]));
    let mut kinds = Vec::new();
    for &heap in &basic {
        let mut options = FxHashSet::default();
        for_each_option(rules, heap as u64, work, |option, work| {
            let heaps = option.iter().flat_map(|&part| &stand_ins[part as usize]);
            let mut word = Word::from_iter(heaps.map(|heap| basic.partition_point(|smaller| smaller < heap)));
            word.sort_unstable();
            work.spend(50 + 4 * word.len())?;
            options.insert(word);
            Ok(true)
        })?;
        kinds.push(Kind { heap, options: Vec::from_iter(options) });
    }
    Ok(kinds)
}

impl<'a> Fitted<'a> {
    /// The `exact` quotient of `kinds`, with no true heap yet.
    fn new(rules: Rules<'a>, kinds: &[Kind], exact: Exact, work: &mut Work) -> Limited<Fitted<'a>> {
        let Exact { monoid, losing, generators } = exact;
        // With every kind admitted first, a heap can fit only as the element that it has beside all of them.
        let mut verifier = Verifier::new(&monoid, &losing, work)?;
        for (kind, &generator) in kinds.iter().zip(&generators) {
            let mut options = Set::empty(monoid.order());
            for word in &kind.options {
                options.insert(monoid.product(word.iter().map(|&letter| generators[letter])));
            }
            let admitted = verifier.admit(&monoid, &options, [generator].into_iter(), work)?;
            assert!(admitted.is_some(), "the verifier refused an exact quotient at heap {}", kind.heap);
        }
        let mut sums = vec![StandIn::new(); monoid.order()];
        for (element, word) in monoid.words(&generators) {
            sums[usize::from(element)] = word.into_iter().map(|letter| kinds[letter].heap).collect();
        }
        let option_sets = OptionSets::new(rules, monoid.order());
        let quotient = Quotient { monoid: Arc::new(monoid), losing, heaps: vec![IDENTITY] };
        Ok(Fitted {
            quotient,
            verifier,
            option_sets,
            sums,
            basic: kinds.iter().map(|kind| kind.heap).zip(generators).collect(),
        })
    }

    /// Takes the next heap if it fits, and gives its element.
    fn fit(&mut self, work: &mut Work) -> Limited<Option<Element>> {
        let Quotient { monoid, heaps, .. } = &mut self.quotient;
        let monoid = &**monoid;
        let options = self.option_sets.next(heaps, |x, y| monoid.times(x, y), work)?;
        let element = self.verifier.admit(monoid, &options, monoid.elements(), work)?;
        heaps.extend(element);
        Ok(element)
    }

    /// Whether every heap fits, and each basic one as its kind. It mends the stand-ins that prove wrong. A heap in
    /// `replaced` has had a second stand-in, and becomes basic if that fails too, so the mending comes to an end.
    fn fit_all(
        &mut self,
        stand_ins: &mut [StandIn],
        replaced: &mut FxHashSet<usize>,
        work: &mut Work,
    ) -> Limited<bool> {
        for (heap, stand_in) in stand_ins.iter_mut().enumerate().skip(1) {
            let expected = self.quotient.monoid.product(stand_in.iter().map(|basic| self.basic[basic]));
            let element = self.fit(work)?;
            if element == Some(expected) {
                continue;
            }
            // A basic heap can differ from its kind only through a smaller heap, whose stand-in has just been mended.
            let Some(element) = element.filter(|_| *stand_in != [heap]) else {
                *stand_in = vec![heap];
                return Ok(false);
            };
            let sum = &self.sums[usize::from(element)];
            let is_smaller = sum.last().is_none_or(|&largest| largest < heap);
            if is_smaller && replaced.insert(heap) {
                *stand_in = sum.clone();
            } else {
                *stand_in = vec![heap];
                self.basic.insert(heap, element);
            }
        }
        Ok(true)
    }
}
