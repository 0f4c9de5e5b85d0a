//! Sets of points, and their sums: heaps add, and values take the nim-sum.

use super::meter::{Interruption, Meter};
use crate::pattern::automaton::{BlockSize, Point, value_at};

/// Values are moved in groups of this many, which the compiler turns into vector code.
const GROUP: usize = 4;

/// Fewer repeats than this are cheaper to add one by one than through a bitmap of their own.
const MIN_REPEATS: usize = 8;

/// A set of points, one bit each. A word holds 64 heaps of one value.
#[derive(Clone)]
pub(super) struct Bitmap {
    /// A power of two.
    values: usize,
    words: Vec<u64>,
}

impl Bitmap {
    /// Has room for at least these many heaps and values. Sums may fill the spare heaps too.
    pub fn empty(heaps: usize, values: usize) -> Bitmap {
        let values = values.next_power_of_two().max(GROUP);
        Bitmap { values, words: vec![0; heaps.div_ceil(64) * values] }
    }

    /// Every point whose value is less than the given one for its heap.
    pub fn under(block: BlockSize, limits: impl Iterator<Item = Point>) -> Bitmap {
        let mut under = Bitmap::empty(block.heaps as usize, block.values as usize);
        limits.filter(|&(_, limit)| limit > 0).for_each(|(heap, limit)| under.insert((heap, limit - 1)));
        for strip in under.words.chunks_mut(under.values) {
            (1..strip.len()).rev().for_each(|value| strip[value - 1] |= strip[value]);
        }
        under
    }

    pub fn words(&self) -> usize {
        self.words.len()
    }

    pub fn heaps(&self) -> usize {
        self.words.len() / self.values * 64
    }

    /// Ignores a heap past the end.
    pub fn insert(&mut self, (heap, value): Point) {
        if let Some(word) = self.words.get_mut(heap as usize / 64 * self.values + value as usize) {
            *word |= 1 << (heap % 64);
        }
    }

    #[inline]
    pub fn contains(&self, (heap, value): Point) -> bool {
        let word = self.words.get(heap as usize / 64 * self.values + value as usize);
        (value as usize) < self.values && word.is_some_and(|word| word >> (heap % 64) & 1 != 0)
    }

    pub fn len(&self) -> usize {
        self.words.iter().filter(|&&word| word != 0).map(|word| word.count_ones() as usize).sum()
    }

    /// In rising order.
    pub fn points(&self) -> Vec<Point> {
        let mut points = Vec::new();
        for (index, &word) in self.words.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                points.push(((index / self.values * 64) as u32 + rest.trailing_zeros(), (index % self.values) as u32));
                rest &= rest - 1;
            }
        }
        points.sort_unstable();
        points
    }

    /// The values at `heap`, in rising order.
    pub fn values_at(&self, heap: u32) -> impl Iterator<Item = u32> + '_ {
        let strip = &self.words[heap as usize / 64 * self.values..][..self.values];
        (0..).zip(strip).filter(move |&(_, word)| word >> (heap % 64) & 1 != 0).map(|(value, _)| value)
    }

    /// One bit for each heap that has a point.
    pub fn shadow(&self) -> Vec<u64> {
        self.words.chunks(self.values).map(|strip| strip.iter().fold(0, |any, word| any | word)).collect()
    }

    /// Takes away one point, which must fit, and says whether it was there.
    pub fn take(&mut self, (heap, value): Point) -> bool {
        let word = &mut self.words[heap as usize / 64 * self.values + value as usize];
        let bit = 1 << (heap % 64);
        std::mem::replace(word, *word & !bit) & bit != 0
    }

    /// Takes away the points of `other`, which has the same size, and says how many were there.
    pub fn remove(&mut self, other: &Bitmap) -> usize {
        let mut gone = 0;
        for (word, &other) in self.words.iter_mut().zip(&other.words) {
            gone += (*word & other).count_ones() as usize;
            *word &= !other;
        }
        gone
    }

    /// Adds `(n + shift, v ^ flip)` for every `(n, v)` of `source`, which has as many values. Drops what does not fit.
    fn add_moved(&mut self, source: &Bitmap, shift: i64, flip: u32) {
        let blank = vec![0; self.values];
        let strip = |index: i64| {
            let start = usize::try_from(index).ok().map(|index| index * self.values);
            start.and_then(|start| source.words.get(start..start + self.values))
        };
        let merge = [merge::<0>, merge::<1>, merge::<2>, merge::<3>][flip as usize % GROUP];
        for (index, target) in (-shift.div_euclid(64)..).zip(self.words.chunks_mut(self.values)) {
            let same = strip(index);
            let earlier = strip(index - 1);
            if same.is_some() || earlier.is_some() {
                let from = [same.unwrap_or(&blank), earlier.unwrap_or(&blank)];
                merge(target, from, shift.rem_euclid(64) as u32, flip as usize / GROUP);
            }
        }
    }

    /// Adds the sum of every point of `source` with every point of `addend`, moved `shift` heaps on.
    pub fn add_sums(
        &mut self,
        source: &Bitmap,
        addend: &Addend,
        shift: i64,
        meter: &mut Meter,
    ) -> Result<(), Interruption> {
        for &(heap, value) in &addend.single {
            meter.spend(self.words() + 32)?;
            self.add_moved(source, shift + i64::from(heap), value);
        }
        for ((heap, value), first) in &addend.repeated {
            let mut both = Bitmap::empty(source.heaps() + *heap as usize, source.values);
            meter.spend(2 * both.words())?;
            both.words[..source.words()].copy_from_slice(&source.words);
            both.add_moved(source, (*heap).into(), *value);
            self.add_sums(&both, first, shift, meter)?;
        }
        Ok(())
    }
}

fn merge<const LOW_FLIP: usize>(target: &mut [u64], from: [&[u64]; 2], bits: u32, high_flip: usize) {
    let (target, _) = target.as_chunks_mut::<GROUP>();
    let [same, earlier] = from.map(|strip| strip.as_chunks::<GROUP>().0);
    for (group, (same, earlier)) in same.iter().zip(earlier).enumerate() {
        let target = &mut target[group ^ high_flip];
        for i in 0..GROUP {
            target[i ^ LOW_FLIP] |= same[i] << bits | earlier[i] >> 1 >> (63 - bits);
        }
    }
}

/// A set of points, written so that it is cheap to add: most of a regular block's second half repeats its first.
pub(super) struct Addend {
    single: Vec<Point>,
    /// A move, and points that are there both as they are and after that move.
    repeated: Vec<(Point, Addend)>,
}

impl Addend {
    pub fn plain(points: Vec<Point>) -> Addend {
        Addend { single: points, repeated: Vec::new() }
    }

    /// `points` are by strictly rising heap. The moves tried are half of `span`, a quarter, and so on.
    pub fn new(mut points: Vec<Point>, mut span: BlockSize) -> Addend {
        let mut repeated = Vec::new();
        while span.heaps.is_multiple_of(2) && span.values > 1 && points.len() >= 2 * MIN_REPEATS {
            span = BlockSize { heaps: span.heaps / 2, values: span.values / 2 };
            let repeats = |&(heap, value): &Point| {
                value & span.values == 0 && value_at(&points, heap + span.heaps) == Some(value | span.values)
            };
            let first: Vec<Point> = points.iter().copied().filter(repeats).collect();
            if first.len() >= MIN_REPEATS {
                let is_first = |heap| value_at(&first, heap).is_some();
                points.retain(|&(heap, _)| !is_first(heap) && !heap.checked_sub(span.heaps).is_some_and(is_first));
                repeated.push(((span.heaps, span.values), Addend::new(first, span)));
            }
        }
        Addend { single: points, repeated }
    }

    /// About how many passes over a block's bitmap it takes to add.
    pub fn passes(&self) -> usize {
        self.single.len() + self.repeated.iter().map(|(_, first)| 5 + first.passes()).sum::<usize>()
    }
}
