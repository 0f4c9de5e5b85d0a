//! Computes a card's values again by the CPU's fast method, on a thread of its own, for as many as there is time.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::Duration;

use super::{Class, Crew, Goal, Monitor, thread_pool};
use crate::{Error, Game, Result};

/// How many heaps are computed between two comparisons.
const STRIDE: usize = 2048;

/// The most bytes of values that wait, or a quarter of the audit's memory if that is less. The oldest go unchecked.
const BACKLOG: u64 = 64 << 20;

/// A class whose values from heap `first` on are the card's.
struct Sample {
    class: Class,
    first: usize,
}

#[derive(Default)]
struct State {
    backlog: VecDeque<Sample>,
    /// The bytes that the backlog holds.
    stored: u64,
    /// The bytes for the backlog and the tables together. A class whose tables do not fit goes unchecked.
    memory: u64,
    busy: bool,
    checked: u64,
    mismatch: Option<String>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    monitor: Monitor,
}

pub struct Audit {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
    /// For each game, the first of the card's heaps that has not been offered.
    unoffered: HashMap<Game, usize>,
}

impl Audit {
    pub fn start() -> Audit {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let run = move || drop(thread_pool(1).map(|pool| pool.install(|| theirs.run())));
        Audit { shared, thread: std::thread::Builder::new().spawn(run).ok(), unoffered: HashMap::new() }
    }

    /// From now on it uses at most `memory` bytes.
    pub fn set_memory(&self, memory: u64) {
        self.shared.state().memory = memory;
    }

    /// Notes that the next values of `class` will be the card's.
    pub fn expect(&mut self, class: &Class) {
        self.unoffered.extend(class.games.iter().map(|game| (game.clone(), class.values.len())));
    }

    /// Adds the new values of `class` to the backlog.
    pub fn offer(&mut self, class: &Class) {
        let Some(&first) = self.unoffered.get(&class.games[0]).filter(|&&first| first < class.values.len()) else {
            return;
        };
        self.expect(class);
        let mut state = self.shared.state();
        while state.stored > state.backlog_limit() {
            state.stored -= state.backlog.pop_front().map_or(0, |oldest| bytes(&oldest.class));
        }
        state.stored += bytes(class);
        state.backlog.push_back(Sample { class: class.clone(), first });
        self.shared.changed.notify_all();
    }

    pub fn is_idle(&self) -> bool {
        self.shared.state().is_idle()
    }

    /// Gives the backlog up to `patience` more.
    pub fn wait(&self, patience: Duration) {
        drop(self.shared.changed.wait_timeout_while(self.shared.state(), patience, |state| !state.is_idle()));
    }

    /// Fails once a value has been found wrong.
    pub fn verdict(&self) -> Result<()> {
        self.shared.state().mismatch.clone().map_or(Ok(()), |cause| Err(Error::Failed(cause)))
    }

    /// How many values have been found right.
    pub fn checked(&self) -> u64 {
        self.shared.state().checked
    }
}

impl Drop for Audit {
    fn drop(&mut self) {
        // Under the lock, or the thread might miss it just before it sleeps.
        let state = self.shared.state();
        self.shared.monitor.cancel();
        drop(state);
        self.shared.changed.notify_all();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// At most what a copy of the values of `class` takes.
fn bytes(class: &Class) -> u64 {
    4 * class.values.len() as u64
}

impl State {
    fn backlog_limit(&self) -> u64 {
        BACKLOG.min(self.memory / 4)
    }

    fn is_idle(&self) -> bool {
        self.mismatch.is_some() || !self.busy && self.backlog.is_empty()
    }
}

impl Shared {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }

    fn run(&self) {
        let mut crew = Crew::cpu();
        while let Some(sample) = self.next() {
            let mismatch = self.check(&mut crew, &sample);
            let mut state = self.state();
            state.busy = false;
            state.mismatch = state.mismatch.take().or(mismatch);
            self.changed.notify_all();
        }
    }

    /// The newest sample, which is the deepest.
    fn next(&self) -> Option<Sample> {
        let sleeps = |state: &mut State| state.backlog.is_empty() && !self.monitor.is_cancelled();
        let mut state = self.changed.wait_while(self.state(), sleeps).ok()?;
        let sample = state.backlog.pop_back().filter(|_| !self.monitor.is_cancelled())?;
        state.busy = true;
        state.stored -= bytes(&sample.class);
        Some(sample)
    }

    /// The first difference, in words.
    fn check(&self, crew: &mut Crew, Sample { class: theirs, first }: &Sample) -> Option<String> {
        let last = theirs.values.len() - 1;
        let state = self.state();
        let room = state.memory - state.backlog_limit();
        drop(state);
        if crew.needs(theirs, last) > room {
            return None;
        }
        let mut known = *first;
        let mut classes = vec![theirs.clone()];
        classes[0].values.truncate(known);
        while known <= last {
            let stage = last.min(known + STRIDE);
            // The class may come again with more values.
            crew.advance(&mut classes, Goal { stage, last: 2 * last }, u64::MAX, &self.monitor).ok()?;
            for ours in &classes {
                if let Some(heap) = (known..ours.values.len()).find(|&n| ours.values.at(n) != theirs.values.at(n)) {
                    let game = &ours.games[0];
                    let [theirs, ours] = [theirs, ours].map(|class| class.values.at(heap));
                    return Some(format!(
                        "the GPU gave {theirs} for heap {heap} of {game}, and the CPU's check gives {ours}, so all its \
                         values were dropped"
                    ));
                }
            }
            if self.monitor.is_cancelled() {
                break;
            }
            self.state().checked += (stage + 1 - known) as u64;
            known = stage + 1;
        }
        None
    }
}
