//! Computes the true values of a column from an automaton that is right before it, however far out that is.
//!
//! Moves whose parts all lie in earlier columns are read off the automaton. The others leave one part in the column
//! itself and the rest in column 0, and are looked up heap by heap.

use rustc_hash::FxHashMap;

use super::bitmap::{Addend, Bitmap};
use super::meter::{Interruption, MAX_WORDS, Meter};
use super::options::{ColumnOptions, Missing, Needs, SplitTerms};
use super::splits::{SplitId, StateSplit, StateSplits};
use crate::pattern::automaton::{Automaton, BlockSize, Point, StateId};

/// What a move can take from a heap besides one part: counters, and up to two parts in column 0, with their nim-sum.
pub(super) struct SmallParts(Bitmap);

impl SmallParts {
    /// `first` holds the values of column 0.
    pub fn new(
        first: &[u32],
        block: BlockSize,
        options: &ColumnOptions,
        meter: &mut Meter,
    ) -> Result<SmallParts, Interruption> {
        let values = first.iter().fold(block.values as usize, |most, &value| most.max(value as usize + 1));
        if first.len() as u64 * values as u64 / 16 > MAX_WORDS {
            return Err(Interruption::TooLarge);
        }
        let parts = Addend::new((0..).zip(first.iter().copied()).skip(1).collect(), block);
        let mut sums = Bitmap::empty(first.len(), values);
        options.terms.takes[3].iter().for_each(|&k| sums.insert((k, 0)));
        for others in [2, 1] {
            let mut more = Bitmap::empty(first.len(), values);
            more.add_sums(&sums, &parts, 0, meter)?;
            options.terms.takes[others].iter().for_each(|&k| more.insert((k, 0)));
            sums = more;
        }
        Ok(SmallParts(sums))
    }
}

/// All the rows that begin with some bits. Those that have the same splits there share a node.
struct Node {
    /// How many bits are still to come.
    height: u32,
    splits: Vec<SplitId>,
    children: [Option<usize>; 2],
    /// One bit for each heap to which the earlier columns do not give every value in these rows, once that is known.
    open: Option<Vec<u64>>,
    missing: Option<Missing>,
}

pub(super) struct Column<'a, 'm> {
    column: u128,
    block: BlockSize,
    small_parts: &'a Bitmap,
    options: &'a mut ColumnOptions,
    meter: &'a mut Meter<'m>,
    splits: StateSplits,
    terms: SplitTerms,
    /// States from this number on stand for the others while the column's bits are all 0.
    in_column_0: StateId,
    nodes: Vec<Node>,
    shared: FxHashMap<(u32, Vec<SplitId>), usize>,
    words: u64,
    values: Vec<u128>,
    /// For a value, the earlier heap of this column through which it last was an option.
    witnesses: FxHashMap<u128, usize>,
}

impl<'a, 'm> Column<'a, 'm> {
    /// The values of `column`, which is not 0.
    pub fn compute(
        automaton: &Automaton,
        column: u128,
        small_parts: &'a SmallParts,
        options: &'a mut ColumnOptions,
        meter: &'a mut Meter<'m>,
    ) -> Result<Vec<u128>, Interruption> {
        let block = automaton.block();
        let count = automaton.states().len() as StateId;
        let plain = automaton.states().iter().map(|state| state.next);
        let marked = plain.clone().map(|[a, b, c, d]| [a.map(|to| to + count), b.map(|to| to + count), c, d]);
        let mut contents = options.terms.pieces.cut(automaton, meter)?;
        contents.extend_from_within(..);
        let mut this = Column {
            column,
            block,
            small_parts: &small_parts.0,
            options,
            meter,
            splits: StateSplits::new(plain.chain(marked).collect(), count),
            terms: SplitTerms::new(contents, count),
            in_column_0: count,
            nodes: Vec::new(),
            shared: FxHashMap::default(),
            words: 0,
            values: Vec::new(),
            witnesses: FxHashMap::default(),
        };
        let root = this.node(block.bits(column + 1), vec![StateSplits::FIRST])?;
        for heap in 0..block.heaps {
            let value = this.mex(root, 0, heap)?.ok_or(Interruption::TooLarge)?;
            this.values.push(value);
        }
        Ok(this.values)
    }

    fn node(&mut self, height: u32, mut splits: Vec<SplitId>) -> Result<usize, Interruption> {
        splits.sort_unstable();
        self.meter.spend(200 + 20 * splits.len())?;
        let id = *self.shared.entry((height, splits.clone())).or_insert(self.nodes.len());
        if id == self.nodes.len() {
            self.words += 30 + splits.len() as u64 + u64::from(self.block.heaps / 64);
            self.nodes.push(Node { height, splits, children: [None; 2], open: None, missing: None });
        }
        if self.words > MAX_WORDS { Err(Interruption::Crowded) } else { Ok(id) }
    }

    /// The least value that is no option of `heap`, in the rows of a node that begin with the bits `row`.
    fn mex(&mut self, id: usize, row: u128, heap: u32) -> Result<Option<u128>, Interruption> {
        self.meter.spend(10)?;
        let height = self.nodes[id].height;
        if height == 0 && self.nodes[id].missing.is_none() {
            self.fill(id)?;
        }
        if self.nodes[id].open.as_ref().is_some_and(|open| open[heap as usize / 64] >> (heap % 64) & 1 == 0) {
            return Ok(None);
        }
        if height == 0 {
            return self.mex_in_row(id, row, heap);
        }
        for bit in 0..2 {
            let child = match self.nodes[id].children[bit as usize] {
                Some(child) => child,
                None => {
                    let heap_bit = (self.column >> (height - 1) & 1) as u32;
                    let splits = self.splits.step(&self.nodes[id].splits, heap_bit, bit, self.meter)?;
                    self.node(height - 1, splits)?
                }
            };
            self.nodes[id].children[bit as usize] = Some(child);
            if let Some(value) = self.mex(child, 2 * row + u128::from(bit), heap)? {
                return Ok(Some(value));
            }
        }
        if self.nodes[id].open.is_none() {
            let [low, high] = self.nodes[id].children.map(|child| self.nodes[child?].open.as_ref());
            self.nodes[id].open = low.zip(high).map(|(low, high)| low.iter().zip(high).map(|(a, b)| a | b).collect());
        }
        Ok(None)
    }

    fn fill(&mut self, id: usize) -> Result<(), Interruption> {
        let is_earlier = |split: StateSplit| split.carry > 0 || split.parts[1] < self.in_column_0;
        let mut earlier = self.nodes[id].splits.clone();
        earlier.retain(|&split| is_earlier(self.splits.get(split)));
        let terms = self.terms.of(&earlier, &self.splits, self.options, self.meter)?;
        let missing = self.options.missing(Needs::Everything, terms, self.meter)?;
        let (open, words) = match &missing {
            Missing::Many(bitmap) => (bitmap.shadow(), bitmap.words()),
            Missing::Few(points) => {
                let mut open = vec![0; self.block.heaps.div_ceil(64) as usize];
                points.iter().for_each(|&(heap, _)| open[heap as usize / 64] |= 1 << (heap % 64));
                (open, points.len())
            }
        };
        self.words += words as u64;
        (self.nodes[id].open, self.nodes[id].missing) = (Some(open), Some(missing));
        Ok(())
    }

    fn mex_in_row(&mut self, id: usize, row: u128, heap: u32) -> Result<Option<u128>, Interruption> {
        let (candidates, mut steps): (Box<dyn Iterator<Item = u32>>, _) = match &self.nodes[id].missing {
            Some(Missing::Many(bitmap)) => (Box::new(bitmap.values_at(heap)), self.block.values as usize),
            Some(Missing::Few(points)) => {
                let from: &[Point] = &points[points.partition_point(|point| point.0 < heap)..];
                (Box::new(from.iter().take_while(|point| point.0 == heap).map(|point| point.1)), 50)
            }
            None => return Ok(None),
        };
        let mut found = None;
        for value in candidates.map(|low| row * u128::from(self.block.values) + u128::from(low)) {
            let mut gives = |&part: &usize| {
                steps += 4;
                let rest = u32::try_from(value ^ self.values[part]);
                rest.is_ok_and(|rest| self.small_parts.contains((heap - part as u32, rest)))
            };
            let last = self.witnesses.get(&value).copied();
            match last.filter(&mut gives).or_else(|| (0..heap as usize).find(gives)) {
                Some(part) => self.witnesses.insert(value, part),
                None => {
                    found = Some(value);
                    break;
                }
            };
            steps += 20;
        }
        self.meter.spend(steps)?;
        Ok(found)
    }
}
