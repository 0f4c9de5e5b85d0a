//! A false pattern, and the four cells that hold it.

use crate::Pattern;

pub const NAMES: [&str; 4] = ["refuted_period", "refuted_saltus", "refuted_preperiod", "refuted_heap"];

/// A pattern that is known to be false.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Refutation {
    /// The pattern.
    pub pattern: Pattern,
    /// The first heap whose value it gets wrong, which may lie past the window.
    pub heap: u64,
}

/// `None` unless some census could have found these figures. No window has 2^32 heaps, and no value is that large.
fn possible([period, saltus, preperiod, heap]: [u64; 4]) -> Option<Refutation> {
    let fits = period > 0 && period.max(saltus).max(preperiod) <= u32::MAX.into() && preperiod + period <= heap;
    fits.then_some(Refutation { pattern: Pattern { period, saltus, preperiod }, heap })
}

/// The refutation in the cells under [`NAMES`].
pub fn from_cells(figures: [u64; 4]) -> Result<Refutation, String> {
    let [period, saltus, preperiod, heap] = figures;
    possible(figures).ok_or_else(|| format!("no pattern {period}/{saltus}/{preperiod} can first break at heap {heap}"))
}

/// A file without those columns has only a sentence: `pattern 3/2/91 fills the window but breaks at heap 245: …`.
pub fn from_old_note(note: &str) -> Option<Refutation> {
    let (pattern, rest) = note.strip_prefix("pattern ")?.split_once(' ')?;
    let heap = rest.split_once("breaks at heap ")?.1.split(':').next()?;
    let figures: Vec<u64> =
        pattern.split('/').chain([heap]).map(|figure| figure.parse().ok()).collect::<Option<_>>()?;
    possible(figures.try_into().ok()?)
}
