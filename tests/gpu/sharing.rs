//! A card among the other workers: its memory, its share, and what happens when it fails.

use std::ops::ControlFlow;
use std::sync::Mutex;

use saltus::internal::census::Job;
use saltus::internal::engine::gpu::{Adapter, Gpu, Kernel};
use saltus::internal::engine::{Class, Crew, Goal, Monitor, Refusal, Worker};
use saltus::{Error, Game, Outcome, Result};

use crate::support::{Folder, advance, compute, csv, games};
use crate::{alone, open};

fn go_on(_: saltus::Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn climbers() -> Vec<Class> {
    compute(&mut Crew::cpu(), &games("0.7f 0.568 0.1d9 0.41a"), 300)
}

pub fn tables_serve_from_stage_to_stage(adapter: &Adapter) {
    let rows_built = |goal: fn(usize) -> Goal| {
        let (mut gpu, mut classes) = (open(adapter), climbers());
        let (profile, mut crew) = (gpu.profile(), alone(gpu));
        for stage in [600, 900, 1200] {
            crew.advance(&mut classes, goal(stage), u64::MAX, &Monitor::default()).unwrap();
            // One retires, and the others go on where they are.
            classes.truncate(3);
        }
        assert_eq!(classes, advance(&mut Crew::cpu(), climbers(), 1200)[..3]);
        profile.lock().unwrap().0[Kernel::Rows as usize].launched
    };
    // Rows 2 to 800 of three classes, and to 400 of the fourth, once each.
    assert_eq!(rows_built(|stage| Goal { stage, last: 1200 }), 3 * 799 + 399);
    assert_eq!(rows_built(Goal::only), 3 * (799 + 599) + 4 * 399);
}

pub fn little_memory_makes_more_waves(adapter: &Adapter) {
    let crew = &mut alone(Gpu::open(adapter, Some(200_000)).unwrap());
    assert_eq!(advance(crew, climbers(), 800), advance(&mut Crew::cpu(), climbers(), 800));
}

/// Lavapipe takes its memory from the process, so a limit on that makes a real allocation fail.
pub fn a_failed_allocation_is_tried_with_less(adapter: &Adapter) {
    let all = compute(&mut Crew::cpu(), &Game::hexadecimal(3).unwrap(), 280);
    let mut classes: Vec<Class> = all.into_iter().filter(|class| class.values.get(280) > Some(130)).take(200).collect();
    let (expected, mut gpu) =
        (advance(&mut Crew::cpu(), classes.clone(), 285), Gpu::open(adapter, Some(8 << 30)).unwrap());
    let goal = Goal { stage: 285, last: 8800 };
    classes.drain(..).for_each(|class| gpu.open(class, goal, u64::MAX).unwrap());
    #[cfg(target_os = "linux")]
    {
        let (status, data) = (std::fs::read_to_string("/proc/self/status").unwrap(), rlimit::Resource::DATA);
        let used =
            status.lines().find_map(|line| line.strip_prefix("VmData:")?.split_whitespace().next()?.parse().ok());
        let (soft, hard) = data.get().unwrap();
        data.set(used.map(|kibibytes: u64| (kibibytes << 10) + (200 << 20)).unwrap(), hard).unwrap();
        let returned = gpu.advance(&Monitor::default());
        data.set(soft, hard).unwrap();
        classes = returned.unwrap();
    }
    assert!(gpu.room(u64::MAX).bytes < 1 << 30, "the allocation did not fail");
    alone(gpu).advance(&mut classes, goal, u64::MAX, &Monitor::default()).unwrap();
    assert_eq!(classes, expected);
}

/// Runs ever longer censuses, from `heaps` on, on one core and the crew's cards, until a card has `taken_part`. A core
/// that finishes before a card is ready is no fault. Each must give the core's own CSV.
fn shared_census(heaps: usize, crew: impl Fn() -> Crew, taken_part: impl Fn(&Outcome) -> bool) -> Outcome {
    let run = |heaps| {
        let mut job = Job { heaps, ..Job::new([Game::hexadecimal(2).unwrap(), games("grundy nim")].concat()) };
        job.resources.threads = 1;
        let outcome = job.run_on(&mut crew(), go_on).unwrap();
        assert_eq!(csv(&outcome), csv(&job.run_on(&mut Crew::cpu(), go_on).unwrap()));
        outcome
    };
    (0..4).map(|doublings| run(heaps << doublings)).find(taken_part).expect("the card takes part")
}

pub fn cores_and_a_card_share_a_census(adapter: &Adapter) {
    let crew = || Crew::cpu().with_cards(vec![Ok(Box::new(open(adapter)))]);
    let outcome = shared_census(3000, crew, |outcome| !outcome.backend().contains(" 0 values audited"));
    let summary = outcome.backend();
    assert_eq!(summary.matches("% of the work").count(), 2, "{summary}");
    assert!(summary.contains(&adapter.to_string()), "{summary}");
}

#[derive(Clone, Copy, Debug)]
enum Fault {
    Reset,
    WrongValues,
}

const FAULTS: [(Fault, &str); 2] = [(Fault::Reset, "lost"), (Fault::WrongValues, "the CPU's check")];

/// A card that goes wrong once it has some classes past heap 100.
struct Faulty(Gpu, Fault);

impl Worker for Faulty {
    fn advance(&mut self, monitor: &Monitor) -> Result<Vec<Class>> {
        if matches!(self.1, Fault::Reset) && self.0.in_hand().iter().any(|class| class.reaches(100)) {
            self.0.unplug();
        }
        let mut classes = self.0.advance(monitor)?;
        for class in classes.iter_mut().filter(|class| matches!(self.1, Fault::WrongValues) && class.reaches(100)) {
            let mut values = class.values.to_vec();
            *values.last_mut().unwrap() ^= 1;
            class.values = values.into_iter().collect();
        }
        Ok(classes)
    }

    fn name(&self) -> String {
        self.0.name()
    }

    fn needs(&self, class: &Class, heaps: usize) -> u64 {
        self.0.needs(class, heaps)
    }

    fn shares_host_memory(&self) -> bool {
        self.0.shares_host_memory()
    }

    fn misfit(&self, class: &Class, heaps: usize, memory: u64) -> Option<String> {
        self.0.misfit(class, heaps, memory)
    }

    fn keeps(&self, class: &Class) -> bool {
        self.0.keeps(class)
    }

    fn open(&mut self, class: Class, goal: Goal, memory: u64) -> Result<(), (Class, Refusal)> {
        self.0.open(class, goal, memory)
    }

    fn in_hand(&self) -> &[Class] {
        self.0.in_hand()
    }

    fn close(&mut self, count: usize) -> Vec<Class> {
        self.0.close(count)
    }

    fn retire(&mut self, live: &dyn Fn(&Game) -> bool) {
        self.0.retire(live);
    }
}

pub fn a_failing_card_costs_a_warning(adapter: &Adapter) {
    static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());
    for (fault, cause) in FAULTS {
        let crew = || {
            WARNINGS.lock().unwrap().clear();
            let faulty = Box::new(Faulty(open(adapter), fault));
            // Beside a fast core, a software adapter may never finish a class that is deep enough for its fault.
            let crew = Crew::direct().warning_by(|warning| WARNINGS.lock().unwrap().push(warning.into()));
            crew.with_cards(vec![Err(Error::Failed("cannot open it".into())), Ok(faulty)])
        };
        shared_census(600, crew, |outcome| outcome.backend().contains("dismissed"));
        let warnings = std::mem::take(&mut *WARNINGS.lock().unwrap());
        assert!(matches!(&warnings[..], [a, b] if a.contains("cannot open") && b.contains(cause)), "{warnings:?}");
    }
}

pub fn a_failing_card_alone_saves_and_fails(adapter: &Adapter) {
    let job = Job { heaps: 500, ..Job::new(games("0.7f 0.568 0.007 0.1e9")) };
    let expected = csv(&job.run(go_on).unwrap());
    for (fault, cause) in FAULTS {
        let folder = Folder::new();
        let job = saving(&job, &folder);
        let error = job.run_on(&mut alone(Faulty(open(adapter), fault)), go_on).unwrap_err();
        assert!(matches!(&error, Error::Failed(message) if message.contains(cause)), "{fault:?}: {error}");
        assert!(folder.path("saved").exists());
        assert_eq!(csv(&job.run_on(&mut Crew::cpu(), go_on).unwrap()), expected, "{fault:?}");
    }
}

pub fn a_run_moves_between_back_ends(adapter: &Adapter) {
    let job = Job { heaps: 700, ..Job::new(games("0.7f 0.3f 0.77 0.568 0.007 0.1e9 0.3de 0.28 0.29")) };
    let expected = csv(&job.run(go_on).unwrap());
    let (folder, card) = (Folder::new(), &mut alone(open(adapter)));
    assert_eq!(csv(&job.run_on(card, go_on).unwrap()), expected);
    let mut job = saving(&job, &folder);
    job.resources.save_every = Default::default();
    Job { heaps: 90, ..job.clone() }.run_on(card, go_on).unwrap();
    Job { heaps: 400, ..job.clone() }.run_on(&mut Crew::cpu(), go_on).unwrap();
    assert_eq!(csv(&job.run_on(card, go_on).unwrap()), expected);
}

fn saving(job: &Job, folder: &Folder) -> Job {
    let mut job = job.clone();
    job.resources.checkpoint = Some(folder.path("saved"));
    job.resources.saving = saltus::Saving::Everything;
    job
}
