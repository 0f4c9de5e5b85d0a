//! The workers of one run, which keep their tables and their measured paces from stage to stage.

use std::collections::HashSet;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::card::Card;
use super::cpu::{Core, DirectCore};
use super::pace::Pace;
use super::queue::{CORES, Queue, Team};
use super::stage::Stage;
use super::{Class, Goal, Method, Monitor, Worker, regroup};
use crate::{Error, Game, Result};

/// About what it costs to find the cards, open them and compile the kernels. A shorter job does without.
pub const OPENING: Duration = Duration::from_secs(2);

/// At the end of a run, the audit may go on for this share of the run's time.
const LAST_AUDIT: f64 = 1.0 / 16.0;

/// By this heap a class shows how fast its values grow. Early growth often levels off, so one that seems too large is
/// judged again at the second.
const JUDGED_FROM: usize = 256;
const SECOND_LOOK: usize = 8192;

/// Makes this many cores.
type Hire = fn(usize) -> Vec<Box<dyn Worker>>;

/// Cards as they come from being opened.
pub type Recruits = Vec<Result<Box<dyn Worker>>>;

/// Cards that are opened only once a job turns out long enough.
enum Reserve {
    None,
    Unopened(fn(Option<u64>) -> Recruits, Option<u64>),
    Opening(JoinHandle<Recruits>),
}

/// Cores and cards that take classes from one queue.
pub struct Crew {
    /// Makes a worker for each thread of the current pool. `None` leaves all to the cards.
    hire: Option<Hire>,
    cores: Vec<Box<dyn Worker>>,
    cards: Vec<Card>,
    /// The cores, then each card.
    teams: Vec<Team>,
    reserve: Reserve,
    /// Workers that become cards at the next stage.
    recruits: Vec<Box<dyn Worker>>,
    warn: fn(&str),
    began: Instant,
    stage: usize,
}

impl Crew {
    fn new(hire: Option<Hire>) -> Crew {
        Crew {
            hire,
            cores: hire.map_or(Vec::new(), |hire| hire(1)),
            cards: Vec::new(),
            teams: vec![Team::default()],
            reserve: Reserve::None,
            recruits: Vec::new(),
            warn: |_| {},
            began: Instant::now(),
            stage: 0,
        }
    }

    /// The fastest method for each class, on every thread of the pool that [`Crew::advance`] is called in.
    pub fn cpu() -> Crew {
        Crew::new(Some(Core::team))
    }

    /// The textbook enumeration, on the same threads.
    pub fn direct() -> Crew {
        Crew::new(Some(DirectCore::team))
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
    pub fn with_cards(mut self, recruits: Recruits) -> Crew {
        self.recruits.extend(opened(recruits, self.warn));
        self
    }

    /// Calls `open(gpu_memory)` beside the work, once that promises to outlast [`OPENING`].
    pub fn with_reserve(mut self, open: fn(Option<u64>) -> Recruits, gpu_memory: Option<u64>) -> Crew {
        self.reserve = Reserve::Unopened(open, gpu_memory);
        self
    }

    /// What computed the values, with each one's share of the three-heap work if there were several.
    pub fn name(&self) -> String {
        let total: f64 = self.teams.iter().map(|team| team.done).sum();
        let several = self.cards.len() + usize::from(self.hire.is_some()) > 1 && total > 0.0;
        let describe = |name: String, team: &Team, mut notes: Vec<String>| {
            notes.splice(..0, several.then(|| format!("{:.0}% of the work", 100.0 * team.done / total)));
            if notes.is_empty() { name } else { format!("{name} ({})", notes.join("; ")) }
        };
        let cores = self.cores.first().map(|core| describe(core.name(), &self.teams[CORES], Vec::new()));
        let cards = self.cards.iter().zip(&self.teams[CORES + 1..]).map(|(card, team)| {
            let failure = card.failure.as_ref().map(|cause| format!("dismissed, as {cause}"));
            let notes = [format!("{} values audited", card.audit.checked())].into_iter().chain(failure);
            describe(card.worker.name(), team, notes.collect())
        });
        let unused = self.recruits.iter().map(|recruit| recruit.name());
        cores.into_iter().chain(cards).chain(unused).collect::<Vec<_>>().join(" and ")
    }

    /// About how many bytes of the host's memory it takes to bring `class` to heap `heaps`.
    pub fn needs(&self, class: &Class, heaps: usize) -> u64 {
        let cards = self.cards.iter().map(|card| &card.worker).chain(&self.recruits);
        self.cores.iter().chain(cards).next().map_or(0, |worker| worker.needs(class, heaps))
    }

    /// Whether some values may be a card's. Those are only spot-checked, so a proof must not rest on them alone.
    /// Cards can join in the middle of a run, so ask after every [`Crew::advance`].
    pub fn is_sampled(&self) -> bool {
        !self.cards.is_empty() || !self.recruits.is_empty()
    }

    /// Brings every class to the goal's stage, splitting those whose members disagree. The host's tables stay within
    /// `memory` bytes, unless one class alone needs more. Tables of classes that are not passed again are freed.
    ///
    /// It returns early when `monitor` asks. Then, and after a failure too, `classes` still hold every game.
    pub fn advance(&mut self, classes: &mut Vec<Class>, goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        let is_large = |game: &Game| !Method::of(game).has_move_masks();
        if self.hire.is_some() || !classes.iter().any(|class| class.games.iter().any(is_large)) {
            return self.advance_together(classes, goal, memory, monitor);
        }
        // No card runs these, so they stay on the processor even where cards do all else.
        let apart = std::mem::take(classes).into_iter().flat_map(Class::apart_unless_masked);
        let (mut large, mut others) = apart.partition(|class: &Class| is_large(&class.games[0]));
        let outcome = Crew::cpu()
            .advance_together(&mut large, goal, memory, monitor)
            .and_then(|()| self.advance_together(&mut others, goal, memory, monitor));
        *classes = regroup(large.into_iter().chain(others).collect());
        outcome
    }

    fn advance_together(&mut self, classes: &mut Vec<Class>, goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        loop {
            self.prepare(classes, goal, memory);
            self.ensure_fit(classes, goal, memory, monitor)?;
            let failed_before: Vec<bool> = self.cards.iter().map(|card| card.failure.is_some()).collect();
            let mut outcome = self.run_stage(classes, goal, memory, monitor);
            let finished = classes.iter().all(|class| class.reaches(goal.last));
            for card in self.cards.iter().filter(|_| finished && !monitor.is_cancelled()) {
                card.audit.wait(self.began.elapsed().mul_f64(LAST_AUDIT).max(Duration::from_millis(100)));
            }
            if let Err(error) = self.disown_wrong_values(classes) {
                outcome = if self.hire.is_some() { outcome } else { Err(error) };
            }
            for (index, card) in self.cards.iter().enumerate() {
                if let Some(cause) = card.failure.as_ref().filter(|_| failed_before.get(index) != Some(&true))
                    && self.hire.is_some()
                {
                    (self.warn)(&format!("{}: {cause}; its classes go to the other workers", card.worker.name()));
                }
            }
            *classes = regroup(std::mem::take(classes));
            if outcome.is_err() || monitor.is_stopping() || classes.iter().all(|class| class.reaches(goal.stage)) {
                return outcome;
            }
        }
    }

    /// Whether a card has been found wrong since the last [`Crew::advance`]. The audits go on in between.
    pub fn has_wrong_values(&self) -> bool {
        self.cards.iter().any(|card| card.verdict().is_err())
    }

    /// Dismisses each card that has been found wrong, drops its values from `classes`, and says why.
    pub fn disown_wrong_values(&mut self, classes: &mut [Class]) -> Result<()> {
        let mut outcome = Ok(());
        for (card, team) in self.cards.iter_mut().zip(&mut self.teams[CORES + 1..]) {
            if let Err(error) = card.verdict() {
                card.dismiss(&error);
                card.disown(classes);
                (team.done, outcome) = (0.0, Err(error));
            }
        }
        if outcome.is_err() {
            // Another card's tables may be built on those values.
            self.cards.iter_mut().for_each(|card| card.worker.retire(&|_| false));
        }
        outcome
    }

    /// Musters the workers, and frees the tables that are of no more use.
    fn prepare(&mut self, classes: &[Class], goal: Goal, memory: u64) {
        if let Some(hire) = self.hire.filter(|_| self.cores.len() != rayon::current_num_threads()) {
            self.cores = hire(rayon::current_num_threads());
        }
        self.teams[CORES].workers = self.cores.len();
        for worker in std::mem::take(&mut self.recruits) {
            self.teams.push(first_guess(&self.teams[CORES]));
            self.cards.push(Card::new(worker, memory / 2));
        }
        let (core, is_new) =
            (self.teams[CORES].pace.rate(), std::mem::replace(&mut self.stage, goal.stage) != goal.stage);
        for (team, card) in self.teams[CORES + 1..].iter_mut().zip(&self.cards) {
            team.workers = usize::from(card.failure.is_none());
            // Depth suits a card, so at each stage it gets the benefit of the doubt.
            if let Some(core) = core.filter(|_| is_new) {
                team.pace = Pace::guessed(2.0 * team.pace.rate().map_or(core, |rate| core.max(2.0 * rate)));
            }
        }
        let live: HashSet<_> = classes.iter().map(|class| &class.games[0]).collect();
        let cards = self.cards.iter_mut().map(|card| &mut card.worker);
        self.cores.iter_mut().take(1).chain(cards).for_each(|worker| worker.retire(&|game| live.contains(game)));
    }

    /// Without cores, a class that will outgrow every card is refused before the long work.
    fn ensure_fit(&self, classes: &[Class], goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        let misfit = |class: &Class, last| {
            let causes = self.cards.iter().map(|card| card.worker.misfit(class, last, memory));
            causes.collect::<Option<Vec<_>>>()?.pop().filter(|_| !class.reaches(last))
        };
        for class in classes.iter().filter(|_| self.hire.is_none()) {
            if misfit(class, goal.stage).is_some() || class.reaches(JUDGED_FROM) && misfit(class, goal.last).is_some() {
                let mut further = vec![class.clone()];
                Crew::cpu().advance(&mut further, Goal::only(SECOND_LOOK.min(goal.last / 2)), memory, monitor)?;
                further
                    .iter()
                    .find_map(|class| misfit(class, goal.last))
                    .map_or(Ok(()), |cause| Err(Error::Input(cause)))?;
            }
        }
        Ok(())
    }

    fn run_stage(&mut self, classes: &mut Vec<Class>, goal: Goal, memory: u64, monitor: &Monitor) -> Result<()> {
        if self.teams.iter().all(|team| team.workers == 0) {
            let cause = self.cards.iter().find_map(|card| card.failure.clone());
            return Err(Error::Failed(cause.unwrap_or_else(|| "there is no worker".into())));
        }
        let games = |classes: &[Class]| classes.iter().map(|class| class.games.len()).sum::<usize>();
        let (mut queue, given) = (Queue::new(goal, self.teams.clone()), games(classes));
        // Those that a pause cut short go first, then the dearest.
        let cost = |class: &Class| class.method().weight(class);
        classes.sort_by_cached_key(|class| (class.values.len(), cost(class)));
        for class in classes.drain(..) {
            let card = self.cards.iter().position(|card| card.worker.keeps(&class)).map(|index| CORES + 1 + index);
            let keeper = card.or(self.cores.first().filter(|core| core.keeps(&class)).map(|_| CORES));
            queue.push(class, keeper);
        }
        let in_reserve = !matches!(self.reserve, Reserve::None) && queue.work_left() > 0.0;
        let stage = Stage::new(queue, &mut self.cores, goal, memory, monitor);
        let (reserve, warn, began) = (&mut self.reserve, self.warn, self.began);
        let late = std::thread::scope(|scope| {
            let stage = &stage;
            for (team, card) in (CORES + 1..).zip(&mut self.cards).filter(|(_, card)| card.failure.is_none()) {
                scope.spawn(move || stage.run_card(team, card));
            }
            let late = in_reserve
                .then(|| scope.spawn(move || join_late(stage, reserve.call_up(stage, goal, began), warn, memory)));
            stage.run_cores();
            late.map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let (mut queue, outcome) = stage.finish();
        self.cards.extend(late.into_iter().flatten());
        *classes = queue.drain();
        self.teams = queue.teams.into_iter().map(|team| Team { held: 0.0, ..team }).collect();
        if games(classes) == given { outcome } else { Err(Error::Failed("a worker has lost some games".into())) }
    }
}

/// Until it is measured, a card counts as all the cores together.
fn first_guess(cores: &Team) -> Team {
    let pace = cores.pace.rate().map_or(Pace::default(), |rate| Pace::guessed(rate * cores.workers as f64));
    Team { workers: 1, pace, ..Team::default() }
}

fn opened(recruits: Recruits, warn: fn(&str)) -> impl Iterator<Item = Box<dyn Worker>> {
    let warned = move |error: Error| warn(&format!("{error}; the run goes on without it"));
    recruits.into_iter().filter_map(move |recruit| recruit.map_err(warned).ok())
}

/// Runs cards that were opened in the middle of a stage.
fn join_late(stage: &Stage, recruits: Recruits, warn: fn(&str), memory: u64) -> Vec<Card> {
    let mut cards: Vec<Card> = opened(recruits, warn).map(|worker| Card::new(worker, memory / 2)).collect();
    std::thread::scope(|scope| {
        for card in &mut cards {
            let guess = first_guess(&stage.queue().teams[CORES]);
            let team = stage.queue().add_team(guess);
            scope.spawn(move || stage.run_card(team, card));
        }
    });
    cards
}

impl Reserve {
    /// Watches the stage, and returns the cards if they are opened before it ends. The stage never waits for them.
    fn call_up(&mut self, stage: &Stage, goal: Goal, began: Instant) -> Recruits {
        // The next stage is all but certain to come, and later ones are not.
        let ahead = (goal.last as f64 / goal.stage.max(1) as f64).min(4.0).powi(2);
        while stage.linger() {
            let expected = stage.queue().seconds_for_all().map_or(began.elapsed().as_secs_f64(), |left| left * ahead);
            *self = match std::mem::replace(self, Reserve::None) {
                Reserve::Unopened(open, memory) if expected > OPENING.as_secs_f64() => {
                    std::thread::Builder::new().spawn(move || open(memory)).map_or(Reserve::None, Reserve::Opening)
                }
                Reserve::Opening(thread) if thread.is_finished() => return finish_opening(thread),
                waiting => waiting,
            };
        }
        Vec::new()
    }
}

fn finish_opening(thread: JoinHandle<Recruits>) -> Recruits {
    thread.join().unwrap_or_else(|_| vec![Err(Error::Failed("the graphics driver failed".into()))])
}

impl Drop for Crew {
    /// A process that exits while a driver is starting may crash.
    fn drop(&mut self) {
        if let Reserve::Opening(thread) = std::mem::replace(&mut self.reserve, Reserve::None) {
            finish_opening(thread);
        }
    }
}
