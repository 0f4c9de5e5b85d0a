//! Findings in sentences, for `census`, `classify` and `prove`.

use std::io::{self, Write};

use crate::census::{Entry, Finding};
use crate::game::Rules;
use crate::proof::SparsePeriod;
use crate::proof::automaton::Automatic;
use crate::{Game, GameClass, Outcome, Pattern, Row};

/// The most values of a period that are shown.
pub(super) const SHOWN: u64 = 200;

/// Says which code the set `name` stands for, since all else goes by the code.
pub fn introduce(game: &Game, name: &str, out: &mut dyn Write) -> io::Result<()> {
    let is_set = name.contains(['(', '{']) && !matches!(Rules::of(game), Rules::Subtraction(_));
    if is_set { writeln!(out, "{name} has the code {game}.") } else { Ok(()) }
}

/// A sentence for a window that ends before a subtraction game's largest move has had its effect.
fn deeper(game: &Game, heaps: u64) -> String {
    match Rules::of(game) {
        Rules::Subtraction(&[.., most]) if heaps < 8 * u64::from(most) => {
            format!(" With a move of {most}, try --heaps {}.", 8 * most)
        }
        _ => String::new(),
    }
}

/// Says whether the game is periodic, arithmetic-periodic, automatic or unsettled, and why.
pub fn describe(entry @ Entry { row, finding, sequence }: Entry, out: &mut dyn Write) -> io::Result<()> {
    let Row { game, heaps, max_value, max_heap, .. } = row;
    match finding {
        Finding::Proved(proved) => {
            claim(game, "is", proved.pattern(), out)?;
            writeln!(out, "This is proved by the {} theorem. {}", proved.theorem(), proved.reason())
        }
        Finding::Automatic(automatic) => {
            writeln!(out, "{game} is automatic, and has no period, with or without a saltus.")?;
            return writeln!(
                out,
                "This is proved by the automaton theorem. {}{}",
                automatic.proof().reason(),
                formula(automatic)
            );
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
        Finding::FalseAutomaton(mistake) => {
            writeln!(
                out,
                "{game} is unsettled: heaps 0 to {heaps} show no pattern. The last automaton learned {mistake}."
            )
        }
        Finding::Chain(_) => writeln!(out, "{game} is unsettled, though its values are known up to heap 10^18."),
        Finding::NoAutomaton(_) | Finding::Nothing => {
            writeln!(out, "{game} is unsettled: heaps 0 to {heaps} show no pattern.")
        }
    }?;
    let Some(Pattern { period, preperiod, .. }) = finding.pattern() else {
        writeln!(out, "Its largest value so far is {max_value}, first at heap {max_heap}.{}", deeper(game, *heaps))?;
        return super::near::describe(entry, out);
    };
    write!(out, "One period, from heap {preperiod}:")?;
    let mut values = (preperiod..preperiod + period.min(SHOWN)).filter_map(|heap| sequence.value(heap));
    values.try_for_each(|value| write!(out, " {value}"))?;
    match period.saturating_sub(SHOWN) {
        0 => writeln!(out),
        more => writeln!(out, " and {more} more, which `saltus values` lists"),
    }
}

/// The formula on lines of its own, if there is one.
fn formula(automatic: &Automatic) -> String {
    let Some(clauses) = automatic.formula().map(|formula| formula.clauses()) else { return String::new() };
    format!("\nIn closed form, where a later line overrides an earlier one:\n  {}", clauses.join("\n  "))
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

/// What `prove` says of a `pattern` that follows from the `least` period of a sliding window.
pub fn sparse_proof(game: &Game, pattern: Pattern, least: SparsePeriod) -> String {
    let SparsePeriod { pattern: own, last_heap, .. } = least;
    let period = if own == pattern { "The period".into() } else { format!("Its least pattern, {own},") };
    format!(
        "proved {pattern} for {game} by the sparse-period theorem. {period} holds up to heap {last_heap}, and past \
         that heap the moves that decide a value have counterparts in an earlier repetition."
    )
}

/// What `prove` says of a sliding window that has found no period.
pub fn no_sparse_period(game: &Game, heaps: usize) -> String {
    format!("undecided for {game}: a sliding window finds no period by heap {heaps}.")
}

/// What `prove` found when it was given no pattern. The first word is `proved` or `undecided`.
pub fn found(Entry { row, finding, .. }: Entry) -> String {
    let Row { game, heaps, .. } = row;
    let sentence = match (finding, finding.pattern()) {
        (_, Some(pattern)) => return verdict(game, pattern, finding),
        (Finding::Automatic(automatic), _) => format!(
            "proved {game} automatic, with no period of either kind, by the automaton theorem. {}{}",
            automatic.proof().reason(),
            formula(automatic)
        ),
        (Finding::Refuted { .. }, _) => format!("undecided for {game} at {heaps} heaps: the {}.", finding.note(*heaps)),
        (Finding::FalseAutomaton(_) | Finding::NoAutomaton(_), _) => {
            format!("undecided for {game} at {heaps} heaps: {}.", finding.note(*heaps))
        }
        _ => format!(
            "undecided for {game}: heaps 0 to {heaps} show no pattern, and give no automaton within the budget."
        ),
    };
    sentence + &deeper(game, *heaps)
}

/// The counts of a census, a class a line.
pub fn summary(outcome: &Outcome) -> String {
    let count = |wanted: &dyn Fn(Entry) -> bool| outcome.entries().filter(|&entry| wanted(entry)).count();
    let line = |&class: &GameClass| {
        let all = count(&|entry| entry.row.game_class() == class);
        let proved = count(&|entry| entry.row.game_class() == class && entry.row.proof.is_some());
        let detail = match class {
            GameClass::Unsettled => format!("{} with a refuted pattern", count(&|entry| entry.row.refuted.is_some())),
            GameClass::Periodic | GameClass::Arithmetic => format!("{proved} proved, {} only observed", all - proved),
            // Only some censuses look for the other classes, so a count of 0 would mislead.
            _ if all == 0 => return None,
            _ => format!("{proved} proved, {} only observed", all - proved),
        };
        Some(format!("  {class:10} {all:7}  ({detail})"))
    };
    let mut lines = Vec::from_iter(GameClass::ALL.iter().filter_map(line));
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
