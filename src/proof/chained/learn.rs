//! Guessing plain values and a twist from a window. Nothing here is certain.

use std::collections::BTreeMap;

use super::Evidence;
use super::form::{Form, MAX_BLOCK_HEAPS};
use super::plain::Plain;
use super::twist::{Group, Twist};
use crate::Values;

/// A twist may change this many of the lowest bits. No game that we know has more than two changed.
const MOST_TWISTED_BITS: u32 = 3;

/// The window must climb by this many saltuses, so that votes mean something.
const LEAST_LAPS: i64 = 8;

/// At most one in this many of the later heaps may be an exception.
const RARE: usize = 50;

/// Plain values and a twist that nearly all of a window's second half keeps. All the games with these values can share it.
#[derive(Clone, Debug)]
pub struct Guess {
    plain: Plain,
    twist: Twist,
    pub(super) values: Vec<u64>,
}

impl Guess {
    /// The guess with the least saltus, if there is one.
    pub fn of(window: &Values) -> Option<Guess> {
        let mut values = Vec::from_iter(window.iter().map(i64::from));
        let top_bit = 1 << values.iter().max()?.checked_ilog2()?;
        // A bit that only the last few heaps have gets too few votes for its twist.
        let first_with_top_bit = values.iter().position(|&value| value >= top_bit)?;
        if first_with_top_bit > values.len() / 8 * 7 {
            values.truncate(first_with_top_bit);
        }
        let top = *values.iter().max()?;
        // No Grundy value exceeds twice its heap.
        if top > 2 * values.len() as i64 {
            return None;
        }
        let mut first_reaching = Vec::new();
        for (heap, &value) in values.iter().enumerate() {
            first_reaching.resize(first_reaching.len().max(value as usize + 1), heap as i64);
        }
        let saltuses = (0..).map(|bit| 1 << bit).take_while(|saltus| saltus * LEAST_LAPS <= top);
        let (plain, twist) = saltuses.into_iter().find_map(|saltus: i64| {
            let lap =
                |lap: i64| first_reaching[((lap + 1) * saltus) as usize] - first_reaching[(lap * saltus) as usize];
            let period = commonest((top / 2 / saltus..top / saltus).map(lap))?;
            let is_possible = (saltus..=MAX_BLOCK_HEAPS.min(values.len() as i64 / LEAST_LAPS)).contains(&period);
            let mut widths = (0..=saltus.ilog2().min(MOST_TWISTED_BITS)).filter(|_| is_possible);
            widths.find_map(|width| fit(&values, period as usize, saltus, width))
        })?;
        Some(Guess { plain, twist, values: values.into_iter().map(|value| value as u64).collect() })
    }

    /// Plain values with no twist, for these first values.
    pub(super) fn untwisted(plain: Plain, values: Vec<u64>) -> Guess {
        Guess { plain, twist: Twist(vec![0; u64::BITS as usize]), values }
    }

    /// The sizes of block that a proof could use, rising.
    pub(super) fn blocks(&self) -> impl Iterator<Item = i64> + use<> {
        let Plain { saltus, .. } = self.plain;
        let most_laps = MAX_BLOCK_HEAPS / self.plain.period();
        (0..).map(|bit| 1 << bit).take_while(move |&laps| laps <= most_laps).map(move |laps| laps * saltus)
    }

    /// The first `count` values, and the form with these figures and no steady residues.
    pub(super) fn evidence(&self, count: usize, block: i64, horizon: i64) -> Evidence {
        let unsigned = |list: &[i64]| Vec::from_iter(list.iter().map(|&number| number as u64));
        let bits = self.values[..count].iter().max().map_or(0, |largest| u64::BITS - largest.leading_zeros());
        let group = Group::span(self.twist.0.iter().copied().skip(block.ilog2() as usize));
        let form = Form {
            saltus: self.plain.saltus as u64,
            constants: self.plain.constants.clone(),
            twists: unsigned(&self.twist.0[..bits as usize]),
            group: unsigned(&group.0),
            block: block as u64,
            horizon: horizon as u64,
            steady: Vec::new(),
        };
        Evidence { form, values: self.values[..count].to_vec() }
    }
}

/// The plain values and the twist of the lowest `width` bits that the votes choose, if few heaps disagree.
fn fit(values: &[i64], period: usize, saltus: i64, width: u32) -> Option<(Plain, Twist)> {
    let later = values.len() / 2..values.len();
    let climbs = |heap: &usize| (values[*heap] >> width) - (values[heap - period] >> width) == saltus >> width;
    // An exception spoils the climb to it and the climb from it.
    if later.clone().filter(|heap| !climbs(heap)).nth(2 * later.len() / RARE).is_some() {
        return None;
    }
    let twist_of = |bit: u32| {
        let distance = period * (1 << bit) / saltus as usize;
        let pairs = values.iter().zip(values.iter().skip(distance));
        let apart = pairs.filter(|&(low, high)| low < high && (low ^ high) >> width == 1 << (bit - width));
        commonest(apart.map(|(low, high)| low ^ high ^ 1 << bit))
    };
    let bits = 0..=values.iter().max()?.ilog2();
    let twist = Twist(bits.map(|bit| if 1 << bit < saltus { 0 } else { twist_of(bit).unwrap_or(0) }).collect());
    let constant = |residue: usize| {
        let heaps = (residue..values.len()).step_by(period).skip_while(|&heap| heap < values.len() / 4);
        commonest(heaps.map(|heap| twist.apply(values[heap]) - saltus * (heap / period) as i64))
    };
    let plain = Plain { saltus, constants: (0..period).map(constant).collect::<Option<_>>()? };
    let exceptions = later.clone().filter(|&heap| twist.apply(values[heap]) != plain.at(heap as i64));
    (exceptions.count() <= later.len() / RARE).then_some((plain, twist))
}

/// The least of the commonest.
fn commonest(numbers: impl Iterator<Item = i64>) -> Option<i64> {
    let mut counts = BTreeMap::<i64, usize>::new();
    numbers.for_each(|number| *counts.entry(number).or_default() += 1);
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map(|(number, _)| number)
}
