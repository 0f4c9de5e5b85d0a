//! The common options of consecutive heaps, by vector.
//!
//! Each recent heap is kept as a bitset with one bit, that of its rank. Byte `i` of all these bitsets forms *plane* `i`.
//! So one vector OR pairs a rare heap with 32 or 64 consecutive heaps, for eight ranks.
//!
//! The nim-sum with the rare heap's own rank remains. For the rank 21 = 8 × 2 + 5, plane `i` of the result comes from
//! plane `i ^ 2`, with bit `b` of each byte moved to `b ^ 5`. There are only eight such permutations. So rare heaps are
//! grouped by their low three bits, and the running union is permuted once between two groups.

/// The low bits of each group, and their difference to the next. In this order each difference is a single bit.
const GRAY: [(usize, usize); 8] = [(1, 2), (3, 1), (2, 4), (6, 1), (7, 2), (5, 1), (4, 4), (0, 0)];

/// The bytes of the planes that are read together, which should stay in the first-level cache.
const TILE_BYTES: usize = 28 << 10;

/// A tile of fewer rare heaps does not repay its eight permutations.
const LEAST_TILE: usize = 160;

/// A rare heap, by where its partner of the first lane is in a plane, and by its rank.
#[derive(Clone, Copy)]
pub struct Partner {
    pub place: usize,
    pub rank: usize,
}

/// The reads that pair some rare heaps with `8 * WORDS` heaps.
#[derive(Default)]
pub struct Unions<const WORDS: usize> {
    /// By tile, then by plane of the result, then by group.
    reads: Vec<u32>,
    /// How many reads each group has.
    lens: Vec<[u32; 8]>,
}

impl<const WORDS: usize> Unions<WORDS> {
    /// For `made` planes of the result, from planes `stride` apart of which only the first `used` hold anything.
    /// `partners` are in descending order of place.
    pub fn new(mut partners: &[Partner], made: usize, used: usize, stride: usize) -> Self {
        let mut reads = Vec::new();
        let mut lens = Vec::new();
        while let Some(first) = partners.first() {
            let near = partners.partition_point(|other| (first.place - other.place + 8 * WORDS) * used < TILE_BYTES);
            let len = near.max(LEAST_TILE);
            let tile = partners.split_off(..if len + LEAST_TILE / 2 > partners.len() { partners.len() } else { len });
            let tile = tile.expect("it is not longer");
            let groups = GRAY.map(|(low, _)| Vec::from_iter(tile.iter().filter(|partner| partner.rank % 8 == low)));
            for plane in 0..made {
                lens.push(groups.each_ref().map(|group| {
                    let before = reads.len();
                    let sources = group.iter().map(|rare| (plane ^ (rare.rank / 8), rare.place));
                    let sources = sources.filter(|&(source, _)| source < used);
                    reads.extend(sources.map(|(source, place)| (source * stride + place) as u32));
                    (reads.len() - before) as u32
                }));
            }
        }
        Unions { reads, lens }
    }

    /// Adds the options to the planes of `result`.
    #[inline(always)]
    pub fn add(&self, planes: &[u8], result: &mut [[u64; WORDS]]) {
        let mut reads = &self.reads[..];
        for tile in self.lens.chunks_exact(result.len()) {
            for (lens, result) in tile.iter().zip(&mut *result) {
                let mut lanes = [0; WORDS];
                macro_rules! groups {
                    ($($step:literal)*) => {$(
                        let group;
                        (group, reads) = reads.split_at(lens[$step] as usize);
                        for &read in group {
                            let words = planes[read as usize..read as usize + 8 * WORDS].as_chunks().0;
                            for word in 0..WORDS {
                                lanes[word] |= u64::from_le_bytes(words[word]);
                            }
                        }
                        permute(&mut lanes, GRAY[$step].1);
                    )*};
                }
                groups!(0 1 2 3 4 5 6 7);
                for word in 0..WORDS {
                    result[word] |= lanes[word];
                }
            }
        }
    }
}

/// Moves every bit to its place XOR `by`, which is 0, 1, 2 or 4.
#[inline(always)]
fn permute<const WORDS: usize>(lanes: &mut [u64; WORDS], by: usize) {
    if by > 0 {
        let low = u64::MAX / ((1 << by) + 1);
        for lane in lanes {
            *lane = (*lane & low) << by | (*lane >> by) & low;
        }
    }
}
