//! The exact values that a pattern has been compared with.

use std::borrow::Cow;
use std::sync::Arc;

use super::Break;
use crate::engine::{Together, Values, Watch, with_cells};
use crate::{Error, Game, Pattern, Result};

/// A long computation stops at this heap first, to see how much memory the rest will take.
const SAMPLE: usize = 4096;

/// The first step of computing goes at least this far, since starting costs as much.
const FIRST_STEP: u64 = 64;

/// Why the comparison cannot go on.
pub(super) enum Halt {
    Broken(Break),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(error)
    }
}

/// Exact values from heap 0, all of which fit the pattern.
#[derive(Clone)]
pub(super) struct Evidence<'a> {
    pattern: Pattern,
    values: Cow<'a, Values>,
    /// `G(0..preperiod + period)`, copied once for all the games that share it.
    start: Option<Arc<Values>>,
}

impl<'a> Evidence<'a> {
    pub fn new(pattern: Pattern, known: &'a Values) -> Result<Self, Halt> {
        let mut evidence = Evidence { pattern, values: Cow::Borrowed(known), start: None };
        evidence.compare(0)?;
        Ok(evidence)
    }

    /// Whether the pattern is known to hold up to `heap`.
    pub fn covers(&self, heap: u64) -> bool {
        heap < self.values.len() as u64
    }

    /// The last heap at which the pattern predicted a known value, if it has predicted any.
    pub fn last_tested(&self) -> Option<u64> {
        self.covers(self.first_claim()).then(|| self.values.len() as u64 - 1)
    }

    /// Computes `game`, a member of `class`, up to `heap`, in doubling steps so that an early break is cheap.
    pub fn extend(&mut self, game: &Game, heap: u64, class: &mut Together, watch: Watch) -> Result<(), Halt> {
        while !self.covers(heap) {
            let from = self.values.len();
            let step = (2 * from as u64).max(self.first_claim()).max(FIRST_STEP);
            // A step that would end near the goal goes all the way.
            let to = if heap / 3 < step / 2 { heap } else { step } as usize;
            let to = if from <= SAMPLE && to > 4 * SAMPLE { SAMPLE } else { to };
            class.extend(game, self.values.to_mut(), to, watch)?;
            if self.values.len() <= to {
                return Err(Error::Cancelled.into());
            }
            self.compare(from)?;
        }
        Ok(())
    }

    /// The first heap whose value the pattern predicts. Saturates.
    pub fn first_claim(&self) -> u64 {
        self.pattern.preperiod.saturating_add(self.pattern.period)
    }

    /// The values before [`Self::first_claim`], which must be covered.
    pub fn start(&mut self) -> Arc<Values> {
        let len = self.first_claim() as usize;
        self.start.get_or_insert_with(|| Arc::new(self.values.part(0..len))).clone()
    }

    fn compare(&mut self, from: usize) -> Result<(), Halt> {
        if !self.covers(self.first_claim()) {
            return Ok(());
        }
        let from = from.max(self.first_claim() as usize);
        match with_cells!(&self.values.0, cells => first_break(cells, from, self.pattern)) {
            Some(found) => Err(Halt::Broken(found)),
            None => {
                self.start();
                Ok(())
            }
        }
    }
}

fn first_break<T: Copy + Into<u64>>(g: &[T], from: usize, pattern: Pattern) -> Option<Break> {
    let pairs = g[from..].iter().zip(&g[from - pattern.period as usize..]);
    let claims = pairs.zip(from as u64..).map(|((&actual, &earlier), heap)| Break {
        heap,
        actual: actual.into(),
        predicted: earlier.into() + pattern.saltus,
    });
    claims.into_iter().find(|claim| claim.actual != claim.predicted)
}
