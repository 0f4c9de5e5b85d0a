//! The shaders and their host, on every adapter of the machine. With no adapter, the tests are listed as ignored.
//!
//! `SALTUS_REQUIRE_ADAPTERS` lists, with commas, text that some adapter's description must contain.

mod commands;
mod sharing;
#[path = "../census/support.rs"]
#[allow(dead_code, reason = "the census tests use the rest")]
mod support;
mod values;

use std::sync::{Mutex, RwLock};

use libtest_mimic::{Arguments, Trial};
use saltus::internal::engine::gpu::{Adapter, Gpu, Tuning};
use saltus::internal::engine::{Crew, Worker};

/// A test, and whether an adapter can take it.
type Test = (&'static str, fn(&Adapter), fn(&Adapter) -> bool);

/// Lists tests. One that is followed by a condition runs only on the adapters that meet it.
macro_rules! tests {
    ($($test:path $(| $condition:expr)?),* $(,)?) => {
        [$((stringify!($test), $test, |_adapter| true $(&& $condition(_adapter))?)),*]
    };
}

const TESTS: &[Test] = &tests![
    values::each_kernel_equals_its_twin,
    values::every_three_digit_code,
    values::random_codes,
    values::without_subgroups | has_subgroups,
    values::small_pieces_and_small_bindings,
    values::deep_runs_equal_the_cpu,
    values::values_pass_sixteen_bits | has_subgroups,
    values::a_class_that_outgrows_its_bitset_gets_a_larger_one,
    values::a_long_mex_meets_the_loop_cap | caps_loops,
    values::a_long_row_meets_the_loop_cap | caps_loops,
    sharing::tables_serve_from_stage_to_stage,
    sharing::little_memory_makes_more_waves,
    sharing::a_failed_allocation_is_tried_with_less | is_lavapipe,
    sharing::cores_and_a_card_share_a_census,
    sharing::a_failing_card_costs_a_warning,
    sharing::a_failing_card_alone_saves_and_fails,
    sharing::a_run_moves_between_back_ends,
    commands::an_adapter_is_named_in_several_ways,
    commands::a_job_that_cannot_fit_is_refused,
    commands::saved_settings_are_used | has_subgroups,
    commands::bench_reports_each_kernel | has_subgroups,
    commands::narrow_subgroups_give_the_same_census | is_lavapipe,
    commands::synchronization_validation_is_silent | can_validate,
];

fn has_subgroups(adapter: &Adapter) -> bool {
    !adapter.to_string().contains("[gl")
}

fn is_lavapipe(adapter: &Adapter) -> bool {
    cfg!(target_os = "linux") && adapter.to_string().contains("llvmpipe") && has_subgroups(adapter)
}

/// CI requires adapters, and installs the layer.
fn can_validate(adapter: &Adapter) -> bool {
    is_lavapipe(adapter) && std::env::var_os("SALTUS_REQUIRE_ADAPTERS").is_some()
}

/// Mesa before version 25 stops an invocation's loops after 65,535 iterations.
fn caps_loops(adapter: &Adapter) -> bool {
    let driver = adapter.driver();
    let major = driver.split_once("Mesa ").and_then(|(_, version)| version.split('.').next()?.parse::<u32>().ok());
    adapter.is_software() && major.is_some_and(|major| major < 25)
}

fn alone(worker: impl Worker + 'static) -> Crew {
    Crew::of_cards([Box::new(worker) as Box<dyn Worker>])
}

fn open(adapter: &Adapter) -> Gpu {
    tuned(adapter, Tuning::of(adapter))
}

fn tuned(adapter: &Adapter, tuning: Tuning) -> Gpu {
    Gpu::tuned(adapter, None, tuning).unwrap()
}

/// Runs a test beside another one where it can, since compiling the shaders takes only one core.
fn in_turn(name: &str, adapter: &Adapter, test: impl FnOnce()) {
    static PROCESS: RwLock<()> = RwLock::new(());
    static GL: Mutex<()> = Mutex::new(());
    // GL devices share one context, and give up waiting for it.
    let _context = (!has_subgroups(adapter)).then(|| GL.lock());
    // One test limits the whole process's memory, and one keeps its warnings in a static.
    let alone = ["a_failed_allocation", "costs_a_warning"].iter().any(|part| name.contains(part));
    let _process = (alone.then(|| PROCESS.write()), (!alone).then(|| PROCESS.read()));
    test();
}

fn main() {
    let adapters = Adapter::all();
    for required in std::env::var("SALTUS_REQUIRE_ADAPTERS").iter().flat_map(|list| list.split(',')) {
        assert!(adapters.iter().any(|adapter| adapter.to_string().contains(required)), "no {required:?} adapter");
    }
    let mut trials = Vec::new();
    for &(name, test, suits) in TESTS {
        let before = trials.len();
        for adapter in adapters.iter().filter(|adapter| suits(adapter)) {
            let adapter = adapter.clone();
            trials.push(Trial::test(format!("{name} on {adapter}"), move || {
                in_turn(name, &adapter, || test(&adapter));
                Ok(())
            }));
        }
        if trials.len() == before {
            let absent = || Err("no adapter can run it".into());
            trials.push(Trial::test(format!("{name}, for which there is no adapter"), absent).with_ignored_flag(true));
        }
    }
    libtest_mimic::run(&Arguments { test_threads: Some(2), ..Arguments::from_args() }, trials).exit();
}
