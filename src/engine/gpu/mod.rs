//! The compute-shader back end, which `docs/gpu.md` describes. It has three layers.
//!
//! - The plumbing knows wgpu and nothing about games: `adapter`, `device`, `memory` and `shader`.
//! - `kernels` is the method: the shaders' buffers, the order in which they run, and their twins on the CPU.
//! - `worker` offers that to the engine as a [`Gpu`], with the settings of `tuning` or those that `saved` keeps.

mod adapter;
pub(super) mod choice;
mod device;
mod kernels;
mod memory;
pub mod saved;
mod shader;
mod tuning;
mod worker;

pub use adapter::Adapter;
pub use kernels::{Kernel, KernelProfile, Profile, Room, Variant, check_kernels};
pub use shader::Checks;
pub use tuning::{Setting, Tuning};
pub use worker::Gpu;
