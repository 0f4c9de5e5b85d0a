//! Times each back end on growing windows until its share of the time is spent, and compares the values.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::Trial;
use super::series::{Rung, Series, processor};
use crate::census::Job;
#[cfg(feature = "gpu")]
use crate::engine::gpu::Adapter;
use crate::engine::{Hardware, direct};
use crate::{Backend, Error, Game, Outcome, Result};

/// 600 and 1,600 are the windows of the essay's claim about cubic cost.
const WINDOWS: [usize; 11] = [100, 200, 400, 600, 1600, 3200, 6400, 16_000, 32_768, 65_536, 100_000];

/// Sixteen three-digit codes that have each digit in each place, for back ends too slow for all 4,095.
pub fn sample() -> Vec<Game> {
    let code = |i: usize| format!("0.{i:x}{:x}{:x}", (5 * i + 3) % 16, (11 * i + 9) % 16);
    (0..16).map(|i| code(i).parse().expect("three hexadecimal digits are a code")).collect()
}

/// What to measure.
pub struct Bench {
    /// The threads, memory and adapter. Its `heaps` is the deepest window; its `backend` is the only one to time
    /// beside `cpu`, or `auto` for all.
    pub job: Job,
    /// The time for all measurements together.
    pub time: Duration,
}

/// A back end, ready to be timed.
struct Contender {
    series: Series,
    hardware: Hardware,
    games: Vec<Game>,
}

impl Contender {
    fn new(backend: &'static str, threads: usize, hardware: impl Into<Hardware>, games: Vec<Game>) -> Contender {
        let series =
            Series { backend, hardware: processor(), software: false, threads, codes: games.len(), rungs: Vec::new() };
        Contender { series, hardware: hardware.into(), games }
    }
}

impl Bench {
    /// Measures, telling `progress` the share of the time that is spent and what is running.
    pub fn run(&self, mut progress: impl FnMut(f64, &str)) -> Result<Vec<Series>> {
        let (began, mut contenders) = (Instant::now(), self.contenders()?);
        let mut reference: Option<Outcome> = None;
        let weight = |contender: &Contender| if contender.series.codes > 16 { 3 } else { 1 };
        let mut weights: u32 = contenders.iter().map(weight).sum();
        for contender in &mut contenders {
            let deadline = Instant::now() + self.time.saturating_sub(began.elapsed()) / weights * weight(contender);
            weights -= weight(contender);
            let mut deepest = None;
            for heaps in self.windows() {
                let label = format!("{} to heap {heaps}", contender.series.label());
                let tick = || progress(began.elapsed().div_duration_f64(self.time).min(1.0), &label);
                let Some((mut rung, outcome)) = self.time_rung(contender, heaps, deadline, tick)? else { break };
                rung.agrees_to = reference.as_ref().map(|reference| compare(&outcome, reference)).transpose()?;
                contender.series.rungs.push(rung);
                deepest = Some(outcome);
            }
            reference = reference.or(deepest);
        }
        let mut all: Vec<Series> = contenders.into_iter().map(|contender| contender.series).collect();
        // The reference is vouched for by the others, as far as they went.
        let others = all.iter().filter(|series| series.backend != "cpu").flat_map(|series| &series.rungs);
        let checked = others.filter_map(|rung| rung.agrees_to).max();
        for rung in all.iter_mut().filter(|series| series.backend == "cpu").flat_map(|series| &mut series.rungs) {
            rung.agrees_to = checked.map(|heap| heap.min(rung.heaps));
        }
        Ok(all)
    }

    fn windows(&self) -> impl Iterator<Item = usize> {
        WINDOWS.into_iter().filter(|&heaps| heaps < self.job.heaps).chain([self.job.heaps])
    }

    /// `cpu` on all threads comes first: its values are the reference.
    fn contenders(&self) -> Result<Vec<Contender>> {
        let all = Game::hexadecimal(3)?;
        let threads = if self.job.threads == 0 { rayon::current_num_threads() } else { self.job.threads };
        let mut contenders = vec![Contender::new("cpu", threads, Backend::Cpu, all.clone())];
        contenders.extend((threads > 1).then(|| Contender::new("cpu", 1, Backend::Cpu, all)));
        if matches!(self.job.hardware.backend, Backend::Auto | Backend::Direct) {
            contenders.push(Contender::new("direct", 1, Backend::Direct, sample()));
        }
        contenders.extend(self.on_adapters(threads)?);
        Ok(contenders)
    }

    /// A contender for each adapter that is to be timed.
    #[cfg(feature = "gpu")]
    fn on_adapters(&self, threads: usize) -> Result<Vec<Contender>> {
        let contender = |adapter: &Adapter| {
            let (software, adapters) = (adapter.is_software(), vec![adapter.index.to_string()]);
            let hardware = Hardware { backend: Backend::Gpu, adapters, ..self.job.hardware };
            let games = if software { sample() } else { Game::hexadecimal(3)? };
            let contender = Contender::new("gpu", threads, hardware, games);
            Ok(Contender {
                series: Series { hardware: adapter.to_string(), software, ..contender.series },
                ..contender
            })
        };
        self.adapters()?.iter().map(contender).collect()
    }

    /// The adapters that are named, or else all.
    #[cfg(feature = "gpu")]
    fn adapters(&self) -> Result<Vec<Adapter>> {
        match &self.job.hardware {
            Hardware { backend: Backend::Cpu | Backend::Direct, .. } => self.job.hardware.crew(&[]).map(|_| Vec::new()),
            Hardware { backend: Backend::Auto, adapters, .. } if adapters.is_empty() => Ok(Adapter::all()),
            Hardware { adapters, .. } if adapters.is_empty() => Adapter::chosen(&[]).map(|_| Adapter::all()),
            Hardware { adapters, .. } => Adapter::chosen(adapters),
        }
    }

    /// Checks and times the kernels on each adapter, and for a `sweep`, tries other settings on it.
    #[cfg(feature = "gpu")]
    pub fn trials(&self, sweep: bool, mut progress: impl FnMut(&str) + Send) -> Result<Vec<Trial>> {
        let Job { hardware, heaps, threads, .. } = &self.job;
        let study = |adapter: &Adapter| super::kernels::study(adapter, hardware, *heaps, sweep, &mut progress);
        let adapters = self.adapters()?;
        let all =
            crate::engine::thread_pool(*threads)?.install(|| adapters.iter().map(study).collect::<Result<Vec<_>>>());
        Ok(all?.concat())
    }

    /// There are none, and asking for one is refused.
    #[cfg(not(feature = "gpu"))]
    fn on_adapters(&self, _: usize) -> Result<Vec<Contender>> {
        self.job.hardware.crew(&[]).map(|_| Vec::new())
    }

    /// There are no kernels to try.
    #[cfg(not(feature = "gpu"))]
    pub fn trials(&self, _: bool, _: impl FnMut(&str) + Send) -> Result<Vec<Trial>> {
        Ok(Vec::new())
    }

    /// `None` if the window does not fit the time or the memory.
    fn time_rung(
        &self,
        contender: &Contender,
        heaps: usize,
        deadline: Instant,
        mut tick: impl FnMut(),
    ) -> Result<Option<(Rung, Outcome)>> {
        let Contender { series, hardware, games } = contender;
        let power = if series.backend == "direct" { 3 } else { 2 };
        let expected =
            series.rungs.last().map_or(0.0, |last| last.seconds * (heaps as f64 / last.heaps as f64).powi(power));
        let mut crew = hardware.crew(games)?;
        let began = Instant::now();
        if expected > deadline.saturating_duration_since(began).as_secs_f64() {
            return Ok(None);
        }
        let job =
            Job { heaps, budget: None, threads: series.threads, memory: self.job.memory, ..Job::new(games.clone()) };
        let outcome = match job.run_on(&mut crew, |_| {
            tick();
            if Instant::now() > deadline && !series.rungs.is_empty() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        }) {
            Err(Error::Cancelled | Error::Input(_)) if !series.rungs.is_empty() => return Ok(None),
            outcome => outcome?,
        };
        let (seconds, steps) = (began.elapsed().as_secs_f64(), outcome.steps);
        let census_seconds = match series.backend {
            "direct" => Some(seconds * direct::total_options(&Game::hexadecimal(3)?, heaps) / steps.max(1) as f64),
            _ => (!series.software).then_some(seconds),
        };
        Ok(Some((Rung { heaps, seconds, steps, census_seconds, agrees_to: None }, outcome)))
    }
}

/// The last heap that both have, if they agree up to there.
fn compare(ours: &Outcome, reference: &Outcome) -> Result<usize> {
    let mut common = usize::MAX;
    for game in ours.rows().iter().map(|row| &row.game) {
        let Some((found, expected)) = ours.values(game).zip(reference.values(game)) else { continue };
        if let Some(heap) = found.iter().zip(expected.iter()).position(|(found, expected)| found != expected) {
            return Err(Error::Failed(format!(
                "{} and {} disagree at heap {heap} of {game}",
                ours.backend(),
                reference.backend()
            )));
        }
        common = common.min(found.len().min(expected.len()) - 1);
    }
    Ok(common)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Class;
    use crate::store::checkpoint::Checkpoint;

    #[test]
    fn a_disagreement_is_an_error() {
        let job = Job { heaps: 400, budget: None, ..Job::new(["0.7f".parse().unwrap()]) };
        let run = |job: &Job| job.run(|_| ControlFlow::Continue(())).unwrap();
        let right = run(&job);
        assert_eq!(compare(&right, &run(&Job { heaps: 30, ..job.clone() })).unwrap(), 30);

        let values = right.values(&job.games[0]).unwrap().iter().take(400).chain([0]).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("forged");
        Checkpoint::open(&path).unwrap().save([&Class { games: job.games.clone(), values }]).unwrap();
        let wrong = run(&Job { checkpoint: Some(path), ..job });
        assert!(compare(&wrong, &right).unwrap_err().to_string().contains("disagree at heap 400"));
    }
}
