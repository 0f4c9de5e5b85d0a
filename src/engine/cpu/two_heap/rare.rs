//! A mask and the heaps that are rare under it.

use super::{Cell, Mask};

/// A rare heap.
#[derive(Clone, Copy)]
pub struct Rare {
    pub heap: u32,
    pub value: u32,
}

pub struct RareHeaps {
    pub mask: Mask,
    /// In order, without heap 0, which is never a part.
    pub list: Vec<Rare>,
    /// The heaps before this one are sorted into rare and common.
    pub sorted: usize,
}

impl RareHeaps {
    /// No heap is sorted yet.
    pub fn new(mask: Mask) -> RareHeaps {
        RareHeaps { mask, list: Vec::new(), sorted: 1 }
    }

    /// Sorts the heaps of `g` that are new.
    pub fn sort<T: Cell>(&mut self, g: &[T]) {
        for (heap, value) in g.iter().enumerate().skip(self.sorted) {
            if self.mask.is_rare(heap, value.index()) {
                self.list.push(Rare { heap: heap as u32, value: value.index() as u32 });
            }
        }
        self.sorted = g.len();
    }
}

/// The rare heaps before `heap`, and the others.
pub fn split_at_heap(rare: &[Rare], heap: usize) -> (&[Rare], &[Rare]) {
    rare.split_at(rare.partition_point(|rare| (rare.heap as usize) < heap))
}
