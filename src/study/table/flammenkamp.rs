//! Flammenkamp's table of 2000: 47 games, most of them unsolved.

use super::{Comparison, Compute, Figure, Line, Mark, Scope, Section, published};
use crate::study::stats::{Request, Stats};
use crate::{Error, Game, Result};

#[derive(serde::Deserialize)]
struct PublishedStats {
    code: String,
    mask: Option<String>,
    sparse: Option<u64>,
    last_sparse: Option<u64>,
    /// `None` for a solved game, whose figures hold for all heaps.
    searched_to: Option<u64>,
    max_value: u64,
    max_heap: u64,
    depth: Option<u64>,
    period: Option<u64>,
    last_exception: Option<u64>,
    last_exception_value: Option<u64>,
}

/// The table.
pub fn flammenkamp(scope: &Scope, compute: Compute) -> Result<Comparison> {
    let rows: Vec<PublishedStats> = published(include_str!("published/flammenkamp.csv"))?;
    let games = rows.iter().map(|row| row.code.parse()).collect::<Result<Vec<Game>>>()?;
    scope.check(&games.iter().collect::<Vec<_>>())?;
    let mut lines = Vec::new();
    for (row, game) in rows.iter().zip(games).filter(|(_, game)| scope.shows(game)) {
        let mask = row.mask.as_deref().map(str::parse).transpose().map_err(Error::Failed)?;
        let heaps = scope.reach(&game, row.searched_to.unwrap_or(u64::MAX));
        let stats = compute(&Request { game, heaps, mask, depth: row.depth.is_some() })?;
        lines.push(Line::of(&stats.game, heaps, cells(row, &stats)));
    }
    let note = "The masks are his, low bit first. A row stops at his depth, `searched_to`, and its figures agree only \
                once it gets there or its period is proved. `last_exception` is his preperiod, one less than ours. \
                A proved row stops at its proof, short of `heaps`. `docs/tables.md` defines the columns.";
    let title = "Achim Flammenkamp, \"Sprague-Grundy Values of Octal-Games\", 2000-12-31";
    Ok(Comparison { title, sections: vec![Section { title: "Games", note, lines }] })
}

fn cells(row: &PublishedStats, stats: &Stats) -> Vec<Figure> {
    let whole = row.searched_to.map_or(stats.proved, |searched| stats.heaps >= searched);
    // These figures never fall as the window grows, and the published one must stand from heap `by` on.
    let growing = |column, published: Option<u64>, computed: Option<u64>, by: Option<u64>| {
        let Some(figure) = published else { return Figure::unpublished(column, None::<u64>) };
        let broken = computed > published || computed != published && by.is_some_and(|by| stats.heaps >= by);
        let mark = if whole || broken { Mark::of(computed == published) } else { Mark::NotReached };
        Figure::new(column, figure, computed, mark)
    };
    let settled = |column, published: Option<u64>, computed: Option<u64>| match published {
        Some(figure) if stats.proved => Figure::new(column, figure, computed, Mark::of(computed == published)),
        Some(figure) => Figure::new(column, figure, computed, Mark::NotReached),
        None => Figure::unpublished(column, computed),
    };
    let period = stats.pattern.map(|pattern| pattern.period);
    let period = match row.period {
        Some(_) => settled("period", row.period, period),
        None => {
            let mark = if whole || stats.proved { Mark::of(period.is_none()) } else { Mark::NotReached };
            Figure::new("period", "none", Some(period.map_or("none".into(), |period| period.to_string())), mark)
        }
    };
    let searched = row.searched_to.map_or("proof".into(), |searched| searched.to_string());
    let last_exception = stats.pattern.and_then(|pattern| pattern.preperiod.checked_sub(1));
    vec![
        Figure::unpublished("searched_to", Some(searched)),
        Figure::unpublished("mask", row.mask.as_ref()),
        growing("sparse", row.sparse, Some(stats.rare), row.last_sparse),
        growing("last_sparse", row.last_sparse, stats.last_rare, row.last_sparse),
        growing("max_value", Some(row.max_value), Some(stats.max_value), Some(row.max_heap)),
        growing("max_heap", Some(row.max_heap), Some(stats.max_heap), Some(row.max_heap)),
        growing("depth", row.depth, stats.depth, None),
        period,
        settled("last_exception", row.last_exception, last_exception),
        settled("last_exception_value", row.last_exception_value, stats.last_exception_value),
        Figure::unpublished("status", Some(stats.status())),
    ]
}
