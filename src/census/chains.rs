//! When the driver follows a chain of exceptions instead of computing the heaps.

use super::saved::mismatch;
use super::{Aim, Job};
use crate::Result;
use crate::engine::Class;
use crate::proof::Chain;

/// A chain that ends by this heap leaves a pattern that is soon proved, and that says more.
const EARLY_END: u64 = 4096;

/// Up to this window, computing it is quick, and gives the finding that a census would.
const QUICK_WINDOW: usize = 1 << 16;

/// The one chain that gives the values of all the members of `class`, if `job` has a use for it.
pub(super) fn shared(job: &Job, class: &Class) -> Result<Option<Chain>> {
    let is_of_use = match job.aim {
        Aim::Values | Aim::Search => true,
        Aim::Classify => job.heaps > QUICK_WINDOW,
        Aim::Census { .. } | Aim::Prove | Aim::Stats | Aim::Decide(_) => false,
    };
    if !is_of_use || job.budget.is_none() {
        return Ok(None);
    }
    let mut chains = class.games.iter().map(Chain::follow);
    let is_long = |chain: &Chain| chain.exceptions().last().is_some_and(|&last| last > EARLY_END);
    let Some(chain) = chains.next().flatten().filter(is_long) else { return Ok(None) };
    if !(0..).zip(class.values.iter()).all(|(heap, value)| chain.value(heap) == Some(value.into())) {
        return Err(mismatch(&class.games[0]));
    }
    Ok(chains.all(|other| other.as_ref() == Some(&chain)).then_some(chain))
}
