//! A game's values as far as some heap: computed, or given by a proved pattern.

use crate::engine::{self, MAX_HEAPS, Watch};
use crate::pattern::detect;
use crate::proof::Prover;
use crate::{Error, Game, Pattern, Proved, Result, Values, Verdict};

/// Up to this heap, computing every value is quicker than looking for a proof.
const SHORT: u64 = 1024;

/// The first window that is searched for a pattern. Each later one is twice as long.
const FIRST_WINDOW: u64 = 256;

/// Exact values. A pattern that is only observed is never used.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// With a proof, these cover its preperiod and two periods.
    computed: Values,
    proved: Option<Proved>,
}

/// How far [`Sequence::up_to`] got.
#[derive(Clone, Debug)]
pub enum Reach {
    /// Every value that was asked for is known.
    Whole(Sequence),
    /// It was told to stop, or came to the engines' limit.
    Short {
        /// The last heap computed.
        heaps: usize,
        /// The pattern of the last window, if that was neither proved nor refuted.
        observed: Option<Pattern>,
    },
}

impl Sequence {
    /// Computes values until they reach `heap` or show a pattern that can be proved.
    pub fn up_to(game: &Game, heap: u64, watch: Watch) -> Result<Reach> {
        let prover = Prover::default();
        let (mut computed, mut observed) = (Values::default(), None);
        let last = heap.min(MAX_HEAPS as u64);
        let mut window = if heap <= SHORT { heap } else { FIRST_WINDOW };
        loop {
            engine::extend(game, &mut computed, window as usize, watch)?;
            let heaps = computed.len().saturating_sub(1);
            if computed.len() as u64 > heap {
                return Ok(Reach::Whole(Sequence { computed, proved: None }));
            }
            if (heaps as u64) < window {
                return Ok(Reach::Short { heaps, observed });
            }
            observed = detect(&computed, heaps / 2);
            if let Some(pattern) = observed {
                // A proof that has to compute past `heap` saves nothing.
                let worthwhile = |reached: usize| reached as u64 <= heap && watch(reached.max(heaps));
                match prover.decide(&[game], pattern, &computed, &worthwhile).map(|mut verdicts| verdicts.pop()) {
                    Ok(Some(Verdict::Proved(proved))) => {
                        return Ok(Reach::Whole(Sequence { computed, proved: Some(proved) }));
                    }
                    Ok(Some(Verdict::Refuted(_))) => observed = None,
                    Ok(_) | Err(Error::Cancelled) => {}
                    Err(error) => return Err(error),
                }
            }
            if window == last || !watch(heaps) {
                return Ok(Reach::Short { heaps, observed });
            }
            window = last.min(2 * window);
        }
    }

    /// `G(heap)`, if it is known.
    pub fn value(&self, heap: u64) -> Option<u64> {
        let computed = usize::try_from(heap).ok().and_then(|heap| self.computed.get(heap));
        computed.map(u64::from).or_else(|| self.proved.as_ref()?.value(heap))
    }

    /// The values that were computed one by one.
    pub fn computed(&self) -> &Values {
        &self.computed
    }

    /// The proof that gives the others.
    pub fn proved(&self) -> Option<&Proved> {
        self.proved.as_ref()
    }
}
