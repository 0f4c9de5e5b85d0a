//! Short stretches that a sliding window keeps of the heaps that it drops.
//!
//! Past the rare heaps, each guess follows from a fixed number of values before it. So the heaps after a landmark can
//! be computed again from it alone, and if its values ever come round again, the guesses have a period.

use memchr::memmem::Finder;

use super::super::Cell;
use super::head_and_tail::HeadAndTail;
use crate::engine::{Values, with_cells};

/// A landmark at a power of two is sought up to this many times its heap further on.
const SPAN: usize = 3;

/// The landmarks of one spacing hold at most one part in this many of a width, and are at most this many.
const WIDTH_SHARE: usize = 16;
const LONGEST_SPAN: usize = 256;

/// The values of the heaps just before `end`.
#[derive(Clone)]
pub struct Landmark {
    pub end: usize,
    pub values: Values,
}

/// The values of a landmark, found again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// The heap after the landmark.
    pub end: usize,
    /// How many heaps later they first came again.
    pub period: usize,
}

#[derive(Clone, Default)]
pub struct Landmarks {
    /// In order. The older they are, the further apart.
    pub list: Vec<Landmark>,
    pub recurrence: Option<Recurrence>,
}

impl Landmarks {
    /// Keeps the last `len` values of `held`, which is at the end of a lap, and thins out the older landmarks.
    pub fn pass(&mut self, held: &HeadAndTail, len: usize, width: usize) {
        let end = held.len();
        if self.recurrence.is_none() {
            self.list.retain(|old| end - old.end < span(len, width) << old.end.trailing_zeros());
            self.list.push(Landmark { end, values: held.values.part(held.values.len() - len..held.values.len()) });
        }
    }

    /// A bound on the values that the landmarks hold on the way to heap `heaps`.
    pub fn most_values(len: usize, width: usize, heaps: usize) -> usize {
        let places = (heaps / width).max(1);
        len * places.min(span(len, width).div_ceil(2) * (1 + places.ilog2() as usize))
    }

    /// Whether they could be those of `heaps` heaps, each with `len` values up to `peak`.
    pub fn fit(&self, len: usize, heaps: usize, peak: u32) -> bool {
        let fits = |Landmark { end, values }: &Landmark| {
            end.is_multiple_of(2) && (len..=heaps).contains(end) && values.len() == len && values.peak().0 <= peak
        };
        let is_past =
            |found: Recurrence| (len..heaps).contains(&found.end) && (1..=heaps - found.end).contains(&found.period);
        self.list.iter().all(fits) && self.list.is_sorted_by_key(|old| old.end) && self.recurrence.is_none_or(is_past)
    }

    /// Looks for a recurrence that ends in the heaps from `from` on. The latest landmark shows a short period soon.
    /// Those at powers of two show any period, by the heap that the exact-period theorem would need.
    pub fn search(&mut self, held: &HeadAndTail, from: usize) {
        let latest = self.list.last().map(|latest| latest.end);
        let is_sought =
            |old: &&Landmark| Some(old.end) == latest || old.end.is_power_of_two() && from - old.end < SPAN * old.end;
        let found = |old: &Landmark| {
            let end = with_cells!(&held.values.0, g => find(g, from - held.skipped, &old.values))?;
            Some(Recurrence { end: old.end, period: held.skipped + end - old.end })
        };
        let first = || self.list.iter().filter(is_sought).filter_map(found).min_by_key(|at| at.end + at.period);
        self.recurrence = self.recurrence.or_else(first);
    }
}

/// A landmark is kept for this many times the largest power of two that divides its heap. Those with a short `len` are
/// kept longer, which shortens replays.
fn span(len: usize, width: usize) -> usize {
    (width / len / WIDTH_SHARE).clamp(SPAN, LONGEST_SPAN)
}

/// The first index after `from` before which `g` holds `values`.
fn find<T: Cell>(g: &[T], from: usize, values: &Values) -> Option<usize> {
    let sought: Vec<T> = with_cells!(&values.0, cells => cells.iter().map(|value| T::of(value.index())).collect());
    let finder = Finder::new(bytemuck::cast_slice::<T, u8>(&sought));
    let bytes = bytemuck::cast_slice::<T, u8>(g);
    let mut at = (from + 1 - sought.len()) * size_of::<T>();
    loop {
        at += finder.find(&bytes[at..])?;
        if at.is_multiple_of(size_of::<T>()) {
            return Some(at / size_of::<T>() + sought.len());
        }
        at += 1;
    }
}
