//! Decides whether a formula gives its automaton's value at every heap. `docs/certificates.md` states the method.
//!
//! Each case of a formula says that some points of a line are the automaton's: for a rule, all but the exceptional
//! heaps, and for a family, the family's heaps. Take the claim that the automaton accepts `(3m + 1, 2m)` for every
//! `m ≥ 0`. It is tested at `m = 0`. For even `m` it says that after `(3m, 2m)` the automaton accepts the bits `(1, 0)`,
//! and for odd `m` that after `(3m + 2, 2m + 1)` it accepts `(0, 0)`. Those are two claims of the same kind about a
//! smaller `m`. The slopes never change and the other numbers stay small, so only finitely many claims arise, and by
//! induction all are true if each is true at `m = 0`.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::Formula;
use super::base::{Rule, lowest_bit};
use super::exceptions::Family;
use crate::pattern::automaton::{Automaton, StateId, value_at};

/// No number of a formula is larger, which keeps every product within 128 bits.
const MAX_NUMBER: u128 = 1 << 48;

/// The most bits that a family's heaps gain from one to the next.
pub(super) const MAX_BITS: u32 = 16;

/// The most bytes that are gone through, which bounds the time and the memory.
const MAX_BYTES: usize = 1 << 28;

/// Why a formula is not confirmed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It breaks this rule of the format.
    Malformed(&'static str),
    /// Some heap gets no value, or one that is not the automaton's.
    Wrong,
    /// The method does not reach it.
    TooLarge,
}

/// The points `(heap_step·m + heap, value_step·m + value − ruler·2^ν(m))`, for `m ≥ 0`, or with a ruler for `m ≥ 1`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Line {
    heap_step: i128,
    heap: i128,
    value_step: i128,
    value: i128,
    ruler: i128,
}

impl Line {
    /// Its points with `m = laps·m' + lap`, as a line in `m'`. With a ruler, `laps` is a power of two.
    fn part(self, laps: i128, lap: i128) -> Line {
        Line {
            heap_step: self.heap_step * laps,
            heap: self.heap + self.heap_step * lap,
            value_step: self.value_step * laps,
            value: self.value + self.value_step * lap - self.ruler * lowest_bit(lap),
            ruler: if lap == 0 { self.ruler * laps } else { 0 },
        }
    }

    /// The coordinates of its points' blocks. The steps are multiples of the blocks' sides.
    fn in_blocks(self, width: i128, height: i128) -> Line {
        Line {
            heap_step: self.heap_step / width,
            heap: self.heap.div_euclid(width),
            value_step: self.value_step / height,
            value: self.value.div_euclid(height),
            ruler: self.ruler / height,
        }
    }
}

/// The numbers `n` with `divisor·n = factor·2^j + constant`, for `j = first, first + bits, …`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Powers {
    divisor: i128,
    factor: i128,
    constant: i128,
    first: u32,
    bits: u32,
}

impl Powers {
    fn of(Family { first: [heap, _], step: [step, _], bits }: Family) -> Powers {
        let divisor = (1 << bits) - 1;
        Powers { divisor, factor: step, constant: divisor * heap - step, first: 0, bits }
    }

    fn contains(self, n: i128) -> bool {
        let product = self.divisor * n - self.constant;
        let power = product / self.factor;
        let is_power = product > 0 && product % self.factor == 0 && power.count_ones() == 1;
        is_power && power.ilog2().checked_sub(self.first).is_some_and(|later| later % self.bits == 0)
    }
}

/// A set of heaps, or of their leading digits.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct HeapSet {
    single: Vec<i128>,
    powers: Vec<Powers>,
}

impl HeapSet {
    fn contains(&self, n: i128) -> bool {
        self.single.contains(&n) || self.powers.iter().any(|powers| powers.contains(n))
    }

    /// The numbers `n` for which it has `base·n + digit`.
    fn before_digit(&self, base: i128, digit: i128) -> HeapSet {
        let ending = self.single.iter().filter(|&n| n % base == digit);
        let mut set = HeapSet { single: ending.map(|n| n / base).collect(), powers: Vec::new() };
        for old in &self.powers {
            let mut new = Powers { divisor: old.divisor * base, constant: old.constant - old.divisor * digit, ..*old };
            // Halving the equation keeps its numbers small. A member with `j = 0` must first be set apart.
            while new.divisor % 2 == 0 {
                if new.first == 0 {
                    let sum = new.factor + new.constant;
                    set.single.extend((sum % new.divisor == 0).then(|| sum / new.divisor));
                    new.first = new.bits;
                }
                if new.constant % 2 != 0 {
                    break;
                }
                new = Powers { divisor: new.divisor / 2, constant: new.constant / 2, first: new.first - 1, ..new };
            }
            if new.divisor % 2 != 0 && new.constant % gcd(new.divisor, new.factor) == 0 {
                set.powers.push(new);
            }
        }
        set
    }
}

/// That the points of `line` lead the automaton to the states marked in `targets`: the points whose first coordinate is
/// in `heaps` if `inside`, and else the others.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Claim {
    line: Line,
    heaps: HeapSet,
    inside: bool,
    targets: Vec<bool>,
}

impl Claim {
    fn bytes(&self) -> usize {
        size_of::<Claim>() + self.targets.len() + size_of_val(&*self.heaps.single) + size_of_val(&*self.heaps.powers)
    }

    fn holds_at_zero(&self, automaton: &Automaton) -> bool {
        let Line { heap, value, ruler, .. } = self.line;
        let is_claimed = ruler == 0 && heap >= 0 && self.heaps.contains(heap) == self.inside;
        !is_claimed || state_of(automaton, heap, value).is_some_and(|state| self.targets[state as usize])
    }

    /// What it says of the even `m` if `lap` is 0, and of the odd ones if `lap` is 1.
    fn half(&self, automaton: &Automaton, lap: i128) -> Claim {
        let line = self.line.part(2, lap);
        let input = (2 * (line.heap & 1) + (line.value & 1)) as usize;
        let next = automaton.states().iter().map(|state| state.next[input]);
        Claim {
            line: line.in_blocks(2, 2),
            heaps: self.heaps.before_digit(2, line.heap & 1),
            inside: self.inside,
            targets: next.map(|next| next.is_some_and(|next| self.targets[next as usize])).collect(),
        }
    }
}

/// The state that the coordinates of a block lead to.
fn state_of(automaton: &Automaton, column: i128, row: i128) -> Option<StateId> {
    let length = (row >= 0).then(|| i128::BITS - (column | row).leading_zeros())?;
    (0..length)
        .rev()
        .try_fold(0, |state, bit| automaton.step(state, (column >> bit & 1) as u32, (row >> bit & 1) as u32))
}

/// The claims that have been tested.
struct Induction<'a> {
    automaton: &'a Automaton,
    tested: FxHashSet<Claim>,
    /// What is left of [`MAX_BYTES`].
    allowance: usize,
}

impl Induction<'_> {
    fn charge(&mut self, bytes: usize) -> Result<(), Fault> {
        self.allowance = self.allowance.checked_sub(bytes).ok_or(Fault::TooLarge)?;
        Ok(())
    }

    /// Confirms the points of `line` whose heaps are `inside` the set `heaps`, or else outside it.
    fn confirm(&mut self, line: Line, heaps: &HeapSet, inside: bool) -> Result<(), Fault> {
        let automaton = self.automaton;
        let [width, height] = [automaton.block().heaps, automaton.block().values].map(i128::from);
        // After so many points the line is at the same place in a block again.
        let across = width / gcd(width, line.heap_step);
        let up = height / gcd(gcd(height, line.value_step), line.ruler);
        let laps = across / gcd(across, up) * up;
        if line.ruler != 0 && laps.count_ones() != 1 {
            return Err(Fault::TooLarge);
        }
        for lap in 0..laps {
            self.charge(heaps.single.len() / 8 + heaps.powers.len())?;
            let part = line.part(laps, lap);
            let [x, y] = [part.heap.rem_euclid(width), part.value.rem_euclid(height)];
            let targets = automaton.states().iter().map(|state| value_at(&state.points, x as u32) == Some(y as u32));
            let heaps = heaps.before_digit(width, x);
            let mut open =
                vec![Claim { line: part.in_blocks(width, height), heaps, inside, targets: targets.collect() }];
            while let Some(claim) = open.pop() {
                self.charge(claim.bytes())?;
                if inside && claim.heaps == HeapSet::default() || self.tested.contains(&claim) {
                    continue;
                }
                if !claim.holds_at_zero(automaton) {
                    return Err(Fault::Wrong);
                }
                open.extend([0, 1].map(|lap| claim.half(automaton, lap)));
                self.tested.insert(claim);
            }
        }
        Ok(())
    }
}

impl Formula {
    /// Confirms that it gives every heap the value of `automaton`, which must give each heap exactly one.
    pub fn verify(&self, automaton: &Automaton) -> Result<(), Fault> {
        self.check_form().map_err(Fault::Malformed)?;
        let is_right = |&[heap, value]: &[i128; 2]| automaton.value(heap as u128) == Some(value as u128);
        if !self.exceptions.iter().all(is_right) {
            return Err(Fault::Wrong);
        }
        let mut induction = Induction { automaton, tested: FxHashSet::default(), allowance: MAX_BYTES };
        for &family @ Family { first: [heap, value], step: [heap_step, value_step], .. } in &self.families {
            let members = HeapSet { single: Vec::new(), powers: vec![Powers::of(family)] };
            induction.confirm(Line { heap_step, heap, value_step, value, ruler: 0 }, &members, true)?;
        }
        let exceptional = HeapSet {
            single: self.exceptions.iter().map(|&[heap, _]| heap).collect(),
            powers: self.families.iter().copied().map(Powers::of).collect(),
        };
        let own = BTreeMap::from_iter(self.rules.iter().map(|rule| (rule.offset.rem_euclid(self.modulus), *rule)));
        for residue in 0..self.modulus {
            let Rule { offset, rise, constant, ruler } =
                own.get(&residue).copied().or_else(|| self.main_rule_at(residue)).ok_or(Fault::Wrong)?;
            // A ruler starts at `k = 1`, so the heaps before that need a value from elsewhere.
            let mut unserved = (residue..=offset).step_by(self.modulus as usize).filter(|_| ruler != 0);
            if !unserved.all(|heap| exceptional.contains(heap)) {
                return Err(Fault::Wrong);
            }
            let line = Line { heap_step: self.modulus, heap: offset, value_step: rise, value: constant, ruler };
            induction.confirm(line, &exceptional, false)?;
        }
        Ok(())
    }

    /// What the main rule says of one residue of the modulus.
    fn main_rule_at(&self, residue: i128) -> Option<Rule> {
        let period = self.period() as i128;
        let constant = self.constants[(residue % period) as usize]? + self.saltus * (residue / period);
        Some(Rule { offset: residue, rise: self.saltus * (self.modulus / period), constant, ruler: 0 })
    }

    fn check_form(&self) -> Result<(), &'static str> {
        let require = |holds: bool, rule| if holds { Ok(()) } else { Err(rule) };
        let of_families = self.families.iter().flat_map(|family| [family.first, family.step]);
        let mut natural = of_families.chain(self.exceptions.iter().copied()).flatten();
        let of_rules = self.rules.iter().flat_map(|rule| [rule.offset, rule.rise, rule.constant, rule.ruler]);
        let mut signed = of_rules.chain(self.constants.iter().flatten().copied()).chain([self.saltus]);
        require(
            natural.all(|number| (0..=MAX_NUMBER as i128).contains(&number))
                && signed.all(|number| number.unsigned_abs() <= MAX_NUMBER),
            "has a number that is out of range",
        )?;
        require(
            (1..=1 << 20).contains(&self.modulus) && (self.modulus as usize).is_multiple_of(self.period()),
            "must have a modulus of at most 2^20 that is a multiple of its period",
        )?;
        let residues = FxHashSet::from_iter(self.rules.iter().map(|rule| rule.offset.rem_euclid(self.modulus)));
        require(residues.len() == self.rules.len(), "has two rules for one residue")?;
        require(
            self.rules.iter().all(|rule| rule.ruler != 0 || (0..self.modulus).contains(&rule.offset)),
            "has a rule with no ruler whose offset is no residue",
        )?;
        require(
            self.families.iter().all(|family| family.step[0] > 0 && (1..=MAX_BITS).contains(&family.bits)),
            "has a family whose heaps do not rise, or that has not 1 to 16 bits",
        )
    }
}

fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Family {
    /// Whether `heap` is one of its heaps.
    pub(super) fn has(self, heap: i128) -> bool {
        Powers::of(self).contains(heap)
    }
}
