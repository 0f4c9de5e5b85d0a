//! Opening the cards beside the work, once a run turns out long enough to repay it.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Worker;
use super::round::Round;
use crate::{Error, Result};

/// About what it costs to find the cards, open them and compile the kernels. A shorter job does without.
pub const OPENING: Duration = Duration::from_secs(2);

/// How often the work and the opening are looked at. It is small beside [`OPENING`].
const POLL: Duration = Duration::from_millis(10);

/// The next stage, which is at most this many times as deep, is all but certain to come. Later ones are not.
const NEXT_STAGE: f64 = 4.0;

/// Each card that was tried, or why it did not open.
pub type OpenedCards = Vec<Result<Box<dyn Worker>>>;

pub enum Opener {
    /// The run has yet to promise more work than `cost`, the time that `open` takes.
    Waiting {
        cost: Duration,
        open: Box<dyn FnOnce() -> OpenedCards + Send>,
    },
    Opening {
        cost: Duration,
        thread: JoinHandle<OpenedCards>,
    },
    /// No more cards will come.
    Done,
}

impl Opener {
    pub fn is_pending(&self) -> bool {
        !matches!(self, Opener::Done)
    }

    /// Follows `round` until its end closes the channel `ended`. Starts to open the cards if enough work is left, and
    /// ends the round once they are open, so that they join the next. The round never waits for them.
    pub fn follow(&mut self, round: &Round, began: Instant, ended: Receiver<()>) {
        let ahead = (round.goal.last as f64 / round.goal.stage.max(1) as f64).min(NEXT_STAGE).powi(2);
        while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            // Until a pace is known, the run is taken to be half done.
            let left = round.queue().seconds_for_all().map_or(began.elapsed().as_secs_f64(), |left| left * ahead);
            *self = match std::mem::replace(self, Opener::Done) {
                Opener::Waiting { cost, open } if left > cost.as_secs_f64() => std::thread::Builder::new()
                    .spawn(open)
                    .map_or(Opener::Done, |thread| Opener::Opening { cost, thread }),
                unchanged => unchanged,
            };
            if self.is_open() {
                return round.end_early();
            }
        }
    }

    fn is_open(&self) -> bool {
        matches!(self, Opener::Opening { thread, .. } if thread.is_finished())
    }

    /// The cards, if their opening has just ended.
    pub fn take_cards(&mut self) -> OpenedCards {
        match self.is_open().then(|| std::mem::replace(self, Opener::Done)) {
            Some(Opener::Opening { thread, .. }) => {
                thread.join().unwrap_or_else(|_| vec![Err(Error::Failed("the graphics driver failed".into()))])
            }
            _ => Vec::new(),
        }
    }

    /// At the end of a run. A process that exits while a driver is starting may crash, so the opening gets time to end.
    /// One that takes several times its usual cost has hung, and must not hold up the results.
    pub fn abandon(&mut self) {
        const TIMES_THE_COST: u32 = 5;
        if let Opener::Opening { cost, thread } = self {
            wait_for(thread, *cost * TIMES_THE_COST);
        }
    }
}

/// Waits for `thread` to end, for at most `patience`.
pub fn wait_for<T>(thread: &JoinHandle<T>, patience: Duration) {
    let began = Instant::now();
    while !thread.is_finished() && began.elapsed() < patience {
        std::thread::sleep(POLL);
    }
}
