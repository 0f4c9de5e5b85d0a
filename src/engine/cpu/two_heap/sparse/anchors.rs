//! Which reads of the planes are likeliest to give witnesses of a value.
//!
//! Fix a small heap `a`, an anchor. A split with that part has the value `x` when its other part, the partner, has the
//! value `x ^ G(a)`. So the best anchors are those whose partner needs a frequent value.

use super::super::{Cell, Takes};
use super::planes::Planes;

/// The most reads that share one shift.
const BATCH: usize = 32;

/// The reads for one value stop once a heap can expect this many witnesses. Hardly any heap then has none.
const ENOUGH: f32 = 12.0;

/// The most witnesses expected from one partner. Nearly periodic values favour some residues, so no one partner is
/// relied on.
const ENOUGH_OF_ONE: f32 = 4.0;

/// A value that needs more reads than this is cheaper to search for, heap by heap.
const MOST_READS: usize = 2048;

/// Reads whose distances back are equal modulo 8.
#[derive(Clone, Copy, Default)]
pub struct Batch {
    /// Where each is in the planes, counting from the furthest heap that a group reaches back to.
    reads: [u32; BATCH],
    len: u8,
    pub shift: u8,
    /// How many witnesses a heap can expect from them.
    pub expected: f32,
}

impl Batch {
    #[inline(always)]
    pub fn reads(&self) -> &[u32] {
        &self.reads[..self.len.into()]
    }
}

pub struct Anchors {
    /// For each value, how many heaps short of the reach the partners of its anchors lie.
    places: Vec<Vec<u32>>,
    /// The recent values, each with its share of the heaps, most frequent first.
    frequent: Vec<(usize, f32)>,
}

impl Anchors {
    /// The heaps of `first`, once for each digit that splits. A move that leaves one heap counts as one of value 0.
    pub fn new<T: Cell>(
        moves: &Takes,
        bound: usize,
        first: &[T],
        reach: usize,
        frequent: Vec<(usize, f32)>,
    ) -> Anchors {
        let mut places = vec![Vec::new(); bound];
        places[0].extend(moves.takes.iter().map(|k| (reach - k) as u32));
        for (part, value) in first.iter().enumerate().skip(1) {
            moves.splits.iter().for_each(|k| places[value.index()].push((reach - part - k) as u32));
        }
        Anchors { places, frequent }
    }

    /// The reads for `value`, the best first.
    pub fn batches(&self, value: usize, planes: &Planes) -> Vec<Batch> {
        let empty = |shift: usize| Batch { shift: shift as u8, ..Batch::default() };
        let mut full = Vec::new();
        let mut filling: [Batch; 8] = std::array::from_fn(empty);
        let mut expected = 0.0;
        for &(partner, share) in &self.frequent {
            let places = &self.places[value ^ partner];
            let places = &places[..places.len().min((ENOUGH_OF_ONE / share) as usize)];
            for &place in places {
                let batch = &mut filling[place as usize % 8];
                batch.reads[usize::from(batch.len)] = planes.start(partner) + place / 8;
                batch.len += 1;
                batch.expected += share;
                if usize::from(batch.len) == BATCH || batch.expected > 1.0 {
                    full.push(std::mem::replace(batch, empty(place as usize % 8)));
                }
            }
            expected += share * places.len() as f32;
            if expected > ENOUGH || full.len() * BATCH > MOST_READS {
                break;
            }
        }
        full.extend(filling.into_iter().filter(|batch| batch.len > 0));
        full
    }
}
