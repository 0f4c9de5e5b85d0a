//! The prover against deep computation.

use saltus::internal::engine::direct;
use saltus::internal::pattern::Prover;
use saltus::{Budget, Game, Pattern, Values, Verdict};

#[test]
fn kayles_needs_168_values() {
    let game: Game = "kayles".parse().unwrap();
    let pattern = Pattern { period: 12, saltus: 0, preperiod: 71 };
    let decide = |heaps, budget, pattern| {
        let known = Values::from_iter(direct::values(&game, heaps));
        Prover::new(budget).decide(&[&game], pattern, &known, &|_| true).unwrap().remove(0)
    };
    assert!(matches!(decide(166, Budget(0), pattern), Verdict::Undecided(_)));
    assert!(matches!(decide(167, Budget(0), pattern), Verdict::Proved(_)));
    assert!(matches!(decide(0, Budget::default(), pattern), Verdict::Proved(_)));
    let early = Pattern { preperiod: 70, ..pattern };
    assert!(matches!(decide(0, Budget::default(), early), Verdict::Refuted(at) if at.heap == 82));
}
