//! A file of codes: a list, or a table with a `code` or `id` column.

use std::path::Path;

use super::cell;
use super::row::ProofStatus;
use super::table::{EXPECTED_HEADER, Header};
use super::text::{Name, Text};
use crate::Result;
use crate::game::{Family, Roster, spreadsheet_warning};

/// Which rows of a file to take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// Every one.
    All,
    /// Those whose `status` is `open`.
    Open,
}

/// Adds the games that `path` names, at least one, to `roster`. `-` is stdin. It gives a warning if a spreadsheet
/// seems to have damaged some.
pub fn read_codes(path: &Path, rows: Rows, roster: &mut Roster) -> Result<Option<String>> {
    parse(Text::open(path)?, rows, roster)
}

fn parse(mut text: Text, rows: Rows, roster: &mut Roster) -> Result<Option<String>> {
    let mut intake = Intake { file: text.name.clone(), roster, is_empty: true, warning: None, doubtful: 0 };
    let header = Header::find(&mut text)?;
    let status = match (rows, &header) {
        (Rows::Open, Some(header)) => header.column("status")?,
        _ => None,
    };
    match header {
        _ if rows == Rows::Open && status.is_none() => {
            return Err(intake.file.refuse("--open needs a table with a status column, such as a census"));
        }
        Some(header) if header.width() > 1 => from_table(text, &header, status, &mut intake)?,
        // With one column there is no separator, and `0,77` is one cell.
        header => from_list(text, header.is_some(), &mut intake)?,
    }
    match intake {
        Intake { is_empty: true, file, .. } if rows == Rows::Open => Err(file.refuse("none of its rows is open")),
        Intake { is_empty: true, file, .. } => Err(file.refuse("it holds no codes")),
        Intake { warning: Some(first), doubtful: 2.., .. } => {
            Ok(Some(format!("{first}. The file has {} such codes", intake.doubtful)))
        }
        Intake { warning, .. } => Ok(warning),
    }
}

/// Where a file's games go.
struct Intake<'a> {
    file: Name,
    roster: &'a mut Roster,
    is_empty: bool,
    /// About the first of the `doubtful` codes.
    warning: Option<String>,
    doubtful: usize,
}

impl Intake<'_> {
    /// Adds `family`, which the file spells as `cell`, under `name` if there is one.
    fn add(&mut self, line: usize, family: &Family, cell: &str, name: &str) -> Result<()> {
        let cell = cell::unguarded(cell);
        if let Some(warning) = spreadsheet_warning(cell) {
            self.warning.get_or_insert_with(|| format!("{}, line {line}: {warning}", self.file.0));
            self.doubtful += 1;
        }
        // How a code is spelt is a spreadsheet's choice as often as the user's.
        let is_name = family.is_wild() || cell.starts_with(|c: char| c.is_alphabetic() || c == '{') && !is_code(cell);
        self.is_empty = false;
        let added = self.roster.add(family, if name.is_empty() && is_name { cell } else { name });
        added.map_err(|error| self.file.refuse_line(line, error))
    }
}

/// Whether `cell`, which starts with a letter, is a code or an id all the same.
fn is_code(cell: &str) -> bool {
    matches!(cell.as_bytes(), [b'g' | b'G', _, b'_', ..])
        || cell.get(1..).is_some_and(|rest| rest.starts_with(['.', ',', '·', '•']))
}

/// With a `status` column, it takes the open rows alone.
fn from_table(text: Text, header: &Header, status: Option<usize>, intake: &mut Intake) -> Result<()> {
    let code = header.column("code")?;
    let id = header.column("id")?;
    let name = header.position("name");
    header.records(text).try_for_each(|record| {
        let record = record?;
        let file = &intake.file;
        let code = uncommented(record.cell(code));
        let id = uncommented(record.cell(id));
        let family = wild(code).unwrap_or_else(|| cell::game(code, id).map(Family::from)).map_err(|cause| {
            let overfull = record.cells().len() > header.width();
            let hint = " (this row has more cells than the header; quote a code like 0,77 or S(2,5))";
            file.refuse_line(record.line, format!("{cause}{}", if overfull { hint } else { "" }))
        })?;
        if status.is_some() && !is_open(record.cell(status)).map_err(|cause| file.refuse_line(record.line, cause))? {
            return Ok(());
        }
        // An id has mended whatever befell the code.
        let spelling = if is_code(id) && cell::as_number(code).is_some() { "" } else { code };
        intake.add(record.line, &family, spelling, &cell::name(record.cell(name)))
    })
}

fn is_open(status: &str) -> Result<bool, String> {
    let known = ProofStatus::named(status).map(|status| status == ProofStatus::Open);
    known.ok_or_else(|| format!("status is {}, and not proved, observed or open", cell::shown(status)))
}

fn from_list(mut text: Text, has_header: bool, intake: &mut Intake) -> Result<()> {
    let mut may_be_title = !has_header;
    let mut previous = String::new();
    while let Some(line) = text.next_line()? {
        if line.content == previous || line.is_skipped() {
            continue;
        }
        let words = outside_sets(uncommented(&line.content), |c| cell::is_space(c) || matches!(c, ';' | '|' | '"'));
        for word in words.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty()) {
            let families = codes_in(word).map_err(|mut cause| {
                if may_be_title && cell::as_number(word).is_none() {
                    cause += &format!(" (a list's title needs a #; a table needs {EXPECTED_HEADER})");
                }
                text.name.refuse_line(line.number, cause)
            });
            families?.into_iter().try_for_each(|(family, cell)| intake.add(line.number, &family, cell, ""))?;
            may_be_title = false;
        }
        previous = line.content;
    }
    Ok(())
}

/// Splits `text` at its gaps, except those within the brackets of a set.
fn outside_sets(text: &str, is_gap: impl Fn(char) -> bool) -> impl Iterator<Item = &str> {
    let mut within = false;
    text.split(move |c| {
        within = matches!(c, '(' | '{') || within && !matches!(c, ')' | '}');
        !within && is_gap(c)
    })
}

/// One code, where a comma may be the point, or else several with commas between them. Each comes with its text.
fn codes_in(word: &str) -> Result<Vec<(Family, &str)>, String> {
    let one = |cell| Ok((wild(cell).unwrap_or_else(|| cell::code(cell).map(Family::from))?, cell));
    match one(word) {
        Ok(family) => Ok(vec![family]),
        Err(cause) if cell::as_number(word).is_some() => Err(cause),
        Err(_) => outside_sets(word, |c| c == ',').filter(|part| !part.is_empty()).map(one).collect(),
    }
}

/// `None` unless `cell` has a wildcard.
fn wild(cell: &str) -> Option<Result<Family, String>> {
    cell.contains(['x', 'X']).then(|| cell::unguarded(cell).parse().map_err(|error: crate::Error| error.to_string()))
}

fn uncommented(text: &str) -> &str {
    match text.split_once('#') {
        Some((before, _)) if !cell::is_error(text) => cell::trim(before),
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(content: impl Into<Vec<u8>>) -> Result<String, String> {
        read_rows(content, Rows::All)
    }

    fn read_rows(content: impl Into<Vec<u8>>, rows: Rows) -> Result<String, String> {
        let mut roster = Roster::of_at_most(2);
        parse(Text::new("f", std::io::Cursor::new(content.into())), rows, &mut roster)
            .map_err(|error| error.to_string())?;
        Ok(roster.games().iter().map(crate::Game::to_string).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn lists_and_tables_agree() {
        for content in [
            "0.77\n0.1e9",
            "# mine\r\n\r\n kayles # skittles\r\n  \r\ng0_1e9\r\n",
            "0,77\n0,1E9\n",
            "\"0,77\",,\n,,\n'0.1e9,,\n",
            "0.77, 0.1e9",
            "0.77,0.1e9",
            "```\n·77\n·1e9\n```\n",
            "Games\n\nCode\n0,77\n0,1e9\n",
            "ID,7\nname,code,id\n\"a, \"\"b\"\"\nc\",0.770,g0_77\n,,\n# it's,\"odd\nd,1.00E+08,g0_1e9\n",
            "sep=;\ncode;id\n0,77;g0_77\ncode;id\n1,00E+08;g0_1e9\n",
            "id\tname\ng0_77\tx\ng0_1e9\n",
            "id, code\n1, \"0.77\"\n2, 0.1e9 # open\n",
            "| name | code |\n|---|:--|\n| a | 0.77 |\n| b | 0.1e9 |\n",
            "code,size\n0.77,5\" nails\n0.1e9,\"a\n# b\"\n",
            "0.77\n0.77\nkayles\n0.1e9\n0.770\n",
            "code,id\n0.77,\n#NUM!,g0_1e9\n",
        ] {
            assert_eq!(read(content).as_deref(), Ok("0.1e9 0.77"), "{content:?}");
        }
        assert_eq!(read(b"\xb777 # caf\xe9\r\n0\x951e9\r\n").as_deref(), Ok("0.1e9 0.77"));
    }

    #[test]
    fn the_open_rows_are_told_by_their_status() {
        let read = |content| read_rows(content, Rows::Open);
        assert_eq!(read("Status;code\nproved;0,77\n Open ;0,6\nobserved;0,28\nopen;0,f6\n").as_deref(), Ok("0.6 0.f6"));
        for (content, message) in [
            ("0.6\n", "needs a table with a status column"),
            ("code,name\n0.6,open\n", "needs a table with a status column"),
            ("code,status\n0.77,proved\n", "none of its rows is open"),
            ("code,status\n0.6,open\n0.7f,op", "line 3: status is \"op\""),
            ("code,status\n0.6,open\n0.7f", "line 3: status is"),
        ] {
            let refusal = read(content).unwrap_err();
            assert!(refusal.contains(message), "{refusal}");
        }
    }

    #[test]
    fn refusals_name_the_line_and_the_cause() {
        for (content, message) in [
            ("0.77\n\n1.00E+08\n", "line 3: \"1.00E+08\" is a code that a spreadsheet"),
            ("code,name\n0.7,\"a\nb\"\n1.00E+08,c\n", "line 4: \"1.00E+08\" is a code that a spreadsheet"),
            ("0.7\n77\n", "did you mean 0.77?"),
            ("0.7\n4\n", "line 2: \"4\" is ambiguous"),
            ("0.7\n#NUM!\n", "line 2"),
            ("code,name\n0,77,Kayles\n", "quote a code like 0,77"),
            ("code,name\n,Kayles\n", "line 2: this row has no code"),
            ("code,name\n0.7,\"open\n0.6,x\n", "line 2: a quote opens"),
            ("code,name\n0.7,\"open\n0.6,\"x\"\n", "line 2: a quote opens"),
            ("0.7\n0.6\n0.7\n0.4\n", "limit of 2 distinct codes"),
            ("0.7,a\ncode,name\n0.6,b\n", "line 1: this code stands above the header"),
            ("code,code\n0.7,0.6\n", "two columns"),
            ("game,name\n0.7,a\n", "needs a code or id column"),
            ("# nothing\n", "holds no codes"),
        ] {
            let refusal = read(content).unwrap_err();
            assert!(refusal.contains(message), "{refusal}");
        }
    }
}
