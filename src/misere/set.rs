//! Sets of elements, a bit for each.

/// The number of an element of a monoid.
pub type Element = u16;

/// The element of the empty position.
pub const IDENTITY: Element = 0;

/// A subset of a monoid. Sets that meet in one operation belong to the same monoid.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Set(Box<[u64]>);

impl Set {
    pub fn empty(order: usize) -> Set {
        Set(vec![0; order.div_ceil(64)].into())
    }

    /// The elements at which `flags`, one for each element of the monoid, are true.
    pub fn of_flags(flags: &[bool]) -> Set {
        let mut words = vec![0; flags.len().div_ceil(64)];
        for (word, flags) in words.iter_mut().zip(flags.chunks(64)) {
            let mut bytes = [0; 64];
            bytes.iter_mut().zip(flags).for_each(|(byte, &flag)| *byte = u8::from(flag));
            // The product gathers the lowest bits of eight bytes in its top byte.
            let pack = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            *word = u64::from_le_bytes(std::array::from_fn(|at| pack(&bytes.as_chunks().0[at])));
        }
        Set(words.into())
    }

    pub fn from_fn(order: usize, holds: impl Fn(usize) -> bool) -> Set {
        Set::of_flags(&Vec::from_iter((0..order).map(holds)))
    }

    /// For each element of a monoid of this `order`, whether it is in the set. That is quicker to look up than a bit.
    pub fn flags(&self, order: usize) -> Vec<bool> {
        let mut flags = vec![false; order];
        self.iter().for_each(|element| flags[usize::from(element)] = true);
        flags
    }

    /// The machine words that it takes, which is the cost of an operation on it.
    pub fn words(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn contains(&self, element: Element) -> bool {
        self.0[usize::from(element / 64)] >> (element % 64) & 1 != 0
    }

    /// Whether `element` was new.
    #[inline]
    pub fn insert(&mut self, element: Element) -> bool {
        let is_new = !self.contains(element);
        self.0[usize::from(element / 64)] |= 1 << (element % 64);
        is_new
    }

    #[inline]
    pub fn add(&mut self, other: &Set) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn without(&self, other: &Set) -> Set {
        Set(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours & !theirs).collect())
    }

    #[inline]
    pub fn retain(&mut self, keeps: impl Fn(Element) -> bool) {
        for (at, word) in self.0.iter_mut().enumerate() {
            *word = elements(at, *word).fold(0, |kept, element| kept | u64::from(keeps(element)) << (element % 64));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn is_subset(&self, other: &Set) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & !theirs == 0)
    }

    #[inline]
    pub fn is_disjoint(&self, other: &Set) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & theirs == 0)
    }

    /// Its elements, ascending.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Element> {
        self.0.iter().enumerate().flat_map(|(at, &word)| elements(at, word))
    }
}

/// The elements whose bits are set in word number `at` of a set.
#[inline]
fn elements(at: usize, mut word: u64) -> impl Iterator<Item = Element> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| (at * 64) as Element + word.trailing_zeros() as Element)?;
        word &= word - 1;
        Some(lowest)
    })
}

/// The least number that is not among `values`.
pub fn mex(values: impl IntoIterator<Item = u16>) -> u16 {
    let mut values = Vec::from_iter(values);
    values.sort_unstable();
    values.into_iter().fold(0, |least, value| least + u16::from(value == least))
}
