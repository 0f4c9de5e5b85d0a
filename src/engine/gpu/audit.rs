//! Checks a sample of the GPU's values by the direct enumeration, as they arrive.

use std::time::{Duration, Instant};

use crate::engine::{Class, direct};
use crate::{Error, Result};

/// One part in this many of the time goes to checking.
const SHARE: u32 = 16;

pub struct Audit {
    began: Instant,
    spent: Duration,
    turn: usize,
}

impl Audit {
    pub fn new() -> Audit {
        Audit { began: Instant::now(), spent: Duration::ZERO, turn: 0 }
    }

    /// Checks new values while there is time for it: each of `fresh` is a class and its first new heap.
    pub fn sample(&mut self, fresh: &[(&Class, usize)]) -> Result<()> {
        for _ in fresh {
            if self.spent * SHARE > self.began.elapsed() {
                break;
            }
            // A prime stride reaches every class, member and position in a block.
            self.turn = self.turn.wrapping_add(1_000_003);
            let (class, first) = fresh[self.turn % fresh.len()];
            let game = &class.games[self.turn / 7 % class.games.len()];
            let heap = first + self.turn / 11 % (class.values.len() - first);
            let began = Instant::now();
            let before: Vec<u32> = class.values.iter().take(heap).collect();
            let (theirs, ours) = (class.values.at(heap), direct::next(game, &before));
            self.spent += began.elapsed();
            if theirs != ours {
                return Err(Error::Failed(format!(
                    "the GPU gave {theirs} for heap {heap} of {game}, and the CPU's check gives {ours}; \
                     its latest values were dropped. Use --backend cpu or another adapter"
                )));
            }
        }
        Ok(())
    }
}
