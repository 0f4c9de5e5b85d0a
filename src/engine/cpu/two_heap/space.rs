//! A mask and the heaps that are rare under it.

use super::cell::{Cell, Splat};
use super::mask::Mask;
use super::rows::RowRing;

/// How many consecutive rows [`mark_lanes`] fills.
pub const LANES: usize = 8;

/// A rare heap.
#[derive(Clone, Copy)]
pub struct Rare {
    pub heap: u32,
    pub value: u32,
}

pub struct Space {
    pub mask: Mask,
    /// In order, without heap 0, which is never a part.
    pub rare: Vec<Rare>,
    /// The heaps before this one are sorted into rare and common.
    pub sorted: usize,
}

impl Space {
    /// No heap is sorted yet.
    pub fn new(mask: Mask) -> Space {
        Space { mask, rare: Vec::new(), sorted: 1 }
    }

    /// Sorts the heaps of `g` that are new.
    pub fn sort<T: Cell>(&mut self, g: &[T]) {
        for (heap, value) in g.iter().enumerate().skip(self.sorted) {
            if self.mask.is_rare(heap, value.index()) {
                self.rare.push(Rare { heap: heap as u32, value: value.index() as u32 });
            }
        }
        self.sorted = g.len();
    }
}

/// The rare heaps before `heap`, and the others.
pub fn split_at_heap(rare: &[Rare], heap: usize) -> (&[Rare], &[Rare]) {
    rare.split_at(rare.partition_point(|rare| (rare.heap as usize) < heap))
}

/// Marks the splits with a part in `rare`, in the rows of the counts from `rest` on.
#[inline(never)]
pub fn mark_lanes<T: Cell>(rows: &mut [u8], bound: usize, g: &[T], rest: usize, rare: &[Rare]) {
    let (stride, splat) = (RowRing::stride(bound), Splat::<T>::new(bound));
    assert!(rows.len() >= LANES * stride);
    for rare in rare {
        let at = rest - rare.heap as usize;
        let partners = g[at..at + LANES].try_into().expect("the length is right");
        splat.xor_each(partners, rare.value, |lane, value| {
            // SAFETY: `Splat` keeps the value below the bound, which is at most the stride, and the lane below 8.
            unsafe { *rows.get_unchecked_mut(lane * stride + value) = 1 }
        });
    }
}
