//! The engines, the census and the tables, from the outside.

mod bad_input;
mod bench;
mod cpu;
mod driver;
#[cfg(unix)]
mod files;
#[cfg(feature = "gpu")]
mod gpu;
mod published;
mod resume;
mod shards;
mod support;
mod tables;
