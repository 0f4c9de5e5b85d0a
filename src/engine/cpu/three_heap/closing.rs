//! Closes most groups of a block with a few strips each: the densest that the index knows of.

use super::band::WORD;
use super::cover::{Common, TRIPLES};
use super::gaps::Gaps;
use super::ranking::{Ranking, SPOTS};
use super::search::{BlockSearch, Open};
use super::splits::{Reader, Reading};
use super::tile::{BAND, GroupBits, Heaps, Tile, bits};
use crate::engine::SimdLevel;

/// How many strips a group reads before each look at what it lacks. They take turns between the two rankings.
const PASSES: [u8; 10] = [1, 1, 1, 1, 2, 2, 4, 4, 8, 8];

/// One thread's work on a block. It takes words in ascending order.
pub struct Closing<'a, const L: usize> {
    search: &'a BlockSearch<'a, L>,
    /// The groups that stayed open.
    pub open: Vec<Open<L>>,
    pub reader: Reader,
    /// The heaps that lack no value of the groups so far. One that does probably has its mex there, so higher groups
    /// are not settled for it unless that proves wrong.
    climbing: Heaps,
    ranking: Ranking<'a>,
    /// The triples of the word's groups, and a spare tile.
    found: Found<L>,
    progress: [GroupProgress; WORD],
    readings: Vec<Reading<'a>>,
}

#[repr(align(64))]
struct Found<const L: usize>([Tile<L>; WORD + 1]);

#[derive(Clone, Copy)]
struct GroupProgress {
    doubtful: Heaps,
    gaps: Gaps,
    /// How many clusters have been taken from each ranking, and how many of them are still to be read.
    taken: [u8; SPOTS],
    unread: u8,
}

impl<'a, const L: usize> Closing<'a, L> {
    pub fn new(search: &'a BlockSearch<'a, L>) -> Self {
        Closing {
            search,
            open: Vec::with_capacity(16),
            reader: Reader::default(),
            climbing: search.heaps,
            ranking: Ranking::new(),
            found: Found([[0; L]; WORD + 1]),
            progress: [GroupProgress { doubtful: 0, gaps: Gaps::MANY, taken: [0; SPOTS], unread: 0 }; WORD],
            readings: Vec::with_capacity(2 * WORD),
        }
    }

    /// Searches the groups of `word`. They have the `free` triples at even and at odd sizes.
    pub fn word(&mut self, word: usize, free: &[[GroupBits; 2]]) {
        let open = self.search.simd.run_with(
            #[inline(always)]
            |simd| self.read_ranked(simd, word, free),
        );
        for index in bits(open) {
            let mut open = self.search.open(WORD * word + index, self.found.0[index]);
            self.search.settle(&mut open, self.climbing, &mut self.reader);
            self.climbing &= !open.doubtful;
            self.open.extend((open.doubtful != 0).then_some(open));
        }
    }

    /// Returns the groups that the ranked clusters do not close for all of the block's heaps.
    #[inline(always)]
    fn read_ranked(&mut self, simd: SimdLevel, word: usize, free: &[[GroupBits; 2]]) -> u64 {
        let (triples, parity) = (self.search.splits(TRIPLES), self.search.base % 2);
        let mut wanted = 0u64;
        for (index, free) in free.iter().enumerate() {
            self.found.0[index].as_chunks_mut().0.fill([free[parity], free[1 - parity]]);
            let progress = &mut self.progress[index];
            (progress.doubtful, progress.taken) = (self.search.heaps, [0; SPOTS]);
            progress.gaps.forget();
            wanted |= u64::from(free[0] | free[1] != GroupBits::MAX || self.look(simd, index)) << index;
        }
        if wanted != 0 {
            self.ranking.rank(simd, triples, word);
        }
        for (pass, &strips) in PASSES.iter().enumerate() {
            // Each step is taken for all the groups before the next, so that none waits for the cache.
            self.readings.clear();
            for index in bits(wanted) {
                let progress = &mut self.progress[index];
                let (early, late) = (progress.doubtful as u32 != 0, progress.doubtful >> BAND != 0);
                let spot = usize::from(if pass % 2 == 0 { !early } else { late });
                progress.unread = 0;
                while progress.unread < strips
                    && let Some(cluster) = self.ranking.get(spot, index, progress.taken[spot].into())
                {
                    self.readings.push(triples.locate(WORD * word + index, cluster));
                    progress.taken[spot] += 1;
                    progress.unread += 1;
                }
            }
            let (mut readings, mut changed) = (&self.readings[..], 0);
            for index in bits(wanted) {
                let GroupProgress { gaps, unread, .. } = &self.progress[index];
                let own = readings.split_off(..usize::from(*unread)).expect("they were counted");
                changed |=
                    u64::from(triples.read(simd, own, gaps, &mut self.found.0[index], &mut self.reader)) << index;
            }
            for index in bits(changed) {
                wanted &= !(u64::from(!self.look(simd, index)) << index);
            }
            if wanted == 0 {
                break;
            }
        }
        wanted
    }

    /// Notes what the word's group `index` still lacks, and says whether that is anything.
    #[inline(always)]
    fn look(&mut self, simd: SimdLevel, index: usize) -> bool {
        let (covers, progress) = (self.search.covers, &mut self.progress[index]);
        let common = Common::new(&covers.least_triples, &self.found.0[index..index + 2]);
        progress.doubtful = common.doubtful(simd) & self.search.heaps;
        progress.gaps.find(&common, progress.doubtful, &covers.kinds[TRIPLES]);
        progress.doubtful != 0
    }
}
