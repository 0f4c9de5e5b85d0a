//! One value after another, with a bit for each heap.
//!
//! A heap has the value `v` when it has no smaller value and no move to a heap of value `v`. So once the smaller values
//! are known, it is enough to find the heaps that are a heap of value `v` plus a move. With the squares, the heaps of
//! value 0 begin 0, 2, 5, 7. Adding 1, 4 and 9 to them rules out 1, 3, 4, 6, 8 and 9, so the next is 10.
//!
//! Those sums are found for a *tile* of heaps at once: the bits of one set are shifted by each member of the other, and
//! united. Three things save time. The shorter set does the shifting. The work stops once every heap that has no value
//! yet is ruled out. And odd and even members are taken apart. With the primes, nearly all heaps of one value have one
//! parity, so the heaps of the other parity are soon ruled out, and the rest need only the few exceptions.

use crate::Result;
use crate::engine::{SimdLevel, Values, Watch};
use crate::game::MoveRange;

/// A tile's bits, and the shifted bits that are being united with them, stay in the first cache.
const TILE_BYTES: usize = 4096;
const TILE: usize = 8 * TILE_BYTES;

/// The bytes of the widest vector.
const VECTOR: usize = 64;

/// The bytes that are read for a tile, with room to shift them by a few bits.
const READ_BYTES: usize = TILE_BYTES + VECTOR;

/// So many shifted sets are united in one pass over a tile. Their addresses all stay in registers.
const AT_ONCE: usize = 8;

/// After so many shifts it first looks whether every heap is ruled out. The looks then grow rare, since each ends a union.
const FIRST_LOOK: usize = 64;
const LOOK_GROWTH: usize = 4;

/// The heaps grow by this part at a time. Each such stretch first lays out the bits of all earlier heaps, and is lost if
/// the work is stopped.
const GROWTH: usize = 8;

/// What a heap costs at the least, in the single moves of [`super::by_heap`].
pub const LEAST_STEPS: usize = 64;

/// The lists of the heaps of each value, with room to grow, and those of the moves.
pub const BYTES_PER_HEAP: u64 = 10;

/// About what a heap near `heap` costs, in single moves, if the values go up to `peak`.
pub fn steps(moves: &[MoveRange], peak: u32, heap: usize) -> usize {
    /// A vector holds this many bits on most processors, and loading one costs about as much as a single move.
    const BITS_A_STEP: u64 = 256;
    /// Whatever its moves, each value passes over each tile about so many times.
    const PASSES: u64 = 16;
    let count: u64 = moves.iter().map(|range| u64::from(range.count())).sum();
    let values = u64::from(peak) + 1;
    LEAST_STEPS + (((values * count).min(heap as u64) + PASSES * values) / BITS_A_STEP) as usize
}

/// Appends exact values up to heap `heaps`.
pub fn extend(moves: &[MoveRange], values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let mut sieve = Sieve::new(moves, values, heaps);
    while values.len() <= heaps {
        let start = values.len();
        let end = (start + start / GROWTH + 1).next_multiple_of(TILE).min(heaps + 1);
        let goes_on = || watch(start.saturating_sub(1));
        let found = SimdLevel::current().run(
            #[inline(always)]
            || sieve.stretch(start, end, &goes_on),
        );
        let Some(found) = found else { break };
        values.reserve(found.len())?;
        values.extend(found);
        if !watch(end - 1) {
            break;
        }
    }
    Ok(())
}

/// Rising numbers: the even ones, and the odd ones.
#[derive(Clone, Default)]
struct ByParity([Vec<u32>; 2]);

impl ByParity {
    fn push(&mut self, number: usize) {
        self.0[number % 2].push(number as u32);
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flatten().map(|&number| number as usize)
    }
}

/// A set of numbers as bits, with empty room at both ends so that a tile can be read at any shift.
struct Bits(Vec<u8>);

impl Bits {
    /// The place of the number 0.
    const ZERO: usize = TILE;

    fn new(largest: usize) -> Bits {
        Bits(vec![0; (Bits::ZERO + largest) / 8 + 1 + READ_BYTES])
    }

    fn flip(&mut self, number: usize) {
        self.0[(Bits::ZERO + number) / 8] ^= 1 << (number % 8);
    }
}

/// The first bytes, as many as are read for a tile.
#[inline(always)]
fn vectors(bytes: &[u8]) -> &[[u8; VECTOR]] {
    &bytes.as_chunks().0[..READ_BYTES / VECTOR]
}

/// Takes in the vector `at` of each row. The lengths are fixed, so that the compiler makes no loop for leftover bytes.
#[inline(always)]
fn unite_vectors<const ROWS: usize>(target: &mut [u8; VECTOR], rows: &[&[[u8; VECTOR]]; ROWS], at: usize) {
    let mut words: [u64; VECTOR / 8] = bytemuck::cast(*target);
    for row in rows {
        let more: [u64; VECTOR / 8] = bytemuck::pod_read_unaligned(&row[at]);
        for word in 0..VECTOR / 8 {
            words[word] |= more[word];
        }
    }
    *target = bytemuck::cast(words);
}

/// A bit for each heap of a tile.
#[derive(Clone)]
#[repr(align(64))]
struct Tile([u8; READ_BYTES]);

impl Tile {
    const EMPTY: Tile = Tile([0; READ_BYTES]);

    #[inline(always)]
    fn word(&self, byte: usize) -> u64 {
        u64::from_le_bytes(self.0[byte..][..8].try_into().expect("there are eight bytes"))
    }

    fn flip(&mut self, place: usize) {
        self.0[place / 8] ^= 1 << (place % 8);
    }

    /// Takes in `bits` shifted up by each of `shifts`, for the tile that begins with heap `base`.
    #[inline(always)]
    fn unite(&mut self, base: usize, bits: &Bits, shifts: &[u32], by_remainder: &mut [Vec<usize>; 8]) {
        // Memory is read a byte at a time, so the shifts that leave the same few bits over are taken together.
        for &shift in shifts {
            let first = Bits::ZERO + base - shift as usize;
            by_remainder[first % 8].push(first / 8);
        }
        for (remainder, firsts) in by_remainder.iter_mut().enumerate().filter(|(_, firsts)| !firsts.is_empty()) {
            let mut union = Tile::EMPTY;
            for group in firsts.chunks(AT_ONCE) {
                let mut rows = [vectors(&bits.0); AT_ONCE];
                for (at, row) in rows.iter_mut().enumerate() {
                    *row = vectors(&bits.0[group[at.min(group.len() - 1)]..]);
                }
                for (at, vector) in union.0.as_chunks_mut().0.iter_mut().enumerate() {
                    unite_vectors(vector, &rows, at);
                }
            }
            for at in (0..TILE_BYTES / 8).map(|word| 8 * word) {
                let united = self.word(at) | union.word(at) >> remainder | union.word(at + 1) << (8 - remainder);
                self.0[at..][..8].copy_from_slice(&united.to_le_bytes());
            }
            firsts.clear();
        }
    }

    /// Whether it has all the heaps of `other` that have this parity.
    #[inline(always)]
    fn covers(&self, other: &Tile, parity: usize) -> bool {
        self.0.iter().zip(&other.0).fold(0, |lacking, (ours, theirs)| lacking | theirs & !ours) & 0x55 << parity == 0
    }
}

struct Sieve {
    moves: ByParity,
    move_bits: Bits,
    /// The moves that stay within a tile, shifted up by each of 0 to 7 bits and by a vector more.
    short_moves: [Tile; 8],
    /// The heaps of each value.
    heaps: Vec<ByParity>,
    /// Those of the value in hand.
    heap_bits: Bits,
    by_remainder: [Vec<usize>; 8],
}

impl Sieve {
    fn new(ranges: &[MoveRange], values: &Values, last_heap: usize) -> Sieve {
        let mut sieve = Sieve {
            moves: ByParity::default(),
            move_bits: Bits::new(last_heap),
            short_moves: [Tile::EMPTY; 8],
            heaps: vec![ByParity::default(); values.peak().0 as usize + 1],
            heap_bits: Bits::new(last_heap),
            by_remainder: Default::default(),
        };
        for take in ranges.iter().flat_map(|range| range.first as usize..=range.last as usize) {
            sieve.moves.push(take);
            sieve.move_bits.flip(take);
            for shift in (0..8).take_while(|shift| take + shift < TILE) {
                sieve.short_moves[shift].flip(8 * VECTOR + take + shift);
            }
        }
        values.iter().enumerate().for_each(|(heap, value)| sieve.heaps[value as usize].push(heap));
        sieve
    }

    /// The values of the heaps `start..end`, unless `goes_on` says to stop.
    #[inline(always)]
    fn stretch(&mut self, start: usize, end: usize, goes_on: &dyn Fn() -> bool) -> Option<Vec<u32>> {
        let mut found = vec![0; end - start];
        // Each tile that still has heaps with no value: its first heap, those heaps, and how many they are.
        let mut tiles = Vec::new();
        for base in (start / TILE * TILE..end).step_by(TILE) {
            let mut open = Tile::EMPTY;
            let heaps = start.max(base)..end.min(base + TILE);
            heaps.clone().for_each(|heap| open.flip(heap - base));
            tiles.push((base, open, heaps.len()));
        }
        for value in 0.. {
            if tiles.is_empty() {
                break;
            }
            self.heaps.resize(self.heaps.len().max(value + 1), ByParity::default());
            self.heaps[value].iter().for_each(|heap| self.heap_bits.flip(heap));
            for (base, open, count) in &mut tiles {
                let mut ruled_out = self.sums(value, *base, open);
                for byte in (0..TILE_BYTES).step_by(8) {
                    while let left @ 1.. = open.word(byte) & !ruled_out.word(byte) {
                        let place = 8 * byte + left.trailing_zeros() as usize;
                        open.flip(place);
                        *count -= 1;
                        found[*base + place - start] = value as u32;
                        self.heaps[value].push(*base + place);
                        self.heap_bits.flip(*base + place);
                        self.add_short_moves(place, &mut ruled_out);
                    }
                }
            }
            self.heaps[value].iter().for_each(|heap| self.heap_bits.flip(heap));
            tiles.retain(|(.., count)| *count > 0);
            if !goes_on() {
                return None;
            }
        }
        Some(found)
    }

    /// Those of the `open` heaps of a tile that have a move to a known heap of `value`, and perhaps other such heaps.
    #[inline(always)]
    fn sums(&mut self, value: usize, base: usize, open: &Tile) -> Tile {
        let mut sums = Tile::EMPTY;
        for (move_parity, moves) in self.moves.0.iter().enumerate() {
            // A move shifts the heaps of both parities at once, so it is not used again for the second.
            let mut moves = &moves[..moves.partition_point(|&take| (take as usize) < base + TILE)];
            for (heap_parity, heaps) in self.heaps[value].0.iter().enumerate() {
                let mut heaps = &heaps[..];
                let (shifts, bits) = if heaps.len() < moves.len() {
                    (&mut heaps, &self.move_bits)
                } else {
                    (&mut moves, &self.heap_bits)
                };
                let mut count = FIRST_LOOK;
                while !shifts.is_empty() && !sums.covers(open, heap_parity ^ move_parity) {
                    let (now, later) = shifts.split_at(count.min(shifts.len()));
                    sums.unite(base, bits, now, &mut self.by_remainder);
                    *shifts = later;
                    count *= LOOK_GROWTH;
                }
            }
        }
        sums
    }

    /// Rules out the heaps of a tile that have a move to its heap at `place`.
    #[inline(always)]
    fn add_short_moves(&self, place: usize, ruled_out: &mut Tile) {
        // Whole vectors are written, so that each can be read back at once.
        let first = place / 8 / VECTOR * VECTOR;
        let moves = &self.short_moves[place % 8].0[VECTOR - place / 8 % VECTOR..];
        for (at, vector) in ruled_out.0[first..TILE_BYTES].as_chunks_mut().0.iter_mut().enumerate() {
            unite_vectors(vector, &[moves.as_chunks().0], at);
        }
    }
}
