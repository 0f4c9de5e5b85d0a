//! The one interface behind which cores and cards compute values.

use super::{Class, Monitor};
use crate::{Game, Result};

/// How far classes are to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// The heap to reach now.
    pub stage: usize,
    /// The heap that later stages may ask for. Tables that are to be kept must suit it.
    pub last: usize,
}

impl Goal {
    /// A goal with no later stage.
    pub fn only(heaps: usize) -> Goal {
        Goal { stage: heaps, last: heaps }
    }
}

/// Why a worker hands a class straight back.
#[derive(Debug)]
pub enum Refusal {
    /// It has no room until some other class is done.
    Busy,
    /// It can never take the class to this stage. The text says why.
    Unfit(String),
}

/// A core, which holds one class at a time, or a card, which holds many.
///
/// A class is *in hand* from [`Worker::open`] until `advance` or `close` returns it. Its tables may outlive that, so
/// that opening it again costs nothing.
pub trait Worker: Send {
    /// What it is, for a summary.
    fn name(&self) -> String;

    /// About how many bytes of the host's memory it takes to bring `class` to heap `heaps`.
    fn needs(&self, class: &Class, heaps: usize) -> u64;

    /// Whether it is a card that keeps its tables in the host's memory, and so needs a share of that.
    fn shares_host_memory(&self) -> bool {
        false
    }

    /// Why it could not bring `class` to heap `heaps` with `memory` bytes of the host's, whatever else it gave up.
    fn misfit(&self, _class: &Class, _heaps: usize, _memory: u64) -> Option<String> {
        None
    }

    /// Whether it still has the tables of `class`.
    fn keeps(&self, class: &Class) -> bool;

    /// Takes a class in hand, within `memory` bytes of the host's.
    fn open(&mut self, class: Class, goal: Goal, memory: u64) -> Result<(), (Class, Refusal)>;

    /// Works for a while, and returns the classes that it has stopped on: at the stage, parted, or short of both.
    /// After a failure the classes stay in hand, with exact values only.
    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>>;

    /// Whether it has given a value that cannot be right, so that none of its others can be trusted.
    fn is_discredited(&self) -> bool {
        false
    }

    /// The classes in hand, with their values so far.
    fn in_hand(&self) -> &[Class];

    /// Gives up the last `count` classes in hand.
    fn close(&mut self, count: usize) -> Vec<Class>;

    /// Frees the tables of the classes whose first member is not `live`.
    fn retire(&mut self, live: &dyn Fn(&Game) -> bool);
}
