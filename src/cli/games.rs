//! Games on the command line.

use saltus::internal::game::{Family, Roster, spreadsheet_warning};
use saltus::{Error, Game, Result};

use super::tell;

/// The parser for one game.
pub fn game(text: &str) -> Result<Game> {
    warn(spreadsheet_warning(text));
    text.parse()
}

/// The parser for a game or a family.
pub fn family(text: &str) -> Result<Family> {
    warn(spreadsheet_warning(text));
    text.parse()
}

pub fn warn(warning: Option<String>) {
    warning.inspect(|warning| tell(format_args!("warning: {warning}")));
}

/// The games of a command that answers for each in turn.
#[derive(clap::Args)]
pub struct Games {
    /// Codes such as 0.77, families such as 0.1x, sets such as 'S(2,5,7)', ids such as g0_77, or names such as kayles
    #[arg(value_name = "CODE", required = true, value_parser = family)]
    families: Vec<Family>,
    /// An x stands for the digits 0 to 7, and not 0 to f
    #[arg(long)]
    octal: bool,
}

impl Games {
    /// In the order given, each with the name that it was given.
    pub fn named(&self) -> Result<Vec<(Game, &str)>> {
        // Only for its limit.
        roster(&self.families, self.octal, false)?;
        let members = self.families.iter().flat_map(|family| family.games(self.octal).map(move |game| (game, family)));
        members.map(|(game, family)| Ok((game?, family.text()))).collect()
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
