//! Finite codes with three-heap splits, in about quadratic time. `docs/algorithms.md` has the method.

mod band;
mod block;
mod closing;
mod cover;
mod flat;
mod fresh;
mod gaps;
mod parts;
mod ranking;
mod rests;
mod search;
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

/// Below this heap the tables cost more than they save, and most classes have yet to split.
const WARM_UP: usize = 12;

/// The bytes that a heap takes outside the tables: its value, and its share of the clusters.
const PER_HEAP: u64 = 64;

/// What one class needs to go on from where it stopped.
pub struct Tables(ByTile);

/// Long codes need long tiles.
enum ByTile {
    Short(Box<Solver<64>>),
    Long(Box<Solver<128>>),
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
            ..=24 => ByTile::Short(Box::new(Solver::new(&class.games, class.values.to_vec(), goal))),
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
    let (mut disagreement, simd) = (None, SimdLevel::current());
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
    let (n, peak) = (heaps as f64, f64::from(values.peak().0));
    let slope = (peak / values.len().max(1) as f64).min(2.0);
    // A triangle of bits, of which a falling share is stored. The fit is to the fullest tables measured, such as 0.94's.
    let triangle = (0.3 / n.powf(0.25)).min(0.04) * slope * n * n;
    // Low values may occur at every size, even if the game does not climb.
    (triangle + 0.15 * peak.min(1024.0) * n + PER_HEAP as f64 * n) as u64
}

/// The same from the size of the tables themselves, which it builds for the values of `class` and for half of them.
/// [`memory`] allows for the fullest tables, and this for these. The class must be well past its last digit.
pub fn measured_memory(class: &Class, heaps: usize) -> u64 {
    let bytes_at = |len: usize| {
        let start = Class { games: class.games.clone(), values: class.values.iter().take(len).collect() };
        with_solver!(&mut Tables::new(&start, Goal::only(len)).0, solver => {
            while let Ok(false) = solver.prepare(SimdLevel::current()) {}
            solver.table_bytes().max(1) as f64
        })
    };
    let (len, whole) = (class.values.len(), bytes_at(class.values.len()));
    let power = (whole / bytes_at(len / 2)).log2().clamp(1.0, 2.0);
    (whole * (heaps as f64 / len as f64).powf(power)) as u64 + PER_HEAP * heaps as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_is_resumed_needs_what_a_new_one_does() {
        let [new, resumed] = [8192, 1 << 19].map(|known| memory(&(0..known).map(|heap| heap / 2).collect(), 1 << 20));
        assert!(new.abs_diff(resumed) < new / 100, "{new} and {resumed}");
    }
}
