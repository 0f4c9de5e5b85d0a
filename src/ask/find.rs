//! From values to the games that have them.

use super::OnProgress;
use crate::census::{Aim, Job};
use crate::game::{Family, MAX_LISTED_PARTS, MAX_PARTS, Rules};
use crate::{Error, Game, Progress, Resources, Result};

/// The most values to look for.
const MAX_VALUES: usize = 10_000;

/// So many values are compared first, which leaves few games. Each later round compares this many times as many.
const FIRST_ROUND: usize = 8;

/// The games are searched so many at a time, which bounds the memory and still lets most of them share their values.
const BATCH: usize = 1 << 14;

/// Listing so many games takes the memory that searching one does.
const LISTED_PER_SEARCHED: usize = 4;

/// The CUT games that are searched make up to so many cuts, like those of the published census.
const MOST_CUTS: usize = 8;

/// What [`find`] is to look for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FindRequest {
    /// `G(0)`, `G(1)` and so on: at most 10,000 values, of which one is not 0.
    pub values: Vec<u64>,
    /// Every code of up to this many digits is searched, by default 4 and at most 5. A leading 4, 8 or c counts as one.
    pub digits: usize,
    /// Whether to search only the digits 0 to 7.
    pub octal: bool,
    /// If there are any, these games are searched in place of all the others.
    pub among: Vec<Game>,
    /// What the run may use.
    pub resources: Resources,
}

impl FindRequest {
    /// A search of the hexadecimal codes of up to four digits, of the named games and sets, and of the CUT
    /// games with up to eight cuts.
    pub fn new(values: impl IntoIterator<Item = u64>) -> FindRequest {
        FindRequest {
            values: Vec::from_iter(values),
            digits: 4,
            octal: false,
            among: Vec::new(),
            resources: Resources::default(),
        }
    }
}

/// A game whose values begin as wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The game.
    pub game: Game,
    /// The heap that has the first wanted value. Below 0, the game lacks that many of the leading zeros.
    pub shift: i64,
}

impl Match {
    /// The game's name, if it has one.
    pub fn name(&self) -> Option<&'static str> {
        let code = self.game.to_string();
        Game::names().iter().find(|(_, other)| *other == code).map(|(name, _)| *name)
    }
}

/// What [`find`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Matches {
    /// The simplest come first: by their digits, and then by their kinds of move.
    pub list: Vec<Match>,
    /// How many games were searched.
    pub searched: usize,
}

/// The games whose values begin as those of the request do, but for the number of leading zeros.
pub fn find(request: &FindRequest, mut on_progress: impl OnProgress) -> Result<Matches> {
    let FindRequest { values, digits, octal, among, resources } = request;
    if values.len() > MAX_VALUES {
        return Err(Error::Input(format!("the limit is {MAX_VALUES} values, not {}", values.len())));
    }
    if values.iter().all(|&value| value == 0) {
        return Err(Error::Input("every game begins with zeros; give the values as far as one that is not 0".into()));
    }
    // The codes with a leading digit add less than a quarter to the others.
    let listed = if among.is_empty() { Game::count(*digits, *octal)? * 5 / 4 } else { among.len() };
    resources.allowance().admit(listed.min(BATCH) + listed / LISTED_PER_SEARCHED)?;
    let mut games = if among.is_empty() { candidates(*digits, *octal)? } else { among.clone() };
    games.sort_unstable();
    games.dedup();
    let mut list = Vec::new();
    for (index, batch) in games.chunks(BATCH).enumerate() {
        let done = (index * BATCH) as f64 / games.len() as f64;
        list.extend(search(batch.to_vec(), values, resources, |progress| on_progress(Progress { done, ..progress }))?);
    }
    list.sort_by_cached_key(|found| complexity(Rules::of(&found.game)));
    Ok(Matches { list, searched: games.len() })
}

/// The codes of up to `digits` digits and the named games. Unless `octal`, the named sets and the CUT games too.
fn candidates(digits: usize, octal: bool) -> Result<Vec<Game>> {
    let mut games = if octal { Game::octal(digits)? } else { Game::hexadecimal(digits)? };
    for lead in if octal { "4" } else { "48c" }.chars() {
        let family: Family = format!("{lead}.{}", "x".repeat(digits - 1)).parse()?;
        games.extend(family.games(octal).collect::<Result<Vec<_>>>()?);
    }
    games.extend(Game::names().iter().map(|(_, code)| code.parse()).collect::<Result<Vec<Game>>>()?);
    if !octal {
        games.extend(Game::infinite_sets());
        for cuts in 1..=MOST_CUTS {
            let family =
                format!("cut({})", vec!["x"; cuts].join(",")).parse::<Family>()?.with_moves(Some(MOST_CUTS as u32));
            games.extend(family.games(octal).collect::<Result<Vec<_>>>()?);
        }
    }
    Ok(games)
}

/// The matches among `games`, by rounds that compare ever more values of ever fewer games.
fn search(
    mut games: Vec<Game>,
    values: &[u64],
    resources: &Resources,
    mut on_progress: impl OnProgress,
) -> Result<Vec<Match>> {
    let zeros = values.iter().take_while(|&&value| value == 0).count();
    let wanted = &values[zeros..];
    // The first heap that has a move is the first whose value is not 0.
    let most_zeros = games.iter().filter_map(|game| Rules::of(game).first_move()).max().unwrap_or(0) as usize;
    let mut count = FIRST_ROUND;
    loop {
        let part = &wanted[..count.min(wanted.len())];
        let job = Job { budget: None, ..Job::of(Aim::Values, games, most_zeros + part.len(), resources) };
        let outcome = job.run(&mut on_progress)?;
        let matches = outcome.entries().filter_map(|entry| {
            let values = entry.sequence.computed();
            let theirs = values.iter().position(|value| value > 0)?;
            let agree = values.iter().skip(theirs).take(part.len()).map(u64::from).eq(part.iter().copied());
            agree.then(|| Match { game: entry.row.game.clone(), shift: theirs as i64 - zeros as i64 })
        });
        let matches = Vec::from_iter(matches);
        if part.len() == wanted.len() || matches.is_empty() {
            return Ok(matches);
        }
        games = matches.into_iter().map(|found| found.game).collect();
        count *= FIRST_ROUND;
    }
}

/// The number of digits, and then the number of kinds of move. Games with no hexadecimal code come last.
fn complexity(rules: Rules) -> (usize, usize) {
    if let Rules::Subtraction(_) | Rules::General(_) = rules {
        return (usize::MAX, (0..=MAX_LISTED_PARTS).filter(|&parts| rules.allows(0, parts)).count());
    }
    let length = rules.length();
    let has_lead = (0..=MAX_PARTS).any(|parts| rules.allows(0, parts));
    (length + usize::from(has_lead), (0..=MAX_PARTS).map(|parts| rules.takes(parts, length as u64).count()).sum())
}
