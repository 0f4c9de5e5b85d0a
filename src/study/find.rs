//! From values to the games that have them.

use std::io::Write;

use crate::census::{Aim, Job};
use crate::game::{Family, MAX_PARTS, Rules};
use crate::{Error, Game, Outcome, Result};

/// The most values to look for.
const MAX_VALUES: usize = 10_000;

/// So many values are compared first, which leaves few games, and then eight times as many in each round.
const FIRST_ROUND: usize = 8;

/// A game whose values begin as wanted.
#[derive(Clone, Debug)]
pub struct Match {
    game: Game,
    /// The heap that has the first wanted value. Below 0, the game lacks that many of the leading zeros.
    shift: i64,
}

/// The games to search: the codes of up to `digits` digits, where a leading 4, 8 or c counts as one, and the named games.
pub fn candidates(digits: usize, octal: bool) -> Result<Vec<Game>> {
    let mut games = if octal { Game::octal(digits)? } else { Game::hexadecimal(digits)? };
    for lead in if octal { "4" } else { "48c" }.chars() {
        let family: Family = format!("{lead}.{}", "x".repeat(digits - 1)).parse()?;
        games.extend(family.games(octal).collect::<Result<Vec<_>>>()?);
    }
    games.extend(Game::names().iter().map(|(_, code)| code.parse()).collect::<Result<Vec<Game>>>()?);
    Ok(games)
}

/// The games of `job` whose values begin with `wanted` but for the number of leading zeros, simplest first: by their
/// digits, and then by their kinds of move.
pub fn find(mut job: Job, wanted: &[u64], run: impl Fn(&Job) -> Result<Outcome>) -> Result<Vec<Match>> {
    if wanted.len() > MAX_VALUES {
        return Err(Error::Input(format!("the limit is {MAX_VALUES} values, not {}", wanted.len())));
    }
    let no_value = || Error::Input("every game begins with zeros; give the values as far as one that is not 0".into());
    let zeros = wanted.iter().position(|&value| value > 0).ok_or_else(no_value)?;
    // The first heap that has a move is the first whose value is not 0.
    let most_zeros = job.games.iter().map(|game| Rules::of(game).length()).max().unwrap_or(0) + MAX_PARTS;
    let (wanted, mut count) = (&wanted[zeros..], FIRST_ROUND);
    loop {
        let part = &wanted[..count.min(wanted.len())];
        job = Job { heaps: most_zeros + part.len(), aim: Aim::Values, budget: None, ..job };
        let outcome = run(&job)?;
        let matches = outcome.entries().filter_map(|entry| {
            let values = entry.sequence.computed();
            let theirs = values.iter().position(|value| value > 0)?;
            let agree = values.iter().skip(theirs).take(part.len()).map(u64::from).eq(part.iter().copied());
            agree.then(|| Match { game: entry.row.game.clone(), shift: theirs as i64 - zeros as i64 })
        });
        let mut matches = Vec::from_iter(matches);
        if part.len() == wanted.len() || matches.is_empty() {
            matches.sort_by_cached_key(|found| complexity(Rules::of(&found.game)));
            return Ok(matches);
        }
        (job.games, count) = (matches.into_iter().map(|found| found.game).collect(), 8 * count);
    }
}

fn complexity(rules: Rules) -> (usize, usize) {
    let (length, has_lead) = (rules.length(), (0..=MAX_PARTS).any(|parts| rules.allows(0, parts)));
    (length + usize::from(has_lead), (0..=MAX_PARTS).map(|parts| rules.takes(parts, length as u64).count()).sum())
}

/// A CSV that `census --codes` reads.
pub fn write_csv(matches: &[Match], out: &mut dyn Write) -> Result<()> {
    let (mut csv, names) = (csv::Writer::from_writer(out), Game::names());
    csv.write_record(["code", "id", "shift", "name"])?;
    for Match { game, shift } in matches {
        let code = game.to_string();
        let name = names.iter().find(|(_, other)| *other == code).map_or("", |(name, _)| name);
        csv.write_record([&code, &game.id(), &shift.to_string(), name])?;
    }
    Ok(csv.flush()?)
}
