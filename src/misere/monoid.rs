//! A finite commutative monoid as a table, and the words that name its elements.

use super::set::{Element, IDENTITY, Set};
use super::work::{Limited, Work};

/// The table of a commutative monoid, whose identity is element 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Monoid {
    order: usize,
    table: Vec<Element>,
}

impl Monoid {
    /// The monoid in which multiplying `x` by generator `g` gives `actions[g][x]`. The actions must commute.
    /// `None` if they do not lead from the identity to every element.
    pub fn from_actions(order: usize, actions: &[Vec<Element>], work: &mut Work) -> Limited<Option<Monoid>> {
        work.spend(order * (order + actions.len()))?;
        let mut table = Vec::from_iter(0..order as Element);
        table.resize(order * order, IDENTITY);
        let mut seen = Set::empty(order);
        seen.insert(IDENTITY);
        let mut waiting = vec![usize::from(IDENTITY)];
        while let Some(from) = waiting.pop() {
            for action in actions.iter().filter(|action| seen.insert(action[from])) {
                let to = usize::from(action[from]);
                table.copy_within(from * order..(from + 1) * order, to * order);
                table[to * order..][..order].iter_mut().for_each(|product| *product = action[usize::from(*product)]);
                waiting.push(to);
            }
        }
        Ok((seen.len() == order).then_some(Monoid { order, table }))
    }

    /// The monoid of the identity alone.
    pub fn trivial() -> Monoid {
        Monoid { order: 1, table: vec![IDENTITY] }
    }

    pub fn order(&self) -> usize {
        self.order
    }

    pub fn elements(&self) -> impl Iterator<Item = Element> + use<> {
        0..self.order as Element
    }

    /// The products of `x` with each element.
    #[inline]
    fn row(&self, x: Element) -> &[Element] {
        &self.table[usize::from(x) * self.order..][..self.order]
    }

    #[inline]
    pub fn times(&self, x: Element, y: Element) -> Element {
        self.table[usize::from(x) * self.order + usize::from(y)]
    }

    pub fn product(&self, factors: impl IntoIterator<Item = Element>) -> Element {
        factors.into_iter().fold(IDENTITY, |product, factor| self.times(product, factor))
    }

    /// The elements whose product with `x` is in the set that has these `flags`.
    pub fn divide(&self, flags: &[bool], x: Element) -> Set {
        Set::of_flags(&Vec::from_iter(self.row(x).iter().map(|&product| flags[usize::from(product)])))
    }

    /// Each product of `generators`, with its least word, from the least word up.
    pub fn words(&self, generators: &[Element]) -> Vec<(Element, Word)> {
        let mut seen = Set::empty(self.order);
        seen.insert(IDENTITY);
        let mut found = vec![(IDENTITY, Word::new())];
        for (letter, &generator) in generators.iter().enumerate() {
            let mut next = 0;
            while let Some((element, word)) = found.get(next) {
                let product = self.times(*element, generator);
                if seen.insert(product) {
                    found.push((product, [&word[..], &[letter]].concat()));
                }
                next += 1;
            }
        }
        found
    }
}

/// A product of generators, as their numbers in rising order. Of two words, the lesser has fewer copies of the last
/// generator in which they differ, so `a³ < b < ab < b²`.
pub type Word = Vec<usize>;
