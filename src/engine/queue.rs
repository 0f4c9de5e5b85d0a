//! The classes that wait for a worker, and the rule for who takes which. No threads and no clock are here.
//!
//! Left alone, a slow worker would take a class just before the end and keep everyone waiting. So a worker takes one
//! only if, at the measured paces, it would not be the last to finish, or if nobody else would finish it sooner.

use super::pace::{Pace, work};
use super::{Class, Goal};

/// The cores, which count as one team, or one card.
pub type TeamId = usize;
pub const CORES: TeamId = 0;
pub const FIRST_CARD: TeamId = 1;

/// What the queue knows of a team.
#[derive(Clone, Copy, Debug, Default)]
pub struct Team {
    /// How many workers it has: none once a card has failed.
    pub workers: usize,
    /// Those with a class in hand.
    pub busy: usize,
    /// Of one worker.
    pub pace: Pace,
    /// The work left in the classes in hand, of those that any team could take.
    pub held: f64,
    /// All the work that it has done.
    pub done: f64,
}

impl Team {
    /// Until it is measured, a card counts as all the `cores` together.
    pub fn new_card(cores: &Team) -> Team {
        let pace = cores.pace.rate().map_or(Pace::default(), |rate| Pace::guessed(rate * cores.workers as f64));
        Team { workers: 1, pace, ..Team::default() }
    }

    /// Depth suits a card, so at each stage it is taken to be four times as fast as it was, and at least as fast as two
    /// of the `cores`. Otherwise one that was slow at first would never get a class on which to show better.
    pub fn expect_more(&mut self, cores: &Team) {
        if let Some(core) = cores.pace.rate() {
            self.pace = Pace::guessed(f64::max(2.0 * core, 4.0 * self.pace.rate().unwrap_or(0.0)));
        }
    }
}

/// A class that waits.
pub struct Waiting {
    pub class: Class,
    /// What is left of it, or 0 if only the cores should take it.
    pub work: f64,
    /// The teams that have found it unfit.
    pub refused_by: Vec<TeamId>,
}

pub struct Queue {
    goal: Goal,
    pub teams: Vec<Team>,
    /// The classes that the cores compute by methods which the cards lack.
    for_cores: Vec<Waiting>,
    /// By team: the classes whose tables it keeps.
    kept: Vec<Vec<Waiting>>,
    shared: Vec<Waiting>,
    /// The work of all that waits.
    work_waiting: f64,
    /// The classes that have reached the stage.
    finished: Vec<Class>,
}

impl Queue {
    pub fn new(goal: Goal, teams: Vec<Team>) -> Queue {
        let kept = teams.iter().map(|_| Vec::new()).collect();
        Queue { goal, teams, for_cores: Vec::new(), kept, shared: Vec::new(), work_waiting: 0.0, finished: Vec::new() }
    }

    /// The work of `class` that counts towards the paces.
    pub fn shared_work(&self, class: &Class) -> f64 {
        let shared = self.teams[CORES].workers == 0 || class.method().suits_card() && class.has_move_masks();
        if shared { work(class, self.goal.stage) } else { 0.0 }
    }

    /// Adds a class whose tables `keeper` has, if anyone. The latest is taken first.
    pub fn push(&mut self, mut class: Class, keeper: Option<TeamId>) {
        if class.reaches(self.goal.stage) {
            class.shrink_to_fit();
            return self.finished.push(class);
        }
        self.put_back(Waiting { work: self.shared_work(&class), class, refused_by: Vec::new() }, keeper);
    }

    /// Adds a class that no card is to take again.
    pub fn push_for_cores(&mut self, class: Class) {
        let refused_by = (FIRST_CARD..self.teams.len()).collect();
        self.put_back(Waiting { work: self.shared_work(&class), class, refused_by }, Some(CORES));
    }

    pub fn put_back(&mut self, waiting: Waiting, keeper: Option<TeamId>) {
        self.work_waiting += waiting.work;
        match keeper {
            _ if waiting.work == 0.0 => self.for_cores.push(waiting),
            Some(team) => self.kept[team].push(waiting),
            None => self.shared.push(waiting),
        }
    }

    /// The class that a worker of `team` should take now, if any.
    pub fn take(&mut self, team: TeamId) -> Option<Waiting> {
        if team == CORES && !self.for_cores.is_empty() {
            return self.for_cores.pop();
        }
        // Its own tables first, and another's last.
        let mut lanes = [Some(team), None].into_iter().chain((0..self.teams.len()).map(Some));
        let (lane, index) = lanes.find_map(|lane| {
            let lane_classes = lane.map_or(&self.shared, |keeper| &self.kept[keeper]);
            let index = lane_classes.iter().rposition(|waiting| !waiting.refused_by.contains(&team))?;
            self.suits(team, &lane_classes[index]).then_some((lane, index))
        })?;
        let waiting = lane.map_or(&mut self.shared, |keeper| &mut self.kept[keeper]).remove(index);
        self.work_waiting = if self.len() == 0 { 0.0 } else { self.work_waiting - waiting.work };
        Some(waiting)
    }

    fn suits(&self, team: TeamId, waiting: &Waiting) -> bool {
        let Some(ours) = self.seconds(team, waiting.work) else { return true };
        let mut rivals = self.able(waiting).filter(|&other| other != team);
        self.seconds_for_all().is_none_or(|all| ours <= all)
            || rivals.all(|other| self.seconds(other, waiting.work).is_none_or(|theirs| ours <= theirs))
    }

    /// The teams that might still take `waiting`.
    pub fn able(&self, waiting: &Waiting) -> impl Iterator<Item = TeamId> {
        (0..self.teams.len()).filter(|team| self.teams[*team].workers > 0 && !waiting.refused_by.contains(team))
    }

    /// When `team` would finish `work` more. A card's classes advance together, whereas a core has just the one.
    pub fn seconds(&self, team: TeamId, work: f64) -> Option<f64> {
        let Team { workers, busy, pace, held, .. } = self.teams[team];
        let before = if team == CORES && busy < workers { 0.0 } else { held / workers as f64 };
        Some((before + work) / pace.rate()?)
    }

    /// When all would finish, if the work were shared out perfectly.
    pub fn seconds_for_all(&self) -> Option<f64> {
        let working = self.teams.iter().filter(|team| team.workers > 0);
        let rate: Option<f64> = working.map(|team| Some(team.pace.rate()? * team.workers as f64)).sum();
        Some(self.work_left() / rate?)
    }

    pub fn work_left(&self) -> f64 {
        self.work_waiting + self.teams.iter().map(|team| team.held).sum::<f64>()
    }

    /// How many classes, of `work` each, a card should hand to cores that are running out of work and would finish
    /// them sooner. It has found no value for the last `stalled` seconds.
    pub fn surplus(&self, card: TeamId, work: f64, stalled: f64) -> usize {
        let cores = self.teams[CORES];
        let ours = self.teams[card];
        let (Some(core_rate), Some(card_rate)) = (cores.pace.rate(), ours.pace.rate()) else { return 0 };
        if self.len() >= cores.workers {
            return 0;
        }
        // A core must first build the tables again, which is at most a third of the work up to the stage.
        let on_core = (work + (self.goal.stage as f64).powi(2) / 3.0) / core_rate;
        let gains = |&given: &usize| {
            let left = ours.held - given as f64 * work;
            let turns = (cores.busy + self.len() + given) / cores.workers + 1;
            left > work / 2.0 && (left / card_rate).max(stalled) > turns as f64 * on_core
        };
        (0..).take_while(gains).count()
    }

    /// How many classes wait.
    pub fn len(&self) -> usize {
        self.for_cores.len() + self.shared.len() + self.kept.iter().map(Vec::len).sum::<usize>()
    }

    /// Every class that is not in a worker's hand.
    pub fn drain(&mut self) -> Vec<Class> {
        let lanes = self.kept.iter_mut().chain([&mut self.shared, &mut self.for_cores]);
        lanes.flat_map(std::mem::take).map(|waiting| waiting.class).chain(self.finished.drain(..)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const CARD: TeamId = FIRST_CARD;

    /// Four cores that each do a class a second, and a card that does `card`.
    fn queue(classes: usize, card: f64) -> (Queue, f64) {
        let class = Class::new(vec!["0.8".parse().unwrap()]);
        let each = work(&class, 999);
        let team = |workers, rate: f64| Team { workers, pace: Pace::guessed(rate * each), ..Team::default() };
        let mut queue = Queue::new(Goal::only(999), vec![team(4, 1.0), team(1, card)]);
        (0..classes).for_each(|_| queue.push(class.clone(), None));
        (queue, each)
    }

    fn taken(queue: &mut Queue, team: TeamId) -> usize {
        std::iter::from_fn(|| queue.take(team).map(|waiting| queue.teams[team].held += waiting.work)).count()
    }

    #[test]
    fn a_card_takes_the_share_that_its_pace_earns() {
        for (pace, share) in [(0.01, 0), (1.0, 20), (12.0, 76)] {
            assert_eq!(taken(&mut queue(102, pace).0, CARD), share, "{pace}");
        }
    }

    #[test]
    fn cores_leave_the_last_classes_to_a_fast_card() {
        assert!(queue(10, 100.0).0.take(CORES).is_none());
        assert!(queue(1000, 100.0).0.take(CORES).is_some());
    }

    #[test]
    fn a_class_that_the_card_refuses_goes_to_the_cores() {
        let (mut queue, _) = queue(1, 100.0);
        let waiting = queue.take(CARD).unwrap();
        queue.put_back(Waiting { refused_by: vec![CARD], ..waiting }, None);
        assert!(queue.take(CARD).is_none() && queue.take(CORES).is_some());
    }

    #[test]
    fn a_card_that_lags_hands_classes_to_idle_cores() {
        for (pace, stalled, surplus) in [(0.1, 0.0, 10), (1.0, 0.0, 8), (7.0, 0.0, 1), (100.0, 0.0, 0), (100.0, 2.0, 4)]
        {
            let (mut queue, each) = queue(0, pace);
            queue.teams[CARD].held = 10.0 * each;
            assert_eq!(queue.surplus(CARD, each, stalled), surplus, "{pace}");
        }
    }
}
