//! A game's values: computed one by one, and past those read off a proof.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Finding;
use super::distribution::Distribution;
use crate::proof::Chain;
use crate::proof::automaton::Automatic;
use crate::{Error, Pattern, Proved, Result, Values};

/// The largest heap that can be asked about.
pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// A chain that ends later than this gives its values itself, so that its preperiod need not be written out.
const LONGEST_WRITTEN_PREPERIOD: u64 = 1 << 20;

/// The exact values of a game. Once a proof gives the later ones, they take no memory.
///
/// A pattern that is only observed is never used.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// With a proved pattern, these cover its preperiod and two periods, or else the whole window.
    computed: Values,
    continuation: Option<Continuation>,
    /// How many heaps the window has.
    len: usize,
}

/// The proof that ended the computing, and gives the later values.
#[derive(Clone, Debug)]
pub(crate) enum Continuation {
    Pattern(Proved),
    Automaton(Automatic),
    Chain(Arc<Chain>),
}

impl Continuation {
    fn of(finding: &Finding) -> Option<Continuation> {
        match finding {
            Finding::Proved(proved)
                if let Some(chain) =
                    proved.chain().filter(|_| proved.pattern().preperiod > LONGEST_WRITTEN_PREPERIOD) =>
            {
                Some(Continuation::Chain(chain.clone()))
            }
            Finding::Proved(proved) => Some(Continuation::Pattern(proved.clone())),
            Finding::Automatic(automatic) => Some(Continuation::Automaton(automatic.clone())),
            _ => finding.chain().cloned().map(Continuation::Chain),
        }
    }

    fn value(&self, heap: u64) -> Option<u64> {
        match self {
            Continuation::Pattern(proved) => proved.value(heap),
            Continuation::Automaton(automatic) => automatic.value(heap),
            Continuation::Chain(chain) => chain.value(heap),
        }
    }

    /// Whether the two are known to agree at every heap, without reading their values.
    fn matches(&self, other: &Continuation) -> bool {
        match (self, other) {
            (Continuation::Pattern(ours), Continuation::Pattern(theirs)) => ours.matches(theirs),
            (Continuation::Automaton(ours), Continuation::Automaton(theirs)) => ours.automaton() == theirs.automaton(),
            (Continuation::Chain(ours), Continuation::Chain(theirs)) => ours == theirs,
            _ => false,
        }
    }
}

/// How many heaps the preperiod and two periods take.
fn two_periods(proved: &Proved) -> u64 {
    proved.pattern().preperiod + 2 * proved.pattern().period
}

impl Sequence {
    /// The window `0..=heaps`, or as much of it as `computed` fills if `proof` does not give the rest.
    pub(super) fn new(mut computed: Values, proof: Option<&Finding>, heaps: usize) -> Sequence {
        computed.truncate(heaps + 1);
        let continuation = proof.and_then(Continuation::of);
        if let Some(Continuation::Pattern(proved)) = &continuation {
            // A late period can be proved before the computing has reached it.
            let lacking = computed.len() as u64..two_periods(proved).min(heaps as u64 + 1);
            computed.extend(lacking.map(|heap| proved.value(heap).expect("no value passes twice its heap") as u32));
        }
        let len = if continuation.is_some() { heaps + 1 } else { computed.len() };
        Sequence { computed, continuation, len }
    }

    /// `G(heap)`, if it is known. With a proof it is known past the window too.
    #[inline]
    pub fn value(&self, heap: u64) -> Option<u64> {
        let computed = usize::try_from(heap).ok().and_then(|heap| self.computed.get(heap));
        computed.map(u64::from).or_else(|| self.continuation.as_ref()?.value(heap))
    }

    /// The values from `heap` on, for as long as they are known.
    pub fn values_from(&self, heap: u64) -> Box<dyn Iterator<Item = u64> + '_> {
        match self.automatic() {
            Some(automatic) => Box::new(automatic.values(heap)),
            None => Box::new((heap..).map_while(|heap| self.value(heap))),
        }
    }

    /// Those of `heaps` that have `value`, ascending. The heaps of value 0 are the P-positions.
    ///
    /// With a proved pattern this takes no longer than listing them does. Without one it refuses more than 2^31 heaps.
    pub fn heaps_with(&self, value: u64, heaps: RangeInclusive<u64>) -> Result<impl Iterator<Item = u64> + '_> {
        Ok(Distribution::new(self, heaps)?.heaps_with(value))
    }

    /// Each value that occurs among `heaps`, ascending, with the number of its heaps.
    pub fn histogram(&self, heaps: RangeInclusive<u64>) -> Result<impl Iterator<Item = (u64, u64)> + Clone + use<>> {
        Distribution::new(self, heaps)?.histogram()
    }

    /// The values that were computed one by one.
    pub fn computed(&self) -> &Values {
        &self.computed
    }

    /// The proof that gives the later values, if there is one.
    pub(crate) fn continuation(&self) -> Option<&Continuation> {
        self.continuation.as_ref()
    }

    /// The proved pattern that gives the later values, if there is one and the window holds two of its periods.
    pub fn proved(&self) -> Option<&Proved> {
        match &self.continuation {
            Some(Continuation::Pattern(proved)) if two_periods(proved) <= self.computed.len() as u64 => Some(proved),
            _ => None,
        }
    }

    /// The automaton that gives the later values, if there is one.
    pub(crate) fn automatic(&self) -> Option<&Automatic> {
        if let Some(Continuation::Automaton(automatic)) = &self.continuation { Some(automatic) } else { None }
    }

    /// The chain that gives the later values, if there is one.
    pub(crate) fn chain(&self) -> Option<&Chain> {
        if let Some(Continuation::Chain(chain)) = &self.continuation { Some(chain) } else { None }
    }

    /// Whether every known value was computed one by one.
    pub(crate) fn is_computed(&self) -> bool {
        self.continuation.is_none()
    }

    /// The last heap of the window.
    pub(crate) fn heaps(&self) -> usize {
        self.len.saturating_sub(1)
    }

    /// The values of the window, from heap 0.
    pub(crate) fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        // Going period by period spares a division for each heap.
        let later =
            self.proved().map(Proved::pattern).into_iter().flat_map(move |Pattern { period, saltus, .. }| {
                let last_period = self.computed.len() - period as usize..self.computed.len();
                let raised = move |rise| last_period.clone().map(move |heap| u64::from(self.computed.at(heap)) + rise);
                (1..).flat_map(move |periods| raised(periods * saltus))
            });
        let later = later.chain(self.values_from(self.computed.len() as u64));
        self.computed.iter().map(u64::from).chain(later.take(self.len - self.computed.len()))
    }

    /// The largest value of the window, and its first heap.
    pub(crate) fn peak(&self) -> (u64, u64) {
        self.peak_up_to(self.heaps() as u64)
    }

    /// The largest value of the heaps `0..=last` of the window, and its first heap.
    pub(crate) fn peak_up_to(&self, last: u64) -> (u64, u64) {
        if let Some(peak) = self.automatic().and_then(|automatic| automatic.automaton().peak(last)) {
            return peak;
        }
        if let Some(chain) = self.chain() {
            return chain.peak(last);
        }
        let (start, first) = match self.computed.len() as u64 {
            len if last + 1 < len => ((0, 0), 0),
            // Under a pattern no value is above the one a period later, so only the last period can be higher.
            len => {
                let span = self.proved().map_or(1, |proved| proved.pattern().period);
                (self.computed.peak(), len.max((last + 1).saturating_sub(span)))
            }
        };
        let later = (first..=last).filter_map(|heap| Some((self.value(heap)?, heap)));
        later.fold((start.0.into(), start.1 as u64), |peak, next| if next.0 > peak.0 { next } else { peak })
    }

    /// The heaps `0..=last` of the window as an array.
    pub(crate) fn written_out(&self, last: usize) -> Result<Cow<'_, Values>> {
        let len = self.len.min(last + 1);
        if len == self.computed.len() {
            return Ok(Cow::Borrowed(&self.computed));
        }
        let mut values = Values::default();
        for value in self.iter().take(len) {
            values.reserve(1)?;
            values.push(value.try_into().map_err(|_| Error::Failed(format!("the value {value} overflows")))?);
        }
        Ok(Cow::Owned(values))
    }

    /// Orders sequences by the values of their windows, without reading two equal proofs to the end.
    pub(super) fn compare(&self, other: &Sequence) -> Ordering {
        // Nearly all pairs differ within the values that both computed, which are the quickest to read.
        let first_difference = self.computed.iter().zip(other.computed.iter()).find(|(ours, theirs)| ours != theirs);
        match (first_difference, &self.continuation, &other.continuation) {
            (Some((ours, theirs)), ..) => ours.cmp(&theirs),
            (None, Some(ours), Some(theirs)) if ours.matches(theirs) => Ordering::Equal,
            _ => self.iter().cmp(other.iter()),
        }
    }
}
