//! Games on the command line.

use std::path::Path;

use saltus::internal::game::{Family, Roster, spreadsheet_warning};
use saltus::internal::store::read_moves;
use saltus::{Board, Error, Game, Result};

use super::{args, tell};

/// The parser for one game.
pub fn game(text: &str) -> Result<Game> {
    let typed = typed(text)?;
    typed.tell_board();
    Ok(typed.game)
}

/// The parser for a game or a family.
pub fn family(text: &str) -> Result<Family> {
    match text.parse::<Family>() {
        Ok(family) if family.is_wild() => Ok(family),
        Err(error) if moves_file(text).is_none() => Err(error),
        _ => Ok(Family::named(game(text)?, text.trim())),
    }
}

/// A game with the text that named it.
#[derive(Clone)]
pub struct TypedGame {
    pub game: Game,
    text: String,
}

/// The parser for one game, in a command that has `--board`.
pub fn typed(text: &str) -> Result<TypedGame> {
    warn(spreadsheet_warning(text));
    Ok(TypedGame { game: moves_file(text).map_or_else(|| text.parse(), read_moves)?, text: text.into() })
}

/// The file of `S(@FILE)`.
fn moves_file(text: &str) -> Option<&Path> {
    text.trim().strip_prefix(['S', 's'])?.strip_prefix("(@")?.strip_suffix(')').map(Path::new)
}

impl TypedGame {
    /// The board whose sizes are meant, if `--board` is `given` and they are not the heaps.
    pub fn board(&self, given: bool) -> Result<Option<Board>> {
        if given { Board::required(&self.text) } else { Ok(None) }
    }

    /// A sentence on what the sizes are, if the name's own board has others than its heaps.
    pub fn board_note(&self, on_board: bool) -> Option<String> {
        let which = if on_board { "The sizes here are those of the board" } else { "The sizes here are heaps" };
        let advice = if on_board { "" } else { "; solve and values take the board's own with --board" };
        Board::of(&self.text).map(|board| format!("{}. {which}{advice}.", board.note()))
    }

    fn tell_board(&self) {
        note(self.board_note(false));
    }
}

pub fn warn(warning: Option<String>) {
    warning.inspect(|warning| tell(format_args!("warning: {warning}")));
}

pub fn note(note: Option<String>) {
    note.inspect(|note| tell(format_args!("note: {note}")));
}

/// `--moves`.
#[derive(clap::Args)]
pub struct MovesFlag {
    /// An x in a set, as in 'S(x,x,x)', stands for the numbers from 1 to M
    #[arg(long, value_name = "M", value_parser = largest_move)]
    pub moves: Option<u32>,
}

fn largest_move(text: &str) -> Result<u32, String> {
    Ok(args::count_in(text, 1..=1_000_000_000, || "expected 1 to 1e9".into())? as u32)
}

impl MovesFlag {
    /// `families` with this limit. `more` says whether others may be added.
    pub fn applied_to(&self, families: &[Family], more: bool) -> Result<Vec<Family>> {
        if self.moves.is_some() && !more && !families.iter().any(Family::is_of_sets) {
            return Err(Error::Input("--moves limits a family such as 'S(x,x,x)', and none is given".into()));
        }
        Ok(families.iter().map(|family| family.clone().with_moves(self.moves)).collect())
    }
}

/// The games of a command that answers for each in turn.
#[derive(clap::Args)]
pub struct Games {
    /// Codes such as 0.77, families such as 0.1x, sets such as 'S(2,5,7)', ids such as g0_77, or names such as kayles
    #[arg(value_name = "CODE", required = true, value_parser = family)]
    families: Vec<Family>,
    /// An x in a code stands for the digits 0 to 7, and not 0 to f
    #[arg(long)]
    octal: bool,
    #[command(flatten)]
    moves: MovesFlag,
}

impl Games {
    /// In the order given, each with the name that it was given.
    pub fn named(&self) -> Result<Vec<(Game, &str)>> {
        let families = self.moves.applied_to(&self.families, false)?;
        // Only for its limit.
        roster(&families, self.octal, false)?;
        let names = self.families.iter().map(Family::text);
        let members = families
            .iter()
            .zip(names)
            .flat_map(|(family, name)| family.games(self.octal).map(move |game| (game, name)));
        members.map(|(game, name)| Ok((game?, name))).collect()
    }

    /// In the order given.
    pub fn list(&self) -> Result<Vec<Game>> {
        Ok(self.named()?.into_iter().map(|(game, _)| game).collect())
    }
}

/// The games of `families`. `more` says whether others may be added.
pub fn roster(families: &[Family], octal: bool, more: bool) -> Result<Roster> {
    if octal && !more && !families.iter().any(Family::is_wild) {
        return Err(Error::Input("--octal limits the digits of a family such as 0.1x, and none is given".into()));
    }
    let mut roster = Roster::new(octal);
    families.iter().try_for_each(|family| roster.add(family, family.text()))?;
    Ok(roster)
}
