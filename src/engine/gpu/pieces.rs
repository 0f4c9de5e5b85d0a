//! How finely a step's work is cut up.

use std::time::Duration;

use super::adapter::Adapter;
use super::layout::{Contents, log_len};
use super::shared::{CLEARED_WORDS, Layout, MAX_BITSET, Params, TILE};

/// The most workgroups along one axis of a dispatch.
pub const MAX_GROUPS: usize = 65_535;

/// Sizes that change how the work is spread, never its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pieces {
    /// The most heaps a step, at most 128.
    pub block: usize,
    /// The threads of a workgroup that builds a row, at most 256.
    pub row_threads: usize,
    /// The most pairs of one row for one thread.
    pub pairs: usize,
    /// The most parts of an exhaustive search for one workgroup.
    pub parts: usize,
    /// The words of a row that one workgroup builds, at most 2,048.
    pub bitset: usize,
    /// A step that takes longer halves the later waves.
    pub step_time: Duration,
}

impl Pieces {
    /// For a real card.
    pub const HARDWARE: Pieces = Pieces {
        block: TILE,
        row_threads: 256,
        pairs: 128,
        parts: 8192,
        bitset: MAX_BITSET,
        step_time: Duration::from_millis(250),
    };

    /// What suits an adapter. A software one pays for each thread that it starts, and has no watchdog.
    pub fn of(adapter: &Adapter) -> Pieces {
        let software = Pieces { row_threads: 32, pairs: 1024, step_time: Duration::MAX, ..Pieces::HARDWARE };
        if adapter.is_software() { software } else { Pieces::HARDWARE }
    }

    /// Half as much for each invocation, unless that is already the least.
    pub(super) fn halved(self) -> Option<Pieces> {
        let (block, pairs, parts) = (self.block.div_ceil(2), self.pairs.div_ceil(2), (self.parts / 2).max(TILE));
        Some(Pieces { block, pairs, parts, ..self }).filter(|&smaller| smaller != self)
    }

    /// The parameters of a wave, and the workgroups of its five dispatches.
    pub(super) fn cut(self, contents: &Contents, heaps: usize) -> (Params, [[u32; 3]; 5]) {
        let most = |field: fn(&Layout) -> u32| contents.layouts.iter().map(field).max().unwrap_or(0) as usize;
        let classes = contents.layouts.len();
        // A few deep classes must fill the card between them.
        let finer = if classes < 16 { 4 } else { 1 };
        let block = self.block.min(TILE).min(heaps / 3 + 1);
        let rows = if most(|shape| shape.sizes) > 0 { block.max(16) } else { 0 };
        let sizes = if most(|shape| shape.has_pairs) > 0 { TILE.min(block + most(|shape| shape.reach)) } else { 0 };
        let bitset = self.bitset.min(MAX_BITSET);
        let ranges = most(|shape| shape.words).div_ceil(bitset);
        let row_slices =
            (finer * heaps / 2).div_ceil(self.row_threads * self.pairs).clamp(1, (MAX_GROUPS / ranges).max(1));
        let part_slices = (finer * heaps * 2 / 3).div_ceil(self.parts).clamp(1, MAX_GROUPS);
        let params = Params {
            block: block as u32,
            rows: rows as u32,
            row_slices: row_slices as u32,
            part_slices: part_slices as u32,
            glance_rounds: (self.parts / TILE).clamp(1, 64) as u32,
            bitset: bitset as u32,
            log_len: log_len(heaps) as u32,
            canary: 3,
        };
        let words = most(|shape| if shape.sizes > 0 { shape.words } else { 0 });
        let grids = [
            [most(|shape| shape.words).div_ceil(CLEARED_WORDS), classes, 1],
            [ranges * row_slices, rows + sizes, classes],
            [words, 1, classes],
            [words, part_slices, classes],
            [classes, 1, 1],
        ];
        (params, grids.map(|grid| grid.map(|count| count as u32)))
    }
}
