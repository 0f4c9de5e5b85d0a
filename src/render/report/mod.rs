//! A census as one HTML page.
//!
//! A census holds no values, and those of 65,535 games would not fit a page. So the page carries the rows alone, and
//! `values.js` computes a game's values when the reader opens it.

use std::collections::HashMap;
use std::io::Write;

use serde_json::json;

use super::markup::grouped;
use crate::store::CensusFile;
use crate::store::row::Row;
use crate::{Error, Game, Result};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");

/// Each uses only those before it.
const SCRIPTS: [&str; 8] = [
    include_str!("census.js"),
    include_str!("rules.js"),
    include_str!("values.js"),
    include_str!("plot.js"),
    include_str!("detail.js"),
    include_str!("table.js"),
    include_str!("overview.js"),
    include_str!("main.js"),
];

/// Writes the page. Its bytes depend on the rows alone, and not on their order or the file's name.
pub fn write(census: &CensusFile, out: &mut dyn Write) -> Result<()> {
    let mut rows: Vec<&Row> = census.rows.iter().collect();
    rows.sort_by(|a, b| a.game.cmp(&b.game));
    let Some(&Row { heaps, .. }) = rows.first().copied() else {
        return Err(Error::Input(format!("{}: it has a header but no rows", census.name)));
    };
    // The template alternates text and the names of slots, so nothing that fills a slot is read as one.
    for (index, piece) in PAGE.split("%%").enumerate() {
        let filled = match piece {
            _ if index % 2 == 0 => piece.to_owned(),
            "codes" => format!("{} code{}", grouped(rows.len() as u64), if rows.len() == 1 { "" } else { "s" }),
            "heaps" => grouped(heaps),
            "counts" => counts(&rows),
            "style" => STYLE.to_owned(),
            "data" => data(&rows, heaps),
            "scripts" => SCRIPTS.join("\n"),
            "version" => env!("CARGO_PKG_VERSION").to_owned(),
            _ => unreachable!("page.html has an unknown slot, {piece}"),
        };
        out.write_all(filled.as_bytes())?;
    }
    Ok(())
}

/// The tiles at the top, which need no script.
fn counts(rows: &[&Row]) -> String {
    let count = |keep: &dyn Fn(&Row) -> bool| grouped(rows.iter().filter(|row| keep(row)).count() as u64);
    let tile = |name: &str, number: String, detail: String| {
        format!("<div class=\"tile {name}\"><b>{number}</b> <span>{name}</span> <small>{detail}</small></div>\n")
    };
    let class = |class: &str| {
        let with = |status: &str| count(&|row| row.class() == class && row.status() == status);
        let detail = match class {
            "unsettled" => "no pattern, or a false one".into(),
            _ => format!("{}&nbsp;proved, {}&nbsp;observed", with("proved"), with("observed")),
        };
        tile(class, count(&|row| row.class() == class), detail)
    };
    let mut firsts: Vec<&Game> = rows.iter().map(|row| row.same_as.as_ref().unwrap_or(&row.game)).collect();
    firsts.sort_unstable();
    firsts.dedup();
    let sequences = tile("sequences", grouped(firsts.len() as u64), "distinct in these heaps".into());
    ["periodic", "arithmetic", "unsettled"].map(class).concat() + &sequences
}

/// The rows as JSON, for `census.js`. Codes that share a sequence mostly share every other cell, so those go once.
fn data(rows: &[&Row], heaps: u64) -> String {
    let (mut findings, mut known) = (Vec::new(), HashMap::new());
    let finding_of = |row: &&Row| {
        let first = row.same_as.as_ref().unwrap_or(&row.game).to_string();
        let pattern = row.pattern.map(|pattern| [pattern.period, pattern.saltus, pattern.preperiod]);
        let finding = (first, pattern, row.proof.clone(), row.max_value, row.max_heap, row.note.clone());
        *known.entry(finding).or_insert_with_key(|finding| {
            findings.push(finding.clone());
            findings.len() - 1
        })
    };
    let indices: Vec<usize> = rows.iter().map(finding_of).collect();
    let codes: Vec<String> = rows.iter().map(|row| row.game.to_string()).collect();
    let data =
        json!({"heaps": heaps, "codes": codes, "finding": indices, "findings": findings, "names": Game::names()});
    // With no `<`, no cell can end the script element.
    data.to_string().replace('<', "\\u003c")
}
