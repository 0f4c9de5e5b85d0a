//! A game's values: computed one by one, and past those read off a proof.

use std::borrow::Cow;

use super::Finding;
use crate::proof::Chain;
use crate::proof::automaton::Automatic;
use crate::{Error, Pattern, Proved, Result, Values};

/// Exact values. A pattern that is only observed is never used, and a proved one is not written out.
#[derive(Clone, Debug)]
pub struct Sequence {
    /// With a proof, these cover its preperiod and two periods.
    computed: Values,
    /// A proof of the least pattern, if that ended the computing.
    proved: Option<Proved>,
    /// The same of an automaton.
    automatic: Option<Automatic>,
    /// The same of a chain.
    chain: Option<Chain>,
    /// How many heaps the window has.
    len: usize,
}

impl Sequence {
    /// The window `0..=heaps`, or without a proof as much of it as `computed` fills.
    pub(super) fn new(mut computed: Values, proof: Option<&Finding>, heaps: usize) -> Sequence {
        computed.truncate(heaps + 1);
        let (proved, automatic) =
            (proof.and_then(Finding::proved).cloned(), proof.and_then(Finding::automatic).cloned());
        let len = if proof.is_some() { heaps + 1 } else { computed.len() };
        Sequence { computed, proved, automatic, chain: proof.and_then(Finding::chain).cloned(), len }
    }

    /// `G(heap)`, if it is known. With a proof it is known past the window too.
    #[inline]
    pub fn value(&self, heap: u64) -> Option<u64> {
        let computed = usize::try_from(heap).ok().and_then(|heap| self.computed.get(heap));
        let later =
            || self.proved.as_ref().map_or_else(|| self.automatic.as_ref()?.value(heap), |proved| proved.value(heap));
        computed.map(u64::from).or_else(later).or_else(|| self.chain.as_ref()?.value(heap))
    }

    /// The values from `heap` on, for as long as they are known.
    pub fn values_from(&self, heap: u64) -> Box<dyn Iterator<Item = u64> + '_> {
        match &self.automatic {
            Some(automatic) => Box::new(automatic.values(heap)),
            None => Box::new((heap..).map_while(|heap| self.value(heap))),
        }
    }

    /// The values of the window, from heap 0.
    pub fn iter(&self) -> impl Iterator<Item = u64> + '_ {
        let pattern = self.proved.iter().map(Proved::pattern);
        // Lap by lap, which spares a division for each heap.
        let later = pattern.flat_map(move |Pattern { period, saltus, .. }| {
            let last_lap = self.computed.len() - period as usize..self.computed.len();
            (1..).flat_map(move |laps| last_lap.clone().map(move |heap| self.at(heap) + laps * saltus))
        });
        let later = later.chain(self.values_from(self.computed.len() as u64));
        self.computed.iter().map(u64::from).chain(later.take(self.len - self.computed.len()))
    }

    /// The last heap of the window.
    pub fn heaps(&self) -> usize {
        self.len.saturating_sub(1)
    }

    /// The values that were computed one by one.
    pub fn computed(&self) -> &Values {
        &self.computed
    }

    /// The proof that gives the others.
    pub fn proved(&self) -> Option<&Proved> {
        self.proved.as_ref()
    }

    /// The automaton that gives the others.
    pub fn automatic(&self) -> Option<&Automatic> {
        self.automatic.as_ref()
    }

    /// The chain that gives the others.
    pub fn chain(&self) -> Option<&Chain> {
        self.chain.as_ref()
    }

    /// Whether there are no others.
    pub fn is_computed(&self) -> bool {
        self.proved.is_none() && self.automatic.is_none() && self.chain.is_none()
    }

    /// The largest value of the window, and its first heap.
    pub fn peak(&self) -> (u64, u64) {
        self.peak_up_to(self.heaps() as u64)
    }

    /// The same of the heaps `0..=last` of the window.
    pub fn peak_up_to(&self, last: u64) -> (u64, u64) {
        if let Some(peak) = self.automatic.as_ref().and_then(|automatic| automatic.automaton().peak(last)) {
            return peak;
        }
        let (start, first) = match self.computed.len() as u64 {
            len if last + 1 < len => ((0, 0), 0),
            // Under a pattern no value is above the one a period later, so only the last period can be higher.
            // In a chain one of the last two heaps has the largest value.
            len => {
                let span = self.proved.as_ref().map_or(2, |proved| proved.pattern().period);
                (self.computed.peak(), len.max((last + 1).saturating_sub(span)))
            }
        };
        let later = (first..=last).filter_map(|heap| Some((self.value(heap)?, heap)));
        later.fold((start.0.into(), start.1 as u64), |peak, next| if next.0 > peak.0 { next } else { peak })
    }

    /// The heaps `0..=last` of the window as an array.
    pub fn written_out(&self, last: usize) -> Result<Cow<'_, Values>> {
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
    pub(super) fn compare(&self, other: &Sequence) -> std::cmp::Ordering {
        match self.proved.as_ref().zip(other.proved.as_ref()) {
            Some((ours, theirs)) if ours.matches(theirs) => std::cmp::Ordering::Equal,
            _ if self.automatic().zip(other.automatic()).is_some_and(|(a, b)| a.automaton() == b.automaton()) => {
                std::cmp::Ordering::Equal
            }
            _ if self.chain.is_some() && self.chain == other.chain => std::cmp::Ordering::Equal,
            _ => self.iter().cmp(other.iter()),
        }
    }

    fn at(&self, heap: usize) -> u64 {
        self.computed.at(heap).into()
    }
}
