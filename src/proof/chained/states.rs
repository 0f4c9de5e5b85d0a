//! The chain theorem: every way in which links could fall, as a finite graph of states.
//!
//! A state says what matters of the past at one heap. Whether a pending value is an option of that heap often depends
//! on all the earlier links, so the search follows both answers. If no state that it reaches lacks an option that the
//! form needs, then the game's own run, which is one of the paths, keeps the form for ever.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::Refusal;
use super::exclusion::Parts;
use super::form::Setting;
use super::plain::Point;
use super::witnesses::{NearValue, near_values};

/// Of the forms that hold, none that we know has a tenth as many states.
const MAX_STATES: usize = 1 << 15;

/// A chain that gains this many pending values can, in every case that we know, gain any number.
const MAX_GAIN: usize = 4;

/// Each pending value multiplies the states, so no search with more than these ends within [`MAX_STATES`].
const MAX_PENDING: usize = 32;

/// Heaps and values are moved back by whole blocks, so that `heap` is below a block's length.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct State {
    heap: i64,
    /// Bit `i` says that the heap `i + 1` before is not plain.
    links: u128,
    pending: Vec<Pending>,
    /// The blocks that have been entered and still have heaps to come, each with the twist that it has if its number is
    /// a power of two. Empty if there are no twists.
    entries: Vec<(i64, i64)>,
}

/// The plain value of a link, for as long as some later heap may lack it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Pending {
    /// `None` once it is far.
    value: Option<i64>,
    /// Bit `i` says that it is an option of the heap `i` later. The last two bits stand for all later ones in turn.
    offered: u128,
}

/// What the search found in a form that holds.
#[derive(Debug, Default)]
pub(super) struct Graph {
    pub states: usize,
    pub most_pending: usize,
    /// The residues at which links may fall.
    pub link_residues: BTreeSet<usize>,
    /// Whether the first heap of a block may be a link that leaves some other value than its own pending.
    pub is_crowded_at_entry: bool,
    /// The points of the links that take near values.
    late: FxHashSet<Point>,
}

/// Checks the conditions of the chain theorem.
pub(super) fn check(setting: &Setting, steady: &[bool]) -> Result<Graph, Refusal> {
    let is_steady =
        |&(heap, value): &(i64, i64)| value >= setting.blocks.values && steady[setting.blocks.residue(heap)];
    if let Some((heap, _)) = setting.untaken().find(is_steady) {
        return Err(Refusal::Unmet(format!("heap {heap} has a steady residue, but not its plain value")));
    }
    let graph = explore(setting, steady)?;
    if let Some(residue) = graph.link_residues.iter().find(|&&residue| steady[residue]) {
        return Err(Refusal::Unmet(format!("a link may fall at the steady residue {residue}")));
    }
    let parts = Parts::new(setting, graph.late.iter().copied());
    parts.exclude()?;
    if graph.most_pending > 0 {
        parts.exclude_far()?;
    }
    Ok(graph)
}

/// The largest set of residues that can be called steady. Fewer would only leave the search with fewer witnesses.
pub(super) fn steady_residues(setting: &Setting) -> Result<Vec<bool>, Refusal> {
    let mut steady = vec![true; setting.blocks.heaps as usize];
    let lost = setting.untaken().filter(|&(_, value)| value >= setting.blocks.values);
    lost.for_each(|(heap, _)| steady[setting.blocks.residue(heap)] = false);
    loop {
        let links = explore(setting, &steady)?.link_residues;
        if links.iter().all(|&residue| !steady[residue]) {
            return Ok(steady);
        }
        links.into_iter().for_each(|residue| steady[residue] = false);
    }
}

fn explore(setting: &Setting, steady: &[bool]) -> Result<Graph, Refusal> {
    let search = Search::new(setting, steady)?;
    let first = search.first_state()?;
    let most_allowed = (first.pending.len() + MAX_GAIN).min(MAX_PENDING);
    let mut graph = Graph::default();
    let mut seen = FxHashSet::from_iter([first.clone()]);
    let mut waiting = vec![first];
    while let Some(state) = waiting.pop() {
        graph.most_pending = graph.most_pending.max(state.pending.len());
        if graph.most_pending > most_allowed {
            return Err(Refusal::TooLarge("the pending values may keep growing in number"));
        }
        if seen.len() > MAX_STATES {
            return Err(Refusal::TooLarge("there are too many states to list"));
        }
        for link in search.possible_links(&state)?.into_iter().map(Some).chain([None]) {
            let next = search.step(&state, link)?;
            if let Some(index) = link {
                let blocks = &setting.blocks;
                graph.link_residues.insert(state.heap as usize);
                graph.late.extend(state.pending[index].value.map(|value| blocks.point(state.heap, value)));
                let is_entry = state.heap as usize == blocks.residue(blocks.first_place);
                graph.is_crowded_at_entry |= is_entry && !search.has_only_last_link_pending(&next);
            }
            if seen.insert(next.clone()) {
                waiting.push(next);
            }
        }
    }
    graph.states = seen.len();
    Ok(graph)
}

struct Search<'a> {
    setting: &'a Setting<'a>,
    near: Vec<Vec<NearValue>>,
    /// How many bits [`Pending::offered`] has. From the last two on, only the parity of a distance matters.
    distances: i64,
}

impl<'a> Search<'a> {
    fn new(setting: &'a Setting, steady: &[bool]) -> Result<Self, Refusal> {
        Ok(Search { setting, near: near_values(setting, steady)?, distances: setting.moves.most_taken + 4 })
    }

    fn bits(&self, holds: impl Fn(i64) -> bool) -> u128 {
        (0..self.distances).filter(|&distance| holds(distance)).fold(0, |bits, distance| bits | 1 << distance)
    }

    /// The heaps from `heap` on that have the value of one of `takers` as an option.
    fn offered(&self, heap: i64, takers: impl Iterator<Item = i64>) -> u128 {
        takers.fold(0, |bits, taker| bits | self.bits(|distance| self.setting.moves.repeats(heap + distance - taker)))
    }

    fn first_state(&self) -> Result<State, Refusal> {
        let setting @ Setting { moves, blocks, twist, group, horizon, .. } = self.setting;
        let heap = setting.start();
        let halves = self.bits(|distance| moves.least_split(2, heap + distance).is_some());
        let mut offers =
            BTreeMap::from_iter(setting.untaken().map(|(_, value)| (value, if value == 0 { halves } else { 0 })));
        for (taker, value) in setting.first_heaps() {
            offers.entry(value).and_modify(|offered| *offered |= self.offered(heap, [taker].into_iter()));
        }
        let entered = setting.first_heaps().map(|(_, value)| blocks.block_of(value)).filter(|_| !group.is_trivial());
        let entry = |block: i64| (block, twist.apply(block * blocks.values) ^ (block * blocks.values));
        self.tidied(State {
            heap,
            links: (0..*horizon).filter(|age| !setting.is_plain(heap - 1 - age)).fold(0, |bits, age| bits | 1 << age),
            pending: offers.into_iter().map(|(value, offered)| Pending { value: Some(value), offered }).collect(),
            entries: BTreeSet::from_iter(entered).into_iter().map(entry).collect(),
        })
    }

    /// The pending values that the heap of `state` may take, by their indices. Fails if it may take any other value
    /// than those and its plain one.
    fn possible_links(&self, state: &State) -> Result<Vec<usize>, Refusal> {
        let Setting { plain, blocks, group, .. } = self.setting;
        let own = plain.at(state.heap);
        let entry = state.entries.iter().find(|entry| entry.0 == blocks.block_of(own));
        let twist_if_power = entry.map_or(group.twist_of_new_bit(blocks.point(state.heap, own).low), |entry| entry.1);
        let is_open = |near: &&NearValue| {
            let is_needed = !near.has_split_witness || self.setting.is_lower(near.value, own, twist_if_power);
            is_needed && !near.has_steady_witness && near.recent_witnesses & !state.links == 0
        };
        let mut links = Vec::from_iter((0..state.pending.len()).filter(|&index| state.pending[index].value.is_none()));
        for near in self.near[state.heap as usize].iter().filter(is_open) {
            match state.pending.iter().position(|pending| pending.value == Some(near.value)) {
                Some(index) => links.push(index),
                None if near.is_repeated => {}
                None => {
                    let place = blocks.point(state.heap, own).place;
                    return Err(Refusal::Unmet(format!(
                        "a heap at place {place} may lack a value that is not pending"
                    )));
                }
            }
        }
        links.retain(|&index| state.pending[index].offered & 1 == 0);
        Ok(links)
    }

    /// The state of the next heap, after that of `state` has taken the pending value `link`, or else its plain one.
    fn step(&self, state: &State, link: Option<usize>) -> Result<State, Refusal> {
        let Setting { plain, blocks, group, horizon, .. } = self.setting;
        let own = plain.at(state.heap);
        let own_record = state.pending.iter().position(|pending| pending.value == Some(own));
        let mut next = state.clone();
        if let Some(index) = link.or(own_record) {
            next.pending[index].offered |= self.offered(state.heap, [state.heap].into_iter());
        }
        if link.is_some() && own_record.is_none() {
            let earlier = blocks.owners(own).filter(|&owner| owner < state.heap);
            next.pending.push(Pending { value: Some(own), offered: self.offered(state.heap, earlier) });
        }
        let taken = link.map_or(Some(own), |index| state.pending[index].value);
        if let Some(block) = taken.map(|value| blocks.block_of(value))
            && !group.is_trivial()
            && state.entries.iter().all(|entry| entry.0 != block)
        {
            next.entries.push((block, group.twist_of_new_bit(own - block * blocks.values)));
        }
        next.heap += 1;
        next.links = (state.links << 1 | u128::from(link.is_some())) & ((1 << horizon) - 1);
        for Pending { offered, .. } in &mut next.pending {
            *offered = *offered >> 1 | (*offered >> (self.distances - 2) & 1) << (self.distances - 1);
        }
        self.tidied(next)
    }

    /// Forgets what no longer matters, and moves the state back by whole blocks.
    fn tidied(&self, mut state: State) -> Result<State, Refusal> {
        let Setting { blocks, group, horizon, .. } = self.setting;
        let heap = state.heap;
        let has_heaps_to_come = |block: i64| block * blocks.heaps + blocks.last_place >= heap;
        let laps = heap / blocks.heaps;
        state.entries.retain(|entry| has_heaps_to_come(entry.0));
        state.pending.retain(|pending| pending.offered != (1 << self.distances) - 1);
        for pending in &mut state.pending {
            // A far value has no block, so a link that took it could enter a block unnoticed.
            if let Some(far) = pending.value.take_if(|value| blocks.last_owner(*value) < heap - horizon)
                && !group.is_trivial()
                && has_heaps_to_come(blocks.block_of(far))
                && state.entries.iter().all(|entry| entry.0 != blocks.block_of(far))
            {
                return Err(Refusal::Unmet("a value may become far before its block is entered".into()));
            }
            pending.value = pending.value.map(|value| value - laps * blocks.values);
        }
        state.entries.iter_mut().for_each(|entry| entry.0 -= laps);
        state.heap -= laps * blocks.heaps;
        state.pending.sort_unstable();
        state.entries.sort_unstable();
        Ok(state)
    }

    fn has_only_last_link_pending(&self, state: &State) -> bool {
        state.pending.iter().all(|pending| pending.value == Some(self.setting.plain.at(state.heap - 1)))
    }
}
