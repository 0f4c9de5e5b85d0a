//! A scene as PNG. The font is built in, so the picture is the same on every machine.

use std::io::Write;

use ab_glyph::{Font, FontRef, ScaleFont, point};

use super::scene::{Anchor, CELL, Colour, Rect, Run, Scene, Shape};
use crate::{Error, Result};

/// PNG pixels to one SVG pixel, for sharp text on dense screens.
const SCALE: f64 = 2.0;

pub fn write(scene: &Scene, out: &mut dyn Write) -> Result<()> {
    let font = FontRef::try_from_slice(dejavu::sans_condensed::regular()).expect("the font is built in");
    let [width, height] = [scene.width, scene.height].map(|length| length * SCALE as usize);
    let mut canvas = Canvas { width, height, rgb: vec![0xff; 3 * width * height] };
    for (colour, shape) in &scene.shapes {
        match shape {
            Shape::Rect(rect) => canvas.rect(*colour, *rect),
            Shape::Dots { centres, radius } => centres.iter().for_each(|&centre| canvas.dot(*colour, centre, *radius)),
            Shape::Cells { origin, runs } => {
                for &Run { column, row, rows } in runs {
                    let [x, y, width, height] = [column, row, 1, rows].map(|cells| (cells * CELL) as f64);
                    canvas.rect(*colour, Rect { x: origin.0 + x, y: origin.1 + y, width, height });
                }
            }
            Shape::Text { text, baseline, size, anchor } => {
                canvas.text(*colour, &font, text, *baseline, *size, *anchor)
            }
        }
    }
    let bytes = canvas.encode().map_err(|error| Error::Failed(format!("cannot encode the PNG: {error}")))?;
    Ok(out.write_all(&bytes)?)
}

struct Canvas {
    width: usize,
    height: usize,
    rgb: Vec<u8>,
}

impl Canvas {
    /// Covers the share `cover` of one pixel, if it lies on the canvas.
    fn blend(&mut self, Colour(rgb): Colour, x: i64, y: i64, cover: f64) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let pixel = &mut self.rgb[3 * (y as usize * self.width + x as usize)..][..3];
            for (old, &new) in pixel.iter_mut().zip(&rgb.to_be_bytes()[1..]) {
                *old = (f64::from(*old) + (f64::from(new) - f64::from(*old)) * cover.clamp(0.0, 1.0)).round() as u8;
            }
        }
    }

    fn rect(&mut self, colour: Colour, Rect { x, y, width, height }: Rect) {
        let pixels =
            |start: f64, length: f64| (start * SCALE).round() as i64..((start + length) * SCALE).round() as i64;
        for row in pixels(y, height) {
            pixels(x, width).for_each(|column| self.blend(colour, column, row, 1.0));
        }
    }

    fn dot(&mut self, colour: Colour, centre: (f64, f64), radius: f64) {
        let [x, y, radius] = [centre.0, centre.1, radius].map(|length| length * SCALE);
        let pixels = |middle: f64| (middle - radius) as i64 - 1..=(middle + radius) as i64 + 1;
        for row in pixels(y) {
            for column in pixels(x) {
                let distance = (column as f64 + 0.5 - x).hypot(row as f64 + 0.5 - y);
                self.blend(colour, column, row, radius + 0.5 - distance);
            }
        }
    }

    fn text(&mut self, colour: Colour, font: &FontRef, text: &str, baseline: (f64, f64), size: f64, anchor: Anchor) {
        // SVG sizes a font by its em, and ab_glyph by its full height.
        let em = font.units_per_em().expect("the built-in font has an em");
        let font = font.as_scaled((size * SCALE) as f32 * font.height_unscaled() / em);
        let width: f32 = text.chars().map(|c| font.h_advance(font.glyph_id(c))).sum();
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => width / 2.0,
            Anchor::End => width,
        };
        let mut pen = point((baseline.0 * SCALE) as f32 - before, (baseline.1 * SCALE).round() as f32);
        for id in text.chars().map(|c| font.glyph_id(c)) {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(font.scale(), pen)) {
                let corner = outline.px_bounds().min;
                let (left, top) = (corner.x as i64, corner.y as i64);
                outline.draw(|x, y, cover| self.blend(colour, left + i64::from(x), top + i64::from(y), cover.into()));
            }
            pen.x += font.h_advance(id);
        }
    }

    fn encode(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.rgb)?;
        writer.finish()?;
        Ok(bytes)
    }
}
