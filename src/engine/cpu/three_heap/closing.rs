//! Closes most groups of a block with a few strips each: the densest that the index knows of.
//!
//! A group is *closed* once all 16 of its values are known to be options of every heap of the block. It starts from its
//! free triples: `(a, b, b)` has the value `G(a)`, which gives about half of the values without any read.

use super::gaps::Gaps;
use super::options::SharedOptions;
use super::ranking::{RANKINGS, Ranking};
use super::search::{BlockSearch, OpenGroup};
use super::splits::{Reader, Reading};
use super::tile::{BAND, GroupBits, Heaps, Split, Tile, WORD, bits};
use crate::engine::SimdLevel;

/// How many strips a group reads before each look at what it lacks. Most groups close with two to four, so the first
/// passes are short. The passes take turns between the two rankings, and together use up both.
const PASSES: [u8; 10] = [1, 1, 1, 1, 2, 2, 4, 4, 8, 8];

/// One thread's work on a block. It takes words in ascending order.
pub struct Closing<'a, const L: usize> {
    search: &'a BlockSearch<'a, L>,
    /// The groups that stayed open.
    pub open: Vec<OpenGroup<L>>,
    pub reader: Reader,
    /// The heaps that lack no value of the groups so far. One that does probably has its mex there, so higher groups
    /// are not settled for it unless that proves wrong.
    complete_so_far: Heaps,
    ranking: Ranking<'a>,
    triples: Triples<L>,
    progress: [GroupProgress; WORD],
    readings: Vec<Reading<'a>>,
}

/// The values found for each group of the word, and a spare tile for reads to overrun.
#[repr(align(64))]
struct Triples<const L: usize>([Tile<L>; WORD + 1]);

#[derive(Clone, Copy)]
struct GroupProgress {
    doubtful: Heaps,
    gaps: Gaps,
    /// How many clusters have been taken from each ranking.
    taken: [u8; RANKINGS],
    /// How many were taken in this pass.
    unread: u8,
}

impl<'a, const L: usize> Closing<'a, L> {
    pub fn new(search: &'a BlockSearch<'a, L>) -> Self {
        Closing {
            search,
            open: Vec::with_capacity(WORD / 4),
            reader: Reader::default(),
            complete_so_far: search.heaps,
            ranking: Ranking::new(),
            triples: Triples([[0; L]; WORD + 1]),
            progress: [GroupProgress { doubtful: 0, gaps: Gaps::MANY, taken: [0; RANKINGS], unread: 0 }; WORD],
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
            let mut open = self.search.open(WORD * word + index, self.triples.0[index]);
            self.search.settle(&mut open, self.complete_so_far, &mut self.reader);
            self.complete_so_far &= !open.doubtful;
            self.open.extend((open.doubtful != 0).then_some(open));
        }
    }

    /// Returns the groups that the ranked clusters do not close for all of the block's heaps.
    #[inline(always)]
    fn read_ranked(&mut self, simd: SimdLevel, word: usize, free: &[[GroupBits; 2]]) -> u64 {
        let triples = &self.search.splits[Split::Triple];
        let parity = self.search.base % 2;
        let mut open = 0u64;
        for (index, free) in free.iter().enumerate() {
            self.triples.0[index].as_chunks_mut().0.fill([free[parity], free[1 - parity]]);
            let progress = &mut self.progress[index];
            progress.doubtful = self.search.heaps;
            progress.taken = [0; RANKINGS];
            progress.gaps.forget();
            open |= u64::from(free[0] | free[1] != GroupBits::MAX || self.look(simd, index)) << index;
        }
        // Scattered values make small clusters, which seldom close a group.
        if open == 0 || self.search.flat.is_some() {
            return open;
        }
        self.ranking.rank(simd, triples, word);
        for (pass, &strips) in PASSES.iter().enumerate() {
            // Each step is taken for all the groups before the next, so that none waits for the cache.
            self.readings.clear();
            for index in bits(open) {
                let progress = &mut self.progress[index];
                let early = progress.doubtful as u32 != 0;
                let late = progress.doubtful >> BAND != 0;
                let ranking = usize::from(if pass % 2 == 0 { !early } else { late });
                progress.unread = 0;
                while progress.unread < strips
                    && let Some(cluster) = self.ranking.get(ranking, index, progress.taken[ranking].into())
                {
                    self.readings.push(triples.locate(WORD * word + index, cluster));
                    progress.taken[ranking] += 1;
                    progress.unread += 1;
                }
            }
            let mut readings = &self.readings[..];
            let mut changed = 0;
            for index in bits(open) {
                let GroupProgress { gaps, unread, .. } = &self.progress[index];
                let own = readings.split_off(..usize::from(*unread)).expect("they were counted");
                changed |=
                    u64::from(triples.read(simd, own, gaps, &mut self.triples.0[index], &mut self.reader)) << index;
            }
            for index in bits(changed) {
                open &= !(u64::from(!self.look(simd, index)) << index);
            }
            if open == 0 {
                break;
            }
        }
        open
    }

    /// Notes what the word's group `index` still lacks, and says whether that is anything.
    #[inline(always)]
    fn look(&mut self, simd: SimdLevel, index: usize) -> bool {
        let rules = self.search.rules;
        let progress = &mut self.progress[index];
        let options = SharedOptions::new(&rules.least_triples, &self.triples.0[index..index + 2]);
        progress.doubtful = options.doubtful(simd) & self.search.heaps;
        progress.gaps.find(&options, progress.doubtful, &rules.shifts[Split::Triple]);
        progress.doubtful != 0
    }
}
