//! The few shapes that a chart is made of. Lengths are in SVG pixels, from the top left.

/// Red, green and blue, as `0xrrggbb`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Colour(pub u32);

pub const INK: Colour = Colour(0x1c2430);
pub const MUTED: Colour = Colour(0x5b6675);
pub const GRID: Colour = Colour(0xe4e7ec);

/// The size of the smallest type, which is 9 points on paper.
pub const LABEL_SIZE: f64 = 12.0;

/// A generous width for one character, as a share of the type's size. An SVG's font is not known in advance.
const CHARACTER: f64 = 0.55;

pub fn text_width(text: &str, size: f64) -> f64 {
    CHARACTER * size * text.chars().count() as f64
}

/// `text` as lines that fit `width`. A word is broken only if it is longer than a line.
pub fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let most = ((width / (CHARACTER * size)) as usize).max(1);
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < most) {
            Some(line) => line.extend([" ", word]),
            None => lines.extend(Vec::from_iter(word.chars()).chunks(most).map(String::from_iter)),
        }
    }
    lines
}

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
