//! One adapter in detail: each kernel against its twin, each kernel's time and counts, and other settings.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::{Bench, CardStudy, KernelRow, Trial};
use crate::engine::gpu::{Adapter, Gpu, Kernel, KernelProfile, Profile, Tuning, check_kernels, saved};
use crate::engine::{Class, Crew, Goal, Monitor, Worker};
use crate::{Error, Game, Result};

/// Where a trial starts. By then the classes have split.
const START: usize = 256;

/// How many classes fill a card.
const CLASSES_ON_HARDWARE: usize = 64;

/// A software adapter is full with a few.
const CLASSES_IN_SOFTWARE: usize = 4;

/// The window doubles until a trial takes this many seconds.
const LONG_ENOUGH: f64 = 1.0;

/// A sweep whose trials are shorter than this many seconds measures noise, so it is not saved.
const WORTH_SAVING: f64 = 0.25;

/// A setting must save this share of the time to be kept, since trials scatter.
const GAIN: f64 = 0.03;

/// A trial of the settings in use or, for a sweep, of the usual ones and then of each change. It fails if any value
/// differs from the CPU's.
pub fn study(adapter: &Adapter, bench: &Bench, tick: &mut dyn FnMut(&str)) -> Result<CardStudy> {
    let start = climbers(if adapter.is_software() { CLASSES_IN_SOFTWARE } else { CLASSES_ON_HARDWARE })?;
    let open = |tuning| Gpu::tuned(adapter, bench.hardware.gpu_memory, tuning);
    let first = if bench.sweep { Tuning::of(adapter) } else { saved::tuning(adapter)? };
    check_kernels(&mut open(first)?, &start[..2], 2)?;

    let mut expected = start.clone();
    let mut run = |tuning: Tuning, setting: &str, heaps: usize| {
        tick(&format!("kernels to heap {heaps} {setting}"));
        let mut card = ProfiledCard::new(open(tuning)?);
        let mut classes = start.clone();
        let began = Instant::now();
        let profile = card.advance(&mut classes, Goal::only(heaps))?;
        let seconds = began.elapsed().as_secs_f64();
        advance(&mut Crew::cpu(), &mut expected, Goal::only(heaps))?;
        if classes != expected {
            return Err(Error::Failed(format!("{adapter} and the CPU disagree within {heaps} heaps {setting}")));
        }
        let kernels = Kernel::ALL.into_iter().zip(profile.0).map(row).collect();
        Ok(Trial { classes: classes.len(), heaps, setting: setting.into(), kept: false, seconds, kernels })
    };

    let mut trial = run(first, "", bench.heaps.clamp(START + 1, 4 * START))?;
    while trial.heaps < bench.heaps && trial.kernel_seconds() < LONG_ENOUGH {
        trial = run(first, "", bench.heaps.min(2 * trial.heaps))?;
    }
    let heaps = trial.heaps;
    let mut trials = vec![trial];
    let mut in_use = first;
    let mut saved_to = None;
    if bench.sweep {
        let best = sweep_from(first, &mut trials, |tuning, setting| run(tuning, setting, heaps))?;
        if trials[0].kernel_seconds() >= WORTH_SAVING {
            saved::write(saved_to.insert(saved::path(adapter)?), best)?;
        }
        in_use = saved::tuning(adapter)?;
    }
    Ok(CardStudy {
        hardware: adapter.to_string(),
        software: adapter.is_software(),
        driver: adapter.driver(),
        trials,
        changes: in_use.changes_from(Tuning::of(adapter)),
        saved_to,
    })
}

/// Tries each value of each setting, after the trial of `best` that `trials` holds, and returns the fastest. A value
/// must gain twice running to be kept, and then stays for the trials that follow.
fn sweep_from(
    mut best: Tuning,
    trials: &mut Vec<Trial>,
    mut run: impl FnMut(Tuning, &str) -> Result<Trial>,
) -> Result<Tuning> {
    let mut least = trials[0].kernel_seconds();
    for setting in &Tuning::SETTINGS {
        let before = setting.get(best);
        for &value in setting.values.iter().filter(|&&value| value != before) {
            let tuning = setting.set(best, value);
            let name = format!("{}={value}", setting.name);
            let gains = |trial: &Trial| trial.kernel_seconds() < (1.0 - GAIN) * least;
            let mut trial = run(tuning, &name)?;
            if gains(&trial) {
                trial = run(tuning, &name)?;
                trial.kept = gains(&trial);
            }
            if trial.kept {
                best = tuning;
                least = trial.kernel_seconds();
            }
            trials.push(trial);
        }
    }
    Ok(best)
}

/// What `close` does for a word, on average, in the three blocks of each game that follow `heap`.
pub fn close_per_word(adapter: &Adapter, games: &[Game], heap: usize) -> Result<PerWord> {
    let last = heap + 375;
    let mut expected = vec![Class::new(games.to_vec())];
    advance(&mut Crew::cpu(), &mut expected, Goal::only(heap - 1))?;
    let mut classes = expected.clone();
    let mut card = ProfiledCard::new(Gpu::tuned(adapter, None, Tuning::of(adapter))?);
    // The first step builds the tables, and is not counted.
    card.advance(&mut classes, Goal { stage: heap, last })?;
    let profile = card.advance(&mut classes, Goal::only(last))?;
    advance(&mut Crew::cpu(), &mut expected, Goal::only(last))?;
    if classes != expected {
        return Err(Error::Failed(format!("{adapter} and the CPU disagree within {last} heaps")));
    }
    let close = profile.0[Kernel::Close as usize];
    let per_word = |count: u64| count as f64 / (close.launched - close.idle) as f64;
    Ok(PerWord {
        batches: per_word(close.batches),
        work: per_word(close.work),
        all_work: per_word(profile.total().work),
    })
}

/// Means over the words of some blocks.
pub struct PerWord {
    /// The batches of `close`.
    pub batches: f64,
    /// The work of `close`.
    pub work: f64,
    /// The work of all the kernels, which shows whether `close` has merely left some to the others.
    pub all_work: f64,
}

/// A card that works alone, and says what each kernel did.
struct ProfiledCard {
    crew: Crew,
    profile: Arc<Mutex<Profile>>,
}

impl ProfiledCard {
    fn new(mut gpu: Gpu) -> ProfiledCard {
        ProfiledCard { profile: gpu.profile(), crew: Crew::of_cards([Box::new(gpu) as Box<dyn Worker>]) }
    }

    fn advance(&mut self, classes: &mut Vec<Class>, goal: Goal) -> Result<Profile> {
        advance(&mut self.crew, classes, goal)?;
        Ok(std::mem::take(&mut self.profile.lock().expect("the card has stopped")))
    }
}

fn row((kernel, totals): (Kernel, KernelProfile)) -> KernelRow {
    let KernelProfile { seconds, launched, idle, batches, work, .. } = totals;
    KernelRow { name: kernel.name(), seconds, tiles: totals.tiles(), launched, idle, batches, work }
}

fn advance(crew: &mut Crew, classes: &mut Vec<Class>, goal: Goal) -> Result<()> {
    crew.advance(classes, goal, crate::engine::machine::memory() / 2, &Monitor::default())
}

/// `count` classes of the three-digit census that climb with no pattern, evenly spread. Those take nearly all its time.
fn climbers(count: usize) -> Result<Vec<Class>> {
    let mut classes = vec![Class::new(Game::hexadecimal(3)?)];
    advance(&mut Crew::cpu(), &mut classes, Goal::only(START))?;
    classes.retain(|class| {
        let climbs = class.method().suits_card() && class.values.peak().0 as usize > START / 4;
        climbs && crate::pattern::detect(&class.values, START / 2).is_none()
    });
    Ok(classes.iter().step_by(classes.len() / count).take(count).cloned().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sweep_keeps_only_gains_that_repeat() {
        let trial = |setting: &str, seconds| Trial {
            classes: 1,
            heaps: 1,
            setting: setting.into(),
            kept: false,
            seconds,
            kernels: Vec::new(),
        };
        let mut lucky = true;
        let card = |tuning: Tuning, setting: &str| {
            let luck = if setting == "slots=12" && std::mem::take(&mut lucky) { 0.5 } else { 0.0 };
            let slight = if tuning.pairs == 8192 { 0.01 } else { 0.0 };
            let real = 0.2 * f64::from(tuning.bounds_checks == 0) + 0.2 * f64::from(tuning.parts == 4096);
            Ok(trial(setting, 1.0 - real - slight - luck))
        };
        let mut trials = vec![trial("", 1.0)];
        let best = sweep_from(Tuning::HARDWARE, &mut trials, card).unwrap();
        let kept = Vec::from_iter(trials.iter().filter(|trial| trial.kept).map(|trial| trial.setting.clone()));
        assert_eq!(kept, ["bounds_checks=0", "parts=4096"]);
        assert_eq!(best.changes_from(Tuning::HARDWARE), kept);
    }
}
