//! The low options of a split are the union of a few *terms*. This computes them, and keeps those that cost the most.
//!
//! Nothing here depends on the transitions, so the automata that one game goes through share the work.

use std::cmp::Reverse;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bitmap::{Addend, Bitmap};
use super::meter::{Interruption, MAX_WORDS, Meter};
use super::pieces::{Content, NO_PART, PieceId, Pieces};
use super::splits::StateSplit;
use crate::game::Rules;
use crate::pattern::automaton::{BlockSize, Point, StateId};

/// The most points of a block's rectangle. Sums pass through bitmaps of three times that.
const MAX_AREA: u64 = 1 << 28;

/// The steps charged for reading or writing one bit out of turn.
const LOOKUP: usize = 3;

/// The moves that leave one non-empty heap in each of these pieces.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Term {
    carry: u32,
    /// By falling number of points.
    pieces: [PieceId; 3],
}

impl Term {
    fn parts(self) -> usize {
        self.pieces.iter().filter(|&&piece| piece != NO_PART).count()
    }
}

pub(super) type TermId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Sum {
    /// The counters taken by a move with this many parts, plus a point of each piece.
    Pair(usize, PieceId, PieceId),
    Term(TermId),
}

pub(super) struct Terms {
    pub block: BlockSize,
    /// For each number of parts, how many counters a move may take, in rising order.
    pub takes: [Vec<u32>; 4],
    pub pieces: Pieces,
    list: IndexSet<Term, FxBuildHasher>,
    sums: FxHashMap<Sum, Rc<Bitmap>>,
    sum_words: u64,
}

impl Terms {
    /// For a finite code.
    pub fn new(rules: Rules, block: BlockSize) -> Result<Terms, Interruption> {
        if u64::from(block.heaps.max(64)) * u64::from(block.values) > MAX_AREA {
            return Err(Interruption::TooLarge);
        }
        let takes = |parts| rules.takes(parts, u64::MAX).map(|take| take as u32).collect();
        let takes = std::array::from_fn(takes);
        let pieces = Pieces::new(block);
        Ok(Terms { block, takes, pieces, list: IndexSet::default(), sums: FxHashMap::default(), sum_words: 0 })
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// The terms of `split` that can hold an option. The state `origin` is the one that holds heap 0.
    pub fn of(&mut self, split: StateSplit, contents: &[Content], origin: StateId) -> Vec<TermId> {
        let choices = |part: usize| {
            let state = split.parts[part];
            contents[state as usize].pieces.iter().copied().chain((state == origin).then_some(NO_PART))
        };
        let mut terms = Vec::new();
        for mut pieces in choices(0).flat_map(|a| choices(1).flat_map(move |b| choices(2).map(move |c| [a, b, c]))) {
            pieces.sort_by_key(|&piece| Reverse((self.pieces.points(piece).len(), piece)));
            let term = Term { carry: split.carry, pieces };
            if self.meets_block(term) {
                terms.push(self.list.insert_full(term).0 as TermId);
            }
        }
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// Whether the range of the heaps that have such moves meets the block.
    fn meets_block(&self, term: Term) -> bool {
        let takes = &self.takes[term.parts()];
        let start = term.carry * self.block.heaps;
        let points = term.pieces.map(|piece| self.pieces.points(piece));
        let least: u32 = points.iter().map(|points| points[0].0).sum();
        let most: u32 = points.iter().map(|points| points[points.len() - 1].0).sum();
        takes.first().is_some_and(|k| least + k < start + self.block.heaps)
            && takes.last().is_some_and(|k| most + k >= start)
    }

    /// How many moves a term has, into this block or its neighbours.
    pub fn moves(&self, id: TermId) -> usize {
        let term = self.list[id as usize];
        let sizes = term.pieces.iter().map(|&piece| self.pieces.points(piece).len());
        sizes.fold(self.takes[term.parts()].len(), usize::saturating_mul)
    }

    /// Whether its bitmap is already computed.
    pub fn is_at_hand(&self, id: TermId) -> bool {
        self.sums.contains_key(&Sum::Term(id))
    }

    /// Calls `each` with the option of every move of a term.
    fn for_each_move(&self, id: TermId, mut each: impl FnMut(Point)) {
        let term = self.list[id as usize];
        let [first, second, third] = term.pieces.map(|piece| self.pieces.points(piece));
        for (b, c) in second.iter().flat_map(|b| third.iter().map(move |c| (b, c))) {
            for (k, a) in self.takes[term.parts()].iter().flat_map(|k| first.iter().map(move |a| (k, a))) {
                let heap = (a.0 + b.0 + c.0 + k).wrapping_sub(term.carry * self.block.heaps);
                if heap < self.block.heaps {
                    each((heap, a.1 ^ b.1 ^ c.1));
                }
            }
        }
    }

    /// Takes the options of a term out of a block's bitmap, and says how many there were.
    pub fn strike_bitmap(&mut self, left: &mut Bitmap, id: TermId, meter: &mut Meter) -> Result<usize, Interruption> {
        if self.moves(id) <= left.words() {
            let mut gone = 0;
            meter.spend(20 + LOOKUP * self.moves(id))?;
            self.for_each_move(id, |option| gone += usize::from(left.take(option)));
            return Ok(gone);
        }
        meter.spend(2 * left.words())?;
        Ok(left.remove(&*self.sum(Sum::Term(id), meter)?))
    }

    /// Takes the options of a term out of `points`, which are in rising order, and says how many there were.
    pub fn strike(&mut self, points: &mut Vec<Point>, id: TermId, meter: &mut Meter) -> Result<usize, Interruption> {
        let term = self.list[id as usize];
        let before = points.len();
        let words = self.block.area() as usize / 64;
        let [first, second, third] = term.pieces;
        let pair = Sum::Pair(term.parts(), first, second);
        let by_points = LOOKUP * before * self.pieces.points(third).len();
        let by_moves = self.moves(id).saturating_mul(LOOKUP + before.max(1).ilog2() as usize);
        if self.is_at_hand(id) || by_points.min(by_moves) > words * (4 + self.pieces.addend(third).passes()) {
            let options = self.sum(Sum::Term(id), meter)?;
            meter.spend(20 + LOOKUP * before)?;
            points.retain(|&point| !options.contains(point));
        } else if by_moves <= by_points + if self.sums.contains_key(&pair) { 0 } else { words / 4 } {
            meter.spend(20 + by_moves)?;
            let mut gone = Vec::new();
            self.for_each_move(id, |option| gone.extend(points.binary_search(&option).map(|_| option)));
            gone.sort_unstable();
            if !gone.is_empty() {
                points.retain(|point| gone.binary_search(point).is_err());
            }
        } else {
            let pair = self.sum(pair, meter)?;
            let mut lookups = 0;
            let start = term.carry * self.block.heaps;
            let third = self.pieces.points(third);
            points.retain(|&(heap, value)| {
                let total = start + heap;
                let fitting = &third[..third.partition_point(|part| part.0 <= total)];
                let fitting =
                    &fitting[fitting.partition_point(|part| part.0 as usize + pair.heaps() <= total as usize)..];
                let found = fitting.iter().position(|part| pair.contains((total - part.0, value ^ part.1)));
                lookups += 4 + found.unwrap_or(fitting.len());
                found.is_none()
            });
            meter.spend(20 + LOOKUP * lookups)?;
        }
        Ok(before - points.len())
    }

    fn sum(&mut self, sum: Sum, meter: &mut Meter) -> Result<Rc<Bitmap>, Interruption> {
        if let Some(known) = self.sums.get(&sum) {
            return Ok(known.clone());
        }
        let bitmap = match sum {
            Sum::Pair(parts, first, second) => self.pair(&self.takes[parts], first, second, meter)?,
            Sum::Term(id) => {
                let term = self.list[id as usize];
                let [first, second, third] = term.pieces;
                let pair = self.sum(Sum::Pair(term.parts(), first, second), meter)?;
                let mut options = Bitmap::empty(self.block.heaps as usize, self.block.values as usize);
                options.add_sums(&pair, self.pieces.addend(third), -i64::from(term.carry * self.block.heaps), meter)?;
                options
            }
        };
        meter.spend(200 + 3 * bitmap.words())?;
        self.sum_words += 16 + bitmap.words() as u64;
        if self.sum_words > MAX_WORDS {
            self.sums.clear();
            self.sum_words = bitmap.words() as u64;
        }
        Ok(self.sums.entry(sum).or_insert(Rc::new(bitmap)).clone())
    }

    fn pair(&self, takes: &[u32], first: PieceId, second: PieceId, meter: &mut Meter) -> Result<Bitmap, Interruption> {
        let (heaps, values) = (self.block.heaps as usize, self.block.values as usize);
        let longest = takes.last().map_or(0, |&k| k as usize);
        let mut pair = Bitmap::empty(2 * heaps + longest, values);
        let taken: Vec<Point> =
            self.pieces.points(first).iter().flat_map(|a| takes.iter().map(|k| (a.0 + k, a.1))).collect();
        let (addend, second): (&Addend, _) = (self.pieces.addend(second), self.pieces.points(second));
        if LOOKUP * taken.len() * second.len() < addend.passes() * pair.words() {
            for b in second {
                meter.spend(LOOKUP * taken.len())?;
                taken.iter().for_each(|a| pair.insert((a.0 + b.0, a.1 ^ b.1)));
            }
        } else {
            let mut single = Bitmap::empty(heaps + longest, values);
            taken.into_iter().for_each(|point| single.insert(point));
            pair.add_sums(&single, addend, 0, meter)?;
        }
        Ok(pair)
    }
}
