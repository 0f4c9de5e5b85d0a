//! Games with `G(n) = n` but for a chain of exceptions, each found from those before it. `docs/near.md` has the argument.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use crate::Game;
use crate::game::{MAX_PARTS, Rules};

/// A chain is followed to this heap.
const CHAIN_REACH: u64 = 1_000_000_000_000_000_000;

/// A chain is given up once it has more links than the first number, and the second for each bit of its last heap.
/// Some games have `G(n) = n − 1` for ever.
const MOST_LINKS: (u32, u32) = (32, 8);

/// Told the heaps that a move leaves, smallest first, perhaps more than once.
type OnParts<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

/// The exact values of a game up to heap 10^18.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    /// Heap 0, then the exceptions in rising order. Each has the one before it as its value.
    links: Arc<Vec<u64>>,
}

impl Chain {
    /// `None` unless the code forces a chain, and the chain is sparse.
    pub fn follow(game: &Game) -> Option<Chain> {
        let rules = Rules::of(game);
        let Rules::Finite([0, ..]) = rules else { return None };
        let takes = rules.takes_by_parts().map(|takes| Vec::from_iter(takes.into_iter().map(|take| take as u64)));
        let least_split = |parity| takes[3].iter().copied().find(|take| take % 2 == parity);
        let splits = [least_split(0)?, least_split(1)?];
        // Two equal heaps cancel, so a split into three can leave the value of any one heap.
        let reaches = |distance: u64| rules.allows(distance, 1) || distance >= splits[distance as usize % 2] + 2;
        if !(1..=splits[0].max(splits[1])).all(reaches) {
            return None;
        }
        let mut chain = Chain { links: Arc::new(vec![0]) };
        while let Some(heap) = chain.next(&takes, splits) {
            if chain.links.len() as u32 > MOST_LINKS.0 + MOST_LINKS.1 * heap.ilog2() {
                return None;
            }
            Arc::make_mut(&mut chain.links).push(heap);
        }
        Some(chain)
    }

    /// The heaps with `G(n) ≠ n`, in rising order.
    pub fn exceptions(&self) -> &[u64] {
        &self.links[1..]
    }

    /// `G(heap)`, up to heap 10^18.
    pub fn value(&self, heap: u64) -> Option<u64> {
        (heap <= CHAIN_REACH).then(|| self.value_so_far(heap))
    }

    /// Tells `found` every list of `count` non-empty heaps that add up to `total` and whose values have the nim-sum
    /// `target`. `count` is 1, 2 or 3.
    pub fn partitions(&self, total: u64, count: usize, target: u64, found: OnParts) -> ControlFlow<()> {
        self.complete(&mut [0; MAX_PARTS][..count], 0, total, target, found)
    }

    fn value_so_far(&self, heap: u64) -> u64 {
        self.exceptions().binary_search(&heap).map_or(heap, |before| self.links[before])
    }

    fn is_regular(&self, heap: u64) -> bool {
        self.links.binary_search(&heap).is_err()
    }

    /// Chooses the `parts` from index `chosen` on: first one that is its own value, and then one that is not.
    fn complete(&self, parts: &mut [u64], chosen: usize, rest: u64, target: u64, found: OnParts) -> ControlFlow<()> {
        // No value exceeds its heap, and no nim-sum exceeds the sum.
        let Some(excess) = rest.checked_sub(target) else { return Continue(()) };
        let unchosen = parts.len() - chosen;
        if unchosen == 1 {
            if rest == 0 || self.value_so_far(rest) != target {
                return Continue(());
            }
            let mut sorted = parts.to_vec();
            sorted[chosen] = rest;
            sorted.sort_unstable();
            return found(&sorted);
        }
        // A sum is the nim-sum and twice the carries. Those two fix some bits of every part, and leave the rest free.
        let carries = excess / 2;
        let possible = excess % 2 == 0 && (unchosen == 3 || carries & target == 0);
        let (fixed, free) = if unchosen == 3 { (carries & target, carries ^ target) } else { (carries, target) };
        let regular = possible.then(|| subsets(free).map(move |bits| fixed | bits));
        let regular = regular.into_iter().flatten().filter(|&part| self.is_regular(part));
        for part in regular.chain(self.exceptions().iter().copied().take_while(|&part| part < rest)) {
            parts[chosen] = part;
            self.complete(parts, chosen + 1, rest - part, target ^ self.value_so_far(part), found)?;
        }
        Continue(())
    }

    /// The first heap past the last link that has no option of the one value not yet taken.
    fn next(&self, takes: &[Vec<u64>; MAX_PARTS + 1], splits: [u64; 2]) -> Option<u64> {
        let missing = self.links[self.links.len() - 1];
        let is_exception = |&heap: &u64| {
            let offers = |count: usize, rest: u64| match count {
                0 => rest == 0 && missing == 0,
                _ => self.partitions(rest, count, missing, &mut |_| Break(())).is_break(),
            };
            let rests = |count: usize| takes[count].iter().map_while(move |&take| heap.checked_sub(take));
            // This split nearly always has the value, and finds it at once. A search in vain is slow.
            let likeliest = heap.checked_sub(splits[(heap - missing) as usize % 2]);
            !likeliest.is_some_and(|rest| offers(3, rest))
                && !(0..=MAX_PARTS).any(|count| rests(count).any(|rest| offers(count, rest)))
        };
        // Only splits into three that have no room yet, or whose carries are suspect, can miss the value.
        let close = missing + 1..=missing + splits[0].max(splits[1]);
        let far = || {
            let heaps = |carries: u64| splits.map(|take| missing + 2 * carries + take);
            let mut heaps = Vec::from_iter(self.suspect_carries(missing).flat_map(heaps));
            heaps.sort_unstable();
            heaps.dedup();
            heaps.into_iter().find(is_exception)
        };
        close.into_iter().find(is_exception).or_else(far).filter(|&heap| heap <= CHAIN_REACH)
    }

    /// Includes all carries with which no three regular heaps have the nim-sum `missing`.
    fn suspect_carries(&self, missing: u64) -> impl Iterator<Item = u64> + '_ {
        let bits = || (0..=CHAIN_REACH.ilog2()).map(|bit| 1 << bit);
        let beside_links = self.links.iter().flat_map(move |&link| bits().chain([0]).map(move |bit| link ^ bit));
        let linked_bits = bits().filter(|bit| !self.is_regular(missing ^ bit)).sum();
        beside_links.chain(subsets(linked_bits).map(move |flips| missing ^ flips))
    }
}

/// Every number whose bits are among those of `bits`, falling.
fn subsets(bits: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(bits), move |&subset| Some(subset.checked_sub(1)? & bits))
}
