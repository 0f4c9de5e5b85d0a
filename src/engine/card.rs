//! A worker that is not trusted blindly: what it has computed, the audit of that, and how it failed.

use std::collections::HashMap;
use std::time::Duration;

use super::audit::Audit;
use super::opener::wait_for;
use super::{Class, Worker};
use crate::{Error, Game, Result};

/// How long a card that has failed gets to close. One that still answers needs far less.
const CLOSING: Duration = Duration::from_secs(1);

pub struct Card {
    pub worker: Box<dyn Worker>,
    pub audit: Audit,
    /// For each game, the first heap that this card was asked for.
    first_heaps: HashMap<Game, usize>,
    /// Why it takes no more classes.
    pub failure: Option<String>,
    has_warned: bool,
}

impl Card {
    pub fn new(worker: Box<dyn Worker>) -> Card {
        Card { worker, audit: Audit::start(), first_heaps: HashMap::new(), failure: None, has_warned: false }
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

    /// Offers an idle audit the first class in hand. That is the same one each time, so its tables serve again.
    pub fn audit_if_idle(&mut self) {
        if let Some(class) = self.worker.in_hand().first().filter(|_| self.audit.is_idle()) {
            self.audit.offer(class);
        }
    }

    /// Fails if a value of this card's is known to be wrong, until they have all been dropped.
    pub fn check(&self) -> Result<()> {
        match &self.failure {
            _ if self.first_heaps.is_empty() => Ok(()),
            Some(cause) if self.worker.is_discredited() => Err(Error::Failed(cause.clone())),
            _ => self.audit.verdict(),
        }
    }

    /// From now on it gets no class.
    pub fn fail(&mut self, error: &Error) {
        self.failure.get_or_insert_with(|| error.to_string());
        self.worker.retire(&|_| false);
    }

    /// Tells `warn` of its failure, if it has one that has not been told.
    pub fn warn_once(&mut self, warn: fn(&str)) {
        if let Some(cause) = self.failure.as_ref().filter(|_| !self.has_warned) {
            warn(&format!("{}: {cause}; its classes go to the other workers", self.worker.name()));
            self.has_warned = true;
        }
    }

    /// What a summary should say of it.
    pub fn notes(&self) -> Vec<String> {
        let failure = self.failure.as_ref().map(|cause| format!("dismissed, as {cause}"));
        [format!("{} values audited", self.audit.checked())].into_iter().chain(failure).collect()
    }

    /// Drops every value that this card found, and all that followed from them.
    pub fn drop_values(&mut self, classes: &mut [Class]) {
        let first_heaps = std::mem::take(&mut self.first_heaps);
        for class in classes {
            let first = class.games.iter().filter_map(|game| first_heaps.get(game)).min();
            class.values.truncate(first.copied().unwrap_or(usize::MAX));
        }
    }

    /// Closing a device waits for its work to end, which on a hung card is never. So a card that has failed is closed
    /// on a thread that can be left behind.
    pub fn close(self) {
        let Card { worker, failure, .. } = self;
        if failure.is_some()
            && let Ok(thread) = std::thread::Builder::new().spawn(move || drop(worker))
        {
            wait_for(&thread, CLOSING);
        }
    }
}
