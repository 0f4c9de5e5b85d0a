//! Sliding windows, made narrow, against runs that keep every value.

use std::ops::ControlFlow::{Break, Continue};
use std::time::Duration;

use saltus::ask::unwatched;
use saltus::internal::census::{Aim, Finding, Job};
use saltus::internal::engine::two_heap::{Mask, SlidingWindow};
use saltus::internal::engine::{SimdLevel, extend};
use saltus::internal::study::stats::{Request, Stats};
use saltus::{Error, Pattern, Progress, Resources, Saving, Values};

use crate::support::{Folder, games};

pub fn narrow(code: &str, heaps: usize, width: usize) -> Job {
    let mut resources = Resources::default();
    resources.threads = 1;
    Job { narrowest_window: Some(width), ..Job::of(Aim::Stats, games(code), heaps, &resources) }
}

pub fn slide(job: &Job) -> SlidingWindow {
    job.run(unwatched).unwrap().window().expect("the game gets a window").clone()
}

fn values(code: &str, heaps: usize) -> Values {
    let mut values = Values::default();
    extend(&code.parse().unwrap(), &mut values, heaps, &|_| true).unwrap();
    values
}

/// Asserts that both ways give the same rows, and gives the one with the best mask.
pub fn same_rows(job: &Job, masks: &[&str]) -> Stats {
    let slid = job.run(unwatched).unwrap();
    let whole = Job { narrowest_window: None, resources: Resources::default(), ..job.clone() }.run(unwatched).unwrap();
    assert!(slid.window().is_some() && whole.window().is_none());
    let row = |mask: Option<Mask>| {
        let request = Request { game: job.games[0].clone(), heaps: job.heaps, mask, depth: true };
        let row = request.stats(&slid, &|_| true).unwrap();
        assert_eq!(row, request.stats(&whole, &|_| true).unwrap());
        row
    };
    masks.iter().for_each(|mask| _ = row(mask.parse().ok()));
    row(None)
}

/// Between them these meet late rare heaps, deep witnesses and values that pass a power of two.
#[test]
fn a_window_holds_the_true_values() {
    for (code, heaps) in
        [("0.106", 150_000), ("0.454", 300_000), ("0.104", 100_000), ("0.774", 40_000), ("4.404", 90_000)]
    {
        let job = narrow(code, heaps, 1024);
        let (window, expected) = (slide(&job), values(code, heaps));
        assert!(window.len() == heaps + 1 && window.values(0..heaps + 1, &|_| true).unwrap() == expected, "{code}");
        same_rows(&job, &["0x5+n"]);
    }
}

#[test]
fn every_instruction_set_slides_alike_on_three_threads() {
    let (mut job, expected) = (narrow("0.354", 200_000, 8192), values("0.354", 200_000));
    job.resources.threads = 3;
    assert!(slide(&job).values(150_000..200_001, &|_| true).unwrap().iter().eq(expected.iter().skip(150_000)));
    let first = Values::from_iter(expected.iter().take(1 << 16));
    for simd in SimdLevel::all() {
        let latest = simd.force(|| {
            let opened = SlidingWindow::open(&job.games[0], &first, &|_| true);
            let mut window = opened.unwrap().unwrap();
            window.advance(200_000, &|_| true).unwrap();
            window.values(190_000..window.len(), &|_| true).unwrap()
        });
        assert!(latest.iter().eq(expected.iter().skip(190_000)), "{simd:?}");
    }
}

/// One period is longer than the width, and one shorter.
#[test]
fn a_window_proves_the_least_pattern() {
    for (code, pattern) in [("0.16", "149459/0/105351"), ("0.56", "144/0/326640")] {
        let row = same_rows(&narrow(code, 1_000_000_000, 4096), &["0x3"]);
        assert_eq!((row.pattern.unwrap().to_string(), row.proved), (pattern.into(), true));
    }
}

#[test]
fn a_given_pattern_is_proved_or_refuted_at_its_first_break() {
    let g = values("0.56", 700_000).to_vec();
    let decide = |heaps, period, preperiod| {
        let job = Job { aim: Aim::Decide(Pattern { period, saltus: 0, preperiod }), ..narrow("0.56", heaps, 4096) };
        job.run(unwatched).unwrap().entry(&job.games[0]).finding().clone()
    };
    assert!(matches!(decide(1 << 30, 288, 400_000), Finding::SparsePeriod { .. }));
    assert!(matches!(decide(100_000, 144, 326_640), Finding::Observed { .. }));
    for (period, preperiod, laps) in [(144, 326_639, 0), (7, 20_000, 0), (72, 400_000, 1 << 30)] {
        let heap = (preperiod + period..).find(|&heap| g[heap] != g[heap - period]).unwrap();
        let Finding::Refuted { at, .. } = decide(1 << 30, period as u64, preperiod as u64 + 144 * laps) else {
            panic!("{period} from {preperiod} is not refuted")
        };
        assert_eq!(
            (at.heap, at.actual, at.predicted),
            (heap as u64 + 144 * laps, g[heap].into(), g[heap - period].into())
        );
    }
}

#[test]
fn a_window_resumes_at_any_heap_beside_other_games() {
    let folder = Folder::new();
    let other = "census 0.106 0.56 0.7f --heaps 300 --out -";
    folder.run(&format!("{other} --checkpoint saved"));
    assert_eq!(folder.read("saved")[16], 1);
    let saving = |code, heaps| {
        let mut job = narrow(code, heaps, 8192);
        job.resources.checkpoint = Some(folder.path("saved"));
        job.resources.saving = Saving::Everything;
        job
    };
    let mut endless = saving("0.106", 1 << 30);
    endless.resources.save_every = Duration::from_millis(5);
    let stop = |progress: Progress| if progress.reached > 200_000 { Break(()) } else { Continue(()) };
    assert!(matches!(endless.run(stop), Err(Error::Cancelled)));
    assert!(slide(&saving("0.106", 100_000)).len() > 200_000);
    for (code, heaps) in [("0.56", 100_001), ("0.56", 900_000), ("0.56", 200_000), ("0.106", 100_000)] {
        assert_eq!(same_rows(&saving(code, heaps), &[]).proved, heaps == 900_000);
    }
    assert_eq!(folder.run(&format!("{other} --checkpoint saved")), folder.run(other));
    assert!(folder.read("saved")[16] == 2 && slide(&saving("0.106", 100_000)).len() > 200_000);
}

#[test]
fn the_commands_go_past_the_limit_of_whole_runs() {
    let folder = Folder::new();
    assert!(folder.run("stats kayles --heaps 2^44").contains(",17592186044416,8,27,"));
    let proof = folder.run("prove 0.354 --heaps 2^44 --checkpoint saved --save-every 60");
    assert!(proof.starts_with("proved 1180/0/10061916 for 0.354 by the sparse-period theorem"), "{proof}");
    assert!(folder.run("stats 0.354 --heaps 2^40 --checkpoint saved").contains(",1180,10061916,0,proved,"));
    for (line, cause) in [
        ("stats 0.106 --heaps 2^45", "17592186044416"),
        ("stats 0.106 0.f6 --heaps 2^31", "2147483647 heaps for 0.f6"),
        ("stats 0.06 --heaps 2^40", "are rare"),
        ("stats 0.106 --heaps 2^40 --memory 6MiB", "--memory"),
        ("table hexadecimal --heaps 2^31", "2147483647"),
        ("prove 0.106 --heaps 2^40 --certificate out.json", "a certificate lists values"),
        ("prove 0.77 12/0/71 --checkpoint saved", "--checkpoint serves only"),
    ] {
        folder.refuses(line, cause);
    }
}
