//! Runs the direct enumeration.

use super::{Values, Watch, direct};
use crate::{Game, Result};

/// Appends exact values of `game` up to heap `heaps`.
pub fn extend(game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    let mut g = values.to_vec();
    while g.len() <= heaps {
        g.push(direct::next(game, &g));
        values.push(g[g.len() - 1]);
        if !watch(g.len() - 1) {
            break;
        }
    }
    Ok(())
}
