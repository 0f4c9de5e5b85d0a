//! How nearly regular an unsettled game is, in sentences.

use std::io::{self, Write};

use crate::census::Entry;
use crate::pattern::{Band, band};
use crate::{GameClass, Near};

/// A rule that more of the heaps break than this is not worth a sentence.
const WORTH_SAYING: f64 = 0.25;

/// So many outliers are named, and so many of them on a line.
const OUTLIERS_SHOWN: usize = 20;
const PER_LINE: usize = 5;

/// The band of an unsettled game whose window was computed to its end.
pub(super) fn band_of(Entry { row, sequence, .. }: Entry) -> Option<Band> {
    (row.game_class() == GameClass::Unsettled && sequence.is_computed()).then(|| band(sequence.computed(), row.near))?
}

/// Writes the game's complexity, its nearest rule, and its chain or else its band. It may write nothing.
pub fn describe(entry @ Entry { row, finding, .. }: Entry, out: &mut dyn Write) -> io::Result<()> {
    if let Some(pieces) = row.complexity {
        writeln!(out, "Its complexity is {pieces}: the later differences are that many copies of earlier runs.")?;
    }
    if let Some(near @ Near { period, saltus, .. }) = row.near.filter(|near| near.share() <= WORTH_SAYING) {
        let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
        let share = match near.share() {
            0.0 => "none".into(),
            share => format!("{:.1$}%", 100.0 * share, (-1.0 - share.log10().floor()).max(0.0) as usize),
        };
        writeln!(out, "Its nearest rule is G(n + {period}) = G(n){rise}, which {share} of the later heaps break.")?;
    }
    match finding.chain() {
        Some(chain) => writeln!(out, "{}", closed_form(&chain.clauses())),
        None => band_of(entry).map_or(Ok(()), |band| describe_band(&band, entry, out)),
    }
}

/// The lines of a form with a chain, under their heading.
pub(super) fn closed_form(clauses: &[String]) -> String {
    format!("In closed form:\n  {}", clauses.join("\n  "))
}

fn describe_band(band: &Band, Entry { sequence, .. }: Entry, out: &mut dyn Write) -> io::Result<()> {
    let Band { from, slope, low, high, outliers, .. } = band;
    let (slope, line) = match band.fraction {
        Some((0, _)) => ("0".into(), String::new()),
        Some((1, 1)) => ("1".into(), " - n".into()),
        Some((1, period)) => (format!("1/{period}"), format!(" - n/{period}")),
        Some((saltus, period)) => (format!("{saltus}/{period}"), format!(" - {saltus}n/{period}")),
        None => (format!("about {slope:.5}"), format!(" {} {:.5}n", if *slope < 0.0 { '+' } else { '-' }, slope.abs())),
    };
    // Adding 0 turns a negative zero into a plain one.
    let [low, high] = [low.floor() + 0.0, high.ceil() + 0.0];
    write!(out, "From heap {from} the slope is {slope}, and G(n){line} lies from {low} to {high}")?;
    match outliers.len() {
        0 => writeln!(out, "."),
        1 => writeln!(out, ", but for one heap:"),
        count @ ..=OUTLIERS_SHOWN => writeln!(out, ", but for {count} heaps:"),
        count => writeln!(out, ", but for {count} heaps, which begin with these:"),
    }?;
    let shown =
        outliers.iter().take(OUTLIERS_SHOWN).map(|&heap| format!("G({heap}) = {}", sequence.computed().at(heap)));
    Vec::from_iter(shown).chunks(PER_LINE).try_for_each(|line| writeln!(out, "  {}", line.join(", ")))
}
