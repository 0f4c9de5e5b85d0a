//! How much is new in the later values of a window: their Lempel–Ziv complexity.
//!
//! The differences `G(n) − G(n − 1)` of the window's second half are cut into as few pieces as possible, each either one
//! difference or a copy of a run that starts earlier. The differences 1, 0, 2, 1, 0, 2, 1, 0, 5 after a first half that
//! ends in 1, 0, 2 need two pieces: a copy of eight, and the 5. A period takes one piece, a twist a few for each
//! doubling of the heap, each exception about three, and chaos one for every few heaps.

use crate::Values;

/// Only this many of the last heaps are read, since a search for the longest copy may try every earlier one.
const LONGEST_WINDOW: usize = 1 << 15;

/// The fewest pieces, or `None` for fewer than 16 values.
pub fn complexity(values: &Values) -> Option<u64> {
    if values.len() < 16 {
        return None;
    }
    let heaps = values.len().saturating_sub(LONGEST_WINDOW) + 1..values.len();
    let steps = Vec::from_iter(heaps.map(|heap| values.at(heap).wrapping_sub(values.at(heap - 1))));
    Some(pieces(&steps, steps.len() / 2))
}

/// The fewest pieces of `steps[start..]`. Taking the longest copy each time gives them.
fn pieces(steps: &[u32], mut start: usize) -> u64 {
    // Only a copy of two or more saves a piece, so each place is linked to the last that may begin with the same two.
    const NONE: u32 = u32::MAX;
    let bits = steps.len().ilog2() + 1;
    let mut latest = vec![NONE; 1 << bits];
    let link = |(place, pair): (u32, &[u32])| {
        let hash = (pair[0].wrapping_mul(0x9e37_79b9) ^ pair[1]).wrapping_mul(0x85eb_ca6b) >> (u32::BITS - bits);
        std::mem::replace(&mut latest[hash as usize], place)
    };
    let earlier = Vec::from_iter((0..).zip(steps.windows(2)).map(link));
    let before = |&place: &usize| earlier.get(place).filter(|&&place| place != NONE).map(|&place| place as usize);
    let mut count = 0;
    while start < steps.len() {
        let rest = &steps[start..];
        let mut longest = 1;
        for source in std::iter::successors(before(&start), before) {
            if longest == rest.len() {
                break;
            }
            // Most sources fail at the one place where they would have to beat the best so far.
            if steps[source + longest] == rest[longest] {
                longest = longest.max(steps[source..].iter().zip(rest).take_while(|(a, b)| a == b).count());
            }
        }
        start += longest;
        count += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_to_cut_has_fewer_pieces() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let symbols = rng.u32(1..5);
            let steps = Vec::from_iter((0..rng.usize(2..60)).map(|_| rng.u32(..symbols)));
            let mut fewest = vec![0; steps.len() + 1];
            for start in (0..steps.len()).rev() {
                let is_copy = |len: usize| (0..start).any(|source| steps[source..].starts_with(&steps[start..][..len]));
                let lengths = (1..=steps.len() - start).filter(|&len| len == 1 || is_copy(len));
                fewest[start] = 1 + lengths.map(|len| fewest[start + len]).min().unwrap();
            }
            let start = rng.usize(..steps.len());
            assert_eq!(pieces(&steps, start), fewest[start], "{steps:?} from {start}");
        }
    }

    #[test]
    fn a_twist_is_simple_and_noise_is_not() {
        let mut rng = fastrand::Rng::with_seed(2);
        let of = |value: &mut dyn FnMut(u32) -> u32| complexity(&(0..4096).map(value).collect()).unwrap();
        assert_eq!(of(&mut |heap| heap / 3 * 2 + heap % 3), 1);
        assert!(of(&mut |heap| heap ^ ((heap / 2).count_ones() % 2)) < 8);
        assert!(of(&mut |_| rng.u32(..100)) > 1000);
    }
}
