//! What a chart shows of one game: its values, the verdict on them, and their trend.

use std::collections::BTreeSet;
use std::iter::once;
use std::ops::{Range, RangeInclusive};

use crate::census::{Entry, Finding, Sequence};
use crate::proof::Chain;
use crate::render::markup::grouped;
use crate::{Error, Game, Pattern, Result};

/// How many pairs of heaps a trend is estimated from.
const TREND_SAMPLES: usize = 2000;

/// In a longer span than this, a chart takes only samples of a proved period or of a chain's line.
const MOST_READ: u64 = 1 << 20;

/// So many that each column of a chart's cells has a whole one.
const SAMPLES: u64 = 1024;

/// A span is at least one part in this many of its last heap, or floating point could not tell its pixels apart.
const NARROWEST_SPAN: u64 = 1 << 40;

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
    /// The rise for each heap, if a pattern or a chain gives it.
    exact_slope: Option<f64>,
    /// The pattern and its standing, in words.
    pub(super) verdict: String,
    max_value: u64,
    sequence: &'a Sequence,
}

impl<'a> Subject<'a> {
    /// What a chart needs of `entry`, over `heaps`. Those may pass its window if a pattern or a chain gives them.
    pub fn new(Entry { row, finding, sequence }: Entry<'a>, heaps: RangeInclusive<u64>) -> Result<Self> {
        let (from, last) = heaps.into_inner();
        let game = row.game.clone();
        if last > sequence.heaps() as u64 && sequence.chain().is_none() && sequence.proved().is_none() {
            let limit = sequence.heaps();
            return Err(Error::Input(format!(
                "{game} has no pattern or chain, so it is drawn only up to heap {limit}"
            )));
        }
        if last - from < last / NARROWEST_SPAN {
            return Err(Error::Input("so few heaps so far out cannot be drawn; `saltus values` lists them".into()));
        }
        let verdict = match finding {
            Finding::Proved(proved) => format!("{}, proved", class(proved.pattern())),
            Finding::SparsePeriod { pattern, .. } => format!("{}, proved", class(*pattern)),
            Finding::Observed { pattern, .. } => format!("{}, observed but not proved", class(*pattern)),
            Finding::Refuted { pattern, at } => {
                format!("unsettled: the pattern {pattern} breaks at heap {}", grouped(at.heap))
            }
            Finding::Automatic(_) => "automatic, proved".into(),
            Finding::Chained(chained) => format!("chained, proved: {}", rule(chained.chain())),
            Finding::Chain(chain) => format!("unsettled: {}", rule(chain)),
            Finding::Overlong(_) | Finding::FalseAutomaton(_) | Finding::NoAutomaton(_) | Finding::Nothing => {
                format!("no pattern in {} heaps", grouped(row.heaps))
            }
        };
        let pattern = finding.pattern();
        let exact_slope =
            pattern.map(|it| it.saltus as f64 / it.period as f64).or(finding.chain().map(|it| it.slope()));
        let max_value = sequence.peak_up_to(last).0;
        Ok(Subject {
            game,
            from: from as usize,
            heaps: last as usize,
            pattern,
            exact_slope,
            verdict,
            max_value,
            sequence,
        })
    }

    /// By rising heap.
    pub(super) fn points(&self) -> impl Iterator<Item = Dot> + '_ {
        self.stretches().into_iter().flat_map(|heaps| {
            let mut peak = self.sequence.peak_up_to(heaps.start).0;
            self.sequence.values_from(heaps.start).zip(heaps).map(move |(value, heap)| {
                peak = value.max(peak);
                Dot { heap, value, drop: peak - value }
            })
        })
    }

    /// The heaps that are drawn: all, but for those that a proof shows to add nothing to the picture.
    fn stretches(&self) -> Vec<Range<u64>> {
        let (from, end) = (self.from as u64, self.heaps as u64 + 1);
        let samples = |start: u64, len: u64| {
            let step = ((end - start) / SAMPLES).max(len);
            (start..end).step_by(step as usize).map(move |heap| heap..end.min(heap + len))
        };
        let is_long = end - from > MOST_READ;
        match (self.sequence.chain(), self.sequence.proved()) {
            (Some(chain), _) if is_long => {
                let exceptions = chain.exceptions().filter(|heap| (from..end).contains(heap));
                let heaps = BTreeSet::from_iter(samples(from, chain.period()).flatten().chain(exceptions));
                heaps.into_iter().map(|heap| heap..heap + 1).collect()
            }
            (_, Some(proved)) if is_long => {
                let Pattern { period, preperiod, .. } = proved.pattern();
                let start = preperiod.clamp(from, end);
                once(from..start).chain(samples(start, period)).collect()
            }
            _ => once(from..end).collect(),
        }
    }

    fn value(&self, heap: usize) -> f64 {
        self.sequence.value(heap as u64).expect("the sequence reaches the last heap") as f64
    }

    /// The rise for each heap: the exact one, or else a trimmed mean of slopes, which rare drops do not move.
    pub(super) fn slope(&self) -> f64 {
        if let Some(slope) = self.exact_slope {
            return slope;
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

fn rule(chain: &Chain) -> String {
    format!("a {}period but for a chain of exceptions", if chain.is_twisted() { "twisted " } else { "" })
}

fn class(pattern: Pattern) -> &'static str {
    if pattern.saltus == 0 { "periodic" } else { "arithmetic-periodic" }
}
