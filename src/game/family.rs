//! Games as a user asks for them: one by one or in families, each under the name that they gave it.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::Arc;

use super::{Game, MAX_CENSUS_DIGITS};
use crate::{Error, Result};

const WILDCARD: [char; 2] = ['x', 'X'];

/// The most games of a roster: as many as have five digits after one leading digit.
const MAX_GAMES: usize = 1 << (4 * MAX_CENSUS_DIGITS);

/// A game, or a code such as `0.1x` in which each `x` after the point stands for any digit.
#[derive(Clone, Debug)]
pub struct Family {
    text: String,
    /// With 0 for each wildcard.
    first: Game,
    wildcards: usize,
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Family> {
        let text = text.trim();
        let Some(first) = first_member(text) else {
            return Ok(Family { text: text.into(), first: text.parse()?, wildcards: 0 });
        };
        match text.matches(WILDCARD).count() {
            wildcards @ ..=MAX_CENSUS_DIGITS => {
                // The longest member may pass the limit on digits.
                text.replace(WILDCARD, "f").parse::<Game>()?;
                Ok(Family { text: text.into(), first, wildcards })
            }
            count => {
                Err(Error::Input(format!("the family has {count} wildcards, and the limit is {MAX_CENSUS_DIGITS}")))
            }
        }
    }
}

/// `None` unless `text` is a code with wildcards.
pub(super) fn first_member(text: &str) -> Option<Game> {
    let is_family = text.contains(WILDCARD) && !text.starts_with(WILDCARD) && !text.contains(['(', '{', '!']);
    is_family.then(|| super::parse::parse(&text.to_lowercase().replace('x', "0")).ok())?
}

impl From<Game> for Family {
    fn from(game: Game) -> Family {
        Family { text: String::new(), first: game, wildcards: 0 }
    }
}

impl Family {
    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a wildcard.
    pub fn is_wild(&self) -> bool {
        self.wildcards > 0
    }

    /// How many ways there are to fill in the wildcards, with `octal` digits or with any.
    pub fn size(&self, octal: bool) -> usize {
        radix(octal).pow(self.wildcards as u32)
    }

    /// Its games, with the last wildcard changing fastest.
    pub fn games(&self, octal: bool) -> impl Iterator<Item = Result<Game>> {
        let member = move |index: usize| {
            let (count, mut pieces) = (self.wildcards, self.text.split(WILDCARD));
            let digits = if octal { format!("{index:0count$o}") } else { format!("{index:0count$x}") };
            let mut code = String::from(pieces.next().unwrap_or_default());
            code.extend(digits.chars().zip(pieces).flat_map(|(digit, piece)| [digit].into_iter().chain(piece.chars())));
            code.parse()
        };
        [Ok(self.first.clone())].into_iter().chain((1..self.size(octal)).map(member))
    }
}

fn radix(octal: bool) -> usize {
    if octal { 8 } else { 16 }
}

/// The games of a run, each once and with the first name that it was given.
#[derive(Clone, Debug)]
pub struct Roster {
    names: BTreeMap<Game, Arc<str>>,
    octal: bool,
    most: usize,
}

impl Roster {
    /// An empty one. With `octal`, a wildcard stands for the digits 0 to 7.
    pub fn new(octal: bool) -> Roster {
        Roster { names: BTreeMap::new(), octal, most: MAX_GAMES }
    }

    #[cfg(test)]
    pub(crate) fn of_at_most(most: usize) -> Roster {
        Roster { most, ..Roster::new(false) }
    }

    /// Adds the games of `family` as `name`. A game's own code or id is no name.
    pub fn add(&mut self, family: &Family, name: &str) -> Result<()> {
        let is_own = !name.is_empty() && (name == family.first.to_string() || name == family.first.id());
        let name = Arc::<str>::from(if is_own { "" } else { name });
        for game in family.games(self.octal) {
            let known = self.names.entry(game?).or_insert_with(|| name.clone());
            if known.is_empty() {
                *known = name.clone();
            }
            if self.names.len() > self.most {
                return Err(Error::Input(format!("there are more than the limit of {} distinct codes", self.most)));
            }
        }
        Ok(())
    }

    /// In digit order.
    pub fn games(&self) -> Vec<Game> {
        self.names.keys().cloned().collect()
    }

    /// Empty if `game` was given none.
    pub fn name(&self, game: &Game) -> &str {
        self.names.get(game).map_or("", |name| name)
    }
}
