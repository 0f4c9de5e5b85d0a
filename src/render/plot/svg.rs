//! A scene as SVG.

use std::io::{Result, Write};

use super::scene::{Anchor, CELL, Colour, Rect, Run, Scene, Shape};
use crate::render::markup::escape;

pub fn write(scene: &Scene, out: &mut dyn Write) -> Result<()> {
    let Scene { title, width, height, shapes } = scene;
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif">"#)?;
    writeln!(out, "<title>{}</title>", escape(title))?;
    writeln!(out, r##"<rect width="{width}" height="{height}" fill="#fff"/>"##)?;
    for (Colour(rgb), shape) in shapes {
        let colour = format!("#{rgb:06x}");
        match shape {
            Shape::Rect(Rect { x, y, width, height }) => {
                let [x, y, width, height] = [x, y, width, height].map(|&length| rounded(length));
                writeln!(out, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#)?;
            }
            Shape::Dots { centres, radius } => {
                let width = rounded(2.0 * radius);
                write!(out, r#"<path stroke="{colour}" stroke-width="{width}" stroke-linecap="round" d=""#)?;
                centres.iter().try_for_each(|&(x, y)| write!(out, "M{} {}h0", rounded(x), rounded(y)))?;
                writeln!(out, r#""/>"#)?;
            }
            Shape::Cells { origin: (x, y), runs } => {
                write!(out, r#"<path stroke="{colour}" shape-rendering="crispEdges" "#)?;
                write!(out, r#"transform="translate({x} {y}) scale({CELL})" d="M.5 0"#)?;
                // Relative moves keep the numbers short.
                let mut pen = (0, 0);
                for &Run { column, row, rows } in runs {
                    write!(out, "m{} {}v{rows}", column - pen.0, row as isize - pen.1 as isize)?;
                    pen = (column, row + rows);
                }
                writeln!(out, r#""/>"#)?;
            }
            Shape::Text { text, baseline: (x, y), size, anchor } => {
                let anchor = match anchor {
                    Anchor::Start => "start",
                    Anchor::Middle => "middle",
                    Anchor::End => "end",
                };
                write!(out, r#"<text x="{}" y="{}" font-size="{size}" "#, rounded(*x), rounded(*y))?;
                writeln!(out, r#"text-anchor="{anchor}" fill="{colour}">{}</text>"#, escape(text))?;
            }
        }
    }
    writeln!(out, "</svg>")
}

fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}
