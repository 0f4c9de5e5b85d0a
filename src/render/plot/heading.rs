//! The lines above a game's panels: its code, its verdict, and the key to the bands.

use super::panel::{PERIOD, PREPERIOD};
use super::scene::{Anchor, Colour, INK, LABEL_SIZE, MUTED, Scene, text_width, wrapped};
use super::subject::Subject;
use crate::Pattern;
use crate::render::markup::{cut, grouped};

/// The most characters of a code that are shown. No hexadecimal code is longer.
const LONGEST_CODE: usize = 68;

/// The room for a square of the key and the gap after it, and the gap before the next square.
const SWATCH: f64 = 17.0;

struct Text {
    text: String,
    x: f64,
    /// The baseline, from the top of the heading.
    y: f64,
    size: f64,
    colour: Colour,
    swatch: Option<Colour>,
}

/// Lines of text between two edges.
pub struct Heading {
    left: f64,
    right: f64,
    is_narrow: bool,
    texts: Vec<Text>,
}

impl Heading {
    pub fn new(left: f64, right: f64, is_narrow: bool) -> Heading {
        Heading { left, right, is_narrow, texts: Vec::new() }
    }

    pub fn title(self, title: &str) -> Heading {
        let size = if self.is_narrow { 14.0 } else { 19.0 };
        self.lines(title, size, INK)
    }

    /// Adds the code and the verdict.
    pub fn name(self, subject: &Subject) -> Heading {
        let size = self.small();
        self.title(&cut(&subject.game.to_string(), LONGEST_CODE)).lines(&subject.verdict, size, MUTED)
    }

    /// Adds the key: at the end of the last line if it fits there, and else below.
    pub fn key(mut self, subject: &Subject) -> Heading {
        let Some(Pattern { period, saltus, preperiod }) = subject.pattern else { return self };
        let saltus = if saltus > 0 { format!(", saltus {}", grouped(saltus)) } else { String::new() };
        let entries = [
            (PREPERIOD, format!("preperiod {}", grouped(preperiod))),
            (PERIOD, format!("period {}{saltus}", grouped(period))),
        ];
        let size = self.small();
        let room = |text: &str| 2.0 * SWATCH + text_width(text, size);
        let start = self.right + SWATCH - entries.iter().map(|(_, text)| room(text)).sum::<f64>();
        let beside = self.texts.last().filter(|last| last.x + text_width(&last.text, last.size) + SWATCH <= start);
        let mut place = beside.map_or((self.left, self.next_baseline(size)), |last| (start, last.y));
        for (colour, text) in entries {
            if place.0 > self.left && place.0 + room(&text) > self.right + SWATCH + 1.0 {
                place = (self.left, self.next_baseline(size));
            }
            let (x, y) = place;
            place.0 += room(&text);
            self.texts.push(Text { text, x: x + SWATCH, y, size, colour: INK, swatch: Some(colour) });
        }
        self
    }

    fn small(&self) -> f64 {
        if self.is_narrow { LABEL_SIZE } else { 13.0 }
    }

    fn lines(mut self, text: &str, size: f64, colour: Colour) -> Heading {
        for text in wrapped(text, size, self.right - self.left) {
            self.texts.push(Text { text, x: self.left, y: self.next_baseline(size), size, colour, swatch: None });
        }
        self
    }

    fn next_baseline(&self, size: f64) -> f64 {
        size + self.texts.last().map_or(if self.is_narrow { 3.0 } else { 11.0 }, |last| last.y + 5.0)
    }

    pub fn height(&self) -> f64 {
        self.texts.last().map_or(0.0, |last| last.y + if self.is_narrow { 4.0 } else { 10.0 })
    }

    /// Draws it from `top` down, and gives its bottom.
    pub fn draw(&self, scene: &mut Scene, top: f64) -> f64 {
        for &Text { ref text, x, y, size, colour, swatch } in &self.texts {
            scene.text(colour, (x, top + y), size, Anchor::Start, text);
            if let Some(swatch) = swatch {
                scene.rect(swatch, x - SWATCH, top + y - 11.0, 12.0, 12.0);
            }
        }
        top + self.height()
    }
}
