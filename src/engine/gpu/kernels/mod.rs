//! The host's side of the kernels in `shaders/`.
//!
//! A card advances many classes at once. They form a *wave*, in which each class has a *seat*: its state, and its
//! share of every buffer. One *step* takes each class through a block of up to 128 heaps.
//!
//! Take the block of heaps 1,000 to 1,125 in `0.7f`, whose moves leave the sizes 998 to 1,125. Its step is:
//!
//! 1. `index` files the values of the block before.
//! 2. `rows` adds the pair rows up to size 750 to the table, since a triple's two smaller parts take at most two thirds.
//! 3. `close` takes each *word* of 32 values, and shows for most that every heap of the block has all 32 as options.
//! 4. `exhaust` finds exactly which options the heaps have in the few other words.
//! 5. `mex` reads the heaps' values off those words, in order.
//!
//! How much work each kernel has is known only on the card. So a sixth, `deal`, runs before each and sets its grid,
//! and the host can submit many steps without waiting for any.

mod layout;
mod profile;
mod report;
pub(super) mod shared;
mod source;
mod throttle;
mod twins;
mod wave;

pub use layout::Room;
pub(super) use layout::{Layout, Need};
pub use profile::{KernelProfile, Profile};
pub(super) use report::{Dispute, Report};
pub(super) use source::{Compiled, most_banks};
pub use source::{Kernel, Variant};
pub(super) use throttle::Throttle;
pub use twins::check_kernels;
pub(super) use wave::Wave;
