//! The winning moves of a misère position.
//!
//! With a period, a heap of 10^18 has too many options to try, and they need not be. If a winning move leaves a part
//! `a` well past the preperiod, and larger parts too, then so does the move that hands one period of counters from
//! `a` to the largest part. So once a whole period of sizes has given no winning move, no later size gives one.

use std::ops::RangeInclusive;

use super::options::for_each_option;
use super::period::Period;
use super::quotient::Quotient;
use super::scope::Scope;
use super::search::Found;
use super::set::Element;
use super::tree::Tree;
use super::work::{Limited, Work};
use crate::Result;
use crate::game::Rules;

/// A move: which heap it is in, and the heaps that it leaves of that one, smallest first.
pub type HeapMove = (usize, Vec<u64>);

/// A position, and how many of its winning moves are wanted.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub rules: Rules<'a>,
    pub heaps: &'a [u64],
    pub most: usize,
}

/// Who wins a position, and how.
#[derive(Debug)]
pub struct Answer {
    /// Whether the player to move loses. One who has no move has won.
    pub is_lost: bool,
    /// The first winning moves, heap by heap.
    pub moves: Vec<HeapMove>,
}

impl Question<'_> {
    /// Searches the game tree.
    pub fn by_search(self, quotient: &Quotient, work: &mut Work) -> Limited<Answer> {
        let mut tree = Tree::new(self.rules, quotient, work);
        tree.reach(self.heaps.iter().copied().max().unwrap_or(0), work)?;
        let is_lost = tree.is_lost(&tree.position(self.heaps.iter().copied()), work)?;
        self.answer(is_lost, |at, most| {
            let rest = tree.position(all_but(self.heaps, at));
            self.listed(self.heaps[at], most, work, |option, work| {
                work.spend(4 * rest.len())?;
                tree.is_lost(&tree.position(rest.iter().chain(option).copied()), work)
            })
        })
    }

    /// `None` if neither the quotient nor a period reaches every heap.
    pub fn by_quotient(self, found: &Found, work: &mut Work) -> Limited<Option<Answer>> {
        let Found { quotient, period, .. } = found;
        let Quotient { monoid, losing, heaps: known } = quotient;
        let element = |&heap: &u64| known.get(period.map_or(heap as usize, |period| period.reduce(heap))).copied();
        let Some(elements) = self.heaps.iter().map(element).collect::<Option<Vec<_>>>() else { return Ok(None) };
        let is_lost = losing.contains(monoid.product(elements.iter().copied()));
        let answer = self.answer(is_lost, |at, most| {
            work.spend(elements.len())?;
            let rest = monoid.product(all_but(&elements, at));
            let Some((period, scope)) = period.zip(Scope::of(self.rules).ok()) else {
                return self.listed(self.heaps[at], most, work, |option, _| {
                    Ok(losing.contains(monoid.times(rest, monoid.product(option.iter().filter_map(element)))))
                });
            };
            let mut search = Periodic { quotient, period, most, left: Vec::new(), found: Vec::new(), work };
            search.options(self.rules, scope, self.heaps[at], rest)?;
            Ok(search.found)
        });
        answer.map(Some)
    }

    /// For a position with a heap beyond the quotient, in a game whose heaps above `small` play normally. `normal`
    /// gives the answer of normal play, with as many moves as it is asked for.
    pub fn by_tail(
        self,
        quotient: &Quotient,
        small: usize,
        normal: impl FnOnce(usize) -> Result<Answer>,
    ) -> Result<Answer> {
        let is_small = |heaps: &[u64]| heaps.iter().all(|&heap| heap <= small as u64);
        let large = Vec::from_iter((0..self.heaps.len()).filter(|&at| self.heaps[at] > small as u64));
        // Only a repeating digit can turn the one large heap into small ones, and only those moves are not normal.
        let (&[at], Ok(scope @ Scope { repeating: 1.., .. })) = (&large[..], Scope::of(self.rules)) else {
            return normal(self.most);
        };
        let bound = scope.tail_bound(small) as u64;
        let in_step = self.heaps[at] - (self.heaps[at] - bound).next_multiple_of(scope.repeating as u64);
        let small_options = Vec::from_iter(self.rules.options(in_step).filter(|option| is_small(option)));
        let Answer { is_lost, mut moves } = normal(self.most + small_options.len())?;
        moves.retain(|(heap, left)| *heap != at || !is_small(left));
        let rest = Vec::from_iter(all_but(self.heaps, at));
        let wins = |option: &Vec<u64>| quotient.is_lost(&[&rest[..], option].concat()) == Some(true);
        moves.splice(..0, small_options.into_iter().filter(wins).map(|option| (at, option)));
        moves.truncate(self.most);
        Ok(Answer { is_lost, moves })
    }

    /// `winning` gives so many winning options of the heap at a place.
    fn answer(self, is_lost: bool, mut winning: impl FnMut(usize, usize) -> Limited<Vec<Vec<u64>>>) -> Limited<Answer> {
        let mut moves = Vec::new();
        for at in 0..self.heaps.len() {
            if !is_lost && moves.len() < self.most {
                moves.extend(winning(at, self.most - moves.len())?.into_iter().map(|option| (at, option)));
            }
        }
        Ok(Answer { is_lost, moves })
    }

    /// The first `most` options of `heap` that win, from the plain list.
    fn listed(
        self,
        heap: u64,
        most: usize,
        work: &mut Work,
        mut wins: impl FnMut(&[u64], &mut Work) -> Limited<bool>,
    ) -> Limited<Vec<Vec<u64>>> {
        let mut found = Vec::new();
        for_each_option(self.rules, heap, work, |option, work| {
            if wins(&option, work)? {
                found.push(option);
            }
            Ok(found.len() < most)
        })?;
        Ok(found)
    }
}

fn all_but<T: Copy>(items: &[T], at: usize) -> impl Iterator<Item = T> {
    items[..at].iter().chain(&items[at + 1..]).copied()
}

/// A search for the winning options of one heap of a game with a period.
struct Periodic<'a, 'b> {
    quotient: &'a Quotient,
    period: Period,
    most: usize,
    /// The parts that have been chosen, smallest first.
    left: Vec<u64>,
    found: Vec<Vec<u64>>,
    work: &'a mut Work<'b>,
}

impl Periodic<'_, '_> {
    /// Finds the options of `heap` that leave a lost position beside the element `rest`.
    fn options(&mut self, rules: Rules, scope: Scope, heap: u64, rest: Element) -> Limited<()> {
        if heap > 0 && rules.allows(heap, 0) {
            self.keep_if_lost(rest);
        }
        let last_once = heap.min(scope.take as u64);
        for parts in 1..=rules.most_parts() {
            for take in rules.takes(parts, last_once) {
                self.share(heap - take, parts, rest)?;
            }
            if scope.repeating > 0 && heap > last_once {
                // A larger total has a part that can lose a period, which a repeating digit then takes.
                let settled = (parts * (self.period.preperiod + self.period.period)) as u64;
                self.scan(0..=heap - last_once - 1, settled, |search, total| {
                    match rules.allows(heap - total, parts) {
                        true => search.share(total, parts, rest),
                        false => Ok(()),
                    }
                })?;
            }
        }
        Ok(())
    }

    /// Finds the ways to share `total` counters among `parts` more heaps that leave a lost position beside `rest`.
    fn share(&mut self, total: u64, parts: usize, rest: Element) -> Limited<()> {
        let least = self.left.last().copied().unwrap_or(1);
        let sizes = if parts == 1 { least.max(total)..=total } else { least..=total / parts as u64 };
        self.scan(sizes, self.period.preperiod as u64, |search, size| {
            let rest = search.quotient.monoid.times(rest, search.quotient.heaps[search.period.reduce(size)]);
            search.left.push(size);
            match parts {
                1 => search.keep_if_lost(rest),
                _ => search.share(total - size, parts - 1, rest)?,
            }
            search.left.pop();
            Ok(())
        })
    }

    /// Visits `numbers` until enough is found, or a whole period of them from `settled` on has given nothing.
    fn scan(
        &mut self,
        numbers: RangeInclusive<u64>,
        settled: u64,
        mut visit: impl FnMut(&mut Self, u64) -> Limited<()>,
    ) -> Limited<()> {
        let mut in_vain = 0;
        for number in numbers {
            let before = self.found.len();
            if before == self.most || in_vain == self.period.period {
                break;
            }
            self.work.spend(20)?;
            visit(self, number)?;
            in_vain = if self.found.len() == before && number >= settled { in_vain + 1 } else { 0 };
        }
        Ok(())
    }

    fn keep_if_lost(&mut self, element: Element) {
        if self.quotient.losing.contains(element) {
            self.found.push(self.left.clone());
        }
    }
}
