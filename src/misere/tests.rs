//! Every method against a plain search of the game tree, which knows only the list of options.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::options::OptionSets;
use super::period::Period;
use super::quotient::Quotient;
use super::set::mex;
use super::*;
use crate::game::Rules;
use crate::proof::Checked;
use crate::{Error, Game};

/// Enough to solve most small codes, and soon spent on the others.
const SMALL_BUDGET: u64 = 1_000_000;
const LARGE_BUDGET: u64 = 1_000_000_000;

fn work(budget: u64) -> Work<'static> {
    Work::new(budget, 1 << 30, &|_| true)
}

fn game(code: &str) -> Game {
    code.parse().unwrap()
}

fn solution(code: &str) -> Found {
    search(Rules::of(&game(code)), Goal::Solution, &mut work(LARGE_BUDGET))
}

/// Codes of up to three digits, some with a leading digit or repeating digits, and a few games of other kinds.
fn random_games(seed: u64, count: usize) -> Vec<Game> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut code = || {
        let radix = [4, 8, 8, 16][rng.usize(..4)];
        let lead = ["0", "0", "0", "0", "0", "4", "8"][rng.usize(..7)];
        let digits = String::from_iter((0..rng.usize(1..=3)).map(|_| rng.digit(radix)));
        match rng.usize(..3 * digits.len()) {
            at if at < digits.len() => format!("{lead}.{}[{}]", &digits[..at], &digits[at..]),
            _ => format!("{lead}.{digits}"),
        }
    };
    let others = ["grundy", "nim", "0.0", "0.1", "S(2,5,7)", "S(1,70)", "allbut(2)", "S(squares)", "S(3..66)"];
    let general = ["cut(1,4)", "{2+}.0", "{2+}!.0", "0.g", "0.1h", "0.3[g]", "0.7=7", "c?.3"];
    (0..count).map(|_| game(&code())).chain(others.map(game)).chain(general.map(game)).collect()
}

/// Misère and normal values by their definitions. Nim heaps of 1 and 2 can be added for the genus.
struct Oracle<'a> {
    rules: Rules<'a>,
    known: HashMap<(Vec<u64>, [usize; 2]), (u16, u16)>,
}

impl<'a> Oracle<'a> {
    fn new(game: &'a Game) -> Self {
        Oracle { rules: Rules::of(game), known: HashMap::new() }
    }

    /// Each move, with the position that it leaves.
    fn moves(&self, heaps: &[u64]) -> Vec<(moves::HeapMove, Vec<u64>)> {
        let in_heap = |at: usize| {
            self.rules.options(heaps[at]).map(move |option| {
                let mut left = [&heaps[..at], &heaps[at + 1..], &option].concat();
                left.sort_unstable();
                ((at, option), left)
            })
        };
        (0..heaps.len()).flat_map(in_heap).collect()
    }

    /// The misère value and the normal value.
    fn values(&mut self, heaps: &[u64], [ones, twos]: [usize; 2]) -> (u16, u16) {
        let key = (heaps.to_vec(), [ones, twos]);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        let mut options = Vec::from_iter(self.moves(heaps).iter().map(|(_, left)| self.values(left, [ones, twos])));
        if ones > 0 {
            options.push(self.values(heaps, [ones - 1, twos]));
        }
        if twos > 0 {
            options.extend([ones, ones + 1].map(|ones| self.values(heaps, [ones, twos - 1])));
        }
        let misere = if options.is_empty() { 1 } else { mex(options.iter().map(|option| option.0)) };
        let values = (misere, mex(options.iter().map(|option| option.1)));
        self.known.insert(key, values);
        values
    }

    /// The answer in the kind of play whose value `pick` picks.
    fn answer(&mut self, heaps: &[u64], pick: fn((u16, u16)) -> u16) -> Answer {
        let winning = self.moves(heaps).into_iter().filter(|(_, left)| pick(self.values(left, [0, 0])) == 0);
        let moves = winning.map(|(found, _)| found).collect();
        Answer { is_lost: pick(self.values(heaps, [0, 0])) == 0, moves }
    }

    fn assert_agrees(&mut self, heaps: &[u64], answer: Answer) {
        let expected = self.answer(heaps, |values| values.0);
        let context = format!("{:?} {heaps:?}", self.rules);
        assert_eq!((answer.is_lost, answer.moves.len()), (expected.is_lost, expected.moves.len()), "{context}");
        assert_eq!(BTreeSet::from_iter(answer.moves), BTreeSet::from_iter(expected.moves), "{context}");
    }
}

/// Up to four heaps, with few enough counters for the oracle.
fn random_position(rng: &mut fastrand::Rng, rules: Rules) -> Vec<u64> {
    let mut counters = if rules.most_parts() > 1 { 21 } else { 50 };
    let mut heap = |_| {
        let heap = rng.u64(counters / 2..=counters);
        counters -= heap;
        heap
    };
    let mut heaps = Vec::from_iter((0..4).map(&mut heap));
    heaps.truncate(rng.usize(1..=4));
    rng.shuffle(&mut heaps);
    heaps
}

#[test]
fn quotients_periods_and_tails_give_the_winning_moves_of_the_game_tree() {
    let mut rng = fastrand::Rng::with_seed(1);
    let [mut by_period, mut by_tail, mut by_repeating_tail, mut within] = [0; 4];
    for game in random_games(2, 150) {
        let rules = Rules::of(&game);
        let found = search(rules, Goal::Solution, &mut work(SMALL_BUDGET));
        let mut oracle = Oracle::new(&game);
        for _ in 0..20 {
            let heaps = random_position(&mut rng, rules);
            let question = Question { rules, heaps: &heaps, most: usize::MAX / 2 };
            let is_beyond = found.quotient.is_lost(&heaps).is_none();
            if let Some(answer) = question.by_quotient(&found, &mut work(LARGE_BUDGET)).unwrap() {
                *(if is_beyond { &mut by_period } else { &mut within }) += 1;
                oracle.assert_agrees(&heaps, answer);
            }
            if let Some(small) = found.tail.filter(|_| is_beyond) {
                *(if rules.is_finite() { &mut by_tail } else { &mut by_repeating_tail }) += 1;
                let normal = |_| Ok(oracle.answer(&heaps, |values| values.1));
                let answer = question.by_tail(&found.quotient, small, normal).unwrap();
                oracle.assert_agrees(&heaps, answer);
            }
        }
    }
    let counts = [by_period, by_tail, by_repeating_tail, within];
    assert!(counts.iter().all(|&count| count > 50), "{counts:?}");
}

#[test]
fn the_search_with_simplified_heaps_gives_the_winning_moves_of_the_game_tree() {
    let mut rng = fastrand::Rng::with_seed(3);
    for game in random_games(4, 80) {
        let rules = Rules::of(&game);
        let found = search(rules, Goal::Quotient(rng.usize(..8)), &mut work(SMALL_BUDGET));
        let mut oracle = Oracle::new(&game);
        for _ in 0..5 {
            let heaps = random_position(&mut rng, rules);
            let question = Question { rules, heaps: &heaps, most: usize::MAX };
            oracle.assert_agrees(&heaps, question.by_search(&found.quotient, &mut work(LARGE_BUDGET)).unwrap());
        }
    }
}

/// The oracle reaches a few periods at most, so this goes on with a quotient that is computed and not continued.
#[test]
fn a_period_gives_the_moves_of_the_plain_list_far_past_its_last_heap() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut tested = 0;
    for game in random_games(6, 150).into_iter().chain(["0.77", "0.115", "0.f7a"].map(game)) {
        let rules = Rules::of(&game);
        let found = search(rules, Goal::Solution, &mut work(2 * SMALL_BUDGET));
        if found.period.is_none() {
            continue;
        }
        let last = 2 * found.quotient.last_heap() + 20;
        let mut partial = partial::Partial::new(rules, &mut work(LARGE_BUDGET)).unwrap();
        for _ in 0..last {
            if !partial.fit(&mut work(LARGE_BUDGET)).unwrap() {
                partial.grow(&mut work(LARGE_BUDGET)).unwrap();
            }
        }
        assert_eq!(partial.quotient().monoid.order(), found.quotient.monoid.order(), "{game}");
        let computed = Found { quotient: partial.quotient().clone(), period: None, ..found.clone() };
        let heaps = [rng.usize(last / 2..=last) as u64, rng.usize(..=last) as u64];
        let question = Question { rules, heaps: &heaps, most: usize::MAX };
        let [continued, listed] = [&found, &computed].map(|found| {
            BTreeSet::from_iter(question.by_quotient(found, &mut work(LARGE_BUDGET)).unwrap().unwrap().moves)
        });
        assert_eq!(continued, listed, "{game} {heaps:?}");
        tested += 1;
    }
    assert!(tested > 30, "{tested}");
}

#[test]
fn genus_and_tameness_follow_their_definitions() {
    const LAST: usize = 12;
    let mut wild = 0;
    for game in random_games(7, 60) {
        let rules = Rules::of(&game);
        let mut oracle = Oracle::new(&game);
        let genera = genera(rules, &Quotient::trivial(), LAST, &mut work(LARGE_BUDGET));
        assert_eq!(genera.len(), LAST + 1);
        for (heap, genus) in (0..).zip(&genera) {
            assert_eq!(genus.value(), oracle.values(&[heap], [0, 0]).1);
            (0..7).for_each(|twos| {
                assert_eq!(genus.misere_value(twos), oracle.values(&[heap], [0, twos]).0, "{game} {heap}")
            });
        }
        let found = search(rules, Goal::Quotient(LAST), &mut work(SMALL_BUDGET));
        let is_wild = |&heap: &usize| {
            let (misere, normal) = oracle.values(&[heap as u64], [0, 0]);
            misere != normal && misere + normal != 1
        };
        assert_eq!(found.first_wild, (0..=found.quotient.last_heap()).find(is_wild), "{game}");
        wild += usize::from(found.first_wild.is_some());
    }
    assert!(wild > 10, "{wild}");
}

#[test]
fn option_sets_are_those_of_the_plain_list() {
    let mut rng = fastrand::Rng::with_seed(8);
    for game in random_games(9, 100) {
        // Addition modulo a prime tells most sums apart.
        const ORDER: u16 = 211;
        let heaps = Vec::from_iter((0..30).map(|_| rng.u16(..ORDER)));
        let mut both = [OptionSets::new, OptionSets::listed].map(|new| new(Rules::of(&game), ORDER.into()));
        for heap in 1..heaps.len() {
            let [quick, plain] =
                both.each_mut().map(|sets| sets.next(&heaps[..heap], |x, y| (x + y) % ORDER, &mut work(LARGE_BUDGET)));
            assert_eq!(quick, plain, "{game} {heap}");
        }
    }
}

#[test]
fn the_least_period_that_the_theorem_allows_is_found() {
    let mut rng = fastrand::Rng::with_seed(10);
    let scope = Scope { parts: 1, take: 3, repeating: 0 };
    for _ in 0..2000 {
        let values = Vec::from_iter((0..rng.usize(1..16)).map(|_| rng.u16(..2)));
        let all = (1..16).flat_map(|period| (1..16).map(move |preperiod| Period { period, preperiod }));
        let repeats =
            |period: &Period| (1..values.len()).all(|heap| values[heap] == values[period.reduce(heap as u64)]);
        let expected = all.filter(|&period| scope.period_bound(period).unwrap() < values.len()).find(repeats);
        assert_eq!(Period::find(&values, scope), expected, "{values:?}");
    }
}

/// The periods are Plambeck and Siegel's, and the orders and preperiods those of CGSuite's solver.
#[test]
fn published_quotients() {
    let published = [
        ("0.75", 8, 2, 2, 8),
        ("0.34", 12, 3, 8, 7),
        ("0.123", 20, 5, 5, 5),
        ("0.77", 40, 9, 12, 71),
        ("0.115", 42, 12, 14, 92),
        ("0.644", 172, 7, 442, 3256),
    ];
    for (code, order, losing, period, preperiod) in published {
        let Found { quotient, period: found, .. } = solution(code);
        assert_eq!((quotient.monoid.order(), quotient.losing.len()), (order, losing), "{code}");
        assert_eq!(found, Some(Period { period, preperiod }), "{code}");
    }
    let periods = [("0.512", 6), ("0.712", 6), ("0.716", 2), ("4.56", 4), ("4.74", 2), ("0.3101", 2), ("0.1023", 7)];
    periods.into_iter().for_each(|(code, period)| assert_eq!(solution(code).period.unwrap().period, period, "{code}"));
    let dawson = search(Rules::of(&game("0.07")), Goal::Quotient(33), &mut work(LARGE_BUDGET));
    assert_eq!((dawson.quotient.monoid.order(), dawson.quotient.losing.len(), dawson.limit), (638, 109, None));
}

/// These are in the tests of CGSuite.
#[test]
fn published_genera() {
    let kayles = [(5, "4^146"), (9, "4^046"), (11, "6^46"), (15, "7^57")];
    let published: [(&str, &[(usize, &str)]); 3] =
        [("0.77", &kayles), ("0.07", &[(10, "3^1431"), (12, "2^0520")]), ("0.3f", &[(6, "3^1431"), (7, "4^0564")])];
    for (code, heaps) in published {
        let genera = genera(Rules::of(&game(code)), &Quotient::trivial(), 15, &mut work(LARGE_BUDGET));
        heaps.iter().for_each(|&(heap, genus)| assert_eq!(genera[heap].to_string(), genus, "{code} {heap}"));
    }
}

#[test]
fn a_game_with_a_tail_gets_its_period_too() {
    let found = search(Rules::of(&game("0.b79")), Goal::Solution, &mut work(25 * SMALL_BUDGET));
    assert_eq!((found.tail, found.period), (Some(1), Some(Period { period: 4, preperiod: 304 })));
}

#[test]
fn rewriting_by_the_relations_gives_the_name_of_every_product() {
    for code in ["0.0", "0.3", "0.77", "0.123", "0.115", "0.f6"] {
        let quotient = solution(code).quotient;
        let Presentation { relations, names, .. } = Presentation::of(&quotient);
        let without = |word: &[usize], divisor: &[usize]| {
            divisor.iter().try_fold(word.to_vec(), |mut rest, letter| {
                rest.remove(rest.binary_search(letter).ok()?);
                Some(rest)
            })
        };
        for (x, y) in quotient.monoid.elements().flat_map(|x| (0..=x).map(move |y| (x, y))) {
            let mut word = [&names[usize::from(x)][..], &names[usize::from(y)]].concat();
            word.sort_unstable();
            while let Some(next) =
                relations.iter().find_map(|(from, to)| Some([without(&word, from)?, to.clone()].concat()))
            {
                word = next;
                word.sort_unstable();
            }
            assert_eq!(word, names[usize::from(quotient.monoid.times(x, y))], "{code}");
        }
    }
}

#[test]
fn each_limit_is_named_and_leaves_a_true_partial_quotient() {
    let dawson = game("0.07");
    let stop_early = |share: f64| share < 0.01;
    let limits = [
        (work(SMALL_BUDGET), Limit::Budget),
        (work(25 * SMALL_BUDGET), Limit::Order { most: 320 }),
        (work(100 * SMALL_BUDGET), Limit::Copies { heap: 30 }),
        (Work::new(LARGE_BUDGET, 10_000, &|_| true), Limit::Memory),
        (Work::new(LARGE_BUDGET, 1 << 30, &stop_early), Limit::Stopped),
    ];
    for (mut work, limit) in limits {
        let found = search(Rules::of(&dawson), Goal::Solution, &mut work);
        assert_eq!((found.limit, found.is_solved()), (Some(limit), false));
        assert!(matches!(check(certificate(&dawson, &found)), Ok(Checked::True(_))));
    }
}

#[test]
fn a_set_of_moves_is_written_in_full_and_may_be_listed() {
    let odd = game(&format!("S({})", Vec::from_iter((0..20_000).map(|half| (2 * half + 1).to_string())).join(",")));
    for (game, listed) in [(odd, None), (game("S(1,68..70)"), Some("S(1,68,69,70)"))] {
        let mut certificate = certificate(&game, &search(Rules::of(&game), Goal::Quotient(5), &mut work(SMALL_BUDGET)));
        listed.inspect(|&code| certificate["code"] = json!(code));
        assert!(matches!(check(certificate), Ok(Checked::True(_))));
    }
}

fn certificate(game: &Game, found: &Found) -> Value {
    serde_json::to_value(Certificate::new(game, found)).unwrap()
}

fn check(certificate: Value) -> Result<Checked, Error> {
    serde_json::from_value::<Certificate>(certificate).unwrap().check(LARGE_BUDGET, &|| true)
}

#[test]
fn every_search_has_a_true_certificate() {
    for game in random_games(11, 100) {
        let found = search(Rules::of(&game), Goal::Solution, &mut work(SMALL_BUDGET));
        assert!(matches!(check(certificate(&game, &found)), Ok(Checked::True(_))), "{game}");
    }
}

/// A reduced quotient is unique, and the claims are the least, so no number can be changed in these ways.
#[test]
fn a_certificate_with_one_number_changed_is_not_true() {
    for code in ["0.75", "0.123", "0.9", "0.1[37]", "0.[75]"] {
        let found = solution(code);
        let original = certificate(&game(code), &found);
        let order = found.quotient.monoid.order();
        let assert_fails = |place: &str, value: Value| {
            let mut changed = original.clone();
            let Some(old) = changed.pointer_mut(place).filter(|old| **old != value) else { return };
            *old = value.clone();
            assert!(matches!(check(changed), Ok(Checked::False(_)) | Err(Error::Input(_))), "{code} {place} {value}");
        };
        let lists = ["heaps", "losing", "actions/0", "actions/1"];
        for (list, at) in lists.into_iter().flat_map(|list| (0..30).map(move |at| (list, at))) {
            // A symmetry of the quotient may give a generator another number.
            if list != "heaps" || !found.quotient.generating_heaps().contains(&at) {
                (0..=order).for_each(|element| assert_fails(&format!("/evidence/{list}/{at}"), json!(element)));
            }
        }
        for key in ["period", "preperiod", "tail"] {
            let least = original["claim"][key].as_u64().unwrap_or(0);
            (0..least).chain([99, u64::MAX]).for_each(|number| assert_fails(&format!("/claim/{key}"), json!(number)));
        }
        assert_fails("/code", json!("0.77"));
        assert_fails("/last_heap", json!(u64::MAX));
    }
}

#[test]
fn a_theorem_is_not_applied_too_soon_or_to_a_game_that_it_does_not_cover() {
    let claimed = |code: &str, last: usize, claim: Value| {
        let found = search(Rules::of(&game(code)), Goal::Quotient(last), &mut work(LARGE_BUDGET));
        let mut found = Found { period: None, tail: None, ..found };
        found.quotient.heaps.truncate(last + 1);
        let mut certificate = certificate(&game(code), &found);
        certificate["claim"] = claim;
        matches!(check(certificate).unwrap(), Checked::True(_))
    };
    let period = |period: usize, preperiod: usize| json!({"kind": "misere", "period": period, "preperiod": preperiod});
    let tail = |small: usize| json!({"kind": "misere", "tail": small});
    assert!(claimed("0.77", 167, period(12, 71)) && !claimed("0.77", 166, period(12, 71)));
    assert!(claimed("0.77", 52, tail(25)) && !claimed("0.77", 51, tail(25)));
    assert!(!claimed("grundy", 12, period(3, 3)));
    assert!(!claimed("0.0", 1, tail(1)));
}
