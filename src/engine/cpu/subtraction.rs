//! Subtraction games whose moves are too large for a code. A heap costs one step for each move.

use crate::Result;
use crate::engine::{Values, Watch, with_cells};

/// About how many steps lie between two calls of the watch.
const STRIDE: usize = 1 << 18;

/// Appends exact values up to heap `heaps`. The moves `takes` ascend.
pub fn extend(takes: &[u32], values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    // For each value, the last heap that had it as an option, which spares clearing. No value passes the number of moves.
    let mut seen_at = vec![u32::MAX; takes.len() + 1];
    while values.len() <= heaps {
        let end = (heaps + 1).min(values.len() + STRIDE / takes.len());
        values.reserve(end - values.len())?;
        for heap in values.len()..end {
            let legal = &takes[..takes.partition_point(|&take| take as usize <= heap)];
            with_cells!(&values.0, g => mark(&g[..heap], legal, &mut seen_at));
            values.push(seen_at.iter().take_while(|&&last| last == heap as u32).count() as u32);
        }
        if !watch(end - 1) {
            break;
        }
    }
    Ok(())
}

fn mark<T: Copy + Into<u32>>(g: &[T], takes: &[u32], seen_at: &mut [u32]) {
    for &take in takes {
        // A forged checkpoint may hold a larger value.
        if let Some(last) = seen_at.get_mut(g[g.len() - take as usize].into() as usize) {
            *last = g.len() as u32;
        }
    }
}
