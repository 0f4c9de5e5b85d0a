//! The essay "A period with a constant added": eleven named codes, counts of codes, and Lasker's Nim.

use std::collections::BTreeSet;

use super::{Classify, Comparison, Figure, Line, Mark, Scope, Section, published};
use crate::census::Job;
use crate::{Game, Outcome, Pattern, ProofStatus, Result};

#[derive(serde::Deserialize)]
struct Named {
    code: String,
    /// `None` for a code that the essay leaves unsettled.
    period: Option<u64>,
    saltus: Option<u64>,
    preperiod: Option<u64>,
    max_by_600: Option<u64>,
    max_by_1600: Option<u64>,
}

/// The table.
pub fn essay(scope: &Scope, classify: Classify) -> Result<Comparison> {
    let rows: Vec<Named> = published(include_str!("published/essay.csv"))?;
    let games = rows.iter().map(|row| row.code.parse()).collect::<Result<Vec<Game>>>()?;
    let lasker = "lasker".parse()?;
    scope.check(&games.iter().chain([&lasker]).collect::<Vec<_>>())?;
    let sections =
        vec![named(&rows, &games, scope, classify)?, counts(scope, classify)?, nim(&lasker, scope, classify)?];
    Ok(Comparison { title: "The essay \"A period with a constant added\"", sections })
}

fn named(rows: &[Named], games: &[Game], scope: &Scope, classify: Classify) -> Result<Section> {
    let mut lines = Vec::new();
    for (row, game) in rows.iter().zip(games).filter(|(_, game)| scope.shows(game)) {
        for (heaps, max_value) in [(600, row.max_by_600), (1600, row.max_by_1600)] {
            let job = Job { heaps, max_period: Some(60), ..Job::new([game.clone()]) };
            let outcome = (scope.reach(game, heaps as u64) == heaps).then(|| classify(job)).transpose()?;
            let ours = outcome.as_ref().map(|outcome| &outcome.rows()[0]);
            let word = |figure: Option<u64>| figure.map_or("none".into(), |figure| figure.to_string());
            let part = |column, published: Option<u64>, part: fn(Pattern) -> u64| {
                let computed = ours.map(|ours| ours.pattern.map(part));
                match published {
                    None if column != "period" => Figure::unpublished(column, computed.flatten()),
                    _ => Figure::compare(column, word(published), computed.map(word)),
                }
            };
            let cells = vec![
                part("period", row.period, |pattern| pattern.period),
                part("saltus", row.saltus, |pattern| pattern.saltus),
                part("preperiod", row.preperiod, |pattern| pattern.preperiod),
                match (max_value, ours.map(|ours| ours.max_value)) {
                    (Some(published), computed) => Figure::compare("max_value", published, computed),
                    (None, computed) => Figure::unpublished("max_value", computed),
                },
                Figure::unpublished("status", ours.map(|ours| ours.status())),
            ];
            lines.push(Line::of(game, heaps, cells));
        }
    }
    Ok(Section {
        title: "Named codes",
        note: "At 600 and at 1,600 heaps, with periods up to 60, as in the essay.",
        lines,
    })
}

/// What is counted among the three-digit codes, the essay's count, and which patterns belong.
type CodeCount = (&'static str, usize, fn(Pattern) -> bool);

const COUNTS: [CodeCount; 4] = [
    ("that climb", 1433, |pattern| pattern.saltus > 0),
    ("that repeat exactly", 617, |pattern| pattern.saltus == 0),
    ("whose saltus is not a power of two", 21, has_odd_saltus),
    ("with saltus 3 and period 9", 19, |pattern| (pattern.saltus, pattern.period) == (3, 9)),
];

fn has_odd_saltus(pattern: Pattern) -> bool {
    pattern.saltus.count_ones() > 1
}

fn counts(scope: &Scope, classify: Classify) -> Result<Section> {
    let mut lines = Vec::new();
    let treblecross: Game = "0.007".parse()?;
    if scope.shows(&treblecross) {
        let job = Job { heaps: 6000, ..Job::new([treblecross.clone()]) };
        let outcome = (scope.reach(&treblecross, 6000) == 6000).then(|| classify(job)).transpose()?;
        let values = outcome.as_ref().and_then(|outcome| outcome.values(&treblecross));
        let distinct = values.map(|values| values.iter().collect::<BTreeSet<_>>().len());
        let cells = vec![Figure::compare("count", 187, distinct)];
        lines.push(Line { name: "distinct values of 0.007".into(), ..Line::of(&treblecross, 6000, cells) });
    }
    let two_digits = [("whose saltus is not a power of two", 1, has_odd_saltus as _)];
    let fit = Job { heaps: 160, max_period: Some(40), budget: None, ..Job::new(Game::hexadecimal(3)?) };
    let censuses: [(&str, ProofStatus, Job, &[CodeCount]); 3] = [
        ("two", ProofStatus::Proved, Job::new(Game::hexadecimal(2)?), &two_digits),
        ("three", ProofStatus::Observed, fit, &COUNTS),
        ("three", ProofStatus::Proved, Job::new(Game::hexadecimal(3)?), &COUNTS),
    ];
    for (digits, status, job, counts) in censuses.into_iter().filter(|_| scope.only.is_empty()) {
        let heaps = job.heaps;
        let outcome = (scope.heaps >= heaps).then(|| classify(job)).transpose()?;
        for &(what, published, belongs) in counts {
            let count = |outcome: &Outcome| {
                outcome
                    .rows()
                    .iter()
                    .filter(|row| row.proof_status() == status && row.pattern.is_some_and(belongs))
                    .count()
            };
            let cells = vec![Figure::compare("count", published, outcome.as_ref().map(count))];
            lines.push(Line { name: format!("{digits}-digit codes {what}, {status}"), game: None, heaps, cells });
        }
    }
    let note = "The essay gives no window for its counts of codes. The observed counts use 160 heaps and periods up to \
                40, a window that was chosen because it fits them. The proved counts are those of `saltus census`.";
    Ok(Section { title: "Counts", note, lines })
}

fn nim(lasker: &Game, scope: &Scope, classify: Classify) -> Result<Section> {
    let mut lines = Vec::new();
    if scope.shows(lasker) {
        let heaps = scope.reach(lasker, 1600);
        let outcome = classify(Job { heaps, ..Job::new([lasker.clone()]) })?;
        let proved = outcome.proved(lasker);
        let pattern = proved.map(|proved| proved.pattern());
        let first = proved.map(|proved| (0..5).flat_map(|heap| proved.value(heap)).map(|value| value.to_string()));
        let mut cells = Figure::pattern(Pattern { period: 4, saltus: 4, preperiod: 1 }, pattern, Mark::NotReached);
        cells.push(Figure::compare(
            "first_values",
            "0 1 2 4 3".into(),
            first.map(|first| Vec::from_iter(first).join(" ")),
        ));
        cells.push(Figure::unpublished("status", Some(outcome.rows()[0].status())));
        lines.push(Line::of(lasker, heaps, cells));
    }
    let note = "The essay has the identity with heaps 4k+3 and 4k+4 swapped, which is this pattern from these values.";
    Ok(Section { title: "Lasker's Nim", note, lines })
}
