//! The shaders against the direct enumeration, on every adapter of the machine.
//!
//! `SALTUS_REQUIRE_ADAPTERS` lists, with commas, text that some adapter's description must contain.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::{Mutex, OnceLock};

use saltus::internal::census::Job;
use saltus::internal::engine::gpu::{Adapter, Fault, Gpu};
use saltus::internal::engine::{Crew, Worker};
use saltus::{Error, Game};

use crate::support::{Folder, advance, assert_direct, compute, csv, games, random_games};

fn on_each_adapter(test: impl Fn(&Adapter)) {
    static ADAPTERS: OnceLock<Vec<Adapter>> = OnceLock::new();
    // GL devices share one context, and give up waiting for it.
    static TURN: Mutex<()> = Mutex::new(());
    let adapters = ADAPTERS.get_or_init(Adapter::all);
    for required in std::env::var("SALTUS_REQUIRE_ADAPTERS").iter().flat_map(|list| list.split(',')) {
        assert!(adapters.iter().any(|adapter| adapter.to_string().contains(required)), "no {required:?} adapter");
    }
    if adapters.is_empty() {
        let name = std::thread::current().name().unwrap_or("test").to_owned();
        #[expect(clippy::explicit_write, reason = "the harness hides what a passing test prints by `eprintln!`")]
        writeln!(std::io::stderr(), "{name} SKIPPED: no GPU adapter was found").unwrap();
    }
    for adapter in adapters {
        let _turn = TURN.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        println!("on {adapter}");
        test(adapter);
    }
}

fn open(adapter: &Adapter) -> Crew {
    Crew::of_cards([Box::new(Gpu::open(adapter, None).unwrap()) as Box<dyn Worker>])
}

fn go_on(_: saltus::Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

#[test]
fn every_three_digit_code() {
    on_each_adapter(|adapter| assert_direct(&compute(&mut open(adapter), &Game::hexadecimal(3).unwrap(), 64)));
}

#[test]
fn random_codes() {
    on_each_adapter(|adapter| {
        let mut gpu = open(adapter);
        assert_direct(&compute(&mut gpu, &random_games(11, 10, 6), 330));
        assert_direct(&compute(&mut gpu, &random_games(12, 8, 64), 250));
        for heaps in 0..4 {
            assert_direct(&compute(&mut gpu, &games("0.0 0.1 0.f c.f 4.0"), heaps));
        }
    });
}

#[test]
fn deep_runs_equal_the_cpu() {
    on_each_adapter(|adapter| {
        let (mut gpu, all) = (open(adapter), games("0.395 0.7f 0.bf9 0.222 0.f6"));
        assert_eq!(compute(&mut gpu, &all, 2200), compute(&mut Crew::cpu(), &all, 2200));
        let start = compute(&mut Crew::cpu(), &games("0.004"), 40_000);
        assert_eq!(advance(&mut gpu, start.clone(), 40_300), advance(&mut Crew::cpu(), start, 40_300));
    });
}

#[test]
fn a_class_that_outgrows_its_bitset_gets_a_larger_one() {
    // Nothing moves for 39 heaps, so the first values promise far less room than the later ones need.
    let all = games(&format!("0.{}fffffffffffffff", "0".repeat(39)));
    on_each_adapter(|adapter| assert_direct(&compute(&mut open(adapter), &all, 256)));
}

#[test]
#[ignore = "minutes on a software adapter"]
fn values_pass_sixteen_bits() {
    let start = compute(&mut Crew::cpu(), &games("0.7d4"), 67_300);
    let expected = advance(&mut Crew::cpu(), start.clone(), 67_500);
    assert!(
        start[0].values.iter().all(|value| value <= 0xffff) && expected[0].values.iter().any(|value| value > 0xffff)
    );
    on_each_adapter(|adapter| assert_eq!(advance(&mut open(adapter), start.clone(), 67_500), expected));
}

#[test]
fn a_failing_device_is_reported_and_the_run_resumes_elsewhere() {
    let job = Job { heaps: 500, ..Job::new(games("0.7f 0.3f 0.77 0.568 0.007 0.1e9")) };
    let expected = csv(&job.run(go_on).unwrap());
    let faults = [(Fault::Destroy, "lost"), (Fault::Skip, "skipped"), (Fault::Corrupt, "the CPU's check")];
    on_each_adapter(|adapter| {
        for (fault, cause) in faults {
            let folder = Folder::new();
            let job = Job { checkpoint: Some(folder.path("saved")), ..job.clone() };
            let error = job
                .run_on(
                    &mut Crew::of_cards([
                        Box::new(Gpu::open(adapter, None).unwrap().with_fault(8, fault)) as Box<dyn Worker>
                    ]),
                    go_on,
                )
                .unwrap_err();
            assert!(matches!(&error, Error::Failed(message) if message.contains(cause)), "{fault:?}: {error}");
            assert!(folder.path("saved").exists());
            assert_eq!(csv(&job.run_on(&mut Crew::cpu(), go_on).unwrap()), expected, "{fault:?}");
        }
    });
}

#[test]
fn a_run_moves_between_back_ends() {
    let job = Job { heaps: 700, ..Job::new(games("0.7f 0.3f 0.77 0.568 0.007 0.1e9 0.3de 0.28 0.29")) };
    let expected = csv(&job.run(go_on).unwrap());
    on_each_adapter(|adapter| {
        let (folder, mut gpu) = (Folder::new(), open(adapter));
        assert_eq!(csv(&job.run_on(&mut gpu, go_on).unwrap()), expected);
        let job = Job { checkpoint: Some(folder.path("saved")), save_every: Default::default(), ..job.clone() };
        Job { heaps: 90, ..job.clone() }.run_on(&mut gpu, go_on).unwrap();
        Job { heaps: 400, ..job.clone() }.run_on(&mut Crew::cpu(), go_on).unwrap();
        assert_eq!(csv(&job.run_on(&mut gpu, go_on).unwrap()), expected);
    });
}

#[test]
fn auto_shares_the_work_with_the_processor() {
    let all = games("0.7f 0.007 grundy nim");
    on_each_adapter(|adapter| {
        assert_eq!(
            compute(&mut Crew::cpu().with_cards(vec![Ok(Box::new(Gpu::open(adapter, None).unwrap()))]), &all, 2300),
            compute(&mut Crew::cpu(), &all, 2300)
        )
    });
}

#[test]
fn the_command_line_reaches_the_adapter() {
    let folder = Folder::new();
    folder.refuses("census nim --backend gpu", "only finite codes");
    folder.refuses("census --backend gpu --adapter no-such-card", "no adapter");
    on_each_adapter(|adapter| {
        let name = adapter.to_string();
        assert!(folder.run("devices").contains(&name));
        let line = "census 0.7f 0.77 --heaps 200 --out -";
        let on_gpu = folder.command(line).args(["--backend", "gpu", "--adapter", &name]).output().unwrap();
        assert!(String::from_utf8_lossy(&on_gpu.stderr).contains(&name));
        assert_eq!(String::from_utf8_lossy(&on_gpu.stdout), folder.run(line));
    });
}
