//! An SVG as PNG or PDF.

use resvg::tiny_skia::{Pixmap, Transform};
use usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree, WriteOptions};

use super::PIXELS_AN_INCH;

type Converted = Result<Vec<u8>, Box<dyn std::error::Error>>;

/// PNG pixels to one SVG pixel, for sharp text on dense screens.
const SCALE: f32 = 2.0;

pub fn png(svg: &[u8]) -> Converted {
    let tree = parse(svg)?;
    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut pixels = size.and_then(|size| Pixmap::new(size.width(), size.height())).ok_or("it is too large")?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}

/// Text becomes outlines first, so the PDF needs no font, and `svg2pdf` no text engine of its own.
pub fn pdf(svg: &[u8]) -> Converted {
    let outlined = parse(svg)?.to_string(&WriteOptions::default());
    let tree = svg2pdf::usvg::Tree::from_str(&outlined, &Default::default())?;
    let page = svg2pdf::PageOptions { dpi: PIXELS_AN_INCH as f32 };
    Ok(svg2pdf::to_pdf(&tree, Default::default(), page).map_err(|error| error.to_string())?)
}

fn parse(svg: &[u8]) -> Result<Tree, usvg::Error> {
    Tree::from_data(svg, &Options::default(), &Resolvers { font: &BuiltIn, ..Resolvers::default() })
}

/// One font for all text, so that the picture is the same on every machine.
struct BuiltIn;

impl FontResolver for BuiltIn {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans_condensed::regular(), 0))
    }
}
