//! What a census says about one game: one record for the CSV, JSON, Python and the report.

mod columns;
pub(super) mod near;
pub(super) mod refutation;

use std::fmt;

use serde::Serialize;

pub(super) use columns::{COLUMNS, original_columns};
pub use columns::{RowWriter, write_csv};
pub use refutation::Refutation;

use crate::game::is_family_of_sets;
use crate::{Game, Near, Pattern};

/// The theorems that prove a pattern, as the `proof` column names them.
const PATTERN_THEOREMS: [&str; 3] = ["exact-period", "carry-types", "no-split"];

/// The theorems that settle a game with no pattern, each with the class that such a game has.
const CLASS_THEOREMS: [(&str, GameClass); 3] =
    [("automaton", GameClass::Automatic), ("chain", GameClass::Chained), ("chain-end", GameClass::Chained)];

/// Every name that the `proof` column can hold.
pub(super) fn theorems() -> impl Iterator<Item = &'static str> {
    PATTERN_THEOREMS.into_iter().chain(CLASS_THEOREMS.map(|(theorem, _)| theorem))
}

/// One line of the census CSV. It serializes as a map from that file's columns to numbers, text and nulls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The game.
    pub game: Game,
    /// The pattern that the window shows, unless it was refuted.
    pub pattern: Option<Pattern>,
    /// The name of the theorem that settles the game, if one does.
    pub proof: Option<String>,
    /// The window is heaps `0..=heaps`.
    pub heaps: u64,
    /// The largest value in the window.
    pub max_value: u64,
    /// The first heap with that value.
    pub max_heap: u64,
    /// The first game of the census with the same values in the window, if that is another game.
    pub same_as: Option<Game>,
    /// A remark for people to read, such as why an observed pattern is undecided. Often empty.
    pub note: String,
    /// For an unsettled game, the period and saltus that its window comes nearest to.
    pub near: Option<Near>,
    /// What the user called the game, such as `kayles` or `S(2,5,7)`. Empty unless that differs from its code and id.
    pub name: String,
    /// For an unsettled game, a pattern that the window suggests and that is false.
    pub refuted: Option<Refutation>,
    /// For a game with a pattern, the least period and preperiod of its outcomes: of which heaps have the value 0.
    pub outcomes: Option<Pattern>,
    /// For an unsettled game, the fewest pieces that the differences in the window's second half can be cut into, each
    /// a copy of an earlier run or one difference. The most regular games have the least.
    pub complexity: Option<u64>,
}

impl Row {
    /// The game as the `code` column has it. That is its code, unless it came in a family of sets such as `S(x,x,x)`:
    /// then it is its set.
    pub fn code(&self) -> String {
        self.as_set(&self.game).unwrap_or_else(|| self.game.to_string())
    }

    /// `game` as a set, if this row's family calls for that.
    fn as_set(&self, game: &Game) -> Option<String> {
        is_family_of_sets(&self.name).then(|| game.as_set())?
    }

    /// The kind of regularity that the values have.
    pub fn game_class(&self) -> GameClass {
        match self.pattern {
            Some(Pattern { saltus: 0, .. }) => GameClass::Periodic,
            Some(_) => GameClass::Arithmetic,
            None => CLASS_THEOREMS
                .into_iter()
                .find(|&(theorem, _)| self.proof.as_deref() == Some(theorem))
                .map_or(GameClass::Unsettled, |(_, class)| class),
        }
    }

    /// How certain that regularity is.
    pub fn proof_status(&self) -> ProofStatus {
        match self.game_class() {
            GameClass::Unsettled => ProofStatus::Open,
            _ if self.proof.is_some() => ProofStatus::Proved,
            _ => ProofStatus::Observed,
        }
    }

    /// The name of [`Row::game_class`], as in the `class` column.
    pub fn class(&self) -> &'static str {
        self.game_class().name()
    }

    /// The name of [`Row::proof_status`], as in the `status` column.
    pub fn status(&self) -> &'static str {
        self.proof_status().name()
    }

    /// The pattern, unless its first period lies past the window, as that of a late period does.
    pub(crate) fn pattern_in_window(&self) -> Option<Pattern> {
        self.pattern.filter(|pattern| pattern.preperiod.saturating_add(pattern.period) <= self.heaps)
    }

    /// The first game of the census with this row's values, which may be the row's own.
    pub(crate) fn first_of_sequence(&self) -> &Game {
        self.same_as.as_ref().unwrap_or(&self.game)
    }
}

/// The kind of regularity that a game's values have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum GameClass {
    /// From some heap on, the values repeat.
    Periodic,
    /// From some heap on, the values repeat with a saltus added each time.
    Arithmetic,
    /// The values have no period, and a finite automaton gives them all.
    Automatic,
    /// The values keep a period with a saltus, but for a twist of their low bits and a chain of exceptions.
    Chained,
    /// No regularity is known.
    Unsettled,
}

impl GameClass {
    /// Every class, in the order that summaries list them.
    pub const ALL: &[GameClass] = &[Self::Periodic, Self::Arithmetic, Self::Automatic, Self::Chained, Self::Unsettled];

    /// The word in the `class` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Periodic => "periodic",
            Self::Arithmetic => "arithmetic",
            Self::Automatic => "automatic",
            Self::Chained => "chained",
            Self::Unsettled => "unsettled",
        }
    }

    /// The word in a sentence, where `arithmetic` is `arithmetic-periodic`.
    pub(crate) fn adjective(self) -> &'static str {
        if self == Self::Arithmetic { "arithmetic-periodic" } else { self.name() }
    }
}

impl fmt::Display for GameClass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How certain a game's class is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProofStatus {
    /// A theorem shows it for every heap.
    Proved,
    /// The window shows a pattern that is neither proved nor refuted.
    Observed,
    /// The game is unsettled.
    Open,
}

impl ProofStatus {
    /// The word in the `status` column.
    pub fn name(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Observed => "observed",
            Self::Open => "open",
        }
    }

    /// The status with this name, in any case.
    pub(super) fn named(name: &str) -> Option<ProofStatus> {
        [Self::Proved, Self::Observed, Self::Open].into_iter().find(|status| status.name().eq_ignore_ascii_case(name))
    }
}

impl fmt::Display for ProofStatus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
