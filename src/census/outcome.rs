//! A finished run.

use std::fmt::Write as _;
use std::io::Write;
use std::sync::OnceLock;

use super::{Allowance, Finding, Job, Sequence, Shortage};
use crate::engine::two_heap::SlidingWindow;
use crate::game::Roster;
use crate::store::row::{self, Row};
use crate::{Error, Game, Near, Proved, Result, Values};

/// The rows of a census, with the values and proofs behind them.
#[derive(Clone, Debug)]
pub struct Outcome {
    rows: Vec<Row>,
    /// For each row, its finding and the index of its sequence.
    behind: Vec<(Finding, usize)>,
    /// The distinct sequences, each with its array once [`Outcome::values`] has had to write that out.
    sequences: Vec<(Sequence, OnceLock<Option<Values>>)>,
    memory: Option<u64>,
    /// The `shard` cell, if this is part of a census.
    shard: Option<String>,
    backend: String,
    /// Why an open-ended job ended short of its window, if it did.
    pub(crate) cutoff: Option<Cutoff>,
    /// The sliding window that gave the finding on the job's one game. Its sequence then has only the first values.
    pub(crate) window: Option<SlidingWindow>,
    /// What the engine counted.
    pub(crate) steps: u64,
}

/// Why an open-ended job ended short of its window.
#[derive(Clone, Copy, Debug)]
pub enum Cutoff {
    /// The caller said so.
    Stopped,
    /// The next stage would not have fitted.
    Memory(Shortage),
}

impl From<Cutoff> for Error {
    fn from(cutoff: Cutoff) -> Error {
        match cutoff {
            Cutoff::Stopped => Error::Cancelled,
            Cutoff::Memory(shortage) => {
                Error::Input(format!("no period is proved so far, and the search's next stage alone {shortage}"))
            }
        }
    }
}

/// Games with one sequence, and a finding for each.
pub(super) struct Finished {
    pub games: Vec<Game>,
    pub findings: Vec<Finding>,
    pub sequence: Sequence,
    /// For those of the games that are unsettled.
    pub near: Option<Near>,
}

impl Outcome {
    pub(super) fn new(
        job: &Job,
        mut all: Vec<Finished>,
        cutoff: Option<Cutoff>,
        backend: String,
        steps: u64,
    ) -> Outcome {
        // Classes that went different ways through the stages can still be equal in the window.
        all.sort_by(|a, b| a.sequence.compare(&b.sequence));
        all.dedup_by(|later, kept| {
            let same = later.sequence.compare(&kept.sequence).is_eq();
            if same {
                kept.games.append(&mut later.games);
                kept.findings.append(&mut later.findings);
                kept.near = kept.near.or(later.near);
            }
            same
        });
        let mut entries = Vec::with_capacity(all.iter().map(|found| found.games.len()).sum());
        let mut sequences = Vec::with_capacity(all.len());
        for Finished { games, findings, sequence, near } in all {
            let (first, heaps) = (games.iter().min().cloned(), sequence.heaps() as u64);
            let (max_value, max_heap) = sequence.peak();
            // The games of a sequence that have a pattern all have the same one.
            let shared = findings.iter().find_map(Finding::pattern);
            let outcomes = shared.and_then(|pattern| pattern.of_outcomes(|heap| sequence.value(heap)));
            for (game, finding) in games.into_iter().zip(findings) {
                let (pattern, note) = (finding.pattern(), finding.note(heaps));
                let proof = finding.theorem().map(String::from);
                let same_as = first.as_ref().filter(|first| **first != game).cloned();
                let near = near.filter(|_| pattern.is_none() && proof.is_none());
                let name = String::new();
                let refuted = finding.refutation();
                let outcomes = outcomes.filter(|_| pattern.is_some());
                let row = Row {
                    game,
                    pattern,
                    proof,
                    heaps,
                    max_value,
                    max_heap,
                    same_as,
                    note,
                    near,
                    name,
                    refuted,
                    outcomes,
                };
                entries.push((row, (finding, sequences.len())));
            }
            sequences.push((sequence, OnceLock::new()));
        }
        entries.sort_unstable_by(|a, b| a.0.game.cmp(&b.0.game));
        let ((rows, behind), shard) = (entries.into_iter().unzip(), job.shard.map(|shard| shard.tag(job)));
        Outcome { rows, behind, sequences, memory: job.resources.memory, shard, backend, cutoff, window: None, steps }
    }

    /// One row a game, in digit order.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    /// The row of `game`, if it is in the census.
    pub fn row(&self, game: &Game) -> Option<&Row> {
        Some(&self.rows[self.index(game)?])
    }

    /// All that is known of `game`, if it is in the census.
    pub fn get(&self, game: &Game) -> Option<Entry<'_>> {
        Some(self.at(self.index(game)?))
    }

    /// The values of `game` in the window, if it is in the census.
    ///
    /// Those of a proved game are written out by the first call, which gives `None` if they alone would pass the
    /// census's memory. [`Outcome::proved`] gives any of them without that.
    pub fn values(&self, game: &Game) -> Option<&Values> {
        let (sequence, array) = &self.sequences[self.behind[self.index(game)?].1];
        if sequence.is_computed() {
            return Some(sequence.computed());
        }
        let write_out = || {
            let width = if sequence.proved().is_some_and(|proved| proved.pattern().saltus == 0) { 2 } else { 4 };
            let fits = width * sequence.heaps() as u64 <= Allowance::new(self.memory).bytes();
            fits.then(|| Some(sequence.written_out(sequence.heaps()).ok()?.into_owned()))?
        };
        array.get_or_init(write_out).as_ref()
    }

    /// The proved pattern of `game`, which gives its value at any heap.
    pub fn proved(&self, game: &Game) -> Option<&Proved> {
        self.behind[self.index(game)?].0.proved()
    }

    /// The value of `heap` in `game`: in the window, or at any heap up to 10^18 if the game's row is proved.
    pub fn value(&self, game: &Game, heap: u64) -> Option<u64> {
        let Entry { finding, sequence, .. } = self.at(self.index(game)?);
        match finding {
            Finding::Proved(proved) => proved.value(heap),
            Finding::Automatic(automatic) => automatic.value(heap),
            _ => sequence.value(heap).filter(|_| heap <= sequence.heaps() as u64),
        }
    }

    /// What computed the values, in words.
    pub fn backend(&self) -> &str {
        &self.backend
    }

    /// Writes the census CSV.
    pub fn write_csv(&self, out: impl Write) -> Result<()> {
        row::write_csv(&self.rows, self.shard.as_deref(), out)
    }

    /// Writes a line a game: its code, then its values, separated by spaces.
    pub fn write_values(&self, mut out: impl Write) -> Result<()> {
        let mut text = String::new();
        for Entry { row, sequence, .. } in self.entries() {
            let _ = write!(text, "{}", row.game);
            for value in sequence.iter() {
                let _ = write!(text, " {value}");
                if text.len() >= 1 << 16 {
                    out.write_all(text.as_bytes())?;
                    text.clear();
                }
            }
            text.push('\n');
        }
        Ok(out.write_all(text.as_bytes())?)
    }

    /// With each row's name from `roster`. Not part of the API.
    #[doc(hidden)]
    pub fn named(mut self, roster: &Roster) -> Outcome {
        self.rows.iter_mut().for_each(|row| row.name = roster.name(&row.game).into());
        self
    }

    /// All that is known of each game, in digit order. Not part of the API.
    #[doc(hidden)]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'_>> {
        (0..self.rows.len()).map(|index| self.at(index))
    }

    /// All that is known of `game`, which must be in the census. Not part of the API.
    #[doc(hidden)]
    pub fn entry(&self, game: &Game) -> Entry<'_> {
        self.get(game).expect("the game is in the census")
    }

    /// The sliding window that gave the finding, if one did. Not part of the API.
    #[doc(hidden)]
    pub fn window(&self) -> Option<&SlidingWindow> {
        self.window.as_ref()
    }

    /// The sequence of `game`, which must be in the census.
    pub(crate) fn into_sequence(mut self, game: &Game) -> Sequence {
        let index = self.index(game).expect("the game is in the census");
        self.sequences.swap_remove(self.behind[index].1).0
    }

    fn at(&self, index: usize) -> Entry<'_> {
        let (finding, sequence) = &self.behind[index];
        Entry { row: &self.rows[index], finding, sequence: &self.sequences[*sequence].0 }
    }

    fn index(&self, game: &Game) -> Option<usize> {
        self.rows.binary_search_by(|row| row.game.cmp(game)).ok()
    }
}

/// All that is known of one game.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// The finding as a census row.
    pub row: &'a Row,
    /// What was found.
    pub(crate) finding: &'a Finding,
    /// The values.
    pub sequence: &'a Sequence,
}

impl<'a> Entry<'a> {
    /// What was found. Not part of the API.
    #[doc(hidden)]
    pub fn finding(&self) -> &'a Finding {
        self.finding
    }
}
