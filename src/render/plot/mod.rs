//! Pictures of value against heap. [`chart`] lays out a [`Scene`] of plain shapes, which is written as SVG or PNG.

mod axis;
mod chart;
mod log_log;
mod png;
mod scene;
mod subject;
mod svg;

use std::io::Write;

pub use chart::{View, chart};
pub use log_log::{Curve, log_log};
pub use scene::Scene;
pub use subject::Subject;

use crate::{Error, Result};

impl Scene {
    /// Writes the picture as SVG.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        Ok(svg::write(self, out)?)
    }

    /// Writes the picture as PNG, at twice the size.
    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut svg = Vec::new();
        self.write_svg(&mut svg)?;
        let png = png::from_svg(&svg).map_err(|cause| Error::Failed(format!("cannot draw the PNG: {cause}")))?;
        Ok(out.write_all(&png)?)
    }
}
