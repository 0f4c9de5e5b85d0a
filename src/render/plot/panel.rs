//! One pair of axes, with a game's points and the bands of its pattern.

use super::axis::Axis;
use super::chart::Figure;
use super::scene::{Anchor, CELL, Colour, GRID, INK, LABEL_SIZE, MUTED, Rect, Run, Scene, Shape, text_width, wrapped};
use super::subject::{Dot, Subject};
use crate::Pattern;
use crate::render::markup::grouped;

/// With more heaps than this, points are gathered into cells, so that the file stops growing.
const MOST_DOTS: usize = 5000;

/// The height of a line of a panel's name.
const NAME_LINE: f64 = 15.0;

/// The room below the axis, for its ticks and its name.
const FOOT: f64 = 36.0;

pub const PREPERIOD: Colour = Colour(0xdde2e9);
pub const PERIOD: Colour = Colour(0xfbc98a);
const LATER_PERIODS: Colour = Colour(0xfef3e4);
const POINT: Colour = Colour(0x17509e);

/// A cell has the first of these colours for which it holds one in so many of its column's points.
const SHADES: [(usize, Colour); 3] = [(16, Colour(0x0d2f63)), (128, Colour(0x2a68bd)), (usize::MAX, Colour(0x5a92d8))];

/// What a panel measures upwards.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Height {
    Value,
    Detrended,
    Drop,
}

pub struct Panel<'a> {
    pub subject: &'a Subject<'a>,
    pub height: Height,
    pub figure: &'a Figure,
    pub area: Rect,
    /// The empty space to the right of the area, into which the last label may reach.
    pub margin: f64,
}

impl Panel<'_> {
    pub fn draw(&self, scene: &mut Scene) {
        let Panel { subject, height, area, .. } = *self;
        let slope = if height == Height::Detrended { subject.slope() } else { 0.0 };
        let height_of = |Dot { heap, value, drop }| match height {
            Height::Drop => Axis::logarithm(drop),
            _ => value as f64 - slope * heap as f64,
        };
        let name = wrapped(&self.name(slope), LABEL_SIZE, area.width);
        let (low, high) = self.range(subject.points().map(height_of));
        let pad = (high - low) * 0.04;
        let top = area.y + 5.0 + NAME_LINE * name.len() as f64;
        let y = Axis { low: low - pad, high: high + pad, from: area.y + area.height - FOOT, to: top };

        let labels: Vec<(f64, String)> = match height {
            Height::Drop => y.powers(20.0).map(|drop| (Axis::logarithm(drop), grouped(drop))).collect(),
            _ => y.ticks(30.0_f64.min((y.from - y.to) / 4.0)).map(|tick| (tick as f64, signed(tick))).collect(),
        };
        let widest = labels.iter().map(|(_, label)| text_width(label, LABEL_SIZE)).fold(self.margin, f64::max);
        let left = area.x + widest.round() + 8.0;
        let x = Axis {
            low: subject.from as f64 - 0.5,
            high: subject.heaps as f64 + 0.5,
            from: left,
            to: area.x + area.width,
        };

        if let Some(pattern) = subject.pattern {
            bands(scene, pattern, x, y);
        }
        for (tick, label) in labels.into_iter().filter(|&(tick, _)| tick >= y.low) {
            let at = y.pixel(tick).round();
            scene.rect(GRID, left, at, x.to - left, 1.0);
            scene.text(MUTED, (left - 7.0, at + 4.5), LABEL_SIZE, Anchor::End, &label);
        }
        self.heap_axis(scene, x, y.from);
        let start = name.iter().map(|text| x.to - text_width(text, LABEL_SIZE)).fold(left, f64::min).max(area.x);
        for (line, text) in (1..).zip(&name) {
            scene.text(INK, (start, area.y - 2.0 + NAME_LINE * f64::from(line)), LABEL_SIZE, Anchor::Start, text);
        }

        let points = subject.points().map(|point| (point.heap as f64, height_of(point)));
        let points = points.filter(|(_, height)| (low..=high).contains(height));
        let points = points.map(|(heap, height)| (x.pixel(heap), y.pixel(height)));
        let steps = subject.heaps - subject.from;
        if steps <= MOST_DOTS {
            let radius = (0.8 * ((x.to - left) / (steps + 1) as f64).sqrt() + 0.6).clamp(1.0, 3.5);
            scene.shapes.push((POINT, Shape::Dots { centres: points.collect(), radius }));
        } else {
            cells(scene, points, Rect { x: left, y: top, width: x.to - left, height: y.from - top });
        }
    }

    /// The lowest and the highest of `heights` that are drawn, at least 1 apart.
    fn range(&self, heights: impl Iterator<Item = f64>) -> (f64, f64) {
        let is_drop = self.height == Height::Drop;
        let floor = if is_drop { 0.0 } else { f64::INFINITY };
        let (low, high) = heights.fold((floor, f64::MIN), |(low, high), y| (y.min(low), y.max(high)));
        let place = |limit: i64| if is_drop { Axis::logarithm(limit.max(0) as u64) } else { limit as f64 };
        let high = self.figure.y_max.map_or(high, place);
        let low = self.figure.y_min.map_or(if low > high { high - 1.0 } else { low }, place);
        (low, high.max(low + 1.0))
    }

    fn heap_axis(&self, scene: &mut Scene, x: Axis, bottom: f64) {
        scene.rect(MUTED, x.from, bottom, x.to - x.from, 1.0);
        let widest = text_width(&grouped(self.subject.heaps as u64), LABEL_SIZE);
        for tick in x.ticks(widest + 30.0_f64.min((x.to - x.from) / 12.0)) {
            let at = x.pixel(tick as f64).floor();
            scene.rect(MUTED, at, bottom, 1.0, 5.0);
            let inside = at.min(x.to + self.margin - 4.0 - widest / 2.0).max(widest / 2.0);
            scene.text(MUTED, (inside, bottom + 18.0), LABEL_SIZE, Anchor::Middle, &signed(tick));
        }
        scene.text(MUTED, ((x.from + x.to) / 2.0, bottom + 33.0), LABEL_SIZE, Anchor::Middle, "heap n");
    }

    fn name(&self, slope: f64) -> String {
        match (self.height, self.subject.pattern) {
            (Height::Value, _) => "value G(n)".into(),
            (Height::Drop, _) => "drops: the largest value so far less G(n), on a log scale".into(),
            _ if slope == 0.0 => "G(n), which has no trend".into(),
            (_, Some(Pattern { period, saltus, .. })) => format!("trend removed: G(n) − ({saltus}/{period}) n"),
            (_, None) => {
                let decimals = (4.0 - slope.abs().log10().floor()) as usize;
                format!("trend removed: G(n) {} {:.decimals$} n", if slope < 0.0 { '+' } else { '−' }, slope.abs())
            }
        }
    }
}

fn signed(number: i64) -> String {
    format!("{}{}", if number < 0 { "−" } else { "" }, grouped(number.unsigned_abs()))
}

/// Shades the preperiod, the first period, and where there is room every other period after it.
fn bands(scene: &mut Scene, Pattern { period, preperiod, .. }: Pattern, x: Axis, y: Axis) {
    let first = x.low.ceil() as u64;
    let edge = |heap: u64| x.pixel(heap as f64 - 0.5);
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
