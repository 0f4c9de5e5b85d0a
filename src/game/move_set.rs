//! The moves of a subtraction game: ranges of numbers, or an infinite set that has a name.

use std::iter::successors;

/// The moves from `first` to `last`, with both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MoveRange {
    /// The fewest counters taken, at least 1.
    pub first: u32,
    /// The most counters taken.
    pub last: u32,
}

impl MoveRange {
    /// How many moves it holds.
    pub fn count(self) -> u32 {
        self.last - self.first + 1
    }
}

/// The numbers of counters that a move may take.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MoveSet {
    /// One range or more, which ascend and do not touch.
    Finite(Box<[MoveRange]>),
    /// 1, 4, 9, …
    Squares,
    /// 1, 8, 27, …
    Cubes,
    /// 1, 3, 6, 10, …
    Triangular,
    /// 2, 3, 5, 7, …
    Primes,
    /// 1, 2, 3, 5, 8, …
    Fibonacci,
    /// The powers of a base of 2 or more, from 1 on.
    Powers(u32),
}

impl MoveSet {
    /// The infinite sets that a word names.
    pub(super) const NAMED: [(&str, MoveSet); 5] = [
        ("squares", MoveSet::Squares),
        ("cubes", MoveSet::Cubes),
        ("triangular", MoveSet::Triangular),
        ("primes", MoveSet::Primes),
        ("fibonacci", MoveSet::Fibonacci),
    ];

    /// The union of `ranges`, which may come in any order.
    pub(super) fn union(mut ranges: Vec<MoveRange>) -> MoveSet {
        ranges.sort_unstable();
        ranges.dedup_by(|later, kept| {
            let touches = later.first <= kept.last + 1;
            if touches {
                kept.last = kept.last.max(later.last);
            }
            touches
        });
        MoveSet::Finite(ranges.into())
    }

    /// Its ranges, unless it is infinite.
    pub fn ranges(&self) -> Option<&[MoveRange]> {
        if let MoveSet::Finite(ranges) = self { Some(ranges) } else { None }
    }

    /// The largest move, unless it is infinite.
    pub fn largest(&self) -> Option<u64> {
        Some(self.ranges()?.last()?.last.into())
    }

    /// Whether a move may take `take` counters.
    pub fn contains(&self, take: u64) -> bool {
        match self {
            MoveSet::Finite(ranges) => {
                let reaching = ranges.partition_point(|range| u64::from(range.last) < take);
                ranges.get(reaching).is_some_and(|range| u64::from(range.first) <= take)
            }
            MoveSet::Primes => take > 1 && (2..=take.isqrt()).all(|divisor| !take.is_multiple_of(divisor)),
            _ => self.up_to(take).last() == Some(take),
        }
    }

    /// The moves of at most `heap` counters, ascending.
    pub fn up_to(&self, heap: u64) -> impl Iterator<Item = u64> + Send + use<'_> {
        let all: Box<dyn Iterator<Item = u64> + Send> = match *self {
            MoveSet::Finite(ref ranges) => {
                Box::new(ranges.iter().flat_map(|range| range.first..=range.last).map(u64::from))
            }
            MoveSet::Squares => Box::new((1u64..).map_while(|root| root.checked_pow(2))),
            MoveSet::Cubes => Box::new((1u64..).map_while(|root| root.checked_pow(3))),
            MoveSet::Triangular => Box::new((1u64..).map_while(|side| Some(side.checked_mul(side + 1)? / 2))),
            MoveSet::Primes => Box::new(primes()),
            MoveSet::Fibonacci => {
                let pairs = successors(Some((1u64, 1u64)), |&(before, last)| Some((last, before.checked_add(last)?)));
                Box::new(pairs.map(|(_, last)| last))
            }
            MoveSet::Powers(base) => Box::new(successors(Some(1u64), move |power| power.checked_mul(base.into()))),
        };
        all.take_while(move |&take| take <= heap)
    }
}

/// The primes, by the sieve of Eratosthenes on one stretch of numbers after another.
fn primes() -> impl Iterator<Item = u64> {
    /// The stretches double until they are this long, which still fits the processor's cache.
    const LONGEST: u64 = 1 << 18;
    let end_of = |start: u64| start + start.min(LONGEST);
    successors(Some(2), move |&start| Some(end_of(start))).flat_map(move |start| {
        let end = end_of(start);
        let mut is_prime = vec![true; (end - start) as usize];
        for divisor in (2..=end.isqrt()).filter(|&divisor| divisor == 2 || divisor % 2 == 1) {
            let first = start.next_multiple_of(divisor).max(divisor * divisor);
            (first..end).step_by(divisor as usize).for_each(|multiple| is_prime[(multiple - start) as usize] = false);
        }
        (start..end).zip(is_prime).filter_map(|(number, is_prime)| is_prime.then_some(number))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_has_the_members_of_its_name() {
        let range = |(first, last)| MoveRange { first, last };
        let cases: [(MoveSet, &[u64]); 7] = [
            (MoveSet::union([(9, 9), (2, 5), (3, 4), (6, 6), (30, 40)].map(range).into()), &[2, 3, 4, 5, 6, 9, 30]),
            (MoveSet::Squares, &[1, 4, 9, 16, 25]),
            (MoveSet::Cubes, &[1, 8, 27]),
            (MoveSet::Triangular, &[1, 3, 6, 10, 15, 21, 28]),
            (MoveSet::Primes, &[2, 3, 5, 7, 11, 13, 17, 19, 23, 29]),
            (MoveSet::Fibonacci, &[1, 2, 3, 5, 8, 13, 21]),
            (MoveSet::Powers(2), &[1, 2, 4, 8, 16]),
        ];
        for (set, members) in cases {
            assert_eq!(Vec::from_iter(set.up_to(30)), members);
            assert_eq!(Vec::from_iter((0..=30).filter(|&take| set.contains(take))), members);
        }
        assert_eq!(MoveSet::Primes.up_to(1_000_000).count(), 78_498);
    }
}
