//! For all the groups of a word at once, picks the clusters whose rests are densest.
//!
//! The clusters are dealt into heats. Each group takes the best of each heat, and sorts those winners.

use super::band::{Densities, WORD};
use super::parts::Cluster;
use super::splits::BlockSplits;
use super::tile::BAND;
use super::vector::{prefetch, shuffle};
use crate::engine::SimdLevel;

/// A key's low four bits name its heat, and the others are its score.
const HEATS: usize = 16;

/// A dense run of rests is often shorter than a tile, so the first band of sizes and the second are ranked apart.
pub const SPOTS: usize = 2;

/// Thin clusters enter only where the fat ones are fewer than this.
const FEWEST_ENTRANTS: usize = 384;

/// A byte must number the entrants of a heat.
const MOST_ENTRANTS: usize = 64 * HEATS;

struct Entrant<'a> {
    cluster: &'a Cluster,
    densities: &'a [Densities; SPOTS],
}

#[repr(align(64))]
struct Order {
    /// By rank and group.
    keys: [[u8; WORD]; HEATS],
    /// By heat and group: the winner's place in the heat.
    winners: [[u8; WORD]; HEATS],
}

impl Order {
    #[inline(always)]
    fn record(&mut self, heat: usize, Heat { best, winners }: Heat) {
        self.winners[heat] = winners;
        self.keys[heat] = best.map(|score| score.saturating_add(15) & !15 | heat as u8);
    }
}

/// By group: the best score so far, and whose it is.
struct Heat {
    best: [u8; WORD],
    winners: [u8; WORD],
}

impl Heat {
    const EMPTY: Heat = Heat { best: [0; WORD], winners: [0; WORD] };

    #[inline(always)]
    fn run(&mut self, place: u8, densities: [u8; WORD], handicap: u8) {
        for ((best, winner), density) in self.best.iter_mut().zip(&mut self.winners).zip(densities) {
            let score = density.saturating_sub(handicap).max(density.min(1));
            // Places only rise, so a maximum stands in for a choice.
            *winner = (*winner).max(place & if score > *best { u8::MAX } else { 0 });
            *best = score.max(*best);
        }
    }
}

pub struct Ranking<'a> {
    entrants: Vec<Entrant<'a>>,
    orders: [Order; SPOTS],
}

impl<'a> Ranking<'a> {
    pub fn new() -> Self {
        let order = || Order { keys: [[0; WORD]; HEATS], winners: [[0; WORD]; HEATS] };
        Ranking { entrants: Vec::with_capacity(MOST_ENTRANTS), orders: [order(), order()] }
    }

    /// Ranks the clusters for the groups of `word`.
    #[inline(always)]
    pub fn rank<const L: usize>(&mut self, simd: SimdLevel, triples: &BlockSplits<'a, L>, word: usize) {
        self.enter(triples, word);
        for heat in 0..HEATS {
            let (mut early, mut late) = (Heat::EMPTY, Heat::EMPTY);
            for place in 0..(self.entrants.len() + HEATS - 1 - heat) / HEATS {
                let Entrant { cluster, densities } = &self.entrants[place * HEATS + heat];
                let (by, handicap) = (cluster.group as usize % WORD, HANDICAPS[cluster.len()]);
                early.run(place as u8, shuffle(simd, &densities[0].0, by), handicap);
                late.run(place as u8, shuffle(simd, &densities[1].0, by), handicap);
            }
            self.orders[0].record(heat, early);
            self.orders[1].record(heat, late);
        }
        for order in &mut self.orders {
            for (a, b) in NETWORK {
                let (x, y) = (order.keys[a], order.keys[b]);
                for group in 0..WORD {
                    (order.keys[a][group], order.keys[b][group]) = (x[group].max(y[group]), x[group].min(y[group]));
                }
            }
        }
    }

    /// Lists the clusters that may have rests for `word`. Of too many it takes an even sample, or the cost of ranking
    /// would be cubic.
    #[inline(always)]
    fn enter<const L: usize>(&mut self, triples: &BlockSplits<'a, L>, word: usize) {
        let of =
            |fat| triples.runs.iter().filter(move |run| run.fat == fat).filter_map(|&run| triples.between(run, word));
        let count = |runs: &[(&[Cluster], _)]| runs.iter().map(|(clusters, _)| clusters.len()).sum::<usize>();
        let mut runs: Vec<_> = of(true).collect();
        if count(&runs) < FEWEST_ENTRANTS {
            runs.extend(of(false));
        }
        let stride = count(&runs).div_ceil(MOST_ENTRANTS).max(1);
        self.entrants.clear();
        let mut skip = 0;
        for (clusters, column) in runs {
            let densities = column.densities();
            while let Some(cluster) = clusters.get(skip) {
                if let Some(densities) = densities(triples.rest(cluster, BAND / 2)) {
                    densities.iter().for_each(prefetch);
                    self.entrants.push(Entrant { cluster, densities });
                }
                skip += stride;
            }
            skip -= clusters.len();
        }
    }

    /// The cluster of some `rank` for the word's group `index`, if there are so many with any rest.
    #[inline(always)]
    pub fn get(&self, spot: usize, index: usize, rank: usize) -> Option<&'a Cluster> {
        let order = &self.orders[spot];
        let key = usize::from(order.keys.get(rank)?[index]);
        (key >= HEATS)
            .then(|| self.entrants[usize::from(order.winners[key % HEATS][index]) * HEATS + key % HEATS].cluster)
    }
}

/// By its number of parts, what a cluster loses of its score: few parts make poor use of a strip.
const HANDICAPS: [u8; BAND + 1] = {
    let (mut handicaps, mut len) = ([0; BAND + 1], 1);
    while len <= BAND {
        handicaps[len] = (100 / len) as u8;
        len += 1;
    }
    handicaps
};

/// Batcher's odd-even merge sort of sixteen keys.
const NETWORK: [(usize, usize); 63] = {
    let (mut network, mut count, mut run) = ([(0, 0); 63], 0, 1);
    while run < HEATS {
        let mut gap = run;
        while gap > 0 {
            let mut a = gap % run;
            while a + gap < HEATS {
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
