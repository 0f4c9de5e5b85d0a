//! Every constant that shapes the work on a card, each with its reason. None can change a value.
//!
//! No real card has tuned them. `saltus bench --sweep` tries each of [`Tuning::KNOBS`] at other settings.

use std::time::Duration;

use super::Adapter;
use super::shared::TILE;

/// The most words of a row that a workgroup can hold: 16 KiB, which every adapter has.
pub const MAX_BITSET: usize = 4096;

/// How many words are searched above the largest value. A block can climb by four, or by more across a gap.
pub const HEADROOM: usize = 7;

/// How often `close` walks the words of pairs, each time with other parts. With two it reads twice as much, since
/// many words are left to the scan of all parts.
pub const PASSES: usize = 8;

/// The most classes in a wave. `deal` walks them with one workgroup.
pub const MAX_SEATS: usize = 4096;

/// The most moves of a class's least members. `mex` walks them at every heap, so a larger class runs as several.
pub const MAX_MOVES: u32 = 8192;

/// The most bindings of the tables. Each doubling adds a test to every read.
pub const MAX_BANKS: usize = 64;

/// The most steps between two read-backs.
pub const MAX_STEPS: usize = 32;

/// What a submit should take: far below any watchdog, and long enough to hide a read-back.
pub const SUBMIT_TIME: Duration = Duration::from_millis(60);

/// Cells a second that even the slowest card should manage. Submits are sized by this until there is a measurement.
pub const SLOWEST_RATE: f64 = 1e8;

/// The memory to use on a card that has `bytes`. The rest is for the driver and the desktop.
pub fn default_memory(bytes: u64) -> u64 {
    bytes / 5 * 4
}

/// The same for a card whose API does not say what it has.
pub const UNKNOWN_MEMORY: u64 = 2 << 30;

/// The settings that can differ from one adapter, or one run, to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tuning {
    /// The most heaps a step, at most 128.
    pub block: usize,
    /// The threads of a workgroup of `rows`, at most 256.
    pub row_threads: usize,
    /// The most pairs for one workgroup of `rows`. Fewer keep a card busy with one class, but each flushes a bitset.
    pub pairs: usize,
    /// The words of a row that one workgroup builds, at most 4,096. A longer row has its pairs read several times.
    pub bitset: usize,
    /// The parts in one slice of a word's search. Fewer shorten the longest workgroup, but more slices find their
    /// word closed.
    pub parts: usize,
    /// The most batches of 32 words of pairs that `close` tries before it turns to all parts.
    pub batches: usize,
    /// The values, out of 64 in two cells, that make a word of pairs worth reading in the first batch.
    pub dense: usize,
    /// The cells that are read between two looks at the result. A look costs about as much as 300.
    pub look_cells: usize,
    /// The open words that `mex` holds in workgroup memory, at 1 KiB each, if the adapter has room; at most 32.
    pub slots: usize,
    /// 1 to use subgroup operations where the adapter has them, 0 to do without.
    pub subgroups: usize,
    /// The most bytes of one binding of the tables, if the adapter allows as many.
    pub bank_bytes: u64,
    /// How long one dispatch may take if every item is as bad as can be. A watchdog allows four times as long.
    pub worst_dispatch: Duration,
}

/// A setting that the benchmark can sweep.
pub struct Knob {
    /// The name of its field.
    pub name: &'static str,
    /// That field.
    pub field: fn(&mut Tuning) -> &mut usize,
    /// The settings to try.
    pub settings: &'static [usize],
}

impl Tuning {
    /// For a real card.
    pub const HARDWARE: Tuning = Tuning {
        block: TILE,
        row_threads: 256,
        pairs: 32_768,
        bitset: MAX_BITSET,
        parts: 8192,
        batches: 512,
        dense: 16,
        look_cells: 1024,
        slots: 24,
        subgroups: 1,
        bank_bytes: 1 << 31,
        worst_dispatch: Duration::from_millis(500),
    };

    /// What is worth trying on a new card.
    pub const KNOBS: [Knob; 8] = [
        Knob { name: "parts", field: |tuning| &mut tuning.parts, settings: &[2048, 4096, 8192, 16_384] },
        Knob { name: "look_cells", field: |tuning| &mut tuning.look_cells, settings: &[512, 1024, 2048, 4096] },
        Knob { name: "dense", field: |tuning| &mut tuning.dense, settings: &[8, 16, 24, 36] },
        Knob { name: "batches", field: |tuning| &mut tuning.batches, settings: &[128, 256, 512, 1024] },
        Knob { name: "subgroups", field: |tuning| &mut tuning.subgroups, settings: &[0, 1] },
        Knob { name: "row_threads", field: |tuning| &mut tuning.row_threads, settings: &[64, 128, 256] },
        Knob { name: "pairs", field: |tuning| &mut tuning.pairs, settings: &[8192, 32_768] },
        Knob { name: "slots", field: |tuning| &mut tuning.slots, settings: &[12, 24, 32] },
    ];

    /// What suits an adapter. A software one pays for each thread that it starts, and has no watchdog.
    pub fn of(adapter: &Adapter) -> Tuning {
        let software = Tuning { row_threads: 32, worst_dispatch: Duration::from_secs(8), ..Tuning::HARDWARE };
        if adapter.is_software() { software } else { Tuning::HARDWARE }
    }

    /// Half as much for each invocation, unless that is already the least.
    pub(super) fn halved(self) -> Option<Tuning> {
        let [block, pairs, batches] = [self.block, self.pairs, self.batches].map(|count| count.div_ceil(2));
        let smaller = Tuning { block, pairs: pairs.max(64), batches, parts: (self.parts / 2).max(TILE), ..self };
        (smaller != self).then_some(smaller)
    }
}
