//! One back end's measurements, the power law that fits them, and the files they go to.

use std::io::Write;

use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::Result;

/// The exponent is fitted to this many of the deepest windows, since fixed costs hide it in the small ones.
const FITTED: usize = 4;

/// One timed census.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    /// The window.
    pub heaps: usize,
    /// The wall time.
    pub seconds: f64,
    /// Options enumerated by `direct`; pairs tabled and tiles read by the others.
    pub steps: u64,
    /// The time for all 4,095 codes: measured, or scaled from a sample by the exact count of options.
    pub census_seconds: Option<f64>,
    /// The heap up to which the values were found equal to another back end's, if any.
    pub agrees_to: Option<usize>,
}

/// One back end over growing windows.
#[derive(Clone, Debug)]
pub struct Series {
    /// `direct`, `cpu` or `gpu`.
    pub backend: &'static str,
    /// The processor or the adapter.
    pub hardware: String,
    /// An adapter that runs on the processor.
    pub software: bool,
    /// The processor's threads.
    pub threads: usize,
    /// How many codes each census ran.
    pub codes: usize,
    /// Ascending.
    pub timings: Vec<Timing>,
}

impl Series {
    /// What ran, in a few words.
    pub fn label(&self) -> String {
        match (self.backend, self.threads) {
            ("gpu", _) => format!("{}, {} codes", self.hardware, self.codes),
            (backend, 1) => format!("{backend}, 1 thread, {} codes", self.codes),
            (backend, threads) => format!("{backend}, {threads} threads, {} codes", self.codes),
        }
    }

    /// The timing of this window.
    pub fn at(&self, heaps: usize) -> Option<&Timing> {
        self.timings.iter().find(|timing| timing.heaps == heaps)
    }

    /// The seconds to reach `heaps`, scaled from the deepest window: as the cube for `direct`, and else the square.
    pub fn seconds_to(&self, heaps: usize) -> Option<f64> {
        let power = if self.backend == "direct" { 3 } else { 2 };
        self.timings.last().map(|last| last.seconds * (heaps as f64 / last.heaps as f64).powi(power))
    }

    /// The timings that the exponents are fitted to.
    pub fn fitted(&self) -> &[Timing] {
        &self.timings[self.timings.len().saturating_sub(FITTED)..]
    }

    /// The exponents of the seconds and of the steps.
    pub fn exponents(&self) -> Option<[f64; 2]> {
        let fit =
            |cost: fn(&Timing) -> f64| exponent(self.fitted().iter().map(|timing| (timing.heaps as f64, cost(timing))));
        Some([fit(|timing| timing.seconds)?, fit(|timing| timing.steps as f64)?])
    }
}

/// The least-squares slope of the points on log-log axes, if they have one.
pub fn exponent(points: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let logs: Vec<_> = points.map(|(x, y)| (x.ln(), y.ln())).collect();
    let mean = logs.iter().map(|(x, _)| x).sum::<f64>() / logs.len() as f64;
    let (rise, run) =
        logs.iter().fold((0.0, 0.0), |(rise, run), (x, y)| (rise + (x - mean) * y, run + (x - mean).powi(2)));
    Some(rise / run).filter(|slope: &f64| slope.is_finite())
}

/// The processor's name.
pub fn processor() -> String {
    let system = System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
    let brand = system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
    brand.filter(|brand| !brand.is_empty()).unwrap_or_else(|| format!("unnamed {} processor", std::env::consts::ARCH))
}

/// One line for each timing.
pub fn write_csv(all: &[Series], out: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let header = "backend,hardware,software,threads,codes,heaps,seconds,steps,census_seconds,agrees_to,\
        seconds_exponent,steps_exponent";
    csv.write_record(header.split(','))?;
    for series in all {
        let exponent = |which: usize| series.exponents().map(|both| format!("{:.2}", both[which])).unwrap_or_default();
        for timing in &series.timings {
            csv.write_record([
                series.backend.into(),
                series.hardware.clone(),
                series.software.to_string(),
                series.threads.to_string(),
                series.codes.to_string(),
                timing.heaps.to_string(),
                format!("{:.4}", timing.seconds),
                timing.steps.to_string(),
                timing.census_seconds.map(|seconds| format!("{seconds:.4}")).unwrap_or_default(),
                timing.agrees_to.map(|heap| heap.to_string()).unwrap_or_default(),
                exponent(0),
                exponent(1),
            ])?;
        }
    }
    Ok(csv.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_power_law_gives_its_exponent() {
        let slope = exponent([100.0, 600.0, 1600.0].into_iter().map(|x: f64| (x, 7.0 * x.powf(2.5))));
        assert!((slope.unwrap() - 2.5).abs() < 1e-9);
        assert_eq!(exponent([(100.0, 1.0)].into_iter()), None);
    }
}
