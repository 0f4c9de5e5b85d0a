//! The prover's verdicts against deep computation, and `saltus prove`.

use std::collections::HashSet;
use std::process::Command;
use std::time::{Duration, Instant};

use fastrand::Rng;
use rayon::prelude::*;
use saltus::internal::engine::{self, direct};
use saltus::internal::pattern::detect;
use saltus::internal::proof::Prover;
use saltus::{Budget, Error, Game, Pattern, Values, Verdict, prove};

/// Every refutation is checked by computing up to its heap, which must therefore be within reach.
const FURTHEST_BREAK: u64 = 1 << 18;

fn game(code: &str) -> Game {
    code.parse().unwrap()
}

fn pattern([period, saltus, preperiod]: [u64; 3]) -> Pattern {
    Pattern { period, saltus, preperiod }
}

fn values(game: &Game, heaps: usize) -> Vec<u32> {
    let mut values = Values::default();
    engine::extend(game, &mut values, heaps, &|_| true).unwrap();
    values.to_vec()
}

fn decide(prover: &Prover, game: &Game, pattern: Pattern, known: &[u32]) -> Verdict {
    prover.decide(&[game], pattern, &known.iter().copied().collect(), &|_| true).unwrap().remove(0)
}

/// All that a verdict tells its reader.
fn text(verdict: &Verdict) -> String {
    match verdict {
        Verdict::Proved(proved) => format!("proved {} {}", proved.theorem(), proved.reason()),
        Verdict::Refuted(at) => format!("refuted {} {} {}", at.heap, at.actual, at.predicted),
        Verdict::Undecided(cause) => format!("undecided {cause}"),
    }
}

/// The heap, its value and the predicted value.
fn first_break(g: &[u32], pattern: Pattern) -> Option<[u64; 3]> {
    let at = |heap: u64| u64::from(g[heap as usize]);
    let heaps = pattern.preperiod + pattern.period..g.len() as u64;
    heaps.map(|n| [n, at(n), at(n - pattern.period) + pattern.saltus]).find(|claim| claim[1] != claim[2])
}

fn random_games(seed: u64, count: usize, tail: bool) -> Vec<Game> {
    let mut rng = Rng::with_seed(seed);
    let one = |_| {
        let lead = ["0", "0", "0", "4", "8", "c"][rng.usize(..6)];
        let longest = [6, 6, 12, 64][if tail { 0 } else { rng.usize(..4) }];
        let (head, block, mask) = (rng.usize(1..=longest), rng.usize(1..4), [15, 15, 15, 7, 3][rng.usize(..5)]);
        let mut digits = |count| (0..count).map(|_| format!("{:x}", rng.u8(..) & mask)).collect::<String>();
        let (head, tail) = (digits(head), if tail { format!("[{}]", digits(block)) } else { String::new() });
        game(&format!("{lead}.{head}{tail}"))
    };
    (0..count).map(one).collect()
}

/// What the windows of `g` suggest, each also nudged.
fn suggestions(g: &[u32]) -> HashSet<Pattern> {
    let windows = std::iter::successors(Some(2), |window| Some(window + 1 + window / 8));
    let seen = windows.take_while(|&window| window < g.len()).filter_map(|window| {
        let Pattern { period: p, saltus: s, preperiod: e } = detect(&g[..=window].iter().copied().collect(), window)?;
        Some([
            [p, s, e],
            [p + 1, s, e],
            [(p - 1).max(1), s, e],
            [p, s + 1, e],
            [p, s.saturating_sub(1), e],
            [p, s, e + 1],
            [p, s, e.saturating_sub(1)],
            [2 * p, 2 * s, e],
            [3 * p, 3 * s, e],
        ])
    });
    seen.flatten().map(pattern).collect()
}

/// Decides what windows up to `window` suggest, and compares with `deep` heaps.
/// Counts the proved, the refuted, those of them that broke past `window`, and the undecided.
fn audit(games: &[Game], window: usize, deep: usize, budget: Budget) -> [usize; 4] {
    let prover = Prover::new(budget);
    let one = |game: &Game| {
        let mut counts = [0; 4];
        let patterns = suggestions(&values(game, window));
        // Only a pattern that outlasts a middling window needs the deep one.
        let mut g = values(game, deep.min(4 * window));
        if g.len() <= deep && patterns.iter().any(|&pattern| first_break(&g, pattern).is_none()) {
            g = values(game, deep);
        }
        for pattern in patterns {
            let expected = first_break(&g, pattern);
            // The hardest test: every value that fits the pattern is known, and none that does not.
            let fitting = expected.map_or(window, |[heap, ..]| heap as usize);
            let [bare, informed] = [0, fitting].map(|known| decide(&prover, game, pattern, &g[..known]));
            assert!(matches!(bare, Verdict::Undecided(_)) || text(&bare) == text(&informed), "{game} {pattern}");
            match informed {
                Verdict::Proved(proved) => {
                    assert!((0..).zip(&g).all(|(n, &g)| proved.value(n) == Some(g.into())), "{game} {pattern}");
                    counts[0] += 1;
                }
                Verdict::Refuted(at) => {
                    let expected = expected.or_else(|| {
                        assert!(at.heap <= FURTHEST_BREAK, "{game} {pattern}: heap {} is too far to check", at.heap);
                        first_break(&values(game, at.heap as usize), pattern)
                    });
                    assert_eq!(Some([at.heap, at.actual, at.predicted]), expected, "{game} {pattern}");
                    counts[1] += 1;
                    counts[2] += usize::from(at.heap > window as u64);
                }
                Verdict::Undecided(_) => counts[3] += 1,
            }
        }
        counts
    };
    let counts = games.par_iter().map(one).reduce(|| [0; 4], |a, b| [0, 1, 2, 3].map(|i| a[i] + b[i]));
    println!("{} games: {counts:?} proved, refuted, refuted late, undecided", games.len());
    counts
}

#[test]
fn verdicts_agree_with_computation() {
    let three_digits: Vec<_> = Game::hexadecimal(3).unwrap().into_iter().step_by(3).collect();
    for (games, window, deep) in
        [(three_digits, 40, 400), (random_games(1, 400, false), 40, 400), (random_games(2, 200, true), 20, 80)]
    {
        let [proved, refuted, late, undecided] = audit(&games, window, deep, Budget(300_000_000));
        assert!(proved > 100 && refuted > 100 && late > 0 && undecided < proved / 20);
    }
}

#[test]
#[ignore = "takes minutes"]
fn three_digit_codes_agree_with_deep_computation() {
    let [proved, _, late, undecided] = audit(&Game::hexadecimal(3).unwrap(), 1600, 12_800, Budget::default());
    assert!(proved > 2115 && late >= 9 && undecided < 10);
}

#[test]
#[ignore = "takes minutes"]
fn long_codes_agree_with_deep_computation() {
    let [proved, _, late, undecided] = audit(&random_games(3, 4000, false), 400, 6400, Budget::default());
    assert!(proved > 1000 && late > 0 && undecided < proved / 20);
}

#[test]
#[ignore = "takes minutes"]
fn tails_agree_with_deep_computation() {
    let [proved, _, late, undecided] = audit(&random_games(4, 1500, true), 80, 500, Budget(1_000_000_000));
    assert!(proved > 1000 && late > 0 && undecided < proved / 20);
}

#[test]
#[ignore = "computes the default census a code at a time"]
fn every_pattern_of_the_default_census_is_decided() {
    let (prover, mut counts, mut time) = (Prover::default(), [0; 3], Duration::ZERO);
    for game in Game::hexadecimal(3).unwrap() {
        let g = values(&game, 1600);
        let Some(found) = detect(&g.iter().copied().collect(), 400) else { continue };
        let start = Instant::now();
        match decide(&prover, &game, found, &g) {
            Verdict::Proved(_) => counts[usize::from(found.saltus > 0)] += 1,
            Verdict::Refuted(_) => counts[2] += 1,
            Verdict::Undecided(cause) => panic!("{game} {found}: {cause}"),
        }
        time += start.elapsed();
    }
    println!("deciding took {time:.2?}");
    assert_eq!(counts, [672, 1443, 9], "periodic, arithmetic, false");
}

/// With no budget, only the known values count, and a bound that is too low would prove a false period.
#[test]
fn no_exact_period_is_proved_just_before_it_breaks() {
    let prover = Prover::new(Budget(0));
    let games = [Game::hexadecimal(3).unwrap(), random_games(5, 1500, false), random_games(6, 3000, true)].concat();
    let mut tight = 0;
    for game in games {
        let g = direct::values(&game, if game.to_string().contains('[') { 40 } else { 100 });
        let all = (1..13).flat_map(|p| (0..20).map(move |e| (p, e)));
        let least = all.filter(|&(p, e)| g[e] == g[e + p] && (e == 0 || g[e - 1] != g[e - 1 + p]));
        for pattern in least.map(|(p, e)| pattern([p as u64, 0, e as u64])) {
            if let Some([heap, ..]) = first_break(&g, pattern) {
                let verdict = decide(&prover, &game, pattern, &g[..heap as usize]);
                assert!(matches!(verdict, Verdict::Undecided(_)), "{game} {pattern}");
                let mut forged = g[..heap as usize].to_vec();
                forged.push(g[(heap - pattern.period) as usize]);
                tight += usize::from(matches!(decide(&prover, &game, pattern, &forged), Verdict::Proved(_)));
            }
        }
    }
    assert!(tight > 0, "some period should break at the very last heap that the theorem checks");
}

#[test]
fn kayles_needs_168_values() {
    let (kayles, prover) = (game("kayles"), Prover::new(Budget(0)));
    let g = values(&kayles, 167);
    assert!(matches!(decide(&prover, &kayles, pattern([12, 0, 71]), &g[..167]), Verdict::Undecided(_)));
    assert!(matches!(decide(&prover, &kayles, pattern([12, 0, 71]), &g), Verdict::Proved(_)));
}

#[test]
fn an_undecided_pattern_says_how_far_it_is_known_to_hold() {
    let (kayles, prover) = (game("kayles"), Prover::new(Budget(0)));
    let cause = |heaps| text(&decide(&prover, &kayles, pattern([12, 0, 71]), &values(&kayles, heaps)));
    assert!(cause(150).starts_with("undecided it holds up to heap 150, but a proof needs"), "{}", cause(150));
    assert!(cause(82).starts_with("undecided a proof needs"), "{}", cause(82));
}

/// No game is known whose period breaks so late that three parts matter, so the bound itself is the test.
#[test]
fn three_parts_need_three_lengths() {
    let (prover, mut checked) = (Prover::new(Budget(0)), 0);
    for game in Game::hexadecimal(3).unwrap().into_iter().filter(|game| game.digit(3) >= 8) {
        let g = direct::values(&game, 140);
        if let Some(found) = detect(&g[..60].iter().copied().collect(), 15).filter(|found| found.saltus == 0) {
            let needed = (3 * (found.preperiod.max(1) + found.period) + 3) as usize;
            assert!(!matches!(decide(&prover, &game, found, &g[..needed - 1]), Verdict::Proved(_)), "{game}");
            checked += usize::from(matches!(decide(&prover, &game, found, &g[..needed]), Verdict::Proved(_)));
        }
    }
    assert!(checked > 0);
}

#[test]
fn known_patterns_get_their_verdicts() {
    for (code, claim, expected) in [
        ("kayles", [12, 0, 71], "proved exact-period"),
        ("kayles", [12, 0, 70], "refuted 82 2 6"),
        ("0.4", [1, 0, 0], "refuted 3 1 0"),
        ("0.0", [1, 0, 0], "proved exact-period"),
        ("0.[20]", [2, 0, 1], "proved exact-period"),
        ("0.3f", [6, 3, 0], "proved carry-types"),
        ("0.3f3", [10, 5, 0], "proved carry-types"),
        ("0.338", [17, 6, 1], "proved carry-types"),
        ("0.28", [53, 16, 1], "proved carry-types"),
        ("0.8", [21, 7, 1], "proved carry-types"),
        ("nim", [1, 1, 0], "proved carry-types"),
        ("0.3003330[3]", [4, 2, 0], "proved carry-types"),
        ("lasker", [4, 4, 1], "proved carry-types"),
        ("lasker", [4, 4, 0], "refuted 4 3 4"),
        ("0.f6", [43, 32, 604], "refuted 1929 326 1253"),
        ("0.3de", [9, 8, 68], "refuted 167 58"),
        ("0.1e9", [3, 2, 91], "refuted 245 57"),
        ("0.7b8", [17, 16, 228], "refuted 649 210"),
        ("grundy", [3, 0, 1], "refuted 5 2 0"),
        ("grundy", [1, 0, 1_000_000], "undecided no theorem"),
    ] {
        let found = text(&prove(&game(code), pattern(claim), Budget::default()).unwrap());
        assert!(found.starts_with(expected), "{code}: {found}");
    }
}

#[test]
fn a_proved_pattern_answers_huge_heaps() {
    let Ok(Verdict::Proved(lasker)) = prove(&game("lasker"), pattern([4, 4, 1]), Budget::default()) else { panic!() };
    let huge = 10u64.pow(18);
    assert_eq!([huge - 2, huge - 1, huge].map(|n| lasker.value(n)), [huge - 2, huge, huge - 1].map(Some));
    assert_eq!(lasker.value(u64::MAX), None);
}

#[test]
fn a_verdict_ignores_company_and_history() {
    let games = Game::hexadecimal(2).unwrap();
    let (all, shared): (Vec<_>, _) = (games.iter().collect(), Prover::new(Budget(20_000_000)));
    for claim in [[1, 1, 4], [3, 2, 4], [6, 3, 0], [3, 3, 9], [9, 3, 9], [2, 0, 3]] {
        let together = shared.decide(&all, pattern(claim), &Values::default(), &|_| true).unwrap();
        assert!(together.iter().any(|verdict| matches!(verdict, Verdict::Proved(_))));
        for (game, verdict) in games.iter().zip(&together) {
            assert_eq!(text(&prove(game, pattern(claim), Budget(20_000_000)).unwrap()), text(verdict), "{game}");
        }
    }
}

#[test]
fn the_budget_that_is_asked_for_is_enough() {
    for (code, claim, budget) in [("kayles", [12, 0, 71], 100), ("0.28", [53 * 8, 16 * 8, 1], 2_000_000)] {
        let verdict = |budget| text(&prove(&game(code), pattern(claim), Budget(budget)).unwrap());
        let needed: u64 = verdict(budget).split("needs a budget of ").nth(1).unwrap().parse().unwrap();
        assert!(verdict(needed - 1).starts_with("undecided") && verdict(needed).starts_with("proved"), "{code}");
    }
}

#[test]
fn nonsense_is_refused_or_left_undecided() {
    let sizes = [0, 1, 5, 1 << 31, 1 << 32, 10u64.pow(18), u64::MAX];
    for code in ["0.0", "0.3", "0.77", "0.3f", "nim", "c.[f1]"] {
        for claim in sizes.into_iter().flat_map(|p| sizes.into_iter().flat_map(move |s| sizes.map(|e| [p, s, e]))) {
            let huge = claim[0] > 5 || claim[2] > 5;
            for budget in [0, 1_000_000, u64::MAX].map(Budget) {
                match prove(&game(code), pattern(claim), budget) {
                    Err(Error::Input(_)) => assert!(claim[0] == 0 || claim[1] == u64::MAX),
                    Ok(Verdict::Undecided(_)) => assert!(huge || budget.0 < u64::MAX, "{code} {claim:?}"),
                    Ok(_) => assert!(!huge && claim[0] > 0),
                    Err(error) => panic!("{error}"),
                }
            }
        }
    }
}

#[test]
fn a_cancelled_proof_leaves_nothing_behind() {
    let (game, prover) = (game("0.3f3"), Prover::default());
    for known in [0, 100] {
        let known = values(&game, known).into_iter().collect();
        assert!(matches!(prover.decide(&[&game], pattern([10, 5, 0]), &known, &|_| false), Err(Error::Cancelled)));
    }
    assert!(matches!(decide(&prover, &game, pattern([10, 5, 0]), &[]), Verdict::Proved(_)));
}

#[test]
fn the_command_has_three_answers() {
    for (args, status, start) in [
        ("0.3f --period 6 --saltus 3 --preperiod 0", 0, "proved "),
        ("0.1e9 --period 3 --saltus 2 --preperiod 91", 3, "refuted 3/2/91 for 0.1e9: it first fails at heap 245,"),
        ("0.3f --period 6 --saltus 3 --budget 1e3", 4, "undecided "),
        ("0.3f --period 0", 2, ""),
    ] {
        let output = Command::new(env!("CARGO_BIN_EXE_saltus")).arg("prove").args(args.split(' ')).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{args}");
        assert!(output.stdout.starts_with(start.as_bytes()), "{args}");
    }
}
