//! The splits that have a given nim-sum, in a code that leaves many heaps or has marks.

use std::ops::ControlFlow::{self, Continue};

use super::options::OnOption;
use crate::census::Sequence;
use crate::engine::many_part::SplitTable;
use crate::game::{GeneralCode, Rules};
use crate::proof::Partitions;
use crate::{Budget, Error, Game, Pattern, Result};

pub struct ManyParts<'a> {
    rules: Rules<'a>,
    source: Source<'a>,
}

enum Source<'a> {
    /// A table of every heap that is asked about.
    Table(SplitTable<'a>),
    /// A table of the first heaps, and a period by which the large parts of their splits can grow.
    Period(SplitTable<'a>, Pattern),
    Saltus(Partitions),
}

/// The least total at which every split into `parts` has a part that can lose a period.
fn first_long_total(parts: usize, pattern: Pattern) -> u64 {
    parts as u64 * (pattern.preperiod.max(1) + pattern.period)
}

impl<'a> ManyParts<'a> {
    /// For heaps up to `largest`, which `sequence` must reach.
    pub fn new(game: &'a Game, code: &'a GeneralCode, sequence: &Sequence, largest: u64) -> Result<Self> {
        let rules = Rules::of(game);
        let table_to = |last: u64| {
            let mut table = SplitTable::new(code, last as usize);
            sequence.values_from(0).take(last as usize + 1).try_for_each(|value| table.add_heap(|_| value as u32))?;
            Result::<_>::Ok(table)
        };
        // Only then does a heap of any size have few takes and few numbers of parts to try.
        let is_bounded = code.tail.is_empty() && rules.most_parts() < usize::MAX;
        let proved = sequence.proved().filter(|_| is_bounded);
        let limit = Budget::default().reach(game).max(sequence.computed().len() as u64);
        let source = if let Some(pattern) = proved.map(|proved| proved.pattern()).filter(|pattern| pattern.saltus == 0)
        {
            Source::Period(
                table_to(largest.min(first_long_total(rules.most_parts(), pattern) + pattern.period))?,
                pattern,
            )
        } else if let Some(partitions) = proved.and_then(|proved| Partitions::new(game, proved)) {
            Source::Saltus(partitions)
        } else if largest <= limit {
            Source::Table(table_to(largest)?)
        } else {
            return Err(Error::Input(format!(
                "the values of {game} are known, but its winning moves are listed only up to the limit of heap {limit}"
            )));
        };
        Ok(ManyParts { rules, source })
    }

    /// Finds the options of `heap` that leave `parts` heaps, at least two, whose values have the nim-sum `target`. For a
    /// digit such as `{2+}`, some number of parts stands for all larger ones.
    pub fn each(&self, heap: u64, parts: usize, target: u64, found: OnOption) -> ControlFlow<()> {
        for (take, digit) in self.rules.digits_up_to(heap).filter(|(_, digit)| digit.allows(parts)) {
            let total = heap - take;
            match &self.source {
                Source::Table(table) => table.splits(total as usize, digit, parts, target, found)?,
                Source::Period(table, pattern) => {
                    let laps = total.saturating_sub(first_long_total(parts, *pattern)) / pattern.period;
                    let short_total = (total - laps * pattern.period) as usize;
                    table.splits(short_total, digit, parts, target, &mut |split| {
                        let first_long = split.partition_point(|&part| part < pattern.preperiod);
                        share_laps(&mut split.to_vec(), first_long, laps, pattern.period, found)
                    })?;
                }
                Source::Saltus(partitions) => partitions.each(total, parts, target, found)?,
            }
        }
        Continue(())
    }
}

/// Finds every way to add `laps` periods to the parts of `split` from index `first` on.
fn share_laps(split: &mut [u64], first: usize, laps: u64, period: u64, found: OnOption) -> ControlFlow<()> {
    if laps == 0 {
        let mut sorted = split.to_vec();
        sorted.sort_unstable();
        return found(&sorted);
    }
    let least = if first + 1 == split.len() { laps } else { 0 };
    for own in least..=laps {
        split[first] += own * period;
        share_laps(split, first + 1, laps - own, period, found)?;
        split[first] -= own * period;
    }
    Continue(())
}
