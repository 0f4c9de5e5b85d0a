//! Lays out the picture: for each game a heading, and one or two panels.

use super::heading::Heading;
use super::panel::{Height, Panel};
use super::scene::{Rect, Scene};
use super::subject::Subject;
use crate::{Error, Result};

/// The width of a picture for a screen, in pixels.
pub const WIDTH: usize = 960;

/// The width of a journal's column, 85 mm, in pixels.
pub const COLUMN_WIDTH: usize = 321;

/// In a narrower picture, two panels stand one above the other, and the margins and headings shrink.
const NARROW: usize = 600;

/// The height of a panel with its labels, if none is asked for: in a wide picture, and in a narrow one.
const PANEL_HEIGHT: f64 = 242.0;
const NARROW_PANEL_HEIGHT: f64 = 190.0;

/// The labels would leave a lower panel no room for its points.
const LEAST_PANEL_HEIGHT: f64 = 110.0;

/// Which panels a game gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum View {
    /// Both for a game that climbs, and otherwise its values
    Auto,
    /// Value against heap
    Values,
    /// The value less its linear trend
    Detrended,
    /// Values and detrended
    Both,
    /// How far each value lies below the largest so far, on a log scale
    Drops,
}

/// How a picture is drawn. Its type has one size on paper, however large the picture is.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Which panels each game gets.
    pub view: View,
    /// In pixels.
    pub width: usize,
    /// In pixels. By default it grows with the number of panels.
    pub height: Option<usize>,
    /// Stands at the top. In a picture of one game, it replaces the code and the verdict.
    pub title: Option<String>,
    /// The bottom of the vertical axis, if not the lowest point.
    pub y_min: Option<i64>,
    /// The top of the vertical axis, if not the highest point.
    pub y_max: Option<i64>,
}

impl Figure {
    fn panels(&self, subject: &Subject) -> &'static [Height] {
        // One range could not suit both panels.
        let has_range = self.y_min.or(self.y_max).is_some();
        match self.view {
            View::Detrended => &[Height::Detrended],
            View::Drops => &[Height::Drop],
            View::Both => &[Height::Value, Height::Detrended],
            View::Auto if subject.climbs() && !has_range => &[Height::Value, Height::Detrended],
            View::Auto | View::Values => &[Height::Value],
        }
    }
}

/// A picture of `subjects`, one below another.
pub fn chart(subjects: &[Subject], figure: &Figure) -> Result<Scene> {
    let is_narrow = figure.width < NARROW;
    let margin = if is_narrow { 6.0 } else { 20.0 };
    let blank = || Heading::new(margin, figure.width as f64 - margin, is_narrow);
    let title = blank().title(figure.title.as_deref().unwrap_or(""));
    let is_named = figure.title.is_none() || subjects.len() > 1;
    let heading = |subject| if is_named { blank().name(subject) } else { blank() }.key(subject);
    let headings = Vec::from_iter(subjects.iter().map(heading));

    let abreast = if is_narrow { 1 } else { 2 };
    let rows = subjects.iter().map(|subject| figure.panels(subject).len().div_ceil(abreast)).sum::<usize>() as f64;
    let taken = title.height() + headings.iter().map(Heading::height).sum::<f64>() + 6.0;
    let usual = if is_narrow { NARROW_PANEL_HEIGHT } else { PANEL_HEIGHT };
    let panel_height = figure.height.map_or(usual, |height| (height as f64 - taken) / rows);
    if panel_height < LEAST_PANEL_HEIGHT {
        let least = (taken + rows * LEAST_PANEL_HEIGHT).ceil();
        return Err(Error::Input(format!("this picture needs a --height of at least {least}px")));
    }

    let names = Vec::from_iter(subjects.iter().map(|subject| format!("{} ({})", subject.game, subject.verdict)));
    let mut scene = Scene {
        title: format!("Grundy values of {}", names.join(", ")),
        width: figure.width,
        height: (taken + rows * panel_height).round() as usize,
        shapes: Vec::new(),
    };
    let mut top = title.draw(&mut scene, 0.0);
    for (subject, heading) in subjects.iter().zip(headings) {
        top = heading.draw(&mut scene, top);
        for row in figure.panels(subject).chunks(abreast) {
            let step = (figure.width as f64 - margin) / row.len() as f64;
            for (column, &height) in row.iter().enumerate() {
                let area =
                    Rect { x: margin + column as f64 * step, y: top, width: step - margin, height: panel_height };
                Panel { subject, height, figure, area, margin }.draw(&mut scene);
            }
            top += panel_height;
        }
    }
    Ok(scene)
}
