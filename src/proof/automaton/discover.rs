//! Learning and checking in turn. Each false automaton is right up to the column where it fails, and the checker can
//! compute that column, so the next guess rests on more heaps than were ever computed one by one.

use super::checker::{Checker, conclude, covers, first_mistake};
use super::meter::{Interruption, Meter};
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

/// Seldom does it take more than this many.
const MOST_STEPS_PER_TRIPLE: u64 = 1_000_000;

/// More states than this have too many types to list, unless the check soon fails.
const MAX_SETTLED: usize = 24;

/// Past this many points in a block, a false automaton takes longer to refute than a longer window takes to compute.
const LARGE_BLOCK: u64 = 1 << 24;

/// States are counted up to this many, for a message.
const MAX_COUNTED: usize = 20_000;

/// A window that is regular enough to learn from, cut into blocks. All the games with these values can share it.
pub struct RegularWindow {
    known: Known,
    heaps: usize,
}

impl RegularWindow {
    /// `None` unless few heaps break the nearest period, or most blocks are repeats. `lenient` asks for less of both.
    pub fn of(values: &Values, lenient: bool) -> Option<RegularWindow> {
        let near = near(values)?;
        let mut sizes = std::iter::successors(Some(cell(near)), |block| Some(block.doubled()));
        let known = Known::of_values(sizes.find(|block| block.heaps >= MIN_HEAPS)?, &values.to_vec());
        let (breaks, novelty) = if lenient { (5.0, 80) } else { (1.0, 30) };
        (100.0 * near.share() <= breaks || 100 * known.distinct_blocks() as u128 <= novelty * known.columns())
            .then_some(RegularWindow { known, heaps: values.len() })
    }

    /// How large an automaton must be to give these values, on the smallest blocks that are tried.
    pub fn complexity(&self) -> String {
        let states = learn(&self.known, MAX_COUNTED).map_or(MAX_COUNTED, |automaton| automaton.states().len());
        let BlockSize { heaps, values } = self.known.block();
        format!("on blocks of {heaps} heaps by {values} values, an automaton would need at least {states} states")
    }
}

/// Looks for an automaton of `game` in at most `steps`, starting from its first values. Nothing else bears on the answer.
///
/// If none is proved, the answer is about the last that gave a wrong value, or else says why none was decided.
/// Fails with [`crate::Error::Cancelled`] once `goes_on` says no.
pub fn discover(game: &Game, regular: &RegularWindow, steps: u64, goes_on: &dyn Fn() -> bool) -> Result<Decision> {
    let mut learner =
        Learner { game, known: regular.known.clone(), meter: Meter::new(steps, goes_on), last_mistake: None };
    let cause = match learner.run(regular.heaps) {
        Ok(Some(decision)) => return Ok(decision),
        Ok(None) => "no automaton that fits the values is small enough to check",
        Err(halt) => halt.cause()?,
    };
    Ok(learner.last_mistake.map_or_else(|| Decision::Undecided(cause.into()), Decision::Refuted))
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

/// The steps that a check is worth where larger blocks would need as many states, and so only cost more.
fn last_resort(known: &Known) -> Option<u64> {
    let states = learn(known, MAX_SETTLED)?.states().len();
    // With few columns, the count says more about the window than about the sequence.
    let is_settled = known.columns() >= 2 * states as u128
        && learn(&known.coarsened(), states).is_some_and(|coarser| coarser.states().len() == states);
    is_settled.then_some((states as u64).pow(3) * MOST_STEPS_PER_TRIPLE)
}

/// The most states that an automaton may have to be worth a check of at most `steps`.
fn max_states(known: &Known, steps: u64) -> usize {
    let affordable = (1..).take_while(|states: &u64| states.pow(3) * STEPS_PER_TRIPLE <= steps).count();
    // With more states than columns, an automaton only stores the window, and is likely to fail just past it.
    let is_large = known.block().area() > LARGE_BLOCK;
    if is_large { known.columns().min(affordable as u128) as usize } else { affordable }
}

struct Learner<'a> {
    game: &'a Game,
    known: Known,
    meter: Meter<'a>,
    last_mistake: Option<Mistake>,
}

impl Learner<'_> {
    /// Tries ever larger blocks, up to the length of the `window`.
    fn run(&mut self, window: usize) -> Result<Option<Decision>, Interruption> {
        while self.known.columns() >= 2 && self.known.block().heaps as usize <= window {
            match self.with_these_blocks() {
                Ok(Some(decision)) => return Ok(Some(decision)),
                Ok(None) | Err(Interruption::Crowded) => self.known = self.known.coarsened(),
                Err(halt) => return Err(halt),
            }
        }
        Ok(None)
    }

    fn with_these_blocks(&mut self) -> Result<Option<Decision>, Interruption> {
        let block = self.known.block();
        let meter = &mut self.meter;
        if !covers(self.game, block) {
            return Ok(None);
        }
        let mut checker = Checker::new(self.game, block)?;
        let usual = STEPS_PER_CHECK + STEPS_PER_WORD * block.area() / 64;
        // Blocks that are much larger may still save states, so most of the budget is left for them.
        let allowance = last_resort(&self.known).filter(|&steps| steps <= meter.left() / 3).unwrap_or(0).max(usual);
        let max_states = max_states(&self.known, allowance);
        let enough = meter.spent() + CHECKS_PER_SIZE * usual;
        while let Some(automaton) = learn(&self.known, max_states).filter(|_| meter.spent() <= enough) {
            let column = match meter.within(allowance, |meter| checker.check(&automaton, meter))? {
                Ok(proof) => return conclude(proof, meter).map(Some),
                // The caller can tell from the mistake whether its own values are wrong.
                Err(column) if column < self.known.columns() => {
                    return checker.mistake(&automaton, column, meter).map(|mistake| Some(Decision::Refuted(mistake)));
                }
                Err(column) => column,
            };
            let truth = checker.column(&automaton, column, meter)?;
            // That it knows no value for a heap past its evidence tells nothing about the game.
            let mistake = first_mistake(&automaton, column, &truth)?;
            if matches!(mistake, Mistake::At { heap, .. } if automaton.value(heap).is_some()) {
                self.last_mistake = Some(mistake);
            }
            self.known = Known::of_automaton(&automaton, column);
            self.known.push(truth.into_iter());
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_blocks_are_checked_only_for_an_automaton_that_sums_up_the_window() {
        let is_checked = |heaps: u32, noise: u32| {
            let mut rng = fastrand::Rng::with_seed(1);
            let values = Vec::from_iter((0..12 * heaps).map(|heap| (heap / 2).saturating_sub(rng.u32(..=noise))));
            let known = Known::of_values(BlockSize { heaps, values: heaps / 2 }, &values);
            learn(&known, max_states(&known, 100_000_000_000)).is_some()
        };
        assert!(is_checked(4096, 3) && is_checked(8192, 0));
        assert!(!is_checked(8192, 3));
    }
}
