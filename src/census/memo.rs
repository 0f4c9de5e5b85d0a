//! What a search has found out about each game, kept from one stage to the next.

use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

use crate::Game;

/// One answer for each game. The threads that decide classes share it.
pub(super) struct Memo<T>(Mutex<FxHashMap<Game, T>>);

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Memo(Mutex::default())
    }

    pub fn get(&self, game: &Game) -> Option<T> {
        self.answers().get(game).cloned()
    }

    pub fn set(&self, game: &Game, answer: T) {
        self.answers().insert(game.clone(), answer);
    }

    fn answers(&self) -> MutexGuard<'_, FxHashMap<Game, T>> {
        self.0.lock().expect("nothing panics under this lock")
    }
}
