//! The adapters from the command line.

use saltus::internal::engine::gpu::{Adapter, Kernel, saved};

use crate::support::Folder;

const CENSUS: &str = "census 0.7f 0.77 0.568 0.569 --heaps 500 --out -";

/// The stderr of a census that must succeed with the CPU's bytes, and nothing else on stdout.
fn census(flags: &[&str], variables: &[(&str, &str)]) -> String {
    let folder = Folder::new();
    let output = folder.command(CENSUS).args(flags).envs(variables.iter().copied()).output().unwrap();
    let summary = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(String::from_utf8_lossy(&output.stdout), folder.run(&format!("{CENSUS} --backend cpu")), "{summary}");
    summary
}

pub fn an_adapter_is_named_in_several_ways(adapter: &Adapter) {
    let (name, index, folder) = (adapter.to_string(), adapter.index.to_string(), Folder::new());
    assert!(folder.run("devices").contains(&format!("{name}\n    index {index}; PCI id {}", adapter.pci_ids()[0])));
    assert_eq!(census(&["--backend", "gpu", "--adapter", &name, "--adapter", &index], &[]).matches(&name).count(), 1);
    assert!(census(&["--adapter", &index], &[]).contains(&name));
    let by_id = Adapter::chosen(&[adapter.pci_ids()[0].to_uppercase()]).unwrap();
    assert_eq!(by_id[0].pci_ids()[0], adapter.pci_ids()[0]);
    folder.refuses("census --adapter no-such-card", "no adapter matches");
}

pub fn a_job_that_cannot_fit_is_refused(adapter: &Adapter) {
    let (folder, gpu) = (Folder::new(), format!("--backend gpu --adapter {}", adapter.index));
    folder.refuses(&format!("census nim {gpu}"), "only finite codes");
    folder.refuses(&format!("census 0.7f --heaps 20000 --gpu-memory 5MB {gpu}"), "raise --gpu-memory");
    folder.refuses(&format!("census 0.7f --gpu-memory 1kB {gpu}"), "raise --gpu-memory");
    folder.refuses("census --backend cpu --gpu-memory 1GB", "--gpu-memory applies only");
    // Beside the cores, a card that is too small just takes nothing.
    census(&["--adapter", &adapter.index.to_string(), "--gpu-memory", "1kB"], &[]);
}

pub fn saved_settings_are_used(adapter: &Adapter) {
    let folder = Folder::new();
    let file = folder.0.path().join(saved::path(adapter).unwrap().file_name().unwrap());
    let variables = [("SALTUS_TUNING", folder.0.path().to_str().unwrap())];
    let index = adapter.index.to_string();
    let summary = || census(&["--backend", "gpu", "--adapter", &index], &variables);
    assert!(!summary().contains("tuned"));
    std::fs::write(&file, r#"{"look_cells": 512}"#).unwrap();
    assert!(summary().contains("tuned"));
    // Beside the cores, a bad file costs the card and a warning.
    std::fs::write(&file, r#"{"look_cells": 0}"#).unwrap();
    assert!(census(&["--adapter", &index], &variables).contains("look_cells is 0"));
}

pub fn bench_reports_each_kernel(adapter: &Adapter) {
    let folder = Folder::new();
    let line =
        format!("bench --heaps 300 --seconds 3600 --backend gpu --adapter {} --kernels kernels.csv", adapter.index);
    let output = folder.command(&line).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let bytes = folder.read("kernels.csv");
    let rows: Vec<_> = csv::Reader::from_reader(&bytes[..]).into_records().map(Result::unwrap).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row[6])), Kernel::ALL.map(Kernel::name));
    let close = |column: usize| rows[Kernel::Close as usize][column].parse::<f64>().unwrap();
    assert!(close(7) > 0.0 && close(8) > 0.0 && close(9) > 0.0 && close(10) == 0.0, "{rows:?}");
    assert!(close(11) > 0.0 && close(12) > 128.0 * close(11), "{rows:?}");
    let header = "hardware,software,classes,heaps,setting,kept,kernel,seconds,tiles,launched,idle,batches,work\n";
    assert!(bytes.starts_with(header.as_bytes()));
    let note = String::from_utf8(output.stderr).unwrap();
    assert!(note.contains(&adapter.driver()) && note.contains("codes to heap 300"), "{note}");
    assert_eq!(note.contains("100,000 heaps"), !adapter.is_software(), "{note}");
}

pub fn narrow_subgroups_give_the_same_census(adapter: &Adapter) {
    let index = adapter.index.to_string();
    let summary = census(&["--backend", "gpu", "--adapter", &index], &[("LP_NATIVE_VECTOR_WIDTH", "128")]);
    assert!(summary.contains("128 bits"), "{summary}");
}

/// The layer prints its messages on stdout, where only the census belongs.
pub fn synchronization_validation_is_silent(adapter: &Adapter) {
    let variables = [
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"),
        ("VK_LOADER_DEBUG", "layer"),
    ];
    let log = census(&["--backend", "gpu", "--adapter", &adapter.index.to_string()], &variables);
    let loaded = |line: &str| line.contains("Insert instance layer") && line.contains("KHRONOS_validation");
    assert!(log.lines().any(loaded), "the layer was not loaded: {log}");
    assert!(!log.contains("SYNC-") && !log.contains("VUID-"), "{log}");
}
