//! Every constant that shapes the work on a card, each with its reason. None can change a value.
//!
//! No real card has tuned them. `saltus bench --sweep` tries other values of [`Tuning::SETTINGS`].

use std::time::Duration;

use super::kernels::shared::TILE;
use super::{Adapter, Checks};

/// The most words of a row that a workgroup can hold: 16 KiB, which every adapter has.
pub const MAX_BITSET: usize = 4096;

/// How many words are searched above the largest value. A block can climb by four, or by more across a gap.
pub const HEADROOM: usize = 7;

/// A wave's room is estimated from the values so far, so it goes at most this many times as far as those.
pub const FORESIGHT: usize = 32;

/// A wave may always go to this heap, since tables that short cost next to nothing.
pub const FIRST_WAVE: usize = 256;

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
    /// The most batches of likely parts that `close` tests before it turns to all parts. With half as many, more words
    /// stay open; with more, the words that cannot close take longer to give up.
    pub batches: usize,
    /// The density, out of 240, that makes a part worth reading in the first batch. A higher bar costs more batches, and
    /// a lower one more cells.
    pub dense: usize,
    /// The cells that are read between two looks at the result. A look costs about as much as 300.
    pub look_cells: usize,
    /// The most likely parts that are read between two looks, however few the sizes. Each five cost about a batch.
    pub look_parts: usize,
    /// The open words that `mex` holds in workgroup memory, at 1 KiB each, if the adapter has room; at most 32.
    pub slots: usize,
    /// 1 to use subgroup operations where the adapter has them, 0 to do without.
    pub subgroups: usize,
    /// 1 to count the rounds of every loop, as in [`Checks`]. That can keep a card's compiler from unrolling any.
    pub loop_counters: usize,
    /// 1 to clamp every index, so that a card that miscomputes one stays within its buffers.
    pub bounds_checks: usize,
    /// 1 to test every divisor.
    pub division_checks: usize,
    /// The most bytes of one binding of the tables, if the adapter allows as many.
    pub bank_bytes: u64,
    /// How long one dispatch may take if every item is as bad as can be. A watchdog allows four times as long.
    pub worst_dispatch: Duration,
}

/// A field of [`Tuning`] that a sweep tries and saves.
pub struct Setting {
    /// The field's name.
    pub name: &'static str,
    /// The values to try.
    pub values: &'static [usize],
    field: fn(&mut Tuning) -> &mut usize,
}

impl Setting {
    /// Its value in `tuning`.
    pub fn get(&self, mut tuning: Tuning) -> usize {
        *(self.field)(&mut tuning)
    }

    /// `tuning`, with this setting changed.
    pub fn set(&self, mut tuning: Tuning, value: usize) -> Tuning {
        *(self.field)(&mut tuning) = value;
        tuning
    }
}

macro_rules! settings {
    ($($name:ident: $values:expr),* $(,)?) => {
        [$(Setting { name: stringify!($name), values: &$values, field: |tuning| &mut tuning.$name }),*]
    };
}

impl Tuning {
    /// For a real card.
    pub const HARDWARE: Tuning = Tuning {
        block: TILE,
        row_threads: 256,
        pairs: 32_768,
        bitset: MAX_BITSET,
        parts: 8192,
        batches: 128,
        dense: 40,
        look_cells: 1024,
        look_parts: 16,
        slots: 24,
        subgroups: 1,
        loop_counters: 0,
        bounds_checks: 1,
        division_checks: 1,
        bank_bytes: 1 << 31,
        worst_dispatch: Duration::from_millis(500),
    };

    /// A software adapter pays for each thread that it starts, has no watchdog, and gains nothing without the checks.
    pub const SOFTWARE: Tuning =
        Tuning { row_threads: 32, loop_counters: 1, worst_dispatch: Duration::from_secs(8), ..Tuning::HARDWARE };

    /// What is worth trying on a new card. The checks come first, since they change what all the others cost.
    pub const SETTINGS: [Setting; 12] = settings! {
        loop_counters: [0, 1],
        bounds_checks: [0, 1],
        division_checks: [0, 1],
        subgroups: [0, 1],
        look_cells: [512, 1024, 2048, 4096],
        look_parts: [8, 16, 32, 64],
        dense: [20, 40, 80],
        batches: [64, 128, 256],
        parts: [2048, 4096, 8192, 16_384],
        row_threads: [32, 64, 128, 256],
        pairs: [8192, 32_768],
        slots: [12, 24, 32],
    };

    /// What suits an adapter of this kind, before any sweep.
    pub fn of(adapter: &Adapter) -> Tuning {
        if adapter.is_software() { Tuning::SOFTWARE } else { Tuning::HARDWARE }
    }

    /// The settings in which it differs from `other`, such as `parts=4096`.
    pub fn changes_from(self, other: Tuning) -> Vec<String> {
        let changed = Tuning::SETTINGS.iter().filter(|setting| setting.get(self) != setting.get(other));
        changed.map(|setting| format!("{}={}", setting.name, setting.get(self))).collect()
    }

    pub(super) fn checks(self) -> Checks {
        Checks { loops: self.loop_counters != 0, bounds: self.bounds_checks != 0, division: self.division_checks != 0 }
    }

    /// Half as much for each invocation, unless that is already the least.
    pub(super) fn halved(self) -> Option<Tuning> {
        let [block, pairs, batches] = [self.block, self.pairs, self.batches].map(|count| count.div_ceil(2));
        let smaller = Tuning { block, pairs: pairs.max(64), batches, parts: (self.parts / 2).max(TILE), ..self };
        (smaller != self).then_some(smaller)
    }
}
