//! How a crew treats a card that misbehaves. A stand-in plays the card, so these need no adapter.

use std::panic::{AssertUnwindSafe, catch_unwind};

use saltus::internal::engine::{Class, Crew, Goal, Monitor, Refusal, Worker, direct};
use saltus::{Error, Game};

use crate::support::{compute, games};

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    None,
    Panics,
    LosesItsClass,
    /// Gets heap 100 wrong.
    Errs,
    /// Gives 50 values, and then one that cannot be right.
    Discredited,
}

/// Like a card, it knows only finite codes. It takes one at a time.
struct Card {
    classes: Vec<Class>,
    stage: usize,
    fault: Fault,
}

fn alone(fault: Fault) -> Crew {
    Crew::of_cards([Box::new(Card { classes: Vec::new(), stage: 0, fault }) as Box<dyn Worker>])
}

impl Worker for Card {
    fn name(&self) -> String {
        "card".into()
    }
    fn needs(&self, _: &Class, _: usize) -> u64 {
        0
    }
    fn keeps(&self, _: &Class) -> bool {
        false
    }
    fn open(&mut self, class: Class, goal: Goal, _: u64) -> Result<(), (Class, Refusal)> {
        if class.games.len() > 1 || class.games[0].to_string().starts_with('S') {
            return Err((class, Refusal::Unfit("it is no finite code".into())));
        }
        (self.classes, self.stage) = (vec![class], goal.stage);
        Ok(())
    }
    fn advance(&mut self, _: &Monitor) -> saltus::Result<Vec<Class>> {
        let mut values = direct::values(&self.classes[0].games[0], self.stage);
        match self.fault {
            Fault::None => {}
            Fault::Panics => panic!("as the test asked"),
            Fault::LosesItsClass => return Ok(self.close(1).split_off(1)),
            Fault::Errs => values[100] ^= 1,
            Fault::Discredited => values.truncate(50),
        }
        self.classes[0].values = values.into_iter().collect();
        if self.is_discredited() { Err(Error::Failed("an impossible value".into())) } else { Ok(self.close(1)) }
    }
    fn is_discredited(&self) -> bool {
        self.fault == Fault::Discredited
    }
    fn in_hand(&self) -> &[Class] {
        &self.classes
    }
    fn close(&mut self, _: usize) -> Vec<Class> {
        std::mem::take(&mut self.classes)
    }
    fn retire(&mut self, _: &dyn Fn(&Game) -> bool) {}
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
    assert_eq!(compute(&mut alone(Fault::None), &all, 100), compute(&mut Crew::cpu(), &all, 100));
}

#[test]
fn a_panic_ends_the_run() {
    assert!(catch_unwind(AssertUnwindSafe(|| first_stage(&mut alone(Fault::Panics)))).is_err());
}

#[test]
fn a_lost_class_is_an_error() {
    assert!(first_stage(&mut alone(Fault::LosesItsClass)).1.unwrap_err().to_string().contains("lost some games"));
}

#[test]
fn an_impossible_value_takes_the_plausible_ones_with_it() {
    let (classes, outcome) = first_stage(&mut alone(Fault::Discredited));
    assert!(outcome.unwrap_err().to_string().contains("impossible"));
    assert_eq!(classes[0].values.len(), 0);
}

#[test]
fn a_wrong_value_is_dropped_however_late_the_audit_finds_it() {
    let mut crew = alone(Fault::Errs);
    let (mut classes, mut outcome) = first_stage(&mut crew);
    for _ in 0..6000 {
        if outcome.is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(10));
            outcome = crew.disown_wrong_values(&mut classes);
        }
    }
    assert!(outcome.unwrap_err().to_string().contains("heap 100"));
    assert_eq!(classes[0].values.len(), 0);
}
