//! Finds the pattern that a window shows, in linear time.
//!
//! A pattern holds from heap `e` exactly when the differences `G(n+1) - G(n)` have period `p` from there. Read
//! backwards from the window's end, that is a match of the differences with themselves at offset `p`, and the
//! Z-algorithm gives the length of the match at every offset.

use super::Pattern;
use crate::engine::{Values, with_cells};

/// A broken pattern counts as long if it filled a quarter of the window, or failing that the second of these
/// heaps, and never less than the first.
const LONG: (usize, usize) = (128, 1024);

/// The observed pattern of least period, then least preperiod, in the window that `values` fills.
pub fn detect(values: &Values, max_period: usize) -> Option<Pattern> {
    with_cells!(&values.0, cells => detect_in(cells, max_period))
}

/// For a window that shows no pattern, the latest one that a shorter but still long window showed.
pub fn detect_broken(values: &Values, max_period: usize) -> Option<Pattern> {
    let heaps = values.len().checked_sub(1)?;
    // Each look costs its length, so the long ones are far apart.
    let shorter = |&last: &usize| Some(last - if last > 1 << 20 { last / 2 } else { last / 8 });
    let windows = std::iter::successors(Some(heaps), shorter).skip(1);
    let mut windows = windows.take_while(|&last| last >= (heaps / 4).clamp(LONG.0, LONG.1));
    with_cells!(&values.0, cells => windows.find_map(|last| detect_in(&cells[..=last], max_period.min(last / 4))))
}

/// The pattern that the last eighth of the window shows, with its least preperiod. That may lie in the second half.
pub fn detect_late(values: &Values) -> Option<Pattern> {
    let Pattern { period, saltus, .. } = detect(&values.part(values.len() / 8 * 7..values.len()), usize::MAX)?;
    let breaks = |&heap: &usize| u64::from(values.at(heap + period as usize)) != u64::from(values.at(heap)) + saltus;
    let last_break = (0..values.len() - period as usize).rfind(breaks);
    Some(Pattern { period, saltus, preperiod: last_break.map_or(0, |heap| heap as u64 + 1) })
}

/// A limit on the period that `g` can show. Detection takes four bytes for each period that it tries, and this
/// spares them where the last differences have not occurred before.
fn longest_period<T: Copy + Into<i64>>(g: &[T], max_period: usize) -> usize {
    const TAIL: usize = 128;
    let last = g.len() - 1;
    let longest = max_period.min(last / 2);
    // A pattern repeats at least a quarter of the window.
    if last / 4 < TAIL {
        return longest;
    }
    let tail = &g[last - TAIL..];
    let repeats = |earlier: &[T]| {
        let saltus = tail[0].into() - earlier[0].into();
        let same = |i: usize| tail[i].into() - earlier[i].into() == saltus;
        same(1) & same(2) & same(3) & same(4) && (5..=TAIL).all(same)
    };
    let mut earlier = g[last - longest - TAIL..last].windows(TAIL + 1);
    earlier.position(repeats).map_or(0, |skipped| longest - skipped)
}

fn detect_in<T: Copy + Into<i64>>(g: &[T], max_period: usize) -> Option<Pattern> {
    if g.is_empty() { None } else { least_pattern(g, longest_period(g, max_period)) }
}

fn least_pattern<T: Copy + Into<i64>>(g: &[T], max_period: usize) -> Option<Pattern> {
    let n = g.len() - 1;
    let back = |i: usize| g[n - i].into();
    let step = |i: usize| back(i) - back(i + 1);
    let mut matched = vec![0u32];
    // The match that reaches furthest: steps `start..end` equal steps `0..end - start`.
    let (mut start, mut end) = (0, 0);
    for p in 1..=max_period.min(n / 2) {
        let mut len = if p < end { (matched[p - start] as usize).min(end - p) } else { 0 };
        while p + len < n && step(len) == step(p + len) {
            len += 1;
        }
        if p + len > end {
            (start, end) = (p, p + len);
        }
        matched.push(len as u32);
        let e = n - p - len;
        let saltus = back(0) - back(p);
        if saltus >= 0 && e <= n / 2 && n - e >= 2 * p {
            return Some(Pattern { period: p as u64, saltus: saltus as u64, preperiod: e as u64 });
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by_definition(g: &[u32], max_period: usize) -> Option<Pattern> {
        let n = g.len() - 1;
        (1..=max_period).find_map(|p| {
            (0..=n / 2).filter(|e| n - e >= 2 * p).find_map(|e| {
                let saltus = g[e + p].checked_sub(g[e])?;
                let holds = (e..=n - p).all(|i| g[i + p] == g[i] + saltus);
                holds.then_some(Pattern { period: p as u64, saltus: saltus.into(), preperiod: e as u64 })
            })
        })
    }

    #[test]
    fn agrees_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut found = 0;
        for _ in 0..5000 {
            let p = rng.usize(1..9);
            let saltus = rng.i32(-1..3);
            let e = rng.usize(0..20);
            let mut g = Vec::new();
            for i in 0..rng.usize(1..50) {
                g.push(if i < e + p { rng.u32(100..102) } else { (g[i - p] as i32 + saltus) as u32 });
            }
            let max_period = rng.usize(0..30);
            let expected = by_definition(&g, max_period);
            assert_eq!(detect(&g.iter().copied().collect(), max_period), expected, "{g:?}");
            found += usize::from(expected.is_some());
        }
        assert!((500..4500).contains(&found));
    }

    #[test]
    fn a_late_pattern_must_fill_a_sixteenth_of_the_window() {
        let with_drop_at = |drop| Values::from_iter((0..1600).map(|heap| if heap == drop { 7 } else { heap / 3 }));
        let pattern = |preperiod| Some(Pattern { period: 3, saltus: 1, preperiod });
        assert_eq!(detect_late(&with_drop_at(9999)), pattern(0));
        assert_eq!(detect_late(&with_drop_at(1490)), pattern(1491));
        assert_eq!(detect_late(&with_drop_at(1510)), None);
    }

    #[test]
    fn the_limit_on_the_period_hides_no_pattern() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut found = 0;
        for _ in 0..400 {
            let len = rng.usize(400..1200);
            let saltus = rng.u32(0..2);
            let period = rng.usize(1..=len / 2);
            let preperiod = [0, rng.usize(0..=len / 2)][rng.usize(0..2)];
            let mut g = Vec::new();
            for heap in 0..len {
                g.push(if heap < preperiod + period { rng.u32(0..3) } else { g[heap - period] + saltus });
            }
            let max_period = [len, period, period - 1][rng.usize(0..3)];
            let expected = least_pattern(&g, max_period);
            assert_eq!(detect_in(&g, max_period), expected);
            found += usize::from(expected.is_some());
        }
        assert!((100..390).contains(&found));
    }
}
