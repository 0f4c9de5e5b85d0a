//! Curves on logarithmic axes, where a power law is a straight line.

use super::axis::Axis;
use super::chart::WIDTH;
use super::scene::{Anchor, Colour, GRID, INK, LABEL_SIZE, MUTED, Scene, Shape};
use crate::render::markup::grouped;

const COLOURS: [u32; 6] = [0x17509e, 0x56a0d8, 0xd55e00, 0x009e73, 0xb0589a, 0x8a6d00];
const PLOT_BOTTOM: f64 = 440.0;
const LINE_HEIGHT: f64 = 20.0;

/// Measurements, and what they are.
pub struct Curve {
    /// For the legend.
    pub label: String,
    /// Positive numbers, from left to right.
    pub points: Vec<(f64, f64)>,
}

/// `names` are those of the horizontal and the vertical axis.
pub fn log_log(title: &str, names: [&str; 2], curves: &[Curve]) -> Scene {
    let logs = |curve: &Curve| {
        curve.points.iter().map(|(x, y)| (x.log10(), y.log10())).filter(|(x, y)| (x + y).is_finite()).collect()
    };
    let logs: Vec<Vec<(f64, f64)>> = curves.iter().map(logs).collect();
    let axis = |part: fn(&(f64, f64)) -> f64, from, to| {
        let low = logs.iter().flatten().map(part).reduce(f64::min).unwrap_or(0.0).floor();
        Axis { low, high: logs.iter().flatten().map(part).fold(low + 1.0, f64::max).ceil(), from, to }
    };
    let across = axis(|point| point.0, 80.0, WIDTH as f64 - 40.0);
    let up = axis(|point| point.1, PLOT_BOTTOM, 66.0);
    let height = PLOT_BOTTOM + 60.0 + LINE_HEIGHT * curves.len() as f64;
    let mut scene = Scene { title: title.into(), width: WIDTH, height: height as usize, shapes: Vec::new() };
    scene.text(INK, (20.0, 28.0), 16.0, Anchor::Start, title);
    scene.text(MUTED, (across.to, PLOT_BOTTOM + 36.0), LABEL_SIZE, Anchor::End, names[0]);
    scene.text(MUTED, (across.from - 8.0, up.to - 14.0), LABEL_SIZE, Anchor::End, names[1]);
    let decade = |power: i32| {
        if power < 0 { format!("{:.*}", -power as usize, 10f64.powi(power)) } else { grouped(10u64.pow(power as u32)) }
    };
    for power in across.low as i32..=across.high as i32 {
        let x = across.pixel(power.into());
        scene.rect(GRID, x, up.to, 1.0, up.from - up.to);
        scene.text(MUTED, (x, PLOT_BOTTOM + 18.0), LABEL_SIZE, Anchor::Middle, &decade(power));
    }
    for power in up.low as i32..=up.high as i32 {
        let y = up.pixel(power.into());
        scene.rect(GRID, across.from, y, across.to - across.from, 1.0);
        scene.text(MUTED, (across.from - 8.0, y + 4.0), LABEL_SIZE, Anchor::End, &decade(power));
    }
    for (index, (curve, logs)) in curves.iter().zip(&logs).enumerate() {
        let colour = Colour(COLOURS[index % COLOURS.len()]);
        let mut centres: Vec<_> = logs.iter().map(|&(x, y)| (across.pixel(x), up.pixel(y))).collect();
        scene
            .shapes
            .push((colour, Shape::Dots { centres: centres.windows(2).flat_map(dotted).collect(), radius: 1.0 }));
        let y = PLOT_BOTTOM + 54.0 + LINE_HEIGHT * index as f64;
        centres.push((across.from + 4.0, y - 4.0));
        scene.shapes.push((colour, Shape::Dots { centres, radius: 4.0 }));
        scene.text(INK, (across.from + 16.0, y), LABEL_SIZE, Anchor::Start, &curve.label);
    }
    scene
}

/// The dots of a line between two points.
fn dotted(ends: &[(f64, f64)]) -> impl Iterator<Item = (f64, f64)> + use<> {
    let ((x, y), (dx, dy)) = (ends[0], (ends[1].0 - ends[0].0, ends[1].1 - ends[0].1));
    let count = (dx.hypot(dy) / 5.0).ceil();
    (0..count as usize).map(move |dot| (x + dx * dot as f64 / count, y + dy * dot as f64 / count))
}
