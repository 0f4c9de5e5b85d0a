//! The search for a game's solution: partial quotients, until a theorem applies or a limit is reached.

use super::normal::Normal;
use super::partial::{Growth, Partial};
use super::period::Period;
use super::quotient::Quotient;
use super::scope::Scope;
use super::tail::Tails;
use super::work::{Limit, Limited, Work};
use crate::game::Rules;

/// The last heap of a search that names none. The longest period known, that of `0.644`, needs heap 7,398.
const DEFAULT_LAST_HEAP: usize = 1 << 14;

/// The theorems are tried each time that the heaps have grown by this fraction, and before the quotient grows.
const LOOK_EVERY: usize = 8;

/// A game with a tail is searched for a period only while its normal values are at most this, times the
/// [scale](Work::scale) of the budget. Most such games climb for ever. The periodic ones of three digits reach 68.
const LARGEST_PERIODIC_VALUE: usize = 72;

/// Few games have a tail and might have a period too, so each may spend this many budgets to find it.
const BUDGET_PAST_A_TAIL: u64 = 4;

/// A partial quotient, and what the theorems make of it.
#[derive(Clone, Debug)]
pub struct Found {
    pub quotient: Quotient,
    pub growth: Vec<Growth>,
    /// The period for which the theorem's conditions hold.
    pub period: Option<Period>,
    /// The heaps above this one play normally.
    pub tail: Option<usize>,
    /// The first heap that is not tame, if it is in the quotient.
    pub first_wild: Option<usize>,
    /// What ended the search before a theorem applied, or before the heap that was asked for.
    pub limit: Option<Limit>,
}

impl Found {
    /// Whether a theorem carries the quotient to heaps of every size.
    pub fn is_solved(&self) -> bool {
        self.period.is_some() || self.tail.is_some()
    }
}

/// Where a search ends, if no limit comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// At a period or a tail, and at both if the game has both.
    Solution,
    /// At a period or a tail, or once the quotient has this heap.
    Reach(u64),
    /// At the partial quotient of this heap.
    Quotient(usize),
}

pub fn search(rules: Rules, goal: Goal, work: &mut Work) -> Found {
    let mut found = Found {
        quotient: Quotient::trivial(),
        growth: Vec::new(),
        period: None,
        tail: None,
        first_wild: None,
        limit: None,
    };
    let ended = Partial::new(rules, work).and_then(|partial| {
        let mut search = Search { rules, scope: Scope::of(rules).ok(), partial, normal: Normal::new(rules), work };
        search.run(goal, &mut found)
    });
    found.limit = ended.err();
    found
}

struct Search<'a, 'b> {
    rules: Rules<'a>,
    scope: Option<Scope>,
    partial: Partial<'a>,
    normal: Normal<'a>,
    work: &'a mut Work<'b>,
}

impl Search<'_, '_> {
    fn run(&mut self, goal: Goal, found: &mut Found) -> Limited<()> {
        let has_period = |found: &Found| found.period.is_some();
        let last = match goal {
            Goal::Quotient(last) => {
                self.advance(last, has_period, found)?;
                let heaps = &mut found.quotient.heaps;
                if let Some(period) = found.period {
                    (heaps.len()..=last).for_each(|heap| heaps.push(heaps[period.reduce(heap as u64)]));
                }
                return Ok(());
            }
            Goal::Reach(heap) => heap.min(DEFAULT_LAST_HEAP as u64) as usize,
            Goal::Solution => DEFAULT_LAST_HEAP,
        };
        self.advance(last, Found::is_solved, found)?;
        let Some(scope) = self.scope.filter(|_| found.is_solved()) else { return Err(Limit::Heaps) };
        if goal == Goal::Solution && found.period.is_none() {
            let mut further = found.clone();
            self.work.multiply_budget(BUDGET_PAST_A_TAIL);
            let ended = self.has_normal_period(scope).and_then(|is_periodic| match is_periodic {
                true => self.advance(last, has_period, &mut further),
                false => Ok(()),
            });
            // The tail is a solution already, so only a request to stop is reported.
            if ended == Err(Limit::Stopped) {
                return ended;
            }
            if ended.is_ok() && further.period.is_some() {
                *found = further;
            }
        }
        // The quotient has not grown since the heap that the theorems need, as they are tried before it grows.
        let bounds =
            [found.period.and_then(|period| scope.period_bound(period)), found.tail.map(|m| scope.tail_bound(m))];
        let last_growth = found.growth.last().map(|growth| growth.heap as usize);
        found.quotient.heaps.truncate(bounds.into_iter().fold(last_growth, Option::max).unwrap_or(0) + 1);
        Ok(())
    }

    /// Takes heaps up to `last`, or until what is `found` is `enough`.
    fn advance(&mut self, last: usize, enough: impl Fn(&Found) -> bool, found: &mut Found) -> Limited<()> {
        let mut next_look = 0;
        loop {
            let heap = self.partial.quotient().last_heap();
            let is_last = heap >= last;
            let must_grow = !is_last && !self.partial.fit(self.work)?;
            if is_last || must_grow || heap >= next_look {
                self.look(found)?;
                if is_last || enough(found) {
                    return Ok(());
                }
                next_look = heap + heap / LOOK_EVERY;
            }
            if must_grow {
                self.partial.grow(self.work)?;
                next_look = 0;
            }
        }
    }

    /// Records the present quotient, and tries the theorems on it. At a limit nothing changes.
    fn look(&mut self, found: &mut Found) -> Limited<()> {
        let quotient = self.partial.quotient();
        self.work.spend(200 + 10 * quotient.heaps.len())?;
        let values = self.normal.values(quotient.last_heap(), self.work)?;
        if let Some(scope) = self.scope {
            if found.tail.is_none() {
                found.tail = Tails { rules: self.rules, scope, quotient, values }.least(self.work)?;
            }
            found.period = Period::find(&quotient.heaps, scope);
        }
        found.quotient = quotient.clone();
        found.growth = self.partial.growth().to_vec();
        found.first_wild = self.normal.first_wild().filter(|&heap| heap <= quotient.last_heap());
        Ok(())
    }

    /// Heaps that play normally have an element for each normal value, so they repeat exactly when their values do.
    fn has_normal_period(&mut self, scope: Scope) -> Limited<bool> {
        let largest = LARGEST_PERIODIC_VALUE * self.work.scale();
        let mut last = self.partial.quotient().last_heap();
        loop {
            let values = self.normal.values(last, self.work)?;
            if Period::find(values, scope).is_some() {
                return Ok(true);
            }
            if last == DEFAULT_LAST_HEAP || values.iter().any(|&value| usize::from(value) > largest) {
                return Ok(false);
            }
            last = DEFAULT_LAST_HEAP.min(last + 1 + last / LOOK_EVERY);
        }
    }
}
