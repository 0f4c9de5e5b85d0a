//! Times each back end on growing windows until its share of the time is spent, and compares the values.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::{Bench, Series, Timing, processor, sample};
use crate::engine::direct;
use crate::{Backend, Census, Error, Game, Outcome, Result};

/// 600 and 1,600 are the windows of the essay's claim about cubic cost.
const WINDOWS: [usize; 11] = [100, 200, 400, 600, 1600, 3200, 6400, 16_000, 32_768, 65_536, 100_000];

/// A back end that runs every code gets this many times as long as one that runs the sample.
const FULL_CENSUS_SHARE: u32 = 3;

/// One back end's census, and its timings so far.
struct Run {
    census: Census,
    series: Series,
}

impl Run {
    fn share(&self) -> u32 {
        if self.series.codes > sample().len() { FULL_CENSUS_SHARE } else { 1 }
    }

    /// `None` if the window does not fit the time or the memory. The first window is always run to its end.
    fn time(&self, heaps: usize, deadline: Instant, mut tick: impl FnMut()) -> Result<Option<(Timing, Outcome)>> {
        let series = &self.series;
        let left = deadline.saturating_duration_since(Instant::now());
        if series.seconds_to(heaps).is_some_and(|expected| expected > left.as_secs_f64()) {
            return Ok(None);
        }
        let is_first = series.timings.is_empty();
        // The first call comes once a card is open, so compiling its kernels is not timed.
        let mut began = None;
        let outcome = self.census.clone().heaps(heaps).run_with(|_| {
            began.get_or_insert_with(Instant::now);
            tick();
            if Instant::now() > deadline && !is_first { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let outcome = match outcome {
            Err(Error::Cancelled | Error::Input(_)) if !is_first => return Ok(None),
            outcome => outcome?,
        };
        let seconds = began.map_or(Duration::ZERO, |began| began.elapsed()).as_secs_f64();
        let steps = outcome.steps;
        let census_seconds = match series.backend {
            "direct" => Some(seconds * direct::total_options(&Game::hexadecimal(3)?, heaps) / steps.max(1) as f64),
            _ => (!series.software).then_some(seconds),
        };
        Ok(Some((Timing { heaps, seconds, steps, census_seconds, agrees_to: None }, outcome)))
    }
}

impl Bench {
    /// Measures, telling `progress` the share of the time that is spent and what is running.
    pub fn time_censuses(&self, mut progress: impl FnMut(f64, &str)) -> Result<Vec<Series>> {
        let began = Instant::now();
        let mut runs = self.runs()?;
        let mut reference: Option<Outcome> = None;
        let mut shares: u32 = runs.iter().map(Run::share).sum();
        for run in &mut runs {
            let deadline = Instant::now() + self.time.saturating_sub(began.elapsed()) / shares * run.share();
            shares -= run.share();
            let mut deepest = None;
            for heaps in WINDOWS.into_iter().filter(|&heaps| heaps < self.heaps).chain([self.heaps]) {
                let label = format!("{} to heap {heaps}", run.series.label());
                let tick = || progress(began.elapsed().div_duration_f64(self.time).min(1.0), &label);
                let Some((mut timing, outcome)) = run.time(heaps, deadline, tick)? else { break };
                timing.agrees_to = reference.as_ref().map(|reference| compare(&outcome, reference)).transpose()?;
                run.series.timings.push(timing);
                deepest = Some(outcome);
            }
            reference = reference.or(deepest);
        }
        let mut all: Vec<Series> = runs.into_iter().map(|run| run.series).collect();
        // The reference is vouched for by the others, as far as they went.
        let others = all.iter().filter(|series| series.backend != "cpu").flat_map(|series| &series.timings);
        let checked = others.filter_map(|timing| timing.agrees_to).max();
        for timing in all.iter_mut().filter(|series| series.backend == "cpu").flat_map(|series| &mut series.timings) {
            timing.agrees_to = checked.map(|heap| heap.min(timing.heaps));
        }
        Ok(all)
    }

    /// `cpu` on all threads comes first: its values are the reference.
    fn runs(&self) -> Result<Vec<Run>> {
        let all = Game::hexadecimal(3)?;
        let threads = if self.threads == 0 { rayon::current_num_threads() } else { self.threads };
        let mut runs = vec![self.run(Backend::Cpu, threads, &all)];
        runs.extend((threads > 1).then(|| self.run(Backend::Cpu, 1, &all)));
        if matches!(self.hardware.backend, Backend::Auto | Backend::Direct) {
            runs.push(self.run(Backend::Direct, 1, &sample()));
        }
        #[cfg(feature = "gpu")]
        for adapter in self.adapters()? {
            let software = adapter.is_software();
            let Run { census, series } =
                self.run(Backend::Gpu, threads, &if software { sample() } else { all.clone() });
            let census = self.hardware.gpu_memory.into_iter().fold(census, Census::gpu_memory);
            let series = Series { hardware: adapter.to_string(), software, ..series };
            runs.push(Run { census: census.adapter(adapter.index.to_string()), series });
        }
        Ok(runs)
    }

    fn run(&self, backend: Backend, threads: usize, games: &[Game]) -> Run {
        let census = Census::new(games.iter().cloned()).prove(None).backend(backend).threads(threads);
        let backend = match backend {
            Backend::Gpu => "gpu",
            Backend::Direct => "direct",
            Backend::Auto | Backend::Cpu => "cpu",
        };
        let codes = games.len();
        Run {
            census: self.memory.into_iter().fold(census, Census::memory),
            series: Series { backend, hardware: processor(), software: false, threads, codes, timings: Vec::new() },
        }
    }
}

/// The last heap that both have, if they agree up to there.
fn compare(ours: &Outcome, reference: &Outcome) -> Result<usize> {
    let mut common = usize::MAX;
    for game in ours.rows().iter().map(|row| &row.game) {
        let Some((found, expected)) = ours.values(game).zip(reference.values(game)) else { continue };
        if let Some(heap) = found.iter().zip(expected.iter()).position(|(found, expected)| found != expected) {
            let [one, other] = [ours, reference].map(Outcome::backend);
            return Err(Error::Failed(format!("{one} and {other} disagree at heap {heap} of {game}")));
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
        let game: Game = "0.7f".parse().unwrap();
        let census = Census::new([game.clone()]).heaps(400).prove(None);
        let right = census.run().unwrap();
        assert_eq!(compare(&right, &census.clone().heaps(30).run().unwrap()).unwrap(), 30);

        let values = right.values(&game).unwrap().iter().take(400).chain([0]).collect();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("forged");
        Checkpoint::open(&path).unwrap().save([&Class { games: vec![game], values }]).unwrap();
        let wrong = census.checkpoint(path).run().unwrap();
        assert!(compare(&wrong, &right).unwrap_err().to_string().contains("disagree at heap 400"));
    }
}
