//! A long run of values as a few thousand true points, chosen so that nothing rare is lost.
//!
//! The heaps are cut into columns, and each column keeps one point of each level that it has.

use std::ops::RangeInclusive;

use crate::{Pattern, Values};

/// Five bits of a number each. The second half says that more follow.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

/// How many bands the values are divided into: about as many as the eye tells apart in one column of a plot.
const BANDS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct OutlinePoint {
    heap: u64,
    /// The largest value up to this heap.
    peak: u64,
    /// How far the value lies below that.
    drop: u64,
    /// Whether the value is off the pattern.
    strays: bool,
    level: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Detail {
    /// A heap that is kept whatever is near it.
    Pinned(u64),
    Shared {
        band: u8,
        log_drop: u8,
        strays: bool,
    },
}

/// What to outline.
pub struct Outline<'a> {
    pub values: &'a Values,
    pub pattern: Option<Pattern>,
    /// The heaps that a verdict names.
    pub pinned: &'a [u64],
}

impl Outline<'_> {
    /// The points of `heaps` as text of at most about `bytes`. It has every heap if they all fit.
    pub fn text(&self, heaps: RangeInclusive<u64>, bytes: usize) -> String {
        // A point takes at least three bytes.
        let mut columns = (bytes as u64 / 3).max(1);
        let mut points = thinned(self.points(heaps.clone()), &heaps, columns);
        loop {
            let text = encode(&points);
            if text.len() <= bytes {
                return text;
            }
            if columns == 1 {
                // Noise has more levels than a small plot has room for.
                let loose = points.iter().enumerate().filter(|(_, point)| !matches!(point.level, Detail::Pinned(_)));
                let Some((dropped, _)) = loose.max_by_key(|(_, point)| scramble(point)) else { return text };
                points.remove(dropped);
                continue;
            }
            columns = (columns * bytes as u64 / text.len() as u64).min(columns * 9 / 10).max(1);
            points = thinned(points.into_iter(), &heaps, columns);
        }
    }

    fn points(&self, heaps: RangeInclusive<u64>) -> impl Iterator<Item = OutlinePoint> {
        let (first, last) = heaps.into_inner();
        let values = self.values.iter().map(u64::from).take(last as usize + 1);
        let top = self.values.iter().take(last as usize + 1).max().map_or(0, u64::from);
        let mut peak = 0;
        let points = (0..).zip(values).map(move |(heap, value)| {
            peak = value.max(peak);
            let drop = peak - value;
            let strays = self.strays(heap, value);
            let level = match self.pinned.contains(&heap) {
                true => Detail::Pinned(heap),
                false => {
                    let log_drop = (1 + drop).saturating_pow(2).ilog2() as u8;
                    Detail::Shared { band: (value * BANDS / (top + 1)) as u8, log_drop, strays }
                }
            };
            OutlinePoint { heap, peak, drop, strays, level }
        });
        points.filter(move |point| point.heap >= first)
    }

    /// Whether `value` differs from the first period, continued in both directions.
    fn strays(&self, heap: u64, value: u64) -> bool {
        self.pattern.is_some_and(|pattern| {
            let laps = (heap as i64 - pattern.preperiod as i64).div_euclid(pattern.period as i64);
            let in_first = self.values.get((heap as i64 - laps * pattern.period as i64) as usize);
            in_first.is_some_and(|first| i64::from(first) + laps * pattern.saltus as i64 != value as i64)
        })
    }
}

/// Decides which point of a level is kept. Keeping the first or last of each level would line the points up, and suggest a period that is not there.
fn scramble(point: &OutlinePoint) -> u32 {
    crc32fast::hash(&point.heap.wrapping_mul(0x9e37_79b9_7f4a_7c15).to_le_bytes())
}

fn thinned(points: impl Iterator<Item = OutlinePoint>, heaps: &RangeInclusive<u64>, columns: u64) -> Vec<OutlinePoint> {
    let column = |point: &OutlinePoint| (point.heap - heaps.start()) * columns / (heaps.end() - heaps.start() + 1);
    let mut kept = Vec::<(u32, OutlinePoint)>::new();
    // The column at hand, and where its points start in `kept`.
    let (mut current, mut start) = (0, 0);
    for point in points {
        if column(&point) != current {
            (current, start) = (column(&point), kept.len());
        }
        let rank = scramble(&point);
        match kept[start..].iter_mut().find(|(_, other)| other.level == point.level) {
            Some(rival) if rank < rival.0 => *rival = (rank, point),
            Some(_) => {}
            None => kept.push((rank, point)),
        }
    }
    kept.sort_unstable_by_key(|(_, point)| point.heap);
    kept.into_iter().map(|(_, point)| point).collect()
}

/// Three numbers a point: the rise of the heap, the rise of the peak, and twice the drop plus one if it strays.
fn encode(points: &[OutlinePoint]) -> String {
    let mut text = String::new();
    let mut before = (0, 0);
    for &OutlinePoint { heap, peak, drop, strays, .. } in points {
        for mut number in [heap - before.0, peak - before.1, 2 * drop + u64::from(strays)] {
            while number >= 32 {
                text.push(DIGITS[32 + number as usize % 32].into());
                number /= 32;
            }
            text.push(DIGITS[number as usize].into());
        }
        before = (heap, peak);
    }
    text
}

/// The heap and the value of each point of `text`, or `None` if [`encode`] cannot have written it.
pub fn decode(text: &str) -> Option<Vec<(u64, u64)>> {
    let digits: Vec<usize> =
        text.bytes().map(|byte| DIGITS.iter().position(|&it| it == byte)).collect::<Option<_>>()?;
    let number = |digits: &[usize]| {
        let is_whole = digits.len() <= 7 && digits[digits.len() - 1] < 32;
        is_whole.then(|| digits.iter().rev().fold(0, |number, &digit| 32 * number + digit as u64 % 32))
    };
    let numbers: Vec<u64> = digits.split_inclusive(|&digit| digit < 32).map(number).collect::<Option<_>>()?;
    let (mut heap, mut peak) = (0, 0u64);
    let point = |three: &[u64]| {
        let &[heap_rise, peak_rise, flagged_drop] = three else { return None };
        heap += heap_rise;
        peak += peak_rise;
        Some((heap, peak.checked_sub(flagged_drop / 2)?))
    };
    numbers.chunks(3).map(point).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_every_lone_drop_and_every_pinned_heap() {
        let mut rng = fastrand::Rng::with_seed(14);
        let drops: Vec<u64> = (1..20).map(|part| part * 5000 + rng.u64(..1000)).collect();
        let value = |heap: u64| (if drops.contains(&heap) { heap / 3 } else { heap - heap % 3 }) as u32;
        let values: Values = (0..=100_000).map(value).collect();
        let outline = Outline { values: &values, pattern: None, pinned: &[777, 778] };
        let points = thinned(outline.points(0..=100_000), &(0..=100_000), 50);
        assert!(points.len() < 100);
        assert!(points.iter().all(|point| point.peak - point.drop == u64::from(value(point.heap))));
        assert!(drops.iter().chain(outline.pinned).all(|&heap| points.iter().any(|point| point.heap == heap)));
    }

    #[test]
    fn noise_stays_within_its_bytes() {
        let mut rng = fastrand::Rng::with_seed(14);
        let values: Values = (0..50_000).map(|heap| rng.u32(..=heap)).collect();
        for bytes in [1000, 12_000] {
            let length = Outline { values: &values, pattern: None, pinned: &[] }.text(0..=49_999, bytes).len();
            assert!((bytes / 2..=bytes).contains(&length), "{length}");
        }
    }
}
