//! What a chart shows of one game: its values, the verdict on them, and their trend.

use crate::Game;
use crate::Pattern;
use crate::census::{Entry, Finding, Sequence};
use crate::render::markup::grouped;

/// How many pairs of heaps a trend is estimated from.
const TREND_SAMPLES: usize = 2000;

/// A game over the heaps `0..=heaps`.
pub struct Subject<'a> {
    pub(super) game: Game,
    pub(super) heaps: usize,
    /// The pattern of the window, unless it was refuted.
    pub(super) pattern: Option<Pattern>,
    /// The pattern and its standing, in words.
    pub(super) verdict: String,
    max_value: u64,
    sequence: &'a Sequence,
}

impl<'a> Subject<'a> {
    /// What a chart needs of `entry`.
    pub fn new(Entry { row, finding, sequence }: Entry<'a>) -> Self {
        let verdict = match finding {
            Finding::Proved(proved) => format!("{}, proved", class(proved.pattern())),
            Finding::Observed { pattern, .. } => format!("{}, observed but not proved", class(*pattern)),
            Finding::Refuted { pattern, at } => {
                format!("unsettled: the pattern {pattern} breaks at heap {}", grouped(at.heap))
            }
            Finding::Automatic(_) => "automatic, proved".into(),
            Finding::Overlong(_) | Finding::FalseAutomaton(_) | Finding::Nothing => {
                format!("no pattern in {} heaps", grouped(row.heaps))
            }
        };
        let (game, heaps, pattern) = (row.game.clone(), sequence.heaps(), finding.pattern());
        Subject { game, heaps, pattern, verdict, max_value: row.max_value, sequence }
    }

    pub(super) fn value(&self, heap: usize) -> f64 {
        self.sequence.value(heap as u64).expect("the sequence reaches the last heap") as f64
    }

    /// The rise for each heap: the pattern's, or else a trimmed mean of slopes, which rare drops do not move.
    pub(super) fn slope(&self) -> f64 {
        if let Some(Pattern { period, saltus, .. }) = self.pattern {
            return saltus as f64 / period as f64;
        }
        let span = self.heaps.div_ceil(2);
        let starts = self.heaps - span + 1;
        // Scattered by the golden ratio, since even steps could fall in with a period.
        let start = |sample: usize| ((sample as f64 * 0.618_033_988_749_895).fract() * starts as f64) as usize;
        let mut rises: Vec<f64> = (0..TREND_SAMPLES).map(start).map(|n| self.value(n + span) - self.value(n)).collect();
        rises.sort_by(f64::total_cmp);
        let middle = &rises[TREND_SAMPLES / 8..TREND_SAMPLES * 7 / 8];
        middle.iter().sum::<f64>() / middle.len() as f64 / span.max(1) as f64
    }

    /// Whether the trend accounts for most of the largest value.
    pub(super) fn climbs(&self) -> bool {
        match self.pattern {
            Some(pattern) => pattern.saltus > 0,
            None => self.slope() * self.heaps as f64 > 0.7 * self.max_value as f64,
        }
    }
}

fn class(pattern: Pattern) -> &'static str {
    if pattern.saltus == 0 { "periodic" } else { "arithmetic-periodic" }
}
