//! The memory that the cores share: the tables at work, and those kept for a later stage.

use std::collections::BTreeMap;

use super::three_heap::Tables;
use crate::Game;
use crate::engine::{Class, FIRST_STAGE};

/// Below this heap, building tables again costs a tenth of the time at most. A wide census has so many that they would be
/// most of its memory, so it keeps only as many as the default census has.
const SHALLOW: usize = 2048;
const SHALLOW_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct TableCache {
    /// By first member, each with its bytes.
    kept: BTreeMap<Game, (Tables, u64)>,
    kept_bytes: u64,
    working_bytes: u64,
}

impl TableCache {
    pub fn has(&self, class: &Class) -> bool {
        self.kept.get(&class.games[0]).is_some_and(|(tables, _)| tables.continues(class))
    }

    /// Sets `bytes` of `memory` aside, at the expense of kept tables, and returns those of `class` if they were kept.
    /// `None` if the classes at work leave too little.
    pub fn reserve(&mut self, class: &Class, bytes: u64, memory: u64) -> Option<Option<Tables>> {
        if self.working_bytes > 0 && self.working_bytes.saturating_add(bytes) > memory {
            return None;
        }
        self.working_bytes += bytes;
        let own = self.kept.remove(&class.games[0]);
        self.kept_bytes -= own.as_ref().map_or(0, |(_, bytes)| *bytes);
        while self.kept_bytes > memory.saturating_sub(self.working_bytes) {
            self.kept_bytes -= self.kept.pop_last().map_or(0, |(_, (_, bytes))| bytes);
        }
        Some(own.map(|(tables, _)| tables).filter(|tables| tables.continues(class)))
    }

    /// Whether `bytes` more may wait for a stage after `stage`. Half of the memory stays free for the proofs in between.
    pub fn can_spare(&self, bytes: u64, memory: u64, stage: usize) -> bool {
        let limit = match stage {
            // Building these again costs next to nothing.
            ..=FIRST_STAGE => 0,
            _ if stage < SHALLOW => SHALLOW_BYTES,
            _ => u64::MAX,
        };
        self.kept_bytes.saturating_add(bytes) <= limit.min(memory / 2)
    }

    /// Ends a reservation, and perhaps keeps a class's tables in its place.
    pub fn release(&mut self, bytes: u64, kept: Option<(Game, Tables)>) {
        self.working_bytes -= bytes;
        if let Some((game, tables)) = kept {
            self.kept_bytes += bytes;
            self.kept_bytes -= self.kept.insert(game, (tables, bytes)).map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn retain(&mut self, live: &dyn Fn(&Game) -> bool) {
        self.kept.retain(|game, _| live(game));
        self.kept_bytes = self.kept.values().map(|(_, bytes)| bytes).sum();
    }
}
