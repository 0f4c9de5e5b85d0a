//! A partial quotient.

use std::sync::Arc;

use super::monoid::Monoid;
use super::set::{Element, IDENTITY, Set};

/// The quotient `Q_n` of the sums of heaps up to `n`.
#[derive(Clone, Debug)]
pub struct Quotient {
    pub monoid: Arc<Monoid>,
    /// The P-portion: the elements of the positions that the player to move loses.
    pub losing: Set,
    /// The pretending function `Φ`: the element of each heap, from heap 0 to heap `n`.
    pub heaps: Vec<Element>,
}

impl Quotient {
    /// `Q_0`.
    pub fn trivial() -> Quotient {
        Quotient { monoid: Arc::new(Monoid::trivial()), losing: Set::empty(1), heaps: vec![IDENTITY] }
    }

    pub fn last_heap(&self) -> usize {
        self.heaps.len() - 1
    }

    /// Whether the player to move loses the sum of `heaps`, if the quotient reaches them all.
    pub fn is_lost(&self, heaps: &[u64]) -> Option<bool> {
        let times = |product, &heap: &u64| Some(self.monoid.times(product, *self.heaps.get(heap as usize)?));
        heaps.iter().rev().try_fold(IDENTITY, times).map(|product| self.losing.contains(product))
    }

    /// Each heap whose element is not a product of those of smaller heaps. Their elements generate the rest.
    pub fn generating_heaps(&self) -> Vec<usize> {
        let mut products = Set::empty(self.monoid.order());
        products.insert(IDENTITY);
        let mut generating = Vec::new();
        for (heap, &element) in self.heaps.iter().enumerate() {
            if !products.contains(element) {
                generating.push(heap);
                let mut waiting = Vec::from_iter(products.iter());
                while let Some(known) = waiting.pop() {
                    let product = self.monoid.times(known, element);
                    waiting.extend(products.insert(product).then_some(product));
                }
            }
        }
        generating
    }

    /// The elements of [`Quotient::generating_heaps`].
    pub fn generators(&self) -> Vec<Element> {
        self.generating_heaps().into_iter().map(|heap| self.heaps[heap]).collect()
    }
}
