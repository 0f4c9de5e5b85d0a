//! Puts each kernel's WGSL together: the files of `shaders/`, and the few lines that depend on the adapter.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;

use crate::Result;
use crate::engine::gpu::device::Device;
use crate::engine::gpu::shader::{Checks, Shader};
use crate::engine::gpu::tuning::{HEADROOM, MAX_BANKS, MAX_BITSET};

/// The most storage buffers that a kernel binds, besides the tables.
const OTHER_BUFFERS: usize = 6;

/// A kernel of `shaders/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each file of shaders/ describes its own")]
pub enum Kernel {
    Index,
    Rows,
    Close,
    Exhaust,
    Mex,
    Deal,
}

/// What a set of kernels is compiled for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// How many bindings hold the tables.
    pub banks: usize,
    /// Whether to use subgroup operations.
    pub subgroups: bool,
    /// The threads of a workgroup of `rows`.
    pub row_threads: usize,
    /// The open words that `mex` holds in workgroup memory.
    pub slots: usize,
    /// What the translator adds.
    pub checks: Checks,
}

/// The variants that one device has compiled.
#[derive(Default)]
pub struct Compiled(HashMap<Variant, [Shader; 6]>);

impl Compiled {
    /// Every kernel, in the order of [`Kernel::ALL`].
    pub fn get(&mut self, device: &Device, variant: Variant) -> Result<&[Shader; 6]> {
        let compile = |kernel: Kernel| Shader::compile(device, kernel.name(), &kernel.source(variant), variant.checks);
        let shaders = self.0.entry(variant).or_insert_with(|| Kernel::ALL.map(compile));
        device.check().map(|()| &*shaders)
    }
}

macro_rules! shader {
    ($name:literal) => {
        include_str!(concat!("../../../../shaders/", $name, ".wgsl"))
    };
}

impl Kernel {
    /// The kernels of a step, in order. `deal` runs before each.
    pub const STEP: [Kernel; 5] = [Kernel::Index, Kernel::Rows, Kernel::Close, Kernel::Exhaust, Kernel::Mex];

    /// Those, and `deal`.
    pub const ALL: [Kernel; 6] =
        [Kernel::Index, Kernel::Rows, Kernel::Close, Kernel::Exhaust, Kernel::Mex, Kernel::Deal];

    /// The name of its file and of its entry point.
    pub fn name(self) -> &'static str {
        ["index", "rows", "close", "exhaust", "mex", "deal"][self as usize]
    }

    /// A whole module.
    pub fn source(self, variant: Variant) -> String {
        let Variant { banks, row_threads, slots, .. } = variant;
        let team = if variant.subgroups { shader!("team_subgroups") } else { shader!("team_plain") };
        let search = || [shader!("search"), shader!("parts"), shader!("doubts"), team, &table_reader(banks)].concat();
        let own = match self {
            Kernel::Index => shader!("index").into(),
            Kernel::Rows => [shader!("rows"), &table_writer(banks)].concat(),
            Kernel::Close => search() + shader!("close"),
            Kernel::Exhaust => search() + shader!("exhaust"),
            Kernel::Mex => [shader!("mex"), &table_reader(banks)].concat(),
            Kernel::Deal => shader!("deal").into(),
        };
        let mut source = [shader!("common"), &own].concat();
        let fixed = [("MAX_BITSET", MAX_BITSET), ("HEADROOM", HEADROOM)];
        for (name, value) in fixed.into_iter().chain([("BANKS", banks), ("ROW_THREADS", row_threads), ("SLOTS", slots)])
        {
            let _ = writeln!(source, "const {name} = {value}u;");
        }
        source
    }
}

/// How many bindings of the tables a kernel can have. Metal counts the uniform buffer against the same limit.
pub fn most_banks(limits: &wgpu::Limits) -> usize {
    let beside_uniform = limits.max_buffers_and_acceleration_structures_per_shader_stage.saturating_sub(1);
    let storage = limits.max_storage_buffers_per_shader_stage.min(beside_uniform) as usize;
    storage.saturating_sub(OTHER_BUFFERS).min(MAX_BANKS)
}

/// The name under which a bank is bound.
pub fn bank_name(bank: usize) -> String {
    format!("bank_{bank}")
}

/// `read_table` gives one cell, and `read_four` four from one bank.
fn table_reader(banks: usize) -> String {
    let one = choose(0..banks, &|bank| format!("cell = {bank}[at];"));
    let four =
        choose(0..banks, &|bank| format!("four = vec4({bank}[at.x], {bank}[at.y], {bank}[at.z], {bank}[at.w]);"));
    declare(banks, "read", "u32")
        + &format!("fn read_table(bank: u32, at: u32) -> u32 {{ var cell = 0u; {one} return cell; }}\n")
        + &format!(
            "fn read_four(bank: u32, at: vec4<u32>) -> vec4<u32> {{ var four = vec4(0u); {four} return four; }}\n"
        )
}

/// `add_to_table` returns what the cell held before.
fn table_writer(banks: usize) -> String {
    let choice = choose(0..banks, &|bank| format!("old = atomicOr(&{bank}[at], cell);"));
    declare(banks, "read_write", "atomic<u32>")
        + &format!("fn add_to_table(bank: u32, at: u32, cell: u32) -> u32 {{ var old = 0u; {choice} return old; }}\n")
}

fn declare(banks: usize, access: &str, cell: &str) -> String {
    let declaration = |bank| {
        let (binding, name) = (1 + OTHER_BUFFERS + bank, bank_name(bank));
        format!("@group(0) @binding({binding}) var<storage, {access}> {name}: array<{cell}>;\n")
    };
    (0..banks).map(declaration).collect()
}

/// A binary search for `bank`, since WGSL cannot index its bindings on every API.
fn choose(banks: Range<usize>, statement: &dyn Fn(String) -> String) -> String {
    if banks.len() == 1 {
        return statement(bank_name(banks.start));
    }
    let middle = banks.start + banks.len() / 2;
    let (low, high) = (choose(banks.start..middle, statement), choose(middle..banks.end, statement));
    format!("if bank < {middle}u {{ {low} }} else {{ {high} }}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::{Tuning, shader};

    #[test]
    fn no_kernel_passes_the_buffers_of_metal() {
        let metal = wgpu::Limits {
            max_storage_buffers_per_shader_stage: 29,
            max_buffers_and_acceleration_structures_per_shader_stage: 29,
            ..Default::default()
        };
        let checks = Tuning::HARDWARE.checks();
        let variant = Variant { banks: most_banks(&metal), subgroups: true, row_threads: 32, slots: 8, checks };
        let buffers = Kernel::ALL.map(|kernel| shader::bindings(&kernel.source(variant)).len());
        assert_eq!(buffers.into_iter().max(), Some(29));
    }
}
