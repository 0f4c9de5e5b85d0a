//! Computes a card's values again by the CPU's fast method, on a thread of its own, for as many as there is time.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::Duration;

use super::{Class, Crew, Goal, Monitor, thread_pool};
use crate::{Error, Game, Result};

/// How many heaps are computed between two comparisons.
const STRIDE: usize = 2048;

/// The most values that wait. Beyond that the oldest go unchecked.
const BACKLOG: usize = 1 << 24;

/// A class whose values from heap `first` on are the card's.
struct Stretch {
    class: Class,
    first: usize,
}

#[derive(Default)]
struct Ledger {
    backlog: VecDeque<Stretch>,
    /// The values that the backlog holds.
    stored: usize,
    busy: bool,
    checked: u64,
    mismatch: Option<String>,
}

#[derive(Default)]
struct Shared {
    ledger: Mutex<Ledger>,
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
    /// A class whose tables would pass `memory` bytes goes unchecked.
    pub fn start(memory: u64) -> Audit {
        let shared = Arc::<Shared>::default();
        let theirs = shared.clone();
        let run = move || drop(thread_pool(1).map(|pool| pool.install(|| theirs.run(memory))));
        Audit { shared, thread: std::thread::Builder::new().spawn(run).ok(), unoffered: HashMap::new() }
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
        let mut ledger = self.shared.ledger();
        while ledger.stored > BACKLOG {
            ledger.stored -= ledger.backlog.pop_front().map_or(0, |oldest| oldest.class.values.len());
        }
        ledger.stored += class.values.len();
        ledger.backlog.push_back(Stretch { class: class.clone(), first });
        self.shared.changed.notify_all();
    }

    pub fn is_idle(&self) -> bool {
        self.shared.ledger().is_idle()
    }

    /// Gives the backlog up to `patience` more.
    pub fn wait(&self, patience: Duration) {
        drop(self.shared.changed.wait_timeout_while(self.shared.ledger(), patience, |ledger| !ledger.is_idle()));
    }

    /// Fails once a value has been found wrong.
    pub fn verdict(&self) -> Result<()> {
        self.shared.ledger().mismatch.clone().map_or(Ok(()), |cause| Err(Error::Failed(cause)))
    }

    /// How many values have been found right.
    pub fn checked(&self) -> u64 {
        self.shared.ledger().checked
    }
}

impl Drop for Audit {
    fn drop(&mut self) {
        // Under the lock, or the thread might miss it just before it sleeps.
        let ledger = self.shared.ledger();
        self.shared.monitor.cancel();
        drop(ledger);
        self.shared.changed.notify_all();
        drop(self.thread.take().map(JoinHandle::join));
    }
}

impl Ledger {
    fn is_idle(&self) -> bool {
        self.mismatch.is_some() || !self.busy && self.backlog.is_empty()
    }
}

impl Shared {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().expect("nothing panics under this lock")
    }

    fn run(&self, memory: u64) {
        let mut crew = Crew::cpu();
        while let Some(stretch) = self.next() {
            let mismatch = self.check(&mut crew, &stretch, memory);
            let mut ledger = self.ledger();
            (ledger.busy, ledger.mismatch) = (false, ledger.mismatch.take().or(mismatch));
            self.changed.notify_all();
        }
    }

    /// The newest stretch, which is the deepest.
    fn next(&self) -> Option<Stretch> {
        let sleeps = |ledger: &mut Ledger| ledger.backlog.is_empty() && !self.monitor.is_cancelled();
        let mut ledger = self.changed.wait_while(self.ledger(), sleeps).ok()?;
        let stretch = ledger.backlog.pop_back().filter(|_| !self.monitor.is_cancelled())?;
        (ledger.busy, ledger.stored) = (true, ledger.stored - stretch.class.values.len());
        Some(stretch)
    }

    /// The first difference, in words.
    fn check(&self, crew: &mut Crew, Stretch { class: theirs, first }: &Stretch, memory: u64) -> Option<String> {
        let (mut known, last) = (*first, theirs.values.len() - 1);
        if crew.needs(theirs, last) > memory {
            return None;
        }
        let mut classes = vec![theirs.clone()];
        classes[0].values.truncate(known);
        while known <= last {
            let stage = last.min(known + STRIDE);
            // The class may come again with more values.
            crew.advance(&mut classes, Goal { stage, last: 2 * last }, u64::MAX, &self.monitor).ok()?;
            for ours in &classes {
                if let Some(heap) = (known..ours.values.len()).find(|&n| ours.values.at(n) != theirs.values.at(n)) {
                    let (game, theirs, ours) = (&ours.games[0], theirs.values.at(heap), ours.values.at(heap));
                    return Some(format!(
                        "the GPU gave {theirs} for heap {heap} of {game}, and the CPU's check gives {ours}, so all its \
                         values were dropped"
                    ));
                }
            }
            if self.monitor.is_cancelled() {
                break;
            }
            self.ledger().checked += (stage + 1 - known) as u64;
            known = stage + 1;
        }
        None
    }
}
