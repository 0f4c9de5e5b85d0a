//! The answer of `find`.

use std::io::Write;

use crate::Result;
use crate::ask::Match;

/// Writes a CSV that `census --codes` reads.
pub fn write_csv(matches: &[Match], out: &mut dyn Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(["code", "id", "shift", "name"])?;
    for found in matches {
        let Match { game, shift } = found;
        csv.write_record([&game.to_string(), &game.id(), &shift.to_string(), found.name().unwrap_or_default()])?;
    }
    Ok(csv.flush()?)
}
