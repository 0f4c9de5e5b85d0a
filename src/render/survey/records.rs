//! A survey for programs: a record for each sequence, with nothing cut.

use std::io::Write;

use serde::Serialize;
use serde_json::{Value, json};

use super::{Group, Survey, dotted, equality, with_saltus};
use crate::proof::automaton::Formula;
use crate::proof::chained::Chained;
use crate::render::json::write_line;
use crate::store::guarded;
use crate::{Pattern, Result, Row};

const COLUMNS: [&str; 15] = [
    "sequence",
    "class",
    "equality",
    "first_cousin",
    "shift",
    "period",
    "saltus",
    "preperiod",
    "codes",
    "ids",
    "names",
    "unproved_ids",
    "exceptions",
    "periodic_part",
    "note",
];

/// The CSV sets single digits in groups only in a period longer than this.
const UNBROKEN_DIGITS: usize = 20;

/// The groups that get a record, with their indices. The unsettled ones come last.
fn recorded<'a>(survey: &'a Survey, with_unsettled: bool) -> impl Iterator<Item = (usize, &'a Group<'a>)> {
    survey.groups.iter().enumerate().filter(move |(_, group)| with_unsettled || group.is_settled())
}

fn figures(group: &Group) -> [Option<u64>; 3] {
    let figures = |Pattern { period, saltus, preperiod }| [period, saltus, preperiod].map(Some);
    group.rows[0].pattern.map_or([None; 3], figures)
}

/// The census's note, for a sequence with no pattern.
fn note<'a>(group: &Group<'a>) -> &'a str {
    if group.sequence.is_none() { &group.rows[0].note } else { "" }
}

/// A row for each sequence.
pub fn write_csv(survey: &Survey, with_unsettled: bool, out: &mut dyn Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record(COLUMNS)?;
    for (index, group) in recorded(survey, with_unsettled) {
        let list = |separator, item: fn(&Row) -> Option<String>| {
            group.rows.iter().filter_map(|row| item(row)).collect::<Vec<_>>().join(separator)
        };
        let [period, saltus, preperiod] = figures(group).map(|figure| figure.map_or(String::new(), |n| n.to_string()));
        let cells: [String; COLUMNS.len()] = [
            (index + 1).to_string(),
            group.rows[0].class().into(),
            equality(group).into(),
            (group.first_cousin + 1).to_string(),
            group.shift.to_string(),
            period,
            saltus,
            preperiod,
            list(" ", |row| Some(row.code())),
            list(" ", |row| Some(row.game.id())),
            guarded(&list("; ", |row| (!row.name.is_empty()).then(|| row.name.clone()))),
            list(" ", |row| row.proof.is_none().then(|| row.game.id())),
            group.sequence.as_ref().map_or(String::new(), |sequence| {
                Vec::from_iter(sequence.exceptions().iter().map(|(heap, value)| format!("G({heap})={value}")))
                    .join(", ")
            }),
            group.sequence.as_ref().map_or(String::new(), |sequence| {
                with_saltus(dotted(sequence.periodic_part(), usize::MAX, UNBROKEN_DIGITS), sequence)
            }),
            guarded(note(group)),
        ];
        csv.write_record(cells)?;
    }
    Ok(csv.flush()?)
}

#[derive(Serialize)]
struct SurveyRecord<'a> {
    sequence: usize,
    class: &'static str,
    equality: &'static str,
    first_cousin: usize,
    shift: u64,
    period: Option<u64>,
    saltus: Option<u64>,
    preperiod: Option<u64>,
    games: Vec<Value>,
    exceptions: Option<Vec<(u64, u64)>>,
    periodic_part: Option<&'a [u64]>,
    note: &'a str,
    formula: Option<Vec<String>>,
}

/// A list, with an object for each sequence.
pub fn write_json(survey: &Survey, with_unsettled: bool, out: &mut dyn Write) -> Result<()> {
    let game = |row: &&Row| json!({"code": row.code(), "name": row.name, "status": row.status()});
    let records = recorded(survey, with_unsettled).map(|(index, group)| {
        let [period, saltus, preperiod] = figures(group);
        SurveyRecord {
            sequence: index + 1,
            class: group.rows[0].class(),
            equality: equality(group),
            first_cousin: group.first_cousin + 1,
            shift: group.shift,
            period,
            saltus,
            preperiod,
            games: group.rows.iter().map(game).collect(),
            exceptions: group.sequence.as_ref().map(|sequence| sequence.exceptions()),
            periodic_part: group.sequence.as_ref().map(|sequence| sequence.periodic_part()),
            note: note(group),
            formula: group.formula.as_ref().map(Formula::clauses).or(group.chained.as_ref().map(Chained::clauses)),
        }
    });
    Ok(write_line(out, &Vec::from_iter(records))?)
}
