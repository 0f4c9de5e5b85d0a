//! The plain list of a heap's options, which every faster method is tested against.
//!
//! An option is what one move leaves of a heap: some non-empty heaps, smallest first. In Kayles, `0.77`, a heap of 4
//! has the options `[3]`, `[2]`, `[1, 2]` and `[1, 1]`.

use super::{Digit, Mark, Rules};

impl<'a> Rules<'a> {
    /// Each option of `heap` once, as the heaps that it leaves, smallest first. Options with fewer heaps come first.
    pub fn options(self, heap: u64) -> impl Iterator<Item = Vec<u64>> + use<'a> {
        let splits = move |parts| {
            let digits = self.digits_up_to(heap).filter(move |(_, digit)| digit.allows(parts));
            digits.flat_map(move |(take, digit)| marked_partitions(heap - take, parts, digit.mark()))
        };
        (0..=self.most_parts().min(heap.try_into().unwrap_or(usize::MAX))).flat_map(splits)
    }

    /// Whether one move turns `heap` into the heaps `left`, which are listed smallest first.
    pub fn is_option(self, heap: u64, left: &[u64]) -> bool {
        let take = left.iter().try_fold(heap, |rest, &part| rest.checked_sub(part));
        let is_allowed = |digit: Digit| digit.allows(left.len()) && digit.mark().admits(left);
        !left.contains(&0) && take.is_some_and(|take| is_allowed(self.digit(take)))
    }
}

/// The [`partitions`] that `mark` admits. Those that it refuses can be nearly all, so few of them are made.
fn marked_partitions(total: u64, parts: usize, mark: Mark) -> impl Iterator<Item = Vec<u64>> {
    let count = parts as u64;
    // Adding 0, 1, 2, … to the parts makes them distinct, and equal parts are multiples of those of `parts` ones.
    let plain_total = match mark {
        Mark::Distinct => total.checked_sub(count.saturating_mul(count.saturating_sub(1)) / 2),
        Mark::Equal if parts > 1 => (total > 0 && total.is_multiple_of(count)).then_some(count),
        _ => Some(total),
    };
    let adjust = move |mut left: Vec<u64>| {
        match mark {
            Mark::Distinct => (0..).zip(&mut left).for_each(|(step, part)| *part += step),
            Mark::Equal if parts > 1 => left.fill(total / count),
            _ => {}
        }
        left
    };
    plain_total
        .into_iter()
        .flat_map(move |total| partitions(total, parts))
        .map(adjust)
        .filter(move |left| mark.admits(left))
}

/// Every way to write `total` as a sum of `parts` positive numbers, each in rising order.
fn partitions(total: u64, parts: usize) -> impl Iterator<Item = Vec<u64>> {
    let first = match parts {
        0 => (total == 0).then(Vec::new),
        _ => with_equal_parts(&[], 1, parts, total),
    };
    // The next one raises the last part that can be raised, and makes those after it as small as they can be.
    std::iter::successors(first, move |last| {
        (0..parts.saturating_sub(1)).rev().find_map(|at| with_equal_parts(&last[..at], last[at] + 1, parts, total))
    })
}

/// The partition that begins with `start`, goes on with parts of `size`, and ends with what remains of `total`.
fn with_equal_parts(start: &[u64], size: u64, parts: usize, total: u64) -> Option<Vec<u64>> {
    let used = start.iter().sum::<u64>() + size * (parts - 1 - start.len()) as u64;
    let last = total.checked_sub(used).filter(|&last| last >= size)?;
    let mut partition = Vec::with_capacity(parts);
    partition.extend(start);
    partition.resize(parts - 1, size);
    partition.push(last);
    Some(partition)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn options(code: &str, heap: u64) -> Vec<Vec<u64>> {
        Rules::of(&code.parse().unwrap()).options(heap).collect()
    }

    #[test]
    fn small_heaps_have_the_options_that_the_rules_describe() {
        assert_eq!(options("kayles", 4), [vec![3], vec![2], vec![1, 2], vec![1, 1]]);
        assert_eq!(options("kayles", 2), [vec![], vec![1]]);
        assert_eq!(options("grundy", 6), [[1, 5], [2, 4]]);
        assert_eq!(options("0.8", 7), [[1, 1, 4], [1, 2, 3], [2, 2, 2]]);
        assert_eq!(options("S(2,70)", 70), [vec![], vec![68]]);
        assert_eq!(options("lasker", 2), [vec![], vec![1], vec![1, 1]]);
        assert_eq!(options("cut(1,4)", 5), [vec![1, 4], vec![2, 3], vec![1; 5]]);
        assert_eq!(options("{2+}!.0", 6), [vec![1, 5], vec![2, 4], vec![1, 2, 3]]);
        assert_eq!(options("8?.0", 6), [[1, 1, 4], [1, 2, 3]]);
        assert_eq!(options("0.{1+}=", 5), [vec![4], vec![2, 2], vec![1; 4]]);
        assert_eq!(options("S(squares)", 9), [vec![], vec![8], vec![5]]);
        assert!(options("nim", 0).is_empty());
    }

    #[test]
    fn marked_partitions_are_those_that_the_mark_admits() {
        for mark in [Mark::None, Mark::Distinct, Mark::Unequal, Mark::Equal] {
            for (total, parts) in (0..20).flat_map(|total| (0..8).map(move |parts| (total, parts))) {
                let admitted = partitions(total, parts).filter(|left| mark.admits(left));
                assert!(marked_partitions(total, parts, mark).eq(admitted), "{mark:?} {total} {parts}");
            }
        }
    }

    /// The numbers of partitions are OEIS A000041.
    #[test]
    fn every_partition_comes_once() {
        for (total, count) in [(0, 1), (1, 1), (7, 15), (20, 627)] {
            let all = Vec::from_iter((0..=total as usize + 1).flat_map(|parts| partitions(total, parts)));
            assert!(all.iter().all(|one| one.is_sorted() && !one.contains(&0) && one.iter().sum::<u64>() == total));
            assert_eq!((all.len(), BTreeSet::from_iter(&all).len()), (count, count));
        }
    }
}
