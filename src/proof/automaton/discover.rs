//! Learning and checking in turn. Each false automaton is right up to the column where it fails, and the checker can
//! compute that column, so the next guess rests on more heaps than were ever computed one by one.

use super::checker::{Checker, conclude, covers, first_mistake};
use super::meter::{Halt, Meter};
use super::{Decision, Mistake};
use crate::pattern::automaton::{BlockSize, Known, learn};
use crate::pattern::{Near, near};
use crate::{Game, Result, Values};

/// Smaller blocks fill too little of a word, and only add states.
const MIN_HEAPS: u32 = 32;

/// One check may take this many steps, and [`STEPS_PER_WORD`] for each word of a block's bitmap. Past that, larger
/// blocks with fewer states are cheaper.
const STEPS_PER_CHECK: u64 = 15_000_000;
const STEPS_PER_WORD: u64 = 20_000;

/// How many such checks one size of block is worth.
const CHECKS_PER_SIZE: u64 = 4;

/// Listing the types takes at least about this many steps times the cube of the number of states.
const STEPS_PER_TRIPLE: u64 = 30_000;

/// How hard to look for an automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The most steps to take.
    pub steps: u64,
    /// Whether to try a window that shows only a little regularity.
    pub thorough: bool,
}

impl Effort {
    /// Whether few heaps break the nearest period, or most blocks are repeats.
    fn is_worthwhile(self, near: Near, known: &Known) -> bool {
        let (breaks, novelty) = if self.thorough { (5.0, 80) } else { (1.0, 30) };
        100.0 * near.share() <= breaks || 100 * known.distinct_blocks() as u128 <= novelty * known.columns()
    }
}

/// Looks for an automaton of `game`, starting from its first `values`. The answer depends on nothing else.
///
/// If none is proved, the answer is about the last that gave a wrong value, or else says why none was decided.
/// Fails with [`crate::Error::Cancelled`] once `goes_on` says no.
pub fn discover(game: &Game, values: &Values, effort: Effort, goes_on: &dyn Fn() -> bool) -> Result<Decision> {
    let undecided = |cause: &str| Ok(Decision::Undecided(cause.into()));
    let Some(near) = near(values) else { return undecided("there are too few heaps to learn from") };
    let mut sizes = std::iter::successors(Some(cell(near)), |block| Some(block.doubled())).take(8);
    let Some(block) = sizes.find(|&block| block.heaps >= MIN_HEAPS && covers(game, block)) else {
        return undecided("the theorem on automata needs a code with a last digit");
    };
    let known = Known::of_values(block, &values.to_vec());
    if !effort.is_worthwhile(near, &known) {
        return undecided("the values are too irregular to learn an automaton from");
    }
    let mut learner = Learner { game, known, meter: Meter::new(effort.steps, goes_on), last_mistake: None };
    let cause = match learner.run(values.len()) {
        Ok(Some(decision)) => return Ok(decision),
        Ok(None) => "no automaton that fits the values is small enough to check",
        Err(halt) => halt.cause()?,
    };
    learner.last_mistake.map_or_else(|| undecided(cause), |mistake| Ok(Decision::Refuted(mistake)))
}

/// The smallest block whose diagonal has the slope of `near`, or as nearly as a power of two of values allows.
///
/// That keeps the odd part of the period out of the states.
fn cell(Near { period, saltus, .. }: Near) -> BlockSize {
    if saltus == 0 {
        return BlockSize { heaps: 1, values: 1 };
    }
    let odd = saltus >> saltus.trailing_zeros();
    let (heaps, values) =
        if period.is_multiple_of(odd) { (period / odd, saltus / odd) } else { (period, saltus.next_power_of_two()) };
    let shared = heaps.trailing_zeros().min(values.trailing_zeros());
    let side = |side: u64| (side >> shared).min(1 << 20) as u32;
    BlockSize { heaps: side(heaps), values: side(values) }
}

struct Learner<'a> {
    game: &'a Game,
    known: Known,
    meter: Meter<'a>,
    last_mistake: Option<Mistake>,
}

impl Learner<'_> {
    /// Tries ever larger blocks, up to the length of the `window`.
    fn run(&mut self, window: usize) -> Result<Option<Decision>, Halt> {
        while self.known.columns() >= 2 && self.known.block().heaps as usize <= window {
            match self.with_these_blocks() {
                Ok(Some(decision)) => return Ok(Some(decision)),
                Ok(None) | Err(Halt::Crowded) => self.known = self.known.coarsened(),
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    fn with_these_blocks(&mut self) -> Result<Option<Decision>, Halt> {
        let (block, meter) = (self.known.block(), &mut self.meter);
        let mut checker = Checker::new(self.game, block)?;
        let allowance = STEPS_PER_CHECK + STEPS_PER_WORD * block.area() / 64;
        let max_states = (1..).take_while(|states: &u64| states.pow(3) * STEPS_PER_TRIPLE <= allowance).count();
        let enough = meter.spent() + CHECKS_PER_SIZE * allowance;
        while let Some(automaton) = learn(&self.known, max_states).filter(|_| meter.spent() <= enough) {
            let column = match meter.within(allowance, |meter| checker.check(&automaton, meter))? {
                Ok(proof) => return conclude(proof, meter).map(Some),
                Err(column) if column < self.known.columns() => {
                    return Ok(Some(Decision::Undecided("the values do not obey the mex rule".into())));
                }
                Err(column) => column,
            };
            let truth = checker.column(&automaton, column, meter)?;
            // That it knows no value for a heap past its evidence tells nothing about the game.
            let mistake = first_mistake(&automaton, column, &truth);
            if matches!(mistake, Mistake::At { heap, .. } if automaton.value(heap).is_some()) {
                self.last_mistake = Some(mistake);
            }
            self.known = Known::of_automaton(&automaton, column);
            self.known.push(truth.into_iter());
        }
        Ok(None)
    }
}
