//! The workers of one run, which keep their tables and their measured paces from stage to stage.
//!
//! A stage is computed in *rounds*, each with a fixed set of workers. One round is nearly always enough. Another
//! follows when a card has just been opened, or when a card's values have been dropped and must be computed again.

use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use super::card::Card;
use super::cpu::CoreKind;
use super::opener::{OpenedCards, Opener};
use super::queue::{CORES, FIRST_CARD, Queue, Team};
use super::round::Round;
use super::shares::MemoryShares;
use super::{Class, Goal, Monitor, Worker, fit, regroup};
use crate::{Error, Game, Result};

/// At the end of a run, the audit may go on for this share of the run's time.
const LAST_AUDIT: f64 = 1.0 / 16.0;

/// Even the shortest run gives the audit this long, so that some of a card's values are always checked.
const SHORTEST_LAST_AUDIT: Duration = Duration::from_millis(100);

/// Cores and cards that take classes from one queue.
pub struct Crew {
    /// `None` leaves all to the cards.
    core_kind: Option<CoreKind>,
    /// One for each thread of the current pool.
    cores: Vec<Box<dyn Worker>>,
    cards: Vec<Card>,
    /// The cores, then each card.
    teams: Vec<Team>,
    opener: Opener,
    warn: fn(&str),
    began: Instant,
    /// The stage of the latest round.
    stage: usize,
}

impl Crew {
    fn new(core_kind: Option<CoreKind>) -> Crew {
        Crew {
            core_kind,
            cores: core_kind.map_or(Vec::new(), |kind| kind.workers(1)),
            cards: Vec::new(),
            teams: vec![Team::default()],
            opener: Opener::Done,
            warn: |_| {},
            began: Instant::now(),
            stage: 0,
        }
    }

    /// The fastest method for each class, on every thread of the pool that [`Crew::advance`] is called in.
    pub fn cpu() -> Crew {
        Crew::new(Some(CoreKind::Fastest))
    }

    /// The textbook enumeration, on every thread of the pool that [`Crew::advance`] is called in.
    pub fn direct() -> Crew {
        Crew::new(Some(CoreKind::Direct))
    }

    /// Cards alone. If one fails, the run does.
    pub fn of_cards(cards: impl IntoIterator<Item = Box<dyn Worker>>) -> Crew {
        Crew::new(None).with_cards(cards.into_iter().map(Ok).collect())
    }

    /// Tells `warn` of a card that fails while the cores go on.
    pub fn warning_by(mut self, warn: fn(&str)) -> Crew {
        self.warn = warn;
        self
    }

    /// Adds cards, with a warning for each that did not open.
    pub fn with_cards(mut self, cards: OpenedCards) -> Crew {
        self.add_cards(cards);
        self
    }

    /// Calls `open` beside the work once that promises to last longer than `cost`, the time that opening takes.
    pub fn with_cards_if_long(mut self, cost: Duration, open: impl FnOnce() -> OpenedCards + Send + 'static) -> Crew {
        self.opener = Opener::Waiting { cost, open: Box::new(open) };
        self
    }

    fn add_cards(&mut self, cards: OpenedCards) {
        for card in cards {
            match card {
                Ok(worker) => {
                    self.teams.push(Team::new_card(&self.teams[CORES]));
                    self.cards.push(Card::new(worker));
                }
                Err(error) => (self.warn)(&format!("{error}; the run goes on without it")),
            }
        }
    }

    /// What computed the values, with each one's share of the three-heap work if there were several.
    pub fn name(&self) -> String {
        let total: f64 = self.teams.iter().map(|team| team.done).sum();
        let are_several = self.cards.len() + usize::from(self.has_cores()) > 1 && total > 0.0;
        let describe = |name: String, team: &Team, mut notes: Vec<String>| {
            notes.splice(..0, are_several.then(|| format!("{:.0}% of the work", 100.0 * team.done / total)));
            if notes.is_empty() { name } else { format!("{name} ({})", notes.join("; ")) }
        };
        let cores = self.cores.first().map(|core| describe(core.name(), &self.teams[CORES], Vec::new()));
        let cards = self.cards.iter().zip(&self.teams[FIRST_CARD..]);
        let cards = cards.map(|(card, team)| describe(card.worker.name(), team, card.notes()));
        cores.into_iter().chain(cards).collect::<Vec<_>>().join(" and ")
    }

    /// About how many bytes of the host's memory it takes to bring `class` to heap `heaps`.
    pub fn needs(&self, class: &Class, heaps: usize) -> u64 {
        let cards = self.cards.iter().map(|card| &card.worker);
        self.cores.iter().chain(cards).next().map_or(0, |worker| worker.needs(class, heaps))
    }

    /// Whether some values may be a card's. Those are only spot-checked, so a proof must not rest on them alone.
    /// Cards can join in the middle of a run, so ask after every [`Crew::advance`].
    pub fn is_sampled(&self) -> bool {
        !self.cards.is_empty()
    }

    fn has_cores(&self) -> bool {
        self.core_kind.is_some()
    }

    /// Brings every class to the goal's stage, splitting those whose members disagree. The tables in the host's memory
    /// stay within `memory` bytes, unless one class alone needs more. Those of classes that are not passed again are
    /// freed.
    ///
    /// It returns early when `monitor` asks. Then, and after a failure too, `classes` still hold every game.
    pub fn advance(&mut self, classes: &mut Vec<Class>, goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        if self.has_cores() || classes.iter().all(Class::has_move_masks) {
            return self.run_rounds(classes, goal, memory, monitor);
        }
        // The games that no card runs stay on the processor, even where cards do all else.
        let apart = std::mem::take(classes).into_iter().flat_map(Class::apart_unless_masked);
        let (mut for_cards, mut for_cores) = apart.partition(Class::has_move_masks);
        let outcome = Crew::cpu()
            .run_rounds(&mut for_cores, goal, memory, monitor)
            .and_then(|()| self.run_rounds(&mut for_cards, goal, memory, monitor));
        *classes = regroup(for_cores.into_iter().chain(for_cards).collect());
        outcome
    }

    /// Whether a card has been found wrong since the last [`Crew::advance`]. The audits go on in between.
    pub fn has_wrong_values(&self) -> bool {
        self.cards.iter().any(|card| card.check().is_err())
    }

    /// Stops using each card that has been found wrong, drops its values from `classes`, and says why.
    pub fn disown_wrong_values(&mut self, classes: &mut [Class]) -> Result<()> {
        let mut outcome = Ok(());
        for (card, team) in self.cards.iter_mut().zip(&mut self.teams[FIRST_CARD..]) {
            if let Err(error) = card.check() {
                card.fail(&error);
                card.drop_values(classes);
                team.done = 0.0;
                outcome = Err(error);
            }
        }
        if outcome.is_err() {
            // Another card's tables may be built on those values.
            self.cards.iter_mut().for_each(|card| card.worker.retire(&|_| false));
        }
        outcome
    }

    fn run_rounds(&mut self, classes: &mut Vec<Class>, goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        loop {
            self.prepare(classes, goal);
            let shares = self.share_memory(classes, goal, memory);
            if !self.has_cores() {
                fit::ensure_some_card_fits(&self.cards, classes, goal, shares, monitor)?;
            }
            let mut outcome = self.run_round(classes, goal, shares, monitor);
            if classes.iter().all(|class| class.reaches(goal.last)) && !monitor.is_cancelled() {
                let patience = self.began.elapsed().mul_f64(LAST_AUDIT).max(SHORTEST_LAST_AUDIT);
                self.cards.iter().for_each(|card| card.audit.wait(patience));
            }
            let audited = self.disown_wrong_values(classes);
            if self.has_cores() {
                self.cards.iter_mut().for_each(|card| card.warn_once(self.warn));
            } else {
                outcome = audited.and(outcome);
            }
            *classes = regroup(std::mem::take(classes));
            if outcome.is_err() || monitor.is_stopping() || classes.iter().all(|class| class.reaches(goal.stage)) {
                return outcome;
            }
        }
    }

    /// Settles who works in the next round, and frees the tables that are of no more use.
    fn prepare(&mut self, classes: &[Class], goal: Goal) {
        if let Some(kind) = self.core_kind.filter(|_| self.cores.len() != rayon::current_num_threads()) {
            self.cores = kind.workers(rayon::current_num_threads());
        }
        self.teams[CORES].workers = self.cores.len();
        let opened = self.opener.take_cards();
        self.add_cards(opened);

        let is_new_stage = std::mem::replace(&mut self.stage, goal.stage) != goal.stage;
        let cores = self.teams[CORES];
        for (team, card) in self.teams[FIRST_CARD..].iter_mut().zip(&self.cards) {
            team.workers = usize::from(card.failure.is_none());
            if is_new_stage {
                team.expect_more(&cores);
            }
        }
        let live: FxHashSet<&Game> = classes.iter().map(|class| &class.games[0]).collect();
        let cards = self.cards.iter_mut().map(|card| &mut card.worker);
        // The cores share their tables, so one speaks for all.
        self.cores.iter_mut().take(1).chain(cards).for_each(|worker| worker.retire(&|game| live.contains(game)));
    }

    fn share_memory(&self, classes: &[Class], goal: Goal, memory: u64) -> MemoryShares {
        let working = Vec::from_iter(self.cards.iter().filter(|card| card.failure.is_none()));
        let core = self.cores.first().filter(|_| !working.is_empty());
        let largest = core.and_then(|core| classes.iter().map(|class| core.needs(class, goal.last)).max());
        let integrated = working.iter().filter(|card| card.worker.shares_host_memory()).count();
        let shares = MemoryShares::new(memory, largest, working.len(), integrated);
        working.iter().for_each(|card| card.audit.set_memory(shares.audit));
        shares
    }

    fn run_round(
        &mut self,
        classes: &mut Vec<Class>,
        goal: Goal,
        shares: MemoryShares,
        monitor: &Monitor,
    ) -> Result<()> {
        if self.teams.iter().all(|team| team.workers == 0) {
            let cause = self.cards.iter().find_map(|card| card.failure.clone());
            return Err(Error::Failed(cause.unwrap_or_else(|| "there is no worker".into())));
        }
        let games = |classes: &[Class]| classes.iter().map(|class| class.games.len()).sum::<usize>();
        let given = games(classes);
        let queue = self.queue_of(std::mem::take(classes), goal);
        let may_open = self.opener.is_pending() && queue.work_left() > 0.0;
        let round = Round::new(queue, &mut self.cores, goal, shares, monitor);
        std::thread::scope(|scope| {
            let round = &round;
            for (team, card) in (FIRST_CARD..).zip(&mut self.cards).filter(|(_, card)| card.failure.is_none()) {
                scope.spawn(move || round.run_card(team, card));
            }
            let (_running, ended) = channel();
            if may_open {
                let opener = &mut self.opener;
                let began = self.began;
                scope.spawn(move || opener.follow(round, began, ended));
            }
            round.run_cores();
        });
        let (mut queue, outcome) = round.finish();
        *classes = queue.drain();
        self.teams = queue.teams.into_iter().map(|team| Team { held: 0.0, ..team }).collect();
        if games(classes) == given { outcome } else { Err(Error::Failed("a worker has lost some games".into())) }
    }

    fn queue_of(&self, mut classes: Vec<Class>, goal: Goal) -> Queue {
        let mut queue = Queue::new(goal, self.teams.clone());
        // The last are taken first: those that a pause cut short, and then the dearest.
        classes.sort_by_cached_key(|class| (class.values.len(), class.method().weight(class)));
        for class in classes {
            let card = self.cards.iter().position(|card| card.worker.keeps(&class)).map(|index| FIRST_CARD + index);
            let keeper = card.or(self.cores.first().filter(|core| core.keeps(&class)).map(|_| CORES));
            queue.push(class, keeper);
        }
        queue
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.opener.abandon();
        self.cards.drain(..).for_each(Card::close);
    }
}
