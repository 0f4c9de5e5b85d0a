//! What one timed run of the kernels found, and the file that it goes to.

use std::io::Write;

use crate::Result;

/// Some classes computed on an adapter, with every dispatch timed.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The adapter.
    pub hardware: String,
    /// Whether it runs on the processor.
    pub software: bool,
    /// How many classes ran.
    pub classes: usize,
    /// How far.
    pub heaps: usize,
    /// The setting that was changed, such as `parts=4096`. Empty for the usual settings.
    pub setting: String,
    /// Whether that setting was faster, and stayed for the later trials.
    pub kept: bool,
    /// The wall time.
    pub seconds: f64,
    /// One for each kernel.
    pub kernels: Vec<KernelRow>,
}

/// One kernel's share of a trial.
#[derive(Clone, Debug)]
pub struct KernelRow {
    /// The kernel.
    pub name: &'static str,
    /// By the device's timestamps, if it has them.
    pub seconds: Option<f64>,
    /// What it read from the tables, in tiles of 512 bytes.
    pub tiles: u64,
    /// Workgroups.
    pub launched: u64,
    /// Those that found nothing to do.
    pub idle: u64,
}

impl Trial {
    /// The time in the kernels, which leaves out compiling them. Without timestamps, the wall time.
    pub fn kernel_seconds(&self) -> f64 {
        self.kernels.iter().map(|kernel| kernel.seconds).sum::<Option<f64>>().unwrap_or(self.seconds)
    }
}

/// One line for each kernel of each trial.
pub fn write_trials(trials: &[Trial], out: impl Write) -> Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    csv.write_record("hardware,software,classes,heaps,setting,kept,kernel,seconds,tiles,launched,idle".split(','))?;
    for Trial { hardware, software, classes, heaps, setting, kept, kernels, .. } in trials {
        for KernelRow { name, seconds, tiles, launched, idle } in kernels {
            let seconds = seconds.map(|seconds| format!("{seconds:.6}"));
            csv.serialize((hardware, software, classes, heaps, setting, kept, name, seconds, tiles, launched, idle))?;
        }
    }
    Ok(csv.flush()?)
}
