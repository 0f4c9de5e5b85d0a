//! A file of codes: a list, or a table with a `code` or `id` column.

use std::collections::BTreeSet;
use std::path::Path;

use super::cell;
use super::table::{EXPECTED_HEADER, Header};
use super::text::Text;
use crate::{Game, Result};

/// The most distinct codes in a file: as many as have five digits after one leading digit.
const MAX_CODES: usize = 1 << 20;

/// The games that `path` names, in digit order and each once; at least one. `-` is stdin.
pub fn read_codes(path: &Path) -> Result<Vec<Game>> {
    parse(Text::open(path)?, MAX_CODES)
}

fn parse(mut text: Text, most: usize) -> Result<Vec<Game>> {
    let (name, mut games) = (text.name.clone(), BTreeSet::new());
    let add = &mut |game| match games.insert(game) && games.len() > most {
        true => Err(name.refuse(format_args!("it has more than the limit of {most} distinct codes; split it"))),
        false => Ok(()),
    };
    match Header::find(&mut text)? {
        Some(header) if header.width() > 1 => from_table(text, &header, add)?,
        // With one column there is no separator, and `0,77` is one cell.
        header => from_list(text, header.is_some(), add)?,
    }
    if games.is_empty() { Err(name.refuse("it holds no codes")) } else { Ok(games.into_iter().collect()) }
}

fn from_table(text: Text, header: &Header, add: &mut dyn FnMut(Game) -> Result<()>) -> Result<()> {
    let (name, code, id) = (text.name.clone(), header.column("code")?, header.column("id")?);
    header.records(text).try_for_each(|record| {
        let record = record?;
        add(cell::game(uncommented(record.cell(code)), uncommented(record.cell(id))).map_err(|cause| {
            let overfull = record.cells().len() > header.width();
            let hint = if overfull { " (this row has more cells than the header; quote a code like 0,77)" } else { "" };
            name.refuse_line(record.line, format!("{cause}{hint}"))
        })?)
    })
}

fn from_list(mut text: Text, has_header: bool, add: &mut dyn FnMut(Game) -> Result<()>) -> Result<()> {
    let (mut may_be_title, mut previous) = (!has_header, String::new());
    while let Some(line) = text.next_line()? {
        if line.content == previous || line.is_skipped() {
            continue;
        }
        let words = uncommented(&line.content).split(|c| cell::is_space(c) || matches!(c, ';' | '|' | '"'));
        for word in words.map(|word| word.trim_end_matches(',')).filter(|word| !word.is_empty()) {
            let games = codes_in(word).map_err(|mut cause| {
                if may_be_title && cell::as_number(word).is_none() {
                    cause += &format!(" (a list's title needs a #; a table needs {EXPECTED_HEADER})");
                }
                text.name.refuse_line(line.number, cause)
            });
            games?.into_iter().try_for_each(&mut *add)?;
            may_be_title = false;
        }
        previous = line.content;
    }
    Ok(())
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

    fn read(content: impl Into<Vec<u8>>) -> Result<String, String> {
        let games =
            parse(Text::new("f", std::io::Cursor::new(content.into())), 2).map_err(|error| error.to_string())?;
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
