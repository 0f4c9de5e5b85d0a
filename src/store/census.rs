//! A census CSV, checked as it is read.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::cell::{self, Count};
use super::row::{COLUMNS, GameClass, Row, near, original_columns, refutation, theorems};
use super::same_as::{Cells, Resolver};
use super::table::{EXPECTED_HEADER, Header, Record};
use super::text::{Name, Text};
use crate::engine::MAX_HEAPS;
use crate::{Error, Pattern, Result};

/// The columns of whole numbers, but for those of a refutation and of the outcomes.
const COUNTS: [&str; 9] =
    ["period", "saltus", "preperiod", "heaps", "max_value", "max_heap", "near_period", "near_saltus", "complexity"];

/// The columns of the outcomes' pattern.
const OUTCOMES: [&str; 2] = ["outcome_period", "outcome_preperiod"];

/// A census as read back. No game comes twice, and all rows have the same `heaps`.
#[derive(Clone, Debug)]
pub struct CensusFile {
    /// How messages name the file: its path, or `stdin`.
    pub name: String,
    /// In the file's order. There may be none, as in a small census's shard.
    pub rows: Vec<Row>,
    /// One for each row.
    pub origins: Vec<Origin>,
}

/// Where a row came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its line in the file, from 1.
    pub line: usize,
    /// Its `shard` cell, unless that is missing or empty.
    pub shard: Option<String>,
}

/// Reads a census or one of its shards. `-` is stdin.
pub fn read_census(path: &Path) -> Result<CensusFile> {
    parse(Text::open(path)?)
}

fn parse(mut text: Text) -> Result<CensusFile> {
    let name = text.name.clone();
    let Some(header) = Header::find(&mut text)? else {
        return Err(match text.next_line()? {
            None => name.refuse("it is empty"),
            Some(_) => name.refuse(format_args!("it is not a census: no header names {EXPECTED_HEADER}")),
        });
    };
    let layout = ColumnPlaces::of(&name, &header)?;
    let mut thousands = Thousands::default();
    let mut rows = Vec::<Row>::new();
    let mut origins = Vec::<Origin>::new();
    let mut cells = Vec::new();
    let mut by_game = HashMap::new();
    let read = header.records(text).try_for_each(|record| {
        let record = record?;
        let cell = |column| layout.cell(&record, column);
        let refuse = |cause| name.refuse_line(record.line, cause);
        COUNTS
            .into_iter()
            .chain(refutation::NAMES)
            .chain(OUTCOMES)
            .for_each(|column| thousands.see(column, cell(column), refuse));
        let row = layout.row(&record).map_err(refuse)?;
        if let Some(earlier) = by_game.insert(row.game.clone(), rows.len()) {
            return Err(refuse(format!("{} is also on line {}", row.game, origins[earlier].line)));
        }
        if let Some(first) = rows.first().filter(|first| first.heaps != row.heaps) {
            let ours = row.heaps;
            let theirs = first.heaps;
            let line = origins[0].line;
            return Err(refuse(format!("heaps is {ours} here and {theirs} on line {line}; a census has one window")));
        }
        let same_as = match cell("same_as_id") {
            "" => cell("same_as").into(),
            id => cell::game(cell("same_as"), id).map_err(|cause| refuse(format!("in same_as, {cause}")))?.id(),
        };
        origins.push(Origin { line: record.line, shard: non_empty(cell("shard")) });
        cells.push(Cells { same_as, intact: cell("code") == row.game.to_string() });
        rows.push(row);
        Ok(())
    });
    // A misread count may be what made a row fail.
    thousands.settle().and(read)?;
    let resolver = Resolver::new(&rows, &cells, &by_game);
    let resolve = |i: usize| resolver.resolve(i).map_err(|cause| name.refuse_line(origins[i].line, cause));
    let firsts = (0..rows.len()).map(resolve).collect::<Result<Vec<_>>>()?;
    rows.iter_mut().zip(firsts).for_each(|(row, first)| row.same_as = first);
    Ok(CensusFile { name: name.0, rows, origins })
}

/// For each mark that was taken to group thousands, the refusal that stands until some cell shows that it does.
#[derive(Default)]
struct Thousands(BTreeMap<char, Option<Error>>);

impl Thousands {
    fn see(&mut self, column: &str, text: &str, refuse: impl Fn(String) -> Error) {
        match cell::count(text) {
            Some(Count::Grouped(_, mark)) => drop(self.0.insert(mark, None)),
            Some(Count::Doubtful(count, mark)) => {
                let cause =
                    || format!("{column} {text:?} could be {count} or {}; save it as plain digits", count / 1000);
                self.0.entry(mark).or_insert_with(|| Some(refuse(cause())));
            }
            _ => {}
        }
    }

    fn settle(self) -> Result<()> {
        self.0.into_values().flatten().next().map_or(Ok(()), Err)
    }
}

fn non_empty(cell: &str) -> Option<String> {
    (!cell.is_empty()).then(|| cell.into())
}

/// Where a file keeps each column.
struct ColumnPlaces {
    columns: Vec<(&'static str, usize)>,
    /// Apart from the others, since people have added their own, in any shape.
    name: Option<usize>,
    width: usize,
}

impl ColumnPlaces {
    fn of(file: &Name, header: &Header) -> Result<ColumnPlaces> {
        let mut columns = Vec::new();
        let mut missing = Vec::new();
        for name in COLUMNS.iter().map(|&(name, _)| name).chain(["shard"]).filter(|&name| name != "name") {
            // One of the first two columns, `code` and `id`, is enough, and the header has one.
            match header.column(name)? {
                Some(column) => columns.push((name, column)),
                None if original_columns().skip(2).any(|required| required == name) => missing.push(name),
                None => {}
            }
        }
        if !missing.is_empty() {
            let cause = format!("the header lacks these columns of a census: {}", missing.join(", "));
            return Err(file.refuse_line(header.line, cause));
        }
        // Each of these columns says nothing without the rest of its group.
        for group in [&near::NAMES[..], &refutation::NAMES, &OUTCOMES] {
            if !group.iter().all(|name| columns.iter().any(|(other, _)| other == name)) {
                columns.retain(|(name, _)| !group.contains(name));
            }
        }
        Ok(ColumnPlaces { columns, name: header.position("name"), width: header.width() })
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().find(|(other, _)| *other == name).map(|&(_, column)| column)
    }

    fn cell<'a>(&self, record: &'a Record, name: &str) -> &'a str {
        record.cell(self.place(name))
    }

    fn count(&self, record: &Record, name: &str) -> Result<u64, String> {
        let text = self.cell(record, name);
        match cell::count(text) {
            Some(Count::Plain(count) | Count::Grouped(count, _) | Count::Doubtful(count, _)) => Ok(count),
            None if text.is_empty() => Err(format!("{name} is empty")),
            None => Err(format!("{name} {} is not a whole number with all its digits", cell::shown(text))),
        }
    }

    /// The row in `record`, without its `same_as`.
    fn row(&self, record: &Record) -> Result<Row, String> {
        let cell = |name| self.cell(record, name);
        let count = |name| self.count(record, name);
        let found = record.cells().len();
        let width = self.width;
        if self.columns.iter().any(|&(_, column)| column >= found) {
            return Err(format!("this row has {found} cells and the header has {width}; the file may be cut short"));
        }
        if record.cells().skip(width).any(|cell| !cell.is_empty()) {
            return Err(format!("this row has {found} cells and the header has {width}; a cell may need quotes"));
        }
        let is_filled = |names: &[&'static str]| names.iter().any(|name| !cell(name).is_empty());
        let pattern = || -> Result<Pattern, String> {
            Ok(Pattern { period: count("period")?, saltus: count("saltus")?, preperiod: count("preperiod")? })
        };
        let near =
            || near::from_cells(count("near_period")?, count("near_saltus")?, cell("near_breaks"), count("heaps")?);
        let refuted = || {
            let [period, saltus, preperiod, heap] = refutation::NAMES.map(count);
            refutation::from_cells([period?, saltus?, preperiod?, heap?])
        };
        let outcomes = || -> Result<Pattern, String> {
            Ok(Pattern { period: count("outcome_period")?, saltus: 0, preperiod: count("outcome_preperiod")? })
        };
        let mut row = Row {
            game: cell::game(cell("code"), cell("id"))?,
            pattern: is_filled(&["period", "saltus", "preperiod"]).then(pattern).transpose()?,
            proof: non_empty(cell("proof")).map(|proof| theorem(&proof)).transpose()?,
            heaps: count("heaps")?,
            max_value: count("max_value")?,
            max_heap: count("max_heap")?,
            same_as: None,
            note: cell("note").into(),
            near: is_filled(&near::NAMES).then(near).transpose()?,
            name: cell::name(record.cell(self.name)),
            refuted: is_filled(&refutation::NAMES).then(refuted).transpose()?,
            outcomes: is_filled(&OUTCOMES).then(outcomes).transpose()?,
            complexity: is_filled(&["complexity"]).then(|| count("complexity")).transpose()?,
        };
        if self.place("refuted_heap").is_none() && row.game_class() == GameClass::Unsettled {
            row.refuted = refutation::from_old_note(&row.note);
        }
        for (name, basis, expected) in
            [("class", "period and saltus", row.class()), ("status", "period and proof", row.status())]
        {
            if !cell(name).eq_ignore_ascii_case(expected) {
                return Err(format!("{name} is {}, but the {basis} cells make it {expected}", cell::shown(cell(name))));
            }
        }
        check(&row).map(|()| row)
    }
}

fn theorem(cell: &str) -> Result<String, String> {
    let known = theorems().find(|name| name.eq_ignore_ascii_case(cell)).map(String::from);
    known.ok_or_else(|| {
        format!("proof is {}, and the theorems are {}", cell::shown(cell), Vec::from_iter(theorems()).join(", "))
    })
}

/// Refuses figures that no census could have written.
fn check(row: &Row) -> Result<(), String> {
    let heaps = row.heaps;
    let is_unsettled = row.game_class() == GameClass::Unsettled;
    match row.pattern {
        _ if heaps > MAX_HEAPS as u64 => Err(format!("heaps is {heaps}, and the limit is {MAX_HEAPS}")),
        _ if row.max_heap > heaps => Err(format!("max_heap {} lies beyond the {heaps} heaps", row.max_heap)),
        _ if row.max_value > u32::MAX.into() => Err(format!("max_value {} is too large for any game", row.max_value)),
        _ if row.near.is_some() && !is_unsettled => {
            Err(format!("this row is {}, and only an unsettled one has a near_period", row.class()))
        }
        _ if row.refuted.is_some() && !is_unsettled => {
            Err(format!("this row is {}, and only an unsettled one has a refuted_period", row.class()))
        }
        None if row.proof.is_some() && is_unsettled => Err("this row has a proof but no pattern".into()),
        Some(p) if p.saltus > 0 && row.proof.as_deref() == Some("exact-period") => {
            Err(format!("proof is exact-period, but the pattern {p} has a saltus"))
        }
        // A proof may find a pattern that starts far past the window.
        Some(p) if p.period > 0 && row.proof.is_some() && row.pattern_in_window().is_none() => Ok(()),
        Some(p) if p.period == 0 || row.pattern_in_window().is_none() || p.saltus > row.max_value => {
            Err(format!("the pattern {p} cannot show in {heaps} heaps with values up to {}", row.max_value))
        }
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CENSUS: &str = "\
code,id,class,status,period,saltus,preperiod,proof,heaps,max_value,max_heap,same_as,note
0.1e9,g0_1e9,unsettled,open,,,,,1600,300,1599,,\"refuted, at \"\"245\"\"\"
0.1ea,g0_1ea,unsettled,open,,,,,1600,300,1599,0.1e9,
0.28,g0_28,arithmetic,proved,53,16,1,carry-types,1600,483,1598,,
0.29,g0_29,arithmetic,observed,53,16,1,,1600,483,1598,0.28,
4.0,g4_0,periodic,proved,2,0,1,exact-period,1600,1,2,,
4.4,g4_4,periodic,proved,2,0,1,exact-period,1600,1,2,4.0,
";

    fn read(content: &str) -> Result<CensusFile, String> {
        parse(Text::new("f", std::io::Cursor::new(content.to_owned()))).map_err(|error| error.to_string())
    }

    fn written(rows: &[Row]) -> String {
        let mut bytes = Vec::new();
        crate::store::row::write_csv(rows, None, &mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    #[test]
    fn only_an_old_file_has_its_note_read() {
        let old = CENSUS.replace("refuted, at", "pattern 3/2/91 holds for long but breaks at heap 245:");
        let new = written(&read(&old).unwrap().rows);
        let refuted = |content: &str| read(content).map(|file| file.rows[0].refuted.map(|refuted| refuted.heap));
        assert_eq!(refuted(&old), Ok(Some(245)));
        assert_eq!(refuted(&new.replace("heap 245", "heap 999")), Ok(Some(245)));
        assert_eq!(refuted(&new.replace(",3,2,91,245", ",3,2,91,1 245")), Ok(Some(1245)));
        assert_eq!(refuted(&new.replace(",3,2,91,245", ",,,,")), Ok(None));
        for (cells, cause) in [(",3,2,91,", "refuted_heap is empty"), (",3,2,91,93", "first break at heap 93")] {
            assert!(refuted(&new.replace(",3,2,91,245", cells)).unwrap_err().contains(cause));
        }
        let settled = new.replacen("unsettled,open,,,,", "arithmetic,observed,3,2,91,", 1);
        assert!(refuted(&settled).unwrap_err().contains("only an unsettled one has a refuted_period"));
    }

    #[test]
    fn rows_come_back_as_they_were_written() {
        let file = read(CENSUS).unwrap();
        assert_eq!(file.rows.len(), 6);
        let written = written(&file.rows);
        assert!(written.lines().zip(CENSUS.lines()).all(|(new, old)| new.starts_with(old)), "{written}");
        assert_eq!(read(&written).unwrap().rows, file.rows);
        let shard = read(&CENSUS.replace('\n', ",2of8,x\n").replacen("2of8", "shard", 1)).unwrap();
        assert_eq!(shard.rows, file.rows);
        assert_eq!(shard.origins[1], Origin { line: 3, shard: Some("2of8".into()) });
    }

    #[test]
    fn a_spreadsheet_changes_nothing() {
        let numbers = CENSUS.replace("0.1e9", "1.00E+08").replace("4.0,", "4,").replace("0.28", "0.280");
        let german =
            numbers.replace(',', ";").replace("refuted;", "refuted,").replace('.', ",").replace("1600", "1.600");
        let titled = format!("My census,,\n\n{}\n,,,\n", CENSUS.replace("max_value", "Max value"));
        let piped = CENSUS.replace(',', "|").replace("refuted|", "refuted,");
        let spaced = CENSUS.replace(",0.28,", ", \"0.28\" ,").replace("exact-period", " Exact-Period");
        for content in
            [&numbers, &german, &titled, &piped, &spaced, &CENSUS.replace("0.1e9", "100000000"), CENSUS.trim_end()]
        {
            assert_eq!(read(content).unwrap().rows, read(CENSUS).unwrap().rows, "{content}");
        }
    }

    #[test]
    fn a_damaged_same_as_is_recovered_only_where_one_id_fits() {
        let census = |rows: [(&str, &str, u32, &str); 3]| {
            let line = |(code, id, max, same_as)| format!("{code},{id},unsettled,open,,,,,99,{max},9,{same_as},\n");
            let content = format!("{}\n{}", CENSUS.lines().next().unwrap(), rows.map(line).concat());
            read(&content).map(|file| file.rows[2].same_as.as_ref().unwrap().to_string())
        };
        let last = ("0.2", "g0_2", 5, "0.1");
        assert_eq!(census([("0.01e1", "g0_01e1", 5, ""), ("0.1", "g0_1", 5, ""), last]).unwrap(), "0.1");
        assert_eq!(census([("0.1", "g0_01e1", 5, ""), ("0.1", "g0_1", 6, ""), last]).unwrap(), "0.01e1");
        let refusal = census([("0.1", "g0_01e1", 5, ""), ("0.1", "g0_1", 5, ""), last]).unwrap_err();
        assert!(refusal.contains("line 4") && refusal.contains("could be 0.1 or 0.01e1"), "{refusal}");
    }

    #[test]
    fn same_as_id_settles_what_same_as_cannot() {
        let census = |last: &str| {
            let rows = ["0.1,g0_01e1", "0.1,g0_1", "0.2,g0_2"].map(|key| format!("{key},unsettled,open,,,,,99,5,9"));
            let content =
                format!("{},same_as_id,later\n{},{last},x\n", CENSUS.lines().next().unwrap(), rows.join(",,,,x\n"));
            read(&content).map(|file| file.rows[2].same_as.as_ref().unwrap().to_string())
        };
        assert_eq!(census("0.1,,g0_01e1").unwrap(), "0.01e1");
        assert_eq!(census("0.1,,g0_1").unwrap(), "0.1");
        assert!(census("0.15,,g0_1").unwrap_err().contains("line 4: in same_as, the code \"0.15\" and the id"));
    }

    #[test]
    fn an_automatic_row_has_a_proof_and_no_pattern() {
        let file = read(&CENSUS.replacen("unsettled,open,,,,,", "automatic,proved,,,,automaton,", 1)).unwrap();
        assert_eq!((file.rows[0].class(), file.rows[0].status()), ("automatic", "proved"));
    }

    #[test]
    fn an_inconsistent_census_is_refused() {
        for (from, to, message) in [
            (",2,4.0,\n", "", "line 7: this row has 10 cells"),
            ("\"\"\"\n", "\n", "line 2: a quote opens"),
            ("0.28,\n", "0.28,a,b\n", "line 5: this row has 14 cells"),
            ("arithmetic,proved", "periodic,proved", "line 4: class is \"periodic\""),
            ("observed", "proved", "line 5: status is \"proved\""),
            ("53,16,1,carry-types", "53,16,,carry-types", "line 4: preperiod is empty"),
            ("53,16,1,carry-types", "0,16,1,carry-types", "line 4: the pattern 0/16/1"),
            ("carry-types,1600", "carry-types,1700", "line 4: heaps is 1700 here and 1600 on line 2"),
            ("carry-types,1600", "carry-types,2.000", "could be 2000 or 2"),
            ("0.29,g0_29", "0.28,g0_28", "line 5: 0.28 is also on line 4"),
            ("1598,0.28", "1598,0.1e9", "line 5: same_as is 0.1e9"),
            ("1598,0.28", "1598,2.00E+08", "no id in this file fits"),
            ("carry-types", "by inspection", "line 4: proof is \"by inspection\""),
            ("carry-types", "exact-period", "line 4: proof is exact-period, but"),
            ("open,,,,,", "open,,,,carry-types,", "line 2: this row has a proof but no pattern"),
            ("code,id,", "code:id:", "with a comma, semicolon, tab or |"),
            ("proof,", "", "line 1: the header lacks these columns of a census: proof"),
        ] {
            let refusal = read(&CENSUS.replacen(from, to, 1)).unwrap_err();
            assert!(refusal.contains(message), "{refusal}");
        }
    }
}
