//! The three cells that say how nearly regular an unsettled game is.

use super::cell;
use crate::Near;

pub const NAMES: [&str; 3] = ["near_period", "near_saltus", "near_breaks"];

pub fn cells(near: Option<Near>) -> [String; 3] {
    let cells = |near: Near| [near.period.to_string(), near.saltus.to_string(), format!("{:.6}", near.share())];
    near.map(cells).unwrap_or_default()
}

/// What a row of a window of `heaps` says, given how to get the text and the whole number in each of its cells.
pub fn read<'a>(
    text: impl Fn(&'static str) -> &'a str,
    count: impl Fn(&'static str) -> Result<u64, String>,
    heaps: u64,
) -> Result<Option<Near>, String> {
    if NAMES.into_iter().all(|name| text(name).is_empty()) {
        return Ok(None);
    }
    let (period, saltus, breaks) = (count("near_period")?, count("near_saltus")?, text("near_breaks"));
    if !(1..=heaps).contains(&period) {
        return Err(format!("near_period {period} cannot show in {heaps} heaps"));
    }
    let share = match breaks.strip_suffix('%') {
        Some(percent) => cell::as_number(cell::trim(percent)).map(|percent| percent / 100.0),
        None => cell::as_number(breaks),
    };
    match share.filter(|share| (0.0..=1.0).contains(share)) {
        Some(share) => Ok(Some(Near::new(period, saltus, share))),
        None => Err(format!("near_breaks {} is not a share from 0 to 1", cell::shown(breaks))),
    }
}
