//! A set of low parts for each of a run of heaps.
//!
//! The bits are stored a word of values at a time, heap after heap, so that moving a whole grid along the heaps or
//! nim-adding a value to it is a few long, vectorised loops.

use std::ops::Range;

use super::Pulse;
use super::blocks::Member;
use crate::Result;
use crate::engine::many_part::nim_add_within_words;

#[derive(Clone)]
pub(super) struct Grid {
    pub heaps: Range<i64>,
    /// `Q`.
    height: usize,
    words: Vec<u64>,
}

impl Grid {
    pub fn empty(heaps: Range<i64>, height: usize) -> Grid {
        Grid { words: vec![0; (heaps.end - heaps.start) as usize * height.div_ceil(64)], heaps, height }
    }

    /// The sum of no parts: value 0 at heap 0.
    pub fn nothing(height: usize) -> Grid {
        let mut grid = Grid::empty(0..1, height);
        grid.words[0] = 1;
        grid
    }

    /// The heaps over which `members`, in order, spread.
    pub fn extent(members: &[Member]) -> Range<i64> {
        members.first().zip(members.last()).map_or(0..0, |(first, last)| first.heap..last.heap + 1)
    }

    fn len(&self) -> usize {
        (self.heaps.end - self.heaps.start) as usize
    }

    /// Every sum of an entry and one of `members`: heaps add, and values nim-add.
    pub fn plus(&self, members: &[Member], pulse: Pulse) -> Result<Grid> {
        let extent = Grid::extent(members);
        let mut sums = Grid::empty(self.heaps.start + extent.start..self.heaps.end + extent.end, self.height);
        let mut members = members.to_vec();
        // Equal low bits come together, and the next ones mostly differ in few places.
        members.sort_unstable_by_key(|member| member.low % 64);
        let mut moved = self.clone();
        let mut added = 0;
        for member in members {
            if member.low % 64 != added {
                pulse()?;
                nim_add_within_words(&mut moved.words, (member.low % 64) ^ added);
                added = member.low % 64;
            }
            sums.absorb_with(&moved, member.heap, member.low / 64);
        }
        Ok(sums)
    }

    /// Takes in the entries of `other`, each moved up by `shift` heaps, as far as they fit.
    pub fn absorb(&mut self, other: &Grid, shift: i64) {
        self.absorb_with(other, shift, 0);
    }

    /// Does what [`Grid::absorb`] does, with `64 * high` nim-added to each entry.
    fn absorb_with(&mut self, other: &Grid, shift: i64, high: usize) {
        let first = self.heaps.start.max(other.heaps.start + shift);
        let Ok(count @ 1..) = usize::try_from(self.heaps.end.min(other.heaps.end + shift) - first) else { return };
        let (to, from) = ((first - self.heaps.start) as usize, (first - shift - other.heaps.start) as usize);
        let len = self.len();
        for (word, row) in other.words.chunks_exact(other.len()).enumerate() {
            let target = &mut self.words[(word ^ high) * len + to..][..count];
            target.iter_mut().zip(&row[from..]).for_each(|(target, source)| *target |= source);
        }
    }

    pub fn clear(&mut self) {
        self.words.fill(0);
    }

    pub fn contains(&self, heap: i64, low: usize) -> bool {
        self.heaps.contains(&heap)
            && self.words[low / 64 * self.len() + (heap - self.heaps.start) as usize] >> (low % 64) & 1 != 0
    }

    /// The least low part that `heap` lacks, if it lacks one.
    pub fn mex(&self, heap: i64) -> Option<usize> {
        let column = self.words[(heap - self.heaps.start) as usize..].iter().step_by(self.len());
        let (at, word) = column.enumerate().find(|(_, word)| **word != u64::MAX)?;
        Some(at * 64 + word.trailing_ones() as usize).filter(|&low| low < self.height)
    }
}
