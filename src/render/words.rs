//! Findings in sentences, for `census`, `classify` and `prove`.

use std::io::{self, Write};

use crate::census::{Entry, Finding};
use crate::{Game, Outcome, Pattern, Row};

/// The most values of a period that are shown.
const SHOWN: u64 = 200;

/// Says whether the game is periodic, arithmetic-periodic or unsettled, and why.
pub fn describe(Entry { row, finding, sequence }: Entry, out: &mut dyn Write) -> io::Result<()> {
    let Row { game, heaps, max_value, max_heap, .. } = row;
    match finding {
        Finding::Proved(proved) => {
            claim(game, "is", proved.pattern(), out)?;
            writeln!(out, "This is proved by the {} theorem. {}", proved.theorem(), proved.reason())
        }
        Finding::Observed { pattern, undecided } => {
            claim(game, "looks", *pattern, out)?;
            match undecided {
                Some(cause) => writeln!(out, "This is only observed up to heap {heaps}, and undecided: {cause}."),
                None => writeln!(out, "This is only observed up to heap {heaps}: no proof was tried."),
            }
        }
        Finding::Refuted { .. } => writeln!(out, "{game} is unsettled at {heaps} heaps. The {}.", finding.note(*heaps)),
        Finding::Overlong(pattern) => writeln!(
            out,
            "{game} is unsettled at {heaps} heaps. They show the pattern {pattern}, which --max-period {} would try.",
            pattern.period
        ),
        Finding::Nothing => writeln!(out, "{game} is unsettled: heaps 0 to {heaps} show no pattern."),
    }?;
    let Some(Pattern { period, preperiod, .. }) = finding.pattern() else {
        return writeln!(out, "Its largest value so far is {max_value}, first at heap {max_heap}.");
    };
    write!(out, "One period, from heap {preperiod}:")?;
    let mut values = (preperiod..preperiod + period.min(SHOWN)).filter_map(|heap| sequence.value(heap));
    values.try_for_each(|value| write!(out, " {value}"))?;
    match period.saturating_sub(SHOWN) {
        0 => writeln!(out),
        more => writeln!(out, " and {more} more, which `saltus values` lists"),
    }
}

fn claim(game: &Game, verb: &str, pattern: Pattern, out: &mut dyn Write) -> io::Result<()> {
    let Pattern { period, saltus, preperiod } = pattern;
    match saltus {
        0 => write!(out, "{game} {verb} periodic, with period {period}")?,
        _ => write!(out, "{game} {verb} arithmetic-periodic, with period {period}, saltus {saltus}")?,
    }
    writeln!(out, " and preperiod {preperiod} ({pattern}).")
}

/// What was found of a pattern that the user gave. The first word is `proved`, `refuted` or `undecided`.
pub fn verdict(game: &Game, pattern: Pattern, finding: &Finding) -> String {
    match finding {
        Finding::Proved(proved) => {
            format!("proved {pattern} for {game} by the {} theorem. {}", proved.theorem(), proved.reason())
        }
        Finding::Refuted { at, .. } => format!(
            "refuted {pattern} for {game}: it first fails at heap {}, whose value is {}, not {}.",
            at.heap, at.actual, at.predicted
        ),
        Finding::Observed { undecided: Some(cause), .. } => format!("undecided {pattern} for {game}: {cause}."),
        _ => format!("undecided {pattern} for {game}: no proof was tried."),
    }
}

/// The counts of a census, a class a line.
pub fn summary(outcome: &Outcome) -> String {
    let count = |wanted: &dyn Fn(Entry) -> bool| outcome.entries().filter(|&entry| wanted(entry)).count();
    let line = |class: &str| {
        let all = count(&|entry| entry.row.class() == class);
        let proved = count(&|entry| entry.row.class() == class && entry.finding.proved().is_some());
        match class {
            "unsettled" => {
                let refuted = count(&|entry| matches!(entry.finding, Finding::Refuted { .. }));
                format!("  {class:10} {all:7}  ({refuted} with a refuted pattern)")
            }
            _ => format!("  {class:10} {all:7}  ({proved} proved, {} only observed)", all - proved),
        }
    };
    let mut lines = Vec::from(["periodic", "arithmetic", "unsettled"].map(line));
    let overlong =
        |entry: Entry| if let Finding::Overlong(pattern) = entry.finding { Some(pattern.period) } else { None };
    let periods: Vec<u64> = outcome.entries().filter_map(overlong).collect();
    if let Some(longest) = periods.iter().max() {
        lines.push(format!(
            "A longer period shows in {} of the unsettled; --max-period {longest} would try it.",
            periods.len()
        ));
    }
    lines.join("\n")
}
