//! Finite codes with three-heap splits, in about quadratic time.
//!
//! Call the counters that a move leaves a *size*. A split of a size in three is its largest part and a pair, called
//! its *rest*. So we keep, for each size, the set of the values of its pairs. The triples of a size then take one
//! look-up for each possible largest part.
//!
//! In `0.8` a move takes one counter and leaves three heaps. The values from heap 1 are 0 0 0 1 1 1 2 2 2 3. Heap 13
//! leaves the size 12, whose largest part is at least 4:
//!
//! ```text
//! largest part        10    9    8    7      6      5    4
//! its value            3    2    2    2      1      1    1
//! size of the rest     2    3    4    5      6      7    8
//! values of the rest  {0}  {0}  {0}  {0,1}  {0,1}  {1}  {0,1,2}
//! nim-sums            {3}  {2}  {2}  {2,3}  {0,1}  {0}  {0,1,3}      so G(13) = 4
//! ```
//!
//! Two things make this fast. The sets are bits in a `table`, of which one read, a `tile`, answers for a *group* of 16
//! values and a whole `block` of consecutive heaps. And one triple is enough to show that a value is an option, so the
//! search of a group stops once every heap has all 16. `closing` gets most groups there in a few reads. Only those
//! that stay open, such as the one that holds the mex, need a full `search`.
//!
//! Splits in two are found in the same way, with single heaps as the rests. `docs/algorithms.md` has a figure.

mod band;
mod block;
mod closing;
mod clusters;
mod flat;
mod gaps;
mod options;
mod ranking;
mod rests;
mod search;
mod small_rests;
mod solver;
mod splits;
mod table;
mod tile;
mod vector;

use crate::engine::moves::reach;
use crate::engine::{Class, Counts, Goal, SimdLevel, Values, Watch, direct};
use crate::{Error, Game, Result};
use rests::OutOfMemory;
use solver::Solver;
use tile::{LONG_TILE, SHORT_TILE};

/// Below this heap the tables cost more than they save, and most classes have yet to split.
const WARM_UP: usize = 12;

/// A tile must hold a block's heaps and the counters that a move takes. A longer code would leave a short tile
/// fewer than 40 heaps.
const LONGEST_SHORT_CODE: usize = 24;

/// The bytes that a heap takes outside the tables: its value, and its share of the clusters.
const PER_HEAP: u64 = 64;

/// What one class needs to go on from where it stopped.
pub struct Tables(ByTile);

enum ByTile {
    Short(Box<Solver<SHORT_TILE>>),
    Long(Box<Solver<LONG_TILE>>),
}

macro_rules! with_solver {
    ($tables:expr, $solver:ident => $body:expr) => {
        match $tables {
            ByTile::Short($solver) => $body,
            ByTile::Long($solver) => $body,
        }
    };
}

impl Tables {
    fn new(class: &Class, goal: Goal) -> Tables {
        Tables(match reach(&class.games) {
            ..=LONGEST_SHORT_CODE => ByTile::Short(Box::new(Solver::new(&class.games, class.values.to_vec(), goal))),
            _ => ByTile::Long(Box::new(Solver::new(&class.games, class.values.to_vec(), goal))),
        })
    }

    /// Whether they were made for these games and have exactly these values.
    pub fn continues(&self, class: &Class) -> bool {
        with_solver!(&self.0, solver => solver.games == class.games && class.values.iter().eq(solver.g.iter().copied()))
    }

    /// Whether they serve as far as `heap`.
    pub fn reaches(&self, heap: usize) -> bool {
        with_solver!(&self.0, solver => heap <= solver.goal.last)
    }
}

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let mut class = Class { games: vec![game.clone()], values: std::mem::take(values) };
    let outcome = advance(&mut class, &mut None, Goal::only(heaps), watch);
    *values = class.values;
    outcome.map(drop)
}

/// Advances a class of finite codes to the goal's stage, or to the first heap at which it splits, or until `watch`
/// says to stop. `tables` are made if there are none, and must otherwise continue the class and reach the stage.
/// If it splits, each member's next value is returned.
pub fn advance(
    class: &mut Class,
    tables: &mut Option<Tables>,
    goal: Goal,
    watch: Watch,
) -> Result<(Option<Vec<u32>>, Counts)> {
    let warm = goal.stage.min(reach(&class.games).max(WARM_UP));
    while !class.reaches(warm) {
        let g = class.values.to_vec();
        let next: Vec<u32> = class.games.iter().map(|game| direct::next(game, &g)).collect();
        if next.iter().any(|&value| value != next[0]) {
            return Ok((Some(next), Counts::default()));
        }
        class.values.push(next[0]);
    }
    if class.reaches(goal.stage) {
        return Ok((None, Counts::default()));
    }
    let kept = tables.get_or_insert_with(|| Tables::new(class, goal));
    with_solver!(&mut kept.0, solver => run(solver, class, goal.stage, watch)).map_err(|OutOfMemory| {
        *tables = None;
        Error::Failed(format!("memory ran out at heap {} of {}", class.values.len(), class.games[0]))
    })
}

fn run<const L: usize>(
    solver: &mut Solver<L>,
    class: &mut Class,
    stage: usize,
    watch: Watch,
) -> Result<(Option<Vec<u32>>, Counts), OutOfMemory> {
    solver.goal.stage = stage;
    let simd = SimdLevel::current();
    let mut disagreement = None;
    while solver.g.len() <= stage && disagreement.is_none() {
        if solver.prepare(simd)? {
            disagreement = solver.block(simd);
            class.values.extend(solver.g[class.values.len()..].iter().copied());
        }
        if !watch(solver.g.len() - 1) {
            break;
        }
    }
    Ok((disagreement, solver.take_counts()))
}

/// About how many bytes [`advance`] takes to reach `heaps` from `values`, if they go on growing as they have.
pub fn memory(values: &Values, heaps: usize) -> u64 {
    let n = heaps as f64;
    let peak = f64::from(values.peak().0);
    let slope = (peak / values.len().max(1) as f64).min(2.0);
    // A triangle of bits, of which a falling share is stored. The fit is to the fullest tables measured, such as 0.94's.
    let packed = (0.3 / n.powf(0.25)).min(0.04);
    let is_flat = flat::suits(peak as u32, values.iter());
    let triangle = (packed + if is_flat { flat::TRIANGLE_BYTES } else { 0.0 }) * slope * n * n;
    // Low values may occur at every size, even if the game does not climb.
    (triangle + 0.15 * peak.min(1024.0) * n + PER_HEAP as f64 * n) as u64
}

/// Estimates those bytes from the tables themselves, which it builds for the values of `class` and for half of them.
/// [`memory`] allows for the fullest tables, and this for these. The class must be well past its last digit.
pub fn measured_memory(class: &Class, heaps: usize) -> u64 {
    let bytes_at = |len: usize| {
        let start = Class { games: class.games.clone(), values: class.values.iter().take(len).collect() };
        with_solver!(&mut Tables::new(&start, Goal::only(len)).0, solver => {
            while let Ok(false) = solver.prepare(SimdLevel::current()) {}
            solver.table_bytes().max(1) as f64
        })
    };
    let len = class.values.len();
    let whole = bytes_at(len);
    let power = (whole / bytes_at(len / 2)).log2().clamp(1.0, 2.0);
    (whole * (heaps as f64 / len as f64).powf(power)) as u64 + PER_HEAP * heaps as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Long codes are among them, since their tiles reach furthest past the ends of a flat table.
    #[test]
    fn flat_tables_give_the_direct_values() {
        let mut rng = fastrand::Rng::with_seed(1);
        let short = ["0.b14", "0.33e", "0.77a", "0.24c", "0.b6", "0.b68", "0.31e"];
        let long = short.map(|code| format!("{code}{}{}", "0".repeat(rng.usize(25..60)), rng.u8(1..4)));
        let mut flat = Vec::new();
        for game in short.into_iter().chain(long.iter().map(String::as_str)).map(|code| code.parse().unwrap()) {
            let expected = direct::values(&game, 900);
            for simd in SimdLevel::all() {
                let mut values: Values = expected[..rng.usize(0..800)].iter().copied().collect();
                simd.force(|| extend(&game, &mut values, 900, &|_| true)).unwrap();
                assert_eq!(values.to_vec(), expected, "{game} on {simd:?}");
            }
            flat.extend(flat::suits(*expected.iter().max().unwrap(), expected.into_iter()).then(|| reach(&[game])));
        }
        let long = flat.iter().filter(|&&reach| reach > LONGEST_SHORT_CODE).count();
        assert!(long >= 2 && flat.len() - long >= 5, "{flat:?}");
    }

    #[test]
    fn a_run_that_is_resumed_needs_what_a_new_one_does() {
        let [new, resumed] = [8192, 1 << 19].map(|known| memory(&(0..known).map(|heap| heap / 2).collect(), 1 << 20));
        assert!(new.abs_diff(resumed) < new / 100, "{new} and {resumed}");
    }
}
