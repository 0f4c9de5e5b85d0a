//! A sequence of Grundy values, stored as narrowly as it fits.

use std::cmp::Ordering;
use std::fmt;

/// The Grundy values `G(0), G(1), …` of a game, at one, two or four bytes a heap.
#[derive(Clone, Default)]
pub struct Values(pub(crate) Store);

/// The storage behind [`Values`], for loops that are compiled once for each width.
#[derive(Clone)]
pub(crate) enum Store {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

impl Default for Store {
    fn default() -> Self {
        Store::U8(Vec::new())
    }
}

/// Evaluates `$body` with `$cells` bound to the vector inside a [`Store`], whatever its width.
macro_rules! with_cells {
    ($store:expr, $cells:ident => $body:expr) => {
        match $store {
            $crate::engine::Store::U8($cells) => $body,
            $crate::engine::Store::U16($cells) => $body,
            $crate::engine::Store::U32($cells) => $body,
        }
    };
}
pub(crate) use with_cells;

impl Values {
    /// How many values there are: one more than the last heap.
    pub fn len(&self) -> usize {
        with_cells!(&self.0, cells => cells.len())
    }

    /// Whether there are no values, not even `G(0)`.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// `G(heap)`, or `None` past the last heap.
    pub fn get(&self, heap: usize) -> Option<u32> {
        (heap < self.len()).then(|| self.at(heap))
    }

    /// The values from heap 0.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + '_ {
        (0..self.len()).map(|heap| self.at(heap))
    }

    /// The values from heap 0, at four bytes each.
    pub fn to_vec(&self) -> Vec<u32> {
        with_cells!(&self.0, cells => cells.iter().map(|&cell| widened(cell)).collect())
    }

    #[inline]
    pub(crate) fn at(&self, heap: usize) -> u32 {
        match &self.0 {
            Store::U8(cells) => cells[heap].into(),
            Store::U16(cells) => cells[heap].into(),
            Store::U32(cells) => cells[heap],
        }
    }

    /// Appends a value, widening the storage if it must.
    #[inline]
    pub(crate) fn push(&mut self, value: u32) {
        match &mut self.0 {
            Store::U8(cells) if value <= u8::MAX.into() => cells.push(value as u8),
            Store::U16(cells) if value <= u16::MAX.into() => cells.push(value as u16),
            Store::U32(cells) => cells.push(value),
            _ => self.widen_and_push(value),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, value: u32) {
        self.0 = match &self.0 {
            Store::U8(cells) => Store::U16(cells.iter().map(|&cell| cell.into()).collect()),
            _ => Store::U32(self.to_vec()),
        };
        self.push(value);
    }

    /// Makes room for `more` values of the present width, or says that memory has run out.
    pub(crate) fn reserve(&mut self, more: usize) -> crate::Result<()> {
        let heaps = self.len() + more;
        with_cells!(&mut self.0, cells => cells.try_reserve(more).or_else(|_| cells.try_reserve_exact(more)))
            .map_err(|_| crate::Error::Failed(format!("there is not enough memory for {heaps} values")))
    }

    /// A copy of the values of `heaps`, at the same width.
    pub(crate) fn part(&self, heaps: std::ops::Range<usize>) -> Values {
        Values(match &self.0 {
            Store::U8(cells) => Store::U8(cells[heaps].to_vec()),
            Store::U16(cells) => Store::U16(cells[heaps].to_vec()),
            Store::U32(cells) => Store::U32(cells[heaps].to_vec()),
        })
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        with_cells!(&mut self.0, cells => cells.truncate(len));
    }

    /// The largest value and its first heap.
    pub(crate) fn peak(&self) -> (u32, usize) {
        with_cells!(&self.0, cells => {
            let peak = cells.iter().copied().max().unwrap_or(0);
            (widened(peak), cells.iter().position(|&cell| cell == peak).unwrap_or(0))
        })
    }

    /// Whether `rule` gives the value of every heap.
    pub(crate) fn follow(&self, rule: impl Fn(u64) -> Option<u64>) -> bool {
        (0..).zip(self.iter()).all(|(heap, value)| rule(heap) == Some(value.into()))
    }

    /// Orders sequences by the first heap at which they differ.
    pub(crate) fn compare(&self, other: &Values) -> Ordering {
        match (&self.0, &other.0) {
            (Store::U8(ours), Store::U8(theirs)) => ours.cmp(theirs),
            (Store::U16(ours), Store::U16(theirs)) => ours.cmp(theirs),
            _ => self.iter().cmp(other.iter()),
        }
    }
}

fn widened(cell: impl Into<u32>) -> u32 {
    cell.into()
}

impl Extend<u32> for Values {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, values: I) {
        values.into_iter().for_each(|value| self.push(value));
    }
}

impl FromIterator<u32> for Values {
    fn from_iter<I: IntoIterator<Item = u32>>(values: I) -> Self {
        let mut all = Values::default();
        all.extend(values);
        all
    }
}

impl PartialEq for Values {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len() && self.compare(other).is_eq()
    }
}

impl Eq for Values {}

impl fmt::Debug for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn widening_keeps_every_value() {
        let all = [0, 255, 256, 7, 65_535, 65_536, u32::MAX];
        for len in 0..=all.len() {
            assert_eq!(Values::from_iter(all[..len].iter().copied()).to_vec(), all[..len]);
        }
        assert!(matches!(Values::from_iter([255]).0, Store::U8(_)));
        assert!(matches!(Values::from_iter([65_535]).0, Store::U16(_)));
        assert_eq!(Values::from_iter([0, 70_000]).to_vec(), [0, 70_000]);
    }
}
