//! The three cells that say how nearly regular an unsettled game is.

use crate::Near;
use crate::store::cell;

pub const NAMES: [&str; 3] = ["near_period", "near_saltus", "near_breaks"];

/// The rule in the cells under [`NAMES`], for a window of `heaps`. A spreadsheet may show `breaks` as a percentage.
pub fn from_cells(period: u64, saltus: u64, breaks: &str, heaps: u64) -> Result<Near, String> {
    if !(1..=heaps).contains(&period) {
        return Err(format!("near_period {period} cannot show in {heaps} heaps"));
    }
    let share = match breaks.strip_suffix('%') {
        Some(percent) => cell::as_number(cell::trim(percent)).map(|percent| percent / 100.0),
        None => cell::as_number(breaks),
    };
    match share.filter(|share| (0.0..=1.0).contains(share)) {
        Some(share) => Ok(Near::new(period, saltus, share)),
        None => Err(format!("near_breaks {} is not a share from 0 to 1", cell::shown(breaks))),
    }
}
