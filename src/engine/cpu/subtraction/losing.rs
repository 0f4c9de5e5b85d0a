//! The losing heaps alone, by a sieve that keeps no values.
//!
//! A heap loses when it is no losing heap plus a move. So the work is one mark for each pair of a losing heap and a move,
//! and the memory is the list of losing heaps. Both are small where few heaps lose, as with the squares.

use crate::game::MoveSet;
use crate::{Error, Result};

/// The heaps that are sieved together, at a byte each. They stay in the first cache.
const STRETCH: usize = 1 << 15;

/// Whether few heaps lose, so that [`losing_heaps`] is quicker than finding the values. With the primes, the Fibonacci
/// numbers and the powers, a good part of all heaps do. A finite set ends in a period.
pub fn has_few_losing_heaps(set: &MoveSet) -> bool {
    matches!(set, MoveSet::Squares | MoveSet::Cubes | MoveSet::Triangular)
}

/// The heaps of value 0 up to `last`, which is below 2^31. `watch` is told the heap reached, and may cancel the work.
pub fn losing_heaps(set: &MoveSet, last: u32, mut watch: impl FnMut(usize) -> bool) -> Result<Vec<u32>> {
    let moves = Vec::from_iter(set.up_to(last.into()).map(|take| take as u32));
    // For each move, how many of the losing heaps it has been added to, as far as earlier stretches go.
    let mut added = vec![0; moves.len()];
    let mut losing = Vec::<u32>::new();
    for start in (0..=last).step_by(STRETCH) {
        let end = last.min(start + (STRETCH as u32 - 1));
        let mut wins = [false; STRETCH];
        for (&take, added) in moves.iter().zip(&mut added).take_while(|(take, _)| **take <= end) {
            let shift = take.wrapping_sub(start);
            // The heaps of the last stretch have marked their own sums within it.
            *added += losing[*added..].iter().take_while(|&&heap| heap + take < start).count();
            *added += mark(&losing[*added..], shift, &mut wins);
        }
        for heap in start..=end {
            let place = (heap - start) as usize;
            if !wins[place] {
                losing
                    .try_reserve(1)
                    .map_err(|_| Error::Failed("there is not enough memory for the losing heaps".into()))?;
                losing.push(heap);
                mark(&moves, place as u32, &mut wins);
            }
        }
        if !watch(end as usize) {
            return Err(Error::Cancelled);
        }
    }
    Ok(losing)
}

/// Marks each of the rising `numbers` plus `shift`, until one falls past the stretch. Gives how many it marked.
fn mark(numbers: &[u32], shift: u32, wins: &mut [bool; STRETCH]) -> usize {
    /// One comparison serves so many marks.
    const GROUP: usize = 8;
    let place = |number: u32| number.wrapping_add(shift) as usize;
    let mut marked = 0;
    for group in numbers.as_chunks::<GROUP>().0.iter().take_while(|group| place(group[GROUP - 1]) < STRETCH) {
        group.iter().for_each(|&number| wins[place(number) % STRETCH] = true);
        marked += GROUP;
    }
    for &number in &numbers[marked..] {
        let Some(wins) = wins.get_mut(place(number)) else { break };
        *wins = true;
        marked += 1;
    }
    marked
}
