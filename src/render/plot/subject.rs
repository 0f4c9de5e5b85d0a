//! What a chart shows of one game: its values, the verdict on them, and their trend.

use crate::engine::Watch;
use crate::pattern::detect;
use crate::proof::Prover;
use crate::render::markup::grouped;
use crate::study::solve::{Reach, Sequence};
use crate::{Error, Game, Pattern, Result, Verdict};

/// How many pairs of heaps a trend is estimated from.
const TREND_SAMPLES: usize = 2000;

/// A game over the heaps `0..=heaps`.
pub struct Subject {
    pub(super) game: Game,
    pub(super) heaps: usize,
    /// The pattern of the window, unless it was refuted.
    pub(super) pattern: Option<Pattern>,
    /// The pattern and its standing, in words.
    pub(super) verdict: String,
    sequence: Sequence,
}

impl Subject {
    /// Computes the values and decides their pattern.
    pub fn compute(game: &Game, heaps: usize, watch: Watch) -> Result<Subject> {
        let Reach::Whole(sequence) = Sequence::up_to(game, heaps as u64, watch)? else {
            return Err(Error::Cancelled);
        };
        let mut pattern = sequence.proved().map(|proved| proved.pattern());
        let mut verdict = sequence.proved().cloned().map(Verdict::Proved);
        if pattern.is_none() {
            pattern = detect(sequence.computed(), heaps / 4);
            let decide = |pattern| Prover::default().decide(&[game], pattern, sequence.computed(), watch);
            verdict = pattern.map(decide).transpose()?.and_then(|mut verdicts| verdicts.pop());
        }
        let (pattern, verdict) = match (pattern, verdict) {
            (None, _) => (None, format!("no pattern in {} heaps", grouped(heaps as u64))),
            (Some(pattern), Some(Verdict::Refuted(at))) => {
                (None, format!("unsettled: the pattern {pattern} breaks at heap {}", grouped(at.heap)))
            }
            (Some(pattern), Some(Verdict::Proved(_))) => (Some(pattern), format!("{}, proved", class(pattern))),
            (Some(pattern), _) => (Some(pattern), format!("{}, observed but not proved", class(pattern))),
        };
        Ok(Subject { game: game.clone(), heaps, pattern, verdict, sequence })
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
            None => self.slope() * self.heaps as f64 > 0.7 * f64::from(self.sequence.computed().peak().0),
        }
    }
}

fn class(pattern: Pattern) -> &'static str {
    if pattern.saltus == 0 { "periodic" } else { "arithmetic-periodic" }
}
