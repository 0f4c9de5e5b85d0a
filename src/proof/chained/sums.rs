//! Sums of sets of points, in which places add and low values take the nim-sum.

use rustc_hash::FxHashSet;

use super::Refusal;
use super::plain::Point;

/// The most pairs of points that one sum may go through. That is about a tenth of a second and 150 MB.
const MAX_PAIRS: usize = 1 << 22;

pub(super) type Points = FxHashSet<Point>;

/// Every sum of two of `points`, which may be the same one.
pub(super) fn pairs(points: &[Point]) -> Result<Points, Refusal> {
    if points.len() * points.len() / 2 > MAX_PAIRS {
        return Err(Refusal::TooLarge("too many heaps are irregular to check the form"));
    }
    let from = |(index, first): (usize, &Point)| {
        let first = *first;
        points[index..].iter().map(move |second| first.plus(*second))
    };
    Ok(points.iter().enumerate().flat_map(from).collect())
}

/// Whether `target` is a member of `sums` and one of `takes` counters more.
pub(super) fn reaches(sums: &Points, takes: &[i64], target: Point) -> bool {
    takes.iter().any(|take| sums.contains(&Point { place: target.place - take, ..target }))
}
