//! Every option of a heap that has a given value, in time that does not grow with the heap once a pattern holds.
//!
//! Under a pattern, each heap is a *base*, below `preperiod + period`, plus some *laps* of one period. Only a base
//! past the preperiod can take laps. This file tries the finitely many bases of the parts, and [`super::laps`] shares
//! out the laps. With no pattern every heap is its own base, which makes this the plain enumeration.

use std::ops::ControlFlow::{self, Continue};

use super::laps::Laps;
use crate::game::{MAX_PARTS, Rules};
use crate::{Game, Pattern, Values};

/// Told the heaps that an option leaves, smallest first, perhaps more than once.
pub type OnOption<'a> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<()>;

pub struct Options<'a> {
    game: &'a Game,
    /// The values of the bases.
    values: &'a Values,
    /// The first base that can take laps.
    start: u64,
    /// One past the last base.
    end: u64,
    period: u64,
    saltus: u64,
}

/// The search for the parts that one size of take leaves.
#[derive(Clone, Copy)]
struct PartsWanted {
    parts: usize,
    target: u64,
    /// In a repeating tail, the take too may grow, by any multiple of this many laps.
    stride: Option<u64>,
}

impl<'a> Options<'a> {
    /// `values` must cover the pattern's preperiod and one more period, or with no pattern, every heap asked about.
    pub fn new(game: &'a Game, values: &'a Values, pattern: Option<Pattern>) -> Self {
        let Some(Pattern { period, saltus, preperiod }) = pattern else {
            return Options { game, values, start: u64::MAX, end: u64::MAX, period: 1, saltus: 0 };
        };
        // An empty heap is no part, so it is no base.
        let start = preperiod.max(1);
        Options { game, values, start, end: start + period, period, saltus }
    }

    /// Finds the options of `heap` that leave exactly `parts` heaps whose values have the nim-sum `target`.
    pub fn each(&self, heap: u64, parts: usize, target: u64, found: OnOption) -> ControlFlow<()> {
        let rules = Rules::of(self.game);
        assert!(parts <= MAX_PARTS, "splits into {parts} heaps have a search of their own");
        if parts == 0 {
            return if target == 0 && rules.allows(heap, 0) { found(&[]) } else { Continue(()) };
        }
        // Takes that differ by whole tails and whole periods are searched as one.
        let tail = match rules {
            Rules::Repeating { head, tail } => Some((head.len() as u64, tail.len() as u64)),
            Rules::General(code) if !code.tail.is_empty() => Some((code.head.len() as u64, code.tail.len() as u64)),
            _ => None,
        };
        let tail = tail.filter(|_| self.end < heap);
        let last_take = tail.map_or(heap, |(head, stride)| heap.min(head + stride * self.period - 1));
        let found: OnOption = &mut |to| if rules == Rules::Grundy && to[0] == to[1] { Continue(()) } else { found(to) };
        for take in rules.takes(parts, last_take) {
            let stride = tail.and_then(|(head, stride)| (take >= head).then_some(stride));
            self.choose(PartsWanted { parts, target, stride }, &mut [0; MAX_PARTS], 0, heap - take, found)?;
        }
        Continue(())
    }

    /// Chooses the bases from index `chosen` on, in rising order, with `rest` counters left for them.
    fn choose(
        &self,
        split: PartsWanted,
        bases: &mut [u64],
        chosen: usize,
        rest: u64,
        found: OnOption,
    ) -> ControlFlow<()> {
        let least = bases[..chosen].last().copied().unwrap_or(1);
        let unchosen = (split.parts - chosen) as u64;
        if unchosen > 1 {
            for base in least..self.end.min(rest / unchosen + 1) {
                bases[chosen] = base;
                self.choose(split, bases, chosen + 1, rest - base, found)?;
            }
            return Continue(());
        }
        // The last base is what remains, less whole laps.
        let mut laps = if rest < self.end { 0 } else { (rest - self.start) / self.period };
        while let Some(base) = rest.checked_sub(laps * self.period).filter(|&base| base >= least) {
            bases[chosen] = base;
            self.share(split, &bases[..split.parts], laps, found)?;
            // A smaller base lies in the preperiod, as do all before it, so only the take could hold its laps.
            if split.stride.is_none() {
                break;
            }
            laps += 1;
        }
        Continue(())
    }

    #[inline]
    fn share(&self, split: PartsWanted, bases: &[u64], laps: u64, found: OnOption) -> ControlFlow<()> {
        let value = |&base: &u64| u64::from(self.values.at(base as usize));
        let missing = |bases: &[u64]| bases.iter().map(value).fold(split.target, |sum, value| sum ^ value);
        if laps == 0 {
            return if missing(bases) == 0 { found(bases) } else { Continue(()) };
        }
        let (fixed, growing) = bases.split_at(bases.partition_point(|&base| base < self.start));
        let problem = Laps::new(growing.iter().map(value), self.saltus, missing(fixed), split.stride);
        problem.share(laps, &mut |shares| {
            let grown = growing.iter().zip(shares).map(|(base, laps)| base + laps * self.period);
            let mut to: Vec<u64> = fixed.iter().copied().chain(grown).collect();
            to.sort_unstable();
            found(&to)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::ops::ControlFlow::Break;

    use super::*;

    /// A random pattern, and a function that extends its random first values. They need not be a game's.
    fn sequence(rng: &mut fastrand::Rng) -> (Pattern, Values, impl Fn(u64) -> u64 + use<>) {
        let period = rng.u64(1..7);
        let saltus = rng.u64(0..13);
        let preperiod = rng.u64(0..6);
        let first: Vec<u64> = (0..preperiod + period).map(|_| rng.u64(0..8)).collect();
        let value = move |heap: u64| {
            let laps = heap.saturating_sub(preperiod) / period;
            first[(heap - laps * period) as usize] + laps * saltus
        };
        (Pattern { period, saltus, preperiod }, (0..64).map(|heap| value(heap) as u32).collect(), value)
    }

    #[test]
    fn a_pattern_gives_exactly_the_options_that_enumeration_does() {
        let mut rng = fastrand::Rng::with_seed(2);
        let mut total = 0;
        for _ in 0..3000 {
            let (pattern, values, value) = sequence(&mut rng);
            let mut digits = |most| (0..rng.usize(1..most)).map(|_| rng.digit(16)).collect::<String>();
            let (head, tail) = (digits(4), digits(4));
            let code = if rng.bool() { format!("c.{head}") } else { format!("0.{head}[{tail}]") };
            let game: Game = code.parse().unwrap();
            let heap = rng.u64(0..48);
            let parts = rng.usize(0..4);
            let nim_sum = |to: &[u64]| to.iter().fold(0, |sum, &part| sum ^ value(part));
            let options = Rules::of(&game).options(heap).take_while(|to| to.len() <= parts);
            let legal = Vec::from_iter(options.filter(|to| to.len() == parts));
            let target = rng.choice(&legal).map_or(0, |to| nim_sum(to)) ^ u64::from(rng.u8(..5) == 0);
            let expected: BTreeSet<_> = legal.into_iter().filter(|to| nim_sum(to) == target).collect();
            for pattern in [Some(pattern), None] {
                let mut found = BTreeSet::new();
                let _ = Options::new(&game, &values, pattern).each(heap, parts, target, &mut |to| {
                    found.insert(to.to_vec());
                    Continue(())
                });
                assert_eq!(found, expected, "{game} {pattern:?} heap {heap} target {target}");
            }
            total += expected.len();
        }
        assert!(total > 10_000);
    }

    #[test]
    fn a_split_into_huge_parts_is_found_for_any_saltus() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let (pattern, values, value) = sequence(&mut rng);
            let planted: Vec<u64> = (0..rng.usize(2..4)).map(|_| rng.u64(1 << 56..1 << 58)).collect();
            let summary = |to: &[u64]| (to.iter().sum::<u64>(), to.iter().fold(0, |sum, &part| sum ^ value(part)));
            let (heap, target) = summary(&planted);
            let game = "c.0".parse().unwrap();
            let search = Options::new(&game, &values, Some(pattern)).each(heap, planted.len(), target, &mut |to| {
                assert_eq!((to.len(), summary(to)), (planted.len(), (heap, target)));
                Break(())
            });
            assert!(search.is_break(), "{pattern} {planted:?}");
        }
    }
}
