//! The last few values that a group's search lacks. Asking for each is cheaper than reading whole tiles.

use super::options::SharedOptions;
use super::tile::{GROUP, GroupBits, Heaps, bits};

/// If the doubtful heaps times the moves are more than this, the gaps would seldom fit the list.
const MOST_DOUBTS: usize = 12;

/// Asking for more gaps than this costs more than reading the tiles.
const MOST_GAPS: usize = 28;

/// One value of a group, at one size of a tile.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub struct Gap {
    pub size: u8,
    pub low: u8,
    /// The heap that would gain an option.
    heap: u8,
}

#[derive(Clone, Copy)]
pub struct Gaps {
    list: [Gap; MOST_GAPS],
    /// `u8::MAX` if there are too many to list.
    len: u8,
}

impl Gaps {
    pub const MANY: Gaps = Gaps { list: [Gap { size: 0, low: 0, heap: 0 }; MOST_GAPS], len: u8::MAX };

    #[inline(always)]
    pub fn forget(&mut self) {
        self.len = u8::MAX;
    }

    /// Lists what would give the `doubtful` heaps a new option by a move with one of these `shifts`. Once there
    /// is a list, gaps are only struck from it, until it is forgotten.
    #[inline(always)]
    pub fn find<const L: usize>(&mut self, options: &SharedOptions<L>, doubtful: Heaps, shifts: &[usize]) {
        if let Some(list) = self.list.get_mut(..self.len as usize) {
            let mut kept = 0;
            for index in 0..list.len() {
                let gap = list[index];
                list[kept] = gap;
                kept += usize::from(options.0[usize::from(gap.heap) % L] >> (gap.low % GROUP as u8) & 1 == 0);
            }
            self.len = kept as u8;
            return;
        }
        if doubtful.count_ones() as usize * shifts.len() > MOST_DOUBTS {
            return;
        }
        let mut len = 0;
        for half in 0..L / 64 {
            for heap in bits((doubtful >> (64 * half)) as u64).map(|heap| 64 * half + heap) {
                for low in bits(u64::from(options.0[heap] ^ GroupBits::MAX)) {
                    for shift in shifts {
                        let Some(gap) = self.list.get_mut(len) else { return };
                        *gap = Gap { size: (heap + shift) as u8, low: low as u8, heap: heap as u8 };
                        len += 1;
                    }
                }
            }
        }
        self.len = len as u8;
    }

    /// `None` if there are too many to ask for.
    #[inline(always)]
    pub fn few(&self) -> Option<&[Gap]> {
        self.list.get(..self.len as usize)
    }
}
