//! One adapter in detail: each kernel against its twin, each kernel's time and counts, and other settings.

use std::time::{Duration, Instant};

use super::{KernelRow, Trial};
use crate::engine::gpu::{Adapter, Gpu, Kernel, Tuning, check_kernels};
use crate::engine::{Class, Crew, Goal, Hardware, Monitor, Worker};
use crate::{Error, Game, Result};

/// Where a trial starts. By then the classes have split.
const START: usize = 256;

/// How many classes fill a card. A software adapter is full with a few.
const CLASSES: [usize; 2] = [64, 4];

/// The window doubles until a trial takes this long.
const LONG_ENOUGH: Duration = Duration::from_secs(1);

/// A setting must save this share of the time to be kept, since trials scatter.
const GAIN: f64 = 0.03;

/// The trial of the usual settings and, for a `sweep`, of each other one. A setting that gains stays for the trials
/// that follow. It fails if any value differs from the CPU's.
pub fn study(
    adapter: &Adapter,
    hardware: &Hardware,
    heaps: usize,
    sweep: bool,
    tick: &mut dyn FnMut(&str),
) -> Result<Vec<Trial>> {
    let start = climbers(CLASSES[usize::from(adapter.is_software())])?;
    let open = |tuning| Gpu::tuned(adapter, hardware.gpu_memory, tuning);
    let mut best = Tuning::of(adapter);
    check_kernels(&mut open(best)?, &start[..2], 2)?;

    let mut expected = start.clone();
    let mut run = |tuning: Tuning, setting: String, heaps: usize| {
        tick(&format!("kernels to heap {heaps} {setting}"));
        let mut gpu = open(tuning)?;
        let (profile, mut classes) = (gpu.profile(), start.clone());
        let mut crew = Crew::of_cards([Box::new(gpu) as Box<dyn Worker>]);
        let began = Instant::now();
        advance(&mut crew, &mut classes, heaps)?;
        let seconds = began.elapsed().as_secs_f64();
        advance(&mut Crew::cpu(), &mut expected, heaps)?;
        if classes != expected {
            return Err(Error::Failed(format!("{adapter} and the CPU disagree within {heaps} heaps {setting}")));
        }
        let profile = *profile.lock().expect("the run has ended");
        let kernels = Kernel::ALL.into_iter().zip(profile.0).map(|(kernel, totals)| KernelRow {
            name: kernel.name(),
            seconds: totals.seconds,
            tiles: totals.tiles(),
            launched: totals.launched,
            idle: totals.idle,
        });
        let (hardware, software, kernels) = (adapter.to_string(), adapter.is_software(), kernels.collect());
        Ok(Trial { hardware, software, classes: classes.len(), heaps, setting, kept: false, seconds, kernels })
    };

    let mut usual = run(best, String::new(), heaps.clamp(START + 1, 4 * START))?;
    while usual.heaps < heaps && usual.seconds < LONG_ENOUGH.as_secs_f64() {
        usual = run(best, String::new(), heaps.min(2 * usual.heaps))?;
    }
    let (mut least, mut trials) = (usual.kernel_seconds(), vec![usual]);
    for knob in Tuning::KNOBS.iter().filter(|_| sweep) {
        let before = *(knob.field)(&mut best);
        for &setting in knob.settings.iter().filter(|&&setting| setting != before) {
            let mut tuning = best;
            *(knob.field)(&mut tuning) = setting;
            let mut trial = run(tuning, format!("{}={setting}", knob.name), trials[0].heaps)?;
            trial.kept = trial.kernel_seconds() < (1.0 - GAIN) * least;
            if trial.kept {
                (best, least) = (tuning, trial.kernel_seconds());
            }
            trials.push(trial);
        }
    }
    Ok(trials)
}

fn advance(crew: &mut Crew, classes: &mut Vec<Class>, heaps: usize) -> Result<()> {
    crew.advance(classes, Goal::only(heaps), crate::engine::machine::memory() / 2, &Monitor::default())
}

/// `count` classes of the three-digit census that climb with no pattern, evenly spread. Those take nearly all its time.
fn climbers(count: usize) -> Result<Vec<Class>> {
    let mut classes = vec![Class::new(Game::hexadecimal(3)?)];
    advance(&mut Crew::cpu(), &mut classes, START)?;
    classes.retain(|class| {
        let climbs = class.method().suits_card() && class.values.peak().0 as usize > START / 4;
        climbs && crate::pattern::detect(&class.values, START / 2).is_none()
    });
    Ok(classes.iter().step_by(classes.len() / count).take(count).cloned().collect())
}
