//! Lays out the picture: a row for each game, with one or two panels.

use super::axis::Axis;
use super::scene::{Anchor, CELL, Colour, Rect, Run, Scene, Shape};
use super::subject::{Dot, Subject};
use crate::Pattern;
use crate::render::markup::{cut, grouped};

pub(super) const WIDTH: usize = 960;
const ROW_HEIGHT: usize = 300;
const MARGIN: f64 = 20.0;
pub(super) const LABEL_SIZE: f64 = 12.0;

/// A generous width for one character of a label.
const CHARACTER: f64 = 6.6;

/// With more heaps than this, points are gathered into cells, so that the file stops growing.
const MOST_DOTS: usize = 5000;

pub(super) const INK: Colour = Colour(0x1c2430);
pub(super) const MUTED: Colour = Colour(0x5b6675);
pub(super) const GRID: Colour = Colour(0xe4e7ec);
const PREPERIOD: Colour = Colour(0xdde2e9);
const PERIOD: Colour = Colour(0xfbc98a);
const LATER_PERIODS: Colour = Colour(0xfef3e4);
const POINT: Colour = Colour(0x17509e);

/// A cell has the first of these colours for which it holds one in so many of its column's points.
const SHADES: [(usize, Colour); 3] = [(16, Colour(0x0d2f63)), (128, Colour(0x2a68bd)), (usize::MAX, Colour(0x5a92d8))];

/// Which panels a game gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum View {
    /// Both for a game that climbs, and otherwise its values
    Auto,
    /// Value against heap
    Values,
    /// The value less its linear trend
    Detrended,
    /// The two side by side
    Both,
    /// How far each value lies below the largest so far, on a log scale
    Drops,
}

/// What one panel measures upwards.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Height {
    Value,
    Detrended,
    Drop,
}

/// A picture of `subjects`, one below another.
pub fn chart(subjects: &[Subject], view: View) -> Scene {
    let names: Vec<String> = subjects.iter().map(|subject| format!("{} ({})", subject.game, subject.verdict)).collect();
    let title = format!("Grundy values of {}", names.join(", "));
    let mut scene = Scene { title, width: WIDTH, height: ROW_HEIGHT * subjects.len() + 6, shapes: Vec::new() };
    for (row, subject) in subjects.iter().enumerate() {
        let top = (row * ROW_HEIGHT) as f64;
        heading(&mut scene, subject, top);
        let panels: &[Height] = match view {
            View::Detrended => &[Height::Detrended],
            View::Drops => &[Height::Drop],
            View::Both => &[Height::Value, Height::Detrended],
            View::Auto if subject.climbs() => &[Height::Value, Height::Detrended],
            View::Auto | View::Values => &[Height::Value],
        };
        let width = (WIDTH as f64 - MARGIN) / panels.len() as f64;
        for (column, &height) in panels.iter().enumerate() {
            let x = MARGIN + column as f64 * width;
            let area = Rect { x, y: top + 58.0, width: width - MARGIN, height: ROW_HEIGHT as f64 - 58.0 };
            panel(&mut scene, subject, area, height);
        }
    }
    scene
}

/// The code, the verdict, and the key to the marks.
fn heading(scene: &mut Scene, subject: &Subject, top: f64) {
    scene.text(INK, (MARGIN, top + 30.0), 19.0, Anchor::Start, &cut(&subject.game.to_string(), 68));
    scene.text(MUTED, (MARGIN, top + 48.0), 13.0, Anchor::Start, &subject.verdict);
    let Some(Pattern { period, saltus, preperiod }) = subject.pattern else { return };
    let saltus = if saltus > 0 { format!(", saltus {}", grouped(saltus)) } else { String::new() };
    let mut x = WIDTH as f64 - MARGIN;
    for (colour, label) in [
        (PERIOD, format!("period {}{saltus}", grouped(period))),
        (PREPERIOD, format!("preperiod {}", grouped(preperiod))),
    ] {
        x -= CHARACTER * label.len() as f64;
        scene.text(INK, (x, top + 48.0), 13.0, Anchor::Start, &label);
        scene.rect(colour, x - 17.0, top + 37.0, 12.0, 12.0);
        x -= 34.0;
    }
}

fn panel(scene: &mut Scene, subject: &Subject, area: Rect, height: Height) {
    let slope = if height == Height::Detrended { subject.slope() } else { 0.0 };
    let height_of = |Dot { heap, value, drop }| match height {
        Height::Drop => Axis::logarithm(drop),
        _ => value as f64 - slope * heap as f64,
    };
    let floor = if height == Height::Drop { 0.0 } else { f64::INFINITY };
    let (low, high) =
        subject.points().map(height_of).fold((floor, f64::MIN), |(low, high), y| (y.min(low), y.max(high)));
    let high = high.max(low + 1.0);
    let (top, bottom, pad) = (area.y + 20.0, area.y + area.height - 36.0, (high - low) * 0.04);
    let y = Axis { low: low - pad, high: high + pad, from: bottom, to: top };

    let labels: Vec<(f64, String)> = match height {
        Height::Drop => y.powers(20.0).map(|drop| (Axis::logarithm(drop), grouped(drop))).collect(),
        _ => y.ticks(30.0).map(|tick| (tick as f64, signed(tick))).collect(),
    };
    let longest = labels.iter().map(|(_, label)| label.chars().count()).fold(4, usize::max);
    let (left, right) = (area.x + (CHARACTER * longest as f64).round() + 8.0, area.x + area.width);
    let x = Axis { low: subject.from as f64 - 0.5, high: subject.heaps as f64 + 0.5, from: left, to: right };

    if let Some(pattern) = subject.pattern {
        bands(scene, pattern, x, y);
    }
    for (tick, label) in labels {
        let at = y.pixel(tick).round();
        scene.rect(GRID, left, at, right - left, 1.0);
        scene.text(MUTED, (left - 7.0, at + 4.5), LABEL_SIZE, Anchor::End, &label);
    }
    scene.rect(MUTED, left, bottom, right - left, 1.0);
    let widest = CHARACTER * grouped(subject.heaps as u64).len() as f64;
    for tick in x.ticks(widest + 30.0) {
        let at = x.pixel(tick as f64).floor();
        scene.rect(MUTED, at, bottom, 1.0, 5.0);
        let inside = at.min(right + MARGIN - 4.0 - widest / 2.0);
        scene.text(MUTED, (inside, bottom + 18.0), LABEL_SIZE, Anchor::Middle, &signed(tick));
    }
    scene.text(MUTED, ((left + right) / 2.0, bottom + 33.0), LABEL_SIZE, Anchor::Middle, "heap n");
    let name = match height {
        Height::Value => "value G(n)".into(),
        Height::Detrended => detrended_name(subject, slope),
        Height::Drop => "drops: the largest value so far less G(n), on a log scale".into(),
    };
    scene.text(INK, (left, top - 7.0), LABEL_SIZE, Anchor::Start, &name);

    let points = subject.points().map(|point| (x.pixel(point.heap as f64), y.pixel(height_of(point))));
    let steps = subject.heaps - subject.from;
    if steps <= MOST_DOTS {
        let radius = (0.8 * ((right - left) / (steps + 1) as f64).sqrt() + 0.6).clamp(1.0, 3.5);
        scene.shapes.push((POINT, Shape::Dots { centres: points.collect(), radius }));
    } else {
        cells(scene, points, Rect { x: left, y: top, width: right - left, height: bottom - top });
    }
}

fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "−" } else { "" }, grouped(number.unsigned_abs()))
}

fn detrended_name(subject: &Subject, slope: f64) -> String {
    match subject.pattern {
        _ if slope == 0.0 => "G(n), which has no trend".into(),
        Some(Pattern { period, saltus, .. }) => format!("trend removed: G(n) − ({saltus}/{period}) n"),
        None => {
            let decimals = (4.0 - slope.abs().log10().floor()) as usize;
            format!("trend removed: G(n) {} {:.decimals$} n", if slope < 0.0 { '+' } else { '−' }, slope.abs())
        }
    }
}

/// Shades the preperiod, the first period, and where there is room every other period after it.
fn bands(scene: &mut Scene, Pattern { period, preperiod, .. }: Pattern, x: Axis, y: Axis) {
    let (first, edge) = (x.low.ceil() as u64, |heap: u64| x.pixel(heap as f64 - 0.5));
    let mut band = |colour, left: f64, right: f64| {
        let (left, right) = (left.max(x.from), right.min(x.to));
        if left < right {
            scene.rect(colour, left, y.to, right - left, y.from - y.to);
        }
    };
    // However long the window, a band that it has stays wide enough to see.
    let start = if first < preperiod { edge(preperiod).max(x.from + 1.5) } else { edge(preperiod) };
    band(PREPERIOD, x.from, start);
    let width = edge(period) - edge(0);
    if width >= 6.0 {
        let pairs = (first.saturating_sub(preperiod) / (2 * period)).max(1)..;
        let lefts = pairs.map(|pair| edge(preperiod + 2 * pair * period));
        lefts.take_while(|&left| left < x.to).for_each(|left| band(LATER_PERIODS, left, left + width));
    }
    if first < preperiod + period {
        band(PERIOD, start, start + width.max(1.5));
    }
}

/// Fills every cell that holds a point, so that one rare value in a million still shows.
fn cells(scene: &mut Scene, points: impl Iterator<Item = (f64, f64)>, area: Rect) {
    let [columns, rows] = [area.width, area.height].map(|length| length as usize / CELL + 1);
    let mut counts = vec![0usize; columns * rows];
    for (x, y) in points {
        counts[(x - area.x) as usize / CELL * rows + (y - area.y) as usize / CELL] += 1;
    }
    let mut layers = SHADES.map(|_| Vec::new());
    for (column, counts) in counts.chunks(rows).enumerate() {
        let total: usize = counts.iter().sum();
        let shade = |count: usize| SHADES.iter().position(|(one_in, _)| count.saturating_mul(*one_in) >= total.max(1));
        let mut row = 0;
        for run in counts.chunk_by(|&a, &b| shade(a) == shade(b)) {
            if let Some(shade) = shade(run[0]) {
                layers[shade].push(Run { column, row, rows: run.len() });
            }
            row += run.len();
        }
    }
    for ((_, colour), runs) in SHADES.into_iter().zip(layers).filter(|(_, runs)| !runs.is_empty()) {
        scene.shapes.push((colour, Shape::Cells { origin: (area.x, area.y), runs }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_drop_in_a_million_points_has_its_cell() {
        let mut scene = Scene { title: String::new(), width: 100, height: 100, shapes: Vec::new() };
        let points = (0..1_000_000).map(|n| (f64::from(n) / 1e4, if n == 505_000 { 81.0 } else { 10.0 }));
        cells(&mut scene, points, Rect { x: 0.0, y: 0.0, width: 100.0, height: 100.0 });
        let [(_, Shape::Cells { runs: line, .. }), (_, Shape::Cells { runs: drops, .. })] = &scene.shapes[..] else {
            panic!("expected a dark layer and a light one");
        };
        assert_eq!(line.len(), 50);
        assert!(matches!(drops[..], [Run { column: 25, row: 40, rows: 1 }]));
    }
}
