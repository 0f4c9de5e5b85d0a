//! What a chart shows of one game: its values, the verdict on them, and their trend.

use crate::Game;
use crate::Pattern;
use crate::census::{Entry, Finding, Sequence};
use crate::render::markup::grouped;

/// How many pairs of heaps a trend is estimated from.
const TREND_SAMPLES: usize = 2000;

/// Of a chain's regular heaps, which lie on one line, a chart takes about so many.
const LINE_SAMPLES: usize = 100_000;

/// One dot of a chart.
#[derive(Clone, Copy)]
pub(super) struct Dot {
    pub heap: u64,
    pub value: u64,
    /// How far the value lies below the largest so far.
    pub drop: u64,
}

/// A game over the heaps `from..=heaps`.
pub struct Subject<'a> {
    pub(super) game: Game,
    pub(super) from: usize,
    pub(super) heaps: usize,
    /// The pattern of the window, unless it was refuted.
    pub(super) pattern: Option<Pattern>,
    /// The pattern and its standing, in words.
    pub(super) verdict: String,
    max_value: u64,
    sequence: &'a Sequence,
}

impl<'a> Subject<'a> {
    /// What a chart needs of `entry`, from a heap of its window on.
    pub fn new(Entry { row, finding, sequence }: Entry<'a>, from: usize) -> Self {
        let verdict = match finding {
            Finding::Proved(proved) => format!("{}, proved", class(proved.pattern())),
            Finding::Observed { pattern, .. } => format!("{}, observed but not proved", class(*pattern)),
            Finding::Refuted { pattern, at } => {
                format!("unsettled: the pattern {pattern} breaks at heap {}", grouped(at.heap))
            }
            Finding::Automatic(_) => "automatic, proved".into(),
            Finding::Chain(_) => "unsettled: G(n) = n but for a chain of exceptions".into(),
            Finding::Overlong(_) | Finding::FalseAutomaton(_) | Finding::Nothing => {
                format!("no pattern in {} heaps", grouped(row.heaps))
            }
        };
        let (game, heaps, pattern) = (row.game.clone(), sequence.heaps(), finding.pattern());
        Subject { game, from, heaps, pattern, verdict, max_value: row.max_value, sequence }
    }

    /// By rising heap.
    pub(super) fn points(&self) -> Box<dyn Iterator<Item = Dot> + '_> {
        let (from, last, sequence) = (self.from as u64, self.heaps as u64, self.sequence);
        let point = |heap, value, peak: u64| Dot { heap, value, drop: peak - value };
        if let Some(chain) = sequence.chain() {
            let line = (from..=last).step_by((self.heaps - self.from) / LINE_SAMPLES + 1);
            let exceptions = chain.exceptions().iter().copied().filter(|heap| (from..=last).contains(heap));
            let heaps = std::collections::BTreeSet::from_iter(line.chain(exceptions)).into_iter();
            return Box::new(
                heaps.filter_map(move |heap| Some(point(heap, chain.value(heap)?, sequence.peak_up_to(heap).0))),
            );
        }
        let mut peak = sequence.peak_up_to(from).0;
        Box::new((from..=last).zip(sequence.values_from(from)).map(move |(heap, value)| {
            peak = value.max(peak);
            point(heap, value, peak)
        }))
    }

    fn value(&self, heap: usize) -> f64 {
        self.sequence.value(heap as u64).expect("the sequence reaches the last heap") as f64
    }

    /// The rise for each heap: the pattern's, or else a trimmed mean of slopes, which rare drops do not move.
    pub(super) fn slope(&self) -> f64 {
        if let Some(Pattern { period, saltus, .. }) = self.pattern {
            return saltus as f64 / period as f64;
        }
        let span = (self.heaps - self.from).div_ceil(2);
        let starts = self.heaps - self.from - span + 1;
        // Scattered by the golden ratio, since even steps could fall in with a period.
        let start =
            |sample: usize| self.from + ((sample as f64 * 0.618_033_988_749_895).fract() * starts as f64) as usize;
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
