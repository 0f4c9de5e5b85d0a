//! How a crew treats its cards. A stand-in plays the card, so these need no adapter.
//!
//! No test here races the clock. Where the cores might finish before a card takes part, the run gets ever deeper.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use saltus::internal::engine::{Class, Crew, Goal, Monitor, Refusal, Worker, thread_pool};
use saltus::{Error, Game};

use crate::support::{compute, games};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Conduct {
    /// Finishes a class at each turn, so it is many times as fast as a core.
    Fast,
    /// Finds one value at each turn, and takes its time.
    Slow,
    /// Gets the last heap of each class wrong.
    Wrong,
    /// Gives 50 values, and then one that cannot be right.
    Discredited,
    /// Is given up as hung, as a real card is after two minutes.
    Hung,
    Panics,
    LosesItsClass,
}

/// Like a card, it knows only finite codes. It takes one at a time, and looks its values up.
struct Card {
    conduct: Conduct,
    answers: Vec<Class>,
    classes: Vec<Class>,
    stage: usize,
    /// The most of the host's memory that it was offered.
    offered: Arc<AtomicU64>,
    /// It cannot be dropped while the sender lives.
    stuck: Option<Receiver<()>>,
}

impl Card {
    fn new(conduct: Conduct, answers: &[Class]) -> Card {
        Card { conduct, answers: answers.into(), classes: Vec::new(), stage: 0, offered: Arc::default(), stuck: None }
    }
}

impl Drop for Card {
    fn drop(&mut self) {
        self.stuck.iter().for_each(|stuck| stuck.iter().for_each(drop));
    }
}

impl Worker for Card {
    fn name(&self) -> String {
        "card".into()
    }
    fn needs(&self, _: &Class, _: usize) -> u64 {
        0
    }
    fn shares_host_memory(&self) -> bool {
        true
    }
    fn keeps(&self, _: &Class) -> bool {
        false
    }
    fn open(&mut self, class: Class, goal: Goal, memory: u64) -> Result<(), (Class, Refusal)> {
        self.offered.fetch_max(memory, Relaxed);
        if class.games.len() > 1 || class.games[0].to_string().starts_with('S') {
            return Err((class, Refusal::Unfit("it is no finite code".into())));
        }
        if !self.classes.is_empty() {
            return Err((class, Refusal::Busy));
        }
        self.classes.push(class);
        self.stage = goal.stage;
        Ok(())
    }
    fn advance(&mut self, _: &Monitor) -> saltus::Result<Vec<Class>> {
        let class = &mut self.classes[0];
        let answer = self.answers.iter().find(|answer| answer.games.contains(&class.games[0])).unwrap();
        let mut values = Vec::from_iter(answer.values.iter().take(self.stage + 1));
        match self.conduct {
            Conduct::Fast => {}
            Conduct::Slow => {
                std::thread::sleep(Duration::from_millis(20));
                values.truncate(class.values.len() + 1);
            }
            Conduct::Wrong => values[self.stage] ^= 1,
            Conduct::Discredited => values.truncate(50),
            Conduct::Hung => return Err(Error::Failed("it has not answered".into())),
            Conduct::Panics => panic!("as the test asked"),
            Conduct::LosesItsClass => return Ok(self.close(1).split_off(1)),
        }
        class.values = values.into_iter().collect();
        if self.conduct == Conduct::Discredited {
            return Err(Error::Failed("an impossible value".into()));
        }
        Ok(if class.reaches(self.stage) { self.close(1) } else { Vec::new() })
    }
    fn is_discredited(&self) -> bool {
        self.conduct == Conduct::Discredited
    }
    fn in_hand(&self) -> &[Class] {
        &self.classes
    }
    fn close(&mut self, count: usize) -> Vec<Class> {
        self.classes.split_off(self.classes.len() - count)
    }
    fn retire(&mut self, _: &dyn Fn(&Game) -> bool) {}
}

const CLIMBERS: &str = "0.1d9 0.41a 0.568 0.7f 0.94 0.bdc 0.e 0.f6";
const MEMORY: u64 = 3 << 30;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn warnings(cause: &str) -> usize {
    WARNINGS.lock().unwrap().iter().filter(|warning| warning.contains(cause)).count()
}

/// The crew of `--backend auto` on a machine whose card takes no time to open.
fn automatic(card: Card) -> Crew {
    let crew = Crew::cpu().warning_by(|warning| WARNINGS.lock().unwrap().push(warning.into()));
    crew.with_cards_if_long(Duration::ZERO, || vec![Ok(Box::new(card))])
}

/// Runs one stage on one core and the crew's cards, ever deeper until `is_done` accepts the crew's summary. Each run
/// must give the right values. `crew` is told them.
fn deepen(crew: impl Fn(&[Class]) -> Crew, is_done: impl Fn(&str) -> bool) {
    let run = |heaps| {
        let expected = compute(&mut Crew::cpu(), &games(CLIMBERS), heaps);
        let mut crew = crew(&expected);
        let mut classes = Vec::from_iter(games(CLIMBERS).into_iter().map(|game| Class::new(vec![game])));
        let goal = Goal::only(heaps);
        thread_pool(1).unwrap().install(|| crew.advance(&mut classes, goal, MEMORY, &Monitor::default())).unwrap();
        // The audit of so short a run may end after it, and the driver asks again before it writes anything.
        if classes != expected {
            until_found_wrong(&mut crew, &mut classes);
            crew.advance(&mut classes, goal, MEMORY, &Monitor::default()).unwrap();
        }
        assert_eq!(classes, expected);
        assert_eq!(crew.is_sampled(), crew.name().contains("card"));
        crew.name()
    };
    assert!([4000, 8000, 16_000, 32_000].into_iter().map(run).any(|summary| is_done(&summary)));
}

fn until_found_wrong(crew: &mut Crew, classes: &mut [Class]) -> Error {
    let ask = |_| {
        std::thread::sleep(Duration::from_millis(10));
        crew.disown_wrong_values(classes).err()
    };
    (0..6000).find_map(ask).expect("the audit finds the wrong value")
}

/// The card's per cent of the work, if it joined.
fn share(summary: &str) -> Option<u32> {
    summary.split_once("card (")?.1.split_once('%')?.0.parse().ok()
}

#[test]
fn a_fast_card_joins_in_the_middle_of_a_stage_and_does_most_of_it() {
    let offered = Arc::<AtomicU64>::default();
    let crew = |answers: &[Class]| {
        let mut card = Card::new(Conduct::Fast, answers);
        card.offered = offered.clone();
        automatic(card)
    };
    deepen(crew, |summary| share(summary) > Some(50));
    assert!((MEMORY / 4..=MEMORY / 3).contains(&offered.load(Relaxed)), "{offered:?}");
}

/// If it kept a class, that would take it over a minute.
#[test]
fn a_slow_card_hands_its_class_back() {
    deepen(|answers| automatic(Card::new(Conduct::Slow, answers)), |summary| share(summary).is_some_and(|n| n < 2));
}

#[test]
fn a_wrong_card_costs_a_warning_and_no_value() {
    deepen(|answers| automatic(Card::new(Conduct::Wrong, answers)), |summary| summary.contains("the CPU's check"));
    assert_eq!(warnings("the CPU's check"), 1);
}

#[test]
fn a_hung_card_does_not_hold_up_the_end() {
    let senders = Mutex::<Vec<Sender<()>>>::default();
    let crew = |answers: &[Class]| {
        let (sender, stuck) = channel();
        senders.lock().unwrap().push(sender);
        let mut card = Card::new(Conduct::Hung, answers);
        card.stuck = Some(stuck);
        Crew::cpu().with_cards(vec![Ok(Box::new(card))])
    };
    // The crew is dropped while the card still cannot be.
    deepen(crew, |summary| summary.contains("has not answered"));
}

#[test]
fn a_card_that_never_opens_does_not_hold_up_the_end() {
    let (_sender, stuck) = channel::<()>();
    let stuck = Arc::new(Mutex::new(stuck));
    let (began, has_begun) = channel();
    let crew = |_: &[Class]| {
        let stuck = stuck.clone();
        let began = began.clone();
        Crew::cpu().with_cards_if_long(Duration::ZERO, move || {
            began.send(()).unwrap();
            stuck.lock().unwrap().iter().for_each(drop);
            Vec::new()
        })
    };
    deepen(crew, |summary| summary == "cpu" && has_begun.try_recv().is_ok());
}

#[test]
fn a_card_that_fails_to_open_costs_a_warning() {
    let crew = |_: &[Class]| {
        let crew = Crew::cpu().warning_by(|warning| WARNINGS.lock().unwrap().push(warning.into()));
        crew.with_cards_if_long(Duration::ZERO, || vec![Err(Error::Failed("it has no driver".into()))])
    };
    deepen(crew, |summary| summary == "cpu" && warnings("it has no driver") == 1);
}

#[test]
fn a_short_job_and_a_two_heap_job_open_no_card() {
    for (codes, cost) in [(CLIMBERS, Duration::from_secs(3600)), ("0.04 0.6", Duration::ZERO)] {
        let (opened, was_opened) = channel();
        let mut crew = Crew::cpu().with_cards_if_long(cost, move || opened.send(()).map(|()| Vec::new()).unwrap());
        compute(&mut crew, &games(codes), if cost.is_zero() { 60_000 } else { 4000 });
        drop(crew);
        assert!(was_opened.recv().is_err(), "{codes}");
    }
}

fn alone(conduct: Conduct) -> Crew {
    let answers = compute(&mut Crew::cpu(), &games("0.3 0.7f"), 200);
    Crew::of_cards([Box::new(Card::new(conduct, &answers)) as Box<dyn Worker>])
}

/// Takes one game to heap 200, with a later stage to come.
fn first_stage(crew: &mut Crew) -> (Vec<Class>, saltus::Result<()>) {
    let mut classes = vec![Class::new(games("0.7f"))];
    let outcome = crew.advance(&mut classes, Goal { stage: 200, last: 400 }, u64::MAX, &Monitor::default());
    (classes, outcome)
}

#[test]
fn subtraction_games_stay_on_the_processor() {
    let all = games("0.3 S(1,70) S(1,71)");
    assert_eq!(compute(&mut alone(Conduct::Fast), &all, 100), compute(&mut Crew::cpu(), &all, 100));
}

#[test]
fn a_panic_ends_the_run() {
    assert!(catch_unwind(AssertUnwindSafe(|| first_stage(&mut alone(Conduct::Panics)))).is_err());
}

#[test]
fn a_lost_class_is_an_error() {
    assert!(first_stage(&mut alone(Conduct::LosesItsClass)).1.unwrap_err().to_string().contains("lost some games"));
}

#[test]
fn an_impossible_value_takes_the_plausible_ones_with_it() {
    let (classes, outcome) = first_stage(&mut alone(Conduct::Discredited));
    assert!(outcome.unwrap_err().to_string().contains("impossible"));
    assert_eq!(classes[0].values.len(), 0);
}

#[test]
fn a_wrong_value_is_dropped_however_late_the_audit_finds_it() {
    let mut crew = alone(Conduct::Wrong);
    let (mut classes, outcome) = first_stage(&mut crew);
    let error = outcome.err().unwrap_or_else(|| until_found_wrong(&mut crew, &mut classes));
    assert!(error.to_string().contains("heap 200"), "{error}");
    assert_eq!(classes[0].values.len(), 0);
}
