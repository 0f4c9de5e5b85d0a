//! Finite codes with three-heap splits, in about quadratic time. `docs/algorithms.md` has the method.

mod cover;
mod pair_rows;
mod solver;
mod splits;
mod table;
mod tile;

use crate::engine::moves::{Bracket, reach};
use crate::engine::{Class, Values, Watch, direct};
use crate::{Game, Result};
use solver::Solver;

/// Below this heap the tables cost more than they save, and most classes have yet to split.
const WARM_UP: usize = 12;

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let class = Class { games: vec![game.clone()], values: std::mem::take(values) };
    *values = advance(class, heaps, watch).0.remove(0).values;
    Ok(())
}

/// Advances a class of finite codes to heap `heaps`, or to the first heap at which it splits, or until `watch`
/// says to stop. Also gives the number of pairs tabled and windows read.
pub fn advance(mut class: Class, heaps: usize, watch: Watch) -> (Vec<Class>, u64) {
    let (mut g, reach) = (class.values.to_vec(), reach(&class.games));
    while g.len() <= heaps.min(reach.max(WARM_UP)) {
        let next: Vec<u32> = class.games.iter().map(|game| direct::next(game, &g)).collect();
        if next.iter().any(|&value| value != next[0]) {
            return (class.split(next), 0);
        }
        g.push(next[0]);
        class.values.push(next[0]);
    }
    if reach <= 24 { run::<64>(class, g, heaps, watch) } else { run::<128>(class, g, heaps, watch) }
}

fn run<const L: usize>(mut class: Class, g: Vec<u32>, heaps: usize, watch: Watch) -> (Vec<Class>, u64) {
    let mut solver = Solver::<L>::new(&class.games, Bracket::of(&class.games, g.len()), g, heaps);
    let mut disagreement = None;
    while solver.g.len() <= heaps && disagreement.is_none() {
        let last = solver.g.len() - 1;
        disagreement = fastest_block(&mut solver, &|| watch(last));
        if solver.g.len() - 1 == last || !watch(solver.g.len() - 1) {
            break;
        }
    }
    let steps = solver.steps();
    class.values.extend(solver.g[class.values.len()..].iter().copied());
    match disagreement {
        Some(next) => (class.split(next), steps),
        None => (vec![class], steps),
    }
}

/// [`Solver::block`], compiled for the widest vectors that this processor has.
fn fastest_block<const L: usize>(solver: &mut Solver<L>, waiting: &dyn Fn() -> bool) -> Option<Vec<u32>> {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<const L: usize>(solver: &mut Solver<L>, waiting: &dyn Fn() -> bool) -> Option<Vec<u32>> {
            solver.block(waiting)
        }
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") {
            // SAFETY: the processor has every feature that the function is compiled for.
            return unsafe { with_avx2(solver, waiting) };
        }
    }
    solver.block(waiting)
}

/// About how many bytes [`advance`] takes to reach `heaps` from `values`, if they go on growing as they have.
pub fn memory(values: &Values, heaps: usize) -> u64 {
    let (n, peak) = (heaps as f64, f64::from(values.peak().0));
    let slope = (1.1 * peak / values.len().max(1) as f64).min(2.0);
    // Two triangles of bits, pair rows to 2n/3 and single heaps to n/2, on top of the values already reached.
    (slope * n * n * (1.0 / 36.0 + 1.0 / 64.0) + 0.3 * peak * n + 64.0 * n) as u64
}
