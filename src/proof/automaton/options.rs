//! Answers what the checker asks about low options, and remembers the answers.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::bitmap::Bitmap;
use super::meter::{Interruption, Meter};
use super::pieces::{Content, PieceId};
use super::splits::{SplitId, StateSplits};
use super::terms::{TermId, Terms};
use crate::game::Rules;
use crate::pattern::automaton::{BlockSize, Point, StateId};

/// Bounds the memory of the terms and of the answers about them, to about 256 MiB each.
const MAX_TERMS: usize = 1 << 22;

/// Points are listed once there is less than one to this many words of a bitmap.
const LIST_BELOW: usize = 16;

/// Some points of a block that should be options.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Needs {
    /// All of them.
    Everything,
    /// Every low value, for the heaps of a piece.
    AllValues(PieceId),
    /// For each heap of a piece, the low values below its own.
    SmallerValues(PieceId),
}

/// Points that are not options.
pub(super) enum Missing {
    /// More than a list should hold.
    Many(Bitmap),
    /// In rising order.
    Few(Vec<Point>),
}

impl Missing {
    pub fn is_empty(&self) -> bool {
        matches!(self, Missing::Few(points) if points.is_empty())
    }
}

pub(super) struct ColumnOptions {
    pub terms: Terms,
    /// Whether a term gives some heap of a piece its own low value.
    repeats: FxHashMap<(PieceId, TermId), bool>,
    /// Sets of terms that were enough, the last useful one last.
    covers: FxHashMap<Needs, Vec<Vec<TermId>>>,
    /// All false between calls.
    marks: Vec<bool>,
}

impl ColumnOptions {
    pub fn new(rules: Rules, block: BlockSize) -> Result<ColumnOptions, Interruption> {
        let terms = Terms::new(rules, block)?;
        Ok(ColumnOptions { terms, repeats: FxHashMap::default(), covers: FxHashMap::default(), marks: Vec::new() })
    }

    /// Whether `term` gives some heap of `piece` its own low value as an option.
    pub fn repeats(&mut self, piece: PieceId, term: TermId, meter: &mut Meter) -> Result<bool, Interruption> {
        meter.spend(20)?;
        if let Some(&known) = self.repeats.get(&(piece, term)) {
            return Ok(known);
        }
        let mut points = self.terms.pieces.points(piece).to_vec();
        meter.spend(50 + points.len() / 2)?;
        let repeats = self.terms.strike(&mut points, term, meter)? > 0;
        if self.repeats.len() < 2 * MAX_TERMS {
            self.repeats.insert((piece, term), repeats);
        }
        Ok(repeats)
    }

    /// The points of `needs` that none of `terms` gives as an option.
    pub fn missing(
        &mut self,
        needs: Needs,
        mut terms: Vec<TermId>,
        meter: &mut Meter,
    ) -> Result<Missing, Interruption> {
        if self.covered_before(needs, &terms, meter)? {
            return Ok(Missing::Few(Vec::new()));
        }
        let mut left = self.bitmap(needs);
        meter.spend(4 * left.words() + 100 * terms.len())?;
        // The fullest first, since they leave the least to do, and first among them those that are at hand.
        terms.sort_by_cached_key(|&term| Reverse((self.terms.moves(term).ilog2() / 2, self.terms.is_at_hand(term))));
        let mut terms = terms.into_iter();
        let mut used = Vec::new();
        let mut count = left.len();
        let few = left.words() / LIST_BELOW;
        while count > few {
            let Some(term) = terms.next() else { return Ok(Missing::Many(left)) };
            let gone = self.terms.strike_bitmap(&mut left, term, meter)?;
            used.extend((gone > 0).then_some(term));
            count -= gone;
        }
        let mut left = left.points();
        while let Some(term) = terms.next().filter(|_| !left.is_empty()) {
            used.extend((self.terms.strike(&mut left, term, meter)? > 0).then_some(term));
        }
        if left.is_empty() {
            // The rarest term first, as it ends a comparison soonest.
            used.reverse();
            self.covers.entry(needs).or_default().push(used);
        }
        Ok(Missing::Few(left))
    }

    fn bitmap(&self, needs: Needs) -> Bitmap {
        let block = self.terms.block;
        let points = |piece| self.terms.pieces.points(piece).iter();
        match needs {
            Needs::Everything => Bitmap::under(block, (0..block.heaps).map(|heap| (heap, block.values))),
            Needs::AllValues(piece) => Bitmap::under(block, points(piece).map(|point| (point.0, block.values))),
            Needs::SmallerValues(piece) => Bitmap::under(block, points(piece).copied()),
        }
    }

    fn covered_before(&mut self, needs: Needs, terms: &[TermId], meter: &mut Meter) -> Result<bool, Interruption> {
        let Some(covers) = self.covers.get_mut(&needs) else { return Ok(false) };
        terms.iter().for_each(|&term| self.marks[term as usize] = true);
        let mut steps = 2 * terms.len();
        let found = covers.iter().rposition(|cover| {
            let shared = cover.iter().take_while(|&&term| self.marks[term as usize]).count();
            steps += 8 + shared;
            shared == cover.len()
        });
        terms.iter().for_each(|&term| self.marks[term as usize] = false);
        found.inspect(|&found| covers[found..].rotate_left(1));
        meter.spend(steps)?;
        Ok(found.is_some())
    }
}

/// The terms of each split of one automaton.
pub(super) struct SplitTerms {
    pub contents: Vec<Content>,
    origin: StateId,
    known: Vec<Option<Vec<TermId>>>,
}

impl SplitTerms {
    /// The state `origin` is the one that holds heap 0.
    pub fn new(contents: Vec<Content>, origin: StateId) -> SplitTerms {
        SplitTerms { contents, origin, known: Vec::new() }
    }

    /// The terms of any split of `set`, each once.
    pub fn of(
        &mut self,
        set: &[SplitId],
        splits: &StateSplits,
        options: &mut ColumnOptions,
        meter: &mut Meter,
    ) -> Result<Vec<TermId>, Interruption> {
        self.known.resize(splits.len(), None);
        let mut all = Vec::new();
        let mut steps = 50;
        for &id in set {
            let terms = self.known[id as usize].get_or_insert_with(|| {
                steps += 800;
                options.terms.of(splits.get(id), &self.contents, self.origin)
            });
            options.marks.resize(options.terms.len(), false);
            all.extend(terms.iter().filter(|&&term| !std::mem::replace(&mut options.marks[term as usize], true)));
            steps += 12 + 4 * terms.len();
        }
        all.iter().for_each(|&term: &TermId| options.marks[term as usize] = false);
        meter.spend(steps)?;
        if options.terms.len() > MAX_TERMS { Err(Interruption::Crowded) } else { Ok(all) }
    }
}
