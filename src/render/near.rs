//! How nearly regular an unsettled game is, in sentences.

use std::io::{self, Write};

use crate::census::Entry;
use crate::pattern::{Exception, ExceptionList, exceptions};
use crate::proof::Chain;
use crate::{GameClass, Near};

/// A rule that more of the heaps break than this is not worth a sentence.
const WORTH_SAYING: f64 = 0.25;

/// The chain of an unsettled game, also where the window was computed without it.
pub fn chain(Entry { row, sequence, .. }: Entry) -> Option<Chain> {
    (row.game_class() == GameClass::Unsettled)
        .then(|| sequence.chain().cloned().or_else(|| Chain::follow(&row.game)))?
}

/// Writes the game's chain, or else its nearest rule with the exceptions if they are few. It may write nothing.
pub fn describe(entry @ Entry { row, sequence, .. }: Entry, out: &mut dyn Write) -> io::Result<()> {
    if let Some(chain) = chain(entry) {
        return describe_chain(&chain, row.heaps, out);
    }
    let Some(near @ Near { period, saltus, .. }) = row.near.filter(|near| near.share() <= WORTH_SAYING) else {
        return Ok(());
    };
    let rise = if saltus > 0 { format!(" + {saltus}") } else { String::new() };
    let share = match near.share() {
        0.0 => "none".into(),
        share => format!("{:.1$}%", 100.0 * share, (-1.0 - share.log10().floor()).max(0.0) as usize),
    };
    writeln!(out, "Its nearest rule is G(n + {period}) = G(n){rise}, which {share} of the later heaps break.")?;
    let Some(ExceptionList { from, list }) = exceptions(sequence.computed(), near).filter(|few| !few.list.is_empty())
    else {
        return Ok(());
    };
    writeln!(out, "Heaps {from} to {} keep one pattern with that rule, but for {}:", row.heaps, counted(list.len()))?;
    list.iter().try_for_each(|Exception { heap, value, usual }| match usual {
        // Continued backwards, the pattern can fall below 0.
        ..0 => writeln!(out, "  G({heap}) = {value}"),
        _ => writeln!(out, "  G({heap}) = {value}, not {usual}"),
    })
}

fn describe_chain(chain: &Chain, heaps: u64, out: &mut dyn Write) -> io::Result<()> {
    let all = chain.exceptions();
    if all.is_empty() {
        return writeln!(out, "Up to heap 10^18, G(n) = n.");
    }
    writeln!(
        out,
        "Up to heap 10^18, G(n) = n but for a chain of {}, with {} up to heap {heaps}. The first has the value 0, and \
         each of the others has the one before it as its value:",
        counted(all.len()),
        all.partition_point(|&heap| heap <= heaps),
    )?;
    all.chunks(5).try_for_each(|line| writeln!(out, "  {}", Vec::from_iter(line.iter().map(u64::to_string)).join(" ")))
}

fn counted(exceptions: usize) -> String {
    format!("{exceptions} exception{}", if exceptions == 1 { "" } else { "s" })
}
