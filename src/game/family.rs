//! Games as a user asks for them: one by one or in families, each under the name that they gave it.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;
use std::sync::Arc;

use super::sets::SetKind;
use super::{Game, MAX_CENSUS_DIGITS};
use crate::{Error, Result};

const WILDCARD: [char; 2] = ['x', 'X'];

/// The most games of a roster: as many as have five digits after one leading digit.
const MAX_GAMES: usize = 1 << (4 * MAX_CENSUS_DIGITS);

/// A game, or a spelling with wildcards. In the code `0.1x` an `x` is any digit. In the set `S(1,x,x)` it is any number
/// that the set does not hold yet, up to a limit.
#[derive(Clone, Debug)]
pub struct Family {
    text: String,
    members: Members,
}

#[derive(Clone, Debug)]
enum Members {
    One(Game),
    Codes {
        wildcards: usize,
    },
    /// `largest` is the limit on the numbers, once it is given.
    Sets {
        wildcards: usize,
        listed: Vec<u32>,
        largest: Option<u32>,
    },
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(text: &str) -> Result<Family> {
        let text = text.trim();
        let members = match wild_members(text) {
            None => Members::One(text.parse()?),
            Some(Members::Codes { wildcards }) if wildcards > MAX_CENSUS_DIGITS => {
                let limit = MAX_CENSUS_DIGITS;
                return Err(Error::Input(format!("the family has {wildcards} wildcards, and the limit is {limit}")));
            }
            // The longest member may pass the limit on digits.
            Some(codes @ Members::Codes { .. }) => text.replace(WILDCARD, "f").parse::<Game>().map(|_| codes)?,
            Some(sets) => sets,
        };
        Ok(Family { text: text.into(), members })
    }
}

/// Whether `text` is a family with wildcards.
pub(super) fn is_family(text: &str) -> bool {
    wild_members(text).is_some()
}

fn wild_members(text: &str) -> Option<Members> {
    let wildcards = Some(text.matches(WILDCARD).count()).filter(|&count| count > 0 && !text.starts_with(WILDCARD))?;
    let text = text.to_lowercase();
    let Some((_, rest)) = SetKind::of(&text) else {
        return super::parse::parse(&text.replace('x', "0")).ok().map(|_| Members::Codes { wildcards });
    };
    let items = rest.strip_suffix([')', '}'])?.split([',', ';']).map(str::trim);
    let listed = items.filter(|&item| item != "x").map(|item| item.parse().ok()).collect::<Option<_>>()?;
    Some(Members::Sets { wildcards, listed, largest: None })
}

impl From<Game> for Family {
    fn from(game: Game) -> Family {
        Family { text: String::new(), members: Members::One(game) }
    }
}

impl Family {
    /// The one `game`, as if it had been typed as `text`.
    pub fn named(game: Game, text: &str) -> Family {
        Family { text: text.into(), members: Members::One(game) }
    }

    /// As it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it has a wildcard.
    pub fn is_wild(&self) -> bool {
        !matches!(self.members, Members::One(_))
    }

    /// Whether it is a set with a wildcard.
    pub fn is_of_sets(&self) -> bool {
        matches!(self.members, Members::Sets { .. })
    }

    /// The family in which the wildcards of a set stand for the numbers from 1 to `moves`. Any other stays as it is.
    pub fn with_moves(mut self, moves: Option<u32>) -> Family {
        if let Members::Sets { largest, .. } = &mut self.members {
            *largest = moves.or(*largest);
        }
        self
    }

    /// How many ways there are to fill in the wildcards, with `octal` digits or with any. It fails for a set that has
    /// no limit on its numbers, or whose limit gives no games or too many.
    pub fn count(&self, octal: bool) -> Result<usize> {
        let refuse = |cause: &str| Err(Error::Input(format!("{} {cause}", self.text)));
        match &self.members {
            Members::One(_) => Ok(1),
            Members::Codes { wildcards } => Ok(if octal { 8usize } else { 16 }.pow(*wildcards as u32)),
            Members::Sets { largest: None, .. } => refuse("needs --moves, the largest number that an x stands for"),
            Members::Sets { wildcards, listed, largest: Some(largest) } => {
                let taken = BTreeSet::from_iter(listed.iter().filter(|&number| (1..=*largest).contains(number)));
                match binomial(*largest as usize - taken.len(), *wildcards) {
                    0 => refuse("has more wildcards than --moves has numbers for them"),
                    count @ ..=MAX_GAMES => Ok(count),
                    _ => refuse(&format!("has more than the limit of {MAX_GAMES} games; lower --moves")),
                }
            }
        }
    }

    /// Its games, with the last wildcard changing fastest.
    pub fn games(&self, octal: bool) -> Box<dyn Iterator<Item = Result<Game>> + '_> {
        match (&self.members, self.count(octal)) {
            (_, Err(error)) => Box::new([Err(error)].into_iter()),
            (Members::One(game), _) => Box::new([Ok(game.clone())].into_iter()),
            (&Members::Codes { wildcards }, Ok(count)) => Box::new((0..count).map(move |index| {
                let digits = if octal { format!("{index:0wildcards$o}") } else { format!("{index:0wildcards$x}") };
                self.filled(digits.chars())
            })),
            (Members::Sets { wildcards, listed, largest }, _) => {
                let free = Vec::from_iter((1..=largest.unwrap_or(0)).filter(|number| !listed.contains(number)));
                let chosen = combinations(free.len(), *wildcards);
                Box::new(chosen.map(move |places| self.filled(places.iter().map(|&place| free[place]))))
            }
        }
    }

    /// The member that has `fillings` in place of the wildcards.
    fn filled(&self, mut fillings: impl Iterator<Item = impl std::fmt::Display>) -> Result<Game> {
        use std::fmt::Write;
        let mut text = String::with_capacity(self.text.len());
        for piece in self.text.split(WILDCARD) {
            text.push_str(piece);
            fillings.next().inspect(|filling| write!(text, "{filling}").expect("a string takes any text"));
        }
        text.parse()
    }
}

/// How many ways there are to choose `chosen` of `all`. Saturates.
fn binomial(all: usize, chosen: usize) -> usize {
    let Some(others) = all.checked_sub(chosen) else { return 0 };
    let ways = (0..chosen.min(others)).try_fold(1usize, |ways, at| Some(ways.checked_mul(all - at)? / (at + 1)));
    ways.unwrap_or(usize::MAX)
}

/// Every rising list of `chosen` numbers below `all`.
fn combinations(all: usize, chosen: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors(Some(Vec::from_iter(0..chosen)), move |last| {
        let raised = (0..chosen).rfind(|&at| last[at] + chosen - at < all)?;
        Some(last[..raised].iter().copied().chain(last[raised] + 1..).take(chosen).collect())
    })
}

/// Whether `name` is a family of sets, such as `S(x,x,x)`.
pub fn is_family_of_sets(name: &str) -> bool {
    name.contains(['(', '{']) && matches!(wild_members(name), Some(Members::Sets { .. }))
}

/// The games of a run, each once and with the first name that it was given.
#[derive(Clone, Debug)]
pub struct Roster {
    names: BTreeMap<Game, Arc<str>>,
    octal: bool,
    moves: Option<u32>,
    most: usize,
}

impl Roster {
    /// An empty one. With `octal`, a wildcard in a code stands for the digits 0 to 7.
    pub fn new(octal: bool) -> Roster {
        Roster { names: BTreeMap::new(), octal, moves: None, most: MAX_GAMES }
    }

    /// A wildcard in a set stands for the numbers from 1 to `moves`.
    pub fn with_moves(self, moves: Option<u32>) -> Roster {
        Roster { moves, ..self }
    }

    #[cfg(test)]
    pub(crate) fn of_at_most(most: usize) -> Roster {
        Roster { most, ..Roster::new(false) }
    }

    /// Adds the games of `family` as `name`. A game's own code or id is no name.
    pub fn add(&mut self, family: &Family, name: &str) -> Result<()> {
        let is_own = |game: &Game| !name.is_empty() && (name == game.to_string() || name == game.id());
        let name =
            Arc::<str>::from(if matches!(&family.members, Members::One(game) if is_own(game)) { "" } else { name });
        for game in family.clone().with_moves(self.moves).games(self.octal) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn members(text: &str, moves: Option<u32>) -> Result<Vec<Game>> {
        let family = text.parse::<Family>()?.with_moves(moves);
        let games = family.games(false).collect::<Result<Vec<_>>>()?;
        assert_eq!(games.len(), family.count(false)?);
        Ok(games)
    }

    #[test]
    fn a_family_of_sets_has_each_set_once() {
        let sets = |text, moves| Vec::from_iter(members(text, Some(moves)).unwrap().iter().filter_map(Game::as_set));
        assert_eq!(sets("S(x,x)", 3), ["S(1,2)", "S(1,3)", "S(2,3)"]);
        assert_eq!(sets("{2, X, 9}", 3), ["S(1,2,9)", "S(2,3,9)"]);
        assert_eq!(sets("allbut(x)", 2), ["allbut(1)", "allbut(2)"]);
        assert_eq!(sets("S(x,x,x)", 25).len(), 2300);
        assert_eq!(members("cut(1,x)", Some(4)).unwrap()[2].to_string(), "{2,5}.0");
        assert_eq!(members("{2,5}.x!", None).unwrap()[7].to_string(), "{2,5}.7!");
    }

    #[test]
    fn a_family_of_sets_needs_a_fitting_limit() {
        for (text, moves, cause) in [
            ("S(x,x)", None, "needs --moves"),
            ("S(1,x,x)", Some(2), "more wildcards"),
            ("S(x,x,x)", Some(1_000_000_000), "limit of 1048576 games"),
            ("allbut(x)", Some(64), "all-but game is 63"),
        ] {
            let message = members(text, moves).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
