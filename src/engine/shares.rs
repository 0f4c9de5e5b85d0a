//! Dividing the host's memory for tables among all that use it at one time.

/// The bytes that each may use in a round.
#[derive(Clone, Copy, Debug)]
pub struct MemoryShares {
    /// All the cores together.
    pub cores: u64,
    /// Each card that has no memory of its own.
    pub integrated_card: u64,
    /// Each card's audit.
    pub audit: u64,
}

impl MemoryShares {
    /// Divides `memory` where there are so many `cards`, of which some are `integrated`.
    ///
    /// If cores work beside cards, they must be able to take any class, so they first get what the `largest` needs.
    /// Of the rest, the audits get a third. The integrated cards get another, or both others if they work alone.
    pub fn new(memory: u64, largest: Option<u64>, cards: usize, integrated: usize) -> MemoryShares {
        let third = memory.saturating_sub(largest.unwrap_or(0)) / 3;
        let each = |bytes: u64, count: usize| bytes.checked_div(count as u64).unwrap_or(0);
        let audit = each(third, cards);
        let integrated_card = each(if largest.is_some() { third } else { 2 * third }, integrated);
        MemoryShares {
            cores: memory - audit * cards as u64 - integrated_card * integrated as u64,
            integrated_card,
            audit,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(largest: Option<u64>, cards: usize, integrated: usize) -> [u64; 3] {
        let MemoryShares { cores, integrated_card, audit } = MemoryShares::new(1200, largest, cards, integrated);
        [cores, integrated_card, audit]
    }

    #[test]
    fn the_shares_add_up_to_the_whole() {
        assert_eq!(shares(None, 0, 0), [1200, 0, 0]);
        assert_eq!(shares(Some(300), 1, 0), [900, 0, 300]);
        assert_eq!(shares(Some(300), 2, 1), [600, 300, 150]);
        assert_eq!(shares(None, 2, 2), [0, 400, 200]);
        assert_eq!(shares(Some(5000), 1, 1), [1200, 0, 0]);
    }
}
