//! The changes between two censuses, a line each.

use std::io::{self, Write};

use crate::Row;
use crate::study::diff::{Change, Diff, Difference};

/// The word that starts a line, in the order of the lines.
const KINDS: [&str; 5] = ["conflict", "settled", "refuted", "lost", "parted"];

fn kind(change: &Change) -> &'static str {
    match change {
        Change::Conflict => "conflict",
        Change::Settled => "settled",
        Change::Refuted(..) => "refuted",
        Change::Lost => "lost",
        Change::Parted(_) => "parted",
    }
}

/// Writes the kind of each change, the code, and the rest in words.
pub fn write(diff: &Diff, out: &mut dyn Write) -> io::Result<()> {
    for Difference { change, before, after } in KINDS.iter().flat_map(|&wanted| of_kind(diff, wanted)) {
        write!(out, "{:8} {:7} ", kind(change), after.game.to_string())?;
        let with_peak = |row: &Row| format!("{}, with G({}) = {}", verdict(row), row.max_heap, row.max_value);
        match change {
            Change::Conflict => writeln!(out, "{}; against {}", with_peak(before), with_peak(after)),
            Change::Settled | Change::Lost => writeln!(out, "{}; was {}", verdict(after), verdict(before)),
            Change::Refuted(pattern, Some(heap)) => writeln!(out, "{pattern} breaks at heap {heap}"),
            Change::Refuted(pattern, None) if after.proof.is_some() => writeln!(out, "{pattern} does not last"),
            Change::Refuted(pattern, None) => writeln!(out, "{pattern} breaks by heap {}", after.heaps),
            Change::Parted(twin) => writeln!(out, "from {twin}, by heap {}", after.heaps),
        }?;
    }
    Ok(())
}

/// How many changes there are of each kind.
pub fn summary(diff: &Diff) -> String {
    let counts = KINDS.iter().map(|&wanted| (of_kind(diff, wanted).count(), wanted)).filter(|&(count, _)| count > 0);
    let counts = Vec::from_iter(counts.map(|(count, kind)| format!("{count} {kind}")));
    if counts.is_empty() { "no change".into() } else { counts.join(", ") }
}

fn of_kind<'a>(diff: &'a Diff, wanted: &'a str) -> impl Iterator<Item = &'a Difference<'a>> {
    diff.differences.iter().filter(move |difference| kind(&difference.change) == wanted)
}

fn verdict(row: &Row) -> String {
    match (row.pattern, row.refuted) {
        (Some(pattern), _) => format!("{pattern} {}", row.status()),
        (None, Some(refuted)) => format!("{} refuted", refuted.pattern),
        (None, None) if row.proof.is_some() => format!("{} {}", row.class(), row.status()),
        (None, None) => row.status().into(),
    }
}
