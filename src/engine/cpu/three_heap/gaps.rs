//! The last few values that a group's search lacks. Asking for each is cheaper than reading whole tiles.

use super::cover::{Common, Cover};
use super::tile::{GroupBits, Heaps, bits};

/// With more doubtful heaps than this for each move, the gaps are not worth listing.
const MOST_DOUBTS: usize = 12;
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
    /// Past the length of the list if they do not fit.
    len: u8,
}

impl Gaps {
    pub const MANY: Gaps = Gaps { list: [Gap { size: 0, low: 0, heap: 0 }; MOST_GAPS], len: u8::MAX };

    #[inline(always)]
    pub fn forget(&mut self) {
        self.len = u8::MAX;
    }

    /// Lists what would give the `doubtful` heaps a new option by one of the `moves`. Until they are forgotten, the
    /// gaps can only become fewer.
    #[inline(always)]
    pub fn find<const L: usize>(&mut self, common: &Common<L>, doubtful: Heaps, moves: &Cover<L>) {
        if let Some(list) = self.list.get_mut(..self.len as usize) {
            let mut kept = 0;
            for index in 0..list.len() {
                let gap = list[index];
                list[kept] = gap;
                kept += usize::from(common.0[usize::from(gap.heap) % L] >> (gap.low % 16) & 1 == 0);
            }
            self.len = kept as u8;
            return;
        }
        if doubtful.count_ones() as usize * moves.0.len() > MOST_DOUBTS {
            return;
        }
        let mut len = 0;
        for half in 0..L / 64 {
            for heap in bits((doubtful >> (64 * half)) as u64).map(|heap| 64 * half + heap) {
                for low in bits(u64::from(common.0[heap] ^ GroupBits::MAX)) {
                    for shift in &moves.0 {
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
