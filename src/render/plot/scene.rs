//! The few shapes that a chart is made of. Lengths are in SVG pixels, from the top left.

/// Red, green and blue, as `0xrrggbb`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub u32);

#[derive(Clone, Copy)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Which point of a text lies at its position.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// The side of the squares into which many points are gathered.
pub const CELL: usize = 2;

/// A vertical run of cells, counted from the top left of a grid.
#[derive(Clone, Copy)]
pub struct Run {
    pub column: usize,
    pub row: usize,
    pub rows: usize,
}

pub enum Shape {
    Rect(Rect),
    Dots { centres: Vec<(f64, f64)>, radius: f64 },
    Cells { origin: (f64, f64), runs: Vec<Run> },
    Text { text: String, baseline: (f64, f64), size: f64, anchor: Anchor },
}

/// A picture: shapes painted in order on white.
pub struct Scene {
    /// What it shows, for readers who cannot see it.
    pub(super) title: String,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) shapes: Vec<(Colour, Shape)>,
}

impl Scene {
    pub(super) fn rect(&mut self, colour: Colour, x: f64, y: f64, width: f64, height: f64) {
        self.shapes.push((colour, Shape::Rect(Rect { x, y, width, height })));
    }

    pub(super) fn text(&mut self, colour: Colour, baseline: (f64, f64), size: f64, anchor: Anchor, text: &str) {
        self.shapes.push((colour, Shape::Text { text: text.into(), baseline, size, anchor }));
    }
}
