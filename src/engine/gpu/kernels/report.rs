//! What a card says after a submit, and what the host checks before it believes that.

use super::Profile;
use super::shared::{Control, DISPUTED, Notes, RUNNING, Seat};
use crate::engine::Class;
use crate::engine::moves::Moves;

/// The buffers that come back from a submit.
pub struct Report {
    pub control: Control,
    pub seats: Vec<Seat>,
    pub notes: Vec<Notes>,
    /// For each seat that is wanted: what lies in `values` from its start before the submit.
    pub values: Vec<Vec<u32>>,
    pub profile: Profile,
    /// The adapter cut a loop short, so nothing else here can be trusted.
    pub capped: bool,
}

/// How one class has moved on.
pub struct Advance<'a> {
    /// The values of its next heaps.
    pub values: &'a [u32],
    /// Whether its seat can go no further.
    pub halted: bool,
    /// Set if that is because its members disagree at the heap after those.
    pub dispute: Option<Dispute>,
}

/// A value that only some members of a class have as an option.
pub struct Dispute {
    pub value: u32,
    /// For each member, whether it has none of the moves that give that value.
    pub lacking: Vec<bool>,
}

impl Report {
    /// The advance of `class`, which has the seat `id`, or `None` if the card says something that cannot be true.
    pub fn advance_of(&self, id: usize, class: &Class) -> Option<Advance<'_>> {
        let seat = &self.seats[id];
        let known = class.values.len();
        let values = self.values[id].get(..(seat.start as usize).checked_sub(known)?)?;
        // Tables are sized by this bound, so it is checked for every value.
        let fits = |value: u32, heap: usize| value as usize * seat.sizes_per_word as usize <= heap * 32;
        let dispute = (seat.status == DISPUTED).then(|| Dispute::of(class, seat, &self.notes[id]));
        let is_real = |Dispute { value, lacking }: &Dispute| {
            lacking.contains(&true) && lacking.contains(&false) && fits(*value, seat.start as usize)
        };
        let all_fit = values.iter().zip(known..).all(|(&value, heap)| fits(value, heap));
        (all_fit && dispute.as_ref().is_none_or(is_real)).then_some(Advance {
            values,
            halted: seat.status != RUNNING,
            dispute,
        })
    }
}

impl Dispute {
    fn of(class: &Class, seat: &Seat, notes: &Notes) -> Dispute {
        let giving = notes.moves.map(|mask| mask.iter().rev().fold(0, |all, &part| all << 32 | u128::from(part)));
        let lacks =
            |game| Moves::of(game, seat.reach as usize).0.iter().zip(giving).all(|(own, giving)| own & giving == 0);
        Dispute { value: notes.value, lacking: class.games.iter().map(lacks).collect() }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn what_cannot_be_true_is_not_believed() {
        let class = Class { games: vec!["0.7f".parse().unwrap()], values: [0, 1].into_iter().collect() };
        let believed = |start, status, values: &[u32]| {
            let report = Report {
                control: Control::default(),
                seats: vec![Seat { start, status, sizes_per_word: 32, reach: 2, ..Seat::default() }],
                notes: vec![Notes::zeroed()],
                values: vec![values.into()],
                profile: Profile::default(),
                capped: false,
            };
            report.advance_of(0, &class).map(|advance| advance.values.to_vec())
        };
        assert_eq!(believed(4, RUNNING, &[2, 3, 99]), Some(vec![2, 3]));
        assert_eq!(believed(4, RUNNING, &[2, 4]), None, "a value above its heap");
        assert_eq!(believed(1, RUNNING, &[2, 3]), None, "a step back");
        assert_eq!(believed(5, RUNNING, &[2, 3]), None, "more heaps than the submit can have done");
        assert_eq!(believed(4, DISPUTED, &[2, 3]), None, "a dispute in a class of one");
    }
}
