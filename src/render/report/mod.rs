//! A census as one HTML page.

use std::collections::HashMap;
use std::io::Write;
use std::ops::RangeInclusive;

use serde_json::{Value, json};

use super::markup::{counted, grouped};
use crate::study::gallery::{Gallery, Picture, page_knows};
use crate::{Game, GameClass, Pattern, Result, Row};

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");

macro_rules! scripts {
    ($($name:ident)*) => { [$(include_str!(concat!("scripts/", stringify!($name), ".js"))),*] };
}

/// Each imports only from those before it.
const SCRIPTS: &[&str] = &scripts!(
    dom census codes address rules values points plot picture verdict detail search filters pager table bars blocks map main
);

/// Writes the page. Its bytes do not depend on the order of the rows, or on the file's name.
pub fn write(gallery: &Gallery, out: &mut dyn Write) -> Result<()> {
    let rows = Vec::from_iter(gallery.rows.iter().map(|&(row, _)| row));
    // The template alternates text and the names of slots, so nothing that fills a slot is read as one.
    for (index, piece) in PAGE.split("%%").enumerate() {
        let filled = match piece {
            _ if index % 2 == 0 => piece.to_owned(),
            "codes" => counted(rows.len(), "code"),
            "heaps" => grouped(rows[0].heaps),
            "counts" => counts(&rows),
            "style" => STYLE.to_owned(),
            "data" => data(gallery),
            "scripts" => script(),
            "version" => env!("CARGO_PKG_VERSION").to_owned(),
            _ => unreachable!("page.html has an unknown slot, {piece}"),
        };
        out.write_all(filled.as_bytes())?;
    }
    Ok(())
}

/// The modules as one script, since a page that is a single file has nowhere to import from.
fn script() -> String {
    let lines = SCRIPTS.iter().flat_map(|module| module.split_inclusive('\n'));
    lines.filter(|line| !line.starts_with("import ")).map(|line| line.trim_start_matches("export ")).collect()
}

/// The tiles at the top, which need no script.
fn counts(rows: &[&Row]) -> String {
    let count = |keep: &dyn Fn(&Row) -> bool| rows.iter().filter(|row| keep(row)).count() as u64;
    let tile = |name: &str, number: u64, detail: &str| {
        let listing = match name {
            "refuted" => "status=refuted".into(),
            "sequences" => "distinct=1".into(),
            class => format!("class={class}"),
        };
        let content = format!("<b>{}</b> <span>{name}</span> <small>{detail}</small>", grouped(number));
        format!("<a class=\"tile {name}\" href=\"#{listing}\">{content}</a>\n")
    };
    let of_class = |class: GameClass| count(&|row| row.game_class() == class);
    let refuted = count(&|row| row.refuted.is_some());
    let mut firsts: Vec<&Game> = rows.iter().map(|row| row.first_of_sequence()).collect();
    firsts.sort_unstable();
    firsts.dedup();
    let class_tile = |&class: &GameClass| {
        let [all, proved] = [of_class(class), count(&|row| row.game_class() == class && row.proof.is_some())];
        let detail = match class {
            GameClass::Periodic | GameClass::Arithmetic => {
                format!("{}&nbsp;proved, {}&nbsp;observed", grouped(proved), grouped(all - proved))
            }
            GameClass::Unsettled => format!("{}&nbsp;open, {}&nbsp;refuted", grouped(all - refuted), grouped(refuted)),
            // Only some censuses look for the other classes, so a count of 0 would mislead.
            _ if all == 0 => return None,
            GameClass::Automatic => "proved, with no period".into(),
            GameClass::Chained => "proved, with a chain of exceptions".into(),
        };
        Some(tile(class.name(), all, &detail))
    };
    let mut tiles = String::from_iter(GameClass::ALL.iter().filter_map(class_tile));
    tiles += &tile("refuted", refuted, "of the unsettled: a pattern that breaks");
    tiles + &tile("sequences", firsts.len() as u64, "distinct in these heaps")
}

/// The rows as JSON, for `census.js`. Codes that share a sequence mostly share every other cell, so those go once.
fn data(Gallery { rows, pictures, .. }: &Gallery) -> String {
    let mut findings = Vec::new();
    let mut known = HashMap::new();
    // A number in JavaScript has 53 bits, and the end of a chain may need more.
    let exact = |number: u64| if number < 1 << 53 { json!(number) } else { json!(number.to_string()) };
    let figures = |pattern: Pattern| [pattern.period, pattern.saltus, pattern.preperiod].map(exact);
    let finding_of = |&(row, picture): &(&Row, usize)| {
        let finding = json!([
            row.first_of_sequence().to_string(),
            row.class(),
            row.status(),
            row.pattern.map(figures),
            row.proof,
            row.max_value,
            row.max_heap,
            row.note,
            row.refuted.map(|refuted| (figures(refuted.pattern), refuted.heap)),
            row.near.map(|near| (near.period, near.saltus, near.share())),
            picture,
            row.complexity,
        ]);
        *known.entry(finding).or_insert_with_key(|finding| {
            findings.push(finding.clone());
            findings.len() - 1
        })
    };
    let indices: Vec<usize> = rows.iter().map(finding_of).collect();
    let data = json!({
        "heaps": rows[0].0.heaps,
        "codes": Vec::from_iter(rows.iter().map(|(row, _)| row.game.to_string())),
        "finding": indices,
        "findings": findings,
        "pictures": Vec::from_iter(pictures.iter().map(picture)),
        "names": Game::names(),
        "ids": Vec::from_iter(rows.iter().filter(|(row, _)| !page_knows(&row.game)).map(|(row, _)| [row.game.to_string(), row.game.id()])),
        "given": Vec::from_iter(rows.iter().filter(|(row, _)| !row.name.is_empty()).map(|(row, _)| (row.game.to_string(), &row.name))),
    });
    // With no `<`, no cell can end the script element.
    data.to_string().replace('<', "\\u003c")
}

/// What `picture.js` reads.
fn picture(picture: &Picture) -> Value {
    let span =
        |(heaps, outline): (RangeInclusive<u64>, _)| json!([heaps.start(), heaps.end(), picture.wanted(), outline]);
    json!([picture.page_reach, Vec::from_iter(picture.spans().map(span)), picture.formula])
}
