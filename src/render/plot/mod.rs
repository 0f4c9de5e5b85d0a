//! Pictures of value against heap. `chart` lays out a [`Scene`] of plain shapes, which is written as SVG, PNG or PDF.

mod axis;
mod chart;
mod convert;
mod heading;
mod log_log;
mod panel;
mod scene;
mod subject;
mod svg;

use std::io::Write;

pub use chart::{COLUMN_WIDTH, Figure, View, WIDTH, chart};
pub use log_log::{Curve, log_log};
pub use scene::Scene;
pub use subject::Subject;

use crate::{Error, Result};

/// The size of a pixel on paper, as in SVG and CSS.
pub const PIXELS_AN_INCH: f64 = 96.0;

/// A kind of picture file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For the web
    Svg,
    /// At twice the size in pixels
    Png,
    /// For a paper
    Pdf,
}

impl Scene {
    /// Writes the picture as SVG.
    pub fn write_svg(&self, out: &mut dyn Write) -> Result<()> {
        Ok(svg::write(self, out)?)
    }

    /// Writes the picture in any format.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        let mut svg = Vec::new();
        self.write_svg(&mut svg)?;
        let file = match format {
            Format::Svg => Ok(svg),
            Format::Png => convert::png(&svg),
            Format::Pdf => convert::pdf(&svg),
        };
        Ok(out.write_all(&file.map_err(|cause| Error::Failed(format!("cannot draw the picture: {cause}")))?)?)
    }
}
