//! Codes whose moves leave any number of heaps, or have marks.
//!
//! A heap of `n` has about `n^(k-1)` splits into `k` parts, but all that matters is the set of their nim-sums. Call it
//! row `k` at `n`. Taking away the smallest part, `a`, leaves a split of `n - a` into `k - 1` parts. So row `k` at `n` is
//! the union, over `a ≤ n/k`, of row `k - 1` at `n - a` with `G(a)` nim-added to each member.
//!
//! In `cut(1,4)` the values from heap 1 are 0, 1, 0, 1, 2. Row 2 is {0} at 4, from 1+3 and 2+2, and {1} at 5. So row 3 at
//! 6 is {1} with `G(1)` added and {0} with `G(2)` added, which is {1}: the nim-sum of 1+1+4, 1+2+3 and 2+2+2 alike.
//!
//! A heap thus costs about `n ln k` unions of sets of bits. For a digit such as `{2+}`, the last row stands for its
//! number of parts or more, and also feeds itself.
//!
//! The marks need little more. The rows leave out the splits into equal parts, which are few and are found from the
//! divisors of `n`. So `?` uses the rows, `=` the divisors, and a digit with no mark both. For `!` a second table is built
//! as in the knapsack problem: each new heap joins every split into smaller parts.

mod rows;
mod search;

use self::rows::Rows;
use crate::Result;
use crate::engine::{Values, Watch};
use crate::game::{Digit, GeneralCode, Mark, Rules};

pub(crate) use rows::nim_add_within_words;

/// Appends exact values up to heap `heaps`.
pub fn extend(code: &GeneralCode, values: &mut Values, heaps: usize, watch: Watch) -> Result<()> {
    if values.len() > heaps {
        return Ok(());
    }
    let mut table = SplitTable::new(code, heaps);
    for heap in 0..=heaps {
        table.add_heap(|table| values.get(heap).unwrap_or_else(|| table.mex()))?;
        if heap == values.len() {
            values.push(table.g[heap]);
        }
        if !watch(values.len() - 1) {
            break;
        }
    }
    Ok(())
}

/// About how many bytes the table takes at heap `heaps`, if the values go on growing as they have so far.
pub fn memory(code: &GeneralCode, values: &Values, heaps: usize) -> u64 {
    let table = SplitTable::new(code, heaps);
    let peak = u64::from(values.peak().0) * heaps as u64 / values.len().max(1) as u64;
    // The copy that `!` works on is as large as a row.
    let rows = table.unequal.count() + table.distinct.count() + usize::from(table.distinct.count() > 0);
    (rows as u64 * heaps as u64).saturating_mul((peak + 1).next_power_of_two().max(64) / 8)
}

/// The nim-sums of the splits of each heap so far.
pub struct SplitTable<'a> {
    code: &'a GeneralCode,
    last_heap: usize,
    g: Vec<u32>,
    /// The splits whose parts are not all equal.
    unequal: Rows,
    /// The splits whose parts all differ, and are among the heaps so far. These rows reach the last heap from the start.
    distinct: Rows,
}

/// Whether the digit needs the table of distinct parts. Two parts that are not equal are distinct anyway.
fn needs_distinct(digit: Digit) -> bool {
    digit.mark() == Mark::Distinct && digit.most_parts() > 2
}

impl<'a> SplitTable<'a> {
    /// An empty table, with room for the heaps up to `last_heap`.
    pub fn new(code: &'a GeneralCode, last_heap: usize) -> Self {
        let unequal = code.digits().filter(|&digit| digit.mark() != Mark::Equal && !needs_distinct(digit));
        let distinct = code.digits().filter(|&digit| needs_distinct(digit));
        SplitTable {
            code,
            last_heap,
            g: Vec::new(),
            unequal: Rows::serving(unequal),
            distinct: Rows::serving(distinct),
        }
    }

    /// Adds the next heap. Its splits are entered first, so that `value` can read its options.
    pub fn add_heap(&mut self, value: impl FnOnce(&Self) -> u32) -> Result<()> {
        let heap = self.g.len();
        self.unequal.add_unequal_splits(&self.g)?;
        self.distinct.reach(self.last_heap)?;
        let value = value(self);
        self.g.push(value);
        self.unequal.make_room_for(value)?;
        self.distinct.make_room_for(value)?;
        if heap > 0 {
            self.distinct.add_distinct_part(&self.g);
        }
        Ok(())
    }

    /// The value of the heap that is being added.
    fn mex(&self) -> u32 {
        let heap = self.g.len();
        let mut options = vec![0u64; self.unequal.words() + 1];
        for (take, digit) in Rules::General(self.code).digits_up_to(heap as u64) {
            let rest = heap - take as usize;
            let mut insert = |value: u32| options[value as usize / 64] |= 1 << (value % 64);
            if digit.allows(rest.min(1)) {
                insert(if rest == 0 { 0 } else { self.g[rest] });
            }
            if matches!(digit.mark(), Mark::None | Mark::Equal) {
                equal_splits(rest, digit.most_parts())
                    .filter(|&parts| digit.allows(parts))
                    .for_each(|parts| insert(rows::repeated(self.g[rest / parts], parts)));
            }
            if digit.mark() != Mark::Equal {
                let rows = self.rows_for(digit);
                for parts in rows.numbers().filter(|&parts| digit.allows(parts)) {
                    rows::unite(&mut options, rows.set(parts, rest), 0);
                }
            }
        }
        let full = options.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full as u32 + options[full].trailing_ones()
    }

    fn rows_for(&self, digit: Digit) -> &Rows {
        if needs_distinct(digit) { &self.distinct } else { &self.unequal }
    }
}

/// The numbers of equal parts, from 2 to `most`, into which `total` splits.
fn equal_splits(total: usize, most: usize) -> impl Iterator<Item = usize> {
    let small = (1..=total.isqrt().min(most)).filter(move |&divisor| total.is_multiple_of(divisor));
    small.flat_map(move |divisor| [divisor, total / divisor]).filter(move |parts| (2..=most).contains(parts))
}

#[cfg(test)]
pub(crate) mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Game;
    use crate::engine::direct;

    /// A code of up to four digits, some of them in a tail, with lists and marks of every kind.
    pub(crate) fn random_code(rng: &mut Rng) -> Game {
        let mut digit = |least: usize| {
            let mut list = Vec::from_iter((least..7).filter(|_| rng.u8(..3) == 0).map(|parts| parts.to_string()));
            list.extend((rng.u8(..5) == 0).then(|| format!("{}+", rng.usize(least..9))));
            let mark = ["", "", "!", "?", "="][rng.usize(..5)];
            if list.is_empty() { "0".to_owned() } else { format!("{{{}}}{mark}", list.join(",")) }
        };
        let [lead, first, second, third] = [2, 0, 0, 0].map(&mut digit);
        let code = match rng.u8(..4) {
            0 => format!("{lead}.0"),
            1 => format!("0.{first}{second}"),
            2 => format!("{lead}.{first}{second}{third}"),
            _ => format!("0.{first}[{second}{third}]"),
        };
        Some(code.parse().unwrap())
            .filter(|game| matches!(Rules::of(game), Rules::General(_)))
            .unwrap_or_else(|| random_code(rng))
    }

    fn values(game: &Game, stops: &[usize]) -> Vec<u32> {
        let Rules::General(code) = Rules::of(game) else { panic!("{game} is hexadecimal") };
        let mut values = Values::default();
        stops.iter().for_each(|&heaps| extend(code, &mut values, heaps, &|_| true).unwrap());
        values.to_vec()
    }

    #[test]
    fn random_codes_agree_with_the_plain_options() {
        let mut rng = Rng::with_seed(1);
        for _ in 0..300 {
            let game = random_code(&mut rng);
            assert_eq!(values(&game, &[rng.usize(..22), 22]), direct::values(&game, 22), "{game}");
            let first_move = (0..=22).find(|&heap| Rules::of(&game).options(heap).next().is_some());
            assert_eq!(Rules::of(&game).first_move().filter(|&heap| heap <= 22), first_move, "{game}");
        }
    }

    #[test]
    fn values_wider_than_a_word_agree_with_the_plain_options() {
        for (code, heaps) in
            [("c!.[3]", 150), ("c?.33[3]", 150), ("k=.[3]", 300), ("4!.[3]", 300), ("s.0", 90), ("s!.3", 100)]
        {
            let game = code.parse().unwrap();
            let expected = direct::values(&game, heaps);
            assert!(expected.iter().any(|&value| value >= 64), "{code}");
            assert_eq!(values(&game, &[heaps - 9, heaps]), expected, "{code}");
        }
    }

    #[test]
    fn first_values_of_cgsuite_codes() {
        let cases: [(&str, &[u32]); 5] = [
            ("0.g", &[0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4]),
            ("{2,5}.0", &[0, 0, 1, 0, 1, 2, 3, 2, 3, 1, 4, 5, 4, 3, 2, 3, 2, 4, 5, 4, 5, 6, 7, 6, 7, 8]),
            ("{2+}!.0", &[0, 0, 0, 1, 0, 2, 3, 4, 0, 5, 6, 7, 8, 9]),
            ("8!.0", &[0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 0, 3, 4, 4, 4, 1, 1, 5]),
            ("4!.3", &[0, 1, 0, 2, 0, 3, 1, 4, 0, 2, 4, 0, 2, 1, 3, 5]),
        ];
        for (code, expected) in cases {
            assert_eq!(values(&code.parse().unwrap(), &[expected.len() - 1]), expected, "{code}");
        }
    }

    /// Project Euler 629: over the partitions of 7, and splits into at most 2 to 7 heaps, the first player wins 66.
    #[test]
    fn scatterstone_nim_has_its_published_count() {
        let any: Game = "{2+}.0".parse().unwrap();
        let positions = Vec::from_iter(Rules::of(&any).options(7).chain([vec![7]]));
        let wins = |most: usize| {
            let mut g = Values::default();
            crate::engine::extend(&format!("{{2..{most}}}.0").parse().unwrap(), &mut g, 7, &|_| true).unwrap();
            positions.iter().filter(|heaps| heaps.iter().fold(0, |sum, &heap| sum ^ g.at(heap as usize)) != 0).count()
        };
        assert_eq!((2..=7).map(wins).sum::<usize>(), 66);
    }
}
