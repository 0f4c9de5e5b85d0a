//! A finding as JSON, for `classify --json`.

use serde::Serialize;
use serde_json::{Value, json};

use super::words::SHOWN;
use crate::Pattern;
use crate::census::{Entry, Finding};
use crate::pattern::Band;

#[derive(Serialize)]
struct Classified<'a> {
    code: String,
    id: String,
    name: &'a str,
    class: &'static str,
    status: &'static str,
    period: Option<u64>,
    saltus: Option<u64>,
    preperiod: Option<u64>,
    proof: Option<&'a str>,
    heaps: u64,
    max_value: u64,
    max_heap: u64,
    note: &'a str,
    periodic_part: Option<Vec<u64>>,
    refuted: Option<Value>,
    formula: Option<Vec<String>>,
    near: Option<Value>,
    chain: Option<Vec<u64>>,
    outcome_period: Option<u64>,
    outcome_preperiod: Option<u64>,
    complexity: Option<u64>,
    band: Option<Value>,
    aperiodic: Option<bool>,
}

/// What is known of a game that the user called `name`.
pub fn json<'a>(entry @ Entry { row, finding, .. }: Entry<'a>, name: &'a str) -> impl Serialize + use<'a> {
    Classified {
        code: row.game.to_string(),
        id: row.game.id(),
        name,
        class: row.class(),
        status: row.status(),
        period: row.pattern.map(|pattern| pattern.period),
        saltus: row.pattern.map(|pattern| pattern.saltus),
        preperiod: row.pattern.map(|pattern| pattern.preperiod),
        proof: row.proof.as_deref(),
        heaps: row.heaps,
        max_value: row.max_value,
        max_heap: row.max_heap,
        note: &row.note,
        periodic_part: entry.periodic_part(SHOWN),
        refuted: refutation(finding),
        formula: finding.closed_form(),
        near: row.near.map(|near| json!({"period": near.period, "saltus": near.saltus, "breaks": near.share()})),
        chain: finding.chain().map(|chain| chain.exceptions().collect()),
        outcome_period: row.outcomes.map(|outcomes| outcomes.period),
        outcome_preperiod: row.outcomes.map(|outcomes| outcomes.preperiod),
        complexity: row.complexity,
        band: super::near::band_of(entry).map(|Band { from, slope, low, high, outliers, .. }| {
            json!({"first_heap": from, "slope": slope, "low": low, "high": high, "outliers": outliers})
        }),
        aperiodic: finding.chained().map(|chained| chained.is_aperiodic()).or(finding.automatic().map(|_| true)),
    }
}

/// The false pattern of `finding`, and where it first fails.
pub(super) fn refutation(finding: &Finding) -> Option<Value> {
    let Finding::Refuted { pattern: Pattern { period, saltus, preperiod }, at } = finding else { return None };
    Some(json!({
        "period": period, "saltus": saltus, "preperiod": preperiod,
        "heap": at.heap, "actual": at.actual, "predicted": at.predicted,
    }))
}
