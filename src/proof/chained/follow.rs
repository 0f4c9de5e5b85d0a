//! Finding each link from the earlier ones, without computing the heaps between.
//!
//! While every heap is plain, a lower value can be missing only where the moves that usually reach it all need a heap
//! that was an exception. Those *suspect* heaps are a few thousand up to 10^18, and each is tested exactly.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Refusal;
use super::chain::{Chain, Exception, REACH, subsets};
use super::exclusion::Parts;
use super::form::Setting;
use super::plain::{Blocks, Point};
use super::witnesses::{NearValue, near_values};

/// A chain is given up once it has more links than the first number, and the second for each bit of its last heap.
/// Some games have `G(n) = n − 1` for ever. Most chains have one or two links for each bit, and a few have five.
const MOST_LINKS: (usize, usize) = (32, 8);

/// Each pending value has suspects of its own, and a chain with more than these keeps gaining them.
const MOST_PENDING: usize = 12;

/// The most steps of following one chain, which take a few seconds at worst. A step tries one choice of parts.
const MOST_STEPS: u64 = 600_000_000;

/// Listing and ranking a suspect takes about as long as this many steps.
const STEPS_PER_SUSPECT: u64 = 32;

/// Checking the exclusion again takes about this many for each pair of a block's heaps.
const STEPS_PER_PAIR: u64 = 64;

/// All the subsets of at most this many bits are listed as suspects.
const MOST_SUBSET_BITS: u32 = 16;

/// A chain, and how far it was searched.
pub(super) struct Followed {
    pub chain: Chain,
    /// The bound of the chain-end theorem, if no link lies between the last and it. Then there is no later link at all.
    pub end: Option<u64>,
}

/// Follows the chain of a form that is ready for it.
pub(super) struct Follower<'a> {
    setting: &'a Setting<'a>,
    near: Vec<Vec<NearValue>>,
    chain: Chain,
    /// The exceptions that have each untwisted value.
    takers: FxHashMap<i64, Vec<i64>>,
    /// The plain values of exceptions, but for some that are known to be options of all later heaps.
    pending: BTreeSet<i64>,
    /// The points of the links so far that are early enough to matter.
    late: Vec<Point>,
    parts: Parts<'a>,
    /// Counted by formula, so that a chain is given up at the same link on every machine.
    steps: u64,
}

impl<'a> Follower<'a> {
    /// Fails unless the form obeys the mex rule far from all exceptions.
    pub fn new(setting: &'a Setting) -> Result<Self, Refusal> {
        let near = near_values(setting, &vec![true; setting.blocks.heaps as usize])?;
        let lacks = |near: &NearValue| !near.is_repeated && !near.has_steady_witness && !near.has_split_witness;
        if let Some(residue) = near.iter().position(|values| values.iter().any(lacks)) {
            return Err(Refusal::Unmet(format!("a heap of the residue {residue} may lack a value close to its own")));
        }
        let parts = Parts::new(setting, []);
        parts.exclude()?;
        let chain = Chain::start(setting);
        let mut takers = FxHashMap::<i64, Vec<i64>>::default();
        chain.exceptions.iter().for_each(|exception| takers.entry(exception.value).or_default().push(exception.heap));
        let pending = setting.untaken().map(|(_, value)| value).collect();
        Ok(Follower { setting, near, chain, takers, pending, late: Vec::new(), parts, steps: 0 })
    }

    /// The chain up to heap 10^18. It fails if that has more than `most_links` past the first values.
    pub fn run(mut self, most_links: usize) -> Result<Followed, Refusal> {
        let first_exceptions = self.chain.exceptions.len();
        let mut last = self.setting.start() - 1;
        loop {
            let bound = self.bound(last);
            let Some(link) = self.next_link(last + 1, bound.min(REACH.into()) as i64)? else {
                self.fix_twists(REACH + 1);
                return Ok(Followed { chain: self.chain, end: (bound <= REACH.into()).then_some(bound as u64) });
            };
            let links = self.chain.exceptions.len() - first_exceptions + 1;
            if links > most_links {
                return Err(Refusal::Unmet(format!(
                    "the chain has more links than are listed, up to heap {}",
                    link.heap
                )));
            }
            if links > MOST_LINKS.0 + MOST_LINKS.1 * link.heap.ilog2() as usize {
                return Err(Refusal::TooLarge("the links are too dense to follow"));
            }
            self.chain.push(link);
            self.takers.entry(link.value).or_default().push(link.heap);
            self.pending.insert(self.setting.plain.at(link.heap));
            let point = self.setting.blocks.point(link.heap, link.value);
            if self.parts.matters(point) && !self.late.contains(&point) {
                self.spend(STEPS_PER_PAIR * self.setting.blocks.heaps.pow(2) as u64)?;
                self.late.push(point);
                self.parts = Parts::new(self.setting, self.late.iter().copied());
                self.parts.exclude()?;
            }
            last = link.heap;
        }
    }

    /// If the heaps after `last` are plain up to this one, they all are.
    fn bound(&self, last: i64) -> i128 {
        let Setting { blocks, horizon, twist, .. } = self.setting;
        let farthest_place = blocks.last_place.abs().max(blocks.first_place.abs());
        let past_heaps = (last + 4 * farthest_place + horizon) / blocks.heaps + 1;
        let past_values = (1 << twist.0.len()) / blocks.values;
        16 * i128::from(blocks.heaps) * i128::from((past_heaps.max(past_values) as u64).next_power_of_two())
    }

    /// The first exception among the heaps `from..=to`.
    fn next_link(&mut self, from: i64, to: i64) -> Result<Option<Exception>, Refusal> {
        // Each suspect is a heap with the far value that it may lack, or with none if its near values are in doubt.
        let mut suspects = Vec::from_iter(self.near_suspects(from, to)?.into_iter().map(|heap| (heap, None)));
        let broken = self.broken(&self.chain.laps);
        let mut unsettled = BTreeSet::new();
        for &value in &self.pending {
            for parity in [0, 1] {
                let heaps = match self.settled_from(value, parity) {
                    Some(settled) if settled <= from => continue,
                    Some(settled) => Vec::from_iter((from..settled).filter(|heap| heap % 2 == parity)),
                    None => self.far_suspects(value, parity, &broken, to)?,
                };
                unsettled.insert(value);
                if unsettled.len() > MOST_PENDING {
                    return Err(Refusal::TooLarge("too many values are pending to follow the chain"));
                }
                suspects.extend(heaps.into_iter().map(|heap| (heap, Some(value))));
            }
        }
        self.pending = unsettled;
        suspects.retain(|(heap, _)| (from..=to).contains(heap));
        self.spend(suspects.len() as u64)?;
        suspects.sort_unstable();
        suspects.dedup();
        suspects.chunk_by(|a, b| a.0 == b.0).find_map(|of_heap| self.test(of_heap).transpose()).transpose()
    }

    /// The exception at the one heap of `suspects`, if it is one. All the heaps before it are known.
    fn test(&mut self, suspects: &[(i64, Option<i64>)]) -> Result<Option<Exception>, Refusal> {
        let Setting { moves, plain, blocks, group, .. } = self.setting;
        let heap = suspects[0].0;
        self.fix_twists(heap);
        let own = plain.at(heap);
        // If the heap reaches a new bit, that fixes the bit's twist.
        let new_bit = 1 << self.chain.twist.0.len();
        let new_twist = group.twist_of_new_bit(own - new_bit);
        let rank = |value: i64| self.chain.twist.apply(value) ^ if value & new_bit == 0 { 0 } else { new_twist };
        let mut lower = Vec::from_iter(suspects.iter().filter_map(|suspect| suspect.1));
        if suspects[0].1.is_none() {
            let corner = heap / blocks.heaps * blocks.values;
            lower.extend(self.near[blocks.residue(heap)].iter().map(|near| corner + near.value));
        }
        let is_repeated =
            |value| blocks.owners(value).any(|owner| moves.repeats(heap - owner) && self.chain.is_plain(owner));
        lower.retain(|&value| !is_repeated(value) && rank(value) < rank(own));
        lower.sort_unstable_by_key(|&value| rank(value));
        self.spend(STEPS_PER_SUSPECT)?;
        for value in lower {
            if !self.is_option(heap, value)? {
                return Ok(Some(Exception { heap, value }));
            }
        }
        Ok(None)
    }

    fn is_option(&mut self, heap: i64, value: i64) -> Result<bool, Refusal> {
        let moves = self.setting.moves;
        let period = self.chain.period();
        self.spend(STEPS_PER_SUSPECT + period * period / 2)?;
        if self.chain.offers_plainly(moves, heap, value) {
            return Ok(true);
        }
        // The longer search goes through each exception with each plain point, and with each later exception.
        let exceptions = self.chain.exceptions.len() as u64;
        self.spend(moves.takes(3).len() as u64 * exceptions * (period + exceptions / 2))?;
        Ok(self.chain.offers(moves, heap, value))
    }

    fn spend(&mut self, steps: u64) -> Result<(), Refusal> {
        self.steps += steps;
        if self.steps > MOST_STEPS { Err(Refusal::TooLarge("following the chain takes too long")) } else { Ok(()) }
    }

    /// Gives a twist to each bit that some heap before `end` has reached.
    fn fix_twists(&mut self, end: i64) {
        let known = std::mem::take(&mut self.chain.twist);
        self.chain.twist = self.chain.extended_twist(self.setting, known, end);
    }

    /// Block 0, and the blocks in which some plain value has lost an owner.
    fn broken(&self, blocks: &Blocks) -> FxHashSet<i64> {
        let lost = (blocks.first_place..=0).chain(self.chain.exceptions.iter().map(|exception| exception.heap));
        lost.map(|heap| blocks.block_of(self.setting.plain.at(heap)).max(0)).chain([0]).collect()
    }

    /// The heaps with a near value in a block that is broken, or that needs a split and may have none.
    fn near_suspects(&self, from: i64, to: i64) -> Result<Vec<i64>, Refusal> {
        let Setting { blocks, group, horizon, .. } = self.setting;
        let broken = self.broken(blocks);
        let wanted = (from - horizon - blocks.last_place) / blocks.heaps..=(to - blocks.first_place) / blocks.heaps;
        let mut doubtful = Vec::from_iter(broken.iter().copied());
        if !group.is_trivial() {
            let bits = || bits_up_to(*wanted.end());
            let beside_broken = broken.iter().flat_map(|block| bits().map(move |bit| block | bit));
            let of_broken_bits = few_subsets(bits().filter(|bit| broken.contains(bit)).sum())?;
            let splits_at = |block: i64, bit: i64| !broken.contains(&bit) && !broken.contains(&(block ^ bit));
            let has_split = |block: i64| bits_of(block).any(|bit| splits_at(block, bit));
            doubtful.extend(
                beside_broken.chain(of_broken_bits).filter(|&block| wanted.contains(&block) && !has_split(block)),
            );
        }
        let heaps = |block: i64| blocks.first_heap(block)..=block * blocks.heaps + blocks.last_place + horizon;
        Ok(doubtful.into_iter().filter(|block| wanted.contains(block)).flat_map(heaps).collect())
    }

    /// A heap from which every heap of this parity has `value` as an option, by a move with two equal parts.
    fn settled_from(&self, value: i64, parity: i64) -> Option<i64> {
        let Setting { moves, blocks, .. } = self.setting;
        if value == 0 && moves.least_split(2, parity).is_some() {
            return Some(0);
        }
        let links = self.takers.get(&value).into_iter().flatten().copied();
        // An owner that is still to come is plain for as long as the search goes on.
        let takers = blocks.owners(value).filter(|&owner| self.chain.is_plain(owner)).chain(links);
        takers.filter_map(|taker| Some(taker + moves.least_split(3, parity - taker)? + 2)).min()
    }

    /// Includes all heaps up to `to` of this parity at which `value` is far and no option.
    ///
    /// If the owner of `value` had taken it, it would reach it with two equal heaps in some block `shared`. Three
    /// heaps at the same points, in any whole blocks with the same sum and nim-sum, do as well.
    fn far_suspects(&self, value: i64, parity: i64, broken: &FxHashSet<i64>, to: i64) -> Result<Vec<i64>, Refusal> {
        let laps = &self.chain.laps;
        let block = laps.block_of(value);
        let with_take = |owner: i64| Some(owner + self.setting.moves.least_split(3, parity - owner)?);
        let base = laps.owners(value).find_map(with_take).expect("the form repeats each value at both parities");
        let last_shared = ((to - base) / 2 - laps.first_place) / laps.heaps;
        let last_bit = broken.iter().copied().fold(last_shared, i64::max);
        let broken_bits: i64 = bits_up_to(last_bit).filter(|bit| broken.contains(&(block ^ bit))).sum();
        // The blocks `shared`, `shared ^ bit` and `block ^ bit` serve, for any bit in which `shared` and `block` differ.
        let is_safe = |shared: i64| {
            let serves = |bit: i64| !broken.contains(&(shared ^ bit));
            !broken.contains(&shared) && bits_of((shared ^ block) & !broken_bits).any(serves)
        };
        // If the lowest such bit does not serve, flipping it gives a broken block that differs only in higher ones.
        let beside_broken = broken.iter().flat_map(|&other| {
            let lowest = bits_of((other ^ block) & !broken_bits).next().unwrap_or(i64::MAX);
            bits_up_to(last_bit.min(lowest - 1)).chain([0]).map(move |bit| other ^ bit)
        });
        let beside_block = few_subsets(broken_bits)?.map(|bits| block ^ bits);
        let shared = beside_broken.chain(beside_block).filter(|&shared| shared <= last_shared && !is_safe(shared));
        let halves = shared.flat_map(|shared| laps.points.iter().map(move |point| shared * laps.heaps + point.place));
        Ok(halves.chain(1..=laps.last_place).map(|half| base + 2 * half).collect())
    }
}

/// The powers of two up to `most`.
fn bits_up_to(most: i64) -> impl Iterator<Item = i64> {
    (0..i64::BITS - 1).map(|bit| 1 << bit).take_while(move |&bit| bit <= most)
}

/// The powers of two that make up `number`.
fn bits_of(number: i64) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(number), |rest| Some(rest & (rest - 1)));
    rests.take_while(|&rest| rest > 0).map(|rest| rest & -rest)
}

fn few_subsets(bits: i64) -> Result<impl Iterator<Item = i64>, Refusal> {
    if bits.count_ones() > MOST_SUBSET_BITS {
        return Err(Refusal::TooLarge("too many blocks are broken to follow the chain"));
    }
    Ok(subsets(bits))
}
