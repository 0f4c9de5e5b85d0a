//! The heaps that one sequence's plot must show for its verdict to be seen.

use std::ops::RangeInclusive;

use super::outline::Outline;
use crate::engine::Method;
use crate::game::Rules;
use crate::store::row::Row;
use crate::{Game, GameClass, Pattern, Values};

/// The last heap that a browser computes in about a second: where that takes cubic time, and where quadratic.
const CUBIC_REACH: u64 = 2000;
const QUADRATIC_REACH: u64 = 20_000;

/// The fewest heaps that a plot shows, and that a close-up shows on each side.
const FEWEST_HEAPS: u64 = 60;

/// Whether the page's scripts can spell `game` and compute its values.
pub fn page_knows(game: &Game) -> bool {
    matches!(Rules::of(game), Rules::Finite(_) | Rules::Repeating { .. } | Rules::Grundy)
}

/// The plot of the rows that share a sequence and a verdict.
pub struct Picture<'a> {
    /// The first of the rows that share it.
    pub row: &'a Row,
    /// The pattern that the row speaks of, true or false.
    pub claim: Option<Pattern>,
    breaks_at: Option<u64>,
    /// The last heap that the page computes for each of the games.
    pub page_reach: u64,
    /// The last heap of the values that were outlined, and an outline for each span.
    pub(super) outlined: Option<(u64, Vec<String>)>,
    /// The lines of an automatic or a chained game's closed form.
    pub formula: Option<Vec<String>>,
}

impl<'a> Picture<'a> {
    pub(super) fn new(row: &'a Row) -> Self {
        let claim = row.pattern_in_window().or(row.refuted.map(|refuted| refuted.pattern));
        let breaks_at = row.refuted.map(|refuted| refuted.heap);
        Picture { row, claim, breaks_at, page_reach: QUADRATIC_REACH, outlined: None, formula: None }
    }

    /// Makes it serve `game` too.
    pub fn include(&mut self, game: &Game) {
        if !page_knows(game) {
            self.page_reach = 0;
        } else if !Method::of(game).has_few_options() {
            self.page_reach = self.page_reach.min(CUBIC_REACH);
        }
    }

    /// The heap that must be reached: the break, the end of the first period, or the end of the window.
    fn goal(&self) -> u64 {
        self.breaks_at.or(self.claim.map(|claim| claim.preperiod + claim.period - 1)).unwrap_or(self.row.heaps)
    }

    /// The last heap to show, some way past the goal.
    pub fn wanted(&self) -> u64 {
        let Some(Pattern { period, preperiod, .. }) = self.claim else { return self.row.heaps };
        let (least, ample) = match self.breaks_at {
            // Games that share a break may differ after it, and only the page computes each for itself.
            Some(heap) if heap > self.page_reach => return heap,
            Some(heap) => (heap, heap + (heap / 8).max(2 * period)),
            None => {
                let ample = preperiod + (preperiod / 4).max(3 * period).max(FEWEST_HEAPS);
                (preperiod + 2 * period, ample.min(self.row.heaps))
            }
        };
        if least <= self.page_reach { ample.min(self.page_reach) } else { ample }
    }

    pub(super) fn reached(&self) -> u64 {
        self.outlined.as_ref().map_or(self.page_reach, |(last, _)| *last).min(self.wanted())
    }

    /// Whether more values would make it better.
    pub fn wants_values(&self) -> bool {
        self.reached() < self.wanted()
    }

    pub(super) fn wants_formula(&self) -> bool {
        self.formula.is_none() && matches!(self.row.game_class(), GameClass::Automatic | GameClass::Chained)
    }

    /// Whether it ends before the verdict can be seen.
    pub fn falls_short(&self) -> bool {
        self.reached() < self.goal()
    }

    /// Its part of the room for outlines. A period can be seen only where nearly every heap is drawn.
    pub fn shares(&self) -> usize {
        match self.claim {
            _ if !self.wants_values() => 0,
            Some(_) => 4,
            None => 1,
        }
    }

    /// Outlines `values` if they reach further than those before, in `share_bytes` for each share.
    pub fn offer(&mut self, values: &Values, share_bytes: usize) {
        let last = (values.len() as u64).saturating_sub(1).min(self.wanted());
        if last > self.reached() {
            let last_exception = self.claim.map_or(0, |claim| claim.preperiod.saturating_sub(1));
            let outline = Outline { values, pattern: self.claim, pinned: &[last_exception, self.row.max_heap, last] };
            let shares = if self.claim.is_some() { [3, 1] } else { [1, 0] };
            let texts =
                self.spans_up_to(last).zip(shares).map(|(heaps, shares)| outline.text(heaps, shares * share_bytes));
            self.outlined = Some((last, texts.collect()));
        }
    }

    /// All heaps up to `last`; then a close-up of the break or the start of the period, if that adds anything.
    pub(super) fn spans_up_to(&self, last: u64) -> impl Iterator<Item = RangeInclusive<u64>> + use<> {
        let close_up = self.claim.and_then(|claim| {
            let middle = self.breaks_at.unwrap_or(claim.preperiod);
            let side = FEWEST_HEAPS.max(2 * claim.period);
            (middle > 3 * side && middle <= last).then(|| middle - side..=last.min(middle + side))
        });
        std::iter::once(0..=last).chain(close_up)
    }

    /// The heaps that it shows, each span with its outline unless the page computes it.
    pub fn spans(&self) -> impl Iterator<Item = (RangeInclusive<u64>, Option<&str>)> {
        let outline = |index: usize| self.outlined.as_ref().map(|(_, texts)| texts[index].as_str());
        self.spans_up_to(self.reached()).enumerate().map(move |(index, heaps)| (heaps, outline(index)))
    }
}
