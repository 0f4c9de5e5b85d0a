//! Findings in sentences, for `census` and `classify`.

use std::io::{self, Write};

use crate::census::{Entry, Finding};
use crate::game::{Rules, is_family_of_sets};
use crate::proof::automaton::Automatic;
use crate::{Game, GameClass, Outcome, Pattern, Row};

/// The most values of a period that are shown.
pub(super) const SHOWN: u64 = 200;

/// Says which code the set `name` stands for, since all else goes by the code.
pub fn introduce(game: &Game, name: &str, out: &mut dyn Write) -> io::Result<()> {
    let is_set =
        name.contains(['(', '{']) && name != game.to_string() && !matches!(Rules::of(game), Rules::Subtraction(_));
    let set = game.as_set().filter(|_| is_family_of_sets(name));
    let name = set.as_deref().unwrap_or(name);
    if is_set { writeln!(out, "{name} has the code {game}.") } else { Ok(()) }
}

/// A sentence for a window that ends before a subtraction game's largest move has had its effect.
pub(super) fn deeper(game: &Game, heaps: u64) -> String {
    match Rules::of(game) {
        Rules::Subtraction(set) if let Some(most) = set.largest().filter(|most| heaps < 8 * most) => {
            format!(" With a move of {most}, try --heaps {}.", (8 * most).min(crate::engine::MAX_HEAPS as u64))
        }
        _ => String::new(),
    }
}

/// Says whether the game is periodic, arithmetic-periodic, automatic, chained or unsettled, and why.
pub fn describe(entry @ Entry { row, finding, .. }: Entry, out: &mut dyn Write) -> io::Result<()> {
    let Row { game, heaps, max_value, max_heap, .. } = row;
    match finding {
        Finding::Proved(proved) => {
            claim(game, "is", proved.pattern(), out)?;
            writeln!(out, "This is proved by the {} theorem. {}", proved.theorem(), proved.reason())
        }
        Finding::SparsePeriod { pattern, .. } => {
            claim(game, "is", *pattern, out)?;
            writeln!(out, "This is proved by the sparse-period theorem.")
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
        Finding::Chained(chained) => {
            writeln!(out, "{game} is chained, with {}.", chained.periodicity())?;
            writeln!(out, "This is proved by the {} theorem. {}", chained.theorem(), chained.reason())?;
            return writeln!(out, "{}", super::near::closed_form(&chained.clauses()));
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
    // The outcomes are a subject of their own only in games that never split a heap.
    if let Some(Pattern { period, preperiod, .. }) = row.outcomes.filter(|_| Rules::of(game).most_parts() <= 1) {
        writeln!(out, "The outcomes, win or loss, have period {period} from heap {preperiod}.")?;
    }
    write!(out, "One period, from heap {preperiod}:")?;
    entry.periodic_part(SHOWN).into_iter().flatten().try_for_each(|value| write!(out, " {value}"))?;
    match period.saturating_sub(SHOWN) {
        0 => writeln!(out),
        more => writeln!(out, " and {more} more, which `saltus values` lists"),
    }
}

/// The formula on lines of its own, if there is one.
pub(super) fn formula(automatic: &Automatic) -> String {
    if let Some(form) = automatic.twisted_form() {
        return format!("\n{}", super::near::closed_form(&form.clauses()));
    }
    automatic.formula().map_or(String::new(), |formula| format!("\nIn closed form:\n{}", formula.lines().join("\n")))
}

fn claim(game: &Game, verb: &str, pattern: Pattern, out: &mut dyn Write) -> io::Result<()> {
    let Pattern { period, saltus, preperiod } = pattern;
    match saltus {
        0 => write!(out, "{game} {verb} periodic, with period {period}")?,
        _ => write!(out, "{game} {verb} arithmetic-periodic, with period {period}, saltus {saltus}")?,
    }
    writeln!(out, " and preperiod {preperiod} ({pattern}).")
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
