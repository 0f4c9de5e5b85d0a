//! The threads of one round: each worker takes classes from the queue until none is left.

use std::sync::{Condvar, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use super::card::Card;
use super::pace::work;
use super::queue::{CORES, FIRST_CARD, Queue, TeamId};
use super::shares::MemoryShares;
use super::{Class, Goal, Monitor, Refusal, Worker};
use crate::{Error, Result};

/// How long a worker with nothing to do waits before it asks again.
const PATIENCE: Duration = Duration::from_millis(5);

pub struct Round<'a> {
    pub goal: Goal,
    shares: MemoryShares,
    monitor: &'a Monitor,
    queue: Mutex<Queue>,
    changed: Condvar,
    idle_cores: Mutex<Vec<&'a mut Box<dyn Worker>>>,
    /// The monitor's area at the start. A pause waits for it to grow, so that saving often cannot stop a run.
    area: f64,
    failure: OnceLock<Error>,
}

/// Ends the round if its thread panics. The others would wait for that thread's classes for ever.
struct PanicGuard<'a, 'b>(&'a Round<'b>);

impl Drop for PanicGuard<'_, '_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.fail(Error::Failed("a worker has panicked".into()));
        }
    }
}

impl<'a> Round<'a> {
    pub fn new(
        queue: Queue,
        cores: &'a mut [Box<dyn Worker>],
        goal: Goal,
        shares: MemoryShares,
        monitor: &'a Monitor,
    ) -> Self {
        Round {
            goal,
            shares,
            monitor,
            queue: Mutex::new(queue),
            changed: Condvar::new(),
            idle_cores: Mutex::new(cores.iter_mut().collect()),
            area: monitor.area(),
            failure: OnceLock::new(),
        }
    }

    pub fn finish(self) -> (Queue, Result<()>) {
        self.monitor.set_ending_round(false);
        let queue = self.queue.into_inner().expect("a panic has already ended the round");
        (queue, self.failure.into_inner().map_or(Ok(()), Err))
    }

    pub fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().expect("nothing panics under this lock")
    }

    fn fail(&self, error: Error) {
        let _ = self.failure.set(error);
    }

    /// Has every worker put down its classes. The cores keep their tables.
    pub fn end_early(&self) {
        self.monitor.set_ending_round(true);
    }

    fn is_stopping(&self) -> bool {
        let paused = self.monitor.is_pausing() && self.monitor.area() > self.area;
        paused || self.monitor.wants_return() || self.failure.get().is_some()
    }

    /// Waits a moment for the queue to change. Returns false at once if the round is over.
    fn wait(&self) -> bool {
        self.wait_while(|queue| queue.len() > 0 || queue.teams.iter().any(|team| team.busy > 0))
    }

    fn wait_while(&self, pending: impl Fn(&Queue) -> bool) -> bool {
        let queue = self.queue();
        let waits = pending(&queue) && !self.is_stopping();
        if waits {
            drop(self.changed.wait_timeout(queue, PATIENCE));
        }
        waits
    }

    /// Runs the cores on the current thread pool. An idle one leaves its thread to the pool, where a two-heap game
    /// can use it.
    pub fn run_cores(&self) {
        while {
            rayon::scope(|scope| self.wake_cores(scope));
            self.wait()
        } {}
    }

    fn wake_cores<'scope>(&'scope self, scope: &rayon::Scope<'scope>) {
        let waiting = self.queue().len();
        let mut idle = self.idle_cores.lock().expect("nothing panics here");
        let keep = idle.len().saturating_sub(waiting);
        for core in idle.drain(keep..) {
            scope.spawn(move |scope| {
                self.run_core(&mut **core, scope);
                self.idle_cores.lock().expect("nothing panics here").push(core);
            });
        }
    }

    fn run_core<'scope>(&'scope self, core: &mut dyn Worker, scope: &rayon::Scope<'scope>) {
        let _guard = PanicGuard(self);
        loop {
            if self.take(CORES, core) {
                if let Err(error) = self.turn(CORES, core, |_| {}) {
                    self.fail(error);
                    self.hand_back(CORES, core);
                }
                self.wake_cores(scope);
            } else if !self.wait_while(|queue| queue.teams[FIRST_CARD..].iter().any(|card| card.busy > 0)) {
                return;
            }
        }
    }

    /// Runs a card on this thread, until the round ends or the card fails.
    pub fn run_card(&self, team: TeamId, card: &mut Card) {
        let _guard = PanicGuard(self);
        let outcome = self.serve(team, card);
        card.audit_in_hand();
        self.hand_back(team, &mut *card.worker);
        if let Err(error) = outcome {
            self.queue().teams[team].workers = 0;
            if self.queue().teams[CORES].workers == 0 {
                self.fail(Error::Failed(error.to_string()));
            }
            card.fail(&error);
        }
    }

    fn serve(&self, team: TeamId, card: &mut Card) -> Result<()> {
        let mut last_value = Instant::now();
        while !self.is_stopping() {
            card.audit.verdict()?;
            while self.take(team, &mut *card.worker) {
                card.note_opened();
            }
            let Some(last) = card.worker.in_hand().last() else {
                last_value = Instant::now();
                if self.wait() { continue } else { break }
            };
            let surplus = self.queue().surplus(team, work(last, self.goal.stage), last_value.elapsed().as_secs_f64());
            if surplus > 0 {
                self.release(team, &mut *card.worker, surplus, Queue::push_for_cores);
                continue;
            }
            let Card { worker, audit, .. } = card;
            if self.turn(team, &mut **worker, |class| audit.offer(class))? {
                last_value = Instant::now();
            }
            card.audit_if_idle();
        }
        Ok(())
    }

    /// Gives `worker` one more class, if the queue has one for it.
    fn take(&self, team: TeamId, worker: &mut dyn Worker) -> bool {
        let memory = if team == CORES { self.shares.cores } else { self.shares.integrated_card };
        // The lock is held throughout, so that a class is always either waiting or counted as held.
        let mut queue = self.queue();
        while let Some(mut waiting) = if self.is_stopping() { None } else { queue.take(team) } {
            let was_idle = worker.in_hand().is_empty();
            let Err((class, refusal)) = worker.open(waiting.class, self.goal, memory) else {
                queue.teams[team].held += waiting.work;
                queue.teams[team].busy += usize::from(was_idle);
                return true;
            };
            waiting.class = class;
            let Refusal::Unfit(cause) = refusal else {
                let keeper = worker.keeps(&waiting.class).then_some(team);
                queue.put_back(waiting, keeper);
                return false;
            };
            waiting.refused_by.push(team);
            if queue.able(&waiting).next().is_none() {
                self.fail(Error::Failed(cause));
            }
            queue.put_back(waiting, None);
        }
        false
    }

    /// Lets `worker` work once, and queues the classes that it returns. Says whether it found any value.
    fn turn(&self, team: TeamId, worker: &mut dyn Worker, mut returned: impl FnMut(&Class)) -> Result<bool> {
        let left = |classes: &[Class]| classes.iter().map(|class| work(class, self.goal.stage)).sum::<f64>();
        let began = Instant::now();
        let before = left(worker.in_hand());
        let held = self.held_by(worker);
        let classes = worker.advance(self.monitor)?;
        classes.iter().for_each(&mut returned);
        // A class that parts has more work left than before.
        let done = (before - left(worker.in_hand()) - left(&classes)).max(0.0);
        let still_held = self.held_by(worker);
        let mut queue = self.queue();
        let record = &mut queue.teams[team];
        record.held = (record.held + still_held - held).max(0.0);
        record.busy -= usize::from(worker.in_hand().is_empty());
        if done > 0.0 && held > 0.0 {
            record.done += done;
            record.pace.record(done, began.elapsed());
        }
        classes.into_iter().for_each(|class| queue.push(class, None));
        self.changed.notify_all();
        Ok(done > 0.0)
    }

    fn held_by(&self, worker: &dyn Worker) -> f64 {
        let queue = self.queue();
        worker.in_hand().iter().map(|class| queue.shared_work(class)).sum()
    }

    fn hand_back(&self, team: TeamId, worker: &mut dyn Worker) {
        self.release(team, worker, usize::MAX, |queue, class| queue.push(class, None));
    }

    fn release(&self, team: TeamId, worker: &mut dyn Worker, count: usize, push: fn(&mut Queue, Class)) {
        let classes = worker.close(count.min(worker.in_hand().len()));
        let mut queue = self.queue();
        queue.teams[team].busy -= usize::from(!classes.is_empty() && worker.in_hand().is_empty());
        for class in classes {
            queue.teams[team].held = (queue.teams[team].held - queue.shared_work(&class)).max(0.0);
            push(&mut queue, class);
        }
        self.changed.notify_all();
    }
}
