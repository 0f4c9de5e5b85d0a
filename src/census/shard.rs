//! Dividing a census among machines that do not talk to each other.
//!
//! Each one computes the same short window of all the games and deals the classes out in the same way. Games
//! that share a sequence in the whole window share it in the short one, so `same_as` never crosses a shard.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use super::stages::FIRST_STAGE;
use super::{Aim, Job};
use crate::Game;
use crate::engine::Class;
use crate::pattern::detect;

const MAX_SHARDS: usize = 100_000;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(super) index: usize,
    pub(super) count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let numbers = text.split_once('/').and_then(|(i, n)| Some((i.trim().parse().ok()?, n.trim().parse().ok()?)));
        let (index, count) = numbers.ok_or("expected I/N, such as 2/8")?;
        Shard::new(index, count).ok_or(format!("I runs from 1 to N, and N is at most {MAX_SHARDS}"))
    }
}

impl Shard {
    fn new(index: usize, count: usize) -> Option<Shard> {
        ((1..=count).contains(&index) && count <= MAX_SHARDS).then_some(Shard { index, count })
    }

    /// A shard lists all the `games` but has rows for few, so it takes the memory of about this many.
    pub fn listed(self, games: usize) -> usize {
        games.min(games / 2 + games / self.count)
    }

    /// This shard's games, in digit order, from the `classes` of the first stage. The dearest class left always
    /// goes to the lightest shard.
    pub(super) fn deal(self, mut classes: Vec<Class>, job: &Job) -> Vec<Game> {
        classes.sort_by_cached_key(|class| Reverse(cost(class, job)));
        let mut loads: BinaryHeap<_> = (1..=self.count).map(|index| Reverse((0, index))).collect();
        let mut games = Vec::new();
        for class in classes {
            let Reverse((load, index)) = &mut *loads.peek_mut().expect("there is at least one shard");
            *load += cost(&class, job);
            if *index == self.index {
                games.extend(class.games);
            }
        }
        games.sort();
        games
    }

    /// The `shard` cell: which part this is, how many games the whole has, and a checksum of what decides its rows.
    pub(super) fn tag(self, job: &Job) -> String {
        let mut sum = crc32fast::Hasher::new();
        job.games.iter().for_each(|game| sum.update(game.id().as_bytes()));
        sum.update(format!(" {} {} {:?}", job.heaps, job.max_period(), job.budget.map(|budget| budget.0)).as_bytes());
        if job.aim == (Aim::Census { automatic: true }) {
            sum.update(b" automatic");
        }
        format!("{}of{}-{}-{:08x}", self.index, self.count, job.games.len(), sum.finalize())
    }
}

/// A class's relative cost, in integers so that every machine agrees.
fn cost(class: &Class, job: &Job) -> u64 {
    if job.budget.is_some() && detect(&class.values, FIRST_STAGE / 4).is_some() {
        return 1;
    }
    class.method().weight(class)
}

/// A `shard` cell, read back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Tag<'a> {
    pub shard: Shard,
    pub games: usize,
    pub checksum: &'a str,
}

impl Tag<'_> {
    pub fn parse(cell: &str) -> Option<Tag<'_>> {
        let (index, rest) = cell.split_once("of")?;
        let [count, games, checksum] = rest.split('-').collect::<Vec<_>>().try_into().ok()?;
        Some(Tag { shard: Shard::new(index.parse().ok()?, count.parse().ok()?)?, games: games.parse().ok()?, checksum })
    }
}
