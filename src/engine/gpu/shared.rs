//! The structures and constants that the host shares with `shaders/common.wgsl`, which documents them.

use bytemuck::{Pod, Zeroable};

pub const TILE: usize = 128;
pub const MAX_BITSET: usize = 2048;
pub const CLEARED_WORDS: usize = 16;

pub const RUNNING: u32 = 0;
pub const SPLIT: u32 = 2;

pub const LOOP_CAP: u32 = 1;

/// Declares a structure of `u32`s, with its field names for the test that compares the two sides.
macro_rules! shared {
    ($name:ident { $($field:ident),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
        #[repr(C)]
        pub struct $name { $(pub $field: u32),* }

        #[cfg(test)]
        impl $name {
            const FIELDS: &[&str] = &[$(stringify!($field)),*];
        }
    };
}

shared!(Params { block, rows, row_slices, part_slices, glance_rounds, bitset, log_len, canary });
shared!(Layout {
    values_at,
    table_at,
    found_at,
    marks_at,
    log_at,
    rules_at,
    least,
    members,
    reach,
    heaps,
    words,
    sizes,
    step,
    has_pairs
});
shared!(State { len, tabled, freed, bits, peak, top, status, stamp, work_low, work_high });

macro_rules! kernel {
    ($file:literal) => {
        concat!(include_str!("../../../shaders/common.wgsl"), include_str!(concat!("../../../shaders/", $file)))
    };
}

pub const CLEAR: &str = kernel!("clear.wgsl");
pub const ROWS: &str = kernel!("rows.wgsl");
pub const TRIPLES: &str = kernel!("triples.wgsl");
pub const MEX: &str = kernel!("mex.wgsl");

#[cfg(test)]
mod tests {
    use wgpu::naga::{Expression, Literal, TypeInner, front::wgsl};

    use super::*;

    #[test]
    fn both_sides_agree() {
        let module = wgsl::parse_str(ROWS).unwrap();
        for (name, fields) in [("Params", Params::FIELDS), ("Layout", Layout::FIELDS), ("State", State::FIELDS)] {
            let (_, found) = module.types.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
            let TypeInner::Struct { members, span } = &found.inner else { panic!("{name} is no structure") };
            assert_eq!(members.iter().map(|member| member.name.as_deref().unwrap()).collect::<Vec<_>>(), fields);
            assert_eq!(*span as usize, 4 * fields.len(), "{name}");
        }
        let sizes = [(ROWS, "TILE", TILE), (ROWS, "MAX_BITSET", MAX_BITSET), (CLEAR, "WORDS", CLEARED_WORDS)];
        let codes = [(MEX, "RUNNING", RUNNING), (MEX, "SPLIT", SPLIT), (MEX, "LOOP_CAP", LOOP_CAP)];
        for (source, name, value) in
            sizes.map(|(source, name, size)| (source, name, size as u32)).into_iter().chain(codes)
        {
            let module = wgsl::parse_str(source).unwrap();
            let (_, found) = module.constants.iter().find(|(_, found)| found.name.as_deref() == Some(name)).unwrap();
            assert_eq!(module.global_expressions[found.init], Expression::Literal(Literal::U32(value)), "{name}");
        }
    }
}
