//! The outlines of a gallery as a file, so that a deep census can be published with what its report needs.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::outline::decode;
use super::{Gallery, Picture, unrelated};
use crate::store::read_json;
use crate::{Error, Game, Result, Values, engine};

const FORMAT: u64 = 1;

/// The points up to this heap are compared with values computed afresh, which catches another game's outline.
const CHECKED_HEAPS: usize = 255;

#[derive(Serialize, Deserialize)]
struct OutlinesFile {
    format: u64,
    outlines: Vec<Saved>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    id: String,
    /// The period, saltus and preperiod that the points are marked as on or off.
    pattern: Option<[u64; 3]>,
    last_heap: u64,
    /// The text of each span.
    points: Vec<String>,
    formula: Option<Vec<String>>,
}

impl Picture<'_> {
    fn figures(&self) -> Option<[u64; 3]> {
        self.claim.map(|claim| [claim.period, claim.saltus, claim.preperiod])
    }

    /// Whether the points of `saved` lie in this picture's spans, and begin with the game's values.
    fn fits(&self, saved: &Saved) -> Result<bool> {
        let mut first = Values::default();
        engine::extend(&self.row.game, &mut first, CHECKED_HEAPS, &|_| true)?;
        let spans = Vec::from_iter(self.spans_up_to(saved.last_heap));
        Ok(spans.len() == saved.points.len()
            && spans.iter().zip(&saved.points).all(|(span, text)| {
                let is_right = |&(heap, value): &(u64, u64)| {
                    span.contains(&heap) && first.get(heap as usize).is_none_or(|ours| u64::from(ours) == value)
                };
                decode(text).is_some_and(|points| !points.is_empty() && points.iter().all(is_right))
            }))
    }
}

impl Gallery<'_> {
    /// Writes the outlines and formulas that it has.
    pub fn write_outlines(&self, out: &mut dyn Write) -> Result<()> {
        let saved = |picture: &Picture| {
            let (last_heap, points) = picture.outlined.clone().unwrap_or_default();
            let formula = picture.formula.clone();
            let has_content = last_heap > 0 || formula.is_some();
            has_content.then(|| Saved {
                id: picture.row.game.id(),
                pattern: picture.figures(),
                last_heap,
                points,
                formula,
            })
        };
        let file = OutlinesFile { format: FORMAT, outlines: self.pictures.iter().filter_map(saved).collect() };
        serde_json::to_writer_pretty(&mut *out, &file).map_err(std::io::Error::from)?;
        Ok(writeln!(out)?)
    }

    /// Takes them from such a file, for the pictures that still have the same pattern and want those heaps.
    pub fn add_outlines(&mut self, path: &Path) -> Result<()> {
        let refuse = |cause: String| Error::Input(format!("{}: {cause}", path.display()));
        let OutlinesFile { format, outlines } = read_json(path, "a file of outlines")?;
        if format != FORMAT {
            return Err(refuse(format!("it has format {format}, and this saltus reads format {FORMAT}")));
        }
        let mut is_related = outlines.is_empty();
        for saved in outlines {
            let game: Game = saved.id.parse().map_err(|error: Error| refuse(error.to_string()))?;
            let Some(index) = self.picture_of(&game) else { continue };
            let picture = &mut self.pictures[index];
            is_related = true;
            if picture.wants_formula() {
                picture.formula = saved.formula.clone();
            }
            if saved.pattern == picture.figures()
                && (picture.reached() + 1..=picture.wanted()).contains(&saved.last_heap)
            {
                if !picture.fits(&saved)? {
                    return Err(refuse(format!("the outline of {game} is damaged")));
                }
                picture.outlined = Some((saved.last_heap, saved.points));
            }
        }
        if is_related { Ok(()) } else { Err(unrelated(path)) }
    }
}
