//! For all 64 groups of a word at once, picks the clusters whose rests are densest.
//!
//! Sorting every cluster for every group would cost more than it saves. So the clusters are dealt into 16 buckets.
//! Each group keeps the best of each bucket, and only those 16 are sorted. Every step works on one byte a group, which
//! makes it a vector instruction.

use super::band::Densities;
use super::clusters::Cluster;
use super::splits::BlockSplits;
use super::tile::{BAND, WORD};
use super::vector::{prefetch, shuffle};
use crate::engine::SimdLevel;

/// The low four bits of a sort key name its bucket, and the others are its score.
const BUCKETS: usize = 16;

/// A dense run of rests is often shorter than a tile, so the block's first band of heaps and its later ones each get a
/// ranking.
pub const RANKINGS: usize = 2;

/// With this many large clusters to choose from, a small one is seldom picked, so none is ranked.
const ENOUGH_CANDIDATES: usize = 384;

/// Of more clusters only an even sample is ranked, or the cost of ranking would be cubic.
const MOST_CANDIDATES: usize = 64 * BUCKETS;

/// Few parts make poor use of a strip, so a cluster's score is its density less this over its number of parts.
const PENALTY: usize = 100;

struct Candidate<'a> {
    cluster: &'a Cluster,
    densities: &'a [Densities; RANKINGS],
}

/// For each group, the best score in one bucket so far, and the place in the bucket of the candidate that has it.
struct Best {
    scores: [u8; WORD],
    places: [u8; WORD],
}

impl Best {
    const NONE: Best = Best { scores: [0; WORD], places: [0; WORD] };

    #[inline(always)]
    fn consider(&mut self, place: u8, densities: [u8; WORD], penalty: u8) {
        for ((best, best_place), density) in self.scores.iter_mut().zip(&mut self.places).zip(densities) {
            let score = density.saturating_sub(penalty).max(density.min(1));
            // Places only rise, so a maximum stands in for a choice.
            *best_place = (*best_place).max(place & if score > *best { u8::MAX } else { 0 });
            *best = score.max(*best);
        }
    }
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Order {
    /// By rank and group.
    keys: [[u8; WORD]; BUCKETS],
    /// By bucket and group: the place of the best candidate.
    places: [[u8; WORD]; BUCKETS],
}

impl Order {
    #[inline(always)]
    fn record(&mut self, bucket: usize, best: Best) {
        self.places[bucket] = best.places;
        self.keys[bucket] = best.scores.map(|score| score.saturating_add(15) & !15 | bucket as u8);
    }
}

pub struct Ranking<'a> {
    candidates: Vec<Candidate<'a>>,
    orders: [Order; RANKINGS],
}

impl<'a> Ranking<'a> {
    pub fn new() -> Self {
        let order = Order { keys: [[0; WORD]; BUCKETS], places: [[0; WORD]; BUCKETS] };
        Ranking { candidates: Vec::with_capacity(MOST_CANDIDATES), orders: [order; RANKINGS] }
    }

    /// Ranks the clusters for the groups of `word`.
    #[inline(always)]
    pub fn rank<const L: usize>(&mut self, simd: SimdLevel, triples: &BlockSplits<'a, L>, word: usize) {
        self.list_candidates(triples, word);
        for bucket in 0..BUCKETS {
            let [mut early, mut late] = [Best::NONE; RANKINGS];
            for place in 0..(self.candidates.len() + BUCKETS - 1 - bucket) / BUCKETS {
                let Candidate { cluster, densities } = &self.candidates[place * BUCKETS + bucket];
                // The nim-sum with the cluster's group takes each group of rests to the group that it serves.
                let by = cluster.group as usize % WORD;
                let penalty = PENALTIES[cluster.len()];
                early.consider(place as u8, shuffle(simd, &densities[0].0, by), penalty);
                late.consider(place as u8, shuffle(simd, &densities[1].0, by), penalty);
            }
            self.orders[0].record(bucket, early);
            self.orders[1].record(bucket, late);
        }
        for order in &mut self.orders {
            for (a, b) in NETWORK {
                let [x, y] = [order.keys[a], order.keys[b]];
                for group in 0..WORD {
                    order.keys[a][group] = x[group].max(y[group]);
                    order.keys[b][group] = x[group].min(y[group]);
                }
            }
        }
    }

    /// Lists the clusters that may have rests for `word`.
    #[inline(always)]
    fn list_candidates<const L: usize>(&mut self, triples: &BlockSplits<'a, L>, word: usize) {
        let runs_of = |large| {
            triples.runs.iter().filter(move |run| run.large == large).filter_map(|&run| triples.clusters_of(run, word))
        };
        let count = |runs: &[(&[Cluster], _)]| runs.iter().map(|(clusters, _)| clusters.len()).sum::<usize>();
        let mut runs: Vec<_> = runs_of(true).collect();
        if count(&runs) < ENOUGH_CANDIDATES {
            runs.extend(runs_of(false));
        }
        let stride = count(&runs).div_ceil(MOST_CANDIDATES).max(1);
        self.candidates.clear();
        let mut next = 0;
        for (clusters, column) in runs {
            while let Some(cluster) = clusters.get(next) {
                if let Some(densities) = column.densities(triples.rest(cluster, BAND / 2)) {
                    densities.iter().for_each(prefetch);
                    self.candidates.push(Candidate { cluster, densities });
                }
                next += stride;
            }
            next -= clusters.len();
        }
    }

    /// The cluster of some `rank` for the word's group `index`, if there are so many with any rest.
    #[inline(always)]
    pub fn get(&self, ranking: usize, index: usize, rank: usize) -> Option<&'a Cluster> {
        let order = &self.orders[ranking];
        let key = usize::from(order.keys.get(rank)?[index]);
        let bucket = key % BUCKETS;
        (key >= BUCKETS).then(|| self.candidates[usize::from(order.places[bucket][index]) * BUCKETS + bucket].cluster)
    }
}

/// The penalty for each number of parts.
const PENALTIES: [u8; BAND + 1] = {
    let mut penalties = [0; BAND + 1];
    let mut parts = 1;
    while parts <= BAND {
        penalties[parts] = (PENALTY / parts) as u8;
        parts += 1;
    }
    penalties
};

/// The comparisons of Batcher's odd-even merge sort, for sixteen keys.
const NETWORK: [(usize, usize); 63] = {
    let mut network = [(0, 0); 63];
    let mut count = 0;
    let mut run = 1;
    while run < BUCKETS {
        let mut gap = run;
        while gap > 0 {
            let mut a = gap % run;
            while a + gap < BUCKETS {
                if (a - gap % run) & gap == 0 && (a ^ (a + gap)) < 2 * run {
                    network[count] = (a, a + gap);
                    count += 1;
                }
                a += 1;
            }
            gap /= 2;
        }
        run *= 2;
    }
    network
};
