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
            let Some(turn) = self.next_turn() else { break };
            let (class, first) = fresh[turn % fresh.len()];
            let heap = first + turn / 11 % (class.values.len() - first);
            self.check(class, turn / 7 % class.games.len(), heap, class.values.at(heap))?;
        }
        Ok(())
    }

    /// Checks one of the members' values at a split, if there is time for it.
    pub fn split(&mut self, class: &Class, next: &[u32]) -> Result<()> {
        let member = self.next_turn().map(|turn| turn % next.len());
        member.map_or(Ok(()), |member| self.check(class, member, class.values.len(), next[member]))
    }

    fn next_turn(&mut self) -> Option<usize> {
        // A prime stride reaches every class, member and position in a block.
        self.turn = self.turn.wrapping_add(1_000_003);
        (self.spent * SHARE <= self.began.elapsed()).then_some(self.turn)
    }

    fn check(&mut self, class: &Class, member: usize, heap: usize, theirs: u32) -> Result<()> {
        let (began, game) = (Instant::now(), &class.games[member]);
        let ours = direct::next(game, &class.values.iter().take(heap).collect::<Vec<_>>());
        self.spent += began.elapsed();
        if theirs == ours {
            return Ok(());
        }
        Err(Error::Failed(format!(
            "the GPU gave {theirs} for heap {heap} of {game}, and the CPU's check gives {ours}; \
             its latest values were dropped. Use --backend cpu or another adapter"
        )))
    }
}
