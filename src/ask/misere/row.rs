//! The verdict on one game in misère play.

use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::ask::OnProgress;
use crate::misere::{Found, Limit};
use crate::store::row::{GameClass, ProofStatus};
use crate::{Census, Game, Resources, Result};

/// Whether a game is solved in misère play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MisereStatus {
    /// It has a period or a tail, and every position has the genus of a position of Nim.
    Tame,
    /// It has a period or a tail, and is not tame.
    Wild,
    /// A limit came first. That does not show that its quotient is infinite.
    Open,
}

impl MisereStatus {
    /// The word in the `status` column.
    pub fn name(self) -> &'static str {
        match self {
            MisereStatus::Tame => "tame",
            MisereStatus::Wild => "wild",
            MisereStatus::Open => "open",
        }
    }
}

/// A row of a misère census. With serde it has the columns of the CSV.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MisereRow {
    /// The game.
    pub game: Game,
    /// Whether it is solved.
    pub status: MisereStatus,
    /// How many elements the quotient to the last heap has. With a period, that is the whole quotient.
    pub order: usize,
    /// How many of them are in the P-portion.
    pub p_portion: usize,
    /// The least period of the pretending function, if one is proved.
    pub period: Option<usize>,
    /// The first heap from which that period holds, which is at least 1.
    pub preperiod: Option<usize>,
    /// It is proved that a position with a heap above this one has the same winner as in normal play.
    pub tail: Option<usize>,
    /// The last heap of the quotient.
    pub last_heap: usize,
    /// The first heap that is not tame, if there is one up to the last.
    pub first_wild: Option<usize>,
    /// What ended the search before the game was solved, or before the heap that was asked for.
    pub limit: Option<Limit>,
    /// The game's proved class in normal play, if it has a tail but no period. An unsettled game is solved only as far
    /// as its normal values are known.
    pub normal: Option<GameClass>,
    /// Whether the column `code` has the game's set, if it has one.
    pub shows_set: bool,
}

impl MisereRow {
    pub(super) fn new(game: &Game, found: &Found) -> MisereRow {
        let period = found.period.map(|period| period.least(&found.quotient.heaps));
        let status = match found.first_wild {
            _ if !found.is_solved() => MisereStatus::Open,
            Some(_) => MisereStatus::Wild,
            None => MisereStatus::Tame,
        };
        MisereRow {
            game: game.clone(),
            status,
            order: found.quotient.monoid.order(),
            p_portion: found.quotient.losing.len(),
            period: period.map(|period| period.period),
            preperiod: period.map(|period| period.preperiod),
            tail: found.tail,
            last_heap: found.quotient.last_heap(),
            first_wild: found.first_wild,
            limit: found.limit.or((!found.is_solved()).then_some(Limit::Heaps)),
            normal: None,
            shows_set: false,
        }
    }
}

impl Serialize for MisereRow {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut row = serializer.serialize_struct("MisereRow", 12)?;
        let set = self.shows_set.then(|| self.game.as_set()).flatten();
        row.serialize_field("code", &set.unwrap_or_else(|| self.game.to_string()))?;
        row.serialize_field("id", &self.game.id())?;
        row.serialize_field("status", self.status.name())?;
        row.serialize_field("order", &self.order)?;
        row.serialize_field("p_portion", &self.p_portion)?;
        row.serialize_field("period", &self.period)?;
        row.serialize_field("preperiod", &self.preperiod)?;
        row.serialize_field("tail", &self.tail)?;
        row.serialize_field("last_heap", &self.last_heap)?;
        row.serialize_field("first_wild", &self.first_wild)?;
        row.serialize_field("limit", &self.limit.map(Limit::name))?;
        row.serialize_field("normal", &self.normal.map(GameClass::name))?;
        row.end()
    }
}

/// Gives each row whose solution rests on normal play its class in a default census, with automata if `automatic`.
pub(super) fn add_normal_classes(
    rows: &mut [MisereRow],
    automatic: bool,
    resources: &Resources,
    on_progress: impl OnProgress,
) -> Result<()> {
    let rows = Vec::from_iter(rows.iter_mut().filter(|row| row.tail.is_some() && row.period.is_none()));
    if rows.is_empty() {
        return Ok(());
    }
    let census = Census::new(rows.iter().map(|row| row.game.clone())).automatic(automatic);
    let outcome = census.resources(resources.clone()).run_with(on_progress)?;
    for row in rows {
        let proved = outcome.row(&row.game).filter(|normal| normal.proof_status() == ProofStatus::Proved);
        row.normal = Some(proved.map_or(GameClass::Unsettled, |normal| normal.game_class()));
    }
    Ok(())
}
