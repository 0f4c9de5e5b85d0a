//! A worker that is not trusted blindly: what it has computed, and the audit of that.

use std::collections::HashMap;

use super::audit::Audit;
use super::{Class, Worker};
use crate::{Error, Game, Result};

pub struct Card {
    pub worker: Box<dyn Worker>,
    pub audit: Audit,
    /// For each game, the first heap that this card was asked for.
    first_heaps: HashMap<Game, usize>,
    /// Why it takes no more classes.
    pub failure: Option<String>,
}

impl Card {
    /// The audit may use `memory` bytes.
    pub fn new(worker: Box<dyn Worker>, memory: u64) -> Card {
        Card { worker, audit: Audit::start(memory), first_heaps: HashMap::new(), failure: None }
    }

    /// Call it when the worker has opened a class.
    pub fn note_opened(&mut self) {
        let class = self.worker.in_hand().last().expect("a class was just opened");
        self.audit.expect(class);
        for game in &class.games {
            self.first_heaps.entry(game.clone()).or_insert(class.values.len());
        }
    }

    /// Offers the audit the new values of every class in hand.
    pub fn audit_in_hand(&mut self) {
        self.worker.in_hand().iter().for_each(|class| self.audit.offer(class));
    }

    /// Offers an idle audit the first class in hand: the same one each time, so that its tables serve again.
    pub fn audit_if_idle(&mut self) {
        if let Some(class) = self.worker.in_hand().first().filter(|_| self.audit.is_idle()) {
            self.audit.offer(class);
        }
    }

    /// Fails if a value of this card's is known to be wrong, until they have all been disowned.
    pub fn verdict(&self) -> Result<()> {
        match &self.failure {
            _ if self.first_heaps.is_empty() => Ok(()),
            Some(cause) if self.worker.is_discredited() => Err(Error::Failed(cause.clone())),
            _ => self.audit.verdict(),
        }
    }

    pub fn dismiss(&mut self, error: &Error) {
        self.failure.get_or_insert_with(|| error.to_string());
        self.worker.retire(&|_| false);
    }

    /// Drops every value that this card found, and all that followed from them.
    pub fn disown(&mut self, classes: &mut [Class]) {
        let first_heaps = std::mem::take(&mut self.first_heaps);
        for class in classes {
            let first = class.games.iter().filter_map(|game| first_heaps.get(game)).min();
            class.values.truncate(first.copied().unwrap_or(usize::MAX));
        }
    }
}
