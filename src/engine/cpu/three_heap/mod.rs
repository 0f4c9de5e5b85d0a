//! Finite codes with three-heap splits, in about quadratic time. `docs/algorithms.md` has the method.

mod cover;
mod pair_rows;
mod solver;
mod splits;
mod table;
mod tile;

use crate::engine::moves::reach;
use crate::engine::{Class, Counts, Goal, SimdLevel, Values, Watch, direct};
use crate::{Game, Result};
use solver::Solver;

/// Below this heap the tables cost more than they save, and most classes have yet to split.
const WARM_UP: usize = 12;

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
    fn new(class: &Class, last: usize) -> Tables {
        Tables(match reach(&class.games) {
            ..=24 => ByTile::Short(Box::new(Solver::new(class, last))),
            _ => ByTile::Long(Box::new(Solver::new(class, last))),
        })
    }

    /// Whether they were made for these games and have exactly these values.
    pub fn continues(&self, class: &Class) -> bool {
        with_solver!(&self.0, solver => solver.games == class.games && class.values.iter().eq(solver.g.iter().copied()))
    }

    /// Whether they serve as far as `heap`.
    pub fn reaches(&self, heap: usize) -> bool {
        with_solver!(&self.0, solver => heap <= solver.last)
    }
}

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let class = Class { games: vec![game.clone()], values: std::mem::take(values) };
    *values = advance(class, &mut None, Goal::only(heaps), watch).0.remove(0).values;
    Ok(())
}

/// Advances a class of finite codes to the goal's stage, or to the first heap at which it splits, or until `watch`
/// says to stop. `tables` are made if there are none, and must otherwise continue the class and reach the stage.
pub fn advance(mut class: Class, tables: &mut Option<Tables>, goal: Goal, watch: Watch) -> (Vec<Class>, Counts) {
    let warm = goal.stage.min(reach(&class.games).max(WARM_UP));
    while !class.reaches(warm) {
        let g = class.values.to_vec();
        let next: Vec<u32> = class.games.iter().map(|game| direct::next(game, &g)).collect();
        if next.iter().any(|&value| value != next[0]) {
            return (class.split(next), Counts::default());
        }
        class.values.push(next[0]);
    }
    if class.reaches(goal.stage) {
        return (vec![class], Counts::default());
    }
    let tables = tables.get_or_insert_with(|| Tables::new(&class, goal.last));
    with_solver!(&mut tables.0, solver => run(solver, class, goal.stage, watch))
}

fn run<const L: usize>(solver: &mut Solver<L>, mut class: Class, stage: usize, watch: Watch) -> (Vec<Class>, Counts) {
    solver.aim(stage);
    let (mut disagreement, simd) = (None, SimdLevel::current());
    while solver.g.len() <= stage && disagreement.is_none() {
        let last = solver.g.len() - 1;
        disagreement = simd.run(
            #[inline(always)]
            || solver.block(|| watch(last)),
        );
        if solver.g.len() - 1 == last || !watch(solver.g.len() - 1) {
            break;
        }
    }
    class.values.extend(solver.g[class.values.len()..].iter().copied());
    let classes = match disagreement {
        Some(next) => class.split(next),
        None => vec![class],
    };
    (classes, solver.take_counts())
}

/// About how many bytes [`advance`] takes to reach `heaps` from `values`, if they go on growing as they have.
pub fn memory(values: &Values, heaps: usize) -> u64 {
    let (n, peak) = (heaps as f64, f64::from(values.peak().0));
    let slope = (1.1 * peak / values.len().max(1) as f64).min(2.0);
    // Two triangles of bits, pair rows to 2n/3 and single heaps to n/2, on top of the values already reached.
    (slope * n * n * (1.0 / 36.0 + 1.0 / 64.0) + 0.3 * peak * n + 64.0 * n) as u64
}
