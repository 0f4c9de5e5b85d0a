//! Computes a game in growing windows until a pattern is proved or the last heap is reached.

use bytesize::ByteSize;

use crate::engine::{self, MAX_HEAPS, Values, Watch, three_heap, with_cells};
use crate::game::{MAX_DIGITS, Rules};
use crate::pattern::detect;
use crate::proof::Prover;
use crate::{Budget, Error, Game, Pattern, Result, Verdict};

const FIRST_WINDOW: usize = 256;

/// By this heap most patterns are proved, and the values of the other games show how they grow.
const JUDGED_FROM: usize = 8192;

pub struct Search {
    /// The bytes that may be used.
    memory: u64,
    /// The last heap of the next window to look at.
    window: usize,
    /// What the last window showed, unless it was refuted.
    pub pattern: Option<Pattern>,
    pub proved: bool,
    /// The last pattern that had the prover's whole budget, and whether it was refuted.
    tried: Option<(Pattern, bool)>,
}

impl Search {
    pub fn new(memory: u64) -> Search {
        Search { memory, window: FIRST_WINDOW, pattern: None, proved: false, tried: None }
    }

    pub fn advance(&mut self, game: &Game, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
        while !self.proved {
            let window = self.window.max(values.len().saturating_sub(1)).min(heaps);
            if values.len() > JUDGED_FROM {
                // The largest window means "until it is proved", so that is judged step by step.
                self.fit(game, needs(game, values, if heaps == MAX_HEAPS { window } else { heaps }))?;
            }
            engine::extend(game, values, window, watch)?;
            if values.len() <= window {
                return Err(Error::Cancelled);
            }
            if values.len() > window + 1 {
                self.look(game, &values.iter().take(window + 1).collect(), true, watch)?;
            } else {
                self.look(game, values, window == heaps, watch)?;
            }
            if window == heaps {
                break;
            }
            // An exact period is proved by about this heap, so do not overshoot it.
            let parts = Rules::of(game).most_parts().max(1);
            let enough = self.pattern.map(|found| parts * (found.preperiod + found.period + 1) as usize + MAX_DIGITS);
            self.window = enough.filter(|&enough| enough > window).unwrap_or(usize::MAX).min(window + window / 2);
        }
        Ok(())
    }

    /// Refuses to use more bytes than allowed.
    pub fn fit(&self, game: &Game, bytes: u64) -> Result<()> {
        if bytes <= self.memory {
            return Ok(());
        }
        let (bytes, memory) = (ByteSize(bytes), ByteSize(self.memory));
        Err(Error::Input(format!(
            "{game} needs about {bytes} of memory and may use {memory}; raise --memory or lower --heaps"
        )))
    }

    fn look(&mut self, game: &Game, values: &Values, last: bool, watch: Watch) -> Result<()> {
        self.pattern = detect(values, with_cells!(&values.0, g => longest_period(g)));
        let Some(pattern) = self.pattern else { return Ok(()) };
        let tried = self.tried.filter(|tried| tried.0 == pattern);
        // With no budget the prover goes by the known values, which is all that an exact period needs in the end.
        let spend = tried.is_none() && (last || pattern.saltus > 0);
        let prover = Prover::new(if spend { Budget::default() } else { Budget(0) });
        let verdict = prover.decide(&[game], pattern, values, &|_| watch(values.len() - 1))?.remove(0);
        self.proved = matches!(verdict, Verdict::Proved(_));
        let refuted = matches!(verdict, Verdict::Refuted(_)) || tried.is_some_and(|tried| tried.1);
        if spend {
            self.tried = Some((pattern, refuted));
        }
        if refuted {
            self.pattern = None;
        }
        Ok(())
    }
}

/// About how many bytes the values, their detection and the engine's tables take at `heaps`.
fn needs(game: &Game, values: &Values, heaps: usize) -> u64 {
    match Rules::of(game) {
        rules if rules.most_parts() == 3 => 6 * heaps as u64 + three_heap::memory(values, heaps),
        Rules::Repeating { tail, .. } => (6 + tail.len() as u64 / 4) * heaps as u64,
        _ => 4 * heaps as u64,
    }
}

/// A limit on the period that `g` can show, at most half the window. Detection takes four bytes for each period
/// that it tries, and this spares them where the last differences have not occurred before.
fn longest_period<T: Copy + Into<i64>>(g: &[T]) -> usize {
    const TAIL: usize = 128;
    let last = g.len() - 1;
    // A pattern repeats at least a quarter of the window.
    if last / 4 < TAIL {
        return last / 2;
    }
    let tail = &g[last - TAIL..];
    let repeats = |earlier: &[T]| {
        let saltus = tail[0].into() - earlier[0].into();
        let same = |i: usize| tail[i].into() - earlier[i].into() == saltus;
        same(1) & same(2) & same(3) & same(4) && (5..=TAIL).all(same)
    };
    let mut earlier = g[last - last / 2 - TAIL..last].windows(TAIL + 1);
    earlier.position(repeats).map_or(0, |skipped| last / 2 - skipped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_on_the_period_hides_no_pattern() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut found = 0;
        for _ in 0..400 {
            let (len, saltus) = (rng.usize(400..1200), rng.u32(0..2));
            let (period, preperiod) = (rng.usize(1..=len / 2), [0, rng.usize(0..=len / 2)][rng.usize(0..2)]);
            let mut g = Vec::new();
            for heap in 0..len {
                g.push(if heap < preperiod + period { rng.u32(0..3) } else { g[heap - period] + saltus });
            }
            let values: Values = g.iter().copied().collect();
            let expected = detect(&values, len);
            assert_eq!(detect(&values, longest_period(&g)), expected);
            found += usize::from(expected.is_some());
        }
        assert!((200..390).contains(&found));
    }
}
