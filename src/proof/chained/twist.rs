//! The linear map between true values and untwisted ones.

/// For each bit of a value, what it adds to the low bits by nim-sum. Bits past the last add nothing.
///
/// The low bits themselves add nothing, so applying a twist twice undoes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Twist(pub Vec<i64>);

impl Twist {
    /// `L(value)`, for a value that is not negative.
    pub fn apply(&self, value: i64) -> i64 {
        let added = self.0.iter().enumerate().filter(|(bit, _)| value >> bit & 1 == 1);
        added.fold(value, |twisted, (_, low)| twisted ^ low)
    }

    /// The highest bit that adds anything.
    pub fn top_bit(&self) -> Option<usize> {
        self.0.iter().rposition(|&low| low != 0)
    }
}

/// The twists that whole blocks may have: a set that holds 0 and is closed under the nim-sum.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Group(pub Vec<i64>);

impl Group {
    /// The least group that holds `members`.
    pub fn span(members: impl IntoIterator<Item = i64>) -> Group {
        let mut span = vec![0];
        for member in members {
            if !span.contains(&member) {
                span.extend(Vec::from_iter(span.iter().map(|old| old ^ member)));
            }
        }
        span.sort_unstable();
        Group(span)
    }

    pub fn is_trivial(&self) -> bool {
        self.0.len() == 1
    }

    /// The twist of a new bit, whose first heap has a plain value `excess` above that power of two.
    pub fn twist_of_new_bit(&self, excess: i64) -> i64 {
        if self.0.contains(&excess) { excess } else { 0 }
    }
}
