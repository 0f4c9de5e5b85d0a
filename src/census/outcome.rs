//! A finished run.

use std::fmt::Write as _;
use std::io::Write;
use std::sync::OnceLock;

use super::{Allowance, Finding, Job, Sequence, Shortage};
use crate::engine::two_heap::SlidingWindow;
use crate::game::Roster;
use crate::pattern::complexity;
use crate::store::row::{self, Row};
use crate::{Error, Game, Near, Pattern, Proved, Result, Values};

/// The rows of a census, with the values and proofs behind them.
#[derive(Clone, Debug)]
pub struct Outcome {
    rows: Vec<Row>,
    /// For each row, the index of its group and its place among that group's findings.
    places: Vec<(u32, u32)>,
    groups: Vec<Group>,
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
#[derive(Clone, Debug)]
pub(super) struct Group {
    pub games: Vec<Game>,
    findings: Vec<Finding>,
    sequence: Sequence,
    /// The nearest rule, if some of the games are unsettled.
    near: Option<Near>,
    /// The complexity of the window, if it has a nearest rule.
    complexity: Option<u64>,
    /// The window as an array, once [`Outcome::values`] has had to write that out.
    array: OnceLock<Option<Values>>,
}

impl Group {
    pub fn new(games: Vec<Game>, findings: Vec<Finding>, sequence: Sequence, near: Option<Near>) -> Group {
        let complexity = near.and_then(|_| complexity(sequence.computed()));
        Group { games, findings, sequence, near, complexity, array: OnceLock::new() }
    }

    fn outcomes(&self, pattern: Pattern) -> Option<Pattern> {
        // A chain may end too far out for its heaps to be read.
        match self.findings.iter().find_map(|finding| finding.proved()?.chain()) {
            Some(chain) => Some(Pattern { period: 1, saltus: 0, preperiod: chain.last_loss() + 1 }),
            None => pattern.of_outcomes(|heap| self.sequence.value(heap)),
        }
    }

    /// The cells that the games share, as the row of the first one before its finding is entered.
    fn shared_cells(&self) -> Row {
        let (max_value, max_heap) = self.sequence.peak();
        // The games of a sequence that have a pattern all have the same one.
        let pattern = self.findings.iter().find_map(Finding::pattern);
        Row {
            game: self.games.iter().min().expect("a group has a game").clone(),
            pattern: None,
            proof: None,
            heaps: self.sequence.heaps() as u64,
            max_value,
            max_heap,
            same_as: None,
            note: String::new(),
            near: self.near,
            name: String::new(),
            refuted: None,
            outcomes: pattern.and_then(|pattern| self.outcomes(pattern)),
            complexity: self.complexity,
        }
    }
}

/// The row of `game`, from its finding and the `shared` cells of its group.
fn row(game: Game, finding: &Finding, shared: &Row) -> Row {
    let pattern = finding.pattern();
    let proof = finding.theorem().map(String::from);
    Row {
        same_as: Some(&shared.game).filter(|first| **first != game).cloned(),
        note: finding.note(shared.heaps),
        near: shared.near.filter(|_| pattern.is_none() && proof.is_none()),
        complexity: shared.complexity.filter(|_| pattern.is_none() && proof.is_none()),
        refuted: finding.refutation(),
        outcomes: shared.outcomes.filter(|_| pattern.is_some()),
        game,
        pattern,
        proof,
        ..shared.clone()
    }
}

impl Entry<'_> {
    /// The first `most` values of the period that starts at the preperiod, which may lie past the window.
    pub(crate) fn periodic_part(&self, most: u64) -> Option<Vec<u64>> {
        let Pattern { period, preperiod, .. } = self.finding.pattern()?;
        let value = |heap| self.sequence.value(heap).or_else(|| self.finding.proved()?.value(heap));
        Some((preperiod..preperiod + period.min(most)).filter_map(value).collect())
    }
}

impl Outcome {
    pub(super) fn new(
        job: &Job,
        mut groups: Vec<Group>,
        cutoff: Option<Cutoff>,
        backend: String,
        steps: u64,
    ) -> Outcome {
        // Classes that went different ways through the stages can still be equal in the window.
        groups.sort_by(|a, b| a.sequence.compare(&b.sequence));
        groups.dedup_by(|later, kept| {
            let same = later.sequence.compare(&kept.sequence).is_eq();
            if same {
                kept.games.append(&mut later.games);
                kept.findings.append(&mut later.findings);
                kept.near = kept.near.or(later.near);
                kept.complexity = kept.complexity.or(later.complexity);
            }
            same
        });
        let shared = Vec::from_iter(groups.iter().map(Group::shared_cells));
        // Rows are large, so the games are put in order before their rows are made.
        let mut members = Vec::new();
        for (index, group) in (0..).zip(&mut groups) {
            members.extend(std::mem::take(&mut group.games).into_iter().zip((0..).map(|place| (index, place))));
        }
        members.sort_unstable();
        let places: Vec<(u32, u32)> = members.iter().map(|member| member.1).collect();
        let rows = Vec::from_iter(members.into_iter().map(|(game, (index, place))| {
            row(game, &groups[index as usize].findings[place as usize], &shared[index as usize])
        }));
        let shard = job.shard.map(|shard| shard.tag(job));
        Outcome { rows, places, groups, memory: job.resources.memory, shard, backend, cutoff, window: None, steps }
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
        let Group { sequence, array, .. } = &self.groups[self.places[self.index(game)?].0 as usize];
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
        self.get(game)?.finding.proved()
    }

    /// The value of `heap` in `game`: in the window, or at any heap up to 10^18 if the game's row is proved.
    pub fn value(&self, game: &Game, heap: u64) -> Option<u64> {
        let Entry { finding, sequence, .. } = self.at(self.index(game)?);
        match finding {
            Finding::Proved(proved) => proved.value(heap),
            Finding::Automatic(automatic) => automatic.value(heap),
            Finding::Chained(chained) => chained.chain().value(heap),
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
        self.groups.swap_remove(self.places[index].0 as usize).sequence
    }

    fn at(&self, index: usize) -> Entry<'_> {
        let (group, place) = self.places[index];
        let Group { findings, sequence, .. } = &self.groups[group as usize];
        Entry { row: &self.rows[index], finding: &findings[place as usize], sequence }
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
