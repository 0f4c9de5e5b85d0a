//! The engines, the census and the tables, from the outside.

mod all_but;
mod ask;
mod automata;
mod bad_input;
mod bench;
mod cards;
mod certificates;
mod chains;
#[cfg(unix)]
mod cluster;
mod cpu;
mod diff;
mod driver;
#[cfg(unix)]
mod files;
mod floors;
mod kinds;
mod long_runs;
mod lookup;
mod manual;
mod misere;
mod names;
mod near;
mod own_results;
mod papers;
mod published;
mod released;
mod resume;
mod shards;
mod sliding;
mod support;
mod tables;
#[cfg(not(feature = "gpu"))]
mod without_gpu;
