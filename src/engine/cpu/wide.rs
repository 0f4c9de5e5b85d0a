//! The first heaps of a class of many codes, which parts again and again.
//!
//! Tables that are built afresh for each part would cost far more than the values. But while every value is below 128,
//! a set of values is one machine integer, and the parts can share all the sets of the heaps that they have in common.
//!
//! For each size there is one set for each digit: the values that a move with that digit can leave of so many counters.
//! Suppose that `G(1..=3)` is 1, 2, 3. Then three counters are worth {3} as one heap, {1 ^ 2} as two and {1 ^ 1 ^ 1} as
//! three, so digit `a`, which leaves one heap or three, has the set {1, 3}. The options of heap `n` in `0.d1d2…` are the
//! union of the sets of `d1` at size `n - 1`, of `d2` at size `n - 2`, and so on.

use rayon::prelude::*;

use crate::Game;
use crate::engine::{Class, Monitor};
use crate::game::Rules;

/// Bit `v` stands for the value `v`.
type Set = u128;

/// Below so many members, a class parts too seldom for this to matter, and is too quick to share among threads.
const WIDE: usize = 1024;

/// Whether `class`, whose members have move masks, should begin here.
pub fn suits(class: &Class) -> bool {
    class.values.is_empty() && class.games.len() >= WIDE
}

/// The last heap at which the values of `class` are sure to fit the sets. It is 0 if some that it has cannot be right.
pub fn last_heap(class: &Class) -> usize {
    // A nim-sum is at most the sum, so no value exceeds its heap, or twice that if a move may take nothing.
    let slope = if class.games.iter().all(|game| digits(game)[0] == 0) { 1 } else { 2 };
    let is_possible = class.values.iter().enumerate().all(|(heap, value)| value as usize <= slope * heap);
    if is_possible { (Set::BITS as usize - 1) / slope } else { 0 }
}

/// The parts of `class` at heap `stage` or at its [`last_heap`], whichever is sooner, or where `monitor` cancelled.
pub fn advance(class: Class, stage: usize, monitor: &Monitor) -> Vec<Class> {
    let last = stage.min(last_heap(&class));
    if class.reaches(last) {
        return vec![class];
    }
    let mut sizes = Sizes { g: vec![0; last + 1], pairs: vec![0; last + 1], by_digit: vec![[0; 16]; last + 1] };
    for (size, value) in class.values.iter().enumerate() {
        sizes.enter_splits(size);
        sizes.enter_value(size, value);
    }
    let mut parts = Vec::new();
    sizes.descend(class, monitor, &mut parts);
    parts
}

fn digits(game: &Game) -> &[u8] {
    let Rules::Finite(digits) = Rules::of(game) else { unreachable!("only finite codes have move masks") };
    digits
}

/// By size, up to the last heap. What lies past the heaps of the class in hand is left over from another part.
#[derive(Clone)]
struct Sizes {
    g: Vec<u8>,
    /// The values of two heaps that share the size.
    pairs: Vec<Set>,
    by_digit: Vec<[Set; 16]>,
}

impl Sizes {
    /// Takes `class` to the last heap, and adds its parts to `done`. The sets know all its values but the latest.
    fn descend(&mut self, mut class: Class, monitor: &Monitor, done: &mut Vec<Class>) {
        let known = class.values.len();
        let mut next = Vec::new();
        let has_parted = loop {
            let heap = class.values.len();
            if heap == self.g.len() || monitor.is_cancelled() {
                break false;
            }
            if heap > 0 {
                self.enter_value(heap - 1, class.values.at(heap - 1));
            }
            self.enter_splits(heap);
            next.clear();
            next.extend(class.games.iter().map(|game| self.options(game, heap).trailing_ones()));
            if next.iter().any(|&value| value != next[0]) {
                break true;
            }
            class.values.push(next[0]);
        };
        monitor.advanced_by(class.games.len(), known, class.values.len() + usize::from(has_parted));
        if !has_parted {
            done.push(class);
        } else if class.games.len() < WIDE {
            class.split(next).into_iter().for_each(|part| self.descend(part, monitor, done));
        } else {
            done.par_extend(class.split(next).into_par_iter().flat_map_iter(|part| {
                let mut done = Vec::new();
                self.clone().descend(part, monitor, &mut done);
                done
            }));
        }
    }

    fn options(&self, game: &Game, heap: usize) -> Set {
        let sets = self.by_digit[..=heap].iter().rev();
        digits(game).iter().zip(sets).fold(0, |options, (&digit, sets)| options | sets[usize::from(digit)])
    }

    /// Makes the sets of `size` from the smaller heaps. The single heap of that size has no value yet.
    fn enter_splits(&mut self, size: usize) {
        let g = &self.g;
        self.pairs[size] = (1..=size / 2).fold(0, |set, a| set | 1 << (g[a] ^ g[size - a]));
        let by_parts = [Set::from(size == 0), 0, self.pairs[size], self.triples(size)];
        self.by_digit[size] = std::array::from_fn(|digit| {
            (0..by_parts.len()).filter(|&parts| leaves(digit, parts)).fold(0, |set, parts| set | by_parts[parts])
        });
    }

    /// Adds the single heap of `size` to its sets, in the place of whatever another part had there.
    fn enter_value(&mut self, size: usize, value: u32) {
        /// What a digit gains by allowing a move to one heap.
        const ONE_HEAP: usize = 2;
        self.g[size] = value as u8;
        let single = Set::from(size > 0) << value;
        let sets = &mut self.by_digit[size];
        (0..16).filter(|&digit| leaves(digit, 1)).for_each(|digit| sets[digit] = sets[digit - ONE_HEAP] | single);
    }

    /// The values of three heaps that share `size`: for each smallest heap `a`, the pairs of the rest, each `^ G(a)`.
    fn triples(&self, size: usize) -> Set {
        let smallest = &self.g[..=size / 3];
        let bound = (usize::from(smallest.iter().fold(0, |all, value| all | value)) + 1).next_power_of_two();
        // A smallest heap has a third of the counters, so its value is below half of the bits.
        let mut by_value = [0; Set::BITS as usize / 2];
        (1..smallest.len()).for_each(|a| by_value[usize::from(smallest[a])] |= self.pairs[size - a]);
        // The nim-sums are taken a bit at a time, from the top, and each halves the number of sets.
        for bit in (0..bound.ilog2()).rev() {
            let (low, high) = by_value.split_at_mut(1 << bit);
            low.iter_mut().zip(high).for_each(|(low, high)| *low |= with_bit_flipped(*high, bit));
        }
        by_value[0]
    }
}

#[inline]
fn leaves(digit: usize, parts: usize) -> bool {
    Rules::Finite(&[digit as u8]).allows(0, parts)
}

/// The set of `v ^ 2^bit` for each `v` in `set`, where `bit` is below 6.
#[inline]
fn with_bit_flipped(set: Set, bit: u32) -> Set {
    let shift = 1 << bit;
    // The places of the values in which the bit is clear: 0x5555…, 0x3333…, 0x0f0f… and so on.
    const CLEAR: [u64; 6] =
        [u64::MAX / 3, u64::MAX / 5, u64::MAX / 17, u64::MAX / 257, u64::MAX / 65_537, u32::MAX as u64];
    let clear = CLEAR[bit as usize];
    let flip = |half: u64| Set::from((half & clear) << shift | half >> shift & clear);
    flip((set >> 64) as u64) << 64 | flip(set as u64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::direct;

    #[test]
    fn random_codes_equal_the_direct_enumeration() {
        let mut rng = fastrand::Rng::with_seed(5);
        for (leads, last) in [("0", 127), ("048c", 63)] {
            let mut code = |_| {
                let digits = String::from_iter((0..rng.usize(1..8)).map(|_| rng.digit(16)));
                format!("{}.{digits}", char::from(rng.choice(leads.bytes()).unwrap())).parse().unwrap()
            };
            // The first two climb as fast as any code can.
            let steepest = ["0.ffffff", &format!("{}.{}", &leads[leads.len() - 1..], "f".repeat(64))].map(str::parse);
            let games = Vec::from_iter(steepest.into_iter().map(Result::unwrap).chain((0..WIDE).map(&mut code)));
            let monitor = Monitor::default();
            let parts = advance(Class::new(games.clone()), 1000, &monitor);
            assert_eq!(parts.iter().map(|part| part.games.len()).sum::<usize>(), games.len());
            for part in &parts {
                part.games
                    .iter()
                    .for_each(|game| assert_eq!(part.values.to_vec(), direct::values(game, last), "{game}"));
            }
            let resumed = advance(Class::new(games.clone()), 7, &Monitor::default()).into_iter();
            assert!(resumed.flat_map(|part| advance(part, last, &Monitor::default())).eq(parts));
            // A forecast of the time left relies on each game being counted once.
            assert_eq!(monitor.area(), (games.len() * (last + 1).pow(2)) as f64);
        }
    }
}
