//! The file of `census --values`: a line a game, with its code and then its values.

use std::path::Path;

use super::cell;
use super::text::Text;
use crate::{Game, Result, Values};

/// Calls `visit` with each game, and with a function that reads its values if they are wanted. `-` is stdin.
pub fn read_values(path: &Path, mut visit: impl FnMut(&Game, &dyn Fn() -> Result<Values>) -> Result<()>) -> Result<()> {
    let mut text = Text::open_large(path)?;
    while let Some(line) = text.next_line()? {
        if line.is_skipped() {
            continue;
        }
        let refuse = |cause| text.name.refuse_line(line.number, format!("{cause} (expected a code, then its values)"));
        let mut words = cell::trim(&line.content).split_ascii_whitespace();
        let game = cell::code(words.next().unwrap_or_default()).map_err(refuse)?;
        let value =
            |word: &str| word.parse::<u32>().map_err(|_| refuse(format!("{} is not a value", cell::shown(word))));
        visit(&game, &|| words.clone().map(value).collect())?;
    }
    Ok(())
}
