//! The few heaps at which a nearly regular window leaves its pattern.

use super::Near;
use crate::Values;

/// The most exceptions that are few.
const FEW: usize = 32;

/// And they are at most one heap in this many.
const RARE: usize = 16;

/// A heap whose value is not the one that its residue usually has, once the saltus is allowed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exception {
    /// The heap.
    pub heap: usize,
    /// Its value.
    pub value: u32,
    /// The value that the pattern gives it, which for a small heap may be negative.
    pub usual: i64,
}

/// All the exceptions from some heap to the end of a window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExceptionList {
    /// That heap. It lies in the window's first half.
    pub from: usize,
    /// In rising order.
    pub list: Vec<Exception>,
}

/// The exceptions to the pattern that most of the window's second half keeps under `rule`, if they are few.
pub fn exceptions(values: &Values, rule: Near) -> Option<ExceptionList> {
    let (len, period) = (values.len(), rule.period as usize);
    let rise = |heap: usize| (heap / period) as i64 * rule.saltus as i64;
    // Boyer and Moore's vote, for each residue. Where it finds no majority, the exceptions will be many.
    let mut leaders = vec![(0, 0u32); period];
    for heap in len / 2..len {
        let (start, (leader, lead)) = (i64::from(values.at(heap)) - rise(heap), &mut leaders[heap % period]);
        if *lead == 0 {
            *leader = start;
        }
        *lead = if *leader == start { *lead + 1 } else { *lead - 1 };
    }
    let at = |heap| Exception { heap, value: values.at(heap), usual: leaders[heap % period].0 + rise(heap) };
    let mut latest = (0..len).rev().map(at).filter(|at| i64::from(at.value) != at.usual);
    let mut list = Vec::from_iter(latest.by_ref().take(FEW));
    let mut from = latest.next().map_or(0, |unlisted| unlisted.heap + 1);
    // The rest of an irregular start that is too long to list tells nothing.
    while let Some(crowded) = list.pop_if(|first| from > 0 && first.heap < from + RARE) {
        from = crowded.heap + 1;
    }
    list.reverse();
    (from <= len / 2 && list.len() * RARE <= len - from).then_some(ExceptionList { from, list })
}
