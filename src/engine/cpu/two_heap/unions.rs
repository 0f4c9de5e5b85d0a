//! The common options of consecutive heaps, by vector.
//!
//! Each recent heap is kept as a bitset with one bit, the rank of its value among the common ones. Byte `i` of all
//! these bitsets forms plane `i`, so one vector OR pairs a rare heap with 32 heaps, for eight ranks. The nim-sum with the
//! rare heap's own rank changes the plane that is read, and permutes the bits of each byte in one of eight ways. So rare
//! heaps are grouped by that way, and the running union is turned once a group, by the difference to the next group.

/// A Gray code that ends in 0, and for each step the bit that changes next.
const GRAY: [(usize, usize); 8] = [(1, 2), (3, 1), (2, 4), (6, 1), (7, 2), (5, 1), (4, 4), (0, 0)];

/// The bytes of the planes that are read together, which should stay in the first-level cache.
const TILE_BYTES: usize = 28 << 10;

/// Fewer rare heaps do not pay for their turns.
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
        let (mut reads, mut lens) = (Vec::new(), Vec::new());
        while let Some(first) = partners.first() {
            let near = partners.partition_point(|other| (first.place - other.place + 8 * WORDS) * used < TILE_BYTES);
            let len = near.max(LEAST_TILE);
            let tile = partners.split_off(..if len + LEAST_TILE / 2 > partners.len() { partners.len() } else { len });
            let tile = tile.expect("it is not longer");
            let groups = GRAY.map(|(low, _)| Vec::from_iter(tile.iter().filter(|partner| partner.rank % 8 == low)));
            for plane in 0..made {
                lens.push(groups.each_ref().map(|group| {
                    let (before, sources) =
                        (reads.len(), group.iter().map(|rare| (plane ^ (rare.rank / 8), rare.place)));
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
                        turn(&mut lanes, GRAY[$step].1);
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
fn turn<const WORDS: usize>(lanes: &mut [u64; WORDS], by: usize) {
    if by > 0 {
        let low = u64::MAX / ((1 << by) + 1);
        for lane in lanes {
            *lane = (*lane & low) << by | (*lane >> by) & low;
        }
    }
}
