//! The chart of `saltus bench`.

use super::plot::{Curve, Scene, log_log};
use crate::study::bench::{Series, processor};

/// Seconds against heaps.
pub fn chart(all: &[Series]) -> Scene {
    let curve = |series: &Series| {
        let scaled = if series.backend == "direct" { ", scaled to 4095" } else { "" };
        let fit = series.exponents().map(|[seconds, _]| format!(": exponent {seconds:.2}")).unwrap_or_default();
        let points = series.rungs.iter().map(|rung| (rung.heaps as f64, rung.census_seconds.unwrap_or(rung.seconds)));
        Curve { label: format!("{}{scaled}{fit}", series.label()), points: points.collect() }
    };
    let title = format!("The three-digit census without proofs, on {}", processor());
    log_log(&title, ["heaps", "seconds"], &all.iter().map(curve).collect::<Vec<_>>())
}
