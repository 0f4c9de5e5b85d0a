//! Plain values, and the blocks that they are cut into.

use std::ops::RangeInclusive;

/// The plain value `P(period·k + r) = saltus·k + constants[r]` of every integer. The saltus is a power of two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Plain {
    pub saltus: i64,
    pub constants: Vec<i64>,
}

impl Plain {
    pub fn period(&self) -> i64 {
        self.constants.len() as i64
    }

    pub fn at(&self, heap: i64) -> i64 {
        self.saltus * heap.div_euclid(self.period()) + self.constants[heap.rem_euclid(self.period()) as usize]
    }

    /// The same values, written with their least period.
    pub fn reduced(&self) -> Plain {
        let half = Plain { saltus: self.saltus / 2, constants: self.constants[..self.constants.len() / 2].to_vec() };
        let can_halve = self.saltus > 1 && self.period() % 2 == 0;
        if can_halve && (0..self.period()).all(|heap| half.at(heap) == self.at(heap)) {
            half.reduced()
        } else {
            self.clone()
        }
    }
}

/// A heap and its value, each measured from the corner of the value's block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Point {
    pub place: i64,
    pub low: i64,
}

impl Point {
    /// What two parts of a move contribute together.
    pub fn plus(self, other: Point) -> Point {
        Point { place: self.place + other.place, low: self.low ^ other.low }
    }

    /// What the other parts must contribute to reach this point, once `part` is chosen.
    pub fn minus(self, part: Point) -> Point {
        Point { place: self.place - part.place, low: self.low ^ part.low }
    }
}

/// Plain values cut into blocks of `values` values. Block `V` has the heaps `heaps·V + place`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Blocks {
    pub heaps: i64,
    pub values: i64,
    /// The plain point whose place has each residue modulo `heaps`.
    pub points: Vec<Point>,
    pub first_place: i64,
    pub last_place: i64,
    /// For each low value, its plain places in rising order.
    places: Vec<Vec<i64>>,
}

impl Blocks {
    /// `values` is a power of two, and at least the saltus.
    pub fn new(plain: &Plain, values: i64) -> Blocks {
        let heaps = plain.period() * (values / plain.saltus);
        let point = |heap: i64| {
            let value = plain.at(heap);
            Point { place: heap - heaps * value.div_euclid(values), low: value.rem_euclid(values) }
        };
        let points = Vec::from_iter((0..heaps).map(point));
        let mut rising = points.clone();
        rising.sort_unstable();
        let mut places = vec![Vec::new(); values as usize];
        rising.iter().for_each(|point| places[point.low as usize].push(point.place));
        let first_place = rising[0].place;
        let last_place = rising[rising.len() - 1].place;
        Blocks { heaps, values, points, first_place, last_place, places }
    }

    pub fn block_of(&self, value: i64) -> i64 {
        value >> self.values.trailing_zeros()
    }

    pub fn point(&self, heap: i64, value: i64) -> Point {
        Point { place: heap - self.heaps * self.block_of(value), low: value & (self.values - 1) }
    }

    pub fn residue(&self, heap: i64) -> usize {
        heap.rem_euclid(self.heaps) as usize
    }

    /// The values of a block.
    pub fn values_of(&self, block: i64) -> RangeInclusive<i64> {
        block * self.values..=(block + 1) * self.values - 1
    }

    /// The integers whose plain value is `value`, in rising order.
    pub fn owners(&self, value: i64) -> impl DoubleEndedIterator<Item = i64> + '_ {
        let corner = self.heaps * self.block_of(value);
        self.places[(value & (self.values - 1)) as usize].iter().map(move |place| corner + place)
    }

    /// Whether `heap` is among [`Self::owners`]. Unlike them it is safe for any value, however large.
    #[inline]
    pub fn is_owner(&self, heap: i64, value: i64) -> bool {
        let corner = self.heaps.checked_mul(self.block_of(value));
        corner.is_some_and(|corner| self.places[(value & (self.values - 1)) as usize].contains(&(heap - corner)))
    }

    /// The last of [`Self::owners`].
    pub fn last_owner(&self, value: i64) -> i64 {
        self.owners(value).next_back().expect("a form's plain values leave none out")
    }

    /// The first integer whose plain value lies in `block` or above it.
    pub fn first_heap(&self, block: i64) -> i64 {
        self.heaps * block + self.first_place
    }
}
