//! The textbook enumeration: the mex, over every move of a heap, of the nim-sum of what it leaves.
//!
//! In Kayles a heap of 4 can become 3, 2, 1+2 or 1+1. Those have the values 3, 2, 3 and 0, so `G(4) = 1`. This is the
//! oracle for every faster method. For hexadecimal codes it is cubic, and has tight loops of its own that are tested
//! against [`Rules::options`]. Any other code goes through that list itself, which grows as `n^(k-1)` for `k` parts.

use crate::Game;
use crate::game::Rules;

/// `G(0..=heaps)`.
pub fn values(game: &Game, heaps: usize) -> Vec<u32> {
    let mut g = Vec::with_capacity(heaps + 1);
    while g.len() <= heaps {
        g.push(next(game, &g));
    }
    g
}

/// The value of the heap that follows those in `g`.
pub fn next(game: &Game, g: &[u32]) -> u32 {
    let heap = g.len();
    let rules = Rules::of(game);
    // A nim-sum has no bit above those of its terms.
    let bound = (*g.iter().max().unwrap_or(&0) as usize + 1).next_power_of_two();
    let mut seen = vec![false; bound];
    match rules {
        Rules::Finite(_) | Rules::Repeating { .. } | Rules::Subtraction(_) | Rules::Grundy => {
            mark_up_to_three_parts(rules, g, &mut seen);
        }
        Rules::General(_) => {
            for left in rules.options(heap as u64) {
                seen[left.iter().fold(0, |sum, &part| sum ^ g[part as usize]) as usize] = true;
            }
        }
    }
    seen.iter().position(|&seen| !seen).unwrap_or(bound) as u32
}

fn mark_up_to_three_parts(rules: Rules, g: &[u32], seen: &mut [bool]) {
    let heap = g.len();
    let rests = |parts| rules.takes(parts, heap as u64).map(|take| heap - take as usize);
    seen[0] = rules.allows(heap as u64, 0);
    for rest in rests(1).filter(|&rest| rest > 0) {
        seen[g[rest] as usize] = true;
    }
    for rest in rests(2) {
        let last = if rules == Rules::Grundy { rest.saturating_sub(1) / 2 } else { rest / 2 };
        for a in 1..last + 1 {
            seen[(g[a] ^ g[rest - a]) as usize] = true;
        }
    }
    for rest in rests(3) {
        for a in 1..rest / 3 + 1 {
            mark_sums(g[a], &g[a..=(rest - a) / 2], &g[..=rest - 2 * a], seen);
        }
    }
}

/// Marks the nim-sum of `first`, each of `middles`, and its partner from the end of `lasts`.
#[inline(never)]
fn mark_sums(first: u32, middles: &[u32], lasts: &[u32], seen: &mut [bool]) {
    // The length is a power of two above every sum, so the mask changes none. It spares a bounds check.
    let mask = seen.len().checked_sub(1).expect("there is room for the value 0");
    let mut mark = |middles: &[u32], lasts: &[u32]| {
        for (middle, last) in middles.iter().zip(lasts.iter().rev()) {
            seen[(first ^ middle ^ last) as usize & mask] = true;
        }
    };
    // Eight at a time, which the compiler unrolls.
    let (eights, left_over) = middles.as_chunks::<8>();
    eights.iter().zip(lasts.as_rchunks::<8>().1.iter().rev()).for_each(|(middles, lasts)| mark(middles, lasts));
    mark(left_over, &lasts[..lasts.len() - 8 * eights.len()]);
}

/// How many moves [`next`] enumerates at `heap`.
pub fn options(game: &Game, heap: usize) -> u64 {
    let rules = Rules::of(game);
    if let Rules::General(_) = rules {
        return rules.options(heap as u64).count() as u64;
    }
    let ways = |parts: usize, rest: u64| {
        let pairs = rest.saturating_sub((rules == Rules::Grundy).into()) / 2;
        [(rest == 0).into(), (rest > 0).into(), pairs, (rest * rest + 6) / 12][parts]
    };
    let moves = |parts| rules.takes(parts, heap as u64).map(|take| ways(parts, heap as u64 - take)).sum::<u64>();
    (0..=rules.most_parts()).map(moves).sum()
}

/// How many moves it takes to compute all these games to `heaps`.
pub fn total_options(games: &[Game], heaps: usize) -> f64 {
    games.iter().flat_map(|game| (0..=heaps).map(move |heap| options(game, heap) as f64)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_counted() {
        // Of 9: one heap; 1+8, 2+7, 3+6, 4+5; and 117, 126, 135, 144, 225, 234, 333.
        assert_eq!(options(&"0.f".parse().unwrap(), 10), 1 + 4 + 7);
    }

    #[test]
    fn each_value_is_the_mex_of_the_plain_options() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut digits = |most| String::from_iter((0..rng.usize(1..most)).map(|_| rng.digit(16)));
        let random = (0..60).flat_map(|_| [format!("c.{}", digits(4)), format!("0.{}[{}]", digits(4), digits(3))]);
        for code in random.chain(["grundy", "S(1,3,65)"].map(String::from)) {
            let game: Game = code.parse().unwrap();
            let g = values(&game, if code.contains('[') { 30 } else { 80 });
            for heap in 0..g.len() {
                let nim_sum = |left: Vec<u64>| left.iter().fold(0, |sum, &part| sum ^ g[part as usize]);
                let seen = Vec::from_iter(Rules::of(&game).options(heap as u64).map(nim_sum));
                assert_eq!(Some(g[heap]), (0..).find(|value| !seen.contains(value)), "{game} at {heap}");
                assert_eq!(options(&game, heap), seen.len() as u64, "{game} at {heap}");
            }
        }
    }

    /// From the OEIS (A002186, A002187, A002188, A046695) and CGSuite's tests.
    #[test]
    fn published_first_values() {
        let cases: [(&str, &[u32]); 6] = [
            ("0.77", &[0, 1, 2, 3, 1, 4, 3, 2, 1, 4, 2, 6]),
            ("0.137", &[0, 1, 1, 2, 0, 3, 1, 1, 0, 3]),
            ("grundy", &[0, 0, 0, 1, 0, 2, 1, 0, 2, 1]),
            ("0.6", &[0, 0, 1, 2, 0, 1, 2, 3, 1, 2]),
            ("0.3003330[3]", &[0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7, 8, 9, 8, 9, 10]),
            ("lasker", &[0, 1, 2, 4, 3, 5, 6, 8, 7]),
        ];
        for (code, expected) in cases {
            assert_eq!(values(&code.parse().unwrap(), expected.len() - 1), expected, "{code}");
        }
    }
}
