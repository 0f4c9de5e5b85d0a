//! The chart and the summary of `saltus bench`.

use super::plot::{Curve, Scene, log_log};
use crate::study::bench::{CardStudy, KernelRow, Series, Trial, processor};

/// The window at which a card is compared with the cores.
const RECORD_HEAPS: usize = 100_000;

/// Seconds against heaps.
pub fn chart(all: &[Series]) -> Scene {
    let curve = |series: &Series| {
        let scaled = if series.backend == "direct" { ", scaled to 4095" } else { "" };
        let fit = series.exponents().map(|[seconds, _]| format!(": exponent {seconds:.2}")).unwrap_or_default();
        let points =
            series.timings.iter().map(|timing| (timing.heaps as f64, timing.census_seconds.unwrap_or(timing.seconds)));
        Curve { label: format!("{}{scaled}{fit}", series.label()), points: points.collect() }
    };
    let title = format!("The three-digit census without proofs, on {}", processor());
    log_log(&title, ["heaps", "seconds"], &all.iter().map(curve).collect::<Vec<_>>())
}

/// The lines that follow a run. They end with a short text for each adapter, for its owner to send in.
pub fn summary(all: &[Series], studies: &[CardStudy]) -> Vec<String> {
    let mut lines = vec![format!("On {}:", processor())];
    lines.extend(all.iter().flat_map(series_lines));
    lines.extend(essay_lines(all));
    lines.extend(studies.iter().flat_map(trial_lines));
    lines.extend(studies.iter().flat_map(|study| card_report(study, all)));
    lines
}

fn series_lines(series: &Series) -> Vec<String> {
    let mut lines = vec![format!("  {}", series.label())];
    let (Some(first), Some(last)) = (series.fitted().first(), series.fitted().last()) else { return lines };
    lines.push(format!("    {} heaps in {:.2} s and {:.2e} steps", last.heaps, last.seconds, last.steps as f64));
    lines.extend(series.exponents().map(|[seconds, steps]| {
        format!("    from {} heaps, the seconds grow as N^{seconds:.2} and the steps as N^{steps:.2}", first.heaps)
    }));
    lines.push(match last.agrees_to {
        Some(heap) => format!("    its values equal another back end's up to heap {heap}"),
        None => "    no other back end ran to compare with".into(),
    });
    lines
}

fn essay_lines(all: &[Series]) -> Vec<String> {
    let growth = |series: &Series| {
        let (small, large) = (series.at(600)?, series.at(1600)?);
        let (seconds, steps) = (large.seconds / small.seconds, large.steps as f64 / small.steps as f64);
        Some(format!("  {}: {seconds:.1} times the seconds, {steps:.1} times the steps", series.label()))
    };
    let mut lines = Vec::from_iter(all.iter().filter(|series| !series.software).filter_map(growth));
    if !lines.is_empty() {
        let claim = "The essay says that direct enumeration costs 19 times as much at 1,600 heaps as at 600. Here:";
        lines.insert(0, claim.into());
    }
    let census =
        |backend| all.iter().find(|series| (series.backend, series.threads) == (backend, 1))?.at(1600)?.census_seconds;
    lines.extend(census("direct").zip(census("cpu")).map(|(direct, cpu)| {
        let ratio = direct / cpu;
        format!("At 1,600 heaps on one thread, cpu is {ratio:.0} times as fast as direct, scaled from its sample.")
    }));
    lines
}

fn trial_lines(study: &CardStudy) -> Vec<String> {
    let Some((first, swept)) = study.trials.split_first() else { return Vec::new() };
    let Trial { classes, heaps, .. } = first;
    let mut lines = vec![
        format!(
            "The kernels on {}: {classes} classes to heap {heaps} in {:.3} s",
            study.hardware,
            first.kernel_seconds()
        ),
        format!("  {:8} {:>9} {:>12} {:>11} {:>9}", "kernel", "seconds", "tiles read", "workgroups", "idle"),
    ];
    for KernelRow { name, seconds, tiles, launched, idle, .. } in &first.kernels {
        let seconds = seconds.map_or("untimed".into(), |seconds| format!("{seconds:.3}"));
        lines.push(format!("  {name:8} {seconds:>9} {tiles:12} {launched:11} {idle:9}"));
    }
    for trial in swept {
        let kept = if trial.kept { ", kept" } else { "" };
        lines.push(format!("  with {:18} {:8.3} s{kept}", trial.setting, trial.kernel_seconds()));
    }
    match &study.saved_to {
        Some(path) => lines.push(format!("  Later runs take the best settings from {}", path.display())),
        None if !swept.is_empty() => lines.push("  These trials were too short to save; raise --heaps.".into()),
        None => {}
    }
    lines
}

/// What we would like to know of a card. A software adapter gets no time, since that says nothing about a GPU.
fn card_report(study: &CardStudy, all: &[Series]) -> Vec<String> {
    let on_card = all.iter().find(|series| series.backend == "gpu" && series.hardware == study.hardware);
    let Some(((card, cores), trial)) = on_card.zip(all.first()).zip(study.trials.first()) else { return Vec::new() };
    let checked = card.timings.iter().filter_map(|timing| timing.agrees_to).max().unwrap_or(0);
    let settings = if study.changes.is_empty() { "the usual".into() } else { study.changes.join(" ") };
    let (system, processor) = (std::env::consts::OS, &cores.hardware);
    let mut lines = vec![
        if study.software {
            "A software adapter, whose times say nothing about a GPU:"
        } else {
            "Please send us this:"
        }
        .into(),
        format!("  saltus {} on {system}", env!("CARGO_PKG_VERSION")),
        format!("  card:     {}", study.hardware),
        format!("  driver:   {}", study.driver),
        format!("  settings: {settings}"),
        format!(
            "  checked:  every value of {} codes to heap {checked}, and of {} classes to heap {}",
            card.codes, trial.classes, trial.heaps
        ),
    ];
    if !study.software {
        lines.push(format!("  100,000 heaps on the card: {}", record_time(card)));
        lines.push(format!("  on {} threads of {processor}: {}", cores.threads, record_time(cores)));
    }
    lines
}

fn record_time(series: &Series) -> String {
    match (series.at(RECORD_HEAPS), series.timings.last().zip(series.seconds_to(RECORD_HEAPS))) {
        (Some(timing), _) => format!("{:.1} s", timing.seconds),
        (None, Some((last, seconds))) => format!("about {seconds:.0} s, scaled from {} heaps", last.heaps),
        (None, None) => "not timed".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::study::bench::Timing;

    #[test]
    fn a_card_report_tells_a_measured_time_from_a_scaled_one() {
        let series = |backend, hardware: &str, heaps, seconds| {
            let timings = vec![Timing { heaps, seconds, steps: 1, census_seconds: None, agrees_to: Some(50_000) }];
            Series { backend, hardware: hardware.into(), software: false, threads: 16, codes: 4095, timings }
        };
        let all = [series("cpu", "Chip", 50_000, 3.0), series("gpu", "Card", 100_000, 2.0)];
        let trial = Trial { classes: 64, heaps: 8192, setting: "".into(), kept: false, seconds: 1.0, kernels: vec![] };
        let study = CardStudy {
            hardware: "Card".into(),
            software: false,
            driver: "Driver 1".into(),
            trials: vec![trial],
            changes: vec!["slots=12".into()],
            saved_to: None,
        };
        let expected = [
            "  card:     Card",
            "  driver:   Driver 1",
            "  settings: slots=12",
            "  checked:  every value of 4095 codes to heap 50000, and of 64 classes to heap 8192",
            "  100,000 heaps on the card: 2.0 s",
            "  on 16 threads of Chip: about 12 s, scaled from 50000 heaps",
        ];
        assert_eq!(card_report(&study, &all)[2..], expected);
    }
}
