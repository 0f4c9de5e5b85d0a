//! The engines and the census, from the outside.

mod bad_input;
mod bench;
mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod published;
mod resume;
mod shards;
mod support;
