//! A file of codes: a list, or a table with a `code` or `id` column.

use std::path::Path;

use super::cell;
use super::table::{Table, is_skipped};
use super::text::Text;
use crate::{Game, Result};

/// The games that `path` names, in its order and with its repeats; at least one. `-` is stdin.
pub fn read_codes(path: &Path) -> Result<Vec<Game>> {
    parse(&Text::read(path)?)
}

fn parse(text: &Text) -> Result<Vec<Game>> {
    let games = match Table::find(text)? {
        Some(table) if table.width() > 1 => from_table(text, &table)?,
        // With one column there is no separator, and `0,77` is one cell.
        Some(table) => from_list(text, Some(table.line))?,
        None => from_list(text, None)?,
    };
    if games.is_empty() {
        return Err(text.refuse("it holds no codes"));
    }
    Ok(games)
}

fn from_table(text: &Text, table: &Table) -> Result<Vec<Game>> {
    let (code, id) = (table.column("code")?, table.column("id")?);
    let mut games = Vec::new();
    for record in table.records() {
        let record = record?;
        if table.is_header(&record) {
            continue;
        }
        let game = cell::game(uncommented(record.cell(code)), uncommented(record.cell(id))).map_err(|cause| {
            let overfull = record.cells.len() > table.width();
            let hint = if overfull { " (this row has more cells than the header; quote a code like 0,77)" } else { "" };
            text.refuse_line(record.line, format!("{cause}{hint}"))
        })?;
        games.push(game);
    }
    Ok(games)
}

fn from_list(text: &Text, header: Option<usize>) -> Result<Vec<Game>> {
    let mut games = Vec::new();
    let lines = text.content.lines().zip(1..).skip(header.unwrap_or(0));
    for (content, line) in lines.filter(|(content, _)| !is_skipped(content)) {
        let words = uncommented(content).split(|c| cell::is_space(c) || c == ';' || c == '"');
        for word in words.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty()) {
            games.extend(codes_in(word).map_err(|cause| {
                let may_be_title = header.is_none() && games.is_empty() && cell::as_number(word).is_none();
                let hint =
                    if may_be_title { " (a table needs a code or id column; a list's title needs a #)" } else { "" };
                text.refuse_line(line, format!("{cause}{hint}"))
            })?);
        }
    }
    Ok(games)
}

/// One code, where a comma may be the point, or else several with commas between them.
fn codes_in(word: &str) -> Result<Vec<Game>, String> {
    match cell::code(word) {
        Ok(game) => Ok(vec![game]),
        Err(cause) if cell::as_number(word).is_some() => Err(cause),
        Err(_) => word.split(',').filter(|part| !part.is_empty()).map(cell::code).collect(),
    }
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

    fn read(content: &str) -> Result<String, String> {
        let games = parse(&Text::from_reader("f", content.as_bytes()).unwrap()).map_err(|error| error.to_string())?;
        Ok(games.iter().map(Game::to_string).collect::<Vec<_>>().join(" "))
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
            "id, code\n1, \"0,77\"\n2, 0.1e9 # open\n",
            "code,id\n0.77,\n#NUM!,g0_1e9\n",
        ] {
            assert_eq!(read(content).as_deref(), Ok("0.77 0.1e9"), "{content:?}");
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
