//! An SVG as PNG.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

/// PNG pixels to one SVG pixel, for sharp text on dense screens.
const SCALE: f32 = 2.0;

pub fn from_svg(svg: &[u8]) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let tree = Tree::from_data(svg, &Options::default(), &Resolvers { font: &BuiltIn, ..Resolvers::default() })?;
    let size = tree.size().to_int_size().scale_by(SCALE);
    let mut pixels = size.and_then(|size| Pixmap::new(size.width(), size.height())).ok_or("it is too large")?;
    resvg::render(&tree, Transform::from_scale(SCALE, SCALE), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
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
