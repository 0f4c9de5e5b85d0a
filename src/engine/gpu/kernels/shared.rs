//! The structures and constants that the host shares with `shaders/common.wgsl`, which documents them.

use bytemuck::{Pod, Zeroable};

/// Declares constants, with their names for the test that compares the two sides.
macro_rules! constants {
    ($($name:ident: $kind:ty = $value:expr),* $(,)?) => {
        $(pub const $name: $kind = $value;)*

        #[cfg(test)]
        const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name as u32)),*];
    };
}

constants! {
    TILE: usize = 128, TWO_HEAPS: usize = 2, THREE_HEAPS: usize = 3, KERNELS: usize = 6,
    RUNNING: u32 = 0, DISPUTED: u32 = 1, OVERFLOW: u32 = 2,
    LAUNCHED: usize = 0, FINISHED: usize = 1, IDLE: usize = 2, WORK: usize = 3, TABLE_LINES: usize = 4,
    BATCHES: usize = 5, COUNTERS: usize = 6, STRIPES: usize = 32,
    FIRST_ROW: usize = 0, ORIGIN: usize = 1, BANK: usize = 2, FIRST_HEAP: usize = 3, LAST_HEAP: usize = 4,
    FREE: usize = 5, RECORD: usize = 8,
    BAND: usize = 64, WORD_BITS: u32 = 25, SEVERAL_BANKS: u32 = u32::MAX,
    MASK: usize = 3, RULE: usize = 12, INDEXED: usize = 1024,
}

/// The cells in the unit of the counters of work.
pub const LINE: u64 = 32;

/// Declares a structure of `u32`s, with its field names for the same test.
macro_rules! shared {
    ($name:ident { $($field:ident)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: u32),* }

        #[cfg(test)]
        impl $name {
            const FIELDS: &[&str] = &[$(stringify!($field)),*];
        }
    };
}

shared!(Params {
    stage block pairs bitset parts batches dense look_cells look_parts budget most_rows most_searches canary
});
shared!(Seat {
    values_at records_at entries_at density_at found_at list_at bank rules_at
    least_members reach last words sizes sizes_per_word has_pairs wanted
    start tabled indexed bits peak top status
    end rows_to slices ranges open first_item
});
// The seats follow it.
shared!(Control { turn kernel total first count width });

/// The notes of each seat follow it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tally {
    pub capped: u32,
    pub counts: [[[u32; COUNTERS]; KERNELS]; STRIPES],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Notes {
    pub open: u32,
    pub value: u32,
    pub moves: [[u32; MASK]; 4],
}

impl Tally {
    /// One counter of one kernel, over all its stripes.
    pub fn count(&self, kernel: usize, counter: usize) -> u64 {
        self.counts.iter().map(|stripe| u64::from(stripe[kernel][counter])).sum()
    }
}

/// Splits a buffer into its head and the array that follows.
pub fn head_and_array<Head: Pod, Element: Pod>(words: &[u32]) -> (Head, Vec<Element>) {
    let (head, array) = words.split_at(size_of::<Head>() / 4);
    (bytemuck::cast_slice(head)[0], bytemuck::cast_slice(array).to_vec())
}

#[cfg(test)]
mod tests {
    use wgpu::naga::{Expression, Literal, TypeInner, front::wgsl};

    use super::*;
    use crate::engine::gpu::{Kernel, Tuning, Variant};

    #[test]
    fn both_sides_agree() {
        let checks = Tuning::HARDWARE.checks();
        let variant = Variant { banks: 1, subgroups: false, row_threads: 32, slots: 8, checks };
        let module = wgsl::parse_str(&Kernel::Deal.source(variant)).unwrap();
        let members = |name: &str| {
            let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
            let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no structure") };
            let names: Vec<_> = members.iter().map(|member| member.name.clone().unwrap()).collect();
            (names, members.last().unwrap().offset as usize, *span as usize)
        };
        assert_eq!(members("Params").0, Params::FIELDS);
        assert_eq!(members("Seat").0, Seat::FIELDS);
        assert_eq!(members("Control").0, [Control::FIELDS, &["seats"]].concat());
        assert_eq!([members("Tally").1, members("Notes").2], [size_of::<Tally>(), size_of::<Notes>()]);
        let kernels = Kernel::ALL.map(|kernel| (kernel.name().to_uppercase(), kernel as u32));
        for (name, value) in CONSTANTS.iter().map(|&(name, value)| (name.to_owned(), value)).chain(kernels) {
            let (_, found) = module.constants.iter().find(|(_, found)| found.name.as_ref() == Some(&name)).unwrap();
            assert_eq!(module.global_expressions[found.init], Expression::Literal(Literal::U32(value)), "{name}");
        }
    }
}
