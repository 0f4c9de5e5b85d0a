//! The non-trivial solved octal games.

use super::{Comparison, Compute, Figure, Line, Scope, Section, published};
use crate::engine::{MAX_HEAPS, MAX_SLIDING_HEAPS};
use crate::study::stats::Request;
use crate::{Game, Result};

#[derive(serde::Deserialize)]
struct PublishedPeriod {
    code: String,
    period: u64,
    preperiod: u64,
}

/// The table.
pub fn solved(scope: &Scope, compute: Compute) -> Result<Comparison> {
    let rows: Vec<PublishedPeriod> = published(include_str!("published/solved.csv"))?;
    let games = rows.iter().map(|row| row.code.parse()).collect::<Result<Vec<Game>>>()?;
    scope.check(&games.iter().collect::<Vec<_>>())?;
    let mut lines = Vec::new();
    for (row, game) in rows.iter().zip(games).filter(|(_, game)| scope.shows(game)) {
        let is_far = 2 * (row.preperiod + row.period) > MAX_HEAPS as u64;
        let heaps = scope.reach(&game, if is_far { MAX_SLIDING_HEAPS as u64 } else { u64::MAX });
        let stats = compute(&Request { game, heaps, mask: None, depth: false })?;
        let proved = stats.pattern.filter(|_| stats.proved);
        let cells = vec![
            Figure::compare("period", row.period, proved.map(|pattern| pattern.period)),
            Figure::compare("preperiod", row.preperiod, proved.map(|pattern| pattern.preperiod)),
            Figure::unpublished("status", Some(stats.status())),
        ];
        lines.push(Line::of(&stats.game, heaps, cells));
    }
    let note = "A period is found from the values alone, and counts only when it is proved. A row stops at its proof, short of `heaps`.";
    let title = "Achim Flammenkamp's list of non-trivial solved octal games, as of 2026";
    Ok(Comparison { title, sections: vec![Section { title: "Games", note, lines }] })
}
