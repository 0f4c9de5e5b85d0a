//! A search of the game tree, for positions that no quotient reaches.
//!
//! A partial quotient may not be used to merge small heaps beside a large one, but equalities of misère games may.
//! Conway's rule finds them: a heap equals a position `Y` if it has all the options of `Y`, and each of its other
//! options has a move to `Y`. If `Y` is empty, the heap must also be a win for the player to move.
//!
//! In Grundy's game that makes heaps 4, 7 and 10 empty, heaps 6, 9 and 12 like heap 3, and heaps 8 and 11 like heap 5.
//! Two heaps of 3 cancel, as two Nim heaps of 1 do. So few positions are left that heap 100 is within reach.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::options::for_each_option;
use super::quotient::Quotient;
use super::work::{Limit, Limited, Work};
use crate::game::Rules;

/// No larger heap is searched. Even a game that never splits would take too long, and its list of options could too.
pub const LAST_SEARCHED: u64 = 10_000_000;

/// Conway's rule is tried on heaps up to this one. Larger ones seldom simplify, and are in few positions.
const LAST_SIMPLIFIED: u64 = 48;

/// It is tried only while a heap has at most this many options, as its cost grows with their square.
const MOST_SIMPLIFIED_OPTIONS: usize = 400;

/// The options of heaps up to this one are kept. Those of larger heaps would crowd out the positions.
const LAST_KEPT: u64 = 1024;

/// What a position takes in a table besides its heaps, with the table's room to grow.
const BYTES_PER_POSITION: usize = 96;

/// What making a position and looking it up costs.
const STEPS_PER_POSITION: usize = 100;

/// Heaps that do not simplify, smallest first.
pub type Position = Vec<u64>;

pub struct Tree<'a> {
    rules: Rules<'a>,
    /// It answers for the positions that it reaches.
    quotient: &'a Quotient,
    /// The simplest position that equals each small heap.
    simplest: Vec<Position>,
    /// The simplest position with the options of each small heap.
    by_options: FxHashMap<Rc<[Position]>, Position>,
    /// The first heap that has a move. It is a Nim heap of 1.
    star: Option<u64>,
    options: FxHashMap<u64, Rc<[Position]>>,
    lost: FxHashMap<Position, bool>,
    bytes_left: usize,
}

impl<'a> Tree<'a> {
    pub fn new(rules: Rules<'a>, quotient: &'a Quotient, work: &Work) -> Self {
        Tree {
            rules,
            quotient,
            simplest: vec![Position::new()],
            by_options: FxHashMap::from_iter([(Rc::from([]), Position::new())]),
            star: None,
            options: FxHashMap::default(),
            lost: FxHashMap::default(),
            bytes_left: work.bytes(),
        }
    }

    /// Prepares for positions with heaps up to `largest`, by simplifying the small ones.
    pub fn reach(&mut self, largest: u64, work: &mut Work) -> Limited<()> {
        if largest > LAST_SEARCHED {
            return Err(Limit::Heaps);
        }
        for heap in self.simplest.len() as u64..=largest.min(LAST_SIMPLIFIED) {
            if self.rules.options(heap).nth(MOST_SIMPLIFIED_OPTIONS).is_some() {
                break;
            }
            let options = self.options_of_heap(heap, work)?;
            if !self.by_options.contains_key(&options) {
                let simplest = self.simplify(&options, work)?.unwrap_or(vec![heap]);
                self.by_options.insert(options.clone(), simplest);
                self.star.get_or_insert(heap);
            }
            self.simplest.push(self.by_options[&options].clone());
        }
        Ok(())
    }

    /// A position of smaller heaps that equals the heap with these `options`, if Conway's rule shows one.
    fn simplify(&mut self, options: &[Position], work: &mut Work) -> Limited<Option<Position>> {
        let replies = options.iter().map(|option| self.options(option, work)).collect::<Limited<Vec<_>>>()?;
        // A Nim heap of 3 is the sum of heaps of 2 and 1, which is not an option of any of its options.
        let with_star = options.iter().map(|option| self.position(option.iter().copied().chain(self.star)));
        let mut candidates = Vec::from_iter(replies.iter().flatten().cloned().chain(with_star));
        candidates.sort_unstable();
        candidates.dedup();
        for candidate in candidates {
            // Nearly every candidate fails with the first move that is tried, so that is tried alone.
            if let Some((&largest, rest)) = candidate.split_last()
                && let Some(option) = self.options_of_heap(largest, work)?.last()
                && options.binary_search(&self.position(rest.iter().chain(option).copied())).is_err()
            {
                continue;
            }
            let own = self.options(&candidate, work)?;
            let is_covered = |(option, replies): (&Position, &Vec<Position>)| {
                own.binary_search(option).is_ok() || replies.binary_search(&candidate).is_ok()
            };
            if !own.iter().all(|option| options.binary_search(option).is_ok())
                || !options.iter().zip(&replies).all(is_covered)
            {
                continue;
            }
            let mut is_equal = !candidate.is_empty();
            for option in options {
                is_equal = is_equal || self.is_lost(option, work)?;
            }
            if is_equal {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// The simplest form of a sum of `heaps`.
    pub fn position(&self, heaps: impl IntoIterator<Item = u64>) -> Position {
        let mut position = Position::new();
        for heap in heaps {
            match self.simplest.get(heap as usize) {
                Some(simplest) => position.extend(simplest),
                None => position.push(heap),
            }
        }
        position.sort_unstable();
        let stars = position.iter().take_while(|&&heap| Some(heap) == self.star).count();
        position.drain(..stars - stars % 2);
        position
    }

    fn options_of_heap(&mut self, heap: u64, work: &mut Work) -> Limited<Rc<[Position]>> {
        if let Some(known) = self.options.get(&heap) {
            return Ok(known.clone());
        }
        let mut options = Vec::new();
        for_each_option(self.rules, heap, work, |option, work| {
            work.spend(STEPS_PER_POSITION)?;
            options.push(self.position(option));
            self.reserve(&options[options.len() - 1..]).map(|()| true)
        })?;
        self.release(&options);
        options.sort_unstable();
        options.dedup();
        let options = Rc::<[Position]>::from(options);
        if heap <= LAST_KEPT {
            self.reserve(&options)?;
            self.options.insert(heap, options.clone());
        }
        Ok(options)
    }

    /// The distinct options of `position`, in order.
    pub fn options(&mut self, position: &[u64], work: &mut Work) -> Limited<Vec<Position>> {
        let mut options = Vec::new();
        for at in (0..position.len()).filter(|&at| at == 0 || position[at - 1] != position[at]) {
            for option in self.options_of_heap(position[at], work)?.iter() {
                work.spend(STEPS_PER_POSITION + 4 * position.len())?;
                options
                    .push(self.position([&position[..at], &position[at + 1..], option].into_iter().flatten().copied()));
                self.reserve(&options[options.len() - 1..])?;
            }
        }
        self.release(&options);
        options.sort_unstable();
        options.dedup();
        Ok(options)
    }

    /// Whether the player to move loses `position`.
    pub fn is_lost(&mut self, position: &Position, work: &mut Work) -> Limited<bool> {
        // Each position that is being searched, with its options that are not yet known to be won. A line of play
        // can be too long for recursion.
        let mut line: Vec<(Position, Vec<Position>)> = Vec::new();
        let mut next = position.clone();
        loop {
            let mut is_lost = match self.known(&next) {
                Some(is_lost) => is_lost,
                None => {
                    let mut options = self.options(&next, work)?;
                    if options.is_empty() || options.iter().any(|option| self.known(option) == Some(true)) {
                        self.record(next, false)?
                    } else {
                        // The options with the fewest counters are the quickest to settle, so they are taken first.
                        options.sort_by_cached_key(|option| {
                            std::cmp::Reverse(option.iter().map(|&heap| u128::from(heap)).sum::<u128>())
                        });
                        self.reserve(&options)?;
                        line.push((next, options));
                        false
                    }
                }
            };
            next = loop {
                let Some((_, options)) = line.last_mut() else { return Ok(is_lost) };
                if let Some(option) = options.pop_if(|_| !is_lost) {
                    self.release(std::slice::from_ref(&option));
                    break option;
                }
                let (settled, untried) = line.pop().expect("the line has a last position");
                self.release(&untried);
                is_lost = self.record(settled, !is_lost)?;
            };
        }
    }

    fn known(&self, position: &Position) -> Option<bool> {
        self.quotient.is_lost(position).or_else(|| self.lost.get(position).copied())
    }

    fn record(&mut self, position: Position, is_lost: bool) -> Limited<bool> {
        self.reserve(std::slice::from_ref(&position))?;
        self.lost.insert(position, is_lost);
        Ok(is_lost)
    }

    /// Counts `positions` against the memory that the tables may take.
    pub fn reserve(&mut self, positions: &[Position]) -> Limited<()> {
        self.bytes_left = self.bytes_left.checked_sub(bytes(positions)).ok_or(Limit::Memory)?;
        Ok(())
    }

    fn release(&mut self, positions: &[Position]) {
        self.bytes_left += bytes(positions);
    }
}

fn bytes(positions: &[Position]) -> usize {
    positions.iter().map(|position| BYTES_PER_POSITION + 2 * size_of_val(&position[..])).sum()
}
