//! The compute-shader back end. `docs/gpu.md` has the method, and `shaders/` the kernels.

mod adapter;
mod device;
pub(super) mod enlist;
mod layout;
mod profile;
mod shared;
mod source;
mod throttle;
mod tuning;
mod twins;
mod wave;
mod worker;

pub use adapter::Adapter;
pub use layout::Room;
pub use profile::{KernelProfile, Profile};
pub use source::{Kernel, Variant};
pub use tuning::{Knob, Tuning, default_memory};
pub use twins::check_kernels;
pub use worker::Gpu;
